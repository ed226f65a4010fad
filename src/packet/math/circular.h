/* sin, cos and tan. Each takes whole quarter turns from its argument, leaving at most pi/4. */

/* The low two bits of `quadrant` count the quarter turns. Only tan needs the rest's low part. */
typedef struct {
    UINT quadrant;
    P_(long) rest;
} P_(angle);

/* Up to here, three parts of pi/2 are enough. */
PACKET_TABLE T P_(near_angle_limit) = PACKET_BY_WIDTH(BITS, 0x1p17F, 0x1p30);

/* Cody and Waite's reduction. Its first step is exact, and its parts keep the sign of a zero. */
PACKET_INLINE P_(angle) P_(reduce_near)(P x)
{
    P shifted = P_(add_times)(P_(broadcast)(P_(shifter)), P_(two_over_pi), x);
    P n = shifted - P_(shifter), first = P_(add_times)(x, -P_(half_pi_part1), n);
    P rest = P_(add_times)(P_(add_times)(first, -P_(half_pi_part2), n), -P_(half_pi_part3), n);

    P_(long) part = P_(exact_product)(n, P_(broadcast)(P_(half_pi_part2)));
    P_(long) second = P_(ordered_sum)(first, -part.high);
    P excess = P_(add_times)(rest - second.high - second.low + part.low, P_(half_pi_part3), n);
    P_(angle) angle = {P_(to_bits)(shifted), {rest, -excess}};
    return angle;
}

#if LANES == 1
PACKET_INLINE u64 P_(upper_product)(u64 a, u64 b)
{
    u64 a_low = (u32)a, b_low = (u32)b;
    u64 middle = (a >> 32) * b_low + (a_low * b_low >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((a_low * (b >> 32) + (u32)middle) >> 32);
}

/* The 64 digits of 2/pi that start at a bit of the table. */
PACKET_INLINE u64 P_(two_over_pi_at)(unsigned bit)
{
    return P_(two_over_pi_digits)[bit / 64] << bit % 64 |
           P_(two_over_pi_digits)[bit / 64 + 1] >> 1 >> (63 - bit % 64);
}

/* Payne and Hanek's reduction, of a large finite x. Its significand multiplies 192 digits of 2/pi.
 * Those before them give whole turns, and those after them are too small to matter. */
PACKET_INLINE P_(angle) P_(reduce_far)(T x)
{
    const u64 unit = (u64)1 << P_(fraction_bits), quarter_pi = 0xc90fdaa22168c235;
    u64 bits = P_(to_bits)(P_(abs)(x)), significand = bits % unit + unit;
    unsigned bit = (unsigned)(bits / unit) - P_(bias) - P_(fraction_bits) + 62;
    u64 middle = P_(two_over_pi_at)(bit + 64);
    u64 carried = P_(upper_product)(significand, P_(two_over_pi_at)(bit + 128));
    u64 low = significand * middle + carried;
    u64 high = significand * P_(two_over_pi_at)(bit) + P_(upper_product)(significand, middle) +
               (low < carried);

    /* Two bits of quadrant lead a fraction, which counts back from the next if it is over half. */
    u64 back = 0 - (high >> 61 & 1), quadrant = (high >> 62) - back;
    high = (high << 2 | low >> 62) ^ back;
    low = low << 2 ^ back;
    T scale = (back != 0) == (x < 0) ? 0x1p-63F : -0x1p-63F;
    for (; !(high >> 62); low <<= 1) {
        high = high << 1 | low >> 63;
        scale /= 2;
    }
    i64 digits = (i64)P_(upper_product)(high, quarter_pi);
    T rest = (T)digits;
    P_(angle)
    angle = {(UINT)(x < 0 ? 0 - quadrant : quadrant),
             {rest * scale, (T)(digits - (i64)rest) * scale}};
    return angle;
}
#endif

/* The sine of an angle and some more quarter turns. */
PACKET_INLINE P P_(sine_of)(P_(angle) angle, u32 quarters)
{
    UINT quadrant = angle.quadrant + quarters;
    P r = angle.rest.high, square = r * r;
    /* Adding zero keeps the sine of -0 negative, and costs no more than the product alone. */
    P sine = P_(fma)(r, P_(horner)(P_(sin_series)(square), square, 0), r);
    P cosine = P_(horner)(P_(cos_series)(square), square, 1);
    MASK is_even = UINT_(eq)(quadrant & 1, UINT_(broadcast)(0));
    return P_(flip_sign)(P_(select)(is_even, sine, cosine), quadrant << (BITS - 2));
}

/* The high part is the tangent, rounded. */
PACKET_INLINE P_(long) P_(tangent_of)(P_(angle) angle)
{
    P r = angle.rest.high, low = angle.rest.low, square = r * r;
    P tail = P_(fma)(r * square, P_(tan_series)(square), P_(fma)(low, square, low));
    P_(long) tangent = P_(ordered_sum)(r, tail);
    P_(long) cotangent = P_(long_quotient)(P_(broadcast)(-1), tangent);
    MASK is_even = UINT_(eq)(angle.quadrant & 1, UINT_(broadcast)(0));
    cotangent = P_(ordered_sum)(cotangent.high, cotangent.low);
    tangent.high = P_(select)(is_even, tangent.high, cotangent.high);
    tangent.low = P_(select)(is_even, tangent.low, cotangent.low);
    return tangent;
}

/* Replaces the results of the lanes that are past the limit. */
PACKET_OUTLINE P P_(sine_far)(P x, u32 quarters, P result)
{
    for (int i = 0; i < LANES; i++) {
        T a = P_(lane)(x, i);
        if (ONE_(abs)(a) > P_(near_angle_limit) && a * 0 == 0)
            result = P_(set_lane)(result, i, ONE_(sine_of)(ONE_(reduce_far)(a), quarters));
    }
    return result;
}

PACKET_OUTLINE P P_(tangent_far)(P x, P result)
{
    for (int i = 0; i < LANES; i++) {
        T a = P_(lane)(x, i);
        if (ONE_(abs)(a) > P_(near_angle_limit) && a * 0 == 0)
            result = P_(set_lane)(result, i, ONE_(tangent_of)(ONE_(reduce_far)(a)).high);
    }
    return result;
}

PACKET_INLINE packet_bool P_(has_far_angle)(P x)
{
    return P_(rarely)(P_(above)(P_(abs)(x), P_(near_angle_limit)));
}

/* The branch comes last, so that the sine and cosine of one angle share all that precedes it. */
PACKET_INLINE P P_(sin)(P x)
{
    P result = P_(sine_of)(P_(reduce_near)(x), 0);
    return P_(has_far_angle)(x) ? P_(sine_far)(x, 0, result) : result;
}

PACKET_INLINE P P_(cos)(P x)
{
    P result = P_(sine_of)(P_(reduce_near)(x), 1);
    return P_(has_far_angle)(x) ? P_(sine_far)(x, 1, result) : result;
}

PACKET_INLINE P P_(tan)(P x)
{
    P result = P_(tangent_of)(P_(reduce_near)(x)).high;
    return P_(has_far_angle)(x) ? P_(tangent_far)(x, result) : result;
}
