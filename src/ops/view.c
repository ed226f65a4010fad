/* The basic views, each defined as an index map. */
#include "ops/array.h"

const weft_node *weft_array_broadcast(weft_scope *scope, const weft_node *a,
                                      const weft_shape *shape)
{
    if (weft_shape_equal(a->shape, shape))
        return a;
    const weft_index *map[WEFT_MAX_AXES];
    int added = shape->rank - a->shape->rank;
    for (int axis = 0; axis < a->shape->rank; axis++) {
        int64_t extent = a->shape->extents[axis];
        if (added < 0 || (extent != 1 && extent != shape->extents[added + axis]))
            WEFT_REFUSE(scope->arena,
                        "cannot broadcast shape %s to %s: counting from the right, each extent "
                        "must match or be 1",
                        weft_shape_format(scope->arena, a->shape),
                        weft_shape_format(scope->arena, shape));
        map[axis] = extent == 1 ? weft_index_constant(&scope->dag.pool, 0)
                                : weft_dag_axis(&scope->dag, shape, added + axis);
    }
    return weft_node_view(&scope->dag, a, shape, map);
}

/* The axes on both sides fall into runs of equal size. Each run is flattened and split apart from
 * the others, which keeps the map's divisions few. */
const weft_node *weft_array_reshape(weft_scope *scope, const weft_node *a, const weft_shape *shape)
{
    if (!weft_shape_size(shape))
        return weft_array_full(scope, a->type, shape, 0);
    weft_pool *pool = &scope->dag.pool;
    const int64_t *extents = a->shape->extents;
    const weft_index *map[WEFT_MAX_AXES];
    for (int old = 0, next = 0; old < a->shape->rank;) {
        int first = old;
        weft_axes run = 0;
        for (int64_t old_size = extents[old++], new_size = 1; old_size != new_size;) {
            if (old_size < new_size) {
                old_size *= extents[old++];
            } else {
                run |= weft_axes_of(next);
                new_size *= shape->extents[next++];
            }
        }
        const weft_index *position = weft_shape_position(scope, shape, run);
        for (int axis = old - 1; axis >= first; axis--) {
            map[axis] = weft_index_modulo(pool, position, extents[axis]);
            position = weft_index_divide(pool, position, extents[axis]);
        }
    }
    return weft_node_view(&scope->dag, a, shape, map);
}

const weft_node *weft_array_ravel(weft_scope *scope, const weft_node *a)
{
    return weft_array_reshape(scope, a, &(weft_shape){1, {weft_shape_size(a->shape)}});
}

const weft_node *weft_array_transpose(weft_scope *scope, const weft_node *a, const int *order)
{
    int rank = a->shape->rank;
    weft_shape shape = {.rank = rank};
    const weft_index *map[WEFT_MAX_AXES];
    for (int axis = 0; axis < rank; axis++) {
        int source = order ? order[axis] : rank - 1 - axis;
        shape.extents[axis] = a->shape->extents[source];
        map[source] = weft_dag_axis(&scope->dag, &shape, axis);
    }
    return weft_node_view(&scope->dag, a, &shape, map);
}

const weft_node *weft_array_swap_axes(weft_scope *scope, const weft_node *a, int first, int second)
{
    int order[WEFT_MAX_AXES];
    for (int axis = 0; axis < WEFT_MAX_AXES; axis++)
        order[axis] = axis;
    order[first] = second;
    order[second] = first;
    return weft_array_transpose(scope, a, order);
}

const weft_node *weft_array_expand(weft_scope *scope, const weft_node *a, weft_axes axes)
{
    weft_shape shape = {0};
    int rank = a->shape->rank + __builtin_popcount(axes);
    for (int axis = 0, old = 0; axis < rank; axis++)
        weft_shape_append(scope, &shape, axes & weft_axes_of(axis) ? 1 : a->shape->extents[old++]);
    return weft_array_reshape(scope, a, &shape);
}

const weft_node *weft_array_at_least(weft_scope *scope, const weft_node *a, int rank)
{
    int missing = rank - a->shape->rank;
    return missing > 0 ? weft_array_expand(scope, a, weft_axes_below(missing)) : a;
}

const weft_node *weft_array_reindex(weft_scope *scope, const weft_node *a, int axis, int64_t extent,
                                    const weft_index *index)
{
    weft_shape shape = weft_shape_with_extent(scope, a->shape, axis, extent);
    const weft_index *map[WEFT_MAX_AXES];
    for (int i = 0; i < shape.rank; i++)
        map[i] = i == axis ? index : weft_dag_axis(&scope->dag, &shape, i);
    return weft_node_view(&scope->dag, a, &shape, map);
}

const weft_node *weft_array_slice(weft_scope *scope, const weft_node *a, int axis, int64_t start,
                                  int64_t step, int64_t count)
{
    weft_pool *pool = &scope->dag.pool;
    const weft_index *at = weft_index_axis(pool, axis, count);
    return weft_array_reindex(scope, a, axis, count, weft_index_affine(pool, at, step, start));
}

const weft_node *weft_array_diagonal(weft_scope *scope, const weft_node *a, int64_t offset,
                                     int first, int second)
{
    if (first == second)
        WEFT_REFUSE(scope->arena, "a diagonal needs two different axes, but both are %d", first);
    int64_t row = weft_greatest(-offset, 0), column = weft_greatest(offset, 0);
    int64_t length = weft_least(a->shape->extents[first] - row, a->shape->extents[second] - column);
    weft_shape shape = weft_shape_without(a->shape, weft_axes_of(first) | weft_axes_of(second));
    weft_shape_append(scope, &shape, weft_greatest(length, 0));
    const weft_index *along = weft_dag_axis(&scope->dag, &shape, shape.rank - 1);
    const weft_index *map[WEFT_MAX_AXES];
    for (int axis = 0, kept = 0; axis < a->shape->rank; axis++)
        if (axis != first && axis != second)
            map[axis] = weft_dag_axis(&scope->dag, &shape, kept++);
    map[first] = weft_index_affine(&scope->dag.pool, along, 1, row);
    map[second] = weft_index_affine(&scope->dag.pool, along, 1, column);
    return weft_node_view(&scope->dag, a, &shape, map);
}
