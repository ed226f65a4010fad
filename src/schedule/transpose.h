/* Loads that lie across the lanes. A square of them is read along memory, turned in registers, and
 * kept in a stash until the stores want it. */
#ifndef WEFT_SCHEDULE_TRANSPOSE_H
#define WEFT_SCHEDULE_TRANSPOSE_H

#include "schedule/scheduler.h"

/* Loads that run along memory with the variable at `across`, while the lanes run along another. */
typedef struct weft_transposition {
    weft_values loads;
    const weft_loop *across;
} weft_transposition;

weft_transposition weft_find_transposition(weft_scheduler *s, const weft_loop *along);
/* Declares a stash for each load, over a tile of `rows` positions across by `packets` along. */
void weft_stash_transposed(weft_scheduler *s, const weft_transposition *t, const weft_loop *along,
                           int64_t rows, int64_t packets);
/* Fills one square of those stashes, given the first position and the count in each direction. */
void weft_transpose_square(weft_scheduler *s, const weft_transposition *t, const weft_loop *along,
                           const weft_index *const corner[2], const int counts[2]);
/* Transposes as many packets as they have lanes, in place. */
void weft_turn_square(weft_scheduler *s, const weft_ir **packets);

#endif
