/* Gauge configurations: NERSC, ILDG, SciDAC and MILC files.
 *
 * The formats differ in their headers and checksums, and agree on the data: sites with x fastest,
 * four links a site, each a row-major complex matrix. So a header is read once, and any range of
 * sites can then be read and summed without the others. */
#ifndef WEFT_IO_GAUGE_H
#define WEFT_IO_GAUGE_H

#include "io/box.h"

#include <complex.h>

enum { WEFT_GAUGE_DIRECTIONS = 4, WEFT_GAUGE_MAX_COLOURS = 64 };

typedef enum weft_gauge_format {
    WEFT_GAUGE_NERSC,
    WEFT_GAUGE_ILDG,
    WEFT_GAUGE_SCIDAC,
    WEFT_GAUGE_MILC
} weft_gauge_format;

/* The checksums of separate ranges of sites add up in NERSC files, where only the first word is
 * used, and combine by exclusive or in the others. */
typedef struct weft_gauge_checksum {
    uint32_t words[2];
} weft_gauge_checksum;

/* Means over the lattice of a real trace, divided by the number of colours. */
typedef struct weft_gauge_means {
    double plaquette, link_trace;
} weft_gauge_means;

typedef struct weft_gauge_header {
    weft_gauge_format format;
    int64_t extents[WEFT_GAUGE_DIRECTIONS]; /* x first */
    int colours;
    int rows;      /* stored for each link; an SU(3) link's third follows from the other two */
    int real_size; /* 4 or 8 */
    bool big_endian;
    int64_t data_offset, data_size; /* of the bytes that are there, however many are needed */
    bool cut_after_data;
    bool has_checksum, has_plaquette, has_link_trace;
    weft_gauge_checksum checksum;
    weft_gauge_means means;
} weft_gauge_header;

/* What the data give, to set beside what the header states. */
typedef struct weft_gauge_findings {
    weft_gauge_checksum checksum;
    weft_gauge_means means;
} weft_gauge_findings;

/* ---- Headers. A reader fills a zeroed header, whose extents and colours it checks. */

bool weft_nersc_recognise(const unsigned char *start, size_t size);
bool weft_lime_recognise(const unsigned char *start, size_t size);
bool weft_milc_recognise(const unsigned char *start, size_t size);

weft_status weft_nersc_read_header(weft_input *input, weft_gauge_header *header);
weft_status weft_lime_read_header(weft_input *input, weft_gauge_header *header);
weft_status weft_milc_read_header(weft_input *input, weft_gauge_header *header);

void weft_nersc_write_header(FILE *to, const weft_gauge_header *header);
void weft_lime_write_header(FILE *to, const weft_gauge_header *header);
void weft_lime_write_trailer(FILE *to, const weft_gauge_header *header);

/* ---- Sites. */

/* Refuses extents and colours that are not positive, or too large to count. */
weft_status weft_gauge_check_shape(const weft_origin *origin, const weft_gauge_header *header);
int64_t weft_gauge_site_count(const weft_gauge_header *header);
/* A site's bytes in the file, and its complex numbers in memory. */
int64_t weft_gauge_site_size(const weft_gauge_header *header);
int64_t weft_gauge_site_elements(const weft_gauge_header *header);

/* Those of the lattice that the file holds in full. */
int64_t weft_gauge_sites_present(const weft_gauge_header *header);

/* Takes the bytes of `count` sites from site `first` on into `checksum`, and widens them, unless
 * `links` is NULL. It spoils the bytes. */
void weft_gauge_decode_sites(const weft_gauge_header *header, unsigned char *bytes, int64_t first,
                             int64_t count, double complex *links, weft_gauge_checksum *checksum);
/* The reverse, in place, for whole matrices whose reals have the file's size. */
void weft_gauge_encode_sites(const weft_gauge_header *header, unsigned char *bytes, int64_t first,
                             int64_t count, weft_gauge_checksum *checksum);

/* Reads `count` sites from site `first` on, and takes them into `checksum`. With NULL for `links`
 * it only sums. */
weft_status weft_gauge_read_sites(weft_input *input, const weft_gauge_header *header, int64_t first,
                                  int64_t count, double complex *links,
                                  weft_gauge_checksum *checksum);
/* The reverse, for whole matrices whose reals have the file's size. With NULL for `to` it only
 * sums. */
weft_status weft_gauge_write_sites(const weft_origin *origin, FILE *to,
                                   const weft_gauge_header *header, int64_t first, int64_t count,
                                   const void *links, weft_gauge_checksum *checksum);

/* Measures the whole lattice, from each rank's box of links. The division changes no bit. */
weft_status weft_gauge_measure(const weft_origin *origin, const weft_box *box, const void *links,
                               weft_gauge_means *means);

/* ---- Whole files. */

typedef weft_status weft_gauge_header_reader(weft_input *input, weft_gauge_header *header);

/* The reader for a file that starts with these bytes, or NULL. */
weft_gauge_header_reader *weft_gauge_recognise(const unsigned char *start, size_t size);
/* These refuse a file whose size, or whose data, differ from what its header states. Without
 * `verify`, only one with next to no data is refused. */
weft_status weft_gauge_verify_size(weft_input *input, const weft_gauge_header *header, bool verify);
weft_status weft_gauge_verify_data(const weft_origin *origin, const weft_gauge_header *header,
                                   const weft_gauge_findings *found);
/* Completes a header that has its format, or refuses values that are not links. */
weft_status weft_gauge_header_for(const weft_origin *origin, const weft_box *box,
                                  weft_gauge_header *header);
/* Also describes the file, unless `description` is NULL. `*tensor` is the caller's to release, even
 * after a failure. */
weft_status weft_gauge_load(weft_input *input, weft_gauge_header_reader *read_header, bool verify,
                            weft_tensor **tensor, FILE *description);
/* Writes NERSC or ILDG, in the tensor's precision. */
weft_status weft_gauge_save(weft_output *output, weft_gauge_format format,
                            const weft_tensor *tensor);

/* ---- One rank's box. These are collective, and writing spoils the links. */

weft_status weft_gauge_read_box(const weft_origin *origin, const weft_gauge_header *header,
                                const weft_box *box, bool verify, double complex *links);
weft_status weft_gauge_write_box(const weft_origin *origin, weft_shared_output *output,
                                 weft_gauge_format format, const weft_box *box, void *links);

#endif
