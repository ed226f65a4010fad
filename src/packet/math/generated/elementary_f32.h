/* Minimax polynomials for f32. Written by scripts/math_coefficients.py. */

/* (e^x - 1) / x.
 * From -0.3466 to 0.3466, with a weighted error of 2^-23.9. */
PACKET_INLINE P P_(exp_series)(P x)
{
    P sum = P_(broadcast)(0x1.0ebbbp-7F);
    sum = P_(horner)(sum, x, 0x1.573b9p-5F);
    sum = P_(horner)(sum, x, 0x1.555d42p-3F);
    sum = P_(horner)(sum, x, 0x1.fffdc2p-2F);
    sum = P_(horner)(sum, x, 0x1.ffffeep-1F);
    return sum;
}

/* (2^x - 1) / x.
 * From -0.5 to 0.5, with a weighted error of 2^-23.9. */
PACKET_INLINE P P_(exp2_series)(P x)
{
    P sum = P_(broadcast)(0x1.5aab98p-10F);
    sum = P_(horner)(sum, x, 0x1.3cec4cp-7F);
    sum = P_(horner)(sum, x, 0x1.c6babcp-5F);
    sum = P_(horner)(sum, x, 0x1.ebf9b6p-3F);
    sum = P_(horner)(sum, x, 0x1.62e424p-1F);
    return sum;
}

/* ((e^2)^x - 1) / x.
 * From -0.1733 to 0.1733, with a weighted error of 2^-23.9. */
PACKET_INLINE P P_(exp_twice_series)(P x)
{
    P sum = P_(broadcast)(0x1.0ebbbp-2F);
    sum = P_(horner)(sum, x, 0x1.573b9p-1F);
    sum = P_(horner)(sum, x, 0x1.555d42p+0F);
    sum = P_(horner)(sum, x, 0x1.fffdc2p+0F);
    sum = P_(horner)(sum, x, 0x1.ffffeep+0F);
    return sum;
}

/* (e^x - 1 - x) / x^2.
 * From -0.3467 to 0.3467, with a weighted error of 2^-26.1. */
PACKET_INLINE P P_(exp_tail_series)(P x)
{
    P sum = P_(broadcast)(0x1.6b9c6ep-10F);
    sum = P_(horner)(sum, x, 0x1.122546p-7F);
    sum = P_(horner)(sum, x, 0x1.5556f2p-5F);
    sum = P_(horner)(sum, x, 0x1.5554b4p-3F);
    sum = P_(horner)(sum, x, 0x1.fffffep-2F);
    return sum;
}

/* (sinh(r) - r) / r^3, where x is r^2.
 * From 0 to 0.1202, with a weighted error of 2^-34.3. */
PACKET_INLINE P P_(sinh_series)(P x)
{
    P sum = P_(broadcast)(0x1.a2e31p-13F);
    sum = P_(horner)(sum, x, 0x1.110fbep-7F);
    sum = P_(horner)(sum, x, 0x1.555556p-3F);
    return sum;
}

/* (cosh(r) - 1) / r^2, where x is r^2.
 * From 0 to 0.1202, with a weighted error of 2^-33.2. */
PACKET_INLINE P P_(cosh_series)(P x)
{
    P sum = P_(broadcast)(0x1.6d4f1p-10F);
    sum = P_(horner)(sum, x, 0x1.5554e6p-5F);
    sum = P_(horner)(sum, x, 0x1p-1F);
    return sum;
}

/* (tanh(r) - r) / r^3, where x is r^2.
 * From 0 to 0.5625, with a weighted error of 2^-24.9. */
PACKET_INLINE P P_(tanh_series)(P x)
{
    P sum = P_(broadcast)(-0x1.3899f8p-8F);
    sum = P_(horner)(sum, x, 0x1.42337ep-6F);
    sum = P_(horner)(sum, x, -0x1.b5604cp-5F);
    sum = P_(horner)(sum, x, 0x1.10ed66p-3F);
    sum = P_(horner)(sum, x, -0x1.5554a4p-2F);
    return sum;
}

/* (log(1 + x) - x) / x^2.
 * From -0.2929 to 0.4142, with a weighted error of 2^-25.0. */
PACKET_INLINE P P_(log_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(-0x1.250532p-3F);
    even = P_(horner)(even, square, -0x1.535c34p-3F);
    even = P_(horner)(even, square, -0x1.0004a8p-2F);
    P odd = P_(broadcast)(0x1.65efc4p-4F);
    odd = P_(horner)(odd, square, 0x1.317c9cp-3F);
    odd = P_(horner)(odd, square, 0x1.98d3a2p-3F);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, 0x1.5556fp-2F);
    sum = P_(horner)(sum, x, -0x1.fffffap-2F);
    return sum;
}

/* (atanh(s) - s - s^3 / 3) / s^5, where x is s^2.
 * From 0 to 0.02944, with a weighted error of 2^-36.8. */
PACKET_INLINE P P_(long_log_series)(P x)
{
    P sum = P_(broadcast)(0x1.dfa252p-4F);
    sum = P_(horner)(sum, x, 0x1.24527cp-3F);
    sum = P_(horner)(sum, x, 0x1.999ap-3F);
    return sum;
}

/* (1 + x)^(-1/3).
 * From -0.2929 to 0.4142, with a weighted error of 2^-17.4. */
PACKET_INLINE P P_(inverse_cbrt_series)(P x)
{
    P sum = P_(broadcast)(-0x1.ba9c02p-4F);
    sum = P_(horner)(sum, x, 0x1.48846ep-3F);
    sum = P_(horner)(sum, x, -0x1.681328p-3F);
    sum = P_(horner)(sum, x, 0x1.c5d97cp-3F);
    sum = P_(horner)(sum, x, -0x1.554264p-2F);
    sum = P_(horner)(sum, x, 0x1.00004p+0F);
    return sum;
}

/* (sin(r) - r) / r^3, where x is r^2.
 * From 0 to 0.6257, with a weighted error of 2^-27.8. */
PACKET_INLINE P P_(sin_series)(P x)
{
    P sum = P_(broadcast)(-0x1.991c2ap-13F);
    sum = P_(horner)(sum, x, 0x1.1106c6p-7F);
    sum = P_(horner)(sum, x, -0x1.555544p-3F);
    return sum;
}

/* (cos(r) - 1) / r^2, where x is r^2.
 * From 0 to 0.6257, with a weighted error of 2^-24.8. */
PACKET_INLINE P P_(cos_series)(P x)
{
    P sum = P_(broadcast)(-0x1.6456bcp-10F);
    sum = P_(horner)(sum, x, 0x1.553ee4p-5F);
    sum = P_(horner)(sum, x, -0x1.ffffb6p-2F);
    return sum;
}

/* (tan(r) - r) / r^3, where x is r^2.
 * From 0 to 0.6257, with a weighted error of 2^-25.6. */
PACKET_INLINE P P_(tan_series)(P x)
{
    P sum = P_(broadcast)(0x1.387274p-7F);
    sum = P_(horner)(sum, x, 0x1.782258p-9F);
    sum = P_(horner)(sum, x, 0x1.92ca02p-6F);
    sum = P_(horner)(sum, x, 0x1.b5323p-5F);
    sum = P_(horner)(sum, x, 0x1.113062p-3F);
    sum = P_(horner)(sum, x, 0x1.5554d2p-2F);
    return sum;
}

/* (asin(r) - r) / r^3, where x is r^2.
 * From 0 to 0.25, with a weighted error of 2^-27.6. */
PACKET_INLINE P P_(asin_series)(P x)
{
    P sum = P_(broadcast)(0x1.595c72p-5F);
    sum = P_(horner)(sum, x, 0x1.8c3e48p-6F);
    sum = P_(horner)(sum, x, 0x1.747bb8p-5F);
    sum = P_(horner)(sum, x, 0x1.330204p-4F);
    sum = P_(horner)(sum, x, 0x1.5555c8p-3F);
    return sum;
}

/* (atan(r) - r) / r^3, where x is r^2.
 * From 0 to 1, with a weighted error of 2^-25.8. */
PACKET_INLINE P P_(atan_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(-0x1.0c17d4p-6F);
    even = P_(horner)(even, square, -0x1.3550dap-4F);
    even = P_(horner)(even, square, -0x1.230a94p-3F);
    P odd = P_(broadcast)(0x1.7ea694p-9F);
    odd = P_(horner)(odd, square, 0x1.61eebp-5F);
    odd = P_(horner)(odd, square, 0x1.b4debp-4F);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, 0x1.9978ecp-3F);
    sum = P_(horner)(sum, x, -0x1.5554dcp-2F);
    return sum;
}
