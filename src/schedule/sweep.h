/* The schedules of sweeps, for either class of device. A unit of work is one turn of the nest's
 * loops, or a tile of the last of them. It goes to a task, a work-item, or a team of those. */
#ifndef WEFT_SCHEDULE_SWEEP_H
#define WEFT_SCHEDULE_SWEEP_H

#include "schedule/scheduler.h"

void weft_schedule_sweep(weft_scheduler *s);
void weft_schedule_wide_scan(weft_scheduler *s);

/* Opens the code of one unit, and binds the nest's loops. If `tile` is not 0, the last loop stays
 * unbound, and the unit's part of it is returned. */
weft_loop weft_sweep_open(weft_scheduler *s, int64_t tile, int team);
/* The most lanes that suit the stores, up to `most`. */
int weft_sweep_lanes(const weft_scheduler *s, int64_t most);

/* The state of a scan, in private memory. */
typedef struct weft_carry {
    const weft_memory *memories[WEFT_MAX_MEMBERS];
    int count;
} weft_carry;

weft_carry weft_carry_new(weft_scheduler *s, int lanes, int64_t packets);
/* Gives one packet the state that the scan starts from. */
void weft_carry_start(weft_scheduler *s, const weft_carry *carry, const weft_index *slot);
void weft_carry_read(weft_scheduler *s, const weft_carry *carry, const weft_index *slot,
                     const weft_ir **state);
void weft_carry_write(weft_scheduler *s, const weft_carry *carry, const weft_index *slot,
                      const weft_ir *const *state);

#endif
