/* Floating-point arithmetic, signs, extremes and roundings. */

PACKET_INLINE P P_(add)(P a, P b)
{
    return a + b;
}

PACKET_INLINE P P_(sub)(P a, P b)
{
    return a - b;
}

PACKET_INLINE P P_(mul)(P a, P b)
{
    return a * b;
}

PACKET_INLINE P P_(div)(P a, P b)
{
    return a / b;
}

PACKET_INLINE P P_(neg)(P a)
{
    return -a;
}

PACKET_INLINE UINT P_(sign_bit)(void)
{
    return UINT_(broadcast)(1) << (BITS - 1);
}

PACKET_INLINE P P_(abs)(P a)
{
#if LANES == 1 && PACKET_CPU
    return PACKET_BY_WIDTH(BITS, __builtin_fabsf, __builtin_fabs)(a);
#else
    return BITCAST(P, UINT)(BITCAST(UINT, P)(a) & ~P_(sign_bit)());
#endif
}

PACKET_INLINE P P_(copysign)(P a, P b)
{
    UINT bits = BITCAST(UINT, P)(a);
    return BITCAST(P, UINT)(bits ^ ((bits ^ BITCAST(UINT, P)(b)) & P_(sign_bit)()));
}

PACKET_INLINE P P_(sqrt)(P a)
{
#if PACKET_X86
    return PACKET_UNARY(P, "sqrt" PACKET_PS(BITS), a);
#elif PACKET_NEON
    return PACKET_UNARY(P, BITS, "fsqrt", a);
#elif PACKET_CUDA
    return PACKET_BY_WIDTH(BITS, __fsqrt_rn, __dsqrt_rn)(a);
#elif !PACKET_CPU
    return sqrt(a);
#else
    return PACKET_BY_REGISTER(P, a, a,
                              PACKET_EACH (lane, P_(part_lanes)) x[lane] =
                                  PACKET_BY_WIDTH(BITS, __builtin_sqrtf, __builtin_sqrt)(x[lane]));
#endif
}

PACKET_INLINE P P_(lesser)(P a, P b)
{
#if PACKET_X86
    return PACKET_BINARY(P, "min" PACKET_PS(BITS), a, b);
#else
    return P_(select)(P_(lt)(a, b), a, b);
#endif
}

PACKET_INLINE P P_(greater)(P a, P b)
{
#if PACKET_X86
    return PACKET_BINARY(P, "max" PACKET_PS(BITS), a, b);
#else
    return P_(select)(P_(lt)(b, a), a, b);
#endif
}

/* The two orders of a choice differ only for a NaN or for zeros of both signs, and then give both
 * operands. The union of their bits is NaN or -0. */
PACKET_INLINE P P_(min)(P a, P b)
{
#if PACKET_NEON
    return PACKET_BINARY(P, BITS, "fmin", a, b);
#elif PACKET_X86
    return PACKET_BY_REGISTER(P, a, b, {
        P_(register) other = y;
        PACKET_ASM_2("min" PACKET_PS(BITS), other, x);
        PACKET_ASM_2("min" PACKET_PS(BITS), x, y);
        PACKET_ASM_2("orps", x, other);
    });
#else
    UINT one = BITCAST(UINT, P)(P_(lesser)(a, b)), other = BITCAST(UINT, P)(P_(lesser)(b, a));
    return BITCAST(P, UINT)(one | other);
#endif
}

/* As for the minimum, except that the sign needs both. */
PACKET_INLINE P P_(max)(P a, P b)
{
#if PACKET_NEON
    return PACKET_BINARY(P, BITS, "fmax", a, b);
#elif PACKET_AVX512
    return PACKET_BY_REGISTER(P, a, b, {
        P_(register) other = y, sign = -(P_(register)){0};
        PACKET_ASM_2("max" PACKET_PS(BITS), other, x);
        PACKET_ASM_2("max" PACKET_PS(BITS), x, y);
        __asm__("vpternlogd $0xd4, %2, %1, %0" : "+v"(x) : "v"(other), "v"(sign));
    });
#elif PACKET_X86
    return PACKET_BY_REGISTER(P, a, b, {
        P_(register) other = y, either_is_nan = x;
        PACKET_ASM_2("cmpunord" PACKET_PS(BITS), either_is_nan, y);
        PACKET_ASM_2("max" PACKET_PS(BITS), other, x);
        PACKET_ASM_2("max" PACKET_PS(BITS), x, y);
        PACKET_ASM_2("andps", x, other);
        PACKET_ASM_2("orps", x, either_is_nan);
    });
#else
    UINT one = BITCAST(UINT, P)(P_(greater)(a, b)), other = BITCAST(UINT, P)(P_(greater)(b, a));
    return BITCAST(P, UINT)((one & other) | ((one | other) & ~P_(sign_bit)()));
#endif
}

PACKET_INLINE P P_(rint)(P a)
{
#if PACKET_AVX2
    return PACKET_UNARY(P, PACKET_ROUND PACKET_PS(BITS) " $8,", a);
#elif PACKET_NEON
    return PACKET_UNARY(P, BITS, "frintn", a);
#elif !PACKET_CPU
    return rint(a);
#else
    /* From here up, every float is an integer. */
    P whole = P_(broadcast)(PACKET_BY_WIDTH(BITS, 0x1p23F, 0x1p52)), size = P_(abs)(a);
    return P_(select)(P_(lt)(size, whole), P_(copysign)(size + whole - whole, a), a);
#endif
}

PACKET_INLINE P P_(floor)(P a)
{
#if PACKET_AVX2
    return PACKET_UNARY(P, PACKET_ROUND PACKET_PS(BITS) " $9,", a);
#elif PACKET_NEON
    return PACKET_UNARY(P, BITS, "frintm", a);
#elif !PACKET_CPU
    return floor(a);
#else
    P nearest = P_(rint)(a);
    return P_(select)(P_(lt)(a, nearest), nearest - (T)1, nearest);
#endif
}

PACKET_INLINE P P_(ceil)(P a)
{
#if PACKET_AVX2
    return PACKET_UNARY(P, PACKET_ROUND PACKET_PS(BITS) " $10,", a);
#elif PACKET_NEON
    return PACKET_UNARY(P, BITS, "frintp", a);
#elif !PACKET_CPU
    return ceil(a);
#else
    return -P_(floor)(-a);
#endif
}

PACKET_INLINE P P_(trunc)(P a)
{
#if PACKET_AVX2
    return PACKET_UNARY(P, PACKET_ROUND PACKET_PS(BITS) " $11,", a);
#elif PACKET_NEON
    return PACKET_UNARY(P, BITS, "frintz", a);
#elif !PACKET_CPU
    return trunc(a);
#else
    return P_(copysign)(P_(floor)(P_(abs)(a)), a);
#endif
}

PACKET_INLINE P P_(round_away)(P a)
{
#if PACKET_NEON
    return PACKET_UNARY(P, BITS, "frinta", a);
#else
    /* Adding a whole half would carry the float just below it up to 1. */
    P nearly_half = P_(broadcast)(PACKET_BY_WIDTH(BITS, 0x1.fffffep-2F, 0x1.fffffffffffffp-2));
    return P_(trunc)(a + P_(copysign)(nearly_half, a));
#endif
}
