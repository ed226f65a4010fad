/* The interfaces that users make, question, and read from plans. */
#include <stdlib.h>
#include <string.h>

#include "api/translation.h"
#include "draft/interface.h"

typedef struct owned_interface {
    weft_interface interface;
    weft_arena arena;
} owned_interface;

typedef struct change {
    owned_interface *owned;
    weft_declaration declaration;
} change;

static weft_status try_change(weft_interface *interface, void (*make)(void *),
                              weft_declaration declaration)
{
    if (!interface)
        return WEFT_ERROR_MEMORY;
    owned_interface *owned = (owned_interface *)interface;
    weft_failure *failure = &interface->failure;
    if (!failure->status && weft_try(&owned->arena, failure, make, &(change){owned, declaration}) &&
        interface->name)
        weft_fail(failure, failure->status, "kernel '%s': %s", interface->name, failure->message);
    return failure->status ? weft_context_fail(interface->context, failure) : WEFT_OK;
}

static void take_name(void *data)
{
    const change *c = data;
    c->owned->interface.name = weft_identifier(&c->owned->arena, "a kernel", c->declaration.name);
}

weft_interface *weft_interface_new(weft_context *context, const char *name)
{
    owned_interface *owned = context ? calloc(1, sizeof *owned) : NULL;
    if (!owned) {
        weft_error_set(context, WEFT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    owned->interface.context = weft_context_retain(context);
    try_change(&owned->interface, take_name, (weft_declaration){.name = name});
    return &owned->interface;
}

void weft_interface_release(weft_interface *interface)
{
    if (!interface)
        return;
    weft_context_release(interface->context);
    weft_arena_release(&((owned_interface *)interface)->arena);
    free(interface);
}

static void declare(void *data)
{
    const change *c = data;
    weft_interface_declare(&c->owned->arena, &c->owned->interface, c->declaration);
}

weft_status weft_interface_add_scalar(weft_interface *interface, const char *name, weft_type type)
{
    return try_change(interface, declare, (weft_declaration){name, type, .access = WEFT_READ});
}

weft_status weft_interface_add_buffer(weft_interface *interface, const char *name, weft_type type,
                                      weft_access access, const char *shape)
{
    return try_change(interface, declare, (weft_declaration){name, type, true, access, shape});
}

/* ---- Questions */

const char *weft_interface_name(const weft_interface *interface)
{
    return interface ? interface->name : NULL;
}

int weft_interface_count(const weft_interface *interface)
{
    return interface ? interface->count : 0;
}

const weft_declaration *weft_interface_at(const weft_interface *interface, int position)
{
    if (!interface)
        return NULL;
    if (position >= 0 && position < interface->count)
        return &interface->formals[position].declared;
    weft_failure failure;
    weft_fail(&failure, WEFT_ERROR_INPUT, "there is no argument at position %d, among %d", position,
              interface->count);
    weft_context_fail(interface->context, &failure);
    return NULL;
}

typedef struct search {
    weft_arena arena;
    const weft_interface *interface;
    const char *name;
} search;

static void require(void *data)
{
    search *s = data;
    weft_interface_require(&s->arena, s->interface, s->name);
}

int weft_interface_position(const weft_interface *interface, const char *name, bool is_required)
{
    int position = interface ? weft_interface_search(interface, name) : -1;
    if (interface && position < 0 && is_required) {
        search s = {.interface = interface, .name = name};
        weft_failure failure;
        weft_try(&s.arena, &failure, require, &s);
        weft_arena_release(&s.arena);
        weft_context_fail(interface->context, &failure);
    }
    return position;
}

const weft_declaration *weft_interface_find(const weft_interface *interface, const char *name,
                                            bool is_required)
{
    int position = weft_interface_position(interface, name, is_required);
    return position < 0 ? NULL : &interface->formals[position].declared;
}

/* ---- A plan's kernels */

typedef struct reading {
    weft_arena arena;
    const weft_frame *frame;
    int number;
    weft_interface *made;
} reading;

/* A slot's name may hold other characters, as in "result[0]", and an input may share an output's.
 */
static const char *plain_name(weft_arena *arena, const weft_interface *interface, const char *name)
{
    weft_text text = {.arena = arena};
    for (const char *c = name; *c; c++) {
        bool is_letter = (*c | ' ') >= 'a' && (*c | ' ') <= 'z', is_digit = *c >= '0' && *c <= '9';
        if (is_letter || (is_digit && text.length))
            weft_text_append(&text, c, 1);
        else if (c[1] || *c == '_' || !text.length)
            weft_text_add(&text, "_");
    }
    while (!text.length || weft_interface_search(interface, text.bytes) >= 0)
        weft_text_add(&text, "_");
    return text.bytes;
}

/* NULL unless the kernel sees the slot as a tensor of real elements in C order. */
static const char *shape_of(weft_arena *arena, const weft_layout *layout)
{
    weft_layout usual = weft_layout_contiguous(layout->type, &layout->shape);
    if (!weft_layout_equal(layout, &usual) || weft_type_is(layout->type, WEFT_KIND_COMPLEX) ||
        layout->shape.rank > WEFT_MAX_RANK)
        return NULL;
    const char *tuple = weft_shape_format(arena, &layout->shape);
    return weft_format(arena, "%.*s", (int)strlen(tuple) - 2 - (layout->shape.rank == 1),
                       tuple + 1);
}

static void read_step(reading *r, const weft_program *program, const weft_step *step)
{
    weft_arena *arena = &r->arena;
    r->made = weft_interface_new(r->frame->plan->context,
                                 step->kernel->name ? step->kernel->name
                                                    : weft_format(arena, "kernel_%d", r->number));
    if (!r->made)
        weft_raise(arena, WEFT_ERROR_MEMORY, "out of memory");
    for (int k = 0; k < step->uses.count; k++) {
        const weft_slot *slot = &program->slots.items[step->uses.items[k].slot];
        const weft_layout *layout = step->windows ? &step->windows[k].layout : &slot->layout;
        const char *name = plain_name(arena, r->made, slot->name);
        weft_type type = weft_types[layout->type].part;
        if (slot->kind == WEFT_SLOT_SCALAR
                ? weft_interface_add_scalar(r->made, name, type)
                : weft_interface_add_buffer(r->made, name, type, step->uses.items[k].access,
                                            shape_of(arena, layout)))
            weft_raise(arena, r->made->failure.status, "%s", r->made->failure.message);
    }
}

static void read_interface(void *data)
{
    reading *r = data;
    const weft_program *program = weft_translate(&r->arena, r->frame, false).program;
    int count = 0;
    WEFT_EACH (step, program->steps)
        if (step->kind == WEFT_STEP_KERNEL && count++ == r->number)
            read_step(r, program, step);
    if (!r->made)
        WEFT_REFUSE(&r->arena, "the plan has %d kernel%s, and no kernel %d", count,
                    count == 1 ? "" : "s", r->number);
}

weft_interface *weft_plan_interface(weft_plan *plan, const weft_argument *arguments, size_t count,
                                    int kernel)
{
    if (!plan)
        return NULL;
    weft_frame frame;
    weft_failure failure;
    reading r = {.frame = &frame, .number = kernel};
    if (weft_frame_bind(&frame, plan, arguments, count, &failure) ||
        weft_try(&r.arena, &failure, read_interface, &r)) {
        weft_context_fail(plan->context, &failure);
        weft_interface_release(r.made);
        r.made = NULL;
    }
    weft_frame_finish(&frame);
    weft_arena_release(&r.arena);
    return r.made;
}
