/* The calls that share queues and buffers with other SYCL code. */
#include <weft/sycl.h>

#include "api/tensor.h"
#include "backend/sycl/device.h"
#include "backend/sycl/sycl.h"

typedef struct adoption {
    const void *queue;
    weft_sycl_path path;
} adoption;

static weft_status adopt(void *data, weft_device **device, weft_failure *failure)
{
    const adoption *a = data;
    if (!a->queue)
        return weft_fail(failure, WEFT_ERROR_INPUT, "the sycl::queue is NULL");
    if (a->path != WEFT_SYCL_GENERATED && a->path != WEFT_SYCL_NATIVE)
        return weft_fail(failure, WEFT_ERROR_INPUT, "%d is not a weft_sycl_path", (int)a->path);
    weft_sycl_request request = {a->queue, .is_native = a->path == WEFT_SYCL_NATIVE};
    return weft_sycl_start(&request, device, failure);
}

weft_context *weft_sycl_open(const void *queue, weft_sycl_path path)
{
    return weft_context_open(adopt, &(adoption){queue, path});
}

/* A refusal leaves its reason on the context. */
static bool is_sycl(weft_context *context)
{
    if (weft_context_status(context))
        return false;
    if (weft_device_is_sycl(context->device))
        return true;
    weft_failure failure;
    weft_fail(&failure, WEFT_ERROR_INPUT, "this context has no SYCL device: it was opened for %s",
              context->device->name);
    weft_context_fail(context, &failure);
    return false;
}

void *weft_sycl_queue(weft_context *context)
{
    return is_sycl(context) ? context->device->default_stream : NULL;
}

weft_tensor *weft_sycl_wrap(weft_context *context, const void *buffer, size_t offset,
                            weft_type type, int rank, const int64_t *shape, const int64_t *strides)
{
    weft_tensor *tensor =
        is_sycl(context) ? weft_wrap_device(context, NULL, type, rank, shape, strides) : NULL;
    return weft_tensor_place_in(tensor, weft_sycl_hold, (void *)buffer, offset);
}

void *weft_sycl_buffer(const void *address, size_t *offset)
{
    weft_sycl_place place = weft_sycl_place_of(address);
    if (offset)
        *offset = place.offset;
    return place.buffer;
}
