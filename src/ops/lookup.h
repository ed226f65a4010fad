/* Reading and writing an array at positions that other arrays hold. */
#ifndef WEFT_OPS_LOOKUP_H
#define WEFT_OPS_LOOKUP_H

#include "ops/array.h"

/* Index arrays for some axes of an array. They broadcast to one shape, whose axes stand among the
 * array's other axes from `first` on. */
typedef struct weft_lookup {
    const weft_node *array;
    const weft_value *keys[WEFT_MAX_AXES]; /* for each of its axes: integers, or NULL */
    const char *places[WEFT_MAX_AXES];     /* what a message calls that axis */
    int first;
} weft_lookup;

const char *weft_axis_place(weft_scope *scope, const weft_shape *shape, int axis);
/* A lookup along one axis, whose index's axes take that axis's place. */
weft_lookup weft_lookup_along(weft_scope *scope, const weft_node *array, int axis,
                              const weft_value *key);
/* Refuses what is not integers. */
const weft_node *weft_value_as_indices(weft_scope *scope, const weft_value *key);

/* The shape of the elements that a lookup picks, and those elements. */
weft_shape weft_lookup_shape(weft_scope *scope, const weft_lookup *lookup);
const weft_node *weft_lookup_read(weft_scope *scope, const weft_lookup *lookup);
/* The array with `values` stored at those elements, or added to them. They have the array's type
 * and the lookup's shape. */
const weft_node *weft_lookup_write(weft_scope *scope, const weft_lookup *lookup,
                                   const weft_node *values, bool adds);

/* ---- Subscripts (index_arrays.c) */

/* Whether a subscript holds an array, a list, or an integer that only a run knows. */
bool weft_key_has_arrays(weft_scope *scope, const weft_value *key);
/* Splits such a subscript into one of slices alone, and a lookup in what those pick. */
weft_lookup weft_key_split(weft_scope *scope, const weft_value *self, const weft_value *key,
                           const weft_value **slices);

#endif
