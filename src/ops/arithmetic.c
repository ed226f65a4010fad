/* Scalar ops on whole arrays: broadcasting, and the meaning of an op on bools and complex numbers.
 */
#include "ops/complex.h"
#include "ops/known.h"
#include "ops/promote.h"

const weft_node *weft_array_full(weft_scope *scope, weft_type type, const weft_shape *shape,
                                 double value)
{
    weft_type part = weft_types[type].part;
    weft_number number = weft_number_cast((weft_number){.real = value}, WEFT_F64, part);
    term real = weft_node_constant(&scope->dag, part, shape, number);
    return part == type ? real : pair(scope, real, like(scope, real, 0));
}

const weft_node *weft_array_cast(weft_scope *scope, const weft_node *a, weft_type type)
{
    return a->type == type ? a : weft_node_cast(&scope->dag, a, type);
}

static weft_op op_on_bools(weft_op op)
{
    if (op == WEFT_OP_ADD || op == WEFT_OP_MAX)
        return WEFT_OP_OR;
    return op == WEFT_OP_MUL || op == WEFT_OP_MIN ? WEFT_OP_AND : op;
}

bool weft_array_has_op(weft_op op, weft_type type)
{
    if (weft_type_is_complex(type))
        return op == WEFT_OP_SELECT || op == WEFT_OP_FMA || weft_complex_operator(op) ||
               weft_complex_function(op);
    if (type != WEFT_BOOL)
        return weft_type_is(type, weft_ops[op].kinds);
    return op == WEFT_OP_ABS || op == WEFT_OP_LT || op == WEFT_OP_LE ||
           weft_type_is(type, weft_ops[op_on_bools(op)].kinds);
}

static term map_bools(weft_scope *s, weft_op op, term a, term b, term c)
{
    switch (op) {
    case WEFT_OP_ABS: return a;
    case WEFT_OP_LT: return both(s, untrue(s, a), b);
    case WEFT_OP_LE: return either(s, untrue(s, a), b);
    default: return weft_node_map(&s->dag, op_on_bools(op), a, b, c);
    }
}

static term map_complex(weft_scope *s, weft_op op, term a, term b, term c)
{
    if (op == WEFT_OP_SELECT)
        return pair(s, choose(s, a, re(b), re(c)), choose(s, a, im(b), im(c)));
    if (c)
        return weft_complex_fused(s, a, b, c);
    return b ? weft_complex_operator(op)(s, a, b) : weft_complex_function(op)(s, a);
}

const weft_node *weft_array_map(weft_scope *scope, weft_op op, const weft_node *a,
                                const weft_node *b, const weft_node *c)
{
    WEFT_CHECK(scope->arena, a && weft_ops[op].arity == 1 + !!b + !!c);
    if (b && (b->shape != a->shape || (c && c->shape != a->shape))) {
        weft_shape shape = weft_shape_broadcast(scope, a->shape, b->shape);
        if (c) {
            shape = weft_shape_broadcast(scope, &shape, c->shape);
            c = weft_array_broadcast(scope, c, &shape);
        }
        a = weft_array_broadcast(scope, a, &shape);
        b = weft_array_broadcast(scope, b, &shape);
    }
    weft_type type = b ? b->type : a->type;
    WEFT_CHECK(scope->arena, weft_array_has_op(op, type));
    if (weft_type_is_complex(type))
        return map_complex(scope, op, a, b, c);
    if (type == WEFT_BOOL)
        return map_bools(scope, op, a, b, c);
    return weft_node_map(&scope->dag, op, a, b, c);
}

const weft_node *weft_array_real(const weft_node *a)
{
    return weft_type_is_complex(a->type) ? re(a) : a;
}

const weft_node *weft_array_imaginary(weft_scope *scope, const weft_node *a)
{
    return weft_type_is_complex(a->type) ? im(a) : like(scope, a, 0);
}

const weft_node *weft_array_conjugate(weft_scope *scope, const weft_node *a)
{
    return weft_type_is_complex(a->type) ? pair(scope, re(a), negated(scope, im(a))) : a;
}

const weft_node *weft_array_map_parts(weft_scope *scope, weft_op op, const weft_node *a,
                                      const weft_node *b)
{
    if (!weft_type_is_complex(a->type))
        return combine(scope, op, a, b);
    return pair(scope, combine(scope, op, re(a), b), combine(scope, op, im(a), b));
}

static term multiplied_out(weft_scope *s, term a, int64_t exponent)
{
    if (exponent < 1)
        return like(s, a, 1);
    for (; exponent % 2 == 0; exponent /= 2)
        a = times(s, a, a);
    term result = a;
    while (exponent /= 2) {
        a = times(s, a, a);
        result = exponent % 2 ? times(s, result, a) : result;
    }
    return result;
}

static term integer_power(weft_scope *s, term a, const weft_value *exponent)
{
    term b = weft_value_convert(s, exponent, a->type);
    if (weft_value_is_integer(exponent) && exponent->integer < 0)
        WEFT_REFUSE(s->arena, "an integer cannot be raised to a negative integer power; make the "
                              "base or the exponent a float");
    if (weft_value_is_literal(exponent) && exponent->integer <= 64)
        return multiplied_out(s, a, (int64_t)exponent->integer);
    if (exponent->kind == WEFT_VALUE_INT && exponent->node)
        weft_known_confine(s, exponent->node, 0, INT64_MAX);
    return combine(s, WEFT_OP_POW, a, b);
}

const weft_node *weft_array_power(weft_scope *scope, const weft_node *a, const weft_value *exponent)
{
    if (weft_type_is(a->type, WEFT_KIND_INTEGER))
        return integer_power(scope, a, exponent);
    bool is_known = weft_value_is_literal(exponent) && exponent->imaginary == 0;
    double n = is_known ? weft_value_real_part(exponent) : NAN;
    term one = like(scope, a, 1);
    if (n == 0.5)
        return apply(scope, WEFT_OP_SQRT, a);
    if (n == floor(n) && weft_type_is_complex(a->type) && fabs(n) < 100) {
        term product = multiplied_out(scope, a, (int64_t)fabs(n));
        return n < 0 ? over(scope, one, product) : product;
    }
    /* Beyond these, the roundings could add up to more than 2 ULP. */
    if (n == floor(n) && n >= -2 && n <= 4)
        return multiplied_out(scope, n < 0 ? over(scope, one, a) : a, (int64_t)fabs(n));
    return combine(scope, WEFT_OP_POW, a, weft_value_convert(scope, exponent, a->type));
}

const weft_node *weft_array_count(weft_scope *scope, weft_type type, const weft_shape *shape,
                                  weft_axes axes)
{
    bool is_short = type != WEFT_I64 && weft_shape_count(shape, axes) <= INT32_MAX;
    term position = weft_node_index(&scope->dag, is_short ? WEFT_I32 : WEFT_I64, shape,
                                    weft_shape_position(scope, shape, axes));
    return weft_array_cast(scope, position, type);
}
