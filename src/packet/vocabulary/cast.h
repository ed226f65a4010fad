/* The CAST op among bools, integers, f32 and f64. */

PACKET_INLINE P CAST(P, FROM)(FROM a)
{
#if IS_BOOL && FROM_IS_BOOL
    return a;
#elif IS_BOOL
    return FROM_(ne)(a, FROM_(broadcast)(0));
#elif FROM_IS_BOOL && LANES == 1
    return (P)a;
#elif FROM_IS_BOOL
    return (P)(INT_(from_mask)(a) & (INT)P_(broadcast)(1));
#elif IS_FLOAT || FROM_IS_INTEGER
    return CONVERT(P, FROM)(a);
#elif PACKET_NEON && LANES > 1 && BITS == FROM_BITS
    return (P)PACKET_UNARY(FROM, BITS, "fcvtz" PACKET_SIGN(IS_SIGNED), a);
#else
    const T highest = (T)(~(u64)0 >> (64 - BITS + IS_SIGNED)), lowest = (T)~highest;
    FROM number = FROM_(greater)(a, FROM_(broadcast)(lowest)); /* the lowest for a NaN */
#if IS_SIGNED
    number = FROM_(select)(FROM_(eq)(a, a), number, FROM_(broadcast)(0));
#endif
#if BITS < FROM_BITS
    return CONVERT(P, FROM)(FROM_(lesser)(number, FROM_(broadcast)(highest)));
#else
    /* As a float, the highest value rounds up to the first one that does not fit. */
    MASK is_past = FROM_(le)(FROM_(broadcast)(highest), a);
    P inside = CONVERT(P, FROM)(FROM_(select)(is_past, FROM_(broadcast)(0), number));
    return P_(select)(is_past, P_(broadcast)(highest), inside);
#endif
#endif
}
