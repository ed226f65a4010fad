/* The edge cases and the distributions that the math functions are tried on. */
#include "math/arguments.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* clang-format off */
static const double common_edges[] = {
    0, INFINITY, NAN, 0.5, 1, 2, 3, 2.5, 0.1, 0x1p24, 0x1p53, 1e30, 1e-30,
    FLT_TRUE_MIN, FLT_MIN, FLT_MAX, DBL_TRUE_MIN, DBL_MIN, DBL_MAX};

static const double unary_edges[] = {
    /* Where methods change. */
    0.25, 0.75, 1.5, 4, 6, 8, 10, 20, 40, 87, 708, M_SQRT2, M_SQRT1_2, M_SQRT2 - 1, M_LN2 / 2,
    0x1p-13, 0x1p-26, 0x1p-28, 0x1p-56, 0x1p-100, 0x1p13, 0x1p17, 0x1p28, 0x1p30,
    /* Where exponentials overflow, turn subnormal and vanish. */
    128 * M_LN2, 129 * M_LN2, 126 * M_LN2, 149 * M_LN2, 150 * M_LN2, 126, 128, 149, 150,
    1024 * M_LN2, 1025 * M_LN2, 1022 * M_LN2, 1074 * M_LN2, 1075 * M_LN2, 1022, 1024, 1074, 1075,
    /* Near multiples of pi/2. The last two are the nearest of all in f32 and in f64. */
    M_PI_4, M_PI_2, M_PI, 3 * M_PI_2, 161 * M_PI_2, 1e22, 16367173 * 0x1p72,
    6381956970095103 * 0x1p797,
    /* Where reflection magnifies the errors of a tangent and of a sine. */
    0x1.e0b33ep+1, 0x1.49eecep-2};
/* clang-format on */

arguments new_arguments(weft_arena *arena, weft_type type, int count)
{
    return (arguments){type, count, WEFT_ALLOCATE(arena, double, (size_t)count),
                       WEFT_ALLOCATE(arena, double, (size_t)count)};
}

static double step(double value, int steps, weft_type type)
{
    value = in_type(value, type);
    double toward = steps > 0 ? INFINITY : -INFINITY;
    for (; steps; steps += steps > 0 ? -1 : 1)
        value =
            type == WEFT_F32 ? nextafterf((float)value, (float)toward) : nextafter(value, toward);
    return value;
}

/* Each edge comes with both neighbours and both signs. */
enum { VARIANTS = 6, COMMON_COUNT = VARIANTS * sizeof common_edges / sizeof *common_edges };

static double edge(int i, weft_type type)
{
    double value =
        i < COMMON_COUNT ? common_edges[i / VARIANTS] : unary_edges[(i - COMMON_COUNT) / VARIANTS];
    return step(i % 2 ? -value : value, i % 3 - 1, type);
}

arguments edge_arguments(weft_arena *arena, const math_function *f, weft_type type)
{
    int edge_count = COMMON_COUNT + VARIANTS * sizeof unary_edges / sizeof *unary_edges;
    bool is_binary = weft_ops[f->op].arity == 2;
    arguments a = new_arguments(arena, type, is_binary ? COMMON_COUNT * COMMON_COUNT : edge_count);
    for (int i = 0; i < a.count; i++) {
        a.x[i] = edge(is_binary ? i % COMMON_COUNT : i, type);
        a.y[i] = edge(i / COMMON_COUNT, type);
    }
    return a;
}

/* The top bits of a linear congruential generator, with Knuth's constants. */
static uint32_t random_word(uint64_t *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(*state >> 32);
}

static double uniform(uint64_t *state, double low, double high)
{
    double coarse = random_word(state) * 0x1p-32, fine = random_word(state) * 0x1p-64;
    return fma(fine, high - low, fma(coarse, high - low, low));
}

/* Of either sign, with an exponent that is uniform in a range. */
static double scattered(uint64_t *state, int lowest, int highest)
{
    double significand = uniform(state, 1, 2), sign = random_word(state) % 2 ? -1 : 1;
    return ldexp(sign * significand, (int)floor(uniform(state, lowest, highest)));
}

static double sample(uint64_t *state, const math_function *f, weft_type type)
{
    int top = type == WEFT_F32 ? FLT_MAX_EXP : DBL_MAX_EXP;
    int digits = type == WEFT_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
    switch (random_word(state) % 12) {
    case 0:
    case 1: return scattered(state, 3 - top - digits, top);
    case 2: return scattered(state, -digits, digits);
    case 3: return scattered(state, -6, 6);
    case 4: return uniform(state, -top - digits, top);
    case 5: return 1 + scattered(state, -digits, 0);
    case 6: return rint(scattered(state, 0, digits)) * M_PI_2;
    default: return uniform(state, f->low, f->high);
    }
}

arguments sampled_arguments(weft_arena *arena, const math_function *f, weft_type type, int count,
                            uint64_t seed)
{
    arguments a = new_arguments(arena, type, count);
    uint64_t state = (seed + 1) * 0x9e3779b97f4a7c15;
    double top = type == WEFT_F32 ? FLT_MAX_EXP : DBL_MAX_EXP;
    for (int i = 0; i < count; i++) {
        double x = a.x[i] = in_type(sample(&state, f, type), type);
        if (weft_ops[f->op].arity == 1)
            continue;
        /* Independent operands seldom give a power that is in range, or a ratio near 1. */
        double related = f->op == WEFT_OP_POW ? uniform(&state, -1.2 * top, top) / log2(fabs(x))
                                              : x * scattered(&state, -4, 4);
        double y = i % 2 ? related : sample(&state, f, type);
        a.y[i] = in_type(i % 7 ? y : rint(y), type);
    }
    return a;
}
