/* Python's numbers that may depend on bound scalars. Such a number keeps a node beside its present
 * value, so that one plan serves every value. */
#include <strings.h>

#include "ops/compose.h"
#include "ops/known.h"
#include "ops/loose.h"
#include "ops/promote.h"
#include "ops/python.h"

static const weft_value *with_node(weft_scope *scope, const weft_value *literal, term node)
{
    weft_value *number = WEFT_DUPLICATE(scope->arena, weft_value, literal, 1);
    number->node = node;
    number->loose = NULL;
    return number;
}

static weft_type type_of_kind(weft_value_kind kind)
{
    static const weft_type types[] = {WEFT_BOOL, WEFT_I64, WEFT_F64, WEFT_C128};
    return types[kind - WEFT_VALUE_BOOL];
}

static bool is_long(const weft_value *number)
{
    return number->integer < INT64_MIN || number->integer > INT64_MAX;
}

static bool can_overflow(weft_op op)
{
    return op != WEFT_OP_REMAINDER && op != WEFT_OP_SHR && op != WEFT_OP_MIN && op != WEFT_OP_MAX &&
           !(weft_ops[op].kinds & WEFT_KIND_BOOL);
}

/* The node that gives `result` in every run, or NULL where an int64 cannot stand for Python's int.
 */
static term node_of(weft_scope *scope, weft_op op, const weft_value *a, const weft_value *b,
                    const weft_value *result)
{
    weft_value_kind kind = weft_greatest(weft_greatest(a->kind, b ? b->kind : 0), result->kind);
    if (kind == WEFT_VALUE_INT && (is_long(a) || (b && is_long(b)) || is_long(result)))
        return NULL;
    term x = weft_value_convert(scope, a, type_of_kind(kind)), node;
    if (op == WEFT_OP_POW)
        node = weft_array_power(scope, x, b);
    else
        node = combine(scope, op, x, b ? weft_value_convert(scope, b, x->type) : NULL);
    if (result->kind == WEFT_VALUE_INT && can_overflow(op) &&
        !weft_known_confine(scope, node, INT64_MIN, INT64_MAX))
        return NULL;
    return node;
}

const weft_value *weft_python_apply(weft_scope *scope, weft_op op, const weft_value *a,
                                    const weft_value *b)
{
    /* The exponent's sign decides whether the result is an int. */
    if (op == WEFT_OP_POW && weft_value_is_integer(a) && weft_value_is_integer(b))
        b = weft_known_pin(scope, b);
    bool is_literal = !a->node && !(b && b->node);
    weft_value result = weft_literal_apply(scope, op, a, b, is_literal);
    const weft_value *loose = result.kind == WEFT_VALUE_INT && !is_long(&result)
                                  ? weft_loose_apply(scope, &result, op, a, b)
                                  : NULL;
    if (loose)
        return loose;
    term node = is_literal ? NULL : node_of(scope, op, a, b, &result);
    if (!node) {
        weft_known_pin(scope, a);
        weft_known_pin(scope, b ? b : a);
    }
    return with_node(scope, &result, node);
}

static const weft_value *weak_array(weft_scope *scope, term node)
{
    weft_value *value = WEFT_DUPLICATE(scope->arena, weft_value, weft_value_array(scope, node), 1);
    value->is_weak = true;
    return value;
}

const weft_value *weft_python_part(weft_scope *scope, const weft_value *number, int part)
{
    weft_type type = weft_value_natural_type(scope, number);
    if (number->is_weak && type == WEFT_C128)
        return weak_array(scope, number->node->operands[part]);
    if (number->kind == WEFT_VALUE_COMPLEX)
        return with_node(scope, weft_value_float(scope, part ? number->imaginary : number->real),
                         number->node ? number->node->operands[part] : NULL);
    if (!part)
        return number;
    return type == WEFT_F64 ? weft_value_float(scope, 0) : weft_value_int(scope, 0);
}

const weft_value *weft_python_conjugate(weft_scope *scope, const weft_value *number)
{
    if (weft_value_natural_type(scope, number) != WEFT_C128)
        return number;
    if (number->is_weak)
        return weak_array(scope, weft_array_conjugate(scope, number->node));
    return with_node(scope, weft_value_complex(scope, number->real, -number->imaginary),
                     number->node ? weft_array_conjugate(scope, number->node) : NULL);
}

const weft_value *weft_python_item(weft_scope *scope, const weft_value *array)
{
    if (array->is_weak)
        return array;
    term node = weft_value_as_node(scope, array);
    if (weft_shape_size(node->shape) != 1)
        WEFT_REFUSE(scope->arena, "%s cannot become one number; to change its type, use astype()",
                    weft_value_describe(scope, array));
    node = weft_array_reshape(scope, node, &(weft_shape){0});
    if (node->kind == WEFT_NODE_CONSTANT)
        return weft_known_scalar(scope, node);
    if (node->type == WEFT_U64)
        return weft_loose_from(scope, weak_array(scope, node), node);
    weft_type wide = weft_type_is(node->type, WEFT_KIND_INTEGER)
                         ? WEFT_I64
                         : weft_promote_types(node->type, WEFT_F64);
    return weak_array(scope, node->type == WEFT_BOOL ? node : weft_array_cast(scope, node, wide));
}

static const weft_value *truncated(weft_scope *scope, const weft_value *number)
{
    if (number->is_weak)
        return weft_loose_from(scope, number, number->node);
    bool is_held = fabs(number->real) < 0x1p125;
    /* As it would in a plan that was made for another value. */
    if (!is_held && number->node)
        return weft_loose_from(scope, weak_array(scope, number->node), number->node);
    if (!is_held)
        WEFT_REFUSE(scope->arena, "the float %g cannot become an integer", number->real);
    const weft_value *whole = weft_value_int(scope, (weft_integer)number->real);
    if (number->node && !is_long(whole))
        return weft_loose_from(scope, whole, number->node);
    weft_known_pin(scope, number);
    return whole;
}

/* Such as float("-inf"). */
static const weft_value *named_float(weft_scope *scope, const char *text)
{
    const char *name = text + (*text == '-' || *text == '+');
    bool is_infinity = !strcasecmp(name, "inf") || !strcasecmp(name, "infinity");
    if (!is_infinity && strcasecmp(name, "nan") != 0)
        WEFT_REFUSE(scope->arena, "the only strings that float() takes are 'inf', '-inf' and "
                                  "'nan'; write any other number with no quotes");
    return weft_value_float(scope, copysign(is_infinity ? INFINITY : NAN, *text == '-' ? -1 : 1));
}

const weft_value *weft_python_cast(weft_scope *scope, const weft_value *value, weft_type type)
{
    if (value->kind == WEFT_VALUE_STRING && type == WEFT_F64)
        return named_float(scope, value->string);
    if (!weft_value_is_number(value))
        value = weft_python_item(scope, value);
    weft_type own = weft_value_natural_type(scope, value);
    if (type != WEFT_C128 && weft_type_is_complex(own))
        WEFT_REFUSE(scope->arena,
                    "a complex number cannot become real; take its .real or its abs()");
    if (type == WEFT_I64 && value->is_weak && value->loose)
        return weft_loose_round(scope, value, WEFT_OP_TRUNC);
    if (type == WEFT_I64 && own != WEFT_BOOL)
        return own == WEFT_F64 ? truncated(scope, value) : value;
    if (value->kind == WEFT_VALUE_ARRAY)
        return weak_array(scope, weft_value_convert(scope, value, type));
    double real = weft_value_real_part(value);
    const weft_value *literal = type == WEFT_I64 ? weft_value_int(scope, value->integer)
                                : type == WEFT_F64
                                    ? weft_value_float(scope, real)
                                    : weft_value_complex(scope, real, value->imaginary);
    return with_node(scope, literal, value->node ? weft_value_convert(scope, value, type) : NULL);
}
