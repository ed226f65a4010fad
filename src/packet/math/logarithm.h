/* log, log2, log10 and log1p, and the more precise logarithms that other functions build on. */

/* 2^exponent (1 + fraction), where 1 + fraction lies between sqrt(1/2) and sqrt(2). */
typedef struct {
    P exponent, fraction;
} P_(octave);

/* Right for positive normal numbers. Any other gets an exponent at an end of the range. */
PACKET_INLINE P_(octave) P_(split_normal)(P x)
{
    UINT start = P_(to_bits)(P_(broadcast)(P_(sqrt_half))), offset = P_(to_bits)(x) - start;
    P significand =
        P_(from_bits)((offset & (~UINT_(broadcast)(0) >> (BITS - P_(fraction_bits)))) + start);
#if BITS == 32 || (LANES > 1 && (PACKET_AVX512 || PACKET_NEON))
    P exponent = CONVERT(P, INT)((INT)offset >> (int)P_(fraction_bits));
#else
    UINT field = (offset + P_(to_bits)(P_(broadcast)(1))) >> (int)P_(fraction_bits);
    P exponent = P_(from_bits)(field | P_(to_bits)(P_(broadcast)(0x1p52))) - (0x1p52 + P_(bias));
#endif
    P_(octave) octave = {exponent, significand - (T)1};
    return octave;
}

PACKET_OUTLINE P_(octave) P_(split_far)(P x)
{
    MASK is_tiny = P_(below)(x, 0x1p-100F);
    P_(octave) octave = P_(split_normal)(P_(select)(is_tiny, x * (T)0x1p60, x));
    P exponent = P_(select)(is_tiny, octave.exponent - (T)60, octave.exponent);
    exponent = P_(select)(P_(lt)(x, P_(infinity)()), exponent, x);
    P not_positive = P_(select)(P_(equals)(x, 0), -P_(infinity)(), P_(not_a_number)());
    octave.exponent = P_(select)(P_(above)(x, 0), exponent, not_positive);
    return octave;
}

/* Where the logarithm is infinite or NaN, so is the exponent. The fraction is always in range. */
PACKET_INLINE P_(octave) P_(split)(P x)
{
    P_(octave) octave = P_(split_normal)(x);
    if (P_(rarely)(P_(above)(P_(abs)(octave.exponent), P_(bias) - 2)))
        return P_(split_far)(x);
    return octave;
}

/* log(1 + f) - f + addend. */
PACKET_INLINE P P_(add_log_tail)(P f, P addend)
{
#if BITS == 32
    return P_(fma)(f * f, P_(log_series)(f), addend);
#else
    /* log(1 + f) is 2 atanh(s), and 2s is f - sf. The division saves thirteen terms. */
    P s = f / (f + (T)2), square = s * s;
    return P_(fma)(s, P_(fma)(square, P_(log_series)(square), -f), addend);
#endif
}

PACKET_INLINE P P_(log)(P x)
{
    P_(octave) o = P_(split)(x);
    return P_(add_times)(P_(add_log_tail)(o.fraction, o.fraction), P_(ln2), o.exponent);
}

PACKET_INLINE P P_(log2)(P x)
{
    P_(octave) o = P_(split)(x);
    P tail = P_(add_log_tail)(o.fraction, P_(broadcast)(0));
    return P_(add_times)(tail * P_(log2_e), P_(log2_e), o.fraction) + o.exponent;
}

/* Both constants come in two parts, so that a power of ten gives an integer. */
PACKET_INLINE P P_(log10)(P x)
{
    P_(octave) o = P_(split)(x);
    P tail = P_(add_log_tail)(o.fraction, o.fraction * P_(log10_e_relative_low));
    P sum = P_(add_times)(o.exponent * P_(short_log10_2_low), P_(log10_e), tail);
    return P_(add_times)(P_(add_times)(sum, P_(log10_e), o.fraction), P_(short_log10_2),
                         o.exponent);
}

/* log(2^octaves x). */
PACKET_INLINE P P_(log_of_long)(P_(long) x, P octaves)
{
    P_(octave) o = P_(split)(x.high);
    /* Where the exponent is infinite the quotient is NaN, and any number may replace it. */
    P correction = P_(greater)(x.low / x.high, P_(broadcast)(-1));
    P reduced = o.fraction + P_(add_log_tail)(o.fraction, correction);
    return P_(add_times)(reduced, P_(ln2), o.exponent + octaves);
}

PACKET_INLINE P P_(log1p)(P x)
{
    P_(long) sum = P_(ordered_sum)(P_(broadcast)(1), x);
    return P_(copysign)(P_(log_of_long)(sum, P_(broadcast)(0)), x);
}

/* log(x) with about eleven more bits, or NaN where it is not finite. With s = f / (2 + f), half of
 * log(1 + f) is s + s^3 / 3 + s^5 / 5 and so on, and the first two terms are kept long. */
PACKET_INLINE P_(long) P_(long_log)(P x)
{
    P_(octave) o = P_(split)(x);
    P_(long) s = P_(long_quotient)(o.fraction, P_(ordered_sum)(P_(broadcast)(2), o.fraction));
    P_(long) square = P_(exact_product)(s.high, s.high);
    P_(long) cube = P_(exact_product)(square.high, s.high);
    P_(long) term = P_(exact_product)(cube.high, P_(broadcast)(P_(third)));
    P_(long) first = P_(ordered_sum)(o.exponent * (P_(short_ln2) / 2), s.high);
    P_(long) second = P_(ordered_sum)(first.high, term.high);

    P z = square.high, series = P_(horner)(P_(long_log_series)(z), z, P_(third_low));
    P low = P_(fma)(P_(fma)(z, z, z), s.low, s.low) + term.low;
    low = P_(fma)(P_(fma)(square.low, s.high, cube.low), series + P_(third), low);
    low = P_(add_times)(low + (first.low + second.low), P_(short_ln2_low) / 2, o.exponent);
    low = P_(fma)(cube.high, series, low);
    return P_(ordered_sum)(second.high + second.high, low + low);
}
