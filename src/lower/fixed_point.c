/* Floats as slices of fixed point, and back.
 *
 * A key is twice the biased exponent. Where a sum has an infinity or a NaN, its key's low bit says
 * whether there is a -inf or a NaN, and its slices count the terms that are +inf or NaN. */
#include "lower/fixed_point.h"

#include <math.h>

#include "base/integer.h"

enum { SUM_BITS = 62, SPARE_BITS = 8 };

static int fraction_bits(const weft_fixed_point *f)
{
    return f->type == WEFT_F32 ? 23 : 52;
}

/* The biased exponent of infinities and NaNs. */
static int64_t top_exponent(const weft_fixed_point *f)
{
    return f->type == WEFT_F32 ? 255 : 2047;
}

static weft_type word_type(const weft_fixed_point *f)
{
    return f->type == WEFT_F32 ? WEFT_I32 : WEFT_I64;
}

weft_fixed_point weft_fixed_point_for(weft_builder *builder, weft_type type, int64_t terms)
{
    weft_fixed_point f = {builder, type, 0,
                          SUM_BITS - __builtin_ctzll((uint64_t)weft_power_of_two_above(terms))};
    f.slices = (int)weft_ceil_divide(fraction_bits(&f) + 1 + SPARE_BITS, f.width);
    WEFT_CHECK(builder->arena, f.slices <= WEFT_MAX_SLICES);
    return f;
}

static const weft_ir *unary(const weft_fixed_point *f, weft_op op, weft_type type, const weft_ir *a)
{
    return weft_ir_op(f->builder, op, type, (const weft_ir *[3]){a});
}

static const weft_ir *real(const weft_fixed_point *f, double value)
{
    return weft_ir_constant(f->builder, f->type, (weft_number){.real = value});
}

static const weft_ir *biased_exponent(const weft_fixed_point *f, const weft_ir *term)
{
    const weft_ir *bits = unary(f, WEFT_OP_BITCAST, word_type(f), term);
    bits = weft_ir_with_integer(f->builder, WEFT_OP_SHR, bits, fraction_bits(f));
    return weft_ir_cast(
        f->builder, weft_ir_with_integer(f->builder, WEFT_OP_AND, bits, top_exponent(f)), WEFT_I32);
}

/* Whether the term is a NaN, or the infinity with that sign. */
static const weft_ir *reaches(const weft_fixed_point *f, const weft_ir *term, double infinity)
{
    const weft_ir *end = real(f, infinity);
    return unary(f, WEFT_OP_NOT, WEFT_BOOL,
                 weft_ir_binary(f->builder, WEFT_OP_LT, infinity < 0 ? end : term,
                                infinity < 0 ? term : end));
}

static const weft_ir *is_finite_sum(const weft_fixed_point *f, const weft_ir *key)
{
    return weft_ir_with_integer(f->builder, WEFT_OP_LT, key, 2 * top_exponent(f));
}

const weft_ir *weft_fixed_point_key(const weft_fixed_point *f, const weft_ir *term)
{
    weft_builder *b = f->builder;
    const weft_ir *key = weft_ir_with_integer(b, WEFT_OP_MAX, biased_exponent(f, term), 1);
    key = weft_ir_binary(b, WEFT_OP_ADD, weft_ir_with_integer(b, WEFT_OP_MUL, key, 2),
                         weft_ir_cast(b, reaches(f, term, -INFINITY), WEFT_I32));
    const weft_ir *is_negative_zero =
        weft_ir_with_integer(b, WEFT_OP_EQ, unary(f, WEFT_OP_BITCAST, word_type(f), term),
                             weft_number_lowest(word_type(f)).integer);
    return weft_ir_select(b, is_negative_zero, weft_ir_integer(b, WEFT_I32, 0), key);
}

const weft_ir *weft_fixed_point_slice(const weft_fixed_point *f, const weft_ir *term,
                                      const weft_ir *key, int slice)
{
    weft_builder *b = f->builder;
    int64_t unit = (int64_t)1 << fraction_bits(f);
    const weft_ir *bits = weft_ir_cast(b, unary(f, WEFT_OP_BITCAST, word_type(f), term), WEFT_I64);
    const weft_ir *exponent = biased_exponent(f, term);
    const weft_ir *digits = weft_ir_with_integer(b, WEFT_OP_AND, bits, unit - 1);
    digits = weft_ir_select(b, weft_ir_with_integer(b, WEFT_OP_EQ, exponent, 0), digits,
                            weft_ir_with_integer(b, WEFT_OP_OR, digits, unit));

    /* A shift by a negative count gives 0, so one of the two shifts is the wanted one. */
    const weft_ir *left =
        weft_ir_binary(b, WEFT_OP_SUB, weft_ir_with_integer(b, WEFT_OP_MAX, exponent, 1),
                       weft_ir_with_integer(b, WEFT_OP_SHR, key, 1));
    left =
        weft_ir_with_integer(b, WEFT_OP_ADD, left, (slice + 1) * f->width - fraction_bits(f) - 1);
    left = weft_ir_cast(b, left, WEFT_I64);
    digits = weft_ir_binary(
        b, WEFT_OP_OR, weft_ir_binary(b, WEFT_OP_SHL, digits, left),
        weft_ir_binary(b, WEFT_OP_SHR, digits, unary(f, WEFT_OP_NEG, WEFT_I64, left)));
    digits = weft_ir_with_integer(b, WEFT_OP_AND, digits, ((int64_t)1 << f->width) - 1);
    digits = weft_ir_select(b, weft_ir_with_integer(b, WEFT_OP_LT, bits, 0),
                            unary(f, WEFT_OP_NEG, WEFT_I64, digits), digits);
    return weft_ir_select(b, is_finite_sum(f, key), digits,
                          weft_ir_cast(b, reaches(f, term, INFINITY), WEFT_I64));
}

const weft_ir *weft_fixed_point_sum(const weft_fixed_point *f, const weft_ir *key,
                                    const weft_ir *const *sums)
{
    weft_builder *b = f->builder;
    const weft_ir *sum = real(f, -0.0);
    for (int slice = f->slices - 1; slice >= 0; slice--) {
        const weft_ir *weight = real(f, ldexp(1, 1 - (slice + 1) * f->width));
        sum = weft_ir_binary(
            b, WEFT_OP_ADD, sum,
            weft_ir_binary(b, WEFT_OP_MUL, weft_ir_cast(b, sums[slice], f->type), weight));
    }
    const weft_ir *scale =
        weft_ir_cast(b, weft_ir_with_integer(b, WEFT_OP_SHR, key, 1), word_type(f));
    scale = unary(f, WEFT_OP_BITCAST, f->type,
                  weft_ir_with_integer(b, WEFT_OP_SHL, scale, fraction_bits(f)));
    sum = weft_ir_select(b, weft_ir_with_integer(b, WEFT_OP_EQ, key, 0), real(f, -0.0),
                         weft_ir_binary(b, WEFT_OP_MUL, sum, scale));

    const weft_ir *falling = weft_ir_select(b, weft_ir_with_integer(b, WEFT_OP_EQ, sums[0], 0),
                                            real(f, -INFINITY), real(f, NAN));
    const weft_ir *special =
        weft_ir_select(b, weft_ir_with_integer(b, WEFT_OP_EQ, key, 2 * top_exponent(f)),
                       real(f, INFINITY), falling);
    return weft_ir_select(b, is_finite_sum(f, key), sum, special);
}
