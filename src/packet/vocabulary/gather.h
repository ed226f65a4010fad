/* Loading each lane from an offset of its own. AVX2's gather is not used: on Zen it keeps so few
 * loads in flight that plain ones are up to three times as fast. */

PACKET_INLINE P GATHER(P, FROM)(const void *base, FROM offsets)
{
#if IS_BOOL
    return CAST(P, U8)(GATHER(U8, FROM)(base, offsets));
#elif LANES == 1
    return P_(load)((const char *)base + (i64)offsets * (BITS / 8));
#elif PACKET_AVX512 && BITS >= 32 && LANES >= 4 && BYTES <= PACKET_REGISTER_BYTES &&               \
    FROM_BYTES <= PACKET_REGISTER_BYTES
    P a = {0};
    MASK pending = (MASK)-1;
    __asm__("vpgather" PACKET_LETTER(FROM_BITS) PACKET_LETTER(BITS) " (%2,%3,%c4), %0%{%1%}"
            : "+&v"(a), "+Yk"(pending)
            : "r"(base), "v"(offsets), "i"(BITS / 8)
            : "memory");
    return a;
#else
    P a = {0};
    PACKET_EACH (i, LANES)
        a[i] = ONE_(load)((const char *)base + (i64)offsets[i] * (BITS / 8));
    return a;
#endif
}

PACKET_OUTLINE P GATHER_APART(P, FROM)(const void *base, FROM offsets)
{
    return GATHER(P, FROM)(base, offsets);
}
