/* Scheduling: from a nest to a kernel with lanes, tiles, and tasks or work-items.
 * No schedule changes a bit of the result. */
#ifndef WEFT_SCHEDULE_SCHEDULE_H
#define WEFT_SCHEDULE_SCHEDULE_H

#include "kernel/ir.h"
#include "kernel/target.h"

/* The order of the nest's folds is fixed already, and its indices are from `pool`. */
const weft_kernel *weft_schedule(weft_pool *pool, const weft_target *target, const weft_nest *nest);
/* A kernel with its arguments and its cost but no body, which is all that a tape needs. */
weft_kernel *weft_kernel_of_nest(weft_arena *arena, const weft_nest *nest);

#endif
