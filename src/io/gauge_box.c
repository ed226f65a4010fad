/* One rank's box of a gauge file: its links, and the checksum of all the boxes. A row along x lies
 * in one piece in the file, so the work on ranges of sites goes row by row. */
#include "io/gauge.h"

#include <stdlib.h>
#include <string.h>

#include "base/integer.h"

enum { X_AXIS = WEFT_GAUGE_DIRECTIONS - 1 };

static int64_t count_rows(const weft_box *box)
{
    return box->counts[0] * box->counts[1] * box->counts[2];
}

/* The number in the file of a row's first site. */
static int64_t first_site(const weft_box *box, int64_t row)
{
    int64_t site = box->begin[X_AXIS], stride = box->shape[X_AXIS];
    for (int axis = X_AXIS - 1; axis >= 0; axis--) {
        site += (box->begin[axis] + row % box->counts[axis]) * stride;
        row /= box->counts[axis];
        stride *= box->shape[axis];
    }
    return site;
}

static void add_checksums(void *into, const void *from)
{
    ((weft_gauge_checksum *)into)->words[0] += ((const weft_gauge_checksum *)from)->words[0];
}

static void mix_checksums(void *into, const void *from)
{
    for (int k = 0; k < 2; k++)
        ((weft_gauge_checksum *)into)->words[k] ^= ((const weft_gauge_checksum *)from)->words[k];
}

static weft_status merge_checksums(const weft_origin *origin, weft_status status,
                                   const weft_gauge_header *header, const weft_box *box,
                                   weft_gauge_checksum *checksum)
{
    return weft_box_merge(origin, status, box, checksum, sizeof *checksum,
                          header->format == WEFT_GAUGE_NERSC ? add_checksums : mix_checksums);
}

static weft_file_region region_of(const weft_gauge_header *header, const weft_box *box)
{
    return weft_box_region(box, WEFT_GAUGE_DIRECTIONS, header->data_offset,
                           (int)weft_gauge_site_size(header), false);
}

/* The file's bytes lie at the end of the links' own memory, and widen towards its start. */
static weft_status decode_rows(const weft_origin *origin, const weft_gauge_header *header,
                               const weft_box *box, const char *stored, double complex *links,
                               weft_gauge_checksum *checksum)
{
    int64_t length = box->counts[X_AXIS], elements = weft_gauge_site_elements(header);
    size_t row_bytes = (size_t)(length * weft_gauge_site_size(header));
    unsigned char *block = malloc(row_bytes);
    if (!block)
        return weft_origin_errno(origin, "read it");
    for (int64_t row = 0; row < count_rows(box); row++, links += length * elements) {
        int64_t first = first_site(box, row);
        int64_t present = weft_clamp(weft_gauge_sites_present(header) - first, 0, length);
        memcpy(block, stored + (size_t)row * row_bytes, row_bytes);
        weft_gauge_decode_sites(header, block, first, present, links, checksum);
        memset(links + present * elements, 0,
               (size_t)((length - present) * elements) * sizeof *links);
    }
    free(block);
    return WEFT_OK;
}

weft_status weft_gauge_read_box(const weft_origin *origin, const weft_gauge_header *header,
                                const weft_box *box, bool verify, double complex *links)
{
    int64_t sites = count_rows(box) * box->counts[X_AXIS];
    char *stored = (char *)(links + sites * weft_gauge_site_elements(header)) -
                   sites * weft_gauge_site_size(header);
    weft_file_region region = region_of(header, box);
    weft_status status = weft_box_transfer(origin, WEFT_OK, origin->name, false, &region, stored);
    if (status)
        return status;
    weft_gauge_findings found = {0};
    status = decode_rows(origin, header, box, stored, links, &found.checksum);
    status = merge_checksums(origin, status, header, box, &found.checksum);
    if (!status && verify && (header->has_plaquette || header->has_link_trace))
        status = weft_gauge_measure(origin, box, links, &found.means);
    return status || !verify ? status : weft_gauge_verify_data(origin, header, &found);
}

weft_status weft_gauge_write_box(const weft_origin *origin, weft_shared_output *output,
                                 weft_gauge_format format, const weft_box *box, void *links)
{
    weft_gauge_header header = {.format = format};
    weft_status status = weft_gauge_header_for(origin, box, &header);
    if (!status && format == WEFT_GAUGE_NERSC)
        status = weft_gauge_measure(origin, box, links, &header.means);
    int64_t length = box->counts[X_AXIS];
    for (int64_t row = 0; !status && row < count_rows(box); row++)
        weft_gauge_encode_sites(
            &header, (unsigned char *)links + row * length * weft_gauge_site_size(&header),
            first_site(box, row), length, &header.checksum);
    status = merge_checksums(origin, status, &header, box, &header.checksum);
    if (status)
        return status;

    if (output->stream)
        (format == WEFT_GAUGE_NERSC ? weft_nersc_write_header
                                    : weft_lime_write_header)(output->stream, &header);
    status = weft_shared_output_append(origin, output, box, region_of(&header, box), links);
    if (!status && output->stream && format != WEFT_GAUGE_NERSC)
        weft_lime_write_trailer(output->stream, &header);
    return status;
}
