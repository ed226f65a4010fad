/* pow, cbrt and hypot. */

/* Turns |x|^y into x^y, and supplies C's results where y log |x| has no value. */
PACKET_OUTLINE P P_(pow_special)(P x, P y, P result)
{
    P size = P_(abs)(x), infinity = P_(infinity)(), halved = y * (T)0.5;
    MASK is_extreme = MASK_(or)(P_(equals)(size, 0), P_(eq)(size, infinity));
    P limit = P_(replace)(MASK_(xor)(P_(below)(size, 1), P_(below)(y, 0)), 0, infinity);
    result = P_(select)(MASK_(and)(is_extreme, P_(eq)(y, y)), limit, result);

    MASK is_whole = P_(eq)(P_(rint)(y), y);
    result = P_(replace)(MASK_(and)(P_(equals)(size, 1), is_whole), 1, result);
    MASK is_odd = MASK_(and)(is_whole, P_(ne)(P_(rint)(halved), halved));
    result = P_(select)(is_odd, P_(copysign)(result, x), result);
    MASK is_complex = MASK_(and)(P_(below)(x, 0), MASK_(not )(MASK_(or)(is_whole, is_extreme)));
    result = P_(select)(is_complex, P_(not_a_number)(), result);
    return P_(replace)(MASK_(or)(P_(equals)(x, 1), P_(equals)(y, 0)), 1, result);
}

PACKET_INLINE P P_(pow)(P x, P y)
{
    P_(long) logarithm = P_(long_log)(P_(abs)(x)), product = P_(exact_product)(y, logarithm.high);
    P_(power) e = P_(exp_in_parts)(product.high, P_(fma)(y, logarithm.low, product.low));
    P_(long) sum = P_(ordered_sum)(P_(broadcast)(1), e.head);
    P result = P_(scale)(sum.high + (sum.low + e.tail), e.shifted);
    if (P_(rarely)(MASK_(or)(P_(below)(x, 0), P_(ne)(result, result))))
        return P_(pow_special)(x, y, result);
    return result;
}

/* Writes |x| as 8^n m. Newton's method for m^(-1/3) needs no division. */
PACKET_INLINE P P_(cbrt)(P x)
{
    P_(octave) o = P_(split)(P_(abs)(x));
    P shifted = P_(shifted_exponent)(o.exponent, P_(third));
    P rest = P_(add_times)(o.exponent, -3, shifted - P_(exponent_shifter));
    P m = (o.fraction + (T)1) * P_(power_of_two)(rest + P_(exponent_shifter));

    /* The parabola through 2^(-rest/3), where rest is -1, 0 or 1. */
    P factor = P_(horner)(P_(horner)(P_(broadcast)(0.02681079F), rest, -0.23311026F), rest, 1);
    P inverse = P_(inverse_cbrt_series)(o.fraction) * factor;
#if BITS == 64
    P shortfall = P_(horner)(-m * inverse, inverse * inverse, 1);
    inverse = P_(fma)(shortfall, inverse * P_(third), inverse);
#endif
    P inverse_square = inverse * inverse, root = m * inverse_square;
    P_(long) square = P_(exact_product)(root, root);
    P residual = P_(fma)(-root, square.low, P_(fma)(-root, square.high, m));
    root = P_(fma)(residual, inverse_square * P_(third), root) * P_(power_of_two)(shifted);
    return P_(select)(P_(eq)(rest, rest), P_(copysign)(root, x), x);
}

PACKET_INLINE P P_(hypot)(P x, P y)
{
    const T far = PACKET_BY_WIDTH(BITS, 0x1p50F, 0x1p450);
    const T step = PACKET_BY_WIDTH(BITS, 0x1p90F, 0x1p700);
    x = P_(abs)(x);
    y = P_(abs)(y);
    /* A NaN in either operand goes to one of these. */
    P large = P_(greater)(x, y), small = P_(lesser)(y, x), one = P_(broadcast)(1);
    MASK is_huge = P_(above)(large, far), is_tiny = P_(below)(large, 1 / far);
    P scale = P_(replace)(is_huge, 1 / step, P_(replace)(is_tiny, step, one));
    P unscale = P_(replace)(is_huge, step, P_(replace)(is_tiny, 1 / step, one));
    large *= scale;
    small *= scale;
    P result = P_(sqrt)(P_(fma)(large, large, small * small)) * unscale, infinity = P_(infinity)();
    return P_(select)(MASK_(or)(P_(eq)(x, infinity), P_(eq)(y, infinity)), infinity, result);
}
