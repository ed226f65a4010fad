/* Launching a hand-built kernel with arguments by name. */
#include <inttypes.h>

#include "api/argument.h"
#include "api/kernel.h"
#include "draft/binding.h"
#include "runtime/overlap.h"

typedef struct port {
    const weft_argument *input, *output;
    const weft_tensor *source; /* whose contents the kernel starts with, if it is a buffer */
    weft_tensor *target;       /* that gets the kernel's stores, if it has any */
    bool is_staged;            /* the kernel works on a copy, which is `staged` */
    weft_tensor *staged, *made;
} port;

typedef struct launching {
    weft_arena arena;
    const weft_kernel_owner *owner;
    const weft_argument *arguments;
    size_t count;
    weft_queue queue;
    bool is_queued;
    weft_bound bound;
    weft_launch launch;
    port ports[WEFT_MAX_DECLARATIONS];
} launching;

static const weft_declaration *declared_at(const launching *l, int position)
{
    return &l->bound.draft->interface.formals[position].declared;
}

/* ---- Checks, which all come before any memory is touched */

static void take_scalar(launching *l, int position, const weft_argument *argument)
{
    bool is_real = argument->kind == WEFT_ARGUMENT_REAL;
    if (!weft_argument_is_scalar(argument) || argument->kind == WEFT_ARGUMENT_COMPLEX)
        WEFT_REFUSE(&l->arena, "type mismatch: '%s' is a scalar of type %s, but is given %s",
                    argument->name, weft_type_name(declared_at(l, position)->type),
                    weft_argument_is_scalar(argument) ? "a complex number" : "a tensor");
    weft_type integers = declared_at(l, position)->type == WEFT_U64 ? WEFT_U64 : WEFT_I64;
    weft_bind_scalar(&l->bound, position, is_real ? WEFT_F64 : integers,
                     is_real ? (weft_number){.real = argument->parts[0]}
                             : (weft_number){argument->integer});
}

static void take_argument(launching *l, const weft_argument *argument)
{
    int position = weft_interface_require(&l->arena, &l->bound.draft->interface, argument->name);
    const weft_declaration *declared = declared_at(l, position);
    bool is_output = weft_argument_is_output(argument);
    const weft_argument **place =
        is_output ? &l->ports[position].output : &l->ports[position].input;
    if (*place)
        WEFT_REFUSE(&l->arena, "'%s' is given twice", declared->name);
    *place = argument;
    if (!declared->is_buffer)
        take_scalar(l, position, argument);
    else if (weft_argument_is_scalar(argument))
        WEFT_REFUSE(&l->arena, "type mismatch: '%s' is a buffer, but is given a scalar",
                    declared->name);
    else if (!(declared->access & (is_output ? WEFT_WRITE : WEFT_READ)))
        WEFT_REFUSE(&l->arena, "'%s' is %s", declared->name,
                    is_output ? "read-only: pass it with WEFT_IN"
                              : "write-only: pass it with WEFT_OUT");
}

static void take_tensor(launching *l, int position, const weft_tensor *tensor)
{
    const char *name = declared_at(l, position)->name;
    const weft_context *context = l->owner->context;
    int64_t alignment = l->bound.draft->assumptions[position].multiple;
    if (tensor->field)
        WEFT_REFUSE(&l->arena, "'%s' is a field, but a kernel takes plain tensors", name);
    weft_bind_buffer(&l->bound, position, tensor->layout.type, &tensor->layout.shape);
    if (tensor->is_hollow)
        WEFT_REFUSE(&l->arena, "tensor '%s' has no memory: its data is NULL", name);
    if (!weft_tensor_is_within_reach(tensor, context))
        WEFT_REFUSE(&l->arena, "tensor '%s' is on %s, but the kernel runs on %s", name,
                    tensor->context->device->name, context->device->name);
    if (tensor->end && alignment > weft_types[tensor->layout.type].size &&
        (uintptr_t)tensor->data % (uintptr_t)alignment)
        WEFT_REFUSE(&l->arena,
                    "the address of '%s' breaks the assumption that it is aligned to %" PRId64
                    " bytes",
                    name, alignment);
}

static void take_buffer(launching *l, int position)
{
    const weft_declaration *declared = declared_at(l, position);
    port *p = &l->ports[position];
    if (!p->output && declared->access & WEFT_WRITE)
        WEFT_REFUSE(&l->arena, "'%s' is written, and needs a WEFT_OUT", declared->name);
    if (p->output && p->output->kind == WEFT_ARGUMENT_OUT)
        take_tensor(l, position, p->source = p->target = p->output->pointer);
    if (p->input)
        take_tensor(l, position, p->source = p->input->pointer);
    if (!p->source && (declared->access & WEFT_READ || !declared->shape))
        WEFT_REFUSE(&l->arena,
                    p->output ? "'%s' cannot be WEFT_NEW with no input or declared shape to follow"
                              : "'%s' is not given",
                    declared->name);
    if (p->target && !weft_shape_equal(&p->source->layout.shape, &p->target->layout.shape))
        WEFT_REFUSE(&l->arena, "'%s' has one shape as an input, and another as an output",
                    declared->name);
    if (p->target && weft_may_overlap_itself(&p->target->layout))
        WEFT_REFUSE(&l->arena, "the elements of output '%s' overlap one another", declared->name);
}

static bool overlap(const weft_tensor *a, const weft_tensor *b)
{
    return a && b && a->in_host_memory == b->in_host_memory && a->begin < b->end &&
           b->begin < a->end && weft_may_share_memory(weft_tensor_region(a), weft_tensor_region(b));
}

/* Why the kernel cannot work on this buffer where it lies, or NULL. */
static const char *reason_to_stage(launching *l, int position)
{
    const port *p = &l->ports[position];
    const char *reason = NULL;
    for (int k = 0; k < l->bound.draft->interface.count; k++) {
        if (k != position && overlap(p->target, l->ports[k].target))
            WEFT_REFUSE(&l->arena, "outputs '%s' and '%s' overlap", declared_at(l, position)->name,
                        declared_at(l, k)->name);
        if (k != position && overlap(p->source, l->ports[k].target))
            reason = "overlaps an output";
    }
    if (p->output && p->source != p->target &&
        (!p->target || p->source->data != p->target->data ||
         !weft_layout_equal(&p->source->layout, &p->target->layout)))
        return "has an output apart from its input";
    if (!p->source || (p->source->in_host_memory && l->owner->context->device->has_own_memory))
        return "is in host memory";
    const weft_layout *layout = &p->source->layout;
    weft_layout usual = weft_layout_contiguous(layout->type, &layout->shape);
    if (p->source->end && (!weft_layout_equal(layout, &usual) ||
                           p->source->alignment < weft_types[layout->type].size))
        return "is not in C order, or not aligned to its elements";
    return reason;
}

static void check(launching *l)
{
    int count = l->bound.draft->interface.count;
    for (size_t k = 0; k < l->count; k++)
        take_argument(l, &l->arguments[k]);
    for (int k = 0; k < count; k++)
        if (declared_at(l, k)->is_buffer)
            take_buffer(l, k);
    for (int k = 0; k < count; k++) {
        const weft_declaration *declared = declared_at(l, k);
        if (!declared->is_buffer && !(l->bound.known & weft_bit(k)))
            WEFT_REFUSE(&l->arena, "'%s' is not given", declared->name);
        const char *reason = declared->is_buffer ? reason_to_stage(l, k) : NULL;
        if (reason && l->is_queued && l->owner->context->device->calls->wait)
            WEFT_REFUSE(
                &l->arena,
                "tensor '%s' %s, and copying it would wait for the stream; use weft_kernel_run()",
                declared->name, reason);
        l->ports[k].is_staged = reason;
    }
    l->launch = weft_bound_launch(&l->bound);
}

/* ---- Running */

static weft_tensor *make_tensor(launching *l, int position, weft_place place)
{
    const weft_tensor *source = l->ports[position].source;
    weft_shape shape = source ? source->layout.shape : weft_bound_shape(&l->bound, position);
    weft_context *context = l->owner->context;
    weft_tensor *made = weft_tensor_new(context, place, declared_at(l, position)->type, shape.rank,
                                        shape.extents, NULL);
    if (!made)
        weft_raise(&l->arena, weft_error_status(context), "%s", weft_error(context));
    return made;
}

static void copy(launching *l, weft_tensor *to, const weft_tensor *from)
{
    weft_status status = weft_tensor_copy(to, from);
    if (status)
        weft_raise(&l->arena, status, "%s", weft_error(to->context));
}

/* An output is copied in too, so that the elements which the kernel leaves alone stay as they are.
 */
static void *prepare_buffer(launching *l, int position)
{
    port *p = &l->ports[position];
    if (p->output && !p->target)
        p->target = p->made = make_tensor(l, position, WEFT_HOST);
    if (p->is_staged)
        p->staged = make_tensor(l, position, WEFT_DEVICE);
    if (p->staged && p->source)
        copy(l, p->staged, p->source);
    const weft_tensor *used = p->staged ? p->staged : p->source;
    l->launch.bytes += (double)(used->end - used->begin);
    return used->data;
}

static void launch(void *data)
{
    launching *l = data;
    weft_device *device = l->owner->context->device;
    check(l);
    int count = l->bound.draft->interface.count;
    void *addresses[WEFT_MAX_DECLARATIONS];
    uint64_t words[WEFT_MAX_DECLARATIONS] = {0};
    for (int k = 0; k < count; k++) {
        addresses[k] = l->owner->is_scalar[k] ? &words[k] : prepare_buffer(l, k);
        if (l->owner->is_scalar[k])
            weft_number_store(&words[k], l->bound.scalars[k], declared_at(l, k)->type);
    }
    weft_call call = {l->owner->code->module, l->launch, count, l->owner->is_scalar,
                      l->owner->access};
    weft_failure failure;
    if ((call.launch.tasks &&
         device->calls->launch(device, &l->queue, &call, addresses, &failure)) ||
        (!l->is_queued && weft_device_wait(device, &l->queue, &failure)))
        weft_raise(&l->arena, failure.status, "%s", failure.message);
    for (port *p = l->ports; p < l->ports + count; p++)
        if (p->staged && p->target)
            copy(l, p->target, p->staged);
}

static weft_status run(weft_kernel *kernel, void *stream, bool is_queued,
                       const weft_argument *arguments, size_t count)
{
    weft_status status = weft_kernel_finish(kernel);
    if (status)
        return status;
    const weft_kernel_owner *owner = weft_kernel_owner_of(kernel);
    weft_context *context = owner->context;
    weft_failure failure;
    if (weft_device_require(context->device, &failure) ||
        weft_arguments_check(context, arguments, count, &failure))
        return weft_context_fail(context, &failure);
    launching l = {.owner = owner,
                   .arguments = arguments,
                   .count = count,
                   .is_queued = is_queued,
                   .queue = {.stream = weft_device_stream(context->device, stream),
                             .threads = context->threads},
                   .bound = {.arena = &l.arena, .draft = weft_draft_of(kernel)}};
    status = weft_try(&l.arena, &failure, launch, &l);
    for (port *p = l.ports; p < l.ports + l.bound.draft->interface.count; p++) {
        weft_tensor_release(p->staged);
        if (status)
            weft_tensor_release(p->made);
        else if (p->made)
            *(weft_tensor **)p->output->pointer = p->made;
    }
    weft_arena_release(&l.arena);
    if (!status)
        return WEFT_OK;
    weft_fail(&failure, status, "kernel '%s': %s", kernel->name, failure.message);
    return weft_context_fail(context, &failure);
}

weft_status weft_kernel_run(weft_kernel *kernel, const weft_argument *arguments, size_t count)
{
    return run(kernel, NULL, false, arguments, count);
}

weft_status weft_kernel_enqueue(weft_kernel *kernel, void *stream, const weft_argument *arguments,
                                size_t count)
{
    return run(kernel, stream, true, arguments, count);
}
