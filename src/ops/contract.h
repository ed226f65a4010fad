/* Contractions: every product that sums over shared axes comes through one function. */
#ifndef WEFT_OPS_CONTRACT_H
#define WEFT_OPS_CONTRACT_H

#include "ops/array.h"

enum { WEFT_MAX_LABELS = 80 };

/* A name for each axis of an array, as in einsum. */
typedef struct weft_labels {
    int count;
    int items[WEFT_MAX_AXES];
} weft_labels;

typedef struct weft_factor {
    const weft_node *node;
    weft_labels labels;
} weft_factor;

/* The product of one or two factors of one type, summed over every label that `result` lacks. Axes
 * with one label have one extent, or else 1. A label repeated in a factor takes its diagonal. */
const weft_node *weft_contract(weft_scope *scope, int count, const weft_factor *factors,
                               const weft_labels *result);

#endif
