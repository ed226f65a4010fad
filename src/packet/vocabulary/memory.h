/* Whole, partial and streaming loads and stores. */

PACKET_INLINE P P_(load)(const void *address)
{
#if BYTES > 16 && BYTES > PACKET_REGISTER_BYTES
    /* gcc would copy a wide packet through the stack, in pieces too small to be forwarded. */
    typedef P_(register) part PACKET_ANYWHERE;
    P a = {0};
    return PACKET_BY_REGISTER(P, a, a, x = ((const part *)address)[i]);
#elif LANES > 1 || PACKET_CPU
    return *(const P_(unaligned) *)address;
#else
    return *(const P *)address;
#endif
}

PACKET_INLINE void P_(store)(void *address, P a)
{
#if BYTES > 16 && BYTES > PACKET_REGISTER_BYTES
    typedef P_(register) part PACKET_ANYWHERE;
    PACKET_EACH (i, P_(parts))
        ((part *)address)[i] = P_(part)(a, i);
#elif LANES > 1 || PACKET_CPU
    *(P_(unaligned) *)address = a;
#else
    *(P *)address = a;
#endif
}

#if LANES > 1
/* The bytes of one part in memory, as an operand of a masked move. */
typedef struct {
    char bytes[BYTES / P_(parts)];
} __attribute__((may_alias)) P_(span);

/* Copies a piece for each bit of `count`, since a plain loop would become a call of memcpy. */
PACKET_INLINE void P_(copy_first)(char *to, const char *from, int count)
{
    PACKET_EACH (bit, __builtin_ctz(LANES) + 1) {
        int lanes = LANES >> bit, done = (count & -2 * lanes) * (BITS / 8);
        if (count & lanes)
            __builtin_memcpy(to + done, from + done, lanes * sizeof(T));
    }
}
#endif

/* The masks here have 64 bits, since a register can have lanes past those of a narrower mask. */
PACKET_INLINE P P_(load_first)(const void *address, int count)
{
#if LANES == 1
    return count ? P_(load)(address) : (P)0;
#else
    P a = {0};
#if PACKET_AVX512
    u64 mask = MASK_(first)(count);
    return PACKET_BY_REGISTER(
        P, a, a,
        __asm__("vmovdqu" PACKET_STRING(BITS) " %1, %0%{%2%}%{z%}"
                : "=v"(x)
                : "m"(((const P_(span) *)address)[i]), "Yk"(mask >> i * P_(part_lanes))));
#elif PACKET_AVX2 && BITS >= 32
    P mask = (P)(INT_(iota)() < count);
    return PACKET_BY_REGISTER(P, a, mask,
                              __asm__("vpmaskmovd %1, %2, %0"
                                      : "=x"(x)
                                      : "m"(((const P_(span) *)address)[i]), "x"(y)));
#else
    P_(copy_first)((char *)&a, address, count);
    return a;
#endif
#endif
}

PACKET_INLINE void P_(store_first)(void *address, P a, int count)
{
#if LANES == 1
    if (count)
        P_(store)(address, a);
#elif PACKET_AVX512
    u64 mask = MASK_(first)(count);
    PACKET_EACH (i, P_(parts))
        __asm__("vmovdqu" PACKET_STRING(BITS) " %1, %0%{%2%}"
                : "+m"(((P_(span) *)address)[i])
                : "v"(P_(part)(a, i)), "Yk"(mask >> i * P_(part_lanes)));
#elif PACKET_AVX2 && BITS >= 32
    P mask = (P)(INT_(iota)() < count);
    PACKET_EACH (i, P_(parts))
        __asm__("vpmaskmovd %1, %2, %0"
                : "+m"(((P_(span) *)address)[i])
                : "x"(P_(part)(a, i)), "x"(P_(part)(mask, i)));
#else
    P_(copy_first)(address, (const char *)&a, count);
#endif
}

PACKET_INLINE void P_(stream)(void *address, P a)
{
#if PACKET_X86 && BYTES >= 16
    PACKET_EACH (i, P_(parts))
        __asm__(PACKET_VEX "movntps %1, %0" : "=m"(((P_(span) *)address)[i]) : "v"(P_(part)(a, i)));
#elif PACKET_X86 && LANES > 1 && BYTES >= 4
    __asm__("movnti %1, %0" : "=m"(*(P_(span) *)address) : "r"((PACKET_WORD(BYTES))a));
#else
    P_(store)(address, a);
#endif
}
