/* Python's ints that an int64 may not hold in some run: int(x) of a float or a uint64, a power, and
 * sums and products of those. Such an int keeps a float too, which serves where it meets one. */
#ifndef WEFT_OPS_LOOSE_H
#define WEFT_OPS_LOOSE_H

#include "ops/value.h"

typedef struct weft_loose {
    const weft_node *fits;     /* whether the value's own node is exact */
    const weft_node *real;     /* the nearest float64, either way */
    const weft_node *is_float; /* to Python, after a negative power; NULL if it never is */
} weft_loose;

/* `model`, a Python int or a weak array, with the whole part of a float64 or a uint64. */
const weft_value *weft_loose_from(weft_scope *scope, const weft_value *model, const weft_node *a);
/* `model` with the result of an op on weak ints, of which `b` may be NULL. It is NULL if that would
 * not be loose, or if the op needs exact operands. */
const weft_value *weft_loose_apply(weft_scope *scope, const weft_value *model, weft_op op,
                                   const weft_value *a, const weft_value *b);
/* A loose int in any type. For an integer type its bound scalars are pinned, or else it is checked.
 */
const weft_node *weft_loose_convert(weft_scope *scope, const weft_value *value, weft_type type);
/* A loose int made whole by TRUNC or RINT, since a negative power may have left a fraction. */
const weft_value *weft_loose_round(weft_scope *scope, const weft_value *value, weft_op op);
/* weft_known_scalar() of a loose weak array. One that no int64 holds gives a float, if finite. */
const weft_value *weft_loose_known(weft_scope *scope, const weft_value *value);
/* A weak int64 array in another integer type. A run fails if that changes it. */
const weft_node *weft_loose_narrow(weft_scope *scope, const weft_node *a, weft_type type);

#endif
