/* Short names for the scalar ops, so that a composition reads like its formula. */
#ifndef WEFT_OPS_COMPOSE_H
#define WEFT_OPS_COMPOSE_H

#include <math.h>

#include "ops/array.h"

typedef const weft_node *term;

static inline term apply(weft_scope *s, weft_op op, term a)
{
    return weft_array_map(s, op, a, NULL, NULL);
}

static inline term combine(weft_scope *s, weft_op op, term a, term b)
{
    return weft_array_map(s, op, a, b, NULL);
}

/* X(name, the op, its operands in terms of a and b) */
#define WEFT_COMPOSE_BINARY(X)                                                                     \
    X(plus, ADD, a, b)                                                                             \
    X(minus, SUB, a, b)                                                                            \
    X(times, MUL, a, b)                                                                            \
    X(over, DIV, a, b)                                                                             \
    X(equal, EQ, a, b)                                                                             \
    X(below, LT, a, b)                                                                             \
    X(above, LT, b, a)                                                                             \
    X(at_most, LE, a, b)                                                                           \
    X(both, AND, a, b)                                                                             \
    X(either, OR, a, b)                                                                            \
    X(signed_as, COPYSIGN, a, b)
#define WEFT_COMPOSE_DEFINE(name, OP, first, second)                                               \
    static inline term name(weft_scope *s, term a, term b)                                         \
    {                                                                                              \
        return combine(s, WEFT_OP_##OP, first, second);                                            \
    }
WEFT_COMPOSE_BINARY(WEFT_COMPOSE_DEFINE)

/* a * b + c, rounded once */
static inline term fused(weft_scope *s, term a, term b, term c)
{
    return weft_array_map(s, WEFT_OP_FMA, a, b, c);
}

static inline term choose(weft_scope *s, term condition, term if_true, term if_false)
{
    return weft_array_map(s, WEFT_OP_SELECT, condition, if_true, if_false);
}

/* A constant with the type and shape of `model`. */
static inline term like(weft_scope *s, term model, double value)
{
    return weft_array_full(s, model->type, model->shape, value);
}

static inline term scaled(weft_scope *s, term a, double factor)
{
    return times(s, a, like(s, a, factor));
}

static inline term negated(weft_scope *s, term a)
{
    return apply(s, WEFT_OP_NEG, a);
}

static inline term absolute(weft_scope *s, term a)
{
    return apply(s, WEFT_OP_ABS, a);
}

static inline term untrue(weft_scope *s, term a)
{
    return apply(s, WEFT_OP_NOT, a);
}

static inline term exceeds(weft_scope *s, term a, double bound)
{
    return above(s, a, like(s, a, bound));
}

static inline term is_under(weft_scope *s, term a, double bound)
{
    return below(s, a, like(s, a, bound));
}

static inline term is_zero(weft_scope *s, term a)
{
    return equal(s, a, like(s, a, 0));
}

static inline term is_nan(weft_scope *s, term a)
{
    return combine(s, WEFT_OP_NE, a, a);
}

/* These two take a real float. */
static inline term is_infinite(weft_scope *s, term a)
{
    return equal(s, absolute(s, a), like(s, a, INFINITY));
}

static inline term is_finite(weft_scope *s, term a)
{
    return is_under(s, absolute(s, a), INFINITY);
}

static inline term pair(weft_scope *s, term real, term imaginary)
{
    return weft_node_complex(&s->dag, real, imaginary);
}

/* The parts of a complex term. */
static inline term re(term z)
{
    return z->operands[0];
}

static inline term im(term z)
{
    return z->operands[1];
}

#endif
