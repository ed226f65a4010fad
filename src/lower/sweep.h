/* What scans and scatters share: each walks one axis in order, at every position on the others. */
#ifndef WEFT_LOWER_SWEEP_H
#define WEFT_LOWER_SWEEP_H

#include "lower/bulk.h"

/* Sees two homes of one shape with `axis` first. The other axes follow from the slowest in `leader`
 * to the fastest, merged where both allow it, and without those of extent 1. */
void weft_sweep_arrange(weft_arena *arena, weft_home *leader, weft_home *follower, int axis);
/* Gives each axis the variable with its number, and returns the loops over all but the first. */
weft_loops weft_sweep_loops(weft_pool *pool, const weft_shape *shape, const weft_index **at);
/* `loops`, with one more outside them or inside them. */
weft_loops weft_loops_with(weft_arena *arena, const weft_loops *loops, weft_loop loop,
                           bool is_inside);
/* Appends `nest` as a sweep. */
void weft_tasks_add_sweep(weft_tasks *tasks, weft_nest nest, weft_sweep sweep);

static inline int weft_home_parts(weft_home home)
{
    return weft_type_is(home.layout->type, WEFT_KIND_COMPLEX) ? 2 : 1;
}

#endif
