/* asin, acos, atan and atan2. Each result is up to two quarter turns and a smaller angle. */

/* quarters * pi/2 + r + r * square * series. The first sum takes a little less than pi/2, which
 * keeps it exact where it cancels, and out of a higher binade than the result's. */
PACKET_INLINE P P_(add_quarter_turns)(P quarters, P r, P square, P series)
{
    P tail = P_(fma)(r * square, series, quarters * P_(short_half_pi_low));
    return P_(add_times)(r, P_(short_half_pi), quarters) + tail;
}

/* Above 1/2, acos(x) is 2 asin(sqrt((1 - x) / 2)). */
PACKET_INLINE P P_(asin_square)(P x, MASK is_large)
{
    return P_(select)(is_large, P_(add_times)(P_(broadcast)(0.5F), -0.5F, P_(abs)(x)), x * x);
}

PACKET_INLINE P P_(asin)(P x)
{
    MASK is_large = P_(above)(P_(abs)(x), 0.5F);
    P square = P_(asin_square)(x, is_large), quarters = P_(replace)(is_large, 1, P_(broadcast)(0));
    P r = P_(select)(is_large, P_(sqrt)(square) * (T)-2, P_(abs)(x));
    P angle = P_(add_quarter_turns)(quarters, r, square, P_(asin_series)(square));
    return P_(flip_sign)(angle, P_(to_bits)(x));
}

PACKET_INLINE P P_(acos)(P x)
{
    MASK is_large = P_(above)(P_(abs)(x), 0.5F);
    P square = P_(asin_square)(x, is_large), one = P_(broadcast)(1), sign = P_(copysign)(one, x);
    P r = P_(select)(is_large, P_(sqrt)(square) * (sign + sign), -x);
    P quarters = P_(select)(is_large, one - sign, one);
    return P_(add_quarter_turns)(quarters, r, square, P_(asin_series)(square));
}

/* quarters * pi/2 + atan(slope), for a slope of at most 1, on the side of the axis where y is. */
PACKET_INLINE P P_(angle_of_slope)(P quarters, P slope, P y)
{
    P square = slope * slope;
    P angle = P_(add_quarter_turns)(quarters, slope, square, P_(atan_series)(square));
    return P_(flip_sign)(angle, P_(to_bits)(y));
}

PACKET_INLINE P P_(atan)(P x)
{
    P size = P_(abs)(x);
    MASK is_steep = P_(above)(size, 1);
    P slope = P_(select)(is_steep, (T)-1 / size, size);
    return P_(angle_of_slope)(P_(replace)(is_steep, 1, P_(broadcast)(0)), slope, x);
}

PACKET_INLINE P P_(atan2)(P y, P x)
{
    P rise = P_(abs)(y), run = P_(abs)(x), one = P_(broadcast)(1), sign = P_(copysign)(one, x);
    MASK is_steep = P_(lt)(run, rise);
    P slope = P_(select)(is_steep, -x, rise) / P_(select)(is_steep, rise, x);
    /* Two zeros lie along the x axis, and two infinities along a diagonal. */
    if (P_(rarely)(P_(ne)(slope, slope)))
        slope = P_(select)(P_(eq)(run, rise), P_(select)(P_(equals)(x, 0), x, sign), slope);
    return P_(angle_of_slope)(P_(select)(is_steep, one, one - sign), slope, y);
}
