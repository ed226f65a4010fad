/* The operators on two complex numbers. */
#include "ops/complex.h"

static term add(weft_scope *s, term a, term b)
{
    return pair(s, plus(s, re(a), re(b)), plus(s, im(a), im(b)));
}

static term subtract(weft_scope *s, term a, term b)
{
    return pair(s, minus(s, re(a), re(b)), minus(s, im(a), im(b)));
}

static term multiply(weft_scope *s, term a, term b)
{
    return pair(s, fused(s, re(a), re(b), negated(s, times(s, im(a), im(b)))),
                fused(s, re(a), im(b), times(s, im(a), re(b))));
}

term weft_complex_fused(weft_scope *s, term a, term b, term c)
{
    return pair(s, fused(s, negated(s, im(a)), im(b), fused(s, re(a), re(b), re(c))),
                fused(s, im(a), re(b), fused(s, re(a), im(b), im(c))));
}

/* Smith's method, which divides through by the divisor's larger part so that no square overflows.
 */
static term divide(weft_scope *s, term a, term b)
{
    term is_flat = at_most(s, absolute(s, im(b)), absolute(s, re(b)));
    term large = choose(s, is_flat, re(b), im(b)), small = choose(s, is_flat, im(b), re(b));
    term ratio = over(s, small, large);
    term scale = over(s, like(s, ratio, 1), plus(s, large, times(s, small, ratio)));
    term real_share = times(s, re(a), ratio), imaginary_share = times(s, im(a), ratio);
    term flat = pair(s, plus(s, re(a), imaginary_share), minus(s, im(a), real_share));
    term steep = pair(s, plus(s, real_share, im(a)), minus(s, imaginary_share, re(a)));
    term by_zero = is_zero(s, b);
    return weft_array_map_parts(s, WEFT_OP_MUL,
                                choose(s, by_zero, a, choose(s, is_flat, flat, steep)),
                                choose(s, by_zero, like(s, scale, INFINITY), scale));
}

/* By repeated squaring, for a whole `n` that is not 0 and has at most seven bits. */
static term whole_power(weft_scope *s, term a, term n)
{
    term result = a, has_started = weft_array_full(s, WEFT_BOOL, n->shape, 0);
    term rest = absolute(s, n);
    for (int bit = 0; bit < 7; bit++) {
        term half = scaled(s, rest, 0.5);
        rest = apply(s, WEFT_OP_FLOOR, half);
        term is_set = below(s, rest, half);
        result = choose(s, is_set, choose(s, has_started, multiply(s, result, a), a), result);
        has_started = either(s, has_started, is_set);
        a = multiply(s, a, a);
    }
    return choose(s, is_under(s, n, 0), divide(s, like(s, a, 1), result), result);
}

/* As in NumPy, a small whole exponent is multiplied out, so that 1j ** 2 is exactly -1. */
static term power(weft_scope *s, term a, term b)
{
    term is_whole = both(s, is_zero(s, im(b)), equal(s, re(b), apply(s, WEFT_OP_FLOOR, re(b))));
    term general =
        choose(s, both(s, is_whole, is_under(s, absolute(s, re(b)), 100)), whole_power(s, a, re(b)),
               apply(s, WEFT_OP_EXP, multiply(s, b, apply(s, WEFT_OP_LOG, a))));
    term of_zero = choose(s, exceeds(s, re(b), 0), like(s, re(a), 0), like(s, re(a), NAN));
    return choose(s, is_zero(s, b), like(s, a, 1),
                  choose(s, is_zero(s, a), pair(s, of_zero, of_zero), general));
}

static term is_equal(weft_scope *s, term a, term b)
{
    return both(s, equal(s, re(a), re(b)), equal(s, im(a), im(b)));
}

static term is_unequal(weft_scope *s, term a, term b)
{
    return untrue(s, is_equal(s, a, b));
}

/* By the real parts and then the imaginary ones. A NaN in any part makes it false. */
static term is_ordered(weft_scope *s, weft_op op, term a, term b)
{
    term has_nan = either(s, is_nan(s, im(a)), is_nan(s, im(b)));
    return either(s, both(s, below(s, re(a), re(b)), untrue(s, has_nan)),
                  both(s, equal(s, re(a), re(b)), combine(s, op, im(a), im(b))));
}

static term is_less(weft_scope *s, term a, term b)
{
    return is_ordered(s, WEFT_OP_LT, a, b);
}

static term is_less_or_equal(weft_scope *s, term a, term b)
{
    return is_ordered(s, WEFT_OP_LE, a, b);
}

static term least(weft_scope *s, term a, term b)
{
    return choose(s, either(s, is_nan(s, a), is_less_or_equal(s, a, b)), a, b);
}

static term greatest(weft_scope *s, term a, term b)
{
    return choose(s, either(s, is_nan(s, a), is_less_or_equal(s, b, a)), a, b);
}

weft_complex_binary *weft_complex_operator(weft_op op)
{
    static weft_complex_binary *const operators[WEFT_OP_COUNT] = {
        [WEFT_OP_ADD] = add,       [WEFT_OP_SUB] = subtract, [WEFT_OP_MUL] = multiply,
        [WEFT_OP_DIV] = divide,    [WEFT_OP_POW] = power,    [WEFT_OP_EQ] = is_equal,
        [WEFT_OP_NE] = is_unequal, [WEFT_OP_LT] = is_less,   [WEFT_OP_LE] = is_less_or_equal,
        [WEFT_OP_MIN] = least,     [WEFT_OP_MAX] = greatest,
    };
    return operators[op];
}
