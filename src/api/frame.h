/* A frame: one run's arguments, matched with a plan's ports. A small one allocates nothing. */
#ifndef WEFT_API_FRAME_H
#define WEFT_API_FRAME_H

#include "api/plan.h"
#include "lower/lower.h"
#include "runtime/executor.h"

typedef struct weft_port {
    const weft_argument *argument;
    const weft_tensor *tensor; /* NULL for a scalar; for WEFT_NEW, the plan's sketch at first */
} weft_port;

enum { WEFT_SMALL_FRAME = 64 };

typedef struct weft_frame {
    weft_plan *plan;
    int port_count, overlap_count, overlap_capacity;
    weft_port *ports;
    char **addresses;   /* for the executor, with room for three hidden ports */
    void *host_scalars; /* from malloc, or NULL */
    weft_overlap *overlaps;
    bool is_plain;      /* every tensor has memory already, and is the context's own */
    bool is_collective; /* of a run */

    weft_port small_ports[WEFT_SMALL_FRAME];
    char *small_addresses[WEFT_FIRST_INPUT + WEFT_SMALL_FRAME + 3];
    weft_overlap small_overlaps[WEFT_SMALL_FRAME];
} weft_frame;

/* Matches names, checks scalars and finds overlaps. The frame needs finishing even on failure. */
weft_status weft_frame_bind(weft_frame *frame, weft_plan *plan, const weft_argument *arguments,
                            size_t count, weft_failure *failure);
void weft_frame_finish(weft_frame *frame);

/* Raises the reason why an argument does not suit its port, if there is one. A frame that fits a
 * variant needs no such check. */
void weft_frame_check(weft_arena *arena, const weft_frame *frame);

#endif
