/* Moving masks, by way of the bytes that they are in memory. */

PACKET_INLINE P P_(load)(const void *address)
{
    return CAST(P, U8)(U8_(load)(address));
}

PACKET_INLINE P P_(load_first)(const void *address, int count)
{
    return CAST(P, U8)(U8_(load_first)(address, count));
}

PACKET_INLINE void P_(store)(void *address, P a)
{
    U8_(store)(address, CAST(U8, P)(a));
}

PACKET_INLINE void P_(store_first)(void *address, P a, int count)
{
    U8_(store_first)(address, CAST(U8, P)(a), count);
}

PACKET_INLINE void P_(stream)(void *address, P a)
{
    U8_(stream)(address, CAST(U8, P)(a));
}

#if IS_PASTED
/* clang-format off */
#define P_(shuffle)(a, b, ...) CAST(P, U8)(U8_(shuffle)(CAST(U8, P)(a), CAST(U8, P)(b), __VA_ARGS__))
/* clang-format on */
#endif
