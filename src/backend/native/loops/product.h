/* The loop that adds the products of an element and a row to sums, several packets at a time. */

PACKET_INLINE void P_(add_products)(const weft_chain *chain, int64_t at, int packets, int last)
{
    P sums[4];
    char *result = chain->result + at * (BITS / 8);
    const char *b = chain->operands[1],
               *c = chain->operands[2] + STEP(chain->moving, 2, at * (BITS / 8));
    const int64_t c_step = STEP(chain->moving, 2, chain->count * (BITS / 8));
    const int64_t packet_step = STEP(chain->moving, 2, BYTES);
    PACKET_EACH (i, packets)
        sums[i] = P_(load_first)(result + i * BYTES, last);
    for (int64_t t = 0; t < chain->turns; t++, b += chain->pitch * (BITS / 8), c += c_step) {
        P factor = P_(broadcast)(ONE_(load)(b));
        PACKET_EACH (i, packets)
            sums[i] = P_(fma)(
                factor, last == LANES ? P_(load)(c + i * packet_step) : P_(load_first)(c, last),
                sums[i]);
    }
    PACKET_EACH (i, packets)
        P_(store_first)(result + i * BYTES, sums[i], last);
}

static void OF_TYPE(product)(const weft_chain *chain)
{
    int64_t at = 0;
    for (; PACKET_HAS_FMA && at + 4 * LANES <= chain->count; at += 4 * LANES)
        P_(add_products)(chain, at, 4, LANES);
    for (; at < chain->count; at += LANES) {
        int lanes = chain->count - at < LANES ? (int)(chain->count - at) : LANES;
        P_(add_products)(chain, at, 1, lanes);
    }
}
