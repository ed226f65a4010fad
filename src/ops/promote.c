/* Which type an operation computes in. */
#include "ops/promote.h"

#include "ops/ops.h"

/* NumPy's "safe" casts, with bfloat16 as ml_dtypes has it. */
static bool holds(weft_type wide, weft_type narrow)
{
    if (wide == narrow || narrow == WEFT_BOOL)
        return true;
    if (weft_types[wide].kind < weft_types[narrow].kind)
        return false;
    int room = weft_types[weft_types[wide].part].size;
    int needed = weft_types[weft_types[narrow].part].size;
    if (weft_type_is_complex(wide) && !weft_type_is(narrow, WEFT_KIND_INTEGER))
        return room >= needed;
    return room > needed || weft_types[wide].part == WEFT_F64;
}

weft_type weft_promote_types(weft_type a, weft_type b)
{
    static const weft_type by_size[] = {WEFT_BOOL, WEFT_U8,  WEFT_I8,  WEFT_U16, WEFT_I16,
                                        WEFT_U32,  WEFT_I32, WEFT_U64, WEFT_I64, WEFT_F16,
                                        WEFT_BF16, WEFT_F32, WEFT_F64, WEFT_C64, WEFT_C128};
    const weft_type *type = by_size;
    while (!holds(*type, a) || !holds(*type, b))
        type++;
    return *type;
}

weft_type weft_promotion_add(weft_promotion *promotion, weft_type type, bool has_field_data)
{
    promotion->type = weft_promote_types(promotion->type, type);
    if (has_field_data)
        promotion->among_fields = weft_promote_types(promotion->among_fields, type);
    weft_type fields = promotion->among_fields;
    if (weft_type_is(fields, WEFT_KIND_BITS))
        return promotion->type;
    return weft_type_is_complex(promotion->type) ? weft_promote_types(fields, WEFT_C64) : fields;
}

weft_type weft_promote_nodes(const weft_node *a, const weft_node *b)
{
    weft_promotion promotion = {0};
    weft_promotion_add(&promotion, a->type, a->has_field_data);
    return weft_promotion_add(&promotion, b->type, b->has_field_data);
}

weft_type weft_promote_to_float(weft_type type)
{
    return weft_type_is(type, WEFT_KIND_BITS) ? weft_promote_types(type, WEFT_F16) : type;
}

bool weft_ops_can_cast(weft_type from, weft_type to)
{
    return weft_types[from].kind <= weft_types[to].kind;
}

/* Bools, integers, floats and complex numbers, in that order. */
static int category(weft_type type)
{
    return weft_type_is(type, WEFT_KIND_INTEGER) ? WEFT_KIND_SIGNED : (int)weft_types[type].kind;
}

static weft_type weak_type(const weft_value *value)
{
    switch (value->kind) {
    case WEFT_VALUE_BOOL: return WEFT_BOOL;
    case WEFT_VALUE_INT: return WEFT_I64;
    case WEFT_VALUE_FLOAT: return WEFT_F64;
    case WEFT_VALUE_COMPLEX: return WEFT_C128;
    default: return value->node->type;
    }
}

static bool holds_field_data(const weft_value *value)
{
    for (int i = 0; weft_value_is_sequence(value) && i < value->count; i++)
        if (holds_field_data(value->items[i]))
            return true;
    return value->node && value->node->has_field_data;
}

weft_type weft_promote_values(weft_scope *scope, int count, const weft_value *const *values)
{
    if (count == 1)
        return weft_value_natural_type(scope, values[0]);
    weft_type strong = WEFT_BOOL, weak = WEFT_BOOL;
    weft_promotion arrays = {0};
    for (int i = 0; i < count; i++) {
        if (weft_value_is_weak(values[i])) {
            weak = weft_promote_types(weak, weak_type(values[i]));
        } else {
            weft_type type = weft_value_natural_type(scope, values[i]);
            strong = weft_promotion_add(&arrays, type, holds_field_data(values[i]));
        }
    }
    if (category(weak) <= category(strong))
        return strong;
    return weft_type_is(strong, WEFT_KIND_FLOAT) ? weft_promote_types(strong, WEFT_C64) : weak;
}

weft_integer weft_integer_lowest(weft_type type)
{
    return weft_number_lowest(type).integer;
}

weft_integer weft_integer_highest(weft_type type)
{
    return (uint64_t)weft_number_highest(type).integer;
}
