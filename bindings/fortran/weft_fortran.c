/* The procedures of the module in weft.f90. Each compiler has its own layout of descriptors, so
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

typedef CFI_cdesc_t *value; /* NULL if it is absent */

enum { MOST_VALUES = 24, MOST_TEXTS = 4 };
#define VALUE_PARAMETERS                                                                           \
    value v1, value v2, value v3, value v4, value v5, value v6, value v7, value v8, value v9,      \
        value v10, value v11, value v12, value v13, value v14, value v15, value v16, value v17,    \
        value v18, value v19, value v20, value v21, value v22, value v23, value v24
#define VALUES                                                                                     \
    ((value[]){v1,  v2,  v3,  v4,  v5,  v6,  v7,  v8,  v9,  v10, v11, v12,                         \
               v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24})

void weft_fortran_logical_code(int *code);
void weft_fortran_stop(const char *message, size_t length);

/* ---- Handles */

typedef enum kind { CONTEXT, PLAN, TENSOR, LATTICE, FIELD, OTHER } kind;
static const int64_t tags = 0x5745465448444C00;

typedef struct handle {
    int64_t tag;
    void *object;
} handle;

/* What a list such as "a, x -> y" says. A NULL name stands for the program's result. */
typedef struct signature {
    char *text;
    int input_count, count;
    const char *names[MOST_VALUES + 1];
} signature;

typedef struct plan {
    weft_context *context;
    weft_plan *plan;
    signature signature;
} plan;

static kind kind_of(value v)
{
    if (!v->base_addr || v->type != CFI_type_struct || v->rank || v->elem_len != sizeof(handle))
        return OTHER;
    int64_t tag;
    memcpy(&tag, v->base_addr, sizeof tag);
    return tag >= tags && tag < tags + OTHER ? (kind)(tag - tags) : OTHER;
}

static void *object_of(value v)
{
    return ((handle *)v->base_addr)->object;
}

static weft_context *context_of_field(const weft_field *field)
{
    return field ? weft_lattice_context(weft_field_lattice(field)) : NULL;
}

/* ---- A call keeps its first failure, and what must be released at its end. */

typedef struct call {
    weft_context *context;
    weft_status status;
    int text_count, tensor_count, count;
    char *texts[MOST_TEXTS];
    weft_tensor *tensors[MOST_VALUES];
    weft_argument arguments[MOST_VALUES];
} call;

static call start(weft_context *context)
{
    return (call){context, .status = context ? weft_context_status(context) : WEFT_ERROR_INPUT};
}

__attribute__((format(printf, 2, 3))) static void refuse(call *c, const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!c->status)
        c->status = weft_error_set(c->context, WEFT_ERROR_INPUT, message);
}

/* Passes on what the library made, and notes the failure if that is NULL. */
static void *made(call *c, void *object)
{
    if (!object && !c->status)
        c->status = weft_error_status(c->context);
    return object;
}

static void *allocate(call *c, size_t bytes)
{
    void *memory = calloc(1, bytes);
    if (!memory && !c->status)
        c->status = weft_error_set(c->context, WEFT_ERROR_MEMORY, "out of memory");
    return memory;
}

static const char *message_of(weft_context *context)
{
    return context ? weft_error(context)
                   : "a handle is empty: it was never made, or it has been released";
}

static void finish(call *c, int *stat)
{
    while (c->text_count)
        free(c->texts[--c->text_count]);
    while (c->tensor_count)
        weft_tensor_release(c->tensors[--c->tensor_count]);
    if (stat)
        *stat = (int)c->status;
    else if (c->status)
        weft_fortran_stop(message_of(c->context), strlen(message_of(c->context)));
}

/* ---- Text */

/* Without the blanks that pad it. The caller frees it. */
static char *copy_text(call *c, const char *bytes, size_t length)
{
    while (length && bytes[length - 1] == ' ')
        length--;
    char *copy = allocate(c, length + 1);
    return copy && length ? memcpy(copy, bytes, length) : copy;
}

static const char *text_of(call *c, value v)
{
    return v ? c->texts[c->text_count++] = copy_text(c, v->base_addr, v->elem_len) : NULL;
}

static bool give_text(value to, const char *text)
{
    size_t length = strlen(text);
    if (CFI_allocate(to, NULL, NULL, length))
        return false;
    memcpy(to->base_addr, text, length); // NOLINT(bugprone-not-null-terminated-result)
    return true;
}

static int split_names(signature *s, char *text)
{
    static const char gaps[] = " ,\t";
    while (*(text += strspn(text, gaps)) && s->count <= MOST_VALUES) {
        s->names[s->count++] = text;
        text += strcspn(text, gaps);
        if (*text)
            *text++ = '\0';
    }
    return s->count;
}

/* The caller frees its text. */
static signature read_signature(call *c, value names)
{
    signature s = {.text = copy_text(c, names->base_addr, names->elem_len)};
    if (!s.text)
        return s;
    char *arrow = strstr(s.text, "->");
    if (arrow)
        *arrow = '\0';
    s.input_count = split_names(&s, s.text);
    if (!arrow || split_names(&s, arrow + 2) == s.input_count)
        s.count++;
    if (s.count > MOST_VALUES)
        refuse(c, "a call takes at most %d values", MOST_VALUES);
    return s;
}

/* ---- Arrays */

typedef struct array {
    void *data;
    weft_type type;
    int rank;
    int64_t shape[WEFT_MAX_RANK], strides[WEFT_MAX_RANK];
} array;

int weft_fortran_type_code(value v)
{
    return v->type;
}

/* A default logical is read by its first byte, and written whole. */
static bool find_type(value v, bool is_written, weft_type *type)
{
    static const struct {
        CFI_type_t code;
        weft_type type;
    } types[] = {{CFI_type_double, WEFT_F64},
                 {CFI_type_float, WEFT_F32},
                 {CFI_type_int32_t, WEFT_I32},
                 {CFI_type_int64_t, WEFT_I64},
                 {CFI_type_int16_t, WEFT_I16},
                 {CFI_type_int8_t, WEFT_I8},
                 {CFI_type_double_Complex, WEFT_C128},
                 {CFI_type_float_Complex, WEFT_C64},
                 {CFI_type_Bool, WEFT_BOOL}};
    for (size_t k = 0; k < sizeof types / sizeof *types; k++) {
        *type = types[k].type;
        if (v->type == types[k].code)
            return true;
    }
    int logical;
    weft_fortran_logical_code(&logical);
    *type = !is_written ? WEFT_BOOL : v->elem_len == sizeof(int64_t) ? WEFT_I64 : WEFT_I32;
    return v->type == logical;
}

/* A scalar of derived type, such as a point function's context, is its bytes. */
static array describe(call *c, const char *name, value v, bool is_written)
{
    if (!v->base_addr) {
        refuse(c, "'%s' is not allocated", name);
        return (array){0};
    }
    if (v->type == CFI_type_struct && !v->rank)
        return (array){v->base_addr, WEFT_U8, 1, {(int64_t)v->elem_len}, {1}};
    array a = {.data = v->base_addr, .rank = v->rank <= WEFT_MAX_RANK ? v->rank : 0};
    if (!find_type(v, is_written, &a.type) || a.rank != v->rank)
        refuse(c, "'%s' has a type, a kind or a rank that Weft lacks", name);
    int64_t size = (int64_t)weft_type_size(a.type);
    for (int axis = 0; axis < a.rank; axis++) {
        a.shape[axis] = v->dim[axis].extent > 0 ? v->dim[axis].extent : 0;
        a.strides[axis] = v->dim[axis].sm / size;
        if (v->dim[axis].sm % size)
            refuse(c, "the elements of '%s' are not a whole number of elements apart", name);
    }
    /* gfortran describes the empty a(3:1) in the same way. */
    if (a.rank && v->dim[a.rank - 1].extent == -1)
        refuse(c, "'%s' has an assumed size, or bounds n+2:n: pass a section such as a(:, 1:n)",
               name);
    return a;
}

static weft_tensor *wrap(call *c, const array *a)
{
    if (c->status)
        return NULL;
    return c->tensors[c->tensor_count++] =
               made(c, weft_wrap(c->context, a->data, a->type, a->rank, a->shape, a->strides));
}

/* From (local..., x, y, z, t) to natural order, (t, z, y, x, local...). */
static array with_sites_first(call *c, array a, int dimensions)
{
    array turned = a;
    if (a.rank < dimensions)
        refuse(c, "the array has %d axes, but the lattice alone has %d", a.rank, dimensions);
    for (int axis = 0; axis < a.rank; axis++) {
        int from = axis < dimensions ? a.rank - 1 - axis : axis - dimensions;
        turned.shape[axis] = a.shape[from];
        turned.strides[axis] = a.strides[from];
    }
    return turned;
}

/* ---- Arguments */

static weft_argument scalar_argument(const char *name, const array *a)
{
    const float *singles = a->data;
    const double *doubles = a->data;
    switch (a->type) {
    case WEFT_BOOL: return WEFT_FLAG(name, *(const char *)a->data);
    case WEFT_I8: return WEFT_INT(name, *(const int8_t *)a->data);
    case WEFT_I16: return WEFT_INT(name, *(const int16_t *)a->data);
    case WEFT_I32: return WEFT_INT(name, *(const int32_t *)a->data);
    case WEFT_I64: return WEFT_INT(name, *(const int64_t *)a->data);
    case WEFT_F32: return WEFT_REAL(name, singles[0]);
    case WEFT_F64: return WEFT_REAL(name, doubles[0]);
    case WEFT_C64: return WEFT_COMPLEX(name, singles[0], singles[1]);
    default: return WEFT_COMPLEX(name, doubles[0], doubles[1]);
    }
}

static weft_argument argument_of(call *c, const char *name, value v, bool is_output)
{
    const char *shown = name ? name : "result";
    kind k = kind_of(v);
    void *object = k == OTHER ? NULL : object_of(v);
    if (k != OTHER && !object)
        refuse(c, "'%s' is empty: it was never made, or it has been released", shown);
    if (k == FIELD)
        return is_output ? WEFT_FIELD_OUT(name, object) : WEFT_FIELD_IN(name, object);
    if (k == LATTICE && !is_output)
        return WEFT_LATTICE(name, object);
    if (k == OTHER) {
        array a = describe(c, shown, v, is_output);
        if (!a.rank && !is_output && !c->status)
            return scalar_argument(name, &a);
        object = wrap(c, &a);
    } else if (k != TENSOR) {
        refuse(c, "'%s' must be an array, a scalar, a tensor or a field", shown);
    }
    return is_output ? WEFT_OUT(name, object) : WEFT_IN(name, object);
}

static void bind(call *c, const signature *s, const value *values)
{
    int given = 0;
    for (int k = 0; k < MOST_VALUES; k++)
        given = values[k] ? k + 1 : given;
    if (given != s->count)
        refuse(c, "the names ask for %d values, %d in and %d out, but the call gives %d", s->count,
               s->input_count, s->count - s->input_count, given);
    for (int k = 0; k < s->count && !c->status; k++) {
        if (values[k])
            c->arguments[c->count++] = argument_of(c, s->names[k], values[k], k >= s->input_count);
        else
            refuse(c, "value %d is absent, or is not allocated", k + 1);
    }
}

/* Binds by a list of names that lasts to the end of the call. */
static void bind_names(call *c, value names, const value *values)
{
    signature s = read_signature(c, names);
    c->texts[c->text_count++] = s.text;
    bind(c, &s, values);
}

static weft_plan *make_plan(call *c, value program)
{
    const char *text = text_of(c, program);
    return c->status ? NULL
                     : made(c, weft_plan_new(c->context, text, c->arguments, (size_t)c->count));
}

/* ---- Contexts and plans */

void weft_fortran_open(handle *context, value device, const int *threads, int *stat)
{
    call c = {0};
    c.context = weft_open(text_of(&c, device));
    if (!c.status)
        c.status = weft_context_set_threads(c.context, threads ? *threads : 0);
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
        c.status = weft_eval(c.context, text, c.arguments, (size_t)c.count);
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
        c.status = weft_plan_run(p->plan, c.arguments, (size_t)c.count);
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
static void transfer(value held, value values, bool is_read, int *stat)
{
    kind k = kind_of(held);
    void *object = k == FIELD || k == TENSOR ? object_of(held) : NULL;
    call c = start(k == FIELD ? context_of_field(object) : weft_tensor_context(object));
    array a = describe(&c, "array", values, is_read);
    int dimensions = k == FIELD && object ? weft_lattice_dimensions(weft_field_lattice(object)) : 0;
    a = with_sites_first(&c, a, dimensions);
    weft_tensor *tensor = wrap(&c, &a);
    if (!c.status && k == FIELD && !is_read)
        c.status = weft_field_write(object, tensor);
    else if (!c.status)
        c.status = weft_eval(
            c.context, "array",
            WEFT_ARGS(is_read ? argument_of(&c, "array", held, false) : WEFT_IN("array", tensor),
                      WEFT_OUT(NULL, is_read ? tensor : object)));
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
    int64_t wide[WEFT_MAX_DIMENSIONS];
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
                                 value text, void (*const *pointer)(void), value inputs,
                                 value outputs, value includes, value defines,
                                 value constant_context, int *stat)
{
    call c = start(context->object);
    if (!!file + !!text + !!pointer != 1 || (!pointer && !symbol))
        refuse(&c, "a point function needs a symbol with a file or a text, or else a pointer");
    const char *source = text_of(&c, file ? file : text), *function = text_of(&c, symbol);
    weft_point *point = c.status  ? NULL
                        : pointer ? weft_point_from_pointer(c.context, *pointer)
                        : file    ? weft_point_from_file(c.context, source, function)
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
