/* The special functions' polynomials for f32. Written by scripts/math_coefficients.py. */
/* clang-format off */

/* erf(r) / r - 1, where x is r^2.
 * From 0 to 1, with a weighted error of 2^-29.4. */
PACKET_TABLE T P_(erf_terms)[] = {
    0x1.06eba8p-3F, -0x1.81273ep-2F, 0x1.ce2ce6p-4F, -0x1.b7f71ap-6F, 0x1.53f224p-8F,
    -0x1.a3515ep-11F, 0x1.4771f8p-14F};

PACKET_INLINE P P_(erf_series)(P x)
{
    PACKET_TERMS T *c = P_(erf_terms);
    P sum = P_(broadcast)(c[6]);
    sum = P_(horner)(sum, x, c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* log(erfc(1 + x)).
 * From 0 to 3, with a weighted error of 2^-26.8. */
PACKET_TABLE T P_(log_erfc_terms)[] = {
    -0x1.d97fcp+0F, -0x1.51c988p+1F, -0x1.afb43ep-1F, -0x1.520d4cp-5F, 0x1.36247p-7F,
    -0x1.87f8e4p-10F, 0x1.90d81ap-14F};

PACKET_INLINE P P_(log_erfc_series)(P x)
{
    PACKET_TERMS T *c = P_(log_erfc_terms);
    P sum = P_(broadcast)(c[6]);
    sum = P_(horner)(sum, x, c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* ((1 + 2a) exp(a^2) erfc(a) - 1) / v, where v is a / (a + 4) and x is v - 1/2.
 * From -0.5 to 0.2333, with a weighted error of 2^-25.7. */
PACKET_TABLE T P_(erfc_terms)[] = {
    0x1.dd2c8ep-2F, -0x1.7d8f12p+0F, 0x1.8d4e1ep+1F, -0x1.47951ap+2F, 0x1.c053f8p+2F,
    -0x1.00173cp+3F, 0x1.df2ccp+2F, -0x1.6af07cp+2F, 0x1.84bf6ap+1F, 0x1.a1cb3ep-1F};

PACKET_INLINE P P_(erfc_series)(P x)
{
    PACKET_TERMS T *c = P_(erfc_terms);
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

/* ndtri(p) / (2p - 1), where x is w - 3 and w is -log(4p (1 - p)).
 * From -3 to 3, with a weighted error of 2^-24.9. */
PACKET_TABLE T P_(ndtri_terms)[] = {
    0x1.25e47ap+1F, 0x1.5deb0ep-2F, -0x1.09e69p-7F, -0x1.35fb9p-10F, 0x1.210d1cp-12F,
    -0x1.2e1e3p-16F, -0x1.4697b8p-19F, 0x1.57beacp-21F, -0x1.292176p-25F, -0x1.15a6cep-27F,
    0x1.50892ep-30F};

PACKET_INLINE P P_(ndtri_series)(P x)
{
    PACKET_TERMS T *c = P_(ndtri_terms);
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

/* -ndtri(p) / sqrt(-log(p)), where x is (-log(p))^(-1/4) - 7/16.
 * From -0.1244 to 0.1692, with a weighted error of 2^-24.8. */
PACKET_TABLE T P_(ndtri_tail_terms)[] = {
    0x1.56636ep+0F, -0x1.2df444p-1F, -0x1.867d46p+0F, -0x1.4189a6p+0F, 0x1.556b2p-2F,
    0x1.c52e92p-3F, -0x1.596f86p-2F};

PACKET_INLINE P P_(ndtri_tail_series)(P x)
{
    PACKET_TERMS T *c = P_(ndtri_tail_terms);
    P sum = P_(broadcast)(c[6]);
    sum = P_(horner)(sum, x, c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* lgamma(2 + x) / (x (x + 1)).
 * From -1 to 1, with a weighted error of 2^-25.4. */
PACKET_TABLE T P_(lgamma_terms)[] = {
    0x1.b0ee6p-2F, -0x1.9ae64ap-4F, 0x1.0e0dd4p-5F, -0x1.95d44ap-7F, 0x1.472508p-8F,
    -0x1.138c7ap-9F, 0x1.eec20ap-11F, -0x1.bdd43cp-12F, 0x1.134246p-13F, -0x1.baa0ep-15F,
    0x1.46f204p-14F, -0x1.43f92p-15F};

PACKET_INLINE P P_(lgamma_series)(P x)
{
    PACKET_TERMS T *c = P_(lgamma_terms);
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

/* lgamma(a) - (a - 1/2) (log(a) - 1), where x is 1 / a.
 * From 0 to 0.3333, with a weighted error of 2^-26.9. */
PACKET_TABLE T P_(stirling_terms)[] = {
    0x1.acfdeep-2F, 0x1.556dc4p-4F, -0x1.48d22ep-13F, -0x1.3b43d8p-9F};

PACKET_INLINE P P_(stirling_series)(P x)
{
    PACKET_TERMS T *c = P_(stirling_terms);
    P sum = P_(broadcast)(c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* digamma(2 + x) / (2 + x - root).
 * From -1 to 1, with a weighted error of 2^-25.9. */
PACKET_TABLE T P_(digamma_terms)[] = {
    0x1.9213d4p-1F, -0x1.0aff26p-2F, 0x1.be7702p-4F, -0x1.95ec4ep-5F, 0x1.802d4ep-6F,
    -0x1.739a12p-7F, 0x1.6a3f92p-8F, -0x1.647242p-9F, 0x1.7eab64p-10F, -0x1.85128ep-11F,
    0x1.5c995ap-13F, -0x1.1dabd4p-14F, 0x1.ab3c02p-13F, -0x1.bfab86p-14F};

PACKET_INLINE P P_(digamma_series)(P x)
{
    PACKET_TERMS T *c = P_(digamma_terms);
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

/* (digamma(a) - log(a)) a, where x is 1 / a.
 * From 0 to 0.3333, with a weighted error of 2^-30.5. */
PACKET_TABLE T P_(far_digamma_terms)[] = {
    -0x1.00000ap-1F, -0x1.55493cp-4F, -0x1.4629d2p-13F, 0x1.30fb7p-7F, -0x1.89808ap-9F};

PACKET_INLINE P P_(far_digamma_series)(P x)
{
    PACKET_TERMS T *c = P_(far_digamma_terms);
    P sum = P_(broadcast)(c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}
