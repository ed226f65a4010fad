/* The functions of one complex number z = x + iy.
 *
 * Branch cuts, signed zeros and infinities are those of C's Annex G, as in NumPy. The square root,
 * tanh and the inverse sines follow Kahan's "Branch Cuts for Complex Elementary Functions". No
 * intermediate value overflows where the result does not. */
#include "ops/complex.h"

/* The argument past which exp() is about to overflow, in the precision of `x`. */
static double exp_limit(term x)
{
    return x->type == WEFT_F32 ? 88 : 709;
}

static term swapped(weft_scope *s, term z)
{
    return pair(s, im(z), re(z));
}

static term times_i(weft_scope *s, term z)
{
    return pair(s, negated(s, im(z)), re(z));
}

static term negative(weft_scope *s, term z)
{
    return weft_array_map_parts(s, WEFT_OP_NEG, z, NULL);
}

static term nearest(weft_scope *s, term z)
{
    return weft_array_map_parts(s, WEFT_OP_RINT, z, NULL);
}

static term modulus(weft_scope *s, term z)
{
    return combine(s, WEFT_OP_HYPOT, re(z), im(z));
}

static term larger_part(weft_scope *s, term z)
{
    return combine(s, WEFT_OP_MAX, absolute(s, re(z)), absolute(s, im(z)));
}

static term scaled_parts(weft_scope *s, term z, double factor)
{
    return weft_array_map_parts(s, WEFT_OP_MUL, z, like(s, re(z), factor));
}

/* `huge` or `tiny` where z's modulus could overflow or be subnormal, and `usual` elsewhere. */
static term by_size(weft_scope *s, term z, double huge, double tiny, double usual)
{
    term size = larger_part(s, z);
    double edge = size->type == WEFT_F32 ? 0x1p120 : 0x1p1000;
    return choose(
        s, exceeds(s, size, edge), like(s, size, huge),
        choose(s, is_under(s, size, 1 / edge), like(s, size, tiny), like(s, size, usual)));
}

/* z, brought away from the ends of the range by a factor of 2**-2 or 2**64. */
static term moderated(weft_scope *s, term z)
{
    return weft_array_map_parts(s, WEFT_OP_MUL, z, by_size(s, z, 0x1p-2, 0x1p64, 1));
}

static term square_root(weft_scope *s, term z)
{
    term x = re(z), y = im(z), w = moderated(s, z);
    term mean = scaled(s, plus(s, absolute(s, re(w)), modulus(s, w)), 0.5);
    term large = times(s, apply(s, WEFT_OP_SQRT, mean), by_size(s, z, 0x1p1, 0x1p-32, 1));
    term small = over(s, absolute(s, y), scaled(s, large, 2));
    small = choose(s, is_zero(s, large), large, small);
    term root = choose(s, is_under(s, x, 0), pair(s, small, signed_as(s, large, y)),
                       pair(s, large, signed_as(s, small, y)));
    return choose(s, is_infinite(s, y), pair(s, absolute(s, y), y), root);
}

/* x² + y² - 1 near the unit circle. Both subtractions are exact where the result is small, and the
 * squares' rounding errors are added back. */
static term excess_over_one(weft_scope *s, term z)
{
    term a = larger_part(s, z);
    term b = combine(s, WEFT_OP_MIN, absolute(s, re(z)), absolute(s, im(z)));
    term aa = times(s, a, a), bb = times(s, b, b);
    term errors = plus(s, fused(s, a, a, negated(s, aa)), fused(s, b, b, negated(s, bb)));
    term share = choose(s, is_under(s, a, 0.8), like(s, a, 0.5), like(s, a, 0));
    term leading = plus(s, minus(s, aa, minus(s, like(s, a, 1), share)), minus(s, bb, share));
    return plus(s, leading, errors);
}

static term log_of_extreme_modulus(weft_scope *s, term z)
{
    return plus(s, apply(s, WEFT_OP_LOG, modulus(s, moderated(s, z))),
                by_size(s, z, 2 * M_LN2, -64 * M_LN2, 0));
}

static term logarithm(weft_scope *s, term z)
{
    term size = larger_part(s, z);
    term near_one = scaled(s, apply(s, WEFT_OP_LOG1P, excess_over_one(s, z)), 0.5);
    term real = choose(s, both(s, exceeds(s, size, 0.5), is_under(s, size, 2)), near_one,
                       log_of_extreme_modulus(s, z));
    return pair(s, real, combine(s, WEFT_OP_ATAN2, im(z), re(z)));
}

static term logarithm_2(weft_scope *s, term z)
{
    return scaled_parts(s, logarithm(s, z), M_LOG2E);
}

static term logarithm_10(weft_scope *s, term z)
{
    return scaled_parts(s, logarithm(s, z), M_LOG10E);
}

static term logarithm_of_one_plus(weft_scope *s, term z)
{
    term x = re(z), y = im(z), far = logarithm(s, pair(s, plus(s, x, like(s, x, 1)), y));
    term excess = fused(s, x, x, fused(s, y, y, scaled(s, x, 2)));
    term near = scaled(s, apply(s, WEFT_OP_LOG1P, excess), 0.5);
    return pair(s, choose(s, is_under(s, larger_part(s, z), 0.5), near, re(far)), im(far));
}

/* a * b, except that a zero `a` stays zero against an infinity or a NaN. */
static term times_keeping_zero(weft_scope *s, term a, term b)
{
    term one = like(s, b, 1), sign = choose(s, is_nan(s, b), one, signed_as(s, one, b));
    return times(s, a, choose(s, is_zero(s, a), sign, b));
}

/* Where y is not finite there is no phase. Only a zero or an infinite x can make up for that, and
 * not one that merely overflows on the way to `result`. */
static term needing_phase(weft_scope *s, term z, term result)
{
    term is_ordinary = both(s, is_finite(s, re(z)), untrue(s, is_zero(s, re(z))));
    term nan = like(s, re(z), NAN);
    return choose(s, both(s, is_ordinary, untrue(s, is_finite(s, im(z)))), pair(s, nan, nan),
                  result);
}

/* (p cos y + iq sin y) * rest. An infinite p gives an infinite real part whatever y is. */
static term rotated(weft_scope *s, term z, term p, term q, term rest)
{
    term y = im(z), cosine = apply(s, WEFT_OP_COS, y), sine = apply(s, WEFT_OP_SIN, y);
    term real = times(s, times_keeping_zero(s, p, cosine), rest);
    term imaginary = choose(s, is_zero(s, y), times_keeping_zero(s, y, q),
                            times(s, times_keeping_zero(s, q, sine), rest));
    real = choose(s, both(s, is_infinite(s, p), is_nan(s, cosine)), p, real);
    return needing_phase(s, z, pair(s, real, imaginary));
}

static term exponential(weft_scope *s, term z)
{
    term x = re(z), is_huge = exceeds(s, x, exp_limit(x));
    term factor = apply(s, WEFT_OP_EXP, choose(s, is_huge, scaled(s, x, 0.5), x));
    return rotated(s, z, factor, factor, choose(s, is_huge, factor, like(s, x, 1)));
}

static term exponential_2(weft_scope *s, term z)
{
    return exponential(s, scaled_parts(s, z, M_LN2));
}

static term exponential_minus_one(weft_scope *s, term z)
{
    term x = re(z), y = im(z), whole = exponential(s, z);
    term half_sine = apply(s, WEFT_OP_SIN, scaled(s, y, 0.5));
    term near = fused(s, apply(s, WEFT_OP_EXPM1, x), apply(s, WEFT_OP_COS, y),
                      scaled(s, times(s, half_sine, half_sine), -2));
    return pair(s, choose(s, exceeds(s, x, 1), minus(s, re(whole), like(s, x, 1)), near),
                im(whole));
}

/* For a huge x, sinh and cosh are both exp(|x|) / 2, which is applied as two factors. */
static term hyperbolic(weft_scope *s, term z, bool is_sine)
{
    term x = re(z), size = absolute(s, x), is_huge = exceeds(s, size, exp_limit(x));
    term root = apply(s, WEFT_OP_EXP, scaled(s, size, 0.5)), half = scaled(s, root, 0.5);
    term odd = choose(s, is_huge, signed_as(s, half, x), apply(s, WEFT_OP_SINH, x));
    term even = choose(s, is_huge, half, apply(s, WEFT_OP_COSH, x));
    term rest = choose(s, is_huge, root, like(s, x, 1));
    return is_sine ? rotated(s, z, odd, even, rest) : rotated(s, z, even, odd, rest);
}

static term hyperbolic_sine(weft_scope *s, term z)
{
    return hyperbolic(s, z, true);
}

static term hyperbolic_cosine(weft_scope *s, term z)
{
    return hyperbolic(s, z, false);
}

static term hyperbolic_tangent(weft_scope *s, term z)
{
    term x = re(z), y = im(z), one = like(s, x, 1);
    term tangent = apply(s, WEFT_OP_TAN, y), secant_squared = fused(s, tangent, tangent, one);
    term sinh_x = apply(s, WEFT_OP_SINH, x);
    term cosh_x = apply(s, WEFT_OP_SQRT, fused(s, sinh_x, sinh_x, one));
    term weight = times(s, secant_squared, sinh_x), divisor = fused(s, weight, sinh_x, one);
    term near = pair(s, over(s, times(s, weight, cosh_x), divisor), over(s, tangent, divisor));
    term decay = apply(s, WEFT_OP_EXP, scaled(s, absolute(s, x), -2));
    term far = pair(s, signed_as(s, one, x),
                    times_keeping_zero(s, decay, over(s, scaled(s, tangent, 4), secant_squared)));
    term result = choose(s, exceeds(s, absolute(s, x), x->type == WEFT_F32 ? 10 : 20), far, near);
    result = needing_phase(s, z, result);
    return pair(s, choose(s, is_zero(s, x), x, re(result)),
                choose(s, is_zero(s, y), y, im(result)));
}

static term sine(weft_scope *s, term z)
{
    return swapped(s, hyperbolic_sine(s, swapped(s, z)));
}

static term cosine(weft_scope *s, term z)
{
    return hyperbolic_cosine(s, times_i(s, z));
}

static term tangent(weft_scope *s, term z)
{
    return swapped(s, hyperbolic_tangent(s, swapped(s, z)));
}

/* Arcsine and arccosine have imaginary parts of one size, from sqrt(1 - z) and sqrt(1 + z). Far
 * from the origin it is log 2|z|. */
static term inverse_circular(weft_scope *s, term z, bool is_sine)
{
    term x = re(z), y = im(z), one = like(s, x, 1), height = absolute(s, y);
    term a = square_root(s, pair(s, minus(s, one, x), height));
    term b = square_root(s, pair(s, plus(s, one, x), height));
    term is_far = exceeds(s, modulus(s, z), 0x1p28);
    term size = choose(s, is_far, plus(s, log_of_extreme_modulus(s, z), like(s, x, M_LN2)),
                       apply(s, WEFT_OP_ASINH, fused(s, re(a), im(b), times(s, im(a), re(b)))));
    if (is_sine) {
        term run = choose(s, is_far, height, fused(s, re(a), re(b), times(s, im(a), im(b))));
        term angle = choose(s, is_zero(s, x), x, combine(s, WEFT_OP_ATAN2, x, run));
        return pair(s, angle, signed_as(s, size, y));
    }
    term angle =
        combine(s, WEFT_OP_ATAN2, choose(s, is_far, height, re(a)), choose(s, is_far, x, re(b)));
    angle = choose(s, is_far, angle, scaled(s, angle, 2));
    return pair(s, choose(s, is_zero(s, x), like(s, x, M_PI_2), angle),
                negated(s, signed_as(s, size, y)));
}

static term arcsine(weft_scope *s, term z)
{
    return inverse_circular(s, z, true);
}

static term arccosine(weft_scope *s, term z)
{
    return inverse_circular(s, z, false);
}

static term area_sine(weft_scope *s, term z)
{
    return swapped(s, arcsine(s, swapped(s, z)));
}

static term area_cosine(weft_scope *s, term z)
{
    term angle = arccosine(s, z);
    return pair(s, absolute(s, im(angle)), signed_as(s, re(angle), im(z)));
}

static term area_tangent(weft_scope *s, term z)
{
    term x = absolute(s, re(z)), y = im(z), gap = minus(s, like(s, x, 1), x);
    term ratio = over(s, scaled(s, x, 4), fused(s, gap, gap, times(s, y, y)));
    /* Beside the pole the square of y may underflow. */
    term at_pole = minus(s, like(s, x, M_LN2), apply(s, WEFT_OP_LOG, absolute(s, y)));
    term real = choose(s, both(s, is_zero(s, gap), is_under(s, absolute(s, y), 0x1p-30)),
                       scaled(s, at_pole, 0.5), scaled(s, apply(s, WEFT_OP_LOG1P, ratio), 0.25));
    term angle =
        combine(s, WEFT_OP_ATAN2, scaled(s, y, 2), minus(s, like(s, x, 0), excess_over_one(s, z)));

    term half = modulus(s, scaled_parts(s, z, 0.5)), is_far = exceeds(s, half, 0x1p59);
    term far_real = over(s, over(s, scaled(s, x, 0.25), half), half);
    far_real = choose(s, is_infinite(s, half), like(s, x, 0), far_real);
    term far_angle = choose(s, is_nan(s, y), y, signed_as(s, like(s, x, M_PI_2), y));
    real = choose(s, is_zero(s, x), x, choose(s, is_far, far_real, real));
    return pair(s, signed_as(s, real, re(z)), choose(s, is_far, far_angle, scaled(s, angle, 0.5)));
}

static term arctangent(weft_scope *s, term z)
{
    return swapped(s, area_tangent(s, swapped(s, z)));
}

weft_complex_unary *weft_complex_function(weft_op op)
{
    static weft_complex_unary *const functions[WEFT_OP_COUNT] = {
        [WEFT_OP_NEG] = negative,
        [WEFT_OP_ABS] = modulus,
        [WEFT_OP_RINT] = nearest,
        [WEFT_OP_SQRT] = square_root,
        [WEFT_OP_EXP] = exponential,
        [WEFT_OP_EXP2] = exponential_2,
        [WEFT_OP_EXPM1] = exponential_minus_one,
        [WEFT_OP_LOG] = logarithm,
        [WEFT_OP_LOG2] = logarithm_2,
        [WEFT_OP_LOG10] = logarithm_10,
        [WEFT_OP_LOG1P] = logarithm_of_one_plus,
        [WEFT_OP_SIN] = sine,
        [WEFT_OP_COS] = cosine,
        [WEFT_OP_TAN] = tangent,
        [WEFT_OP_ASIN] = arcsine,
        [WEFT_OP_ACOS] = arccosine,
        [WEFT_OP_ATAN] = arctangent,
        [WEFT_OP_SINH] = hyperbolic_sine,
        [WEFT_OP_COSH] = hyperbolic_cosine,
        [WEFT_OP_TANH] = hyperbolic_tangent,
        [WEFT_OP_ASINH] = area_sine,
        [WEFT_OP_ACOSH] = area_cosine,
        [WEFT_OP_ATANH] = area_tangent,
    };
    return functions[op];
}
