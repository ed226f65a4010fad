/* Seeing a value as a strided view of another, without computing it. */
#ifndef WEFT_LOWER_STRIDED_H
#define WEFT_LOWER_STRIDED_H

#include "lower/buffers.h"

/* A value's elements, as those of a base that is found by peeling off one view after another. */
typedef struct weft_peeled {
    const weft_node *value;
    const weft_node *parts[2];           /* of the base; the second is NULL for a real value */
    const weft_index *at[WEFT_MAX_AXES]; /* in the base, from the value's axes */
    bool is_conjugate;
} weft_peeled;

/* The value as its own base. */
weft_peeled weft_peeled_start(weft_buffers *buffers, const weft_node *value);
/* Removes one view or conjugation, or returns false. */
bool weft_peeled_next(weft_buffers *buffers, weft_peeled *peeled);
/* The INPUT, TABLE or OUTCOME node that starts the base, if the base is all of one such tensor. */
const weft_node *weft_peeled_leaf(weft_buffers *buffers, const weft_peeled *peeled);
/* Turns the base's home into the value's, or returns false if strides cannot express the view. */
bool weft_peeled_view(weft_buffers *buffers, const weft_peeled *peeled, weft_home *home);
/* Turns the value's home into the base's, or returns false unless the value is the base transposed
 * or reshaped, in a way that strides can express. */
bool weft_peeled_invert(weft_buffers *buffers, const weft_peeled *peeled, weft_home *home);

#endif
