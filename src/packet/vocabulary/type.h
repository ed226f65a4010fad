/* A packet type, and how it lies in registers: a wide packet is several parts, and a narrow one is
 * the start of one part. */

#if LANES == 1
typedef T P;
#elif PACKET_OPENCL && LANES > 16
typedef struct {
    T lane[LANES];
} P;
#elif PACKET_OPENCL
/* It only moves as one, and needs no more alignment than the widest access. */
typedef T P __attribute__((ext_vector_type(LANES), aligned(BYTES < 16 ? BYTES : 16)));
#elif IS_BOOL
/* A mask is one bit a lane where there are mask registers, and bits past the last lane mean
 * nothing. Elsewhere it is a vector of 0 and -1, with lanes as wide as one register allows. */
#if PACKET_AVX512 && LANES == 64
typedef u64 P;
#elif PACKET_AVX512 && LANES == 32
typedef u32 P;
#elif PACKET_AVX512 && LANES == 16
typedef u16 P;
#elif PACKET_AVX512
typedef u8 P;
#elif LANES >= 32 || (LANES == 16 && !PACKET_AVX2)
typedef i8 P PACKET_VECTOR(LANES);
#elif LANES == 16 || (LANES == 8 && !PACKET_AVX2)
typedef i16 P PACKET_VECTOR(2 * LANES);
#elif LANES == 8 || (LANES == 4 && !PACKET_AVX2)
typedef i32 P PACKET_VECTOR(4 * LANES);
#else
typedef i64 P PACKET_VECTOR(8 * LANES);
#endif
#else
typedef T P PACKET_VECTOR(BYTES);
#endif

#if !IS_BOOL && PACKET_CPU
typedef P P_(unaligned) PACKET_ANYWHERE;
#if BYTES <= 16
typedef T P_(register) PACKET_VECTOR(16);
#else
typedef T P_(register) PACKET_VECTOR(BYTES < PACKET_REGISTER_BYTES ? BYTES : PACKET_REGISTER_BYTES);
#endif
enum { P_(parts) = (BYTES - 1) / sizeof(P_(register)) + 1, P_(part_lanes) = LANES / P_(parts) };

PACKET_INLINE P_(register) P_(part)(P a, __attribute__((unused)) int i)
{
#if LANES == 1
    return (P_(register)){a};
#elif BYTES < 16
    return (P_(register))(PACKET_WORD(BYTES) PACKET_VECTOR(16)){(PACKET_WORD(BYTES))a};
#elif BYTES == 16 || BYTES <= PACKET_REGISTER_BYTES
    return a;
#else
    typedef P_(register) view __attribute__((may_alias));
    return ((view *)&a)[i];
#endif
}

PACKET_INLINE P P_(join)(const P_(register) * parts)
{
#if LANES == 1
    return parts[0][0];
#elif BYTES < 16
    return __builtin_shufflevector(parts[0], parts[0], PACKET_STEPS(LANES, 1));
#elif BYTES == 16 || BYTES <= PACKET_REGISTER_BYTES
    return parts[0];
#else
    typedef P_(register) view __attribute__((may_alias));
    P a;
    PACKET_EACH (i, P_(parts))
        ((view *)&a)[i] = parts[i];
    return a;
#endif
}
#endif
