/* Integer division. No vector unit has it, so it goes through floats: the quotient of two integers
 * that a float holds exactly never rounds up to the next integer. */

PACKET_INLINE T P_(divide_lane)(T a, T b)
{
#if IS_SIGNED
    if (b == -1)
        return ONE_(neg)(a);
#endif
#if BITS < 32
    return b ? ONE_(wrap)((u32)((i32)opaque_32((u32)a) / b)) : (T)0;
#else
    return b ? (T)(a / b) : (T)0;
#endif
}

#if LANES > 1
/* Whether the compiler knows that every lane is the same positive number. It then divides by
 * multiplying. */
PACKET_INLINE packet_bool P_(is_constant_divisor)(P b)
{
    T divisor = b[0];
    if (!__builtin_constant_p(divisor))
        return 0;
    packet_bool is_uniform = divisor > 0;
    PACKET_EACH (i, LANES)
        is_uniform &= b[i] == divisor;
    return __builtin_constant_p(is_uniform) && is_uniform;
}

/* Vector units have no wide product of bytes, so the two in each 16 bits are divided apart. */
PACKET_INLINE P P_(divide_by_constant)(P a, T b)
{
#if BITS == 8
    typedef u16 pairs PACKET_VECTOR(BYTES);
#if IS_SIGNED
    typedef i16 wide PACKET_VECTOR(BYTES);
#else
    typedef u16 wide PACKET_VECTOR(BYTES);
#endif
    wide low = (wide)((pairs)a << 8) >> 8, high = (wide)a >> 8;
    return (P)(((pairs)(low / b) & 0xff) | (pairs)(high / b) << 8);
#else
    return a / b;
#endif
}

PACKET_OUTLINE __attribute__((const)) P P_(divide_lanes)(P a, P b)
{
    for (int i = 0; i < LANES; i++)
        a[i] = P_(divide_lane)(a[i], b[i]);
    return a;
}
#endif

/* Rounds towards zero, and gives 0 for a zero divisor. */
PACKET_INLINE P P_(quotient)(P a, P b)
{
#if LANES == 1
    return P_(divide_lane)(a, b);
#else
    /* No vector unit has the wide product that a 64-bit divisor needs, unless it is a shift. */
    if (P_(is_constant_divisor)(b) && (BITS < 64 || !(b[0] & (b[0] - 1))))
        return P_(divide_by_constant)(a, b[0]);
    P zero = {0};
    MASK by_zero = P_(eq)(b, zero);
    P divisor = P_(select)(by_zero, zero + 1, b);
#if BITS <= 16
    P quotient = CONVERT(P, I32)(CONVERT(I32, F32)(CONVERT(F32, P)(a) / CONVERT(F32, P)(divisor)));
#elif BITS == 32 && IS_SIGNED
    /* The one quotient that overflows is its dividend. */
    MASK overflows = MASK_(and)(P_(eq)(a, zero - 0x7fffffff - 1), P_(eq)(b, zero - 1));
    divisor = P_(select)(overflows, zero + 1, divisor);
    P quotient = CONVERT(P, F64)(CONVERT(F64, P)(a) / CONVERT(F64, P)(divisor));
#elif BITS == 32
    P quotient = CONVERT(P, F64)(CONVERT(F64, P)(a) / CONVERT(F64, P)(divisor));
#else
    if (!(PACKET_AVX512 || PACKET_NEON) && P_(is_constant_divisor)(b))
        return a / b[0];
    P high_bits = (P_(abs)(a) | P_(abs)(b)) >> 53;
    if (!(PACKET_AVX512 || PACKET_NEON) || MASK_(any)(P_(ne)(high_bits, zero)))
        return P_(divide_lanes)(a, b);
    P quotient = CONVERT(P, F64)(CONVERT(F64, P)(a) / CONVERT(F64, P)(divisor));
#endif
    return P_(select)(by_zero, zero, quotient);
#endif
}

PACKET_INLINE P P_(rest)(P a, P b, P quotient)
{
    P zero = P_(broadcast)(0), rest = P_(sub)(a, P_(mul)(quotient, b));
#if LANES > 1
    if (P_(is_constant_divisor)(b))
        return rest;
#endif
    return P_(select)(P_(eq)(b, zero), zero, rest);
}

PACKET_INLINE P P_(fmod)(P a, P b)
{
    return P_(rest)(a, b, P_(quotient)(a, b));
}

/* -1 where rounding the quotient down differs from rounding it towards zero, and 0 elsewhere. */
PACKET_INLINE P P_(floor_step)(P rest, P b)
{
    P zero = P_(broadcast)(0);
#if IS_SIGNED
#if LANES > 1
    if (P_(is_constant_divisor)(b))
        return rest >> (BITS - 1);
#endif
    return P_(select)(P_(eq)(rest, zero), zero, (P)((rest ^ b) >> (BITS - 1)));
#else
    return (void)rest, (void)b, zero;
#endif
}

PACKET_INLINE P P_(floor_divide)(P a, P b)
{
    P quotient = P_(quotient)(a, b);
    return P_(add)(quotient, P_(floor_step)(P_(rest)(a, b, quotient), b));
}

PACKET_INLINE P P_(remainder)(P a, P b)
{
    P rest = P_(fmod)(a, b);
    return P_(add)(rest, P_(and)(P_(floor_step)(rest, b), b));
}
