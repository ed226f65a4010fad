/* sinh, cosh and tanh, and their inverses. */

/* (e^a + sign e^-a) / 2, for a >= 0. With a = n ln(2) + r, that is a multiple of cosh(r) plus one
 * of sinh(r), which needs no division. The work is at a quarter of the size, so as not to overflow
 * before the result does. */
PACKET_INLINE P P_(mean_of_exponentials)(P a, T sign)
{
    a = P_(at_most)(a, PACKET_BY_WIDTH(BITS, 90, 711));
    P shifted = P_(shifted_exponent)(a, P_(log2_e)), n = shifted - P_(exponent_shifter);
    P head = P_(add_times)(a, -P_(ln2), n), rest = n * -P_(ln2_low), r = head + rest,
      square = r * r;
    P rising = P_(power_of_two)(shifted - (T)3);
    P falling = P_(power_of_two)(P_(exponent_shifter) - 3 - P_(at_most)(n, 64)) * sign;
    P_(long) even = P_(ordered_sum)(rising, falling);
    P odd = rising - falling;
    P tail = P_(fma)(odd, P_(fma)(r * square, P_(sinh_series)(square), rest), even.low);
    tail = P_(fma)(even.high, square * P_(cosh_series)(square), tail);
    return (P_(fma)(odd, head, even.high) + tail) * (T)4;
}

PACKET_INLINE P P_(sinh)(P x)
{
    P a = P_(abs)(x), result = P_(flip_sign)(P_(mean_of_exponentials)(a, -1), P_(to_bits)(x));
    return P_(select)(P_(below)(a, P_(negligible)), x, result);
}

PACKET_INLINE P P_(cosh)(P x)
{
    return P_(mean_of_exponentials)(P_(abs)(x), 1);
}

/* A polynomial near zero, and 1 - 2 / (e^2a + 1) elsewhere. That quotient shrinks as n grows, and
 * so one part of ln(2) is enough. */
PACKET_INLINE P P_(tanh)(P x)
{
    const T shifter = P_(exponent_shifter) - 1;
    P a = P_(at_most)(P_(abs)(x), 20), square = a * a;
    P near = P_(fma)(a * square, P_(tanh_series)(square), a);
    P shifted = P_(add_times)(P_(broadcast)(shifter), 2 * P_(log2_e), a);
    P r = P_(add_times)(a, -P_(ln2) / 2, shifted - shifter);
    P power = P_(horner)(P_(exp_twice_series)(r), r, 1);
    P far = (T)1 - (T)1 / P_(horner)(power, P_(power_of_two)(shifted), 0.5F);
    return P_(flip_sign)(P_(select)(P_(below)(a, 0.75F), near, far), P_(to_bits)(x));
}

/* log(a + sqrt(a^2 + sign)). For a huge `a`, whose square could overflow, that is log(2a). */
PACKET_INLINE P P_(area)(P a, T sign)
{
    P_(long) square = P_(exact_product)(a, a);
    P_(long) sum = P_(exact_sum)(square.high, P_(broadcast)(sign));
    P low = sum.low + square.low, root = P_(sqrt)(sum.high + low);
    P residual = P_(fma)(-root, root, sum.high) + low;
    P_(long) total = P_(exact_sum)(a, root);
    total.low += residual / P_(at_least)(root + root, P_(negligible));

    MASK is_huge = P_(above)(a, 1 / P_(negligible));
    total.high = P_(select)(is_huge, a, total.high);
    total.low = P_(replace)(is_huge, 0, total.low);
    return P_(log_of_long)(total, P_(replace)(is_huge, 1, P_(broadcast)(0)));
}

PACKET_INLINE P P_(asinh)(P x)
{
    P a = P_(abs)(x);
    return P_(select)(P_(below)(a, P_(negligible)), x, P_(copysign)(P_(area)(a, 1), x));
}

PACKET_INLINE P P_(acosh)(P x)
{
    return P_(area)(P_(replace)(P_(below)(x, 1), 0, x), -1);
}

/* Half of log(1 + 2a / (1 - a)). */
PACKET_INLINE P P_(atanh)(P x)
{
    P a = P_(abs)(x), one = P_(broadcast)(1);
    P_(long) ratio = P_(long_quotient)(a + a, P_(ordered_sum)(one, -a));
    P_(long) sum = P_(exact_sum)(one, ratio.high);
    sum.low += ratio.low;
    return P_(copysign)(P_(log_of_long)(sum, P_(broadcast)(0)) * (T)0.5, x);
}
