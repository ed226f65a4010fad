/* Division, modulus and clamping of indices, with the rules that remove them. */
#include "base/integer.h"
#include "index/atom.h"

/* An index as factor * whole + rest, where the rest holds no multiple of the factor. */
typedef struct parts {
    const weft_index *whole, *rest;
} parts;

static parts separate(weft_pool *pool, const weft_index *a, int64_t factor)
{
    const weft_index *whole = weft_index_constant(pool, weft_floor_divide(a->constant, factor));
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++)
        if (term->coefficient % factor == 0)
            whole = weft_index_add_scaled(pool, whole, term->coefficient / factor,
                                          weft_index_of_atom(pool, term->atom));
    return (parts){whole, weft_index_add_scaled(pool, a, -factor, whole)};
}

/* Separates `a` so that the rest lies in 0..factor-1, if its range allows. */
static bool separate_exactly(weft_pool *pool, const weft_index *a, int64_t factor, parts *found)
{
    parts split = separate(pool, a, factor);
    int64_t carry = weft_floor_divide(split.rest->low, factor);
    if (carry != weft_floor_divide(split.rest->high, factor))
        return false;
    *found = (parts){weft_index_affine(pool, split.whole, 1, carry),
                     weft_index_affine(pool, split.rest, 1, -carry * factor)};
    return true;
}

/* The largest factor of `divisor` by which `a` separates exactly, or 1. */
static int64_t find_factor(weft_pool *pool, const weft_index *a, int64_t divisor, parts *found)
{
    if (separate_exactly(pool, a, divisor, found))
        return divisor;
    int64_t best = 1;
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++) {
        int64_t factor = weft_gcd(term->coefficient, divisor);
        if (factor > best && factor < divisor && separate_exactly(pool, a, factor, found))
            best = factor;
    }
    return best;
}

/* The atom, if `a` is one of that kind plus a constant. */
static const weft_atom *lone_atom(const weft_index *a, weft_atom_kind kind)
{
    bool lone = a->count == 1 && a->terms[0].coefficient == 1 && a->terms[0].atom->kind == kind;
    return lone ? a->terms[0].atom : NULL;
}

static const weft_index *compound(weft_pool *pool, weft_atom_kind kind, const weft_index *inner,
                                  int64_t divisor, int64_t low, int64_t high)
{
    weft_atom atom = {kind, 0, low, high, inner, divisor, inner->variables};
    return weft_index_intern_atom(pool, &atom);
}

static const weft_index *divide_rest(weft_pool *pool, const weft_index *rest, int64_t divisor)
{
    const weft_atom *atom = lone_atom(rest, WEFT_ATOM_DIVIDE);
    int64_t product;
    if (atom && !__builtin_mul_overflow(atom->divisor, divisor, &product))
        return weft_index_divide(
            pool, weft_index_affine(pool, atom->inner, 1, rest->constant * atom->divisor), product);
    atom = lone_atom(rest, WEFT_ATOM_MODULO);
    if (atom && rest->constant == 0 && atom->divisor % divisor == 0)
        return weft_index_modulo(pool, weft_index_divide(pool, atom->inner, divisor),
                                 atom->divisor / divisor);
    return compound(pool, WEFT_ATOM_DIVIDE, rest, divisor, weft_floor_divide(rest->low, divisor),
                    weft_floor_divide(rest->high, divisor));
}

const weft_index *weft_index_divide(weft_pool *pool, const weft_index *a, int64_t divisor)
{
    WEFT_CHECK(pool->arena, divisor > 0);
    if (divisor == 1)
        return a;
    parts split;
    int64_t factor = find_factor(pool, a, divisor, &split);
    if (factor > 1)
        return weft_index_divide(pool, split.whole, divisor / factor);
    split = separate(pool, a, divisor);
    return weft_index_add(pool, split.whole, divide_rest(pool, split.rest, divisor));
}

/* Drops an inner modulus that the outer one makes redundant, as in a roll of a roll. */
static const weft_index *drop_inner_modulus(weft_pool *pool, const weft_index *a, int64_t divisor)
{
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++) {
        const weft_atom *atom = term->atom;
        if (atom->kind == WEFT_ATOM_MODULO &&
            atom->divisor % (divisor / weft_gcd(term->coefficient, divisor)) == 0) {
            const weft_index *others =
                weft_index_add_scaled(pool, a, -term->coefficient, weft_index_of_atom(pool, atom));
            return weft_index_add_scaled(pool, others, term->coefficient, atom->inner);
        }
    }
    return a;
}

const weft_index *weft_index_modulo(weft_pool *pool, const weft_index *a, int64_t divisor)
{
    WEFT_CHECK(pool->arena, divisor > 0);
    if (divisor == 1)
        return weft_index_constant(pool, 0);
    parts split;
    int64_t factor = find_factor(pool, a, divisor, &split);
    if (factor > 1)
        return weft_index_add_scaled(pool, split.rest, factor,
                                     weft_index_modulo(pool, split.whole, divisor / factor));
    const weft_index *rest = separate(pool, a, divisor).rest;
    const weft_index *simpler = drop_inner_modulus(pool, rest, divisor);
    if (simpler->weight < rest->weight)
        return weft_index_modulo(pool, simpler, divisor);
    return compound(pool, WEFT_ATOM_MODULO, rest, divisor, 0, divisor - 1);
}

const weft_index *weft_index_clamp(weft_pool *pool, const weft_index *a, int64_t low, int64_t high)
{
    WEFT_CHECK(pool->arena, low <= high);
    if (a->low >= low && a->high <= high)
        return a;
    int64_t least = weft_clamp(a->low, low, high), greatest = weft_clamp(a->high, low, high);
    if (least == greatest)
        return weft_index_constant(pool, least);
    int64_t offset = a->constant;
    const weft_atom *nested = lone_atom(a, WEFT_ATOM_CLAMP);
    const weft_index *inner = nested ? nested->inner : weft_index_affine(pool, a, 1, -offset);
    return weft_index_affine(
        pool, compound(pool, WEFT_ATOM_CLAMP, inner, 0, least - offset, greatest - offset), 1,
        offset);
}

const weft_index *weft_index_at_least(weft_pool *pool, const weft_index *a, int64_t bound)
{
    if (a->low >= bound || a->high < bound)
        return weft_index_constant(pool, a->low >= bound);
    return weft_index_affine(pool, weft_index_clamp(pool, a, bound - 1, bound), 1, 1 - bound);
}
