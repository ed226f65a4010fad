/* What the math functions share: a float's fields, steps with a constant, and exact sums. */

enum { P_(fraction_bits) = BITS == 32 ? 23 : 52, P_(bias) = BITS == 32 ? 127 : 1023 };

/* Adding this rounds a number to an integer, and leaves that integer in the sum's low bits. */
PACKET_TABLE T P_(shifter) = PACKET_BY_WIDTH(BITS, 0x1.8p23F, 0x1.8p52);

/* Below this, a number's square is too small to change a sum with 1. */
PACKET_TABLE T P_(negligible) = PACKET_BY_WIDTH(BITS, 0x1p-13F, 0x1p-28);

PACKET_INLINE UINT P_(to_bits)(P a)
{
    return BITCAST(UINT, P)(a);
}

PACKET_INLINE P P_(from_bits)(UINT bits)
{
    return BITCAST(P, UINT)(bits);
}

PACKET_INLINE P P_(infinity)(void)
{
    return P_(from_bits)(UINT_(broadcast)(2 * P_(bias) + 1) << (int)P_(fraction_bits));
}

PACKET_INLINE P P_(not_a_number)(void)
{
    return P_(from_bits)(UINT_(broadcast)(4 * P_(bias) + 3) << (P_(fraction_bits) - 1));
}

/* Negates the lanes in which the top bit of `signs` is set. */
PACKET_INLINE P P_(flip_sign)(P a, UINT signs)
{
    return P_(from_bits)(P_(to_bits)(a) ^ (signs & P_(sign_bit)()));
}

PACKET_INLINE MASK P_(below)(P a, T limit)
{
    return P_(lt)(a, P_(broadcast)(limit));
}

PACKET_INLINE MASK P_(above)(P a, T limit)
{
    return P_(lt)(P_(broadcast)(limit), a);
}

PACKET_INLINE MASK P_(equals)(P a, T value)
{
    return P_(eq)(a, P_(broadcast)(value));
}

/* Both limits let a NaN through. */
PACKET_INLINE P P_(at_most)(P a, T limit)
{
    return P_(lesser)(P_(broadcast)(limit), a);
}

PACKET_INLINE P P_(at_least)(P a, T limit)
{
    return P_(greater)(P_(broadcast)(limit), a);
}

/* `a`, with a constant in the lanes where the condition holds. */
PACKET_INLINE P P_(replace)(MASK condition, T value, P a)
{
    return P_(select)(condition, P_(broadcast)(value), a);
}

/* Whether any lane is set, which the compiler should take to be seldom. */
PACKET_INLINE packet_bool P_(rarely)(MASK condition)
{
    return __builtin_expect(MASK_(any)(condition), 0);
}

PACKET_INLINE P P_(horner)(P sum, P x, T coefficient)
{
    return P_(fma)(sum, x, P_(broadcast)(coefficient));
}

/* a + factor * b, rounded once. */
PACKET_INLINE P P_(add_times)(P a, T factor, P b)
{
    return P_(fma)(b, P_(broadcast)(factor), a);
}

/* A number in twice the precision, as a sum that is left undone. */
typedef struct {
    P high, low;
} P_(long);

/* a + b exactly, if `a` is zero or its exponent is no less than b's (Dekker). */
PACKET_INLINE P_(long) P_(ordered_sum)(P a, P b)
{
    P high = a + b;
    P_(long) sum = {high, (a - high) + b};
    return sum;
}

/* a + b exactly (Knuth). */
PACKET_INLINE P_(long) P_(exact_sum)(P a, P b)
{
    P high = a + b, b_part = high - a;
    P_(long) sum = {high, (a - (high - b_part)) + (b - b_part)};
    return sum;
}

PACKET_INLINE P_(long) P_(exact_product)(P a, P b)
{
    P high = a * b;
    P_(long) product = {high, P_(fma)(a, b, -high)};
    return product;
}

/* a / b, by one division. */
PACKET_INLINE P_(long) P_(long_quotient)(P a, P_(long) b)
{
    P inverse = (T)1 / b.high, high = a * inverse;
    P_(long) quotient = {high, P_(fma)(-high, b.low, P_(fma)(-high, b.high, a)) * inverse};
    return quotient;
}
