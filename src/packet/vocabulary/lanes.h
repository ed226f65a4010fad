/* Making packets, and reaching their lanes. */

PACKET_INLINE P P_(broadcast)(T value)
{
#if LANES == 1
    return value;
#else
    return value - (P){0}; /* a sum would lose the sign of -0 */
#endif
}

#if !IS_HALF
PACKET_INLINE P P_(iota)(void)
{
#if LANES == 1
    return 0;
#else
    return (P){PACKET_STEPS(LANES, 1)};
#endif
}
#endif

PACKET_INLINE T P_(lane)(P a, int lane)
{
#if LANES == 1
    return (void)lane, a;
#else
    return a[lane];
#endif
}

PACKET_INLINE P P_(set_lane)(P a, int lane, T value)
{
#if LANES == 1
    return (void)a, (void)lane, value;
#else
    a[lane] = value;
    return a;
#endif
}

/* Only pasting can give a macro a computed name. Included code calls the builtin itself. */
/* clang-format off */
#if IS_PASTED && LANES == 1
#define P_(shuffle)(a, b, lane) ((P)((lane) ? (b) : (a)))
#elif IS_PASTED && IS_FLOAT && BITS == 64 && LANES >= 8 && PACKET_AVX512
/* gcc 12 and 13 turn some shuffles of eight doubles into a vpermilpd that picks the wrong lanes.
 * Integers take another path, and the empty statement keeps them from being seen as doubles. */
typedef i64 P_(words) PACKET_VECTOR(BYTES);
PACKET_INLINE P_(words) P_(as_words)(P a)
{
    P_(words) words = (P_(words))a;
#if LANES == 8
    __asm__("" : "+v"(words));
#endif
    return words;
}
#define P_(shuffle)(a, b, ...) ((P)__builtin_shufflevector(P_(as_words)(a), P_(as_words)(b), __VA_ARGS__))
#elif IS_PASTED
#define P_(shuffle)(a, b, ...) ((P)__builtin_shufflevector(a, b, __VA_ARGS__))
#endif
/* clang-format on */
