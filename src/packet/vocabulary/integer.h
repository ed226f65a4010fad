/* Integer arithmetic and logic. Whatever can overflow is done unsigned, so that it wraps. */

PACKET_INLINE P P_(not )(P a)
{
    return (P)~a;
}

PACKET_INLINE P P_ (and)(P a, P b)
{
    return (P)(a & b);
}

PACKET_INLINE P P_(or)(P a, P b)
{
    return (P)(a | b);
}

PACKET_INLINE P P_ (xor)(P a, P b)
{
    return (P)(a ^ b);
}

#if LANES == 1 && BITS < 32
typedef u32 P_(ring);
#else
typedef UINT P_(ring);
#endif

PACKET_INLINE P P_(wrap)(P_(ring) a)
{
#if LANES == 1 && BITS < 32
    return (P)opaque_32(a);
#else
    return (P)a;
#endif
}

PACKET_INLINE P P_(add)(P a, P b)
{
    return P_(wrap)((P_(ring))a + (P_(ring))b);
}

PACKET_INLINE P P_(sub)(P a, P b)
{
    return P_(wrap)((P_(ring))a - (P_(ring))b);
}

PACKET_INLINE P P_(neg)(P a)
{
    return P_(wrap)(0 - (P_(ring))a);
}

PACKET_INLINE P P_(mul)(P a, P b)
{
    return P_(wrap)((P_(ring))a * (P_(ring))b);
}

#if !IS_SIGNED && BITS == 32
PACKET_INLINE P P_(mul_high)(P a, P b)
{
#if LANES > 1 && PACKET_X86
    typedef u64 pairs PACKET_VECTOR(sizeof(P_(register)));
    return PACKET_BY_REGISTER(P, a, b, {
        pairs even = (pairs)x, odd = even >> 32;
        PACKET_ASM_2("pmuludq", even, y);
        PACKET_ASM_2("pmuludq", odd, (pairs)y >> 32);
        x = (P_(register))(even >> 32 | (odd & 0xffffffff00000000));
    });
#elif LANES > 1 && PACKET_NEON
    return PACKET_BY_REGISTER(P, a, b, {
        P_(register) low, high;
        __asm__("umull %0.2d, %1.2s, %2.2s" : "=w"(low) : "w"(x), "w"(y));
        __asm__("umull2 %0.2d, %1.4s, %2.4s" : "=w"(high) : "w"(x), "w"(y));
        x = __builtin_shufflevector(low, high, 1, 3, 5, 7);
    });
#else
    return CONVERT(P, U64)(CONVERT(U64, P)(a) * CONVERT(U64, P)(b) >> 32);
#endif
}
#endif

/* All ones where a shift by `count` leaves some bits. Unlike a mask, it folds for a constant. */
PACKET_INLINE P P_(shift_fits)(P count)
{
#if LANES == 1
    return (UINT)count < BITS ? (P)-1 : (P)0;
#else
    return (P)((count & (T)-BITS) == 0);
#endif
}

PACKET_INLINE P P_(shl)(P a, P count)
{
    return (P)((P)((UINT)a << ((UINT)count & (BITS - 1))) & P_(shift_fits)(count));
}

PACKET_INLINE P P_(shr)(P a, P count)
{
#if IS_SIGNED
    return (P)(a >> ((count | ~P_(shift_fits)(count)) & (BITS - 1)));
#else
    return (P)(a >> (count & (BITS - 1)) & P_(shift_fits)(count));
#endif
}

PACKET_INLINE P P_(min)(P a, P b)
{
#if LANES > 1 && (PACKET_AVX512 || (PACKET_AVX2 && BITS < 64))
    return PACKET_BINARY(P, "pmin" PACKET_SIGN(IS_SIGNED) PACKET_LETTER(BITS), a, b);
#elif LANES > 1 && PACKET_NEON && BITS < 64
    return PACKET_BINARY(P, BITS, PACKET_SIGN(IS_SIGNED) "min", a, b);
#else
    return P_(select)(P_(lt)(a, b), a, b);
#endif
}

PACKET_INLINE P P_(max)(P a, P b)
{
#if LANES > 1 && (PACKET_AVX512 || (PACKET_AVX2 && BITS < 64))
    return PACKET_BINARY(P, "pmax" PACKET_SIGN(IS_SIGNED) PACKET_LETTER(BITS), a, b);
#elif LANES > 1 && PACKET_NEON && BITS < 64
    return PACKET_BINARY(P, BITS, PACKET_SIGN(IS_SIGNED) "max", a, b);
#else
    return P_(select)(P_(lt)(b, a), a, b);
#endif
}

PACKET_INLINE P P_(abs)(P a)
{
#if IS_SIGNED
    return P_(max)(a, P_(neg)(a));
#else
    return a;
#endif
}

/* By squaring, for as long as some lane has bits of its exponent left. */
PACKET_INLINE P P_(pow)(P base, P exponent)
{
    P zero = P_(broadcast)(0), one = P_(broadcast)(1), power = one;
#if IS_SIGNED
    MASK is_negative = P_(lt)(exponent, zero);
    power = P_(select)(MASK_(and)(is_negative, P_(ne)(P_(abs)(base), one)), zero, power);
    exponent = P_(select)(is_negative, P_(and)(exponent, one), exponent);
#endif
    for (; MASK_(any)(P_(ne)(exponent, zero)); exponent = (P)(exponent >> 1)) {
        power = P_(select)(P_(eq)(P_(and)(exponent, one), zero), power, P_(mul)(power, base));
        base = P_(mul)(base, base);
    }
    return power;
}
