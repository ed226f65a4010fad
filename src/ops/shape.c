/* Building and combining shapes, within the limits on rank and size. */
#include "ops/array.h"

/* Leaves room for the sums of offsets that index maps form. */
static const int64_t MOST_ELEMENTS = (int64_t)1 << 56;

void weft_shape_append(weft_scope *scope, weft_shape *shape, int64_t extent)
{
    if (shape->rank == WEFT_MAX_AXES)
        WEFT_REFUSE(scope->arena, "too many axes: the limit is %d", WEFT_MAX_RANK);
    shape->extents[shape->rank++] = extent;
    if (extent < 0)
        WEFT_REFUSE(scope->arena, "the shape %s has a negative extent",
                    weft_shape_format(scope->arena, shape));
    int64_t size = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        if (__builtin_mul_overflow(size, weft_greatest(shape->extents[axis], 1), &size) ||
            size > MOST_ELEMENTS)
            WEFT_REFUSE(scope->arena,
                        "an array with the extents %s is too large: the limit is 2**56 elements",
                        weft_shape_format(scope->arena, shape));
}

void weft_shape_extend(weft_scope *scope, weft_shape *shape, const weft_shape *more)
{
    for (int axis = 0; axis < more->rank; axis++)
        weft_shape_append(scope, shape, more->extents[axis]);
}

weft_shape weft_shape_without(const weft_shape *shape, weft_axes axes)
{
    weft_shape result = {0};
    for (int axis = 0; axis < shape->rank; axis++)
        if (!(axes & weft_axes_of(axis)))
            result.extents[result.rank++] = shape->extents[axis];
    return result;
}

weft_shape weft_shape_between(const weft_shape *shape, int begin, int end)
{
    return weft_shape_without(shape, weft_axes_below(begin) | ~weft_axes_below(end));
}

weft_shape weft_shape_with_extent(weft_scope *scope, const weft_shape *shape, int axis,
                                  int64_t extent)
{
    weft_shape result = {0};
    for (int i = 0; i < shape->rank; i++)
        weft_shape_append(scope, &result, i == axis ? extent : shape->extents[i]);
    return result;
}

weft_shape weft_shape_broadcast(weft_scope *scope, const weft_shape *a, const weft_shape *b)
{
    weft_shape result = {0};
    for (int back = (int)weft_greatest(a->rank, b->rank); back > 0; back--) {
        int64_t left = back <= a->rank ? a->extents[a->rank - back] : 1;
        int64_t right = back <= b->rank ? b->extents[b->rank - back] : 1;
        if (left != right && left != 1 && right != 1)
            WEFT_REFUSE(scope->arena,
                        "cannot broadcast shapes %s and %s: axis -%d has extents %lld and %lld. "
                        "Shapes line up from the right, so add an axis with [..., None] or "
                        "keepdims=True",
                        weft_shape_format(scope->arena, a), weft_shape_format(scope->arena, b),
                        back, (long long)left, (long long)right);
        weft_shape_append(scope, &result, left == 1 ? right : left);
    }
    return result;
}

int64_t weft_shape_count(const weft_shape *shape, weft_axes axes)
{
    weft_shape chosen = weft_shape_without(shape, ~axes);
    return weft_shape_size(&chosen);
}

const weft_index *weft_shape_position(weft_scope *scope, const weft_shape *shape, weft_axes axes)
{
    weft_pool *pool = &scope->dag.pool;
    const weft_index *position = weft_index_constant(pool, 0);
    for (int axis = 0; axis < shape->rank; axis++)
        if (axes & weft_axes_of(axis))
            position = weft_index_add_scaled(pool, weft_dag_axis(&scope->dag, shape, axis),
                                             shape->extents[axis], position);
    return position;
}
