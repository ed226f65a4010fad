/* Naming loop variables, and following a place through views and folds. */
#include "lower/places.h"

#include <math.h>

#include "base/integer.h"
#include "lower/call.h"
#include "lower/passes.h"

static weft_loops name_axes(weft_pool *pool, const weft_shape *shape, const double *strides,
                            uint32_t axes, uint64_t taken, const weft_index **at)
{
    weft_loops loops = {0};
    int order[WEFT_MAX_AXES], count = weft_order_axes(shape, strides, axes, order);
    int positions[WEFT_MAX_AXES];
    for (int axis = 0; axis < shape->rank; axis++) {
        if (!(axes & weft_bit(axis)))
            continue;
        positions[axis] = __builtin_ctzll(~taken);
        taken |= shape->extents[axis] > 1 ? weft_bit(positions[axis]) : 0;
        at[axis] = weft_index_axis(pool, positions[axis], shape->extents[axis]);
    }
    for (int k = 0; k < count; k++)
        weft_loops_add(pool->arena, &loops,
                       weft_loop_whole(pool, positions[order[k]], shape->extents[order[k]]));
    return loops;
}

weft_loops weft_loops_over(weft_pool *pool, const weft_shape *shape, const double *strides,
                           uint32_t axes, const weft_index **at)
{
    return name_axes(pool, shape, strides, axes, 0, at);
}

void weft_view_source(weft_pool *pool, const weft_node *view, const weft_index *const *at,
                      const weft_index **source)
{
    for (int axis = 0; axis < view->operands[0]->shape->rank; axis++)
        source[axis] = weft_index_substitute(pool, view->map[axis], at);
}

static uint32_t unrolled_axes(const weft_fusion *fusion, const weft_node *fold)
{
    const weft_estimate *estimate = &weft_placement_of(fusion, fold)->estimate;
    return estimate->is_unrolled ? fold->axes : estimate->peeled;
}

int64_t weft_fold_turns(const weft_fusion *fusion, const weft_node *fold)
{
    return weft_axes_size(fold->operands[0]->shape, unrolled_axes(fusion, fold));
}

bool weft_root_turn(weft_pool *pool, const weft_root *root, int64_t turn, const weft_index **at)
{
    for (int axis = root->shape->rank - 1; axis >= 0; axis--) {
        int64_t extent = root->unrolled & weft_bit(axis) ? root->shape->extents[axis] : 1;
        at[axis] = extent > 1 ? weft_index_constant(pool, turn % extent) : root->at[axis];
        turn /= extent;
    }
    return !turn;
}

weft_loops weft_fold_source(const weft_fusion *fusion, const weft_node *fold,
                            const weft_index *const *at, int64_t turn, const weft_index **source)
{
    weft_pool *pool = fusion->buffers->builder->pool;
    const weft_shape *whole = fold->operands[0]->shape;
    uint32_t unrolled = unrolled_axes(fusion, fold);
    uint64_t taken = 0;
    double strides[WEFT_MAX_AXES] = {0};
    for (int axis = whole->rank - 1, kept = fold->shape->rank; axis >= 0; axis--) {
        bool is_folded = fold->axes & weft_bit(axis);
        source[axis] =
            is_folded ? weft_index_constant(pool, turn % whole->extents[axis]) : at[--kept];
        turn /= unrolled & weft_bit(axis) ? whole->extents[axis] : 1;
        taken |= source[axis]->variables;
        for (int k = 0; k < fold->count && !fold->reducer->in_order; k++)
            strides[axis] =
                fmax(strides[axis],
                     weft_placement_of(fusion, fold->operands[k])->estimate.strides[axis]);
    }
    /* Sharing a name with a loop over sites would tie a plain fold's order to the rank's box. */
    bool is_plain = !fold->reducer->exact && !fold->reducer->in_order;
    int named = __builtin_popcountll(taken >> WEFT_MAX_RANK) + __builtin_popcount(fold->axes);
    if (fusion->buffers->request->has_lattice && is_plain &&
        WEFT_MAX_RANK + named <= WEFT_FIRST_DIVIDED)
        taken |= weft_bit(WEFT_MAX_RANK) - 1;
    return name_axes(pool, whole, strides, fold->axes & ~unrolled, taken, source);
}
