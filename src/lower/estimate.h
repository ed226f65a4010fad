/* What fusion estimates of each node before it decides anything, and the limits that it shares with
 * the passes after it. */
#ifndef WEFT_LOWER_ESTIMATE_H
#define WEFT_LOWER_ESTIMATE_H

#include "lower/lower.h"

enum {
    WEFT_SMALL_EXTENT = 4,    /* an axis this short becomes registers */
    WEFT_LOCAL_EXTENT = 32,   /* and one this short, if its turns share much work */
    WEFT_MAX_WEIGHT = 4000,   /* of one kernel's code, before scheduling copies it */
    WEFT_MAX_PARAMETERS = 64, /* of one kernel */
    WEFT_TEMPORARY_COST = 64  /* of storing an element and loading it, in plain ops */
};

typedef struct weft_estimate {
    double cost;           /* of one element, with all that is likely to be fused into it */
    const double *strides; /* for each axis, the largest step that it makes in any input */
    bool is_unrolled;      /* REDUCE: it is so small that it needs no loop */
    bool is_wide;          /* REDUCE: it folds the axis that runs fastest in memory */
    /* Of a value that a user's function goes into, with a bit for each axis: */
    uint32_t points; /* along which the function's point changes */
    uint32_t shared; /* along which one call serves many elements, and which so get no loop */
    uint32_t peeled; /* REDUCE: its operands' shared axes that it folds */
} weft_estimate;

/* `operands` holds the estimate of each of the node's operands. */
weft_estimate weft_estimate_node(weft_arena *arena, const weft_request *request,
                                 const weft_node *node, const weft_estimate *const *operands);

/* Lists the axes longer than 1 among `axes`, from the largest stride to the smallest, and counts
 * them. Ties keep C order. */
int weft_order_axes(const weft_shape *shape, const double *strides, uint32_t axes, int *order);

/* Into how many pieces each of `rows` folds should be cut, to give a device of that class enough to
 * do at once; 1 for none. `length` is the work of a row, in elements. */
int64_t weft_fold_pieces(bool is_gpu, bool is_wide, double rows, double length);

#endif
