/* Minimax polynomials for f64. Written by scripts/math_coefficients.py. */

/* (e^x - 1) / x.
 * From -0.3466 to 0.3466, with a weighted error of 2^-58.3. */
PACKET_INLINE P P_(exp_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(0x1.acf72f5d63376p-26);
    even = P_(horner)(even, square, 0x1.71df811b33475p-19);
    even = P_(horner)(even, square, 0x1.a01a00fe0cf87p-13);
    even = P_(horner)(even, square, 0x1.1111111130aeap-7);
    even = P_(horner)(even, square, 0x1.55555555554d2p-3);
    P odd = P_(broadcast)(0x1.28aa3eae480fp-22);
    odd = P_(horner)(odd, square, 0x1.a0199e18011ep-16);
    odd = P_(horner)(odd, square, 0x1.6c16c1825c3efp-10);
    odd = P_(horner)(odd, square, 0x1.5555555551309p-5);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, 0x1.0000000000007p-1);
    sum = P_(horner)(sum, x, 0x1p+0);
    return sum;
}

/* (2^x - 1) / x.
 * From -0.5 to 0.5, with a weighted error of 2^-58.2. */
PACKET_INLINE P P_(exp2_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(0x1.e4b8b58d4866cp-32);
    even = P_(horner)(even, square, 0x1.b528b55852625p-24);
    even = P_(horner)(even, square, 0x1.ffcbfa62f3669p-17);
    even = P_(horner)(even, square, 0x1.5d87fe792298p-10);
    even = P_(horner)(even, square, 0x1.c6b08d7049d84p-5);
    P odd = P_(broadcast)(0x1.e60f4c55ff815p-28);
    odd = P_(horner)(odd, square, 0x1.62bfcf27842e2p-20);
    odd = P_(horner)(odd, square, 0x1.4309130b93abdp-13);
    odd = P_(horner)(odd, square, 0x1.3b2ab6fba12eap-7);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, 0x1.ebfbdff82c59dp-3);
    sum = P_(horner)(sum, x, 0x1.62e42fefa39fp-1);
    return sum;
}

/* ((e^2)^x - 1) / x.
 * From -0.1733 to 0.1733, with a weighted error of 2^-52.4. */
PACKET_INLINE P P_(exp_twice_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(0x1.72f3eb741c7fap-10);
    even = P_(horner)(even, square, 0x1.a01980ef13e7ap-6);
    even = P_(horner)(even, square, 0x1.1111112a952eap-2);
    even = P_(horner)(even, square, 0x1.555555554d7d6p+0);
    P odd = P_(broadcast)(0x1.26cae0023cc34p-12);
    odd = P_(horner)(odd, square, 0x1.a01bddec7bfb7p-8);
    odd = P_(horner)(odd, square, 0x1.6c16c091cf284p-4);
    odd = P_(horner)(odd, square, 0x1.55555555a18f8p-1);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, 0x1.ffffffffffde9p+0);
    sum = P_(horner)(sum, x, 0x1.0000000000012p+1);
    return sum;
}

/* (e^x - 1 - x) / x^2.
 * From -0.3467 to 0.3467, with a weighted error of 2^-55.6. */
PACKET_INLINE P P_(exp_tail_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(0x1.28a1919974706p-22);
    even = P_(horner)(even, square, 0x1.a019a7b46e323p-16);
    even = P_(horner)(even, square, 0x1.6c16c17ecfab4p-10);
    even = P_(horner)(even, square, 0x1.555555555225bp-5);
    P odd = P_(broadcast)(0x1.ae95a847f2017p-26);
    odd = P_(horner)(odd, square, 0x1.71de68cb5dd96p-19);
    odd = P_(horner)(odd, square, 0x1.a01a0185f8659p-13);
    odd = P_(horner)(odd, square, 0x1.111111111513bp-7);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, 0x1.555555555554ep-3);
    sum = P_(horner)(sum, x, 0x1.0000000000005p-1);
    return sum;
}

/* (sinh(r) - r) / r^3, where x is r^2.
 * From 0 to 0.1202, with a weighted error of 2^-61.7. */
PACKET_INLINE P P_(sinh_series)(P x)
{
    P sum = P_(broadcast)(0x1.af601c82c7343p-26);
    sum = P_(horner)(sum, x, 0x1.71ddf79e12487p-19);
    sum = P_(horner)(sum, x, 0x1.a01a01b0250d1p-13);
    sum = P_(horner)(sum, x, 0x1.111111110f624p-7);
    sum = P_(horner)(sum, x, 0x1.5555555555559p-3);
    return sum;
}

/* (cosh(r) - 1) / r^2, where x is r^2.
 * From 0 to 0.1202, with a weighted error of 2^-58.0. */
PACKET_INLINE P P_(cosh_series)(P x)
{
    P sum = P_(broadcast)(0x1.28b1bd9d0a191p-22);
    sum = P_(horner)(sum, x, 0x1.a01994ffd6fecp-16);
    sum = P_(horner)(sum, x, 0x1.6c16c1863e16cp-10);
    sum = P_(horner)(sum, x, 0x1.555555554fd67p-5);
    sum = P_(horner)(sum, x, 0x1.000000000000cp-1);
    return sum;
}

/* (tanh(r) - r) / r^3, where x is r^2.
 * From 0 to 0.5625, with a weighted error of 2^-55.0. */
PACKET_INLINE P P_(tanh_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(0x1.1158a578ee6c5p-18);
    even = P_(horner)(even, square, 0x1.658a1bec051bep-14);
    even = P_(horner)(even, square, 0x1.340a499183134p-11);
    even = P_(horner)(even, square, 0x1.d6cfae390ce6dp-9);
    even = P_(horner)(even, square, 0x1.664f4734d97a7p-6);
    P odd = P_(broadcast)(-0x1.a1636c25bf4c7p-16);
    odd = P_(horner)(odd, square, -0x1.e7ee6588b5b73p-13);
    odd = P_(horner)(odd, square, -0x1.7d76a4f95e584p-10);
    odd = P_(horner)(odd, square, -0x1.226e14851452p-7);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, -0x1.ba1ba1b24f2c9p-5);
    sum = P_(horner)(sum, x, 0x1.111111110556cp-3);
    sum = P_(horner)(sum, x, -0x1.555555555549p-2);
    return sum;
}

/* 2 (atanh(s) - s) / s^3, where x is s^2.
 * From 0 to 0.02944, with a weighted error of 2^-59.5. */
PACKET_INLINE P P_(log_series)(P x)
{
    P sum = P_(broadcast)(0x1.2f03b538f63bdp-3);
    sum = P_(horner)(sum, x, 0x1.39a1e945a47p-3);
    sum = P_(horner)(sum, x, 0x1.74663ce8c4716p-3);
    sum = P_(horner)(sum, x, 0x1.c71c521465e88p-3);
    sum = P_(horner)(sum, x, 0x1.24924941e1402p-2);
    sum = P_(horner)(sum, x, 0x1.999999997ff1ap-2);
    sum = P_(horner)(sum, x, 0x1.5555555555592p-1);
    return sum;
}

/* (atanh(s) - s - s^3 / 3) / s^5, where x is s^2.
 * From 0 to 0.02944, with a weighted error of 2^-66.3. */
PACKET_INLINE P P_(long_log_series)(P x)
{
    P sum = P_(broadcast)(0x1.0e428a0cf5e68p-4);
    sum = P_(horner)(sum, x, 0x1.0f7fed35f8f4ep-4);
    sum = P_(horner)(sum, x, 0x1.3b1eebe4d4f09p-4);
    sum = P_(horner)(sum, x, 0x1.745ce9e42271ep-4);
    sum = P_(horner)(sum, x, 0x1.c71c722d64596p-4);
    sum = P_(horner)(sum, x, 0x1.2492492457d6fp-3);
    sum = P_(horner)(sum, x, 0x1.9999999999b3p-3);
    return sum;
}

/* (1 + x)^(-1/3).
 * From -0.2929 to 0.4142, with a weighted error of 2^-17.4. */
PACKET_INLINE P P_(inverse_cbrt_series)(P x)
{
    P sum = P_(broadcast)(-0x1.baa1a9775066dp-4);
    sum = P_(horner)(sum, x, 0x1.4888ca4324845p-3);
    sum = P_(horner)(sum, x, -0x1.6813881d55887p-3);
    sum = P_(horner)(sum, x, 0x1.c5d8e5af66278p-3);
    sum = P_(horner)(sum, x, -0x1.55425dcb19e6fp-2);
    sum = P_(horner)(sum, x, 0x1.0000408a5275cp+0);
    return sum;
}

/* (sin(r) - r) / r^3, where x is r^2.
 * From 0 to 0.6169, with a weighted error of 2^-57.9. */
PACKET_INLINE P P_(sin_series)(P x)
{
    P sum = P_(broadcast)(0x1.5d8b55d22d541p-33);
    sum = P_(horner)(sum, x, -0x1.ae5e4b8469622p-26);
    sum = P_(horner)(sum, x, 0x1.71de35552bb69p-19);
    sum = P_(horner)(sum, x, -0x1.a01a019be921ap-13);
    sum = P_(horner)(sum, x, 0x1.111111110f73p-7);
    sum = P_(horner)(sum, x, -0x1.5555555555548p-3);
    return sum;
}

/* (cos(r) - 1) / r^2, where x is r^2.
 * From 0 to 0.6169, with a weighted error of 2^-54.1. */
PACKET_INLINE P P_(cos_series)(P x)
{
    P sum = P_(broadcast)(0x1.1b9628cdb6ddfp-29);
    sum = P_(horner)(sum, x, -0x1.27df6cab949f4p-22);
    sum = P_(horner)(sum, x, 0x1.a019f88603b2p-16);
    sum = P_(horner)(sum, x, -0x1.6c16c1648d409p-10);
    sum = P_(horner)(sum, x, 0x1.555555554f988p-5);
    sum = P_(horner)(sum, x, -0x1.fffffffffffa3p-2);
    return sum;
}

/* (tan(r) - r) / r^3, where x is r^2.
 * From 0 to 0.6169, with a weighted error of 2^-56.2. */
PACKET_INLINE P P_(tan_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(0x1.5dcc74430808fp-16);
    even = P_(horner)(even, square, 0x1.76beaa0f1d061p-14);
    even = P_(horner)(even, square, 0x1.1e23ba1fbe067p-13);
    even = P_(horner)(even, square, 0x1.37fa53b3a70dp-11);
    even = P_(horner)(even, square, 0x1.d6d9332d77465p-9);
    even = P_(horner)(even, square, 0x1.664f49a849934p-6);
    P odd = P_(broadcast)(-0x1.77f95155ed7aap-15);
    odd = P_(horner)(odd, square, -0x1.b8bb40d59e9a1p-16);
    odd = P_(horner)(odd, square, 0x1.d2735a2110bc3p-13);
    odd = P_(horner)(odd, square, 0x1.7d5b63241f012p-10);
    odd = P_(horner)(odd, square, 0x1.226e125e503a6p-7);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, 0x1.ba1ba1b46c2adp-5);
    sum = P_(horner)(sum, x, 0x1.11111111182c6p-3);
    sum = P_(horner)(sum, x, 0x1.55555555554f2p-2);
    return sum;
}

/* (asin(r) - r) / r^3, where x is r^2.
 * From 0 to 0.25, with a weighted error of 2^-55.9. */
PACKET_INLINE P P_(asin_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(0x1.0570b376c962ep-5);
    even = P_(horner)(even, square, 0x1.3ffa5414ee3cap-6);
    even = P_(horner)(even, square, 0x1.8ec3db44bca45p-7);
    even = P_(horner)(even, square, 0x1.1c6be32517e5ap-6);
    even = P_(horner)(even, square, 0x1.f1c72c39d18ccp-6);
    P odd = P_(broadcast)(-0x1.09dc65ff77015p-6);
    odd = P_(horner)(odd, square, 0x1.abc770b5c5426p-8);
    odd = P_(horner)(odd, square, 0x1.c6fda1ccb7bd2p-7);
    odd = P_(horner)(odd, square, 0x1.6e89f4291bb01p-6);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, 0x1.6db6db427834dp-5);
    sum = P_(horner)(sum, x, 0x1.333333336e831p-4);
    sum = P_(horner)(sum, x, 0x1.555555555539p-3);
    return sum;
}

/* (atan(r) - r) / r^3, where x is r^2.
 * From 0 to 1, with a weighted error of 2^-57.6. */
PACKET_INLINE P P_(atan_series)(P x)
{
    P square = x * x;
    P even = P_(broadcast)(0x1.bbee3e609a2e8p-17);
    even = P_(horner)(even, square, 0x1.b3fb175b82bb6p-11);
    even = P_(horner)(even, square, 0x1.d7b93b8fa79bp-8);
    even = P_(horner)(even, square, 0x1.683cc23974fa7p-6);
    even = P_(horner)(even, square, 0x1.2c2e56390662ep-5);
    even = P_(horner)(even, square, 0x1.82dad5414af02p-5);
    even = P_(horner)(even, square, 0x1.e1bba62b85517p-5);
    even = P_(horner)(even, square, 0x1.3b1366992c757p-4);
    P odd = P_(broadcast)(-0x1.3f36a05803eb7p-13);
    odd = P_(horner)(odd, square, -0x1.7a39c091b8bcap-9);
    odd = P_(horner)(odd, square, -0x1.c78fce30b7685p-7);
    odd = P_(horner)(odd, square, -0x1.e9fa00ab0f27ep-6);
    odd = P_(horner)(odd, square, -0x1.59a3fa8d04b2cp-5);
    odd = P_(horner)(odd, square, -0x1.ae5e71dbcef81p-5);
    odd = P_(horner)(odd, square, -0x1.110e51204e499p-4);
    P sum = P_(fma)(odd, x, even);
    sum = P_(horner)(sum, x, -0x1.745d11ae5af41p-4);
    sum = P_(horner)(sum, x, 0x1.c71c717fcdc6bp-4);
    sum = P_(horner)(sum, x, -0x1.249249237f4fdp-3);
    sum = P_(horner)(sum, x, 0x1.99999999955b2p-3);
    sum = P_(horner)(sum, x, -0x1.5555555555526p-2);
    return sum;
}
