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

weft_tensor *weft_opencl_wrap(weft_context *context, struct _cl_mem *buffer, size_t offset,
                              weft_type type, int rank, const int64_t *shape,
                              const int64_t *strides)
{
    weft_tensor *tensor =
        device_of(context) ? weft_wrap_device(context, NULL, type, rank, shape, strides) : NULL;
    return weft_tensor_place_in(tensor, weft_cl_hold, buffer, offset);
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
