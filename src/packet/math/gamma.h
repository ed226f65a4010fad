/* lgamma and digamma. Each has a polynomial from 1 to 3 with its zeros factored out, one step of
 * the recurrence below that, a series in 1 / x above it, and the reflection formula below 0. */

/* For a >= 0. Below 1, lgamma(a) is lgamma(a + 1) - log(a). */
PACKET_INLINE P P_(positive_lgamma)(P a)
{
    P_(long) logarithm = P_(long_log)(a);
    MASK is_small = P_(below)(a, 1);
    P from_one = P_(select)(is_small, a, a - (T)1), from_two = from_one - (T)1;
    P_(long) zeros = P_(exact_product)(from_one, from_two);
    P series = P_(lgamma_series)(from_two), zero = P_(broadcast)(0);
    P low = P_(fma)(zeros.low, series, P_(select)(is_small, -logarithm.low, zero));
    P near = P_(fma)(zeros.high, series, P_(select)(is_small, -logarithm.high, zero)) + low;

    P factor = a - (T)0.5, rest = P_(fma)(factor, logarithm.low, P_(stirling_series)((T)1 / a));
    P result = P_(select)(P_(below)(a, 3), near, P_(fma)(factor, logarithm.high - (T)1, rest));
    /* At 0 and at infinity, the logarithm has no value. */
    MASK is_pole = MASK_(or)(P_(equals)(a, 0), P_(eq)(a, P_(infinity)()));
    return P_(select)(is_pole, P_(infinity)(), result);
}

/* pi x, less its nearest multiple of pi. */
PACKET_INLINE P_(angle) P_(half_turns)(P x)
{
    P fraction = x - P_(rint)(x);
    P_(long) product = P_(exact_product)(fraction, P_(broadcast)(P_(pi)));
    P_(angle) angle = P_(reduce_near)(product.high);
    P low = P_(add_times)(product.low, P_(pi_low), fraction) + angle.rest.low;
    angle.rest = P_(exact_sum)(angle.rest.high, low);
    return angle;
}

/* Gamma(x) Gamma(-x) is -pi / (x sin(pi x)). For a tiny x, the two have the same size. */
PACKET_OUTLINE P P_(reflect_lgamma)(P x, P mirrored)
{
    P_(long) product = P_(exact_product)(-x, P_(abs)(P_(sine_of)(P_(half_turns)(x), 0)));
    P_(long) pi = {P_(broadcast)(P_(pi)), P_(broadcast)(P_(pi_low))};
    P_(long) ratio = P_(long_quotient)(product.high, pi), logarithm = P_(long_log)(ratio.high);
    P low = logarithm.low + P_(add_times)(ratio.low, 1 / P_(pi), product.low) / ratio.high;
    P_(long) sum = P_(exact_sum)(logarithm.high, mirrored);
    P reflected = -(sum.high + (sum.low + low));
    reflected = P_(select)(P_(eq)(x, P_(rint)(x)), P_(infinity)(), reflected);
    return P_(select)(P_(below)(x, -P_(negligible) * P_(negligible)), reflected, mirrored);
}

PACKET_INLINE P P_(lgamma)(P x)
{
    P result = P_(positive_lgamma)(P_(abs)(x));
    return P_(rarely)(P_(below)(x, 0)) ? P_(reflect_lgamma)(x, result) : result;
}

/* digamma(x) is digamma(1 - x) + pi tan(pi x + pi/2). */
PACKET_OUTLINE P P_(reflect_digamma)(P x, P mirrored)
{
    P_(angle) angle = P_(half_turns)(x);
    angle.quadrant += 1;
    P_(long) tangent = P_(tangent_of)(angle);
    P low = P_(add_times)(tangent.low * P_(pi), P_(pi_low), tangent.high);
    P reflected = P_(add_times)(mirrored, P_(pi), tangent.high) + low;
    reflected = P_(select)(P_(above)(x, -P_(negligible) * P_(negligible)), (T)-1 / x, reflected);
    reflected = P_(select)(P_(eq)(x, P_(rint)(x)), P_(not_a_number)(), reflected);
    return P_(select)(P_(below)(x, 0), reflected, mirrored);
}

/* Below 1, digamma(a) is digamma(a + 1) - 1 / a. */
PACKET_INLINE P P_(digamma)(P x)
{
    MASK is_negative = P_(below)(x, 0);
    P a = P_(select)(is_negative, (T)1 - x, x), inverse = (T)1 / a;
    MASK is_small = P_(below)(a, 1);
    P from_one = P_(select)(is_small, a, a - (T)1), series = P_(digamma_series)(from_one - (T)1);
    P step = P_(select)(is_small, -inverse, P_(broadcast)(0));
    P near = P_(fma)(from_one - (P_(digamma_root) - 1), series,
                     P_(add_times)(step, -P_(digamma_root_low), series));
    P far = P_(fma)(inverse, P_(far_digamma_series)(inverse), P_(log)(a));
    P result = P_(select)(P_(below)(a, 3), near, far);
    return P_(rarely)(is_negative) ? P_(reflect_digamma)(x, result) : result;
}
