/* The loop that takes operands into a state by the op CHAIN, with the state in a register. */

#ifdef CHAIN_MULTIPLIES
#define TAKE(type, state, b, c)                                                                    \
    PACKET_JOIN(fma_, type)(PACKET_JOIN(load_, type)(b), PACKET_JOIN(load_, type)(c), state)
#else
#define TAKE(type, state, b, c)                                                                    \
    PACKET_JOIN(PACKET_JOIN(CHAIN, _), type)(state, PACKET_JOIN(load_, type)(b))
#endif

static void OF_TYPE(PACKET_JOIN(CHAIN, _chain))(const weft_chain *chain)
{
    const weft_chain own = *chain;
    const int64_t bytes = own.count * (BITS / 8), b_step = STEP(own.moving, 1, bytes),
                  c_step = STEP(own.moving, 2, bytes), trail_step = own.keeps_trail ? bytes : 0;
    for (int64_t at = 0; at < bytes;) {
        const char *a = own.operands[0] + STEP(own.moving, 0, at);
        const char *b = own.operands[1] + STEP(own.moving, 1, at);
        UNUSED const char *c = own.operands[2] + STEP(own.moving, 2, at);
        char *result = own.result + at;
        if (bytes - at >= BYTES) {
            P state = P_(load)(a);
            for (int64_t t = 0; t < own.turns; t++, b += b_step, c += c_step, result += trail_step)
                P_(store)(result, state = TAKE(P, state, b, c));
            at += BYTES;
        } else {
            ONE state = ONE_(load)(a);
            for (int64_t t = 0; t < own.turns; t++, b += b_step, c += c_step, result += trail_step)
                ONE_(store)(result, state = TAKE(ONE, state, b, c));
            at += BITS / 8;
        }
    }
}

#undef TAKE
#undef CHAIN
