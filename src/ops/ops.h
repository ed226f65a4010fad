/* The op table and Python's operators, with NumPy 2's meaning. The text language, the C builder and
 * the bindings all come through here. A user's mistake is raised with its cause and a likely fix.
 */
#ifndef WEFT_OPS_OPS_H
#define WEFT_OPS_OPS_H

#include "ops/value.h"

typedef struct weft_builtin weft_builtin;

/* The arguments of a call. `keywords`, if there, holds NULL for each positional one. */
typedef struct weft_arguments {
    int count;
    const weft_value *const *values;
    const char *const *keywords;
} weft_arguments;

/* A function, type or constant of NumPy's by name, or NULL. */
const weft_value *weft_ops_find(weft_scope *scope, const char *name);
/* The names that weft_ops_find() knows, in turn, and NULL past the last. */
const char *weft_ops_name(int position);
/* Calls a BUILTIN or a TYPE. */
const weft_value *weft_ops_call(weft_scope *scope, const weft_value *callee,
                                const weft_arguments *arguments);
/* Calls `self.name(...)`. */
const weft_value *weft_ops_call_method(weft_scope *scope, const weft_value *self, const char *name,
                                       const weft_arguments *arguments);
/* Reads `self.name`. */
const weft_value *weft_ops_attribute(weft_scope *scope, const weft_value *self, const char *name);

/* Operators go by their spelling in Python, such as "//" or "<=", and work on numbers, sequences,
 * strings, types and arrays. `not`, `and`, `or`, `is` and `in` are the language's. */
const weft_value *weft_ops_unary(weft_scope *scope, const char *symbol, const weft_value *a);
const weft_value *weft_ops_binary(weft_scope *scope, const char *symbol, const weft_value *a,
                                  const weft_value *b);
/* `a += b` and the like, given "+": an array keeps its type and shape. */
const weft_value *weft_ops_update(weft_scope *scope, const char *symbol, const weft_value *a,
                                  const weft_value *b);

/* `self[key]` */
const weft_value *weft_ops_get_item(weft_scope *scope, const weft_value *self,
                                    const weft_value *key);
/* A new value: `self` as it would be after `self[key] = item`. */
const weft_value *weft_ops_set_item(weft_scope *scope, const weft_value *self,
                                    const weft_value *key, const weft_value *item);

/* Whether NumPy's `same_kind` rule allows the cast. */
bool weft_ops_can_cast(weft_type from, weft_type to);

#endif
