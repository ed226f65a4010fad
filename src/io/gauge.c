/* Loading, verifying, describing and saving whole gauge files. */
#include "io/gauge.h"
#include "io/bytes.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { RANK = WEFT_GAUGE_DIRECTIONS + 3, CHECKSUM_TEXT_SIZE = sizeof "01234567,01234567" };
enum { LEAST_SHARE = 100 }; /* of its data that a file must have, even if it is not verified */

/* Headers give as few as six decimals, often of links in another precision. */
static const double mean_tolerance = 1e-5;

typedef weft_gauge_findings findings;

weft_gauge_header_reader *weft_gauge_recognise(const unsigned char *start, size_t size)
{
    if (weft_nersc_recognise(start, size))
        return weft_nersc_read_header;
    if (weft_lime_recognise(start, size))
        return weft_lime_read_header;
    return weft_milc_recognise(start, size) ? weft_milc_read_header : NULL;
}

static int64_t needed_size(const weft_gauge_header *header)
{
    return weft_gauge_site_count(header) * weft_gauge_site_size(header);
}

int64_t weft_gauge_sites_present(const weft_gauge_header *header)
{
    return header->data_size < needed_size(header)
               ? header->data_size / weft_gauge_site_size(header)
               : weft_gauge_site_count(header);
}

static const char *format_checksum(char to[CHECKSUM_TEXT_SIZE], const weft_gauge_header *header,
                                   weft_gauge_checksum checksum)
{
    snprintf(to, CHECKSUM_TEXT_SIZE, "%08" PRIx32 ",%08" PRIx32, checksum.words[0],
             checksum.words[1]);
    if (header->format == WEFT_GAUGE_NERSC)
        *strchr(to, ',') = '\0';
    return to;
}

static bool checksum_agrees(const weft_gauge_header *header, const findings *found)
{
    return !header->has_checksum ||
           memcmp(&header->checksum, &found->checksum, sizeof found->checksum) == 0;
}

static bool mean_agrees(double stated, double found)
{
    if (!isfinite(stated) || !isfinite(found))
        return stated == found || (isnan(stated) && isnan(found));
    return fabs(stated - found) <= mean_tolerance * fmax(1, fabs(stated));
}

/* Refuses the file for `reason`, and adds the two checksums where they differ. */
static weft_status refuse(const weft_origin *origin, const weft_gauge_header *header,
                          const findings *found, const char *reason)
{
    char stated[CHECKSUM_TEXT_SIZE], summed[CHECKSUM_TEXT_SIZE], checksums[128] = "";
    if (!checksum_agrees(header, found))
        snprintf(checksums, sizeof checksums, "; it states the checksum %s, and its data give %s",
                 format_checksum(stated, header, header->checksum),
                 format_checksum(summed, header, found->checksum));
    return weft_origin_refuse(
        origin, "%s%s. To load it regardless, use --no-verify (WEFT_FILE_UNVERIFIED in C)", reason,
        checksums);
}

/* Comes before the tensor is allocated, since a damaged header can ask for any size. */
weft_status weft_gauge_verify_size(weft_input *input, const weft_gauge_header *header, bool verify)
{
    int64_t needed = needed_size(header);
    if (header->data_size < needed / LEAST_SHARE)
        return weft_origin_refuse(&input->origin,
                                  "the file is cut short, or its header is damaged: its lattice "
                                  "needs %" PRId64 " bytes of data, and it has %" PRId64
                                  ". With under 1/%d of them, it cannot be loaded even in part",
                                  needed, header->data_size, LEAST_SHARE);
    if (!verify || (header->data_size == needed && !header->cut_after_data))
        return WEFT_OK;
    char reason[256] = "the file is cut short or damaged after its data";
    if (header->data_size != needed)
        snprintf(reason, sizeof reason,
                 "the file is %s: its lattice needs %" PRId64 " bytes of data, and it has %" PRId64,
                 header->data_size < needed ? "cut short" : "too long", needed, header->data_size);
    findings found = {0};
    weft_status status = weft_gauge_read_sites(input, header, 0, weft_gauge_sites_present(header),
                                               NULL, &found.checksum);
    return status ? status : refuse(&input->origin, header, &found, reason);
}

/* A checksum that only adds words cannot see reordered data, which the means do. */
weft_status weft_gauge_verify_data(const weft_origin *origin, const weft_gauge_header *header,
                                   const findings *found)
{
    if (!checksum_agrees(header, found))
        return refuse(origin, header, found, "the file is corrupt");
    const struct {
        const char *name;
        bool is_stated;
        double stated, found;
    } means[] = {
        {"plaquette", header->has_plaquette, header->means.plaquette, found->means.plaquette},
        {"link trace", header->has_link_trace, header->means.link_trace, found->means.link_trace}};
    for (size_t i = 0; i < sizeof means / sizeof *means; i++) {
        if (!means[i].is_stated || mean_agrees(means[i].stated, means[i].found))
            continue;
        char reason[256];
        snprintf(reason, sizeof reason,
                 "its header states the %s %.10g, and its data give %.10g: the byte order or the "
                 "lattice's size may be wrong",
                 means[i].name, means[i].stated, means[i].found);
        return refuse(origin, header, found, reason);
    }
    return WEFT_OK;
}

static void describe_mean(FILE *to, const char *name, double found, bool is_stated, double stated)
{
    fprintf(to, "  %-11s %.12g", name, found);
    if (is_stated)
        fprintf(to, " (%s the header's %.12g)",
                mean_agrees(stated, found) ? "agrees with" : "DIFFERS from", stated);
    fputc('\n', to);
}

static void describe(FILE *to, const weft_gauge_header *header, const findings *found)
{
    static const char *const formats[] = {[WEFT_GAUGE_NERSC] = "NERSC",
                                          [WEFT_GAUGE_ILDG] = "ILDG",
                                          [WEFT_GAUGE_SCIDAC] = "SciDAC",
                                          [WEFT_GAUGE_MILC] = "MILC"};
    const int64_t *extents = header->extents;
    fprintf(to, "%s gauge configuration\n", formats[header->format]);
    fprintf(to, "  lattice     %" PRId64 "x%" PRId64 "x%" PRId64 "x%" PRId64 "\n", extents[0],
            extents[1], extents[2], extents[3]);
    fprintf(to, "  links       %dx%d, %sfloat%d, %s-endian\n", header->colours, header->colours,
            header->rows < header->colours ? "two rows stored, " : "", 8 * header->real_size,
            header->big_endian ? "big" : "little");
    if (header->data_size != needed_size(header))
        fprintf(to, "  data        %" PRId64 " bytes (DIFFERS from the %" PRId64 " needed)\n",
                header->data_size, needed_size(header));
    char text[CHECKSUM_TEXT_SIZE];
    fprintf(to, "  checksum    %s ", format_checksum(text, header, found->checksum));
    if (!header->has_checksum)
        fputs("(the file states none)\n", to);
    else if (checksum_agrees(header, found))
        fputs("(agrees with the file's)\n", to);
    else
        fprintf(to, "(DIFFERS from the file's %s)\n",
                format_checksum(text, header, header->checksum));
    describe_mean(to, "plaquette", found->means.plaquette, header->has_plaquette,
                  header->means.plaquette);
    describe_mean(to, "link trace", found->means.link_trace, header->has_link_trace,
                  header->means.link_trace);
}

/* Sites past the end of a cut file are zero. */
static weft_status read_links(weft_input *input, const weft_gauge_header *header,
                              weft_tensor **tensor, findings *found)
{
    const int64_t *extents = header->extents;
    int64_t shape[RANK] = {
        extents[3],      extents[2],     extents[1], extents[0], WEFT_GAUGE_DIRECTIONS,
        header->colours, header->colours};
    int64_t sites = weft_gauge_site_count(header), present = weft_gauge_sites_present(header);
    int64_t site_size = weft_gauge_site_elements(header) * (int64_t)sizeof(double complex);
    weft_status status = weft_origin_check_memory(&input->origin, sites * site_size);
    if (status)
        return status;
    *tensor = weft_tensor_new(input->origin.context, WEFT_HOST, WEFT_C128, RANK, shape, NULL);
    if (!*tensor)
        return weft_error_status(input->origin.context);
    void *links = weft_tensor_data(*tensor);
    memset((char *)links + present * site_size, 0, (size_t)((sites - present) * site_size));
    return weft_gauge_read_sites(input, header, 0, present, links, &found->checksum);
}

weft_status weft_gauge_load(weft_input *input, weft_gauge_header_reader *read_header, bool verify,
                            weft_tensor **tensor, FILE *description)
{
    weft_gauge_header header;
    findings found = {0};
    weft_status status =
        read_header(input, &header) ?: weft_gauge_verify_size(input, &header, verify);
    if (!status)
        status = read_links(input, &header, tensor, &found);
    weft_box box = weft_box_of_tensor(*tensor);
    if (!status && (description || (verify && (header.has_plaquette || header.has_link_trace))))
        status = weft_gauge_measure(&input->origin, &box, weft_tensor_data(*tensor), &found.means);
    if (!status && verify)
        status = weft_gauge_verify_data(&input->origin, &header, &found);
    if (!status && description)
        describe(description, &header, &found);
    return status;
}

static weft_status refuse_values(const weft_origin *origin, const weft_box *box)
{
    char shape[WEFT_MAX_RANK * sizeof "9223372036854775807, "] = "";
    for (int axis = 0; axis < box->rank; axis++) {
        size_t used = strlen(shape);
        snprintf(shape + used, sizeof shape - used, "%s%" PRId64, axis ? ", " : "",
                 box->shape[axis]);
    }
    return weft_origin_refuse(origin,
                              "a gauge file holds complex values of shape (t, z, y, x, 4, N, N), "
                              "and these are %s of shape (%s)",
                              weft_type_name(box->type), shape);
}

weft_status weft_gauge_header_for(const weft_origin *origin, const weft_box *box,
                                  weft_gauge_header *header)
{
    weft_type type = box->type;
    const int64_t *shape = box->shape;
    if ((type != WEFT_C64 && type != WEFT_C128) || box->rank != RANK ||
        shape[RANK - 3] != WEFT_GAUGE_DIRECTIONS || shape[RANK - 2] != shape[RANK - 1] ||
        shape[RANK - 1] > INT32_MAX)
        return refuse_values(origin, box);
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        header->extents[mu] = shape[WEFT_GAUGE_DIRECTIONS - 1 - mu];
    header->colours = header->rows = (int)shape[RANK - 1];
    header->real_size = (int)weft_type_size(type) / 2;
    header->big_endian = true;
    return weft_gauge_check_shape(origin, header);
}

/* The header states the checksum, so the links are summed once before they are written. */
static weft_status write_nersc(weft_output *output, weft_gauge_header *header, const weft_box *box,
                               const void *links)
{
    const weft_origin *origin = &output->origin;
    int64_t sites = weft_gauge_site_count(header);
    weft_status status =
        weft_gauge_write_sites(origin, NULL, header, 0, sites, links, &header->checksum);
    if (!status)
        status = weft_gauge_measure(origin, box, links, &header->means);
    if (status)
        return status;
    weft_nersc_write_header(output->stream, header);
    weft_gauge_checksum again = {0};
    return weft_gauge_write_sites(origin, output->stream, header, 0, sites, links, &again);
}

static weft_status write_ildg(weft_output *output, weft_gauge_header *header, const void *links)
{
    weft_lime_write_header(output->stream, header);
    weft_status status =
        weft_gauge_write_sites(&output->origin, output->stream, header, 0,
                               weft_gauge_site_count(header), links, &header->checksum);
    if (!status)
        weft_lime_write_trailer(output->stream, header);
    return status;
}

weft_status weft_gauge_save(weft_output *output, weft_gauge_format format,
                            const weft_tensor *tensor)
{
    weft_gauge_header header = {.format = format};
    weft_packed packed = {0};
    weft_box box = weft_box_of_tensor(tensor);
    weft_status status = weft_gauge_header_for(&output->origin, &box, &header);
    if (!status)
        status = weft_bytes_pack(output->origin.context, tensor, false, &packed);
    if (!status)
        status = format == WEFT_GAUGE_NERSC ? write_nersc(output, &header, &box, packed.data)
                                            : write_ildg(output, &header, packed.data);
    weft_tensor_release(packed.copy);
    return status;
}
