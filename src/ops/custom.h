/* The operations that a user defines: the host's functions of whole tensors, and reducers. */
#ifndef WEFT_OPS_CUSTOM_H
#define WEFT_OPS_CUSTOM_H

#include <weft/custom.h>

#include "base/spelling.h"
#include "ops/builtin.h"

/* A function that the host has registered, in a list that only grows at its head. */
typedef struct weft_custom {
    weft_builtin builtin;
    weft_custom_op op;
    const struct weft_custom *next;
    char name[];
} weft_custom;

/* Fills in `builtin`, given the name. */
void weft_custom_start(weft_custom *custom);
const weft_custom *weft_custom_named(const weft_scope *scope, const char *name);
/* The scope's function of that name, or NULL. */
const weft_value *weft_custom_find(weft_scope *scope, const char *name);
/* Considers each registered name as what was meant. */
void weft_custom_suggest(const weft_scope *scope, weft_spelling *spelling);

/* Applies a user's function to two scalars. */
typedef const weft_value *weft_combiner_call(void *data, const weft_value *a, const weft_value *b);

/* reduce(), where `arguments` are all but its function. */
const weft_value *weft_custom_reduce(weft_scope *scope, weft_combiner_call *combine, void *data,
                                     const weft_arguments *arguments);

#endif
