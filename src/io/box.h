/* This rank's box of a field, and the same box in a file. */
#ifndef WEFT_IO_BOX_H
#define WEFT_IO_BOX_H

#include <limits.h>

#include "io/stream.h"
#include "ranks/collective.h"
#include "ranks/grid.h"

typedef struct weft_box {
    weft_ranks *ranks; /* NULL if the box is the whole field */
    weft_division division;
    weft_type type;
    int rank;
    /* By axis, in natural order: the whole field's extents, and the box's place and size. */
    int64_t shape[WEFT_MAX_RANK], begin[WEFT_MAX_RANK], counts[WEFT_MAX_RANK];
} weft_box;

weft_box weft_box_of_tensor(const weft_tensor *tensor);
weft_box weft_box_of_field(const weft_field *field);
/* A host tensor of the box's sites, or NULL. */
weft_tensor *weft_box_allocate(const weft_origin *origin, const weft_box *box, bool fortran_order);

/* The box, in a file whose array starts at `offset`. Its first `rank` axes alone count elements. */
weft_file_region weft_box_region(const weft_box *box, int rank, int64_t offset, int element_bytes,
                                 bool fortran_order);
/* These three are collective. They end alike on every rank, and go ahead only if `status`
 * is WEFT_OK on all. */
weft_status weft_box_transfer(const weft_origin *origin, weft_status status, const char *path,
                              bool is_write, const weft_file_region *region, void *data);
weft_status weft_box_merge(const weft_origin *origin, weft_status status, const weft_box *box,
                           void *record, int bytes, weft_merge *merge);
/* Sends to the rank before this one along a direction, and receives from the one after it. */
weft_status weft_box_pass_back(const weft_origin *origin, weft_status status, const weft_box *box,
                               int direction, void *sent, void *received, int64_t bytes);

/* A new file that all ranks write. */
typedef struct weft_shared_output {
    FILE *stream; /* on the first rank, for what stands before and after the array; else NULL */
    char path[PATH_MAX];
} weft_shared_output;

/* Collective: writes each rank's region, whose offset counts from the stream's position, and moves
 * the stream past the array. */
weft_status weft_shared_output_append(const weft_origin *origin, weft_shared_output *output,
                                      const weft_box *box, weft_file_region region, void *data);

#endif
