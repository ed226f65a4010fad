/* Logic on masks, which every other type builds on. */

PACKET_INLINE P P_(not )(P a)
{
#if LANES == 1
    return !a;
#else
    return (P)~a;
#endif
}

PACKET_INLINE P P_ (and)(P a, P b)
{
    return a & b;
}

PACKET_INLINE P P_(or)(P a, P b)
{
    return a | b;
}

PACKET_INLINE P P_ (xor)(P a, P b)
{
    return a ^ b;
}

PACKET_INLINE P P_(eq)(P a, P b)
{
    return P_(not )(a ^ b);
}

PACKET_INLINE P P_(ne)(P a, P b)
{
    return a ^ b;
}

PACKET_INLINE P P_(select)(P condition, P a, P b)
{
    return (condition & a) | (P_(not )(condition) & b);
}

PACKET_INLINE P P_(first)(int count)
{
#if LANES == 1
    return count > 0;
#elif PACKET_AVX512 && LANES == 64
    return count < 64 ? (1ULL << count) - 1 : ~0ULL;
#elif PACKET_AVX512
    return (P)((1ULL << count) - 1);
#else
    P lanes = {PACKET_STEPS(LANES, 1)};
    return (P)(lanes < (__typeof__(lanes[0]))count);
#endif
}

PACKET_INLINE P P_(broadcast)(T value)
{
#if LANES == 1
    return value;
#else
    P none = {0};
    return value ? P_(not )(none) : none;
#endif
}

PACKET_INLINE T P_(lane)(P a, int lane)
{
#if LANES == 1
    return (void)lane, a;
#elif PACKET_AVX512
    return a >> lane & 1;
#else
    return a[lane] != 0;
#endif
}

PACKET_INLINE P P_(set_lane)(P a, int lane, T value)
{
    return P_(select)(P_(first)(lane) ^ P_(first)(lane + 1), P_(broadcast)(value), a);
}

PACKET_INLINE T P_(any)(P a)
{
#if LANES == 1
    return a;
#elif PACKET_AVX512
    return (a & P_(first)(LANES)) != 0;
#else
    typedef u64 part PACKET_VECTOR(sizeof(P) < PACKET_REGISTER_BYTES ? 16 : PACKET_REGISTER_BYTES);
    union {
        P whole;
        part parts[sizeof(P) / sizeof(part)];
    } split = {a};
    part merged = {0};
    PACKET_EACH (i, sizeof(P) / sizeof(part))
        merged |= split.parts[i];
#if PACKET_X86
    u32 signs;
    __asm__(PACKET_VEX "pmovmskb %1, %0" : "=r"(signs) : "x"(merged));
    return signs != 0;
#else
    return (merged[0] | merged[1]) != 0;
#endif
#endif
}

PACKET_INLINE T P_(all)(P a)
{
    return !P_(any)(P_(not )(a));
}
