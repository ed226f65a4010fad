/* Reinterpreting bits, and converting numbers that the new type has room for.
 *
 * gcc converts lane by lane unless the widths are within a factor of two, so wider gaps are crossed
 * in steps. */

#if BITS == FROM_BITS && !IS_BOOL && !FROM_IS_BOOL
PACKET_INLINE P BITCAST(P, FROM)(FROM a)
{
#if LANES > 1
    return (P)a;
#elif PACKET_OPENCL
    union {
        FROM given;
        P wanted;
    } both = {a};
    return both.wanted;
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
#if LANES == 1 && BITS < 32 && FROM_BITS >= 32
    /* By way of 32 bits, NVIDIA's assembler may pack two results over a source that is live. */
    return (P)opaque_64((u64)a);
#elif LANES == 1 || BITS == FROM_BITS
    return (P)a;
#elif BITS > FROM_BITS && PACKET_AVX2 && BYTES <= PACKET_REGISTER_BYTES
    P_(register) wide;
    PACKET_ASM_1("pmov" PACKET_EXTEND(FROM_IS_SIGNED) PACKET_LETTER(FROM_BITS) PACKET_LETTER(BITS),
                 wide, FROM_(part)(a, 0));
    return P_(join)(&wide);
#elif BITS < FROM_BITS && PACKET_AVX512 && FROM_BYTES <= 64
    P_(register) narrow;
    PACKET_ASM_1("pmov" PACKET_LETTER(FROM_BITS) PACKET_LETTER(BITS), narrow, FROM_(part)(a, 0));
    return P_(join)(&narrow);
#elif BITS < FROM_BITS && PACKET_AVX2 && FROM_BYTES <= 32
    /* Each half of the register moves its bytes to their places and clears the rest. */
    typedef u8 bytes PACKET_VECTOR(sizeof(FROM_(register)));
#if FROM_BYTES == 32
    bytes index = {PACKET_STEPS(32, 1)};
#else
    bytes index = {PACKET_STEPS(16, 1)};
#endif
    bytes place = index & 15, source = place / (BITS / 8) * (FROM_BITS / 8) + place % (BITS / 8);
    bytes moved = (bytes)FROM_(part)(a, 0);
    PACKET_ASM_2("pshufb", moved, (source & 15) | (bytes)(source / 16 != index / 16));
#if FROM_BYTES == 32
    P_(register) upper;
    __asm__("vextracti128 $1, %1, %0" : "=x"(upper) : "x"(moved));
    upper |= (P_(register))__builtin_shufflevector(moved, moved, PACKET_STEPS(16, 1));
    return P_(join)(&upper);
#else
    P_(register) narrow = (P_(register))moved;
    return P_(join)(&narrow);
#endif
#elif BITS == 64 && FROM_BITS < 32 && !FROM_IS_SIGNED
    return CONVERT(P, U32)(CONVERT(U32, FROM)(a));
#elif BITS == 32 && FROM_BITS == 8 && !FROM_IS_SIGNED
    return CONVERT(P, U16)(CONVERT(U16, FROM)(a));
#elif (BITS == 64 && FROM_BITS < 32) || (BITS < 32 && FROM_BITS == 64)
    return CONVERT(P, I32)(CONVERT(I32, FROM)(a));
#elif (BITS == 32 && FROM_BITS == 8) || (BITS == 8 && FROM_BITS == 32)
    return CONVERT(P, I16)(CONVERT(I16, FROM)(a));
#elif BITS > FROM_BITS && BYTES <= 16
    /* Interleaves the lanes with their upper halves. */
    FROM_(register) low = FROM_(part)(a, 0), high = {0};
#if FROM_IS_SIGNED
    high = (FROM_(register))(low < 0);
#endif
#if FROM_BITS == 8
    low =
        __builtin_shufflevector(low, high, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
#elif FROM_BITS == 16
    low = __builtin_shufflevector(low, high, 0, 8, 1, 9, 2, 10, 3, 11);
#else
    low = __builtin_shufflevector(low, high, 0, 4, 1, 5);
#endif
    P_(register) wide = (P_(register))low;
    return P_(join)(&wide);
#else
    return __builtin_convertvector(a, P);
#endif
}
#elif (IS_INTEGER || IS_FLOAT) && (FROM_IS_INTEGER || FROM_IS_FLOAT)
PACKET_INLINE P CONVERT(P, FROM)(FROM a)
{
#if IS_FLOAT && BITS == 32 && FROM_IS_INTEGER && FROM_BITS == 64 && PACKET_NEON
    /* clang converts a vector of these through doubles, and so rounds twice. */
    P result = {0};
    PACKET_EACH (i, LANES) {
        T lane;
        __asm__(PACKET_SIGN(FROM_IS_SIGNED) "cvtf %s0, %x1" : "=w"(lane) : "r"(FROM_(lane)(a, i)));
        result = P_(set_lane)(result, i, lane);
    }
    return result;
#elif LANES == 1
    return (P)a;
#elif BITS < 32 || FROM_BITS < 32
    return CONVERT(P, I32)(CONVERT(I32, FROM)(a));
#elif BITS == 64 && IS_FLOAT && FROM_BITS == 32 && BYTES <= PACKET_REGISTER_BYTES &&               \
    (PACKET_AVX512 || (PACKET_X86 && (FROM_IS_FLOAT || FROM_IS_SIGNED)))
    /* gcc would convert each half by itself. */
    P_(register) wide;
#if FROM_IS_FLOAT
    PACKET_ASM_1("cvtps2pd", wide, FROM_(part)(a, 0));
#elif FROM_IS_SIGNED
    PACKET_ASM_1("cvtdq2pd", wide, FROM_(part)(a, 0));
#else
    PACKET_ASM_1("cvtudq2pd", wide, FROM_(part)(a, 0));
#endif
    return wide;
#elif BITS == 64 && FROM_BITS == 32 && IS_FLOAT && FROM_IS_FLOAT && LANES == 2 && PACKET_NEON
    P wide;
    __asm__("fcvtl %0.2d, %1.2s" : "=w"(wide) : "w"(a));
    return wide;
#elif BITS != FROM_BITS && PACKET_NEON &&                                                          \
    ((IS_INTEGER && BITS == 32) || (FROM_IS_INTEGER && FROM_BITS == 32))
    return CONVERT(P, I64)(CONVERT(I64, FROM)(a));
#elif BITS == 64 && FROM_BITS == 32 && FROM_IS_INTEGER && !FROM_IS_SIGNED
    /* Each number becomes the low digits of a large double. */
    return (P)(CONVERT(U64, FROM)(a) | 0x4330000000000000) - 0x1p52;
#elif BITS == 64 && FROM_BITS == 64 && FROM_IS_INTEGER && PACKET_X86 && !PACKET_AVX512
    /* Each half becomes the low digits of a large double, and only their sum rounds. */
    U64 bits = (U64)a ^ (u64)FROM_IS_SIGNED << 63;
    P high = (P)(bits >> 32 | 0x4530000000000000),
      low = (P)((bits & 0xffffffff) | 0x4330000000000000);
    return high - (0x1p84 + 0x1p52 + FROM_IS_SIGNED * 0x1p63) + low;
#else
    return __builtin_convertvector(a, P);
#endif
}
#endif
