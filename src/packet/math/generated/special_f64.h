/* The special functions' polynomials for f64. Written by scripts/math_coefficients.py. */
/* clang-format off */

/* erf(r) / r - 1, where x is r^2.
 * From 0 to 1, with a weighted error of 2^-56.0. */
PACKET_WIDE_CONSTANT T P_(erf_terms)[] = {
    0x1.06eba8214db68p-3, -0x1.812746b03799dp-2, 0x1.ce2f21a03f8b8p-4, -0x1.b82ce311a972cp-6,
    0x1.565bcceed7944p-8, -0x1.c02daeb658b72p-11, 0x1.f9a2969bc2b1ep-14, -0x1.f4c82cdfae7c3p-17,
    0x1.b96b3acd3179fp-20, -0x1.5b8b89a0ed1d5p-23, 0x1.d3d607ec14f94p-27, -0x1.a22299a18739bp-31};

PACKET_INLINE P P_(erf_series)(P x)
{
    PACKET_TERMS T *c = P_(erf_terms);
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

/* log(erfc(1 + x)).
 * From 0 to 5, with a weighted error of 2^-56.9. */
PACKET_WIDE_CONSTANT T P_(log_erfc_terms)[] = {
    -0x1.d97fbf27aa2a1p+0, -0x1.51c9b0006c228p+1, -0x1.afabc11a2a922p-1, -0x1.5477f09a1215fp-5,
    0x1.48c9d38a244d9p-7, -0x1.033f5ac5c20fap-9, 0x1.f1b0683a6d8cdp-13, 0x1.b92c5bb437bfcp-16,
    -0x1.c8517848a99abp-16, 0x1.448515757a974p-17, -0x1.1e358db8a2d3p-19, 0x1.b932c29e86061p-23,
    0x1.ee2c4ce09dff1p-25, -0x1.1cc9df9f5c95dp-25, 0x1.220ba5665491dp-27, -0x1.662acb6cf2534p-30,
    0x1.0221154c9471dp-33, -0x1.4f12eea2f7d69p-38};

PACKET_INLINE P P_(log_erfc_series)(P x)
{
    PACKET_TERMS T *c = P_(log_erfc_terms);
    P square = x * x;
    P even = P_(broadcast)(c[16]);
    even = P_(horner)(even, square, c[14]);
    even = P_(horner)(even, square, c[12]);
    even = P_(horner)(even, square, c[10]);
    even = P_(horner)(even, square, c[8]);
    even = P_(horner)(even, square, c[6]);
    even = P_(horner)(even, square, c[4]);
    P odd = P_(broadcast)(c[17]);
    odd = P_(horner)(odd, square, c[15]);
    odd = P_(horner)(odd, square, c[13]);
    odd = P_(horner)(odd, square, c[11]);
    odd = P_(horner)(odd, square, c[9]);
    odd = P_(horner)(odd, square, c[7]);
    odd = P_(horner)(odd, square, c[5]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* ((1 + 2a) exp(a^2) erfc(a) - 1) / v, where v is a / (a + 4) and x is v - 1/2.
 * From -0.5 to 0.375, with a weighted error of 2^-56.1. */
PACKET_WIDE_CONSTANT T P_(erfc_terms)[] = {
    0x1.dd2c8b74febf6p-2, -0x1.7d8f1c4524746p+0, 0x1.8d4ecb405c60ep+1, -0x1.47938f4c72eb4p+2,
    0x1.c0398cb6f148ep+2, -0x1.00428c8ff4142p+3, 0x1.e1a956432e2b9p+2, -0x1.625ed0930095cp+2,
    0x1.63f2604564cf9p+1, -0x1.a2beea69f99fbp-2, -0x1.77d653a7cb213p-1, 0x1.4dce1e78b14aep-1,
    -0x1.1ed59393b3827p-4, -0x1.09fed1e1e36dap-2, 0x1.36ae6279c7e3ap-3, 0x1.2400968186048p-4,
    -0x1.a61106852e242p-4, -0x1.9e463e155f521p-7, 0x1.dc13a99c4342p-5, 0x1.0cf97edc86fa3p-8,
    -0x1.9318d38280b65p-6, -0x1.df2dbb88c743ep-8};

PACKET_INLINE P P_(erfc_series)(P x)
{
    PACKET_TERMS T *c = P_(erfc_terms);
    P square = x * x;
    P even = P_(broadcast)(c[21]);
    even = P_(horner)(even, square, c[19]);
    even = P_(horner)(even, square, c[17]);
    even = P_(horner)(even, square, c[15]);
    even = P_(horner)(even, square, c[13]);
    even = P_(horner)(even, square, c[11]);
    even = P_(horner)(even, square, c[9]);
    even = P_(horner)(even, square, c[7]);
    even = P_(horner)(even, square, c[5]);
    P odd = P_(broadcast)(c[20]);
    odd = P_(horner)(odd, square, c[18]);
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

/* ndtri(p) / (2p - 1), where x is w - 3 and w is -log(4p (1 - p)).
 * From -3 to 3, with a weighted error of 2^-54.5. */
PACKET_WIDE_CONSTANT T P_(ndtri_terms)[] = {
    0x1.25e47a9d5da59p+1, 0x1.5deb0f5218a74p-2, -0x1.09e91f88fe413p-7, -0x1.35fee3cbde8aep-10,
    0x1.21422adf8f684p-12, -0x1.2db790562df5p-16, -0x1.4bcaeeb304dfbp-19, 0x1.55a6c7f8b5f2cp-21,
    -0x1.1fc54407bb9bap-25, -0x1.09a93e9d496fap-27, 0x1.afce0f4bf275bp-30, -0x1.86ee95214d6adp-35,
    -0x1.af131f3c09eb1p-36, 0x1.0c9f509ea6083p-38, 0x1.289589dd28f4fp-47, -0x1.51850b2567689p-44,
    0x1.458620760af34p-47, 0x1.ccb011e84a9aap-52, -0x1.0fcde87deb404p-52, 0x1.3d96aa1c9ce2p-56,
    0x1.d2da39676f8cdp-59, -0x1.2b9d99356d46ep-61, -0x1.7b16350b98744p-66, 0x1.88d6abb29278ap-68};

PACKET_INLINE P P_(ndtri_series)(P x)
{
    PACKET_TERMS T *c = P_(ndtri_terms);
    P square = x * x;
    P even = P_(broadcast)(c[22]);
    even = P_(horner)(even, square, c[20]);
    even = P_(horner)(even, square, c[18]);
    even = P_(horner)(even, square, c[16]);
    even = P_(horner)(even, square, c[14]);
    even = P_(horner)(even, square, c[12]);
    even = P_(horner)(even, square, c[10]);
    even = P_(horner)(even, square, c[8]);
    even = P_(horner)(even, square, c[6]);
    P odd = P_(broadcast)(c[23]);
    odd = P_(horner)(odd, square, c[21]);
    odd = P_(horner)(odd, square, c[19]);
    odd = P_(horner)(odd, square, c[17]);
    odd = P_(horner)(odd, square, c[15]);
    odd = P_(horner)(odd, square, c[13]);
    odd = P_(horner)(odd, square, c[11]);
    odd = P_(horner)(odd, square, c[9]);
    odd = P_(horner)(odd, square, c[7]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* -ndtri(p) / sqrt(-log(p)), where x is (-log(p))^(-1/4) - 7/16.
 * From -0.2461 to 0.1692, with a weighted error of 2^-56.5. */
PACKET_WIDE_CONSTANT T P_(ndtri_tail_terms)[] = {
    0x1.56636d3a1056dp+0, -0x1.2df441f63a95ep-1, -0x1.867b97d2fd8bp+0, -0x1.418a59b9ac08fp+0,
    0x1.535cdc47a9f76p-2, 0x1.c30180cdf0d2ep-3, -0x1.3a71422ba1f79p-2, 0x1.1873a005b1201p-3,
    -0x1.42452b61a5b72p-3, 0x1.93dcc3a038cc3p-2, -0x1.293a31a456b23p-2, -0x1.1ff4ef645a5bap-2,
    0x1.d281c6fbf6ac6p-3, 0x1.1f0deedd53d78p+0, -0x1.a8a9f4f94d282p+0, -0x1.440d8f56bcde5p-2,
    0x1.10a038c28a88cp+0, -0x1.ba6cf32f6cecep-2, -0x1.1a49be5715372p+3, 0x1.df25d2c707cf7p+4};

PACKET_INLINE P P_(ndtri_tail_series)(P x)
{
    PACKET_TERMS T *c = P_(ndtri_tail_terms);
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

/* lgamma(2 + x) / (x (x + 1)).
 * From -1 to 1, with a weighted error of 2^-56.2. */
PACKET_WIDE_CONSTANT T P_(lgamma_terms)[] = {
    0x1.b0ee6072093cep-2, -0x1.9ae6509ea109fp-4, 0x1.0e0c9df29363dp-5, -0x1.95ce223a9cd81p-7,
    0x1.47974853899b4p-8, -0x1.145121f9857bcp-9, 0x1.dfebcfa759eaap-11, -0x1.a96a40222f647p-12,
    0x1.7ed72eb8c9103p-13, -0x1.5c86b2e608af5p-14, 0x1.402fa76e8001p-15, -0x1.2850be76dc468p-16,
    0x1.13d8821525b58p-17, -0x1.02280f4c86772p-18, 0x1.e68eca4f400dbp-20, -0x1.cad3ed578fddcp-21,
    0x1.a67bf054ccd43p-22, -0x1.9317e164eb2bep-23, 0x1.ce3d425c0f328p-24, -0x1.ada27f16ae70ep-25,
    0x1.6dd97ee767d8bp-29, -0x1.5f02a317d4029p-29, 0x1.385dc26d82dc9p-26, -0x1.1126e8831bb59p-27,
    -0x1.58f3a1baaae3ap-28, 0x1.25b8ee633948ep-29, 0x1.cf65077e97f56p-30, -0x1.a75d4cf08c431p-31};

PACKET_INLINE P P_(lgamma_series)(P x)
{
    PACKET_TERMS T *c = P_(lgamma_terms);
    P square = x * x;
    P even = P_(broadcast)(c[27]);
    even = P_(horner)(even, square, c[25]);
    even = P_(horner)(even, square, c[23]);
    even = P_(horner)(even, square, c[21]);
    even = P_(horner)(even, square, c[19]);
    even = P_(horner)(even, square, c[17]);
    even = P_(horner)(even, square, c[15]);
    even = P_(horner)(even, square, c[13]);
    even = P_(horner)(even, square, c[11]);
    even = P_(horner)(even, square, c[9]);
    even = P_(horner)(even, square, c[7]);
    P odd = P_(broadcast)(c[26]);
    odd = P_(horner)(odd, square, c[24]);
    odd = P_(horner)(odd, square, c[22]);
    odd = P_(horner)(odd, square, c[20]);
    odd = P_(horner)(odd, square, c[18]);
    odd = P_(horner)(odd, square, c[16]);
    odd = P_(horner)(odd, square, c[14]);
    odd = P_(horner)(odd, square, c[12]);
    odd = P_(horner)(odd, square, c[10]);
    odd = P_(horner)(odd, square, c[8]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[6]);
    sum = P_(horner)(sum, x, c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* lgamma(a) - (a - 1/2) (log(a) - 1), where x is 1 / a.
 * From 0 to 0.3333, with a weighted error of 2^-56.3. */
PACKET_WIDE_CONSTANT T P_(stirling_terms)[] = {
    0x1.acfe390c97efdp-2, 0x1.5555555519fd2p-4, 0x1.996878d84d564p-33, -0x1.6c16ee973c26bp-9,
    0x1.74806625e4a19p-24, 0x1.9fa3e6657dc2p-11, 0x1.6a7d42fdd5fe6p-18, -0x1.40c56a0414deap-11,
    -0x1.cd59005723159p-17, 0x1.38ee9753298b4p-10, -0x1.7a173b75b6033p-10, 0x1.40feeec4bf162p-11};

PACKET_INLINE P P_(stirling_series)(P x)
{
    PACKET_TERMS T *c = P_(stirling_terms);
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

/* digamma(2 + x) / (2 + x - root).
 * From -1 to 1, with a weighted error of 2^-54.8. */
PACKET_WIDE_CONSTANT T P_(digamma_terms)[] = {
    0x1.9213d46736ba4p-1, -0x1.0aff270ca07a7p-2, 0x1.be76b26db7e93p-4, -0x1.95ec0c3ba9bcbp-5,
    0x1.802924f9bb70fp-6, -0x1.7389aa8006ddep-7, 0x1.6bdf5e13832a7p-8, -0x1.6714d01de4767p-9,
    0x1.64076160c9292p-10, -0x1.620ef98a06c32p-11, 0x1.60c65f6073ea7p-12, -0x1.5ff0bc5cc82e2p-13,
    0x1.5f658c0e9ba6cp-14, -0x1.5ee671af1acd4p-15, 0x1.5e86dee797c8ap-16, -0x1.6029a53e51dep-17,
    0x1.6145c5ec92094p-18, -0x1.50009fd42f819p-19, 0x1.47ea6ae6c33ap-20, -0x1.bbf1f485205bep-21,
    0x1.e1837fe4a9fecp-22, 0x1.126d50f717bf7p-25, -0x1.7c264500c5d3fp-25, -0x1.90a5da0669987p-23,
    0x1.d11fa1ffaf69ap-24, 0x1.eb1f3bf42197bp-25, -0x1.1e06d7003840bp-25, -0x1.3b6a0cd76144bp-26,
    0x1.522900e06a5a3p-27};

PACKET_INLINE P P_(digamma_series)(P x)
{
    PACKET_TERMS T *c = P_(digamma_terms);
    P square = x * x;
    P even = P_(broadcast)(c[27]);
    even = P_(horner)(even, square, c[25]);
    even = P_(horner)(even, square, c[23]);
    even = P_(horner)(even, square, c[21]);
    even = P_(horner)(even, square, c[19]);
    even = P_(horner)(even, square, c[17]);
    even = P_(horner)(even, square, c[15]);
    even = P_(horner)(even, square, c[13]);
    even = P_(horner)(even, square, c[11]);
    even = P_(horner)(even, square, c[9]);
    even = P_(horner)(even, square, c[7]);
    P odd = P_(broadcast)(c[28]);
    odd = P_(horner)(odd, square, c[26]);
    odd = P_(horner)(odd, square, c[24]);
    odd = P_(horner)(odd, square, c[22]);
    odd = P_(horner)(odd, square, c[20]);
    odd = P_(horner)(odd, square, c[18]);
    odd = P_(horner)(odd, square, c[16]);
    odd = P_(horner)(odd, square, c[14]);
    odd = P_(horner)(odd, square, c[12]);
    odd = P_(horner)(odd, square, c[10]);
    odd = P_(horner)(odd, square, c[8]);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, c[6]);
    sum = P_(horner)(sum, x, c[5]);
    sum = P_(horner)(sum, x, c[4]);
    sum = P_(horner)(sum, x, c[3]);
    sum = P_(horner)(sum, x, c[2]);
    sum = P_(horner)(sum, x, c[1]);
    sum = P_(horner)(sum, x, c[0]);
    return sum;
}

/* (digamma(a) - log(a)) a, where x is 1 / a.
 * From 0 to 0.3333, with a weighted error of 2^-57.9. */
PACKET_WIDE_CONSTANT T P_(far_digamma_terms)[] = {
    -0x1.ffffffffffefbp-2, -0x1.555555558de7bp-4, 0x1.1efc871beebecp-32, 0x1.1110f97623f31p-7,
    0x1.2bf671b5f1bfp-22, -0x1.045e5025b4b72p-8, 0x1.bf016a2b6637fp-15, 0x1.e9a44bb1e1d18p-9,
    0x1.4580a85652f97p-9, -0x1.2114603299eadp-6, 0x1.bf32459ffd969p-6, -0x1.527c3e79fda51p-6,
    0x1.b3529089cee48p-8};

PACKET_INLINE P P_(far_digamma_series)(P x)
{
    PACKET_TERMS T *c = P_(far_digamma_terms);
    P square = x * x;
    P even = P_(broadcast)(c[11]);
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
