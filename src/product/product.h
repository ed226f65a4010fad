/* Weft's own matrix product: three kernels, written with the public kernel builder alone.
 *
 * Outside the matrix units an element is summed in one order, whatever the tiles. Each run of
 * WEFT_PRODUCT_RUN inner positions is added up in turn, from zero, and so are the runs' sums. */
#ifndef WEFT_PRODUCT_PRODUCT_H
#define WEFT_PRODUCT_PRODUCT_H

#define WEFT_NO_LINES
#include <weft/kernel.h>

enum { WEFT_PRODUCT_RUN = 128 };

/* Where a factor lies, in real elements. Its outer axis is the first factor's rows, or the second's
 * columns. If `panel_stride` is set, it has been packed into panels. */
typedef struct weft_product_factor {
    const weft_symbol *buffer;
    int64_t offset, batch_stride, panel_stride, outer_stride, inner_stride, part_stride;
} weft_product_factor;

typedef struct weft_product_tiles {
    int rows, columns;           /* of the result, that one group makes */
    int items;                   /* in a group, which the kernel has been given */
    int lanes, sink_lanes;       /* in a vector of sums, and in one that the sink takes */
    int item_rows, item_vectors; /* that one work-item sums in registers */
    int depth, stages;           /* GPUs: inner positions in a stage of local memory, and stages */
} weft_product_tiles;

/* Takes the finished sums, a vector for each part, from `column` onwards. That is a multiple of its
 * lanes. It ignores whatever lies outside the result. */
typedef void weft_product_sink(void *data, const weft_symbol *matrix, const weft_symbol *row,
                               const weft_symbol *column, const weft_symbol *const *sums);

/* A batch of products. The inner axis is cut into pieces, each with a result of its own: those of
 * piece p and product b make the matrix p * batch + b. */
typedef struct weft_multiplication {
    int64_t batch, rows, inner, columns;
    int64_t pieces, piece_runs;
    weft_type type;  /* of a sum's parts */
    int parts;       /* 2 for complex numbers */
    bool is_swapped; /* the factors changed places, which must not change the order of the terms */
    weft_product_factor factors[2];
    weft_product_tiles tiles;
    weft_product_sink *sink;
    void *sink_data;
} weft_multiplication;

/* For a CPU. The factors have the sums' type. A panel is as wide as a register tile, and has its
 * columns side by side. The last of several starts early, so that it ends with the last column. */
void weft_multiply_panels(weft_kernel *kernel, const weft_multiplication *m);
/* For any GPU, and any strides. */
void weft_multiply_tiles(weft_kernel *kernel, const weft_multiplication *m);
/* For a GPU's matrix units. The factors are 16-bit floats, in lines of whole, aligned packets of
 * 16 bytes. With one piece, the sums are rounded to the factors' type. */
void weft_multiply_blocks(weft_kernel *kernel, const weft_multiplication *m);
int64_t weft_blocks_local_bytes(const weft_product_tiles *tiles, int64_t pieces);

#endif
