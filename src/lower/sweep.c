/* Arranging the axes of a sweep. */
#include "lower/sweep.h"

#include <math.h>

#include "base/integer.h"
#include "lower/estimate.h"

void weft_sweep_arrange(weft_arena *arena, weft_home *leader, weft_home *follower, int axis)
{
    const weft_layout *old[] = {leader->layout, follower->layout};
    const weft_shape *shape = &old[0]->shape;
    double strides[WEFT_MAX_AXES];
    for (int k = 0; k < shape->rank; k++)
        strides[k] = fabs((double)old[0]->strides[k]);
    int order[WEFT_MAX_AXES + 1] = {axis};
    int count = 1 + weft_order_axes(shape, strides, ~(uint32_t)weft_bit(axis), order + 1), rank = 0;
    weft_layout *new = WEFT_ALLOCATE(arena, weft_layout, 2);
    for (int k = 0; k < count; k++) {
        int64_t extent = shape->extents[order[k]];
        bool merges = rank > 1;
        for (int h = 0; merges && h < 2; h++)
            merges = new[h].strides[rank - 1] == old[h]->strides[order[k]] * extent;
        rank += !merges;
        for (int h = 0; h < 2; h++) {
            new[h].type = old[h]->type;
            new[h].shape.rank = rank;
            new[h].shape.extents[rank - 1] = extent *(merges ? new[h].shape.extents[rank - 1] : 1);
            new[h].strides[rank - 1] = old[h]->strides[order[k]];
        }
    }
    leader->layout = &new[0];
    follower->layout = &new[1];
}

weft_loops weft_sweep_loops(weft_pool *pool, const weft_shape *shape, const weft_index **at)
{
    weft_loops loops = {0};
    for (int axis = 0; axis < shape->rank; axis++) {
        at[axis] = weft_index_axis(pool, axis, shape->extents[axis]);
        if (axis)
            weft_loops_add(pool->arena, &loops, weft_loop_whole(pool, axis, shape->extents[axis]));
    }
    return loops;
}

weft_loops weft_loops_with(weft_arena *arena, const weft_loops *loops, weft_loop loop,
                           bool is_inside)
{
    weft_loops made = {0};
    for (int64_t k = 0; k <= loops->count; k++) {
        if (k == (is_inside ? loops->count : 0) && loop.extent > 1)
            weft_loops_add(arena, &made, loop);
        if (k < loops->count)
            weft_loops_add(arena, &made, loops->items[k]);
    }
    return made;
}

void weft_tasks_add_sweep(weft_tasks *tasks, weft_nest nest, weft_sweep sweep)
{
    nest.sweep = WEFT_DUPLICATE(tasks->buffers->builder->arena, weft_sweep, &sweep, 1);
    weft_tasks_add_nest(tasks, nest);
}
