/* The elementary functions' polynomials for f64. Written by scripts/math_coefficients.py. */
/* clang-format off */

/* (e^x - 1) / x.
 * From -0.3466 to 0.3466, with a weighted error of 2^-58.3. */
PACKET_WIDE_CONSTANT T P_(exp_terms)[] = {
    0x1p+0, 0x1.0000000000007p-1, 0x1.55555555554d2p-3, 0x1.5555555551309p-5,
    0x1.1111111130ae5p-7, 0x1.6c16c1825c5f5p-10, 0x1.a01a00fe0f5efp-13, 0x1.a0199e17a2ba5p-16,
    0x1.71df81150a612p-19, 0x1.28aa3f049bc1cp-22, 0x1.acf739954f3fcp-26};

PACKET_INLINE P P_(exp_series)(P x)
{
    PACKET_TERMS T *c = P_(exp_terms);
    P square = x * x;
    P even = P_(broadcast)(c[10]);
    even = P_(horner)(even, square, c[8]);
    even = P_(horner)(even, square, c[6]);
    even = P_(horner)(even, square, c[4]);
    even = P_(horner)(even, square, c[2]);
    P odd = P_(broadcast)(c[9]);
    odd = P_(horner)(odd, square, c[7]);
    odd = P_(horner)(odd, square, c[5]);
    odd = P_(horner)(odd, square, c[3]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (2^x - 1) / x.
 * From -0.5 to 0.5, with a weighted error of 2^-58.2. */
PACKET_WIDE_CONSTANT T P_(exp2_terms)[] = {
    0x1.62e42fefa39fp-1, 0x1.ebfbdff82c59dp-3, 0x1.c6b08d7049d84p-5, 0x1.3b2ab6fba12eap-7,
    0x1.5d87fe792297p-10, 0x1.4309130b9383bp-13, 0x1.ffcbfa62fd8a2p-17, 0x1.62bfcf280554bp-20,
    0x1.b528b538784e6p-24, 0x1.e60f4b51a0dcfp-28, 0x1.e4b8f448e6cecp-32};

PACKET_INLINE P P_(exp2_series)(P x)
{
    PACKET_TERMS T *c = P_(exp2_terms);
    P square = x * x;
    P even = P_(broadcast)(c[10]);
    even = P_(horner)(even, square, c[8]);
    even = P_(horner)(even, square, c[6]);
    even = P_(horner)(even, square, c[4]);
    even = P_(horner)(even, square, c[2]);
    P odd = P_(broadcast)(c[9]);
    odd = P_(horner)(odd, square, c[7]);
    odd = P_(horner)(odd, square, c[5]);
    odd = P_(horner)(odd, square, c[3]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* ((e^2)^x - 1) / x.
 * From -0.1733 to 0.1733, with a weighted error of 2^-58.3. */
PACKET_WIDE_CONSTANT T P_(exp_twice_terms)[] = {
    0x1p+1, 0x1.0000000000007p+1, 0x1.55555555554d2p+0, 0x1.5555555551309p-1,
    0x1.1111111130ae5p-2, 0x1.6c16c1825c5f5p-4, 0x1.a01a00fe0f5efp-6, 0x1.a0199e17a2ba5p-8,
    0x1.71df81150a612p-10, 0x1.28aa3f049bc1cp-12, 0x1.acf739954f3fcp-15};

PACKET_INLINE P P_(exp_twice_series)(P x)
{
    PACKET_TERMS T *c = P_(exp_twice_terms);
    P square = x * x;
    P even = P_(broadcast)(c[10]);
    even = P_(horner)(even, square, c[8]);
    even = P_(horner)(even, square, c[6]);
    even = P_(horner)(even, square, c[4]);
    even = P_(horner)(even, square, c[2]);
    P odd = P_(broadcast)(c[9]);
    odd = P_(horner)(odd, square, c[7]);
    odd = P_(horner)(odd, square, c[5]);
    odd = P_(horner)(odd, square, c[3]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (e^x - 1 - x) / x^2.
 * From -0.3467 to 0.3467, with a weighted error of 2^-55.6. */
PACKET_WIDE_CONSTANT T P_(exp_tail_terms)[] = {
    0x1.0000000000005p-1, 0x1.555555555554ep-3, 0x1.555555555225cp-5, 0x1.1111111115135p-7,
    0x1.6c16c17ecf416p-10, 0x1.a01a0185f4ecfp-13, 0x1.a019a7b5ba96bp-16, 0x1.71de68dce552cp-19,
    0x1.28a1904c56d08p-22, 0x1.ae957f6fe0664p-26};

PACKET_INLINE P P_(exp_tail_series)(P x)
{
    PACKET_TERMS T *c = P_(exp_tail_terms);
    P square = x * x;
    P even = P_(broadcast)(c[8]);
    even = P_(horner)(even, square, c[6]);
    even = P_(horner)(even, square, c[4]);
    even = P_(horner)(even, square, c[2]);
    P odd = P_(broadcast)(c[9]);
    odd = P_(horner)(odd, square, c[7]);
    odd = P_(horner)(odd, square, c[5]);
    odd = P_(horner)(odd, square, c[3]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (sinh(r) - r) / r^3, where x is r^2.
 * From 0 to 0.1202, with a weighted error of 2^-61.7. */
PACKET_WIDE_CONSTANT T P_(sinh_terms)[] = {
    0x1.5555555555559p-3, 0x1.111111110f624p-7, 0x1.a01a01b024d88p-13, 0x1.71ddf79ec15e1p-19,
    0x1.af601b14fb66p-26};

PACKET_INLINE P P_(sinh_series)(P x)
{
    PACKET_TERMS T *c = P_(sinh_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (cosh(r) - 1) / r^2, where x is r^2.
 * From 0 to 0.1202, with a weighted error of 2^-58.0. */
PACKET_WIDE_CONSTANT T P_(cosh_terms)[] = {
    0x1.000000000000cp-1, 0x1.555555554fd67p-5, 0x1.6c16c1863dfc3p-10, 0x1.a01995002e73ep-16,
    0x1.28b1bd426cef8p-22};

PACKET_INLINE P P_(cosh_series)(P x)
{
    PACKET_TERMS T *c = P_(cosh_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (tanh(r) - r) / r^3, where x is r^2.
 * From 0 to 0.5625, with a weighted error of 2^-54.9. */
PACKET_WIDE_CONSTANT T P_(tanh_terms)[] = {
    -0x1.555555555549p-2, 0x1.111111110556cp-3, -0x1.ba1ba1b24f2c9p-5, 0x1.664f4734d9778p-6,
    -0x1.226e148513e27p-7, 0x1.d6cfae38fb537p-9, -0x1.7d76a4f88ca33p-10, 0x1.340a498b78d82p-11,
    -0x1.e7ee655184864p-13, 0x1.658a1b55a17ep-14, -0x1.a1636a6db68e8p-16, 0x1.1158a37394407p-18};

PACKET_INLINE P P_(tanh_series)(P x)
{
    PACKET_TERMS T *c = P_(tanh_terms);
    P square = x * x;
    P even = P_(broadcast)(c[11]);
    even = P_(horner)(even, square, c[9]);
    even = P_(horner)(even, square, c[7]);
    even = P_(horner)(even, square, c[5]);
    even = P_(horner)(even, square, c[3]);
    P odd = P_(broadcast)(c[10]);
    odd = P_(horner)(odd, square, c[8]);
    odd = P_(horner)(odd, square, c[6]);
    odd = P_(horner)(odd, square, c[4]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* 2 (atanh(s) - s) / s^3, where x is s^2.
 * From 0 to 0.02944, with a weighted error of 2^-59.5. */
PACKET_WIDE_CONSTANT T P_(log_terms)[] = {
    0x1.5555555555592p-1, 0x1.999999997ff1ap-2, 0x1.24924941e1382p-2, 0x1.c71c52146dce3p-3,
    0x1.74663ce6f627bp-3, 0x1.39a1e9777b2bfp-3, 0x1.2f03b3286d85bp-3};

PACKET_INLINE P P_(log_series)(P x)
{
    PACKET_TERMS T *c = P_(log_terms);
    P sum = P_(broadcast)(c[6]);
    sum = P_(horner)(sum, x, c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (atanh(s) - s - s^3 / 3) / s^5, where x is s^2.
 * From 0 to 0.02944, with a weighted error of 2^-66.3. */
PACKET_WIDE_CONSTANT T P_(long_log_terms)[] = {
    0x1.9999999999b3p-3, 0x1.2492492457d6fp-3, 0x1.c71c722d64607p-4, 0x1.745ce9e41e326p-4,
    0x1.3b1eebe6078fp-4, 0x1.0f7fed0e2935dp-4, 0x1.0e428bf689921p-4};

PACKET_INLINE P P_(long_log_series)(P x)
{
    PACKET_TERMS T *c = P_(long_log_terms);
    P sum = P_(broadcast)(c[6]);
    sum = P_(horner)(sum, x, c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (1 + x)^(-1/3).
 * From -0.2929 to 0.4142, with a weighted error of 2^-17.4. */
PACKET_WIDE_CONSTANT T P_(inverse_cbrt_terms)[] = {
    0x1.0000408a5275cp+0, -0x1.55425dcb19e69p-2, 0x1.c5d8e5af66091p-3, -0x1.6813881d55745p-3,
    0x1.4888ca4325916p-3, -0x1.baa1a97752ad5p-4};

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
 * From 0 to 0.6169, with a weighted error of 2^-57.9. */
PACKET_WIDE_CONSTANT T P_(sin_terms)[] = {
    -0x1.5555555555548p-3, 0x1.111111110f73p-7, -0x1.a01a019be921ap-13, 0x1.71de35552b9a1p-19,
    -0x1.ae5e4b842c971p-26, 0x1.5d8b55a96db4cp-33};

PACKET_INLINE P P_(sin_series)(P x)
{
    PACKET_TERMS T *c = P_(sin_terms);
    P sum = P_(broadcast)(c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (cos(r) - 1) / r^2, where x is r^2.
 * From 0 to 0.6169, with a weighted error of 2^-54.1. */
PACKET_WIDE_CONSTANT T P_(cos_terms)[] = {
    -0x1.fffffffffffa3p-2, 0x1.555555554f988p-5, -0x1.6c16c1648d3c5p-10, 0x1.a019f885ff25p-16,
    -0x1.27df6ca9897b8p-22, 0x1.1b962825df471p-29};

PACKET_INLINE P P_(cos_series)(P x)
{
    PACKET_TERMS T *c = P_(cos_terms);
    P sum = P_(broadcast)(c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (tan(r) - r) / r^3, where x is r^2.
 * From 0 to 0.6169, with a weighted error of 2^-56.2. */
PACKET_WIDE_CONSTANT T P_(tan_terms)[] = {
    0x1.55555555554f2p-2, 0x1.11111111182c6p-3, 0x1.ba1ba1b46c2adp-5, 0x1.664f49a849957p-6,
    0x1.226e125e4fd03p-7, 0x1.d6d9332d8d3d5p-9, 0x1.7d5b6322b9bfdp-10, 0x1.37fa53c27617fp-11,
    0x1.d273594dfa7ccp-13, 0x1.1e23bc1c7c7cep-13, -0x1.b8bb5a5fdacebp-16, 0x1.76beb099e1bccp-14,
    -0x1.77f9590fc6786p-15, 0x1.5dcc78424f686p-16};

PACKET_INLINE P P_(tan_series)(P x)
{
    PACKET_TERMS T *c = P_(tan_terms);
    P square = x * x;
    P even = P_(broadcast)(c[13]);
    even = P_(horner)(even, square, c[11]);
    even = P_(horner)(even, square, c[9]);
    even = P_(horner)(even, square, c[7]);
    even = P_(horner)(even, square, c[5]);
    even = P_(horner)(even, square, c[3]);
    P odd = P_(broadcast)(c[12]);
    odd = P_(horner)(odd, square, c[10]);
    odd = P_(horner)(odd, square, c[8]);
    odd = P_(horner)(odd, square, c[6]);
    odd = P_(horner)(odd, square, c[4]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (asin(r) - r) / r^3, where x is r^2.
 * From 0 to 0.25, with a weighted error of 2^-55.9. */
PACKET_WIDE_CONSTANT T P_(asin_terms)[] = {
    0x1.555555555539p-3, 0x1.333333336e831p-4, 0x1.6db6db4278326p-5, 0x1.f1c72c39d2d0cp-6,
    0x1.6e89f428f0373p-6, 0x1.1c6be328803e1p-6, 0x1.c6fda17779c35p-7, 0x1.8ec3ddefec09p-7,
    0x1.abc75555ea1eap-8, 0x1.3ffa69c5c672bp-6, -0x1.09dc8ca6f6859p-6, 0x1.0570c243eee81p-5};

PACKET_INLINE P P_(asin_series)(P x)
{
    PACKET_TERMS T *c = P_(asin_terms);
    P square = x * x;
    P even = P_(broadcast)(c[11]);
    even = P_(horner)(even, square, c[9]);
    even = P_(horner)(even, square, c[7]);
    even = P_(horner)(even, square, c[5]);
    even = P_(horner)(even, square, c[3]);
    P odd = P_(broadcast)(c[10]);
    odd = P_(horner)(odd, square, c[8]);
    odd = P_(horner)(odd, square, c[6]);
    odd = P_(horner)(odd, square, c[4]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (atan(r) - r) / r^3, where x is r^2.
 * From 0 to 1, with a weighted error of 2^-57.6. */
PACKET_WIDE_CONSTANT T P_(atan_terms)[] = {
    -0x1.5555555555526p-2, 0x1.99999999955b2p-3, -0x1.249249237f4fdp-3, 0x1.c71c717fcdc6bp-4,
    -0x1.745d11ae5af41p-4, 0x1.3b1366992c757p-4, -0x1.110e51204e499p-4, 0x1.e1bba62b85517p-5,
    -0x1.ae5e71dbcf335p-5, 0x1.82dad54150324p-5, -0x1.59a3fa8d36407p-5, 0x1.2c2e563a0c4a1p-5,
    -0x1.e9fa00b1e5878p-6, 0x1.683cc248c5476p-6, -0x1.c78fce5ff1a72p-7, 0x1.d7b93bf46bb08p-8,
    -0x1.7a39c12404c9bp-9, 0x1.b3fb186f90e27p-11, -0x1.3f36a1894edccp-13, 0x1.bbee40b92c4ddp-17};

PACKET_INLINE P P_(atan_series)(P x)
{
    PACKET_TERMS T *c = P_(atan_terms);
    P square = x * x;
    P even = P_(broadcast)(c[19]);
    even = P_(horner)(even, square, c[17]);
    even = P_(horner)(even, square, c[15]);
    even = P_(horner)(even, square, c[13]);
    even = P_(horner)(even, square, c[11]);
    even = P_(horner)(even, square, c[9]);
    even = P_(horner)(even, square, c[7]);
    even = P_(horner)(even, square, c[5]);
    P odd = P_(broadcast)(c[18]);
    odd = P_(horner)(odd, square, c[16]);
    odd = P_(horner)(odd, square, c[14]);
    odd = P_(horner)(odd, square, c[12]);
    odd = P_(horner)(odd, square, c[10]);
    odd = P_(horner)(odd, square, c[8]);
    odd = P_(horner)(odd, square, c[6]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}
