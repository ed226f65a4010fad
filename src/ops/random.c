/* Random arrays. The seed is Philox's key, and an element's counter is its position in C order and
 * then the stream, each with its low word first. These choices fix the values, so they stay. */
#include "ops/random.h"

#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/promote.h"

void weft_philox(weft_scope *scope, const weft_node *words[4], const weft_node *const key[2])
{
    static const uint32_t multipliers[] = {0xD2511F53, 0xCD9E8D57};
    static const uint32_t key_steps[] = {0x9E3779B9, 0xBB67AE85};
    for (uint32_t round = 0; round < 10; round++) {
        term old[] = {words[0], words[1], words[2], words[3]};
        for (int half = 0; half < 2; half++) {
            term factor = old[2 - 2 * half];
            term multiplier = like(scope, factor, multipliers[1 - half]);
            term round_key =
                plus(scope, key[half], like(scope, key[half], round * key_steps[half]));
            term high = combine(scope, WEFT_OP_MUL_HIGH, factor, multiplier);
            words[2 * half] = combine(scope, WEFT_OP_XOR, high,
                                      combine(scope, WEFT_OP_XOR, old[2 * half + 1], round_key));
            words[2 * half + 1] = times(scope, factor, multiplier);
        }
    }
}

static term shifted_right(weft_scope *s, term a, int bits)
{
    return combine(s, WEFT_OP_SHR, a, like(s, a, bits));
}

static void split_words(weft_scope *s, term wide, term *words)
{
    words[0] = weft_array_cast(s, wide, WEFT_U32);
    words[1] = weft_array_cast(s, shifted_right(s, wide, 32), WEFT_U32);
}

/* A signed or unsigned 64-bit argument, as two words. */
static void read_words(const weft_op_call *call, const char *name, term *words)
{
    const weft_value *value = weft_call_value(call, name);
    term number = weft_value_as_node(call->scope, value);
    if (number->shape->rank || !weft_type_is(number->type, WEFT_KIND_INTEGER))
        weft_call_refuse(call, "%s must be one integer, not %s", name,
                         weft_value_describe(call->scope, value));
    if (number->sites && weft_call_has(call, "like"))
        weft_call_refuse(
            call, "%s cannot be a field; with like=, each site has its own draws already", name);
    split_words(call->scope, weft_array_cast(call->scope, number, WEFT_U64), words);
}

/* A word's leading bits as a fraction in [0, 1). */
static term fraction(weft_scope *s, term word, int bits, weft_type type)
{
    term leading = weft_node_bitcast(&s->dag, shifted_right(s, word, 32 - bits), WEFT_I32);
    return scaled(s, weft_array_cast(s, leading, weft_types[type].computed), ldexp(1, -bits));
}

/* Takes as many bits as the type holds, so that nothing rounds up to 1. */
static term uniform(weft_scope *s, const term *words, weft_type type)
{
    if (type != WEFT_F64)
        return fraction(s, words[0], type == WEFT_F32 ? 24 : type == WEFT_F16 ? 11 : 8, type);
    return plus(s, fraction(s, words[0], 27, type),
                scaled(s, fraction(s, words[1], 26, type), 0x1p-27));
}

/* Box and Muller's method. */
static term normal(weft_scope *s, const term *words, weft_type type)
{
    term u = uniform(s, words, type), angle = scaled(s, uniform(s, words + 2, type), 2 * M_PI);
    term square = scaled(s, apply(s, WEFT_OP_LOG, minus(s, like(s, u, 1), u)), -2);
    return times(s, apply(s, WEFT_OP_SQRT, square), apply(s, WEFT_OP_COS, angle));
}

enum { UNIFORM, NORMAL };

static const weft_value *draw(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    /* A field draws over its whole lattice, so that a half has the whole's values. */
    weft_sites lattice = {0};
    if (weft_call_has(call, "like"))
        lattice = weft_sites_subset(weft_call_like(call), WEFT_ALL_SITES);
    weft_type type = weft_call_type(call, WEFT_F64);
    if (!weft_type_is(type, WEFT_KIND_FLOAT))
        weft_call_refuse(call, "dtype must be a real floating-point type, not %s",
                         weft_type_name(type));
    weft_shape shape = weft_call_shape(call, "shape");
    weft_sites all = weft_sites_undivided(&lattice);
    shape = weft_sites_shape(s->arena, &all, &shape);
    weft_axes axes = weft_axes_below(shape.rank);
    term words[4], key[2];
    bool is_long = weft_shape_size(&shape) > INT32_MAX;
    term counter = weft_node_own_box(
        &s->dag, weft_array_count(s, is_long ? WEFT_U64 : WEFT_U32, &shape, axes), &lattice);
    if (is_long) {
        split_words(s, counter, words);
    } else {
        words[0] = counter;
        words[1] = like(s, words[0], 0);
    }
    read_words(call, "stream", words + 2);
    read_words(call, "seed", key);
    weft_philox(s, words, key);
    term values = call->variant == UNIFORM ? uniform(s, words, type)
                                           : normal(s, words, weft_types[type].computed);
    values = weft_array_cast(s, values, type);
    return weft_call_return(
        call, lattice.dimensions ? weft_node_site(&s->dag, values, &lattice, true) : values);
}

const weft_builtin weft_random_builtins[] = {
    {"random_uniform", "seed, stream, shape=(), dtype=None, like=None", draw, UNIFORM},
    {"random_normal", "seed, stream, shape=(), dtype=None, like=None", draw, NORMAL},
    {0},
};
