/* Making tensors, over a caller's memory or their own. */
#include "api/tensor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "runtime/memory.h"

/* No sum of a few sizes can overflow, and no machine has this much memory. */
static const int64_t size_limit = (int64_t)1 << 59;

/* A small tensor gains nothing from more than the alignment that malloc gives. Ignoring the rest
 * keeps the luck of each allocation from making new variants. */
enum { SMALL_BYTES = 64 << 10, SMALL_ALIGNMENT = 16, LARGE_ALIGNMENT = 64 };

/* ---- Layouts */

/* What a caller asks for. */
typedef struct order {
    weft_place place;
    weft_type type;
    int rank;
    const int64_t *shape, *strides;
} order;

static weft_status take_shape(const order *o, weft_shape *shape, weft_failure *failure)
{
    if (o->rank < 0 || o->rank > WEFT_MAX_RANK)
        return weft_fail(failure, WEFT_ERROR_INPUT, "a tensor's rank is from 0 to %d, not %d",
                         WEFT_MAX_RANK, o->rank);
    if (o->rank && !o->shape)
        return weft_fail(failure, WEFT_ERROR_INPUT, "a tensor of rank %d needs a shape, not NULL",
                         o->rank);
    *shape = (weft_shape){.rank = o->rank};
    int64_t count = 1;
    for (int axis = 0; axis < o->rank; axis++) {
        int64_t extent = shape->extents[axis] = o->shape[axis];
        if (extent < 0)
            return weft_fail(failure, WEFT_ERROR_INPUT,
                             "axis %d of a tensor has the negative extent %" PRId64, axis, extent);
        if (__builtin_mul_overflow(count, weft_greatest(extent, 1), &count) || count > size_limit)
            return weft_fail(failure, WEFT_ERROR_INPUT,
                             "a tensor is too large: its extents multiply to more than 2^59");
    }
    return WEFT_OK;
}

static weft_status take_layout(const order *o, weft_layout *layout, weft_failure *failure)
{
    if (!weft_type_name(o->type))
        return weft_fail(failure, WEFT_ERROR_INPUT, "%d is not a weft_type", (int)o->type);
    weft_shape shape = {0};
    if (take_shape(o, &shape, failure))
        return failure->status;
    *layout = weft_layout_contiguous(o->type, &shape);
    int64_t room = size_limit / weft_types[o->type].size;
    for (int axis = 0; axis < o->rank; axis++) {
        int64_t stride = layout->strides[axis] = (o->strides ? o->strides : layout->strides)[axis];
        int64_t steps = shape.extents[axis] - 1;
        if (steps <= 0)
            continue;
        if (stride < -room / steps || stride > room / steps)
            return weft_fail(failure, WEFT_ERROR_INPUT,
                             "a tensor is too large: it spans more than 2^59 bytes");
        room -= weft_magnitude(stride) * steps;
    }
    return WEFT_OK;
}

static void work_out_form(weft_tensor *tensor)
{
    const weft_layout *layout = &tensor->layout;
    size_t before, bytes = weft_span_bytes(&tensor->layout, &before);
    uintptr_t address = (uintptr_t)tensor->data;
    uintptr_t bits =
        (bytes ? address : 0) | (bytes < SMALL_BYTES ? SMALL_ALIGNMENT : LARGE_ALIGNMENT);
    tensor->alignment = (int)(bits & -bits);
    tensor->is_hollow = bytes && !address;
    tensor->begin = address && bytes ? address - before : 0;
    tensor->end = address && bytes ? tensor->begin + bytes : 0;

    int rank = layout->shape.rank;
    tensor->form_length = 1 + 2 * rank;
    tensor->form[0] =
        (int)layout->type | rank << 8 | tensor->alignment << 16 | tensor->in_host_memory << 24;
    for (int axis = 0; axis < rank; axis++) {
        int64_t extent = tensor->form[1 + axis] = layout->shape.extents[axis];
        tensor->form[1 + rank + axis] = extent > 1 ? layout->strides[axis] : 0;
    }
}

weft_layout weft_tensor_plain_layout(const weft_tensor *tensor)
{
    weft_layout layout = tensor->layout;
    int rank = layout.shape.rank;
    memcpy(layout.strides, tensor->form + 1 + rank, (size_t)rank * sizeof(int64_t));
    return layout;
}

static weft_status start(weft_tensor *tensor, weft_context *context, const order *o,
                         weft_failure *failure)
{
    *tensor = (weft_tensor){.context = context, .place = o->place};
    if (o->place != WEFT_HOST && o->place != WEFT_DEVICE)
        return weft_fail(failure, WEFT_ERROR_INPUT, "%d is not a weft_place", (int)o->place);
    tensor->in_host_memory = o->place == WEFT_HOST || !context->device->has_own_memory;
    return take_layout(o, &tensor->layout, failure);
}

weft_status weft_tensor_sketch(weft_tensor *tensor, weft_context *context, weft_type type,
                               const weft_shape *shape, weft_failure *failure)
{
    if (start(tensor, context, &(order){WEFT_HOST, type, shape->rank, shape->extents, NULL},
              failure))
        return failure->status;
    work_out_form(tensor);
    return WEFT_OK;
}

weft_tensor weft_tensor_view(const weft_tensor *model, char *data, const weft_layout *layout)
{
    weft_tensor view = {.context = model->context,
                        .in_host_memory = model->in_host_memory,
                        .place = model->place,
                        .layout = *layout};
    view.data = data;
    work_out_form(&view);
    return view;
}

/* ---- Memory */

/* A target with no device has no memory, so its tensors stay hollow. */
static weft_status allocate(weft_tensor *tensor, weft_failure *failure)
{
    weft_device *device = tensor->context->device;
    size_t before, bytes = weft_span_bytes(&tensor->layout, &before);
    if (!tensor->in_host_memory && !device->calls)
        return WEFT_OK;
    bytes = bytes ? bytes : 1;
    if (tensor->in_host_memory
            ? weft_host_allocate(bytes, &tensor->allocation, failure)
            : device->calls->allocate(device, bytes, &tensor->allocation, failure))
        return failure->status;
    tensor->data = (char *)tensor->allocation + before;
    return WEFT_OK;
}

static weft_status borrow(weft_tensor *tensor, void *data, weft_failure *failure)
{
    weft_device *device = tensor->context->device;
    size_t before, bytes = weft_span_bytes(&tensor->layout, &before);
    tensor->data = data;
    if (tensor->in_host_memory || !device->calls || !data || !bytes)
        return WEFT_OK;
    const weft_type_traits *type = &weft_types[tensor->layout.type];
    if ((uintptr_t)data % (size_t)weft_types[type->part].size)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the device address %p is not aligned for %s: it must be a multiple of %d",
                         data, type->name, weft_types[type->part].size);
    if (!device->calls->check)
        return WEFT_OK;
    return device->calls->check(device, tensor->data - before, bytes, failure);
}

static weft_tensor *make(weft_context *context, const order *o, bool owns_memory, void *data)
{
    if (weft_context_status(context))
        return NULL;
    weft_failure failure;
    weft_tensor *tensor = malloc(sizeof *tensor);
    if (!tensor)
        weft_out_of_memory(&failure);
    if (!tensor || start(tensor, context, o, &failure) ||
        (owns_memory ? allocate(tensor, &failure) : borrow(tensor, data, &failure))) {
        free(tensor);
        weft_errors_record(&context->errors, &failure, true);
        return NULL;
    }
    work_out_form(tensor);
    weft_retain(context);
    return tensor;
}

weft_tensor *weft_wrap(weft_context *context, void *data, weft_type type, int rank,
                       const int64_t *shape, const int64_t *strides)
{
    return make(context, &(order){WEFT_HOST, type, rank, shape, strides}, false, data);
}

weft_tensor *weft_wrap_device(weft_context *context, void *data, weft_type type, int rank,
                              const int64_t *shape, const int64_t *strides)
{
    return make(context, &(order){WEFT_DEVICE, type, rank, shape, strides}, false, data);
}

weft_tensor *weft_tensor_new(weft_context *context, weft_place place, weft_type type, int rank,
                             const int64_t *shape, const int64_t *strides)
{
    return make(context, &(order){place, type, rank, shape, strides}, true, NULL);
}

void weft_tensor_release(weft_tensor *tensor)
{
    if (!tensor)
        return;
    weft_device *device = tensor->context->device;
    size_t bytes = tensor->end > tensor->begin ? tensor->end - tensor->begin : 1;
    if (tensor->allocation && tensor->in_host_memory)
        weft_host_free(tensor->allocation, bytes);
    else if (tensor->allocation)
        device->calls->free(device, tensor->allocation, bytes);
    weft_context_release(tensor->context);
    free(tensor);
}

bool weft_tensor_is_within_reach(const weft_tensor *tensor, const weft_context *context)
{
    return tensor->in_host_memory || !strcmp(tensor->context->device->name, context->device->name);
}

/* ---- Properties */

weft_context *weft_tensor_context(const weft_tensor *tensor)
{
    return tensor ? tensor->context : NULL;
}

weft_place weft_tensor_place(const weft_tensor *tensor)
{
    return tensor ? tensor->place : WEFT_HOST;
}

weft_type weft_tensor_type(const weft_tensor *tensor)
{
    return tensor ? tensor->layout.type : WEFT_BOOL;
}

int weft_tensor_rank(const weft_tensor *tensor)
{
    return tensor ? tensor->layout.shape.rank : 0;
}

const int64_t *weft_tensor_shape(const weft_tensor *tensor)
{
    return tensor ? tensor->layout.shape.extents : NULL;
}

const int64_t *weft_tensor_strides(const weft_tensor *tensor)
{
    return tensor ? tensor->layout.strides : NULL;
}

void *weft_tensor_data(const weft_tensor *tensor)
{
    return tensor ? tensor->data : NULL;
}
