/* The kernels that users build: starting one on a context, compiling it and explaining it. */
#include "api/kernel.h"

#include <stdlib.h>
#include <string.h>

#include "kernel/survey.h"
#include "runtime/process.h"

static void destroy(void *object)
{
    weft_arena_release(&((weft_kernel_owner *)object)->arena);
    free(object);
}

static void start(void *data)
{
    static const weft_target missing = {.name = "a missing device"};
    weft_kernel_owner *owner = data;
    const weft_device *device = owner->context->device;
    weft_target target = device ? device->target : missing;
    target.name = weft_format(&owner->arena, "%s", target.name);
    if (!target.is_gpu && !owner->context->vectorize)
        target.vector_bytes = 0;
    owner->kernel = weft_draft_start(&owner->pool, &target, "");
    weft_draft *d = weft_draft_of(owner->kernel);
    d->interface.context = owner->context;
    d->report = weft_context_fail;
}

static const weft_symbol *take_interface(weft_draft *d, const weft_call_data *call)
{
    const weft_interface *interface = call->more;
    d->kernel.name = d->interface.name = weft_format(d->arena, "%s", interface->name);
    for (int k = 0; k < interface->count; k++)
        weft_draft_declare(d, interface->formals[k].declared);
    return NULL;
}

weft_kernel *weft_kernel_new(weft_context *context, const weft_interface *interface)
{
    weft_kernel_owner *owner = context ? malloc(sizeof *owner) : NULL;
    if (!owner) {
        weft_error_set(context, WEFT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *owner =
        (weft_kernel_owner){{1, destroy}, .pool = {.arena = &owner->arena}, .context = context};
    weft_failure failure;
    if (weft_try(&owner->arena, &failure, start, owner)) {
        weft_context_fail(context, &failure);
        destroy(owner);
        return NULL;
    }
    weft_context_retain(context);
    weft_draft *d = weft_draft_of(owner->kernel);
    if (!context->device)
        d->failure = context->opening;
    else if (!interface)
        weft_fail(&d->failure, WEFT_ERROR_INPUT, "the kernel's interface is NULL");
    else if (interface->failure.status)
        d->failure = interface->failure;
    else
        weft_draft_configure(owner->kernel, take_interface, (weft_call_data){.more = interface});
    return owner->kernel;
}

void weft_kernel_release(weft_kernel *kernel)
{
    if (!kernel)
        return;
    weft_kernel_owner *owner = weft_kernel_owner_of(kernel);
    weft_release(owner->code);
    weft_context_release(owner->context);
    weft_release(owner);
}

const weft_interface *weft_kernel_interface(const weft_kernel *kernel)
{
    return kernel ? &weft_draft_of(kernel)->interface : NULL;
}

/* ---- The context's handlers, the latest first */

typedef struct weft_default_handler {
    weft_handling handling;
    const struct weft_default_handler *next;
    char name[];
} weft_default_handler;

weft_status weft_context_set_handler(weft_context *context, const char *name, weft_handler *handler,
                                     void *data)
{
    weft_status status = weft_context_status(context);
    if (status)
        return status;
    if (!name)
        return weft_error_set(context, WEFT_ERROR_INPUT, "the name of an extension is NULL");
    weft_default_handler *added = malloc(sizeof *added + strlen(name) + 1);
    if (!added)
        return weft_error_set(context, WEFT_ERROR_MEMORY, "out of memory");
    added->handling = (weft_handling){memcpy(added->name, name, strlen(name) + 1), handler, data};
    weft_lock();
    added->next = context->handlers;
    context->handlers = added;
    weft_unlock();
    return WEFT_OK;
}

void weft_handlers_release(const weft_default_handler *handlers)
{
    while (handlers) {
        const weft_default_handler *first = handlers;
        handlers = first->next;
        free((void *)first);
    }
}

static void take_default_handlers(weft_draft *d, const weft_default_handler *handlers)
{
    weft_map seen = {0};
    for (const weft_default_handler *each = handlers; each; each = each->next) {
        void **place = weft_map_at(d->arena, &seen, each->name, strlen(each->name));
        if (!*place)
            WEFT_PUSH(d->arena, d->handlers, each->handling);
        *place = d;
    }
}

/* ---- Finishing */

static void write_settings(void *data)
{
    weft_kernel_owner *owner = data;
    weft_text text = {.arena = &owner->arena};
    weft_settings_print(&text, weft_draft_of(owner->kernel));
    owner->settings = text.bytes;
}

static void compile(void *data)
{
    weft_kernel_owner *owner = data;
    weft_arena *arena = &owner->arena;
    weft_draft *d = weft_draft_of(owner->kernel);
    weft_context *context = owner->context;
    take_default_handlers(d, context->handlers);
    weft_draft_finish(owner->kernel);
    write_settings(owner);
    if (context->device->calls && !context->device->compiler)
        WEFT_REFUSE(arena, "%s cannot run kernel '%s', which needs a compiler",
                    context->device->name, d->interface.name);
    if (d->target.lacks_doubles)
        weft_kernel_refuse_doubles(arena, owner->kernel);
    for (int k = 0; k < d->interface.count; k++) {
        owner->is_scalar[k] = !d->interface.formals[k].declared.is_buffer;
        owner->access[k] = d->interface.formals[k].declared.access;
    }
    owner->source = weft_emit_kernel(arena, owner->kernel, &d->target);
    const char *unit = weft_source_unit(arena, &owner->source);
    weft_failure failure;
    if (context->device->compiler &&
        weft_cache_get(&context->cache, 1, &unit, &owner->code, &failure))
        weft_raise(arena, failure.status, "kernel '%s': %s", d->interface.name, failure.message);
    owner->is_compiled = true;
}

weft_status weft_kernel_finish(weft_kernel *kernel)
{
    if (!kernel)
        return WEFT_ERROR_MEMORY;
    weft_kernel_owner *owner = weft_kernel_owner_of(kernel);
    weft_failure *failure = &weft_draft_of(kernel)->failure;
    if (!failure->status && !owner->is_compiled)
        weft_try(&owner->arena, failure, compile, owner);
    return failure->status ? weft_context_fail(owner->context, failure) : WEFT_OK;
}

/* ---- Text */

const char *weft_kernel_settings(weft_kernel *kernel)
{
    if (!kernel)
        return NULL;
    weft_kernel_owner *owner = weft_kernel_owner_of(kernel);
    weft_failure failure;
    if (owner->is_compiled || !weft_try(&owner->arena, &failure, write_settings, owner))
        return owner->settings;
    weft_context_fail(owner->context, &failure);
    return NULL;
}

typedef struct question {
    const weft_kernel_owner *owner;
    unsigned flags;
} question;

static void explain(weft_text *text, void *data)
{
    const question *q = data;
    const weft_kernel_owner *owner = q->owner;
    if (q->flags & ~(unsigned)(WEFT_EXPLAIN_SOURCE | WEFT_EXPLAIN_IR))
        WEFT_REFUSE(text->arena,
                    "a kernel is explained as text, with WEFT_EXPLAIN_SOURCE or WEFT_EXPLAIN_IR");
    weft_interface_print(text, weft_kernel_interface(owner->kernel));
    weft_text_print(text, "\n%s\n", owner->settings);
    const weft_usage *usage = owner->code ? &owner->code->usage : NULL;
    if (usage && usage->registers)
        weft_text_print(text, "compiled with %d registers and %d bytes of spills\n",
                        usage->registers, usage->spill_bytes);
    if (q->flags & WEFT_EXPLAIN_IR)
        weft_kernel_print(text, owner->kernel);
    if (q->flags & WEFT_EXPLAIN_SOURCE)
        weft_text_add(text, owner->source.kernel);
}

char *weft_kernel_explain(weft_kernel *kernel, unsigned flags)
{
    if (weft_kernel_finish(kernel))
        return NULL;
    const weft_kernel_owner *owner = weft_kernel_owner_of(kernel);
    weft_failure failure;
    char *text = weft_text_compose(explain, &(question){owner, flags}, &failure);
    if (!text)
        weft_context_fail(owner->context, &failure);
    return text;
}
