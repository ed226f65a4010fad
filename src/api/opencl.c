/* The calls that share queues and buffers with other OpenCL code. */
#include <weft/opencl.h>

#include "api/tensor.h"
#include "backend/opencl/memory.h"
#include "backend/opencl/opencl.h"
#include "runtime/stand_in.h"

weft_context *weft_opencl_open(struct _cl_command_queue *queue)
{
    return weft_context_open(weft_cl_adopt, queue);
}

/* NULL leaves the reason on the context. */
static weft_cl_device *device_of(weft_context *context)
{
    if (weft_context_status(context))
        return NULL;
    weft_cl_device *device = weft_cl_device_of(context->device);
    if (!device) {
        weft_failure failure;
        weft_fail(&failure, WEFT_ERROR_INPUT,
                  "this context has no OpenCL device: it was opened for %s", context->device->name);
        weft_context_fail(context, &failure);
    }
    return device;
}

struct _cl_command_queue *weft_opencl_queue(weft_context *context)
{
    return device_of(context) ? context->device->default_stream : NULL;
}

static weft_status check_span(const weft_layout *layout, size_t offset, size_t room,
                              weft_failure *failure)
{
    size_t before, bytes = weft_span_bytes(layout, &before);
    if (before > offset)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the tensor reaches %zu bytes back from its offset, which is %zu", before,
                         offset);
    if (offset - before > room || bytes > room - (offset - before))
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the tensor spans %zu bytes from byte %zu of a buffer of %zu", bytes,
                         offset - before, room);
    const weft_type_traits *type = &weft_types[layout->type];
    if (offset % (size_t)weft_types[type->part].size)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the offset %zu is not aligned for %s: it must be a multiple of %d",
                         offset, type->name, weft_types[type->part].size);
    return WEFT_OK;
}

/* The tensor starts hollow, and is then given the buffer as if it had allocated it. */
weft_tensor *weft_opencl_wrap(weft_context *context, struct _cl_mem *buffer, size_t offset,
                              weft_type type, int rank, const int64_t *shape,
                              const int64_t *strides)
{
    weft_cl_device *device = device_of(context);
    weft_tensor *tensor =
        device ? weft_wrap_device(context, NULL, type, rank, shape, strides) : NULL;
    if (!tensor)
        return NULL;
    weft_failure failure;
    void *memory = NULL;
    size_t room = 0;
    if (!weft_cl_hold(device, buffer, &memory, &room, &failure) &&
        !check_span(&tensor->layout, offset, room, &failure)) {
        *tensor = weft_tensor_view(tensor, (char *)memory + offset, &tensor->layout);
        tensor->allocation = memory;
        return tensor;
    }
    tensor->allocation = memory;
    weft_errors_record(&context->errors, &failure, true);
    weft_tensor_release(tensor);
    return NULL;
}

struct _cl_mem *weft_opencl_buffer(weft_context *context, const void *address, size_t *offset)
{
    weft_cl_device *device = device_of(context);
    if (!device)
        return NULL;
    weft_failure failure;
    if (weft_cl_check_memory(&device->base, address, 0, &failure)) {
        weft_context_fail(context, &failure);
        return NULL;
    }
    weft_stand_in found = weft_stand_in_find(address);
    if (offset)
        *offset = found.offset;
    return found.handle;
}
