/* Reducing a packet to one element, by halves: lane i first meets lane i + LANES / 2. */

/* Brings lane i ^ distance to lane i. */
PACKET_INLINE P P_(exchange)(P a, int distance)
{
#if LANES == 1
    return (void)distance, a;
#else
    INT lanes = {PACKET_STEPS(LANES, 1)};
    lanes ^= (__typeof__(lanes[0]))distance;
#if defined(__clang__)
    return __builtin_shufflevector(a, lanes);
#else
    return __builtin_shuffle(a, lanes);
#endif
#endif
}

PACKET_INLINE T P_(reduce_add)(P a)
{
#if LANES > 1
    PACKET_EACH (step, __builtin_ctz(LANES))
        a = P_(add)(a, P_(exchange)(a, LANES / 2 >> step));
#endif
    return P_(lane)(a, 0);
}

PACKET_INLINE T P_(reduce_min)(P a)
{
#if LANES > 1
    PACKET_EACH (step, __builtin_ctz(LANES))
        a = P_(min)(a, P_(exchange)(a, LANES / 2 >> step));
#endif
    return P_(lane)(a, 0);
}

PACKET_INLINE T P_(reduce_max)(P a)
{
#if LANES > 1
    PACKET_EACH (step, __builtin_ctz(LANES))
        a = P_(max)(a, P_(exchange)(a, LANES / 2 >> step));
#endif
    return P_(lane)(a, 0);
}
