/* NumPy 2's type promotion, and turning Python's values into arrays. */
#ifndef WEFT_OPS_PROMOTE_H
#define WEFT_OPS_PROMOTE_H

#include "ops/value.h"

weft_type weft_promote_types(weft_type a, weft_type b);
/* The smallest floating-point or complex type that holds `type`. */
weft_type weft_promote_to_float(weft_type type);
/* The type of an operation on these values, in which Python's numbers are weak. */
weft_type weft_promote_values(weft_scope *scope, int count, const weft_value *const *values);

/* Promotion among arrays, one at a time. Beside a floating-point field, plain arrays and
 * expressions of coordinates alone take its precision. A zeroed one has seen no array. */
typedef struct weft_promotion {
    weft_type type, among_fields;
} weft_promotion;

/* Returns the type so far. */
weft_type weft_promotion_add(weft_promotion *promotion, weft_type type, bool has_field_data);
weft_type weft_promote_nodes(const weft_node *a, const weft_node *b);

static inline bool weft_value_is_weak(const weft_value *value)
{
    return weft_value_is_number(value) || value->is_weak;
}

static inline bool weft_type_is_complex(weft_type type)
{
    return weft_type_is(type, WEFT_KIND_COMPLEX);
}

/* The type that asarray() would give. */
weft_type weft_value_natural_type(weft_scope *scope, const weft_value *value);
/* What asarray(value, type) gives. A Python integer that the type cannot hold is refused. */
const weft_node *weft_value_convert(weft_scope *scope, const weft_value *value, weft_type type);
/* The least and greatest value of an integer type. */
weft_integer weft_integer_lowest(weft_type type);
weft_integer weft_integer_highest(weft_type type);

#endif
