/* Making, pooling and holding buffers. The driver keeps a released one until its work is done. */
#include "backend/opencl/memory.h"

#include <inttypes.h>
#include <string.h>

#include "runtime/process.h"
#include "runtime/stand_in.h"

/* The pool keeps up to this share of the device's memory, beside its newest block. */
enum { POOLED_SHARE = 8 };

/* Takes over the caller's reference to the buffer. */
static weft_status give_address(weft_cl_device *d, void *buffer, size_t bytes, void **memory,
                                weft_failure *failure)
{
    weft_status status = weft_stand_in_hold(buffer, d->context, bytes, memory, failure);
    if (status)
        d->cl.buffer_release(buffer);
    return status;
}

/* On a full device, first gives up the pool. */
weft_status weft_cl_allocate(weft_device *device, size_t bytes, void **memory,
                             weft_failure *failure)
{
    weft_cl_device *d = (weft_cl_device *)device;
    if (bytes > d->hardware.largest_buffer)
        return weft_fail(
            failure, WEFT_ERROR_MEMORY,
            "out of memory on %s: cannot allocate %zu bytes, since its largest buffer has %" PRIu64,
            device->name, bytes, d->hardware.largest_buffer);
    int result = 0;
    void *buffer = d->cl.buffer_new(d->context, WEFT_CL_READ_WRITE, bytes, NULL, &result);
    if (result) {
        weft_cl_empty_pool(d);
        buffer = d->cl.buffer_new(d->context, WEFT_CL_READ_WRITE, bytes, NULL, &result);
    }
    if (weft_cl_check(result, "allocate memory", failure))
        return failure->status;
    return give_address(d, buffer, bytes, memory, failure);
}

void weft_cl_free(weft_device *device, void *memory, __attribute__((unused)) size_t bytes)
{
    ((weft_cl_device *)device)->cl.buffer_release(weft_stand_in_drop(memory));
}

/* ---- The pool */

/* Under the lock. */
static weft_cl_block take(weft_cl_device *d, int at)
{
    weft_cl_block block = d->idle[at];
    memmove(d->idle + at, d->idle + at + 1, (size_t)(--d->idle_count - at) * sizeof block);
    return block;
}

/* Frees the oldest blocks until `most` are left, of at most `bytes` together, and then adds one. */
static void trim_and_add(weft_cl_device *d, int most, uint64_t bytes, const weft_cl_block *added)
{
    weft_cl_block dropped[WEFT_CL_IDLE_BLOCKS];
    int count = 0;
    uint64_t total = 0;
    weft_lock();
    for (int k = 0; k < d->idle_count; k++)
        total += d->idle[k].bytes;
    while (d->idle_count > most || total > bytes) {
        dropped[count] = take(d, 0);
        total -= dropped[count++].bytes;
    }
    if (added)
        d->idle[d->idle_count++] = *added;
    weft_unlock();
    for (int k = 0; k < count; k++) {
        weft_cl_free(&d->base, dropped[k].memory, dropped[k].bytes);
        d->cl.queue_release(dropped[k].queue);
    }
}

void weft_cl_empty_pool(weft_cl_device *device)
{
    trim_and_add(device, 0, 0, NULL);
}

/* Takes the smallest block that fits. */
weft_status weft_cl_borrow(weft_device *device, const weft_queue *queue, size_t bytes,
                           void **memory, weft_failure *failure)
{
    weft_cl_device *d = (weft_cl_device *)device;
    void *stream = weft_device_stream(device, queue->stream);
    int best = -1;
    weft_lock();
    for (int k = 0; k < d->idle_count; k++)
        if (d->idle[k].queue == stream && d->idle[k].bytes >= bytes &&
            (best < 0 || d->idle[k].bytes < d->idle[best].bytes))
            best = k;
    if (best >= 0)
        *memory = take(d, best).memory;
    weft_unlock();
    if (best < 0)
        return weft_cl_allocate(device, bytes, memory, failure);
    d->cl.queue_release(stream);
    return WEFT_OK;
}

/* The queue is held, so that no new one can take its handle while its work goes on. */
void weft_cl_give_back(weft_device *device, const weft_queue *queue, void *memory, size_t bytes)
{
    weft_cl_device *d = (weft_cl_device *)device;
    weft_cl_block block = {memory, weft_device_stream(device, queue->stream),
                           weft_stand_in_find(memory).bytes};
    if (d->cl.queue_retain(block.queue))
        weft_cl_free(device, memory, bytes);
    else
        trim_and_add(d, WEFT_CL_IDLE_BLOCKS - 1, d->hardware.global_bytes / POOLED_SHARE, &block);
}

/* ---- A caller's memory */

weft_status weft_cl_check_memory(weft_device *device, const void *memory, size_t bytes,
                                 weft_failure *failure)
{
    weft_stand_in found = weft_stand_in_find(memory);
    if (found.owner != ((weft_cl_device *)device)->context)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "%p is not device memory of %s; for a cl_mem use weft_opencl_wrap(), and "
                         "for a host pointer weft_wrap()",
                         memory, device->name);
    if (found.offset + bytes > found.bytes)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the tensor spans %zu bytes from byte %zu of a buffer of %zu", bytes,
                         found.offset, found.bytes);
    return WEFT_OK;
}

typedef struct facts {
    unsigned type;
    void *context, *parent, *host;
    size_t bytes, offset;
} facts;

static int examine(const weft_cl *cl, void *buffer, facts *f)
{
    return cl->buffer_info(buffer, WEFT_CL_MEMORY_TYPE, sizeof f->type, &f->type, NULL)
        ?: cl->buffer_info(buffer, WEFT_CL_MEMORY_CONTEXT, sizeof f->context, (void *)&f->context, NULL)
        ?: cl->buffer_info(buffer, WEFT_CL_MEMORY_PARENT, sizeof f->parent, (void *)&f->parent, NULL)
        ?: cl->buffer_info(buffer, WEFT_CL_MEMORY_HOST_ADDRESS, sizeof f->host, (void *)&f->host, NULL)
        ?: cl->buffer_info(buffer, WEFT_CL_MEMORY_BYTES, sizeof f->bytes, &f->bytes, NULL)
        ?: cl->buffer_info(buffer, WEFT_CL_MEMORY_OFFSET, sizeof f->offset, &f->offset, NULL);
}

/* A sub-buffer is reached through its parent, so that their overlaps show. */
weft_status weft_cl_hold(weft_device *device, void *buffer, void **memory, size_t *bytes,
                         weft_failure *failure)
{
    weft_cl_device *d = (weft_cl_device *)device;
    facts part = {0}, whole = {0};
    if (!buffer || examine(&d->cl, buffer, &part) || part.type != WEFT_CL_BUFFER)
        return weft_fail(failure, WEFT_ERROR_INPUT, "the cl_mem is %s",
                         buffer ? "not a buffer" : "NULL");
    if (part.context != d->context)
        return weft_fail(
            failure, WEFT_ERROR_INPUT,
            "the cl_mem belongs to another cl_context; weft_opencl_open() adopts a caller's");
    buffer = part.parent ? part.parent : buffer;
    if (weft_cl_check(examine(&d->cl, buffer, &whole), "examine a buffer", failure))
        return failure->status;
    if ((uintptr_t)whole.host % (size_t)d->base.target.vector_bytes)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the cl_mem uses host memory at %p, which must be a multiple of %d",
                         whole.host, d->base.target.vector_bytes);
    d->cl.buffer_retain(buffer);
    if (give_address(d, buffer, whole.bytes, memory, failure))
        return failure->status;
    *memory = (char *)*memory + part.offset;
    *bytes = part.bytes;
    return WEFT_OK;
}
