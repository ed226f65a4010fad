/* Describing a custom step's buffers to its function, and reporting its failure. */
#include "runtime/custom.h"

#include <string.h>

#include "runtime/memory.h"

struct weft_custom_call {
    const weft_custom_op *op;
    const char *name;
    int count;
    weft_buffer *buffers;
};

const weft_custom_call *weft_custom_call_new(weft_arena *arena, const weft_step *step)
{
    weft_custom_call call = {step->custom, step->name, step->uses.count,
                             WEFT_ALLOCATE(arena, weft_buffer, step->uses.count)};
    for (int k = 0; k < call.count; k++) {
        weft_layout layout = step->windows[k].layout;
        if (!(call.op->flags & WEFT_CUSTOM_ANY_STRIDES))
            layout = weft_layout_contiguous(layout.type, &layout.shape);
        weft_buffer *buffer = &call.buffers[k];
        *buffer = (weft_buffer){.type = layout.type, .rank = layout.shape.rank};
        memcpy(buffer->shape, layout.shape.extents, sizeof buffer->shape);
        memcpy(buffer->strides, layout.strides, sizeof buffer->strides);
    }
    return WEFT_DUPLICATE(arena, weft_custom_call, &call, 1);
}

typedef struct invocation {
    const weft_custom_op *op;
    const weft_buffer *buffers;
    void *stream;
    int code;
} invocation;

static void invoke(void *data)
{
    invocation *i = data;
    i->code = i->op->run(i->op->data, i->buffers, i->buffers + i->op->input_count, i->stream);
}

weft_status weft_custom_call_run(const weft_custom_call *call, weft_device *device,
                                 const weft_queue *queue, void *const *addresses,
                                 weft_failure *failure)
{
    weft_buffer buffers[WEFT_MAX_CUSTOM_INPUTS + WEFT_MAX_CUSTOM_OUTPUTS];
    for (int k = 0; k < call->count; k++) {
        buffers[k] = call->buffers[k];
        buffers[k].data = addresses[k];
    }
    invocation i = {call->op, buffers, queue->stream, 0};
    const weft_device_calls *calls = device->calls;
    uint64_t recorded = weft_recorded_count;
    if (calls->fence && calls->fence(device, queue, failure))
        return failure->status;
    if (!calls->call_host)
        invoke(&i);
    else if (calls->call_host(device, invoke, &i, failure))
        return failure->status;
    if (calls->fence && calls->fence(device, queue, failure))
        return failure->status;
    if (!i.code)
        return WEFT_OK;
    if (i.code == WEFT_CUSTOM_OUT_OF_MEMORY)
        return weft_out_of_memory(failure);
    weft_fail(failure, WEFT_ERROR_FUNCTION, "%s() failed with code %d", call->name, i.code);
    failure->code = i.code;
    failure->has_own_cause = weft_recorded_count != recorded;
    return failure->status;
}
