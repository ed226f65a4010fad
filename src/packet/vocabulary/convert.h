/* Reinterpreting bits, and converting numbers that the new type has room for.
 *
 * gcc converts lane by lane unless the widths are within a factor of two, so wider gaps are crossed
 * in steps. */

#if BITS == FROM_BITS && !IS_BOOL && !FROM_IS_BOOL
PACKET_INLINE P BITCAST(P, FROM)(FROM a)
{
#if LANES > 1
    return (P)a;
#else
    P result;
#if PACKET_CUDA
    memcpy(&result, &a, sizeof a);
#else
    __builtin_memcpy(&result, &a, sizeof a);
#endif
    return result;
#endif
}
#endif

#if IS_INTEGER && FROM_IS_INTEGER
PACKET_INLINE P CONVERT(P, FROM)(FROM a)
{
#if LANES == 1 || BITS == FROM_BITS
    return (P)a;
#elif BITS > FROM_BITS && PACKET_AVX2 && BYTES <= PACKET_REGISTER_BYTES
    P_(register) wide;
    PACKET_ASM_1("pmov" PACKET_EXTEND(FROM_IS_SIGNED) PACKET_LETTER(FROM_BITS) PACKET_LETTER(BITS),
                 wide, FROM_(part)(a, 0));
    return P_(set_part)((P){0}, 0, wide);
#elif BITS < FROM_BITS && PACKET_AVX512 && FROM_BYTES <= 64
    P_(register) narrow;
    PACKET_ASM_1("pmov" PACKET_LETTER(FROM_BITS) PACKET_LETTER(BITS), narrow, FROM_(part)(a, 0));
    return P_(set_part)((P){0}, 0, narrow);
#elif (BITS == 64 && FROM_BITS < 32) || (BITS < 32 && FROM_BITS == 64)
    return CONVERT(P, I32)(CONVERT(I32, FROM)(a));
#elif (BITS == 32 && FROM_BITS == 8) || (BITS == 8 && FROM_BITS == 32)
    return CONVERT(P, I16)(CONVERT(I16, FROM)(a));
#else
    return __builtin_convertvector(a, P);
#endif
}
#elif (IS_INTEGER || IS_FLOAT) && (FROM_IS_INTEGER || FROM_IS_FLOAT)
PACKET_INLINE P CONVERT(P, FROM)(FROM a)
{
#if LANES == 1
    return (P)a;
#elif BITS < 32 || FROM_BITS < 32
    return CONVERT(P, I32)(CONVERT(I32, FROM)(a));
#elif BITS == 64 && FROM_BITS == 64 && FROM_IS_INTEGER && PACKET_X86 && !PACKET_AVX512
    /* Each half becomes the low digits of a large double, and only their sum rounds. */
    U64 bits = (U64)a ^ (u64)FROM_IS_SIGNED << 63;
    P high = (P)(bits >> 32 | 0x4530000000000000), low = (P)((bits & 0xffffffff) | 0x4330000000000000);
    return high - (0x1p84 + 0x1p52 + FROM_IS_SIGNED * 0x1p63) + low;
#else
    return __builtin_convertvector(a, P);
#endif
}
#endif
