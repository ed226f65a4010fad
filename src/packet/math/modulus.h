/* fmod, which is exact, and NumPy's remainder and floor_divide, which build on it. */

/* a modulo b, for a >= 0 and a quotient below 2^(fraction_bits + 1). */
PACKET_INLINE P P_(short_modulus)(P a, P b)
{
    P rest = P_(fma)(-P_(trunc)(a / b), b, a);
    return P_(select)(P_(below)(rest, 0), rest + b, rest);
}

/* Long division: each round divides by b times a power of two, and clears most of a significand. */
PACKET_OUTLINE P P_(long_modulus)(P a, P b)
{
    const T round = PACKET_BY_WIDTH(BITS, 0x1p-21F, 0x1p-50);
    P infinity = P_(infinity)();
    UINT exponent_field = P_(to_bits)(infinity);
    P normal = P_(select)(P_(below)(b, 1), b * (T)0x1p60, b);
    P digits =
        P_(from_bits)((P_(to_bits)(normal) & ~exponent_field) | P_(to_bits)(P_(broadcast)(1)));
    a = P_(select)(MASK_(and)(P_(lt)(a, infinity), P_(above)(b, 0)), a, P_(not_a_number)());
    while (MASK_(any)(P_(le)(b, a))) {
        P multiple = digits * P_(from_bits)(P_(to_bits)(a) & exponent_field) * round;
        a = P_(select)(P_(le)(b, a), P_(short_modulus)(a, P_(greater)(multiple, b)), a);
    }
    return a;
}

PACKET_INLINE P P_(fmod)(P x, P y)
{
    P a = P_(abs)(x), b = P_(abs)(y);
    MASK is_short = MASK_(and)(P_(below)(a / b, PACKET_BY_WIDTH(BITS, 0x1p23F, 0x1p52)),
                               P_(lt)(b, P_(infinity)()));
    P rest = P_(rarely)(MASK_(not )(is_short)) ? P_(long_modulus)(a, b) : P_(short_modulus)(a, b);
    return P_(copysign)(rest, x);
}

/* Whether flooring x / y differs from truncating it, given what fmod leaves. */
PACKET_INLINE MASK P_(floor_borrows)(P rest, P y)
{
    return P_(below)(P_(flip_sign)(rest, P_(to_bits)(y)), 0);
}

PACKET_INLINE P P_(remainder)(P x, P y)
{
    P rest = P_(fmod)(x, y);
    return P_(copysign)(P_(select)(P_(floor_borrows)(rest, y), rest + y, rest), y);
}

PACKET_INLINE P P_(floor_divide)(P x, P y)
{
    P rest = P_(fmod)(x, y), quotient = (x - rest) / y, ratio = x / y;
    quotient = P_(select)(P_(floor_borrows)(rest, y), quotient - (T)1, quotient);
    /* The quotient is an integer but for rounding errors. NumPy breaks a tie downwards. */
    P whole = P_(floor)(quotient);
    whole = P_(select)(P_(above)(quotient - whole, 0.5F), whole + (T)1, whole);
    return P_(select)(P_(equals)(y, 0), ratio, P_(copysign)(whole, ratio));
}
