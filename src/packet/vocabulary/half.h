/* The CAST op to and from f16 and bf16, all by way of f32. */

#if IS_HALF && FROM_IS_HALF && IS_BFLOAT == FROM_IS_BFLOAT
PACKET_INLINE P CAST(P, FROM)(FROM a)
{
    return a;
}
#elif IS_FLOAT && BITS == 32 && FROM_IS_BFLOAT
PACKET_INLINE P CAST(P, FROM)(FROM a)
{
    return BITCAST(P, U32)(CONVERT(U32, U16)(a) << 16);
}
#elif IS_BFLOAT && FROM_IS_FLOAT && FROM_BITS == 32
PACKET_INLINE P CAST(P, FROM)(FROM a)
{
#if LANES == 1 && PACKET_CUDA && __CUDA_ARCH__ >= 800
    P narrow;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow) : "f"(a));
    return narrow;
#else
    U32 bits = BITCAST(U32, FROM)(a), rounded = bits + 0x7fff + (bits >> 16 & 1);
    return CONVERT(U16, U32)(U32_(select)(FROM_(eq)(a, a), rounded, bits | 0x400000) >> 16);
#endif
}
#elif IS_FLOAT && BITS == 32
PACKET_INLINE P CAST(P, FROM)(FROM a)
{
#if (PACKET_AVX2 || PACKET_NEON) && BYTES <= PACKET_REGISTER_BYTES
    P_(register) wide;
#if PACKET_NEON
    __asm__("fcvtl %0.4s, %1.4h" : "=w"(wide) : "w"(FROM_(part)(a, 0)));
#else
    PACKET_ASM_1("cvtph2ps", wide, FROM_(part)(a, 0));
#endif
    return P_(join)(&wide);
#elif LANES == 1 && PACKET_CUDA
    P wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(a));
    return wide;
#else
    U32 bits = CONVERT(U32, U16)(a), size = bits & 0x7fff;
    U32 normal = (size << 13) + ((127 - 15) << 23);
    U32 subnormal = BITCAST(U32, P)(BITCAST(P, U32)(size | 0x3f000000) - 0.5F);
    U32 wide = U32_(select)(U32_(lt)(size, U32_(broadcast)(0x400)), subnormal, normal);
    wide = U32_(select)(U32_(lt)(size, U32_(broadcast)(0x7c00)), wide, normal | 0x7f800000);
    return BITCAST(P, U32)(wide | (bits ^ size) << 16);
#endif
}
#elif FROM_IS_FLOAT && FROM_BITS == 32
PACKET_INLINE P CAST(P, FROM)(FROM a)
{
#if (PACKET_AVX2 || PACKET_NEON) && FROM_BYTES <= PACKET_REGISTER_BYTES
    P_(register) narrow;
#if PACKET_NEON
    __asm__("fcvtn %0.4h, %1.4s" : "=w"(narrow) : "w"(FROM_(part)(a, 0)));
#else
    PACKET_ASM_1("cvtps2ph $8,", narrow, FROM_(part)(a, 0));
#endif
    return P_(join)(&narrow);
#elif LANES == 1 && PACKET_CUDA
    P narrow;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(a));
    return narrow;
#else
    FROM size = FROM_(lesser)(FROM_(abs)(a), FROM_(broadcast)(0x1p16F));
    U32 bits = BITCAST(U32, FROM)(size);
    U32 normal = (bits - ((127 - 15) << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
    /* The last place of one half is the least subnormal, so the addition does the rounding. */
    U32 subnormal = BITCAST(U32, FROM)(size + 0.5F) - 0x3f000000;
    U32 narrow = U32_(select)(FROM_(lt)(size, FROM_(broadcast)(0x1p-14F)), subnormal, normal);
    narrow = U32_(select)(FROM_(eq)(a, a), narrow, U32_(broadcast)(0x7e00));
    return CONVERT(U16, U32)(narrow | (BITCAST(U32, FROM)(a) >> 16 & 0x8000));
#endif
}
#elif FROM_IS_FLOAT
/* Rounding to f32 goes to odd, so that rounding twice gives what rounding once would. */
PACKET_INLINE P CAST(P, FROM)(FROM a)
{
    F32 single = CONVERT(F32, FROM)(a);
    FROM size = FROM_(abs)(a), rounded_size = FROM_(abs)(CONVERT(FROM, F32)(single));
    U32 truncated = BITCAST(U32, F32)(single) - CAST(U32, MASK)(FROM_(lt)(size, rounded_size));
    U32 odd = truncated | CAST(U32, MASK)(FROM_(ne)(size, rounded_size));
    return CAST(P, F32)(BITCAST(F32, U32)(odd));
}
#else
PACKET_INLINE P CAST(P, FROM)(FROM a)
{
    return CAST(P, F32)(CAST(F32, FROM)(a));
}
#endif
