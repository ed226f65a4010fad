/* The part of weft_fortran.c that turns a call's handles, strings and descriptors into Weft's
 * arguments. */

typedef CFI_cdesc_t *value; /* NULL if it is absent */

enum { MOST_VALUES = 24, MOST_TEXTS = 4 };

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
    int text_count, tensor_count, logical_count, count;
    char *texts[MOST_TEXTS];
    weft_tensor *tensors[2 * MOST_VALUES];
    struct logical {
        weft_tensor *first_bytes, *whole;
    } logicals[MOST_VALUES]; /* the outputs that are default logicals */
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

/* An empty handle leads to no context that could keep its failure. */
static _Thread_local bool failed_with_no_context;

static const char *message_of(weft_context *context)
{
    return context && !failed_with_no_context
               ? weft_error(context)
               : "a handle is empty: it was never made, or it has been released";
}

/* Takes the status of a run, which has written only the first byte of each default logical. */
static void end_run(call *c, weft_status status)
{
    c->status = status;
    for (struct logical *l = c->logicals; l < c->logicals + c->logical_count && !c->status; l++)
        c->status = weft_eval(c->context, "mask",
                              WEFT_ARGS(WEFT_IN("mask", l->first_bytes), WEFT_OUT(NULL, l->whole)));
}

static void finish(call *c, int *stat)
{
    if (c->status)
        failed_with_no_context = !c->context;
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
    bool is_logical; /* an output of default logicals, with `type` an integer of their size */
} array;

int weft_fortran_type_code(value v)
{
    return v->type;
}

/* A default logical is read by its first byte. */
static bool find_type(value v, bool is_written, array *a)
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
        a->type = types[k].type;
        if (v->type == types[k].code)
            return true;
    }
    int logical;
    weft_fortran_logical_code(&logical);
    a->is_logical = is_written;
    a->type = !is_written ? WEFT_BOOL : v->elem_len == sizeof(int64_t) ? WEFT_I64 : WEFT_I32;
    return v->type == logical;
}

/* A scalar of derived type, such as a point function's context, is its bytes. */
static array describe(call *c, const char *name, value v, bool is_written)
{
    static max_align_t nothing;
    bool is_empty = v->rank && !v->dim[0].extent; /* gfortran gives [real ::] no address */
    if (!v->base_addr && !is_empty) {
        refuse(c, "'%s' is not allocated", name);
        return (array){0};
    }
    if (v->type == CFI_type_struct && !v->rank)
        return (array){v->base_addr, WEFT_U8, 1, {(int64_t)v->elem_len}, {1}, false};
    array a = {.data = v->base_addr ? v->base_addr : &nothing,
               .rank = v->rank <= WEFT_MAX_RANK ? v->rank : 0};
    if (!find_type(v, is_written, &a) || a.rank != v->rank)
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
        refuse(c,
               "'%s' has an assumed size, or last bounds n+2:n: pass a section such as a(:, 1:n)",
               name);
    return a;
}

static weft_tensor *wrap(call *c, const array *a)
{
    if (c->status)
        return NULL;
    weft_tensor *whole = c->tensors[c->tensor_count++] =
        made(c, weft_wrap(c->context, a->data, a->type, a->rank, a->shape, a->strides));
    if (!a->is_logical)
        return whole;
    array bytes = {a->data, WEFT_BOOL, .rank = a->rank};
    for (int axis = 0; axis < a->rank; axis++) {
        bytes.shape[axis] = a->shape[axis];
        bytes.strides[axis] = a->strides[axis] * (int64_t)weft_type_size(a->type);
    }
    weft_tensor *first_bytes = wrap(c, &bytes);
    c->logicals[c->logical_count++] = (struct logical){first_bytes, whole};
    return first_bytes;
}

enum { SHAPE_BYTES = 200 };

static const char *show_shape(char text[SHAPE_BYTES], const int64_t *shape, int rank)
{
    int at = 0;
    *text = '\0';
    for (int axis = 0; axis < rank && at < SHAPE_BYTES; axis++)
        at += snprintf(text + at, (size_t)(SHAPE_BYTES - at), "%s%lld", axis ? ", " : "",
                       (long long)shape[axis]);
    return text;
}

/* The library would give the shapes in its own order of axes. */
static void check_shape(call *c, const array *a, const weft_field *field)
{
    const weft_lattice *lattice = weft_field_lattice(field);
    int local = weft_field_rank(field), rank = local + weft_lattice_dimensions(lattice);
    int64_t shape[WEFT_MAX_RANK + WEFT_MAX_DIMENSIONS] = {0};
    for (int axis = 0; axis < rank; axis++)
        shape[axis] = axis < local ? weft_field_shape(field)[axis]
                                   : weft_lattice_extents(lattice)[axis - local];
    if (weft_field_subset(field) != WEFT_ALL_SITES)
        shape[local] /= 2;
    char given[SHAPE_BYTES], needed[SHAPE_BYTES];
    if (a->rank != rank || memcmp(a->shape, shape, (size_t)rank * sizeof *shape) != 0)
        refuse(c,
               "the array has the shape (%s), but the field needs (%s): its local axes, and then "
               "the sites, x first",
               show_shape(given, a->shape, a->rank), show_shape(needed, shape, rank));
}

/* From (local..., x, y, z, t) to natural order, (t, z, y, x, local...). */
static array with_sites_first(call *c, array a, const weft_field *field)
{
    array turned = a;
    int dimensions = weft_lattice_dimensions(weft_field_lattice(field));
    check_shape(c, &a, field);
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
        refuse(c, "the names ask for %d values, %d in and %d out, but the call gives %d%s",
               s->count, s->input_count, s->count - s->input_count, given,
               given < s->count ? ": one is missing, or is not allocated" : "");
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
