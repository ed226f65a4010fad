/* Ranges of a gauge file's sites: their bytes, their values and their checksums. */
#include "io/bytes.h"
#include "io/gauge.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { BLOCK_SIZE = 1 << 20 }; /* holds at least one site of any size */

int64_t weft_gauge_site_count(const weft_gauge_header *header)
{
    return header->extents[0] * header->extents[1] * header->extents[2] * header->extents[3];
}

int64_t weft_gauge_site_size(const weft_gauge_header *header)
{
    return (int64_t)WEFT_GAUGE_DIRECTIONS * header->rows * header->colours * 2 * header->real_size;
}

int64_t weft_gauge_site_elements(const weft_gauge_header *header)
{
    return (int64_t)WEFT_GAUGE_DIRECTIONS * header->colours * header->colours;
}

weft_status weft_gauge_check_shape(const weft_origin *origin, const weft_gauge_header *header)
{
    if (header->colours < 1 || header->colours > WEFT_GAUGE_MAX_COLOURS)
        return weft_origin_refuse(origin, "a gauge file has from 1 to %d colours, not %d",
                                  WEFT_GAUGE_MAX_COLOURS, header->colours);
    const int64_t *extents = header->extents;
    int64_t size = weft_gauge_site_elements(header) * (int64_t)sizeof(double complex);
    for (int mu = 0; mu < WEFT_GAUGE_DIRECTIONS; mu++)
        if (extents[mu] < 1 || __builtin_mul_overflow(size, extents[mu], &size))
            return weft_origin_refuse(origin,
                                      "a gauge file cannot have the lattice %" PRId64 "x%" PRId64
                                      "x%" PRId64 "x%" PRId64,
                                      extents[0], extents[1], extents[2], extents[3]);
    return WEFT_OK;
}

static uint32_t rotate_left(uint32_t word, int64_t bits)
{
    return word << bits | word >> (-bits & 31);
}

static void mix(weft_gauge_checksum *checksum, uint32_t word, int64_t position)
{
    checksum->words[0] ^= rotate_left(word, position % 29);
    checksum->words[1] ^= rotate_left(word, position % 31);
}

/* A double's two words may come in either order, since NERSC only adds them. */
static void sum_site(const weft_gauge_header *header, const unsigned char *bytes, int64_t site,
                     weft_gauge_checksum *checksum)
{
    int64_t size = weft_gauge_site_size(header), words = size / 4;
    if (header->format == WEFT_GAUGE_ILDG || header->format == WEFT_GAUGE_SCIDAC) {
        mix(checksum, (uint32_t)crc32(0, bytes, (uInt)size), site);
        return;
    }
    for (int64_t i = 0; i < words; i++) {
        uint32_t word = (uint32_t)weft_bytes_get(bytes + 4 * i, 4, header->big_endian);
        if (header->format == WEFT_GAUGE_MILC)
            mix(checksum, word, site * words + i);
        else
            checksum->words[0] += word;
    }
}

/* Sums a block as the file holds it. */
static void sum_sites(const weft_gauge_header *header, const unsigned char *bytes, int64_t first,
                      int64_t count, weft_gauge_checksum *checksum)
{
    for (int64_t i = 0; i < count; i++)
        sum_site(header, bytes + i * weft_gauge_site_size(header), first + i, checksum);
}

static void swap_sites(const weft_gauge_header *header, unsigned char *bytes, int64_t count)
{
    if (header->big_endian != WEFT_HOST_IS_BIG_ENDIAN)
        weft_bytes_swap(bytes, (size_t)(count * weft_gauge_site_size(header)),
                        (size_t)header->real_size);
}

static void rebuild_third_row(double complex *link)
{
    for (int column = 0; column < 3; column++) {
        int a = (column + 1) % 3, b = (column + 2) % 3;
        link[6 + column] = conj(link[a] * link[3 + b] - link[b] * link[3 + a]);
    }
}

/* Widens a block that is in the host's byte order. */
static void widen_sites(const weft_gauge_header *header, const void *block, int64_t count,
                        double complex *links)
{
    int64_t stored = (int64_t)header->rows * header->colours;
    for (int64_t i = 0; i < count * WEFT_GAUGE_DIRECTIONS; i++) {
        double complex *link = links + i * header->colours * header->colours;
        if (header->real_size == sizeof(double))
            memcpy(link, (const double complex *)block + i * stored, (size_t)stored * sizeof *link);
        else
            for (int64_t j = 0; j < stored; j++)
                link[j] = ((const float complex *)block)[i * stored + j];
        if (header->rows < header->colours)
            rebuild_third_row(link);
    }
}

void weft_gauge_decode_sites(const weft_gauge_header *header, unsigned char *bytes, int64_t first,
                             int64_t count, double complex *links, weft_gauge_checksum *checksum)
{
    sum_sites(header, bytes, first, count, checksum);
    if (links) {
        swap_sites(header, bytes, count);
        widen_sites(header, bytes, count, links);
    }
}

void weft_gauge_encode_sites(const weft_gauge_header *header, unsigned char *bytes, int64_t first,
                             int64_t count, weft_gauge_checksum *checksum)
{
    swap_sites(header, bytes, count);
    sum_sites(header, bytes, first, count, checksum);
}

static int64_t block_sites(const weft_gauge_header *header, int64_t left)
{
    int64_t most = BLOCK_SIZE / weft_gauge_site_size(header);
    return left < most ? left : most;
}

weft_status weft_gauge_read_sites(weft_input *input, const weft_gauge_header *header, int64_t first,
                                  int64_t count, double complex *links,
                                  weft_gauge_checksum *checksum)
{
    unsigned char *block = malloc(BLOCK_SIZE);
    if (!block)
        return weft_origin_errno(&input->origin, "read it");
    int64_t site_size = weft_gauge_site_size(header);
    weft_status status = WEFT_OK;
    for (int64_t done = 0, sites; done < count; done += sites) {
        sites = block_sites(header, count - done);
        status = weft_input_read_at(input, header->data_offset + (first + done) * site_size, block,
                                    (size_t)(sites * site_size));
        if (status)
            break;
        weft_gauge_decode_sites(header, block, first + done, sites,
                                links ? links + done * weft_gauge_site_elements(header) : NULL,
                                checksum);
    }
    free(block);
    return status;
}

weft_status weft_gauge_write_sites(const weft_origin *origin, FILE *to,
                                   const weft_gauge_header *header, int64_t first, int64_t count,
                                   const void *links, weft_gauge_checksum *checksum)
{
    unsigned char *block = malloc(BLOCK_SIZE);
    if (!block)
        return weft_origin_errno(origin, "write it");
    int64_t site_size = weft_gauge_site_size(header);
    for (int64_t done = 0, sites; done < count; done += sites) {
        sites = block_sites(header, count - done);
        memcpy(block, (const char *)links + done * site_size, (size_t)(sites * site_size));
        weft_gauge_encode_sites(header, block, first + done, sites, checksum);
        if (to)
            fwrite(block, (size_t)site_size, (size_t)sites, to);
    }
    free(block);
    return WEFT_OK;
}
