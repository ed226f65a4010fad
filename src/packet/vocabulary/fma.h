/* The fused multiply-add, and its exact emulation where the hardware has none.
 *
 * The emulation follows Boldo and Melquiond: round the small terms to odd, which keeps a trace of
 * what was dropped, and the last rounding is then that of the exact result. */

#if !PACKET_HAS_FMA
/* What rounding took from `sum`, which is a + b (Knuth). */
PACKET_INLINE F64 P_(sum_error)(F64 a, F64 b, F64 sum)
{
    F64 b_part = sum - a;
    return (a - (sum - b_part)) + (b - b_part);
}
#endif

#if !PACKET_HAS_FMA
/* a + b, rounded to the neighbour whose last bit is set if it is not exact. */
PACKET_INLINE F64 P_(add_to_odd)(F64 a, F64 b)
{
    F64 sum = a + b, error = P_(sum_error)(a, b, sum);
    U64 bits = BITCAST(U64, F64)(sum), error_bits = BITCAST(U64, F64)(error);
    F64 error_size = BITCAST(F64, U64)(error_bits << 1 >> 1);
#if LANES == 1
    U64 is_inexact = error_size > 0;
#else
    U64 is_inexact =
        (U64)PACKET_BY_REGISTER(F64, error_size, error_size, x = (F64_(register))(x > 0)) >> 63;
#endif
    return BITCAST(F64, U64)((bits - ((bits ^ error_bits) >> 63 & is_inexact)) | is_inexact);
}
#endif

#if !PACKET_HAS_FMA && BITS == 64 && LANES == 1
/* A finite double's size is digits * 2^exponent, with the top one of the digits at bit 52. */
PACKET_INLINE u64 P_(unpack)(f64 a, int *exponent)
{
    u64 bits = BITCAST(U64, F64)(a) << 1 >> 1;
    int field = (int)(bits >> 52), shift = field ? 0 : __builtin_clzll(bits) - 11;
    *exponent = (field ? field : 1) - 1075 - shift;
    return field ? (bits << 12 >> 12) | 1ULL << 52 : bits << shift;
}

/* Shifts right, and sets the last bit if any that was set is lost. */
PACKET_INLINE unsigned __int128 P_(shift_to_odd)(unsigned __int128 digits, int count)
{
    if (count > 127)
        return digits != 0;
    return digits >> count | (digits >> count << count != digits);
}

/* The double nearest to digits * 2^exponent, which is not zero. */
PACKET_INLINE f64 P_(pack)(unsigned __int128 digits, int exponent)
{
    u64 high = (u64)(digits >> 64);
    int top = high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((u64)digits);
    int last_place = exponent + top - 52 > -1074 ? exponent + top - 52 : -1074;
    if (last_place > 971)
        return __builtin_inf();
    int shift = last_place - 2 - exponent;
    u64 quarters = (u64)(shift > 0 ? P_(shift_to_odd)(digits, shift) : digits << -shift);
    u64 rounded = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    return BITCAST(F64, U64)(((u64)(last_place + 1074) << 52) + rounded);
}

/* In integers, for any operands. */
PACKET_OUTLINE f64 P_(fma_in_integers)(f64 a, f64 b, f64 c)
{
    if (!__builtin_isfinite(a) || !__builtin_isfinite(b) || a == 0 || b == 0)
        return a * b + c;
    if (!__builtin_isfinite(c) || c == 0)
        return c == 0 ? a * b : c;
    int a_exponent, b_exponent, c_exponent;
    unsigned __int128 product = P_(unpack)(a, &a_exponent), addend = P_(unpack)(c, &c_exponent);
    product *= P_(unpack)(b, &b_exponent);
    /* Both go to the top, so that bits are lost only where they are far from mattering. */
    int product_exponent = a_exponent + b_exponent - 20, addend_exponent = c_exponent - 73;
    int exponent = product_exponent > addend_exponent ? product_exponent : addend_exponent;
    product = P_(shift_to_odd)(product << 20, exponent - product_exponent);
    addend = P_(shift_to_odd)(addend << 73, exponent - addend_exponent);
    if (((a < 0) != (b < 0)) == (c < 0))
        return P_(copysign)(P_(pack)(product + addend, exponent), c);
    if (product == addend)
        return 0;
    return product > addend ? P_(copysign)(P_(pack)(product - addend, exponent), -c)
                            : P_(copysign)(P_(pack)(addend - product, exponent), c);
}
#endif

#if !PACKET_HAS_FMA && BITS == 64
/* The upper 26 bits (Veltkamp). */
PACKET_INLINE P P_(upper_half)(P a)
{
    P scaled = a * (0x1p27 + 1);
    return scaled - (scaled - a);
}

PACKET_OUTLINE P P_(emulate_fma)(P a, P b, P c)
{
    P a_high = P_(upper_half)(a), a_low = a - a_high, b_high = P_(upper_half)(b),
      b_low = b - b_high;
    P product = a * b, sum = product + c, zero = P_(broadcast)(0);
    P product_error = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    P rest = P_(add_to_odd)(P_(sum_error)(product, c, sum), product_error);
    P result = P_(select)(P_(eq)(rest, zero), sum, sum + rest);

    /* An overflow anywhere leaves no finite result, and a tiny product has an inexact error. */
    MASK is_exact = MASK_(or)(P_(lt)(P_(broadcast)(0x1p-900), P_(abs)(product)),
                              MASK_(or)(P_(eq)(a, zero), P_(eq)(b, zero)));
    if (MASK_(all)(MASK_(and)(is_exact, P_(eq)(result * 0.0, zero))))
        return result;
    for (int i = 0; i < LANES; i++)
        result = P_(set_lane)(
            result, i, ONE_(fma_in_integers)(P_(lane)(a, i), P_(lane)(b, i), P_(lane)(c, i)));
    return result;
}
#elif !PACKET_HAS_FMA
PACKET_OUTLINE P P_(emulate_fma)(P a, P b, P c)
{
    F64 product = CONVERT(F64, P)(a) * CONVERT(F64, P)(b);
    return CONVERT(P, F64)(P_(add_to_odd)(product, CONVERT(F64, P)(c)));
}
#endif

/* Builtins, unlike assembly, let the compiler pick the operand order and absorb negations. */
PACKET_INLINE P P_(fma)(P a, P b, P c)
{
#if !PACKET_HAS_FMA
    return P_(emulate_fma)(a, b, c);
#elif LANES == 1 && PACKET_CUDA
    return PACKET_BY_WIDTH(BITS, __fmaf_rn, __fma_rn)(a, b, c);
#elif LANES == 1 && !PACKET_CPU
    return fma(a, b, c);
#elif LANES == 1 && __has_builtin(__builtin_assoc_barrier)
    /* gcc would turn -fma(a, b, c) into fma(-a, b, -c), which gives a zero the other sign. */
    return __builtin_assoc_barrier(PACKET_BY_WIDTH(BITS, __builtin_fmaf, __builtin_fma)(a, b, c));
#elif LANES == 1
    return PACKET_BY_WIDTH(BITS, __builtin_fmaf, __builtin_fma)(a, b, c);
#elif __has_builtin(__builtin_elementwise_fma)
    return __builtin_elementwise_fma(a, b, c);
#elif PACKET_AVX512 && BYTES == 64
    /* With no loop over the registers, a kernel of thousands compiles sooner. */
    return PACKET_BY_WIDTH(BITS, __builtin_ia32_vfmaddps512_mask,
                           __builtin_ia32_vfmaddpd512_mask)(a, b, c, -1, 4);
#elif PACKET_AVX2 && BYTES == 32
    return PACKET_BY_WIDTH(BITS, __builtin_ia32_vfmaddps256, __builtin_ia32_vfmaddpd256)(a, b, c);
#elif PACKET_AVX512 && BYTES >= 64
    return PACKET_BY_REGISTER(
        P, a, b,
        x = PACKET_BY_WIDTH(BITS, __builtin_ia32_vfmaddps512_mask,
                            __builtin_ia32_vfmaddpd512_mask)(x, y, P_(part)(c, i), -1, 4));
#elif PACKET_AVX2 && BYTES >= 32
    return PACKET_BY_REGISTER(
        P, a, b,
        x = PACKET_BY_WIDTH(BITS, __builtin_ia32_vfmaddps256,
                            __builtin_ia32_vfmaddpd256)(x, y, P_(part)(c, i)));
#elif PACKET_AVX2
    return PACKET_BY_REGISTER(P, a, b,
                              x = PACKET_BY_WIDTH(BITS, __builtin_ia32_vfmaddps,
                                                  __builtin_ia32_vfmaddpd)(x, y, P_(part)(c, i)));
#elif __has_builtin(__builtin_aarch64_fmav4sf)
    return PACKET_BY_REGISTER(P, a, b,
                              x = PACKET_BY_WIDTH(BITS, __builtin_aarch64_fmav4sf,
                                                  __builtin_aarch64_fmav2df)(x, y, P_(part)(c, i)));
#elif PACKET_NEON
    return PACKET_BY_REGISTER(
        P, c, a,
        __asm__("fmla" PACKET_V(0, BITS) "," PACKET_V(1, BITS) "," PACKET_V(2, BITS)
                : "+w"(x)
                : "w"(y), "w"(P_(part)(b, i))));
#else
    PACKET_EACH (i, LANES)
        a[i] = ONE_(fma)(a[i], b[i], c[i]);
    return a;
#endif
}
