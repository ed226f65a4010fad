/* ILDG and SciDAC gauge files: LIME records, of XML around one record of data.
 *
 * Real files hold XML that no strict parser accepts, so elements are found by their opening tags.
 */
#include "io/bytes.h"
#include "io/gauge.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC = 0x456789ab, VERSION_AT = 4, FLAGS_AT = 6, LENGTH_AT = 8, TYPE_AT = 16 };
enum { RECORD_HEADER_SIZE = 144, ALIGNMENT = 8, BEGINS_MESSAGE = 0x8000, ENDS_MESSAGE = 0x4000 };
enum { TEXT_SIZE = 8192 }; /* as much of a text record as is searched */

typedef struct record {
    char type[RECORD_HEADER_SIZE - TYPE_AT + 1];
    int64_t offset, length; /* of the payload */
    bool ends_message;
} record;

bool weft_lime_recognise(const unsigned char *start, size_t size)
{
    return size >= 4 && weft_bytes_get(start, 4, true) == MAGIC;
}

static int64_t padding_after(int64_t length)
{
    return -length & (ALIGNMENT - 1);
}

/* What follows `tag` and any white space, or an empty string. */
static const char *after(const char *text, const char *tag)
{
    const char *found = strstr(text, tag);
    found = found ? found + strlen(tag) : "";
    return found + strspn(found, " \t\r\n");
}

/* A count of up to 16 bits, or 0. */
static int small_count(const char *text)
{
    long count = strtol(text, NULL, 10);
    return count > 0 && count <= UINT16_MAX ? (int)count : 0;
}

static const char two_sizes[] = "its ILDG and SciDAC records give different sizes of lattice";

/* False if another record gave another. */
static bool set_extent(weft_gauge_header *header, int mu, int64_t extent)
{
    if (!header->extents[mu])
        header->extents[mu] = extent;
    return !extent || header->extents[mu] == extent;
}

static const char *parse_ildg_format(const char *text, weft_gauge_header *header)
{
    static const char *const tags[] = {"<lx>", "<ly>", "<lz>", "<lt>"};
    header->format = WEFT_GAUGE_ILDG;
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        if (!set_extent(header, mu, strtoll(after(text, tags[mu]), NULL, 10)))
            return two_sizes;
    int precision = small_count(after(text, "<precision>"));
    if (precision != 32 && precision != 64)
        return "its ildg-format record gives no precision of 32 or 64";
    header->real_size = precision / 8;
    header->rows = small_count(after(text, "<rows>"));
    const char *field = after(text, "<field>");
    if (strncmp(field, "su", 2) == 0)
        header->colours = small_count(field + 2);
    else if (*field)
        return "its ildg-format record names a field that is not an SU(N) gauge field";
    return NULL;
}

static const char *parse_scidac_file(const char *text, weft_gauge_header *header)
{
    if (small_count(after(text, "<volfmt>")) != 0)
        return "it is one part of a SciDAC file in several parts, and Weft reads only single files";
    int dimensions = small_count(after(text, "<spacetime>"));
    if (dimensions && dimensions != WEFT_GAUGE_DIRECTIONS)
        return "its lattice does not have four dimensions";
    const char *at = after(text, "<dims>");
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++) {
        char *end;
        if (!set_extent(header, mu, strtoll(at, &end, 10)))
            return two_sizes;
        at = end;
    }
    return NULL;
}

static const char *parse_scidac_record(const char *text, weft_gauge_header *header)
{
    char precision = *after(text, "<precision>");
    if (precision == 'F' || precision == 'D')
        header->real_size = precision == 'F' ? 4 : 8;
    int colours = small_count(after(text, "<colors>"));
    if (colours)
        header->colours = colours;
    int count = small_count(after(text, "<datacount>"));
    if (count && count != WEFT_GAUGE_DIRECTIONS && header->format != WEFT_GAUGE_ILDG)
        return "its SciDAC record does not hold four matrices a site, so it is no gauge field";
    return NULL;
}

static const char *parse_scidac_checksum(const char *text, weft_gauge_header *header)
{
    const char *a = after(text, "<suma>"), *b = after(text, "<sumb>");
    header->has_checksum = true;
    header->checksum.words[0] = (uint32_t)strtoull(a, NULL, 16);
    header->checksum.words[1] = (uint32_t)strtoull(b, NULL, 16);
    return NULL;
}

static const char *parse_xlf_info(const char *text, weft_gauge_header *header)
{
    const char *value = after(text, "plaquette =");
    char *end;
    header->means.plaquette = strtod(value, &end);
    header->has_plaquette = end != value;
    return NULL;
}

/* Takes what a text record says into the header, and passes over records of other types. */
static weft_status read_text(weft_input *input, const record *found, weft_gauge_header *header)
{
    static const struct {
        const char *type;
        const char *(*parse)(const char *text, weft_gauge_header *header); /* gives a fault */
    } parsers[] = {{"ildg-format", parse_ildg_format},
                   {"scidac-private-file-xml", parse_scidac_file},
                   {"scidac-private-record-xml", parse_scidac_record},
                   {"scidac-checksum", parse_scidac_checksum},
                   {"xlf-info", parse_xlf_info}};
    for (size_t i = 0; i < sizeof parsers / sizeof *parsers; i++) {
        if (strcmp(found->type, parsers[i].type) != 0)
            continue;
        char text[TEXT_SIZE + 1] = "";
        size_t size = found->length < TEXT_SIZE ? (size_t)found->length : TEXT_SIZE;
        weft_status status = weft_input_read_at(input, found->offset, text, size);
        const char *fault = status ? NULL : parsers[i].parse(text, header);
        return fault ? weft_origin_refuse(&input->origin, "%s", fault) : status;
    }
    return WEFT_OK;
}

/* A record whose own header is cut off or damaged comes back with a length past any file's end. */
static weft_status read_record(weft_input *input, int64_t at, record *found)
{
    *found = (record){.offset = at + RECORD_HEADER_SIZE, .length = INT64_MAX};
    unsigned char bytes[RECORD_HEADER_SIZE];
    if (found->offset > input->size)
        return WEFT_OK;
    weft_status status = weft_input_read_at(input, at, bytes, sizeof bytes);
    if (status || !weft_lime_recognise(bytes, sizeof bytes))
        return status;
    uint64_t length = weft_bytes_get(bytes + LENGTH_AT, 8, true);
    if (length < INT64_MAX)
        found->length = (int64_t)length;
    found->ends_message = weft_bytes_get(bytes + FLAGS_AT, 2, true) & ENDS_MESSAGE;
    memcpy(found->type, bytes + TYPE_AT, sizeof found->type - 1);
    return WEFT_OK;
}

/* Reads the records that belong to the file's first field. */
static weft_status read_records(weft_input *input, weft_gauge_header *header)
{
    bool is_scidac = false;
    for (int64_t at = 0; at < input->size;) {
        record found;
        weft_status status = read_record(input, at, &found);
        if (status)
            return status;
        int64_t left = input->size - found.offset;
        bool is_data = strcmp(found.type, "ildg-binary-data") == 0 ||
                       strcmp(found.type, "scidac-binary-data") == 0;
        bool is_private = strcmp(found.type, "scidac-private-record-xml") == 0;
        bool begins_field = is_data || is_private || strcmp(found.type, "ildg-format") == 0;
        is_scidac |= is_private;
        if (header->data_offset && begins_field)
            break;
        if (is_data) {
            header->data_offset = found.offset;
            header->data_size = found.length < left ? found.length : left;
        }
        if (found.length > left) {
            header->cut_after_data = !is_data;
            break;
        }
        status = read_text(input, &found, header);
        if (status)
            return status;
        at = found.offset + found.length + padding_after(found.length);
        /* SciDAC's checksum follows the data, in the same message. */
        header->cut_after_data = is_scidac && is_data && !found.ends_message && at >= input->size;
    }
    return WEFT_OK;
}

weft_status weft_lime_read_header(weft_input *input, weft_gauge_header *header)
{
    const weft_origin *origin = &input->origin;
    *header = (weft_gauge_header){.format = WEFT_GAUGE_SCIDAC, .colours = 3, .big_endian = true};
    weft_status status = read_records(input, header);
    if (status)
        return status;
    if (!header->data_offset && header->cut_after_data)
        return weft_origin_refuse(origin, "the file is cut short or damaged before its data");
    if (!header->data_offset)
        return weft_origin_refuse(origin,
                                  "it has no ildg-binary-data or scidac-binary-data record");
    if (!header->real_size || !header->extents[0])
        return weft_origin_refuse(origin, "it has no ildg-format or SciDAC record that gives the "
                                          "lattice's size and the precision");
    if (!header->rows)
        header->rows = header->colours;
    if (header->rows != header->colours && (header->rows != 2 || header->colours != 3))
        return weft_origin_refuse(origin,
                                  "it stores %d rows of %d, and Weft rebuilds only the third "
                                  "row of SU(3)",
                                  header->rows, header->colours);
    return weft_gauge_check_shape(origin, header);
}

static void write_record_header(FILE *to, const char *type, unsigned flags, int64_t length)
{
    unsigned char bytes[RECORD_HEADER_SIZE] = {0};
    weft_bytes_put(bytes, 4, true, MAGIC);
    weft_bytes_put(bytes + VERSION_AT, 2, true, 1);
    weft_bytes_put(bytes + FLAGS_AT, 2, true, flags);
    weft_bytes_put(bytes + LENGTH_AT, 8, true, (uint64_t)length);
    snprintf((char *)bytes + TYPE_AT, sizeof bytes - TYPE_AT, "%s", type);
    fwrite(bytes, 1, sizeof bytes, to);
}

__attribute__((format(printf, 4, 5))) static void write_xml(FILE *to, const char *type,
                                                            unsigned flags, const char *format, ...)
{
    char text[TEXT_SIZE] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>";
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    length += (size_t)vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    write_record_header(to, type, flags, (int64_t)length);
    fwrite(text, 1, length + (size_t)padding_after((int64_t)length), to);
}

/* The SciDAC records are there for readers built on QIO. No date is recorded, so that the same
 * links always give the same file. */
void weft_lime_write_header(FILE *to, const weft_gauge_header *header)
{
    const int64_t *extents = header->extents;
    int64_t site_size = weft_gauge_site_size(header);
    char precision = header->real_size == 4 ? 'F' : 'D';
    write_xml(to, "scidac-private-file-xml", BEGINS_MESSAGE,
              "<scidacFile><version>1.1</version><spacetime>4</spacetime><dims>%" PRId64 " %" PRId64
              " %" PRId64 " %" PRId64 " </dims><volfmt>0</volfmt></scidacFile>",
              extents[0], extents[1], extents[2], extents[3]);
    write_xml(to, "scidac-file-xml", ENDS_MESSAGE, "<creator>Weft</creator>");
    write_xml(to, "scidac-private-record-xml", BEGINS_MESSAGE,
              "<scidacRecord><version>1.1</version><date>unknown</date><recordtype>0</recordtype>"
              "<datatype>QDP_%c%d_ColorMatrix</datatype><precision>%c</precision>"
              "<colors>%d</colors><spins>1</spins><typesize>%" PRId64 "</typesize>"
              "<datacount>4</datacount></scidacRecord>",
              precision, header->colours, precision, header->colours,
              site_size / WEFT_GAUGE_DIRECTIONS);
    write_xml(to, "scidac-record-xml", 0, "<creator>Weft</creator>");
    write_xml(to, "ildg-format", 0,
              "<ildgFormat xmlns=\"http://www.lqcd.org/ildg\"><version>1.0</version>"
              "<field>su%dgauge</field><precision>%d</precision><lx>%" PRId64 "</lx><ly>%" PRId64
              "</ly><lz>%" PRId64 "</lz><lt>%" PRId64 "</lt></ildgFormat>",
              header->colours, 8 * header->real_size, extents[0], extents[1], extents[2],
              extents[3]);
    write_record_header(to, "ildg-binary-data", 0, site_size * weft_gauge_site_count(header));
}

/* The data need no padding: a complex number's size is a multiple of the alignment. */
void weft_lime_write_trailer(FILE *to, const weft_gauge_header *header)
{
    write_xml(to, "scidac-checksum", ENDS_MESSAGE,
              "<scidacChecksum><version>1.0</version><suma>%08" PRIx32 "</suma><sumb>%08" PRIx32
              "</sumb></scidacChecksum>",
              header->checksum.words[0], header->checksum.words[1]);
}
