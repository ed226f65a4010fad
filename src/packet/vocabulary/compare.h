/* Comparing packets, and choosing between them by a mask. */

/* Between masks and signed lanes of 0 and -1. */
#if IS_SIGNED && LANES > 1
PACKET_INLINE P P_(from_mask)(MASK mask)
{
#if PACKET_AVX512
    P zeros = {0};
    return PACKET_BY_REGISTER(P, zeros, zeros,
                              __asm__("vpmovm2" PACKET_LETTER(BITS) " %1, %0"
                                      : "=v"(x)
                                      : "k"((MASK)(mask >> i * P_(part_lanes)))));
#elif LANES >= 32 || (LANES == 16 && !PACKET_AVX2)
    return CONVERT(P, I8)(mask);
#elif LANES == 16 || (LANES == 8 && !PACKET_AVX2)
    return CONVERT(P, I16)(mask);
#elif LANES == 8 || (LANES == 4 && !PACKET_AVX2)
    return CONVERT(P, I32)(mask);
#else
    return CONVERT(P, I64)(mask);
#endif
}

#if !PACKET_AVX512
PACKET_INLINE MASK P_(to_mask)(P a)
{
#if PACKET_X86 && !defined(__clang__)
    /* Once gcc knows that these are comparisons, it combines them with blends instead of logic. */
    a = PACKET_BY_REGISTER(P, a, a, __asm__("" : "+x"(x)));
#endif
#if LANES >= 32 || (LANES == 16 && !PACKET_AVX2)
    return CONVERT(I8, P)(a);
#elif LANES == 16 || (LANES == 8 && !PACKET_AVX2)
    return CONVERT(I16, P)(a);
#elif LANES == 8 || (LANES == 4 && !PACKET_AVX2)
    return CONVERT(I32, P)(a);
#else
    return CONVERT(I64, P)(a);
#endif
}
#endif
#endif

PACKET_INLINE P P_(select)(MASK condition, P a, P b)
{
#if IS_FLOAT && PACKET_NEON && defined(__clang__)
    /* clang would turn a < b ? a : b into fminnm, which differs for a signalling NaN. */
    a = PACKET_BY_REGISTER(P, a, a, __asm__("" : "+w"(x)));
#endif
#if LANES == 1
    return condition ? a : b;
#elif PACKET_AVX512
    return PACKET_BY_REGISTER(
        P, a, b,
        __asm__("vpblendm" PACKET_LETTER(BITS) " %1, %2, %0%{%3%}"
                : "=v"(x)
                : "v"(x), "v"(y), "Yk"((MASK)(condition >> i * P_(part_lanes)))));
#elif PACKET_AVX2
    P lanes = (P)INT_(from_mask)(condition);
    return PACKET_BY_REGISTER(P, a, b,
                              __asm__("vpblendvb %3, %1, %2, %0"
                                      : "=x"(x)
                                      : "x"(x), "x"(y), "x"(P_(part)(lanes, i))));
#else
    INT lanes = INT_(from_mask)(condition);
    return (P)(((INT)a & lanes) | ((INT)b & ~lanes));
#endif
}

#if !IS_HALF
PACKET_INLINE MASK P_(eq)(P a, P b)
{
#if LANES == 1
    return a == b;
#elif PACKET_AVX512
    return PACKET_COMPARE(P, MASK, PACKET_COMPARISON("eq", IS_FLOAT, IS_SIGNED, BITS), a, b);
#else
    return INT_(to_mask)((INT)PACKET_BY_REGISTER(P, a, b, x = (P_(register))(x == y)));
#endif
}

PACKET_INLINE MASK P_(ne)(P a, P b)
{
#if LANES == 1
    return a != b;
#elif PACKET_AVX512
    return PACKET_COMPARE(P, MASK, PACKET_COMPARISON("neq", IS_FLOAT, IS_SIGNED, BITS), a, b);
#else
    return INT_(to_mask)((INT)PACKET_BY_REGISTER(P, a, b, x = (P_(register))(x != y)));
#endif
}

PACKET_INLINE MASK P_(lt)(P a, P b)
{
#if PACKET_NVIDIA && (IS_SIGNED || (IS_INTEGER && BITS >= 32))
    return a < (P)(BITS == 64 ? opaque_64((u64)b) : opaque_32((u32)b));
#elif LANES == 1
    return a < b;
#elif PACKET_AVX512
    return PACKET_COMPARE(P, MASK, PACKET_COMPARISON("lt", IS_FLOAT, IS_SIGNED, BITS), a, b);
#else
    return INT_(to_mask)((INT)PACKET_BY_REGISTER(P, a, b, x = (P_(register))(x < y)));
#endif
}

PACKET_INLINE MASK P_(le)(P a, P b)
{
#if PACKET_NVIDIA && (IS_SIGNED || (IS_INTEGER && BITS >= 32))
    return a <= (P)(BITS == 64 ? opaque_64((u64)b) : opaque_32((u32)b));
#elif LANES == 1
    return a <= b;
#elif PACKET_AVX512
    return PACKET_COMPARE(P, MASK, PACKET_COMPARISON("le", IS_FLOAT, IS_SIGNED, BITS), a, b);
#else
    return INT_(to_mask)((INT)PACKET_BY_REGISTER(P, a, b, x = (P_(register))(x <= y)));
#endif
}
#endif
