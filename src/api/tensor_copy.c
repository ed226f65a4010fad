/* Copying between tensors: on the host, as one transfer, or by a kernel. */
#include "api/tensor.h"

#include "runtime/overlap.h"

typedef struct pair {
    weft_arena arena;
    const weft_tensor *to, *from;
    const weft_context *context;
} pair;

static const char *describe(weft_arena *arena, const weft_tensor *tensor)
{
    return weft_format(arena, "%s %s", weft_types[tensor->layout.type].name,
                       weft_shape_format(arena, &tensor->layout.shape));
}

static void check_pair(void *data)
{
    pair *p = data;
    const weft_tensor *to = p->to, *from = p->from;
    if (to->layout.type != from->layout.type ||
        !weft_shape_equal(&to->layout.shape, &from->layout.shape))
        WEFT_REFUSE(&p->arena, "cannot copy %s to %s: the types and shapes must be the same",
                    describe(&p->arena, from), describe(&p->arena, to));
    if (to->is_hollow || from->is_hollow)
        WEFT_REFUSE(&p->arena, "cannot copy %s a tensor that has no memory",
                    to->is_hollow ? "to" : "from");
    if (weft_may_overlap_itself(&to->layout))
        WEFT_REFUSE(&p->arena, "cannot copy to a tensor whose elements overlap one another");
    if (!weft_tensor_is_within_reach(from, p->context))
        WEFT_REFUSE(&p->arena, "cannot copy from %s to %s; copy through the host",
                    from->context->device->name, to->context->device->name);
}

/* Whether one transfer will do, perhaps with packing on the host. */
static bool is_transfer(const weft_tensor *to, const weft_tensor *from)
{
    if (to->in_host_memory || from->in_host_memory)
        return weft_layout_is_dense(to->in_host_memory ? &from->layout : &to->layout);
    return weft_copy_is_one_block(&to->layout, &from->layout) &&
           (to->end <= from->begin || from->end <= to->begin);
}

static weft_status copy(weft_context *context, weft_tensor *to, const weft_tensor *from,
                        weft_failure *failure)
{
    weft_region target = weft_tensor_region(to), source = weft_tensor_region(from);
    if (to->in_host_memory && from->in_host_memory)
        return weft_copy_on_host(target, source, failure);
    if (weft_device_require(context->device, failure))
        return failure->status;
    if (is_transfer(to, from)) {
        weft_direction direction = to->in_host_memory     ? WEFT_TO_HOST
                                   : from->in_host_memory ? WEFT_TO_DEVICE
                                                          : WEFT_WITHIN_DEVICE;
        return weft_copy_with_device(context->device, &(weft_queue){0}, direction, target, source,
                                     failure);
    }
    weft_status status =
        weft_eval(context, "y = x", WEFT_ARGS(WEFT_IN("x", from), WEFT_OUT("y", to)));
    return status ? weft_fail(failure, status, "%s", weft_error(context)) : WEFT_OK;
}

weft_status weft_tensor_copy(weft_tensor *to, const weft_tensor *from)
{
    if (!to && !from)
        return WEFT_ERROR_INPUT;
    weft_context *reporter = (to ? to : from)->context;
    if (!to || !from)
        return weft_context_refuse_null(reporter, to ? "cannot copy from a NULL tensor"
                                                     : "cannot copy to a NULL tensor");
    weft_context *worker = to->in_host_memory ? from->context : reporter;
    pair p = {.to = to, .from = from, .context = worker};
    weft_failure failure;
    weft_status status = weft_try(&p.arena, &failure, check_pair, &p);
    weft_arena_release(&p.arena);
    if (status || copy(worker, to, from, &failure))
        return weft_context_fail(reporter, &failure);
    return WEFT_OK;
}
