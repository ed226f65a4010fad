/* Strided copies on the host, and transfers that are staged through them. */
#include "runtime/copy.h"

#include <string.h>

#include "base/integer.h"
#include "runtime/memory.h"

/* One loop of a copy, with its strides in bytes. */
typedef struct loop {
    int64_t count, to, from;
} loop;

/* Lists the loops from the innermost out, in the order of the destination's memory, with those
 * merged whose strides agree. There is always at least one. */
static int arrange_loops(const weft_layout *to, const weft_layout *from, loop *loops)
{
    int64_t size = weft_types[to->type].size;
    int count = 0;
    for (int axis = 0; axis < to->shape.rank; axis++) {
        if (to->shape.extents[axis] == 1 || to->strides[axis] == 0)
            continue;
        loop added = {to->shape.extents[axis], to->strides[axis] * size,
                      from->strides[axis] * size};
        int at = count++;
        for (; at > 0 && weft_magnitude(loops[at - 1].to) > weft_magnitude(added.to); at--)
            loops[at] = loops[at - 1];
        loops[at] = added;
    }
    if (!count)
        loops[count++] = (loop){1, size, size};
    int last = 0;
    for (int k = 1; k < count; k++) {
        loop *inner = &loops[last];
        if (loops[k].to == inner->to * inner->count && loops[k].from == inner->from * inner->count)
            inner->count *= loops[k].count;
        else
            loops[++last] = loops[k];
    }
    return last + 1;
}

static inline void copy_elements(char *to, const char *from, loop row, size_t size)
{
    for (int64_t k = 0; k < row.count; k++)
        memcpy(to + k * row.to, from + k * row.from, size);
}

static void copy_row(char *to, const char *from, loop row, int size)
{
    if (row.to == size && row.from == size) {
        memcpy(to, from, (size_t)(row.count * size));
        return;
    }
    switch (size) { /* a constant size makes each memcpy one move */
    case 1: copy_elements(to, from, row, 1); break;
    case 2: copy_elements(to, from, row, 2); break;
    case 4: copy_elements(to, from, row, 4); break;
    case 8: copy_elements(to, from, row, 8); break;
    default: copy_elements(to, from, row, 16); break;
    }
}

static void copy_loops(char *to, const char *from, const loop *loops, int depth, int size)
{
    if (depth == 0) {
        copy_row(to, from, loops[0], size);
        return;
    }
    for (int64_t k = 0; k < loops[depth].count; k++)
        copy_loops(to + k * loops[depth].to, from + k * loops[depth].from, loops, depth - 1, size);
}

static void copy_apart(weft_region to, weft_region from)
{
    loop loops[WEFT_MAX_AXES];
    int count = arrange_loops(to.layout, from.layout, loops);
    copy_loops(to.data, from.data, loops, count - 1, weft_types[to.layout->type].size);
}

size_t weft_span_bytes(const weft_layout *layout, size_t *before)
{
    int64_t begin, end, size = weft_types[layout->type].size;
    weft_layout_span(layout, &begin, &end);
    *before = (size_t)(-begin * size);
    return (size_t)((end - begin) * size);
}

bool weft_copy_is_one_block(const weft_layout *a, const weft_layout *b)
{
    for (int axis = 0; axis < a->shape.rank; axis++)
        if (a->shape.extents[axis] > 1 && a->strides[axis] != b->strides[axis])
            return false;
    return weft_layout_is_dense(a);
}

weft_status weft_copy_on_host(weft_region to, weft_region from, weft_failure *failure)
{
    size_t to_before, to_bytes = weft_span_bytes(to.layout, &to_before);
    size_t from_before, from_bytes = weft_span_bytes(from.layout, &from_before);
    if (!to_bytes)
        return WEFT_OK;
    if (weft_copy_is_one_block(to.layout, from.layout)) {
        memmove(to.data - to_before, from.data - from_before, to_bytes);
        return WEFT_OK;
    }
    uintptr_t to_begin = (uintptr_t)to.data - to_before;
    uintptr_t from_begin = (uintptr_t)from.data - from_before;
    if (to_begin + to_bytes <= from_begin || from_begin + from_bytes <= to_begin) {
        copy_apart(to, from);
        return WEFT_OK;
    }
    weft_layout packed = weft_layout_packed(from.layout);
    size_t before, bytes = weft_span_bytes(&packed, &before);
    void *staging;
    if (weft_host_allocate(bytes, &staging, failure))
        return failure->status;
    copy_apart((weft_region){staging, &packed}, from);
    copy_apart(to, (weft_region){staging, &packed});
    weft_host_free(staging, bytes);
    return WEFT_OK;
}

static weft_status transfer_block(weft_device *device, const weft_queue *queue,
                                  weft_direction direction, weft_region to, weft_region from,
                                  weft_failure *failure)
{
    size_t before, bytes = weft_span_bytes(to.layout, &before);
    if (device->calls->copy(device, queue, direction, to.data - before, from.data - before, bytes,
                            failure))
        return failure->status;
    return weft_device_wait(device, queue, failure);
}

weft_status weft_copy_with_device(weft_device *device, const weft_queue *queue,
                                  weft_direction direction, weft_region to, weft_region from,
                                  weft_failure *failure)
{
    if (weft_shape_size(&to.layout->shape) == 0)
        return WEFT_OK;
    if (weft_copy_is_one_block(to.layout, from.layout))
        return transfer_block(device, queue, direction, to, from, failure);

    /* The staging memory has the layout of the side on the device. */
    bool is_upload = direction == WEFT_TO_DEVICE;
    const weft_layout *layout = is_upload ? to.layout : from.layout;
    size_t before, bytes = weft_span_bytes(layout, &before);
    void *memory;
    if (weft_host_allocate(bytes, &memory, failure))
        return failure->status;
    weft_region staging = {(char *)memory + before, layout};
    if (is_upload)
        copy_apart(staging, from);
    weft_status status = transfer_block(device, queue, direction, is_upload ? to : staging,
                                        is_upload ? staging : from, failure);
    if (!status && !is_upload)
        copy_apart(to, staging);
    weft_host_free(memory, bytes);
    return status;
}
