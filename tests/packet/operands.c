/* Zeros, limits, ties, subnormals and their neighbours, mixed with plain random bits. */
#include "packet/operands.h"

#include <stdlib.h>
#include <string.h>

uint64_t random_bits(void)
{
    static unsigned short state[3] = {1, 2, 3};
    uint64_t high = (uint32_t)jrand48(state);
    return high << 32 | (uint32_t)jrand48(state);
}

static int below(int limit)
{
    return (int)(random_bits() % (unsigned)limit);
}

/* `width` bits: random, or few of them set, or near such a number. */
static uint64_t patterned_bits(int width)
{
    uint64_t bits = 0;
    switch (below(5)) {
    case 0: break;
    case 1:
        bits = 1ULL << below(width);
        bits |= 1ULL << below(width);
        break;
    case 2: bits = random_bits() << below(width); break;
    case 3: bits = 1ULL << (width - 1); break;
    default: bits = random_bits();
    }
    bits += below(2) ? 0 : (uint64_t)below(3) - 1;
    return bits & ~0ULL >> (64 - width);
}

static uint64_t float_bits(int exponent_bits, int fraction_bits)
{
    static const int edges[] = {-150, -149, -134, -133, -127, -126, -25, -24, -15, -14, -1, 7,
                                8,    15,   16,   22,   23,   31,   32,  51,  52,  63,  64, 127};
    int top = (1 << exponent_bits) - 1, field;
    switch (below(6)) {
    case 0: field = below(2) ? 0 : top - below(2); break;
    case 1: field = top / 2 + edges[below(sizeof edges / sizeof *edges)] - below(2); break;
    case 2: field = below(top); break;
    case 3: field = top / 2 + below(70) - 30; break;
    default: field = top / 2 + below(5) - 2;
    }
    uint64_t sign_and_field = (uint64_t)below(2) << exponent_bits | (unsigned)(field & top);
    return sign_and_field << fraction_bits | patterned_bits(fraction_bits);
}

static uint64_t integer_bits(int width)
{
    /* Next to a tie between two floats, by less than a double can see. */
    if (width == 64 && below(8) == 0)
        return ((random_bits() >> 39 | 1) << 38) + (below(2) ? 1 : ~0ULL);
    switch (below(4)) {
    case 0: return (uint64_t)below(74) - 4;
    case 1: return (uint64_t)((int64_t)random_bits() >> (64 - width + below(width)));
    default: return patterned_bits(width);
    }
}

void random_element(void *memory, weft_type type)
{
    uint64_t bits;
    switch (type) {
    case WEFT_BOOL: bits = below(2) ? 0 : 1U << below(8); break;
    case WEFT_F16: bits = float_bits(5, 10); break;
    case WEFT_BF16: bits = float_bits(8, 7); break;
    case WEFT_F32: bits = float_bits(8, 23); break;
    case WEFT_F64: bits = float_bits(11, 52); break;
    default: bits = integer_bits(8 * weft_types[type].size);
    }
    memcpy(memory, &bits, weft_type_size(type));
}
