/* The header of NERSC archive files: lines of KEY = value, in any order. */
#include "io/bytes.h"
#include "io/gauge.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_HEADER_SIZE = 1 << 16 };

static const char first_line[] = "BEGIN_HEADER", space[] = " \t\r";

/* The header so far. */
typedef struct reading {
    weft_gauge_header *header;
    bool knows_byte_order;
} reading;

bool weft_nersc_recognise(const unsigned char *start, size_t size)
{
    return size >= strlen(first_line) && memcmp(start, first_line, strlen(first_line)) == 0;
}

static char *trim(char *text)
{
    text += strspn(text, space);
    for (size_t length = strlen(text); length && strchr(space, text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

/* 4D_SU3_GAUGE has two rows a link, and 4D_SUn_GAUGE_nxn has them all. */
static bool parse_datatype(const char *value, weft_gauge_header *header)
{
    if (strcasecmp(value, "4D_SU3_GAUGE") == 0) {
        header->colours = 3;
        header->rows = 2;
        return true;
    }
    for (int n = 1; n <= WEFT_GAUGE_MAX_COLOURS; n++) {
        char name[64];
        snprintf(name, sizeof name, "4D_SU%d_GAUGE_%dx%d", n, n, n);
        if (strcasecmp(value, name) == 0) {
            header->colours = header->rows = n;
            return true;
        }
    }
    return false;
}

static bool parse_floating_point(const char *value, reading *state)
{
    enum { PREFIX = sizeof "IEEE32" - 1 };
    bool is_double = strncasecmp(value, "IEEE64", PREFIX) == 0;
    if (!is_double && strncasecmp(value, "IEEE32", PREFIX) != 0)
        return false;
    const char *order = value + PREFIX;
    state->header->real_size = is_double ? 8 : 4;
    state->header->big_endian = strcasecmp(order, "LITTLE") != 0;
    state->knows_byte_order = *order != '\0';
    return !*order || strcasecmp(order, "BIG") == 0 || strcasecmp(order, "LITTLE") == 0;
}

static bool parse_mean(const char *value, double *mean, bool *stated)
{
    char *end;
    *mean = strtod(value, &end);
    *stated = true;
    return !*end;
}

/* Whether the value is valid. Unknown keys and empty values state nothing. */
static bool parse_entry(const char *key, const char *value, reading *state)
{
    weft_gauge_header *header = state->header;
    char *end = NULL;
    if (!*value)
        return true;
    if (strcmp(key, "DATATYPE") == 0)
        return parse_datatype(value, header);
    if (strcmp(key, "FLOATING_POINT") == 0)
        return parse_floating_point(value, state);
    if (strcmp(key, "PLAQUETTE") == 0)
        return parse_mean(value, &header->means.plaquette, &header->has_plaquette);
    if (strcmp(key, "LINK_TRACE") == 0)
        return parse_mean(value, &header->means.link_trace, &header->has_link_trace);
    if (strcmp(key, "CHECKSUM") == 0) {
        header->checksum.words[0] = (uint32_t)strtoull(value, &end, 16);
        header->has_checksum = true;
    }
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++) {
        char name[32];
        snprintf(name, sizeof name, "DIMENSION_%d", mu + 1);
        if (strcmp(key, name) == 0)
            header->extents[mu] = strtoll(value, &end, 10);
    }
    return !end || !*end;
}

static weft_status parse_lines(const weft_origin *origin, char *text, reading *state)
{
    for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        char *equals = strchr(line, '=');
        if (equals)
            *equals = '\0';
        const char *key = trim(line), *value = equals ? trim(equals + 1) : "";
        if (strcmp(key, "END_HEADER") == 0) {
            state->header->data_offset = end + 1 - text;
            return WEFT_OK;
        }
        if (!parse_entry(key, value, state))
            return weft_origin_refuse(origin, "cannot read '%s = %.100s' in the NERSC header", key,
                                      value);
    }
    return weft_origin_refuse(origin, "the NERSC header has no END_HEADER in its first %d bytes",
                              MAX_HEADER_SIZE);
}

static double distance_from_unit_length(const unsigned char *row, const weft_gauge_header *header,
                                        bool big_endian)
{
    double length = 0;
    for (ptrdiff_t i = 0; i < (ptrdiff_t)2 * header->colours; i++) {
        uint64_t bits = weft_bytes_get(row + i * header->real_size, header->real_size, big_endian);
        union {
            uint64_t bits;
            double real;
        } wide = {bits};
        union {
            uint32_t bits;
            float real;
        } narrow = {(uint32_t)bits};
        double real = header->real_size == 8 ? wide.real : narrow.real;
        length += real * real;
    }
    return isnan(length) ? INFINITY : fabs(length - 1);
}

/* Writers disagree on what a bare IEEE32 means. A link's first row has unit length in the right
 * byte order, and the checksum and plaquette then confirm the choice. */
static weft_status find_byte_order(weft_input *input, weft_gauge_header *header)
{
    unsigned char row[sizeof(double complex) * WEFT_GAUGE_MAX_COLOURS];
    size_t size = 2 * (size_t)header->colours * (size_t)header->real_size;
    weft_status status = weft_input_read_at(input, header->data_offset, row, size);
    if (!status)
        header->big_endian = distance_from_unit_length(row, header, true) <=
                             distance_from_unit_length(row, header, false);
    return status;
}

weft_status weft_nersc_read_header(weft_input *input, weft_gauge_header *header)
{
    const weft_origin *origin = &input->origin;
    *header = (weft_gauge_header){.format = WEFT_GAUGE_NERSC, .real_size = 4};
    reading state = {.header = header};
    size_t size = input->size < MAX_HEADER_SIZE ? (size_t)input->size : MAX_HEADER_SIZE;
    char *text = calloc(size + 1, 1);
    if (!text)
        return weft_origin_errno(origin, "read it");
    weft_status status = weft_input_read_at(input, 0, text, size);
    if (!status)
        status = parse_lines(origin, text, &state);
    free(text);
    if (status)
        return status;
    if (!header->colours)
        return weft_origin_refuse(origin, "the NERSC header has no DATATYPE");
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        if (!header->extents[mu])
            return weft_origin_refuse(origin, "the NERSC header gives no DIMENSION_%d", mu + 1);
    header->data_size = input->size - header->data_offset;
    status = weft_gauge_check_shape(origin, header);
    return status || state.knows_byte_order ? status : find_byte_order(input, header);
}

void weft_nersc_write_header(FILE *to, const weft_gauge_header *header)
{
    int n = header->colours;
    fprintf(to, "%s\nHDR_VERSION = 1.0\nDATATYPE = 4D_SU%d_GAUGE_%dx%d\nSTORAGE_FORMAT = 1.0\n",
            first_line, n, n, n);
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        fprintf(to, "DIMENSION_%d = %" PRId64 "\n", mu + 1, header->extents[mu]);
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        fprintf(to, "BOUNDARY_%d = PERIODIC\n", mu + 1);
    fprintf(to, "LINK_TRACE = %.15g\nPLAQUETTE = %.15g\nCHECKSUM = %08" PRIx32 "\n",
            header->means.link_trace, header->means.plaquette, header->checksum.words[0]);
    fprintf(to, "ENSEMBLE_ID = unknown\nSEQUENCE_NUMBER = 0\nCREATOR = Weft\n");
    fprintf(to, "FLOATING_POINT = IEEE%d%s\nEND_HEADER\n", 8 * header->real_size,
            header->big_endian ? "BIG" : "LITTLE");
}
