/* Python's numbers that may depend on bound scalars. Such a number keeps a node beside its present
 * value, so that one plan serves every value. */
#include <string.h>
#include <strings.h>

#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/known.h"
#include "ops/promote.h"
#include "ops/python.h"

static const weft_value *with_node(weft_scope *scope, const weft_value *literal, term node)
{
    weft_value *number = WEFT_DUPLICATE(scope->arena, weft_value, literal, 1);
    number->node = node;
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
    term node = is_literal ? NULL : node_of(scope, op, a, b, &result);
    if (!node) {
        weft_known_pin(scope, a);
        weft_known_pin(scope, b ? b : a);
    }
    return with_node(scope, &result, node);
}

const weft_value *weft_python_part(weft_scope *scope, const weft_value *number, int part)
{
    if (number->kind == WEFT_VALUE_COMPLEX)
        return with_node(scope, weft_value_float(scope, part ? number->imaginary : number->real),
                         number->node ? number->node->operands[part] : NULL);
    if (!part)
        return number;
    return number->kind == WEFT_VALUE_FLOAT ? weft_value_float(scope, 0) : weft_value_int(scope, 0);
}

const weft_value *weft_python_conjugate(weft_scope *scope, const weft_value *number)
{
    if (number->kind != WEFT_VALUE_COMPLEX)
        return number;
    return with_node(scope, weft_value_complex(scope, number->real, -number->imaginary),
                     number->node ? weft_array_conjugate(scope, number->node) : NULL);
}

static const weft_value *weak_array(weft_scope *scope, term node)
{
    weft_value *value = WEFT_DUPLICATE(scope->arena, weft_value, weft_value_array(scope, node), 1);
    value->is_weak = true;
    return value;
}

const weft_value *weft_python_item(weft_scope *scope, const weft_value *array)
{
    term node = weft_value_as_node(scope, array);
    if (weft_shape_size(node->shape) != 1)
        WEFT_REFUSE(scope->arena, "%s cannot become one number; to change its type, use astype()",
                    weft_value_describe(scope, array));
    node = weft_array_reshape(scope, node, &(weft_shape){0});
    if (node->kind == WEFT_NODE_CONSTANT)
        return weft_known_scalar(scope, node);
    /* No weak type holds every uint64. */
    if (node->type == WEFT_U64)
        return weft_value_array(scope, node);
    weft_type wide = weft_type_is(node->type, WEFT_KIND_INTEGER)
                         ? WEFT_I64
                         : weft_promote_types(node->type, WEFT_F64);
    return weak_array(scope, node->type == WEFT_BOOL ? node : weft_array_cast(scope, node, wide));
}

static const weft_value *truncated(weft_scope *scope, const weft_value *number)
{
    double real = weft_known_pin(scope, number)->real;
    if (!(fabs(real) < 0x1p125))
        WEFT_REFUSE(scope->arena, "the float %g cannot become an integer", real);
    return weft_value_int(scope, (weft_integer)real);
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
    if (type != WEFT_C128 && weft_type_is_complex(weft_value_natural_type(scope, value)))
        WEFT_REFUSE(scope->arena,
                    "a complex number cannot become real; take its .real or its abs()");
    if (value->kind == WEFT_VALUE_ARRAY && value->node->type == WEFT_U64 && type == WEFT_I64)
        return value;
    if (value->kind == WEFT_VALUE_ARRAY)
        return weak_array(scope, weft_array_cast(scope, value->node, type));
    if (type == WEFT_I64 && value->kind == WEFT_VALUE_FLOAT)
        return truncated(scope, value);
    double real = weft_value_real_part(value);
    const weft_value *literal = type == WEFT_I64 ? weft_value_int(scope, value->integer)
                                : type == WEFT_F64
                                    ? weft_value_float(scope, real)
                                    : weft_value_complex(scope, real, value->imaginary);
    return with_node(scope, literal,
                     value->node ? weft_array_cast(scope, value->node, type) : NULL);
}

static bool are_numbers(int count, const weft_value *const *values, weft_value_kind widest)
{
    for (int i = 0; i < count; i++)
        if (!weft_value_is_number(values[i]) || values[i]->kind > widest)
            return false;
    return count > 0;
}

static const weft_value *fold(weft_scope *scope, weft_op op, int count,
                              const weft_value *const *values)
{
    if (count == 1 && weft_value_is_sequence(values[0])) {
        count = values[0]->count;
        values = values[0]->items;
    } else if (count == 1 || op == WEFT_OP_ADD) {
        return NULL;
    }
    if (!are_numbers(count, values, op == WEFT_OP_ADD ? WEFT_VALUE_COMPLEX : WEFT_VALUE_FLOAT))
        return NULL;
    const weft_value *result = op == WEFT_OP_ADD ? weft_value_int(scope, 0) : values[0];
    for (int i = op != WEFT_OP_ADD; i < count; i++)
        result = weft_python_apply(scope, op, result, values[i]);
    return result;
}

/* Python's min() or max() of scalars that are not all numbers, or NULL. NumPy's would take a second
 * that is an integer for an axis. */
static const weft_value *extreme_of_scalars(weft_scope *scope, const char *name, int count,
                                            const weft_value *const *values)
{
    for (int i = 0; i < count; i++)
        if (!weft_value_is_number(values[i]) && (!values[i]->node || values[i]->node->shape->rank))
            return NULL;
    if (count < 2)
        return NULL;
    if (count == 2 && weft_value_is_integer(values[1]))
        WEFT_REFUSE(scope->arena,
                    "%s(): its second argument is an axis, and %s has none; to compare two values, "
                    "use %simum()",
                    name, weft_value_describe(scope, values[0]), name);
    const weft_value *pair[] = {values[0], NULL};
    for (int i = 1; i < count; i++) {
        pair[1] = values[i];
        pair[0] = weft_builtin_run(scope, name[1] == 'i' ? "minimum" : "maximum", 2, pair);
    }
    return pair[0];
}

const weft_value *weft_python_shortcut(weft_scope *scope, const char *name,
                                       const weft_arguments *arguments)
{
    int count = arguments->count;
    const weft_value *const *values = arguments->values;
    for (int i = 0; arguments->keywords && i < count; i++)
        if (arguments->keywords[i])
            return NULL;
    if (!strcmp(name, "sum"))
        return fold(scope, WEFT_OP_ADD, count, values);
    if (!strcmp(name, "min") || !strcmp(name, "max"))
        return fold(scope, name[1] == 'i' ? WEFT_OP_MIN : WEFT_OP_MAX, count, values)
                   ?: extreme_of_scalars(scope, name, count, values);
    if (!are_numbers(count, values, WEFT_VALUE_COMPLEX))
        return NULL;
    if (!strcmp(name, "abs") && count == 1)
        return weft_python_apply(scope, WEFT_OP_ABS, values[0], NULL);
    if (!strcmp(name, "pow") && count == 2)
        return weft_python_apply(scope, WEFT_OP_POW, values[0], values[1]);
    if (!strcmp(name, "round") && count == 1 && values[0]->kind == WEFT_VALUE_FLOAT)
        return weft_python_apply(scope, WEFT_OP_RINT, values[0], NULL);
    return !strcmp(name, "round") && count == 1 && values[0]->kind == WEFT_VALUE_INT ? values[0]
                                                                                     : NULL;
}
