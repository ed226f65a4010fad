/* The header of a .npy file: a Python dictionary that gives the type, the order and the shape. */
#include "io/bytes.h"
#include "io/npy.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_SIZE = 1 << 20, DATA_ALIGNMENT = 64 };

/* NumPy has no bfloat16, and saves that of ml_dtypes as two opaque bytes. */
static const char *const type_codes[] = {
    [WEFT_BOOL] = "b1", [WEFT_I8] = "i1",  [WEFT_I16] = "i2",  [WEFT_I32] = "i4",
    [WEFT_I64] = "i8",  [WEFT_U8] = "u1",  [WEFT_U16] = "u2",  [WEFT_U32] = "u4",
    [WEFT_U64] = "u8",  [WEFT_F16] = "f2", [WEFT_BF16] = "V2", [WEFT_F32] = "f4",
    [WEFT_F64] = "f8",  [WEFT_C64] = "c8", [WEFT_C128] = "c16"};
/* NumPy reads these one-letter codes too, one for each type in order, though it writes none. */
static const char type_letters[] = "?bhiqBHIQe fdFD";

static void skip_space(const char **at)
{
    *at += strspn(*at, " \t\r\n");
}

static bool accept(const char **at, const char *token)
{
    skip_space(at);
    size_t length = strlen(token);
    if (strncmp(*at, token, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool parse_string(const char **at, char *to, size_t size)
{
    if (!accept(at, "'") && !accept(at, "\""))
        return false;
    const char *end = strchr(*at, (*at)[-1]);
    if (!end)
        return false;
    snprintf(to, size, "%.*s", (int)(end - *at), *at);
    *at = end + 1;
    return true;
}

static const char *name_unsupported(char kind)
{
    switch (kind) {
    case 'S':
    case 'U': return "strings";
    case 'O': return "pickled Python objects";
    case 'M':
    case 'm': return "dates or durations";
    case 'f':
    case 'c': return "extended-precision numbers";
    case 'V': return "opaque records";
    default: return "elements of an unknown type";
    }
}

static bool parse_type(const char **at, weft_npy_header *header)
{
    char text[32];
    if (accept(at, "[") || accept(at, "(")) {
        header->unsupported = "structured records";
        return true;
    }
    if (!parse_string(at, text, sizeof text) || !text[0])
        return false;
    header->big_endian = text[0] == '>' || (text[0] != '<' && WEFT_HOST_IS_BIG_ENDIAN);
    const char *code = text + (strchr("<>|=", text[0]) != NULL);
    for (weft_type type = WEFT_BOOL; type <= WEFT_C128; type++) {
        bool is_letter = code[0] != ' ' && code[0] == type_letters[type] && !code[1];
        if (is_letter || !strcmp(code, type_codes[type]) || !strcmp(code, weft_type_name(type))) {
            header->type = type;
            return true;
        }
    }
    header->unsupported = name_unsupported(code[0]);
    return true;
}

static bool parse_order(const char **at, weft_npy_header *header)
{
    header->fortran_order = accept(at, "True");
    return header->fortran_order || accept(at, "False");
}

/* Counts every axis, and keeps those that fit. */
static bool parse_shape(const char **at, weft_npy_header *header)
{
    if (!accept(at, "("))
        return false;
    for (header->rank = 0; !accept(at, ")");) {
        char *end;
        errno = 0;
        int64_t extent = strtoll(*at, &end, 10);
        if (end == *at || errno || extent < 0)
            return false;
        if (header->rank < WEFT_MAX_RANK)
            header->shape[header->rank] = extent;
        header->rank++;
        *at = end;
        accept(at, "L"); /* Python 2's long integers */
        if (!accept(at, ","))
            return accept(at, ")");
    }
    return true;
}

/* Stops early at an unsupported type. Returns what is wrong, or NULL. */
static const char *parse_dictionary(const char *at, weft_npy_header *header)
{
    static const struct {
        const char *key;
        bool (*parse)(const char **at, weft_npy_header *header);
        const char *fault;
    } entries[] = {{"descr", parse_type, "has no valid 'descr'"},
                   {"fortran_order", parse_order, "has no valid 'fortran_order'"},
                   {"shape", parse_shape, "has no valid 'shape'"}};
    enum { COUNT = sizeof entries / sizeof *entries };
    bool seen[COUNT] = {false};
    if (!accept(&at, "{"))
        return "is not a dictionary";
    for (bool more = true; !accept(&at, "}"); more = accept(&at, ",")) {
        char key[32];
        if (!more || !parse_string(&at, key, sizeof key) || !accept(&at, ":"))
            return "is not a dictionary";
        int entry = 0;
        while (entry < COUNT && strcmp(key, entries[entry].key) != 0)
            entry++;
        if (entry == COUNT)
            return "has an unknown key";
        if (!entries[entry].parse(&at, header))
            return entries[entry].fault;
        if (header->unsupported)
            return NULL;
        seen[entry] = true;
    }
    for (int entry = 0; entry < COUNT; entry++)
        if (!seen[entry])
            return entries[entry].fault;
    return NULL;
}

static weft_status check_size(weft_input *input, weft_npy_header *header)
{
    if (header->rank > WEFT_MAX_RANK)
        return weft_origin_refuse(&input->origin, "the array has %d axes, and the limit is %d",
                                  header->rank, WEFT_MAX_RANK);
    int64_t size = (int64_t)weft_type_size(header->type);
    bool empty = false;
    for (int axis = 0; axis < header->rank; axis++) {
        empty |= header->shape[axis] == 0;
        if (header->shape[axis] && __builtin_mul_overflow(size, header->shape[axis], &size))
            return weft_origin_refuse(&input->origin, "its shape is too large to count in 64 bits");
    }
    header->data_size = empty ? 0 : size;
    if (input->size >= 0 && input->size - header->header_size < header->data_size)
        return weft_origin_refuse(&input->origin,
                                  "the file is cut short: its shape needs %" PRId64
                                  " bytes of data, and it has %" PRId64,
                                  header->data_size, input->size - header->header_size);
    return WEFT_OK;
}

/* Reads the magic, the version and the dictionary's length. */
static weft_status read_preamble(weft_input *input, weft_npy_header *header, size_t *length)
{
    unsigned char start[WEFT_NPY_MAGIC_SIZE + 2], count[4] = {0};
    weft_status status = input->read(input, start, sizeof start);
    if (status)
        return status;
    if (memcmp(start, WEFT_NPY_MAGIC, WEFT_NPY_MAGIC_SIZE) != 0)
        return weft_origin_refuse(&input->origin, "this is not a .npy file");
    int major = start[WEFT_NPY_MAGIC_SIZE], minor = start[WEFT_NPY_MAGIC_SIZE + 1];
    if (major < 1 || major > 3 || minor != 0)
        return weft_origin_refuse(&input->origin,
                                  "its .npy version is %d.%d, and Weft reads 1.0, 2.0 and 3.0",
                                  major, minor);
    size_t count_size = major == 1 ? 2 : 4;
    status = input->read(input, count, count_size);
    *length = weft_bytes_get(count, sizeof count, false);
    header->header_size = (int64_t)(sizeof start + count_size + *length);
    if (!status && *length > MAX_HEADER_SIZE)
        return weft_origin_refuse(&input->origin, "its header has %zu bytes, and the limit is %d",
                                  *length, MAX_HEADER_SIZE);
    return status;
}

weft_status weft_npy_header_read(weft_input *input, weft_npy_header *header)
{
    *header = (weft_npy_header){0};
    size_t length = 0;
    weft_status status = read_preamble(input, header, &length);
    if (status)
        return status;
    char *text = calloc(length + 1, 1);
    if (!text)
        return weft_origin_errno(&input->origin, "read it");
    status = input->read(input, text, length);
    const char *fault = status ? NULL : parse_dictionary(text, header);
    free(text);
    if (fault)
        return weft_origin_refuse(&input->origin, "the .npy header %s", fault);
    return status || header->unsupported ? status : check_size(input, header);
}

enum { SHAPE_TEXT_SIZE = WEFT_MAX_RANK * sizeof "9223372036854775807, " + 4 };

static void format_shape(char to[SHAPE_TEXT_SIZE], int rank, const int64_t *shape)
{
    int length = snprintf(to, SHAPE_TEXT_SIZE, "(");
    for (int axis = 0; axis < rank; axis++)
        length += snprintf(to + length, SHAPE_TEXT_SIZE - (size_t)length, "%s%" PRId64,
                           axis ? ", " : "", shape[axis]);
    snprintf(to + length, SHAPE_TEXT_SIZE - (size_t)length, "%s)", rank == 1 ? "," : "");
}

size_t weft_npy_header_format(char to[WEFT_NPY_WRITTEN_HEADER_SIZE], const weft_box *box,
                              bool fortran_order)
{
    enum { COUNT_AT = WEFT_NPY_MAGIC_SIZE + 2, DICTIONARY_AT = COUNT_AT + 2 };
    weft_type type = box->type;
    char shape[SHAPE_TEXT_SIZE];
    format_shape(shape, box->rank, box->shape);
    const char *host_order = WEFT_HOST_IS_BIG_ENDIAN ? ">" : "<";
    size_t end = DICTIONARY_AT;
    end += (size_t)snprintf(to + end, WEFT_NPY_WRITTEN_HEADER_SIZE - end,
                            "{'descr': '%s%s', 'fortran_order': %s, 'shape': %s, }",
                            weft_type_size(type) == 1 ? "|" : host_order, type_codes[type],
                            fortran_order ? "True" : "False", shape);
    size_t size = (end / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT;
    memset(to + end, ' ', size - end);
    to[size - 1] = '\n';
    memcpy(to, WEFT_NPY_MAGIC "\1", COUNT_AT); /* the string's end is the minor version */
    weft_bytes_put((unsigned char *)to + COUNT_AT, 2, false, size - DICTIONARY_AT);
    return size;
}

void weft_npy_header_describe(FILE *to, const weft_npy_header *header)
{
    if (header->unsupported) {
        fprintf(to, "%s, which Weft cannot load\n", header->unsupported);
        return;
    }
    char shape[SHAPE_TEXT_SIZE];
    format_shape(shape, header->rank, header->shape);
    fprintf(to, "%s, shape %s, %s order, %s%" PRId64 " bytes\n", weft_type_name(header->type),
            shape, header->fortran_order ? "Fortran" : "C",
            header->big_endian ? "big-endian, " : "", header->data_size);
}
