/* Describing a point function, and registering it. */
#include <weft/point.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "api/context.h"
#include "api/custom.h"
#include "api/point_pointer.h"
#include "point/call.h"
#include "point/function.h"
#include "point/token.h"

struct weft_point {
    weft_context *context;
    weft_arena arena;
    weft_description description;
    weft_failure failure; /* the first */
};

/* One call's arguments, for the function that acts on them under weft_try(). */
typedef struct change {
    weft_point *point;
    const char *text, *symbol;
    int64_t number;
    const void *bytes;
} change;

static weft_status apply(void (*act)(void *), change c)
{
    if (!c.point)
        return WEFT_ERROR_INPUT;
    weft_point *p = c.point;
    if (p->failure.status || weft_try(&p->arena, &p->failure, act, &c))
        return weft_context_fail(p->context, &p->failure);
    return WEFT_OK;
}

static const char *keep(weft_point *point, const char *text, const char *role)
{
    if (!text)
        WEFT_REFUSE(&point->arena, "a point function's %s is NULL", role);
    return WEFT_DUPLICATE(&point->arena, char, text, strlen(text) + 1);
}

/* ---- Starting */

/* A symbol goes into code, so it is a name, with nothing more than C++'s scopes and arguments. */
static bool is_symbol(const char *symbol)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789:<>,- ";
    size_t name = strcspn(symbol, "<>,- ");
    return name && !strchr(":0123456789", *symbol) && !symbol[strspn(symbol, allowed)] &&
           (!symbol[name] || (symbol[name] == '<' && symbol[strlen(symbol) - 1] == '>'));
}

static void take_source(void *data)
{
    const change *c = data;
    weft_description *d = &c->point->description;
    *(c->number ? &d->path : &d->text) = keep(c->point, c->text, c->number ? "path" : "text");
    d->symbol = keep(c->point, c->symbol, "symbol");
    if (!is_symbol(d->symbol))
        WEFT_REFUSE(&c->point->arena, "\"%s\" is not the name of a function", d->symbol);
    char folder[PATH_MAX];
    d->folder = keep(c->point, getcwd(folder, sizeof folder) ? folder : ".", "folder");
}

static void check_pointer(void *data)
{
    weft_point *point = ((const change *)data)->point;
    const weft_device *device = point->context->device;
    if (!point->description.pointer)
        WEFT_REFUSE(&point->arena, "a point function's pointer is NULL");
    if (device->has_own_memory || device->target.is_gpu)
        WEFT_REFUSE(&point->arena, "a compiled function cannot run on %s; give its source instead",
                    device->name);
}

static weft_point *start(weft_context *context, void (*pointer)(void), void (*act)(void *),
                         change c)
{
    if (weft_context_status(context))
        return NULL;
    c.point = calloc(1, sizeof *c.point);
    if (!c.point) {
        weft_error_set(context, WEFT_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    c.point->context = weft_context_retain(context);
    c.point->description = (weft_description){.pointer = pointer, .context = context};
    if (!apply(act, c))
        return c.point;
    weft_point_release(c.point);
    return NULL;
}

weft_point *weft_point_from_file(weft_context *context, const char *path, const char *symbol)
{
    return start(context, NULL, take_source, (change){.text = path, symbol, .number = true});
}

weft_point *weft_point_from_text(weft_context *context, const char *text, const char *symbol)
{
    return start(context, NULL, take_source, (change){.text = text, symbol, .number = false});
}

weft_point *weft_point_from_pointer(weft_context *context, void (*function)(void))
{
    return start(context, function, check_pointer, (change){0});
}

void weft_point_release(weft_point *point)
{
    if (!point)
        return;
    weft_arena_release(&point->arena);
    weft_context_release(point->context);
    free(point);
}

/* ---- Options */

static void add_include(void *data)
{
    const change *c = data;
    WEFT_PUSH(&c->point->arena, c->point->description.includes,
              keep(c->point, c->text, "include folder"));
}

weft_status weft_point_add_include(weft_point *point, const char *folder)
{
    return apply(add_include, (change){point, .text = folder});
}

static void add_define(void *data)
{
    const change *c = data;
    const char *definition = keep(c->point, c->text, "definition");
    weft_c_token name = weft_c_next(&(weft_c_lexer){definition, .is_in_line = true});
    if (name.kind != WEFT_C_WORD || name.text != definition ||
        !strchr("=(", definition[name.length]) || strpbrk(definition, "\r\n"))
        WEFT_REFUSE(&c->point->arena, "a definition is NAME or NAME=VALUE on one line, not \"%s\"",
                    definition);
    WEFT_PUSH(&c->point->arena, c->point->description.defines, definition);
}

weft_status weft_point_add_define(weft_point *point, const char *definition)
{
    return apply(add_define, (change){point, .text = definition});
}

static void add_field(weft_point *point, weft_point_fields *fields, const char *role,
                      const change *c)
{
    const char *name = keep(point, c->text, "field's name");
    if (fields->count == WEFT_MAX_POINT_FIELDS)
        WEFT_REFUSE(&point->arena, "%s '%s' is one too many: a point function has at most %d", role,
                    name, WEFT_MAX_POINT_FIELDS);
    if (c->number < 1 || c->number > WEFT_MAX_COMPONENTS)
        WEFT_REFUSE(&point->arena, "%s '%s' has the size %d, which is not from 1 to %d", role, name,
                    (int)c->number, WEFT_MAX_COMPONENTS);
    for (int k = 0; k < fields->count; k++)
        if (!strcmp(fields->names[k], name))
            WEFT_REFUSE(&point->arena, "two %ss are named '%s'", role, name);
    fields->names[fields->count] = name;
    fields->sizes[fields->count++] = (int)c->number;
}

static void add_input(void *data)
{
    const change *c = data;
    add_field(c->point, &c->point->description.inputs, "input", c);
}

static void add_output(void *data)
{
    const change *c = data;
    add_field(c->point, &c->point->description.outputs, "output", c);
}

weft_status weft_point_add_input(weft_point *point, const char *name, int size)
{
    return apply(add_input, (change){point, name, .number = size});
}

weft_status weft_point_add_output(weft_point *point, const char *name, int size)
{
    return apply(add_output, (change){point, name, .number = size});
}

static void set_type(void *data)
{
    const change *c = data;
    if (c->number != WEFT_F32 && c->number != WEFT_F64)
        WEFT_REFUSE(&c->point->arena, "a point function's type is float32 or float64");
    c->point->description.type = (weft_type)c->number;
}

weft_status weft_point_set_type(weft_point *point, weft_type type)
{
    return apply(set_type, (change){point, .number = type});
}

static void set_constant(void *data)
{
    const change *c = data;
    weft_description *d = &c->point->description;
    if (!c->bytes && c->number)
        WEFT_REFUSE(&c->point->arena, "a point function's constant context is NULL");
    d->constant_bytes = (size_t)c->number;
    d->constant =
        c->number ? weft_duplicate(&c->point->arena, c->bytes, d->constant_bytes, 1) : NULL;
}

weft_status weft_point_set_constant_context(weft_point *point, const void *bytes, size_t size)
{
    return apply(set_constant, (change){point, .number = (int64_t)size, .bytes = bytes});
}

static void set_writable(void *data)
{
    const change *c = data;
    c->point->description.writes_context = c->number;
}

weft_status weft_point_set_writable_context(weft_point *point, bool is_writable)
{
    return apply(set_writable, (change){point, .number = is_writable});
}

static void set_checking(void *data)
{
    const change *c = data;
    c->point->description.is_checking = c->number;
}

weft_status weft_point_set_checking(weft_point *point, bool is_checking)
{
    return apply(set_checking, (change){point, .number = is_checking});
}

static void set_subgroup_size(void *data)
{
    const change *c = data;
    if (c->number && (c->number < 4 || c->number > 64 || c->number & (c->number - 1)))
        WEFT_REFUSE(&c->point->arena, "a sub-group has 4, 8, 16, 32 or 64 work-items, not %d",
                    (int)c->number);
    c->point->description.subgroup_size = (int)c->number;
}

weft_status weft_point_set_subgroup_size(weft_point *point, int size)
{
    return apply(set_subgroup_size, (change){point, .number = size});
}

/* ---- Registering */

typedef struct registering {
    const weft_description *given;
    weft_registered *kept;
    weft_arena scratch;
} registering;

static void check_description(void *data)
{
    registering *r = data;
    const weft_description *d = r->given;
    if (d->constant && d->writes_context)
        WEFT_REFUSE(&r->scratch, "a context cannot be both constant and writable");
    if (d->symbol && weft_function_load(&r->scratch, d)->form == WEFT_FORM_PLAIN &&
        (d->outputs.count || d->constant || d->writes_context))
        WEFT_REFUSE(&r->scratch, "'%s' is a plain function of numbers, with no outputs or context",
                    d->symbol);
}

static void copy_string(weft_arena *arena, const char **text)
{
    *text = *text ? WEFT_DUPLICATE(arena, char, *text, strlen(*text) + 1) : NULL;
}

static void copy_strings(weft_arena *arena, weft_strings *strings)
{
    strings->items = WEFT_DUPLICATE(arena, const char *, strings->items, strings->count);
    WEFT_EACH (text, *strings)
        copy_string(arena, text);
}

static void copy_description(void *data)
{
    const registering *r = data;
    weft_arena *arena = &r->kept->arena;
    weft_description *d = &r->kept->description;
    *d = *r->given;
    copy_string(arena, &d->path);
    copy_string(arena, &d->text);
    copy_string(arena, &d->symbol);
    copy_string(arena, &d->folder);
    copy_strings(arena, &d->includes);
    copy_strings(arena, &d->defines);
    for (int k = 0; k < WEFT_MAX_POINT_FIELDS; k++) {
        copy_string(arena, &d->inputs.names[k]);
        copy_string(arena, &d->outputs.names[k]);
    }
    d->constant = d->constant ? weft_duplicate(arena, d->constant, d->constant_bytes, 1) : NULL;
}

static void release_registered(void *data)
{
    weft_arena_release(&((weft_registered *)data)->arena);
    free(data);
}

weft_status weft_point_register(weft_point *point, const char *name)
{
    if (!point)
        return WEFT_ERROR_INPUT;
    if (point->failure.status)
        return weft_context_fail(point->context, &point->failure);
    if (!name)
        return weft_error_set(point->context, WEFT_ERROR_INPUT, "a point function's name is NULL");
    registering r = {&point->description, .kept = calloc(1, sizeof *r.kept)};
    if (!r.kept)
        return weft_error_set(point->context, WEFT_ERROR_MEMORY, "out of memory");
    weft_custom_op op = {.data = r.kept, .run = weft_pointer_run, .release = release_registered};
    weft_failure failure;
    bool has_failed =
        weft_try(&r.scratch, &failure, check_description, &r) ||
        weft_try(&r.kept->arena, &failure, copy_description, &r) ||
        weft_custom_add(point->context, name, &op,
                        &(weft_builtin){.signature = WEFT_POINT_SIGNATURE, weft_point_call},
                        &failure);
    weft_arena_release(&r.scratch);
    if (!has_failed)
        return WEFT_OK;
    release_registered(r.kept);
    return weft_context_fail(point->context, &failure);
}
