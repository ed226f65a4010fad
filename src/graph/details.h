/* What each kind of operation on whole tensors means, and the details that its node holds. */
#ifndef WEFT_GRAPH_DETAILS_H
#define WEFT_GRAPH_DETAILS_H

#include <weft/custom.h>

#include "graph/graph.h"

/* UPDATE: the first operand, with the second laid over it from `starts` by `steps`. */
typedef struct weft_update_details {
    int64_t starts[WEFT_MAX_AXES], steps[WEFT_MAX_AXES];
} weft_update_details;

/* JOIN: the operands, none of them empty, one after another along an axis. */
typedef struct weft_join_details {
    int64_t axis;
    int64_t starts[]; /* of each operand */
} weft_join_details;

/* PRODUCT: matrix products. The axes of the first operand are batch, row and inner ones, those of
 * the second are batch, inner and column ones, and those of the result are batch, row and column
 * ones. The axes of each sort hold at most INT_MAX positions, and but for the batch at least two.
 */
typedef struct weft_product_details {
    int batch_axes, row_axes, inner_axes;
} weft_product_details;

/* CUSTOM: what the host's function makes of the operands. */
typedef struct weft_custom_details {
    const weft_custom_op *op;
} weft_custom_details;

/* KERNEL: the buffers that a hand-built kernel writes. The operands are the buffers that it reads
 * and the scalars that are not known, in its own order. */
typedef struct weft_kernel_details {
    const struct weft_kernel *kernel;
    uint64_t known;        /* by position */
    weft_number scalars[]; /* one for each argument */
} weft_kernel_details;

/* POINTS: a function that changes its context, on each point in order. The context is the first
 * operand and the first result, and the others are fields of the shape (components, points). */
typedef struct weft_points_details {
    const weft_callee *callee;
} weft_points_details;

/* SCAN: each element of the operand, cast to the result's type and combined with all before it. */
typedef struct weft_scan_details {
    int64_t op; /* ADD or MUL, or for real types MIN or MAX */
    int64_t axis;
    int64_t in_order; /* nonzero to take one element after another, whatever the shape */
} weft_scan_details;

/* SCATTER: the first operand, with each element of the second stored in it or added to it, in order
 * along `axis`. The third holds a position in 0..count-1 for each step along that axis, or -1 to
 * skip it. `map` is as for a gather, and does not use the variable of `axis`. */
typedef struct weft_scatter_details {
    int64_t adds, axis, count;
    const weft_index *map[WEFT_MAX_AXES];
} weft_scatter_details;

#endif
