/* The elementary functions' polynomials for f32. Written by scripts/math_coefficients.py. */
/* clang-format off */

/* (e^x - 1) / x.
 * From -0.3466 to 0.3466, with a weighted error of 2^-23.9. */
PACKET_TABLE T P_(exp_terms)[] = {
    0x1.ffffeep-1F, 0x1.fffdc2p-2F, 0x1.555d3cp-3F, 0x1.573b4ep-5F, 0x1.0ebf36p-7F};

PACKET_INLINE P P_(exp_series)(P x)
{
    PACKET_TERMS T *c = P_(exp_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (2^x - 1) / x.
 * From -0.5 to 0.5, with a weighted error of 2^-23.9. */
PACKET_TABLE T P_(exp2_terms)[] = {
    0x1.62e424p-1F, 0x1.ebf9b4p-3F, 0x1.c6baa2p-5F, 0x1.3cecb2p-7F, 0x1.5ab44cp-10F};

PACKET_INLINE P P_(exp2_series)(P x)
{
    PACKET_TERMS T *c = P_(exp2_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* ((e^2)^x - 1) / x.
 * From -0.1733 to 0.1733, with a weighted error of 2^-23.9. */
PACKET_TABLE T P_(exp_twice_terms)[] = {
    0x1.ffffeep+0F, 0x1.fffdc2p+0F, 0x1.555d3cp+0F, 0x1.573b4ep-1F, 0x1.0ebf36p-2F};

PACKET_INLINE P P_(exp_twice_series)(P x)
{
    PACKET_TERMS T *c = P_(exp_twice_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (e^x - 1 - x) / x^2.
 * From -0.3467 to 0.3467, with a weighted error of 2^-26.1. */
PACKET_TABLE T P_(exp_tail_terms)[] = {
    0x1.fffffep-2F, 0x1.5554b4p-3F, 0x1.5556f2p-5F, 0x1.12254p-7F, 0x1.6b9c5ap-10F};

PACKET_INLINE P P_(exp_tail_series)(P x)
{
    PACKET_TERMS T *c = P_(exp_tail_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (sinh(r) - r) / r^3, where x is r^2.
 * From 0 to 0.1202, with a weighted error of 2^-34.3. */
PACKET_TABLE T P_(sinh_terms)[] = {
    0x1.555556p-3F, 0x1.110fbep-7F, 0x1.a2e3a8p-13F};

PACKET_INLINE P P_(sinh_series)(P x)
{
    PACKET_TERMS T *c = P_(sinh_terms);
    P sum = P_(broadcast)(c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (cosh(r) - 1) / r^2, where x is r^2.
 * From 0 to 0.1202, with a weighted error of 2^-33.2. */
PACKET_TABLE T P_(cosh_terms)[] = {
    0x1p-1F, 0x1.5554e6p-5F, 0x1.6d4f14p-10F};

PACKET_INLINE P P_(cosh_series)(P x)
{
    PACKET_TERMS T *c = P_(cosh_terms);
    P sum = P_(broadcast)(c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (tanh(r) - r) / r^3, where x is r^2.
 * From 0 to 0.5625, with a weighted error of 2^-24.9. */
PACKET_TABLE T P_(tanh_terms)[] = {
    -0x1.5554a4p-2F, 0x1.10ed66p-3F, -0x1.b5604cp-5F, 0x1.423374p-6F, -0x1.3899bap-8F};

PACKET_INLINE P P_(tanh_series)(P x)
{
    PACKET_TERMS T *c = P_(tanh_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (log(1 + x) - x) / x^2.
 * From -0.2929 to 0.4142, with a weighted error of 2^-25.0. */
PACKET_TABLE T P_(log_terms)[] = {
    -0x1.fffffap-2F, 0x1.5556fp-2F, -0x1.0004a8p-2F, 0x1.98d39ep-3F, -0x1.535c4ap-3F,
    0x1.317ce6p-3F, -0x1.2504d6p-3F, 0x1.65ed72p-4F};

PACKET_INLINE P P_(log_series)(P x)
{
    PACKET_TERMS T *c = P_(log_terms);
    P square = x * x;
    P even = P_(broadcast)(c[6]);
    even = P_(horner)(even, square, c[4]);
    even = P_(horner)(even, square, c[2]);
    P odd = P_(broadcast)(c[7]);
    odd = P_(horner)(odd, square, c[5]);
    odd = P_(horner)(odd, square, c[3]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (atanh(s) - s - s^3 / 3) / s^5, where x is s^2.
 * From 0 to 0.02944, with a weighted error of 2^-36.8. */
PACKET_TABLE T P_(long_log_terms)[] = {
    0x1.999ap-3F, 0x1.24527cp-3F, 0x1.dfa28ep-4F};

PACKET_INLINE P P_(long_log_series)(P x)
{
    PACKET_TERMS T *c = P_(long_log_terms);
    P sum = P_(broadcast)(c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (1 + x)^(-1/3).
 * From -0.2929 to 0.4142, with a weighted error of 2^-17.4. */
PACKET_TABLE T P_(inverse_cbrt_terms)[] = {
    0x1.00004p+0F, -0x1.55425ep-2F, 0x1.c5d8e6p-3F, -0x1.681388p-3F, 0x1.4888cap-3F,
    -0x1.baa1aap-4F};

PACKET_INLINE P P_(inverse_cbrt_series)(P x)
{
    PACKET_TERMS T *c = P_(inverse_cbrt_terms);
    P sum = P_(broadcast)(c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (sin(r) - r) / r^3, where x is r^2.
 * From 0 to 0.6257, with a weighted error of 2^-27.8. */
PACKET_TABLE T P_(sin_terms)[] = {
    -0x1.555544p-3F, 0x1.1106c6p-7F, -0x1.991ba4p-13F};

PACKET_INLINE P P_(sin_series)(P x)
{
    PACKET_TERMS T *c = P_(sin_terms);
    P sum = P_(broadcast)(c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (cos(r) - 1) / r^2, where x is r^2.
 * From 0 to 0.6257, with a weighted error of 2^-24.8. */
PACKET_TABLE T P_(cos_terms)[] = {
    -0x1.ffffb6p-2F, 0x1.553ee4p-5F, -0x1.6456d4p-10F};

PACKET_INLINE P P_(cos_series)(P x)
{
    PACKET_TERMS T *c = P_(cos_terms);
    P sum = P_(broadcast)(c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (tan(r) - r) / r^3, where x is r^2.
 * From 0 to 0.6257, with a weighted error of 2^-25.6. */
PACKET_TABLE T P_(tan_terms)[] = {
    0x1.5554d2p-2F, 0x1.113062p-3F, 0x1.b5323p-5F, 0x1.92c9f8p-6F, 0x1.7822e6p-9F, 0x1.387266p-7F};

PACKET_INLINE P P_(tan_series)(P x)
{
    PACKET_TERMS T *c = P_(tan_terms);
    P sum = P_(broadcast)(c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (asin(r) - r) / r^3, where x is r^2.
 * From 0 to 0.25, with a weighted error of 2^-27.6. */
PACKET_TABLE T P_(asin_terms)[] = {
    0x1.5555c8p-3F, 0x1.330204p-4F, 0x1.747bcp-5F, 0x1.8c3df8p-6F, 0x1.595cbp-5F};

PACKET_INLINE P P_(asin_series)(P x)
{
    PACKET_TERMS T *c = P_(asin_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (atan(r) - r) / r^3, where x is r^2.
 * From 0 to 1, with a weighted error of 2^-25.8. */
PACKET_TABLE T P_(atan_terms)[] = {
    -0x1.5554dcp-2F, 0x1.9978ecp-3F, -0x1.230a94p-3F, 0x1.b4debp-4F, -0x1.3550dap-4F,
    0x1.61eebp-5F, -0x1.0c17d4p-6F, 0x1.7ea68cp-9F};

PACKET_INLINE P P_(atan_series)(P x)
{
    PACKET_TERMS T *c = P_(atan_terms);
    P square = x * x;
    P even = P_(broadcast)(c[6]);
    even = P_(horner)(even, square, c[4]);
    even = P_(horner)(even, square, c[2]);
    P odd = P_(broadcast)(c[7]);
    odd = P_(horner)(odd, square, c[5]);
    odd = P_(horner)(odd, square, c[3]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}
