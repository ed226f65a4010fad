/* exp, exp2, expm1 and sigmoid. Each writes its power as 2^n e^r, with r within ln(2)/2 of zero. */

/* An integer n is carried as n plus this, whose low bits are the exponent field of 2^n. */
PACKET_TABLE T P_(exponent_shifter) = PACKET_BY_WIDTH(BITS, 0x1.8p23F + 127, 0x1.8p52 + 1023);

/* The integer nearest to rate * x, shifted. */
PACKET_INLINE P P_(shifted_exponent)(P x, T rate)
{
    return P_(add_times)(P_(broadcast)(P_(exponent_shifter)), rate, x);
}

/* 2^n, which must be a normal number. */
PACKET_INLINE P P_(power_of_two)(P shifted)
{
    return P_(from_bits)(P_(to_bits)(shifted) << (int)P_(fraction_bits));
}

PACKET_OUTLINE P P_(scale_far)(P a, P n)
{
    MASK vanishes = P_(below)(n, -P_(bias) - P_(fraction_bits) - 2);
    MASK overflows = P_(above)(n, P_(bias) + 2);
    a = P_(replace)(vanishes, 0, P_(select)(overflows, P_(infinity)(), a));
    n = P_(replace)(MASK_(or)(vanishes, overflows), 0, n);
    P halved = P_(shifted_exponent)(n, 0.5F), rest = n - (halved - P_(exponent_shifter));
    return a * P_(power_of_two)(halved) * P_(power_of_two)(rest + P_(exponent_shifter));
}

/* a * 2^n, rounded once, for an `a` near 1. Where n is far out of range, `a` is ignored. */
PACKET_INLINE P P_(scale)(P a, P shifted)
{
    P n = shifted - P_(exponent_shifter);
    if (P_(rarely)(P_(above)(P_(abs)(n), P_(bias) - 1)))
        return P_(scale_far)(a, n);
    return a * P_(power_of_two)(shifted);
}

PACKET_INLINE P P_(exp)(P x)
{
    P shifted = P_(shifted_exponent)(x, P_(log2_e)), n = shifted - P_(exponent_shifter);
    P r = P_(add_times)(P_(add_times)(x, -P_(ln2), n), -P_(ln2_low), n);
    return P_(scale)(P_(horner)(P_(exp_series)(r), r, 1), shifted);
}

PACKET_INLINE P P_(exp2)(P x)
{
    P shifted = x + P_(exponent_shifter), r = x - (shifted - P_(exponent_shifter));
    return P_(scale)(P_(horner)(P_(exp2_series)(r), r, 1), shifted);
}

/* 2^n (1 + head + tail). The head is exact, so the sum is good to a small part of a last place. */
typedef struct {
    P shifted, head, tail;
} P_(power);

/* e^(x + low), for a `low` of a few of x's last places. */
PACKET_INLINE P_(power) P_(exp_in_parts)(P x, P low)
{
    P shifted = P_(shifted_exponent)(x, P_(log2_e)), n = shifted - P_(exponent_shifter);
    P head = P_(add_times)(x, -P_(ln2), n), rest = P_(add_times)(low, -P_(ln2_low), n);
    P r = head + rest;
    P_(power) power = {shifted, head, P_(fma)(r * r, P_(exp_tail_series)(r), rest)};
    return power;
}

PACKET_INLINE P P_(expm1)(P x)
{
    P limited = P_(at_most)(P_(at_least)(x, -40), PACKET_BY_WIDTH(BITS, 89, 710));
    P_(power) e = P_(exp_in_parts)(limited, P_(broadcast)(0));
    /* Halved, because 2^n overflows before the result does. */
    P scale = P_(power_of_two)(e.shifted - (T)1);
    P halved = P_(fma)(scale, e.tail, P_(fma)(scale, e.head, scale - (T)0.5));
    MASK is_tiny = P_(below)(P_(abs)(x), P_(negligible) * P_(negligible));
    return P_(select)(is_tiny, x, halved + halved);
}

PACKET_OUTLINE P P_(sigmoid_far)(P x, T limit, P result)
{
    return P_(select)(P_(below)(x, -limit), P_(exp)(x), result);
}

/* 1 / (1 + e^-x), with a denominator that is in effect rounded once. */
PACKET_INLINE P P_(sigmoid)(P x)
{
    const T limit = PACKET_BY_WIDTH(BITS, 87, 708);
    P_(power) e = P_(exp_in_parts)(P_(at_least)(-x, -40), P_(broadcast)(0));
    P scale = P_(power_of_two)(e.shifted);
    P_(long) base = P_(ordered_sum)(scale, P_(broadcast)(1));
    P result = (T)1 / (base.high + P_(fma)(scale, e.head, P_(fma)(scale, e.tail, base.low)));
    return P_(rarely)(P_(below)(x, -limit)) ? P_(sigmoid_far)(x, limit, result) : result;
}
