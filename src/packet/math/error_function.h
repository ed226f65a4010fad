/* erf and erfc, and ndtri, the inverse of the normal distribution function. */

/* A polynomial up to 1, and 1 - erfc beyond, where erfc needs ever fewer digits. */
PACKET_INLINE P P_(erf)(P x)
{
    P a = P_(at_most)(P_(abs)(x), PACKET_BY_WIDTH(BITS, 4, 6));
    P near = P_(fma)(a, P_(erf_series)(a * a), a);
    P far = (T)1 - P_(exp)(P_(log_erfc_series)(P_(at_least)(a - (T)1, 0)));
    return P_(flip_sign)(P_(select)(P_(below)(a, 1), near, far), P_(to_bits)(x));
}

/* (1 + 2a) exp(a^2) erfc(a) stays between 1 and 1.3, and is smooth in a / (a + 4). The square is
 * exact, since the exponential would magnify its error. */
PACKET_INLINE P P_(erfc)(P x)
{
    P a = P_(at_most)(P_(abs)(x), PACKET_BY_WIDTH(BITS, 11, 28)), one = P_(broadcast)(1);
    P ratio = a / (a + (T)4), excess = ratio * P_(erfc_series)(ratio - (T)0.5);
    P_(long) square = P_(exact_product)(a, a);
    P_(power) e = P_(exp_in_parts)(-square.high, -square.low);
    P growth = e.head + e.tail;
    P_(long) top = P_(ordered_sum)(one, P_(fma)(excess, growth + one, growth));

    P_(long) bottom = P_(exact_sum)(one, a + a), quotient = P_(long_quotient)(top.high, bottom);
    P size = quotient.high + P_(fma)(top.low, one / bottom.high, quotient.low);
    P result = P_(scale)(size, e.shifted);
    return P_(select)(P_(below)(x, 0), (T)2 - result, result);
}

PACKET_OUTLINE P P_(ndtri_far)(P p, MASK is_far, P result)
{
    P root = P_(sqrt)(-P_(log)(P_(lesser)(p, (T)1 - p)));
    P size = root * P_(ndtri_tail_series)((T)1 / P_(sqrt)(root) - (T)0.4375);
    return P_(select)(is_far, P_(copysign)(size, p - (T)0.5), result);
}

/* Giles's variable w = -log(4p (1 - p)) serves until p is within 0.0006 of an end. */
PACKET_INLINE P P_(ndtri)(P p)
{
    P quadruple = p * (T)4, w = -P_(log)(P_(fma)(-quadruple, p, quadruple));
    P result = P_(add_times)(P_(broadcast)(-1), 2, p) * P_(ndtri_series)(w - (T)3);
    MASK is_far = P_(above)(w, 6);
    return P_(rarely)(is_far) ? P_(ndtri_far)(p, is_far, result) : result;
}
