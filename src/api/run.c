/* Running a plan, queueing it, timing it and explaining it. */
#include <string.h>

#include "api/host_scalars.h"
#include "api/ranks.h"
#include "api/variant.h"
#include "api/watch.h"

static bool is_new(const weft_port *port)
{
    return port->argument->kind == WEFT_ARGUMENT_NEW;
}

static weft_status check_memory(const weft_frame *frame, bool is_queued, weft_failure *failure)
{
    const weft_context *context = frame->plan->context;
    for (int k = 0; k < frame->port_count; k++) {
        const weft_tensor *tensor = frame->ports[k].tensor;
        if (!tensor)
            continue;
        if (tensor->is_hollow && !is_new(&frame->ports[k]))
            return weft_fail(failure, WEFT_ERROR_INPUT,
                             "tensor '%s' has no memory: its data is NULL",
                             weft_plan_port_name(frame->plan, k));
        if (tensor->context != context && !weft_tensor_is_within_reach(tensor, context))
            return weft_fail(failure, WEFT_ERROR_INPUT,
                             "tensor '%s' is on %s, but the plan runs on %s",
                             weft_plan_port_name(frame->plan, k), tensor->context->device->name,
                             context->device->name);
        if (is_queued && tensor->in_host_memory && context->device->has_own_memory)
            return weft_fail(failure, WEFT_ERROR_INPUT,
                             "tensor '%s' is in host memory, and copying it would wait for the "
                             "stream; put it on the device, or use weft_plan_run()",
                             weft_plan_port_name(frame->plan, k));
    }
    return WEFT_OK;
}

static weft_status make_new_outputs(weft_frame *frame, weft_failure *failure)
{
    weft_context *context = frame->plan->context;
    for (int k = frame->plan->input_count; k < frame->port_count; k++) {
        if (!is_new(&frame->ports[k]))
            continue;
        const weft_layout *layout = &frame->ports[k].tensor->layout;
        weft_tensor *made = weft_tensor_new(context, WEFT_HOST, layout->type, layout->shape.rank,
                                            layout->shape.extents, NULL);
        if (!made)
            return weft_fail(failure, weft_error_status(context), "output '%s': %s",
                             weft_plan_port_name(frame->plan, k), weft_error(context));
        frame->ports[k].tensor = made;
        frame->addresses[WEFT_FIRST_INPUT + k] = made->data;
    }
    return WEFT_OK;
}

/* Gives the new outputs to the caller, or releases them. */
static void settle_new_outputs(const weft_frame *frame, bool has_succeeded)
{
    for (int k = frame->plan->input_count; k < frame->port_count; k++) {
        const weft_port *port = &frame->ports[k];
        if (!is_new(port) || !port->tensor->allocation)
            continue;
        if (has_succeeded)
            *(const weft_tensor **)port->argument->pointer = port->tensor;
        else
            weft_tensor_release((weft_tensor *)port->tensor);
    }
}

/* A run on fields ends alike on every rank, and fails if they ran different programs. */
static weft_status agree(const weft_frame *frame, weft_status status, weft_failure *failure)
{
    if (!frame->is_collective)
        return status;
    const char *program = frame->plan->program;
    return weft_ranks_agree(frame->plan->context->link.ranks, status,
                            program ? weft_hash(program, strlen(program)) : 0, failure);
}

static weft_status execute(weft_frame *frame, weft_variant *variant, const weft_queue *queue,
                           bool is_queued, weft_failure *failure)
{
    /* A timed run shows the path that a plan ends up on. */
    if (atomic_load_explicit(&variant->patience, memory_order_relaxed))
        weft_variant_count_run(variant, frame, queue->observe);
    const weft_executable *executable = variant->executable;
    weft_status status = frame->is_plain ? WEFT_OK : make_new_outputs(frame, failure);
    if (!status && frame->plan->host_scalars)
        status = weft_host_scalars_compute(frame, failure);
    if (!status)
        status = frame->plan->places
                     ? weft_watch_run(frame, executable, queue, is_queued, failure)
                     : weft_executable_run(executable, queue, frame->addresses, failure);
    if (!status && !is_queued)
        status = weft_device_wait(frame->plan->context->device, queue, failure);
    status = agree(frame, status, failure);
    if (!frame->is_plain)
        settle_new_outputs(frame, !status);
    return status;
}

static weft_status run_frame(weft_frame *frame, const weft_queue *queue, bool is_queued,
                             weft_failure *failure)
{
    if (weft_device_require(frame->plan->context->device, failure) ||
        ((is_queued || !frame->is_plain) && check_memory(frame, is_queued, failure)))
        return failure->status;
    weft_variant *resident = weft_variant_resident(frame);
    if (resident)
        return execute(frame, resident, queue, is_queued, failure);
    weft_variant *variant = weft_variant_get(frame, failure);
    if (!variant)
        return failure->status;
    weft_status status = execute(frame, variant, queue, is_queued, failure);
    weft_release(variant);
    return status;
}

static weft_status run(weft_plan *plan, weft_queue queue, bool is_queued,
                       const weft_argument *arguments, size_t count)
{
    if (!plan)
        return WEFT_ERROR_INPUT;
    queue.stream = weft_device_stream(plan->context->device, queue.stream);
    queue.threads = plan->threads;
    weft_frame frame;
    weft_failure failure;
    weft_status status = weft_frame_bind(&frame, plan, arguments, count, &failure);
    frame.is_collective =
        plan->context->link.ranks &&
        (plan->has_lattice || weft_call_is_collective(plan->context, arguments, count));
    if (!status)
        status = run_frame(&frame, &queue, is_queued, &failure);
    if (status && failure.has_own_cause)
        weft_errors_explain_code(&plan->context->errors, &failure);
    if (status)
        status = agree(&frame, status, &failure);
    weft_frame_finish(&frame);
    return status ? weft_context_fail(plan->context, &failure) : WEFT_OK;
}

weft_status weft_plan_run(weft_plan *plan, const weft_argument *arguments, size_t count)
{
    return run(plan, (weft_queue){0}, false, arguments, count);
}

weft_status weft_plan_enqueue(weft_plan *plan, void *stream, const weft_argument *arguments,
                              size_t count)
{
    return run(plan, (weft_queue){.stream = stream}, true, arguments, count);
}

weft_status weft_plan_profile(weft_plan *plan, const weft_argument *arguments, size_t count,
                              weft_step_observer *observe, void *data)
{
    return run(plan, (weft_queue){.observe = observe, .observer_data = data}, false, arguments,
               count);
}

typedef struct question {
    const weft_frame *frame;
    unsigned flags;
} question;

/* A GPU's kernels are compiled, because only its compiler knows their registers and spills. */
static void explain(weft_text *text, void *data)
{
    const question *q = data;
    weft_translation translation =
        weft_translate_by_path(text->arena, q->frame, weft_variant_history(q->frame), true);
    if (q->frame->plan->target.is_gpu && q->frame->plan->context->device->compiler)
        weft_executable_release(weft_translation_compile(&translation));
    weft_translation_print(text, &translation, q->flags);
}

char *weft_plan_explain(weft_plan *plan, const weft_argument *arguments, size_t count,
                        unsigned flags)
{
    if (!plan)
        return NULL;
    weft_frame frame;
    weft_failure failure;
    if (flags &
        ~(unsigned)(WEFT_EXPLAIN_JSON | WEFT_EXPLAIN_SOURCE | WEFT_EXPLAIN_IR | WEFT_EXPLAIN_DOT)) {
        weft_fail(&failure, WEFT_ERROR_INPUT, "an explanation has no flags %#x", flags);
        weft_context_fail(plan->context, &failure);
        return NULL;
    }
    char *text = NULL;
    if (!weft_frame_bind(&frame, plan, arguments, count, &failure))
        text = weft_text_compose(explain, &(question){&frame, flags}, &failure);
    weft_frame_finish(&frame);
    if (!text)
        weft_context_fail(plan->context, &failure);
    return text;
}
