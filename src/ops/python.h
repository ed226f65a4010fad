/* Python's own numbers and sequences, as opposed to NumPy's arrays. */
#ifndef WEFT_OPS_PYTHON_H
#define WEFT_OPS_PYTHON_H

#include "ops/ops.h"

/* ---- Literals (literal.c) */

/* Python's arithmetic on the present values of one or two numbers; `b` is NULL for one. Unless it
 * is strict, what Python refuses for the values' sake has the result that it has on arrays. */
weft_value weft_literal_apply(weft_scope *scope, weft_op op, const weft_value *a,
                              const weft_value *b, bool is_strict);

/* ---- Numbers that may depend on bound scalars (number.c) */

const weft_value *weft_python_apply(weft_scope *scope, weft_op op, const weft_value *a,
                                    const weft_value *b);
/* 0 is the real part, and 1 the imaginary one. */
const weft_value *weft_python_part(weft_scope *scope, const weft_value *number, int part);
const weft_value *weft_python_conjugate(weft_scope *scope, const weft_value *number);
/* int(), float() or complex() of a number, or of an array with one element. */
const weft_value *weft_python_cast(weft_scope *scope, const weft_value *value, weft_type type);
/* The one element of an array, as a weak value. */
const weft_value *weft_python_item(weft_scope *scope, const weft_value *array);

/* ---- Python's functions that NumPy has too (shortcuts.c) */

/* abs, pow, round, min, max or sum of Python's numbers alone, and min or max of several scalars;
 * NULL for any other call. */
const weft_value *weft_python_shortcut(weft_scope *scope, const char *name,
                                       const weft_arguments *arguments);

/* ---- Sequences, strings and the rest (sequence.c) */

/* The positions start, start + step, ... that a slice picks from `length`. */
typedef struct weft_range {
    int64_t start, step, count;
} weft_range;

weft_range weft_python_slice(weft_scope *scope, const weft_value *slice, int64_t length);
/* An operator on values that are not arrays and not both numbers; NULL if Python has none. */
const weft_value *weft_python_combine(weft_scope *scope, weft_op op, const weft_value *a,
                                      const weft_value *b);
const weft_value *weft_python_get_item(weft_scope *scope, const weft_value *sequence,
                                       const weft_value *key);
const weft_value *weft_python_set_item(weft_scope *scope, const weft_value *list,
                                       const weft_value *key, const weft_value *item);
/* The same with no copy, for a list that one of these two made and that nothing else holds. */
const weft_value *weft_python_overwrite(weft_scope *scope, const weft_value *list,
                                        const weft_value *key, const weft_value *item);

#endif
