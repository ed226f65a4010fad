/* The procedures of the module in weft.F90. Each compiler has its own layout of descriptors, so
 * this file is compiled with the user's, against that compiler's header. */
#ifndef WEFT_FORTRAN_HEADER
#define WEFT_FORTRAN_HEADER <ISO_Fortran_binding.h>
#endif
#include WEFT_FORTRAN_HEADER

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/io.h>
#include <weft/point.h>
#include <weft/ranks.h>

#include "calls.inc"

#define VALUE_PARAMETERS                                                                           \
    value v1, value v2, value v3, value v4, value v5, value v6, value v7, value v8, value v9,      \
        value v10, value v11, value v12, value v13, value v14, value v15, value v16, value v17,    \
        value v18, value v19, value v20, value v21, value v22, value v23, value v24
#define VALUES                                                                                     \
    ((value[]){v1,  v2,  v3,  v4,  v5,  v6,  v7,  v8,  v9,  v10, v11, v12,                         \
               v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24})

static weft_plan *make_plan(call *c, value program)
{
    const char *text = text_of(c, program);
    return c->status ? NULL
                     : made(c, weft_plan_new(c->context, text, c->arguments, (size_t)c->count));
}

/* ---- Contexts and plans */

/* A blank name, as get_command_argument() leaves for a missing one, means the default. */
static const char *device_of(call *c, value device)
{
    const char *name = text_of(c, device);
    return name && *name ? name : NULL;
}

void weft_fortran_open(handle *context, value device, const int *threads, int *stat)
{
    call c = {0};
    c.context = weft_open(device_of(&c, device));
    if (!c.status)
        c.status = weft_context_set_threads(c.context, threads ? *threads : 0);
    *context = (handle){tags + CONTEXT, c.context};
    finish(&c, stat);
}

void weft_fortran_open_ranks(handle *context, weft_ranks *ranks, value device, value grid,
                             int *stat)
{
    call c = {0};
    c.context = weft_open_ranks(device_of(&c, device), ranks);
    if (!c.status)
        c.status = grid
                       ? weft_context_set_grid(c.context, (int)grid->dim[0].extent, grid->base_addr)
                       : weft_context_status(c.context);
    *context = (handle){tags + CONTEXT, c.context};
    finish(&c, stat);
}

void weft_fortran_error(const handle *context, value text)
{
    give_text(text, message_of(context->object));
}

static void release_plan(plan *p)
{
    if (!p)
        return;
    weft_plan_release(p->plan);
    free(p->signature.text);
    free(p);
}

void weft_fortran_release(value v)
{
    static const char wrong[] = "weft_release takes one context, plan, tensor, lattice or field";
    switch (kind_of(v)) {
    case CONTEXT: weft_context_release(object_of(v)); break;
    case PLAN: release_plan(object_of(v)); break;
    case TENSOR: weft_tensor_release(object_of(v)); break;
    case LATTICE: weft_lattice_release(object_of(v)); break;
    case FIELD: weft_field_release(object_of(v)); break;
    case OTHER: weft_fortran_stop(wrong, sizeof wrong - 1); return;
    }
    ((handle *)v->base_addr)->object = NULL;
}

void weft_fortran_eval(const handle *context, value program, value names, VALUE_PARAMETERS,
                       int *stat)
{
    call c = start(context->object);
    bind_names(&c, names, VALUES);
    const char *text = text_of(&c, program);
    if (!c.status)
        end_run(&c, weft_eval(c.context, text, c.arguments, (size_t)c.count));
    finish(&c, stat);
}

void weft_fortran_explain(value text, const handle *context, value program, value names,
                          VALUE_PARAMETERS, const int *flags, int *stat)
{
    call c = start(context->object);
    bind_names(&c, names, VALUES);
    weft_plan *p = make_plan(&c, program);
    char *steps =
        made(&c, weft_plan_explain(p, c.arguments, (size_t)c.count, flags ? (unsigned)*flags : 0));
    if (!give_text(text, steps ? steps : ""))
        c.status = weft_error_set(c.context, WEFT_ERROR_MEMORY, "out of memory");
    weft_text_release(steps);
    weft_plan_release(p);
    finish(&c, stat);
}

void weft_fortran_plan_new(handle *result, const handle *context, value program, value names,
                           VALUE_PARAMETERS, int *stat)
{
    call c = start(context->object);
    plan *p = allocate(&c, sizeof *p);
    if (p) {
        *p = (plan){c.context, .signature = read_signature(&c, names)};
        bind(&c, &p->signature, VALUES);
        p->plan = make_plan(&c, program);
    }
    *result = (handle){tags + PLAN, c.status ? NULL : p};
    if (c.status)
        release_plan(p);
    finish(&c, stat);
}

void weft_fortran_plan_run(const handle *known, VALUE_PARAMETERS, int *stat)
{
    const plan *p = known->object;
    call c = start(p ? p->context : NULL);
    if (p)
        bind(&c, &p->signature, VALUES);
    if (p && !c.status)
        end_run(&c, weft_plan_run(p->plan, c.arguments, (size_t)c.count));
    finish(&c, stat);
}

/* ---- Tensors and fields */

/* The device's copy lies in Fortran's order too. */
void weft_fortran_tensor_new(handle *result, const handle *context, value from, int *stat)
{
    call c = start(context->object);
    array a = describe(&c, "array", from, false);
    const weft_tensor *source = wrap(&c, &a);
    for (int axis = 0; axis < a.rank; axis++)
        a.strides[axis] = axis ? a.strides[axis - 1] * a.shape[axis - 1] : 1;
    weft_tensor *tensor =
        c.status
            ? NULL
            : made(&c, weft_tensor_new(c.context, WEFT_DEVICE, a.type, a.rank, a.shape, a.strides));
    if (tensor)
        c.status = weft_tensor_copy(tensor, source);
    *result = (handle){tags + TENSOR, tensor};
    finish(&c, stat);
}

/* A program does the copy, so that the array may be of another kind. */
static void copy(call *c, weft_argument from, weft_tensor *to)
{
    end_run(c, weft_eval(c->context, "array", WEFT_ARGS(from, WEFT_OUT(NULL, to))));
}

static void write_field(call *c, weft_field *field, weft_tensor *from)
{
    if (weft_tensor_type(from) != weft_field_type(field)) {
        weft_tensor *cast = c->tensors[c->tensor_count++] =
            weft_tensor_new(c->context, WEFT_HOST, weft_field_type(field), weft_tensor_rank(from),
                            weft_tensor_shape(from), NULL);
        copy(c, WEFT_IN("array", from), cast);
        c->status = weft_context_agree(c->context, c->status);
        from = cast;
    }
    if (!c->status)
        c->status = weft_field_write(field, from);
}

static void transfer(value held, value values, bool is_read, int *stat)
{
    kind k = kind_of(held);
    void *object = k == FIELD || k == TENSOR ? object_of(held) : NULL;
    call c = start(k == FIELD ? context_of_field(object) : weft_tensor_context(object));
    array a = describe(&c, "array", values, is_read);
    if (k == FIELD && !c.status)
        a = with_sites_first(&c, a, object);
    weft_tensor *tensor = wrap(&c, &a);
    if (!c.status && is_read)
        copy(&c, argument_of(&c, "array", held, false), tensor);
    else if (!c.status && k == FIELD)
        write_field(&c, object, tensor);
    else if (!c.status)
        copy(&c, WEFT_IN("array", tensor), object);
    finish(&c, stat);
}

void weft_fortran_read(value from, value to, int *stat)
{
    transfer(from, to, true, stat);
}

void weft_fortran_write(value to, value from, int *stat)
{
    transfer(to, from, false, stat);
}

static const char *element_of(value list, CFI_index_t position)
{
    return (const char *)list->base_addr + position * list->dim[0].sm;
}

static int integer_at(value list, CFI_index_t position)
{
    return *(const int *)element_of(list, position);
}

void weft_fortran_lattice_new(handle *result, const handle *context, value extents, int *stat)
{
    call c = start(context->object);
    int64_t wide[WEFT_MAX_DIMENSIONS] = {0};
    int count = (int)extents->dim[0].extent;
    for (int k = 0; k < count && k < WEFT_MAX_DIMENSIONS; k++)
        wide[k] = integer_at(extents, k);
    *result = (handle){tags + LATTICE, made(&c, weft_lattice_new(c.context, count, wide))};
    finish(&c, stat);
}

void weft_fortran_field_new(handle *result, const handle *lattice, value site, const int *subset,
                            int *stat)
{
    call c = start(lattice->object ? weft_lattice_context(lattice->object) : NULL);
    array a = describe(&c, "site", site, false);
    const weft_tensor *values = wrap(&c, &a);
    weft_subset sites = subset ? (weft_subset)*subset : WEFT_ALL_SITES;
    weft_field *field =
        c.status ? NULL : made(&c, weft_field_new(lattice->object, sites, a.type, a.rank, a.shape));
    if (field)
        c.status = weft_eval(c.context, "site",
                             WEFT_ARGS(WEFT_IN("site", values), WEFT_FIELD_OUT(NULL, field)));
    *result = (handle){tags + FIELD, field};
    finish(&c, stat);
}

void weft_fortran_field_load(handle *result, const handle *context, value path,
                             const int *dimensions, int *stat)
{
    call c = start(context->object);
    const char *name = text_of(&c, path);
    weft_field *field =
        c.status ? NULL
                 : made(&c, weft_field_load(c.context, name, dimensions ? *dimensions : 4, 0));
    *result = (handle){tags + FIELD, field};
    finish(&c, stat);
}

void weft_fortran_field_save(const handle *field, value path, int *stat)
{
    call c = start(context_of_field(field->object));
    const char *name = text_of(&c, path);
    if (!c.status)
        c.status = weft_field_save(c.context, name, field->object, 0);
    finish(&c, stat);
}

int weft_fortran_field_extents(const handle *field, bool of_sites, int extents[WEFT_MAX_RANK])
{
    if (!field->object)
        return 0;
    const weft_lattice *lattice = weft_field_lattice(field->object);
    int count = of_sites ? weft_lattice_dimensions(lattice) : weft_field_rank(field->object);
    const int64_t *wide =
        of_sites ? weft_lattice_extents(lattice) : weft_field_shape(field->object);
    for (int k = 0; k < count; k++)
        extents[k] = (int)wide[k];
    return count;
}

/* ---- Point functions */

static void add_sizes(weft_point *point, weft_status (*add)(weft_point *, const char *, int),
                      const char *role, value sizes)
{
    for (int k = 0; sizes && k < sizes->dim[0].extent; k++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%s%d", role, k + 1);
        add(point, name, integer_at(sizes, k));
    }
}

static void add_texts(call *c, weft_point *point, weft_status (*add)(weft_point *, const char *),
                      value texts)
{
    for (int k = 0; texts && k < texts->dim[0].extent; k++) {
        char *text = copy_text(c, element_of(texts, k), texts->elem_len);
        if (text)
            add(point, text);
        free(text);
    }
}

static void set_constant_context(call *c, weft_point *point, value context)
{
    size_t bytes = context->elem_len;
    for (int axis = 0; axis < context->rank; axis++)
        bytes *= context->dim[axis].extent > 0 ? (size_t)context->dim[axis].extent : 0;
    if (context->rank && !CFI_is_contiguous(context))
        refuse(c, "constant_context must be contiguous");
    else
        weft_point_set_constant_context(point, context->base_addr, bytes);
}

void weft_fortran_point_register(const handle *context, value name, value symbol, value file,
                                 value text, void (*compiled)(void), value inputs, value outputs,
                                 value includes, value defines, value constant_context, int *stat)
{
    call c = start(context->object);
    if (!!file + !!text + !!compiled != 1 || (!compiled && !symbol))
        refuse(&c, "a point function needs a symbol with a file or a text, or else `compiled`");
    const char *source = text_of(&c, file ? file : text), *function = text_of(&c, symbol);
    weft_point *point = c.status   ? NULL
                        : compiled ? weft_point_from_pointer(c.context, compiled)
                        : file     ? weft_point_from_file(c.context, source, function)
                                   : weft_point_from_text(c.context, source, function);
    if (made(&c, point)) {
        add_sizes(point, weft_point_add_input, "input", inputs);
        add_sizes(point, weft_point_add_output, "output", outputs);
        add_texts(&c, point, weft_point_add_include, includes);
        add_texts(&c, point, weft_point_add_define, defines);
        if (constant_context)
            set_constant_context(&c, point, constant_context);
    }
    const char *registered = text_of(&c, name);
    if (!c.status)
        c.status = weft_point_register(point, registered);
    weft_point_release(point);
    finish(&c, stat);
}
