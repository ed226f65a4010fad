/* What each kind of operation on whole tensors means, and the details that its node holds. */
#ifndef WEFT_GRAPH_DETAILS_H
#define WEFT_GRAPH_DETAILS_H

#include <weft/custom.h>

#include "graph/graph.h"

/* UPDATE: the first operand, with the second laid over it from `starts` by `steps`. */
typedef struct weft_update_details {
    int64_t starts[WEFT_MAX_AXES], steps[WEFT_MAX_AXES];
} weft_update_details;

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

#endif
