/* Shapes and strided layouts. */
#include "index/layout.h"

#include <string.h>

#include "base/integer.h"

bool weft_shape_equal(const weft_shape *a, const weft_shape *b)
{
    return a->rank == b->rank && !memcmp(a->extents, b->extents, (size_t)a->rank * sizeof(int64_t));
}

int64_t weft_shape_size(const weft_shape *shape)
{
    uint64_t size = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        size *= (uint64_t)shape->extents[axis];
    return (int64_t)size;
}

const char *weft_shape_format(weft_arena *arena, const weft_shape *shape)
{
    return weft_format_shape(arena, shape->rank, shape->extents);
}

weft_layout weft_layout_contiguous(weft_type type, const weft_shape *shape)
{
    weft_layout layout = {.type = type, .shape = *shape};
    uint64_t stride = 1;
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        layout.strides[axis] = (int64_t)stride;
        stride *= (uint64_t)weft_greatest(shape->extents[axis], 1);
    }
    return layout;
}

/* Lists the axes longer than 1, from the smallest stride to the largest, and counts them. */
static int order_axes(const weft_layout *layout, int *order)
{
    int count = 0;
    for (int axis = layout->shape.rank - 1; axis >= 0; axis--) {
        if (layout->shape.extents[axis] <= 1)
            continue;
        int at = count++;
        int64_t stride = weft_magnitude(layout->strides[axis]);
        for (; at > 0 && weft_magnitude(layout->strides[order[at - 1]]) > stride; at--)
            order[at] = order[at - 1];
        order[at] = axis;
    }
    return count;
}

weft_layout weft_layout_packed(const weft_layout *layout)
{
    weft_layout packed = {.type = layout->type, .shape = layout->shape};
    int order[WEFT_MAX_AXES], count = order_axes(layout, order);
    int64_t stride = 1;
    for (int k = 0; k < count; k++) {
        if (layout->strides[order[k]] == 0)
            continue;
        packed.strides[order[k]] = stride;
        stride *= layout->shape.extents[order[k]];
    }
    return packed;
}

bool weft_layout_equal(const weft_layout *a, const weft_layout *b)
{
    bool is_equal = a->type == b->type && weft_shape_equal(&a->shape, &b->shape);
    for (int axis = 0; is_equal && axis < a->shape.rank; axis++)
        is_equal = a->shape.extents[axis] <= 1 || a->strides[axis] == b->strides[axis];
    return is_equal;
}

void weft_layout_span(const weft_layout *layout, int64_t *begin, int64_t *end)
{
    *begin = *end = 0;
    if (weft_shape_size(&layout->shape) == 0)
        return;
    *end = 1;
    for (int axis = 0; axis < layout->shape.rank; axis++) {
        int64_t reach = (layout->shape.extents[axis] - 1) * layout->strides[axis];
        *(reach < 0 ? begin : end) += reach;
    }
}

bool weft_layout_is_dense(const weft_layout *layout)
{
    int order[WEFT_MAX_AXES], count = order_axes(layout, order);
    int64_t covered = 1;
    for (int k = 0; k < count; k++) {
        int64_t stride = weft_magnitude(layout->strides[order[k]]);
        if (stride > covered)
            return weft_shape_size(&layout->shape) == 0;
        covered += (layout->shape.extents[order[k]] - 1) * stride;
    }
    return true;
}

bool weft_layout_may_repeat(const weft_layout *layout)
{
    int order[WEFT_MAX_AXES], count = order_axes(layout, order);
    int64_t covered = 1;
    for (int k = 0; k < count; k++) {
        int64_t stride = weft_magnitude(layout->strides[order[k]]);
        if (stride < covered)
            return weft_shape_size(&layout->shape) != 0;
        covered += (layout->shape.extents[order[k]] - 1) * stride;
    }
    return false;
}

const weft_index *weft_layout_offset(weft_pool *pool, const weft_layout *layout,
                                     const weft_index *const *at)
{
    const weft_index *offset = weft_index_constant(pool, 0);
    for (int axis = 0; axis < layout->shape.rank; axis++)
        offset = weft_index_add_scaled(pool, offset, layout->strides[axis], at[axis]);
    return offset;
}
