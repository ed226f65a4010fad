/* Sums of atoms: building them in normal form, and rewriting them. */
#include "index/index.h"

#include <string.h>

#include "base/integer.h"
#include "index/atom.h"

enum { MAX_TERMS = 96, MAX_WEIGHT = 1 << 20 };

/* An index under construction. Its first bytes are its key in the pool. */
typedef struct sum {
    int64_t count, constant;
    weft_term terms[MAX_TERMS];
} sum;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_indices(const weft_index *a, const weft_index *b)
{
    int order = COMPARE(a->count, b->count);
    for (int k = 0; !order && k < a->count; k++) {
        order = weft_atom_compare(a->terms[k].atom, b->terms[k].atom);
        order = order ? order : COMPARE(a->terms[k].coefficient, b->terms[k].coefficient);
    }
    return order ? order : COMPARE(a->constant, b->constant);
}

int weft_atom_compare(const weft_atom *a, const weft_atom *b)
{
    if (a == b)
        return 0;
    const int64_t left[] = {a->kind, a->position, a->divisor, a->low, a->high};
    const int64_t right[] = {b->kind, b->position, b->divisor, b->low, b->high};
    for (int k = 0; k < WEFT_LENGTH(left); k++)
        if (left[k] != right[k])
            return COMPARE(left[k], right[k]);
    return a->inner ? compare_indices(a->inner, b->inner) : 0;
}

static void add_term(weft_pool *pool, sum *total, int64_t coefficient, const weft_atom *atom)
{
    int at = 0;
    while (at < total->count && weft_atom_compare(total->terms[at].atom, atom) < 0)
        at++;
    weft_term *term = &total->terms[at];
    if (at < total->count && term->atom == atom) {
        term->coefficient = weft_checked_add(pool->arena, term->coefficient, coefficient);
        if (!term->coefficient)
            memmove(term, term + 1, (size_t)(--total->count - at) * sizeof *term);
    } else if (coefficient) {
        WEFT_CHECK(pool->arena, total->count < MAX_TERMS);
        memmove(term + 1, term, (size_t)(total->count++ - at) * sizeof *term);
        *term = (weft_term){coefficient, atom};
    }
}

static void add_index(weft_pool *pool, sum *total, int64_t factor, const weft_index *a)
{
    weft_arena *arena = pool->arena;
    total->constant =
        weft_checked_add(arena, total->constant, weft_checked_multiply(arena, factor, a->constant));
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++)
        add_term(pool, total, weft_checked_multiply(arena, factor, term->coefficient), term->atom);
}

static void start_sum(sum *total, int64_t constant)
{
    total->count = 0;
    total->constant = constant;
}

static int weigh(const sum *total)
{
    int64_t weight = total->count;
    for (int k = 0; k < total->count; k++)
        if (total->terms[k].atom->inner)
            weight += total->terms[k].atom->inner->weight;
    return (int)weft_least(weight, MAX_WEIGHT);
}

static const weft_index *intern(weft_pool *pool, const sum *total)
{
    weft_arena *arena = pool->arena;
    size_t term_bytes = (size_t)total->count * sizeof(weft_term);
    void **place = weft_map_at(arena, &pool->indices, total, offsetof(sum, terms) + term_bytes);
    if (*place)
        return *place;
    weft_index *index = weft_allocate(arena, 1, sizeof *index + term_bytes);
    index->low = index->high = index->constant = total->constant;
    index->count = (int)total->count;
    index->weight = weigh(total);
    for (int k = 0; k < index->count; k++) {
        weft_term term = index->terms[k] = total->terms[k];
        int64_t one_end = weft_checked_multiply(arena, term.coefficient, term.atom->low);
        int64_t other_end = weft_checked_multiply(arena, term.coefficient, term.atom->high);
        index->low = weft_checked_add(arena, index->low, weft_least(one_end, other_end));
        index->high = weft_checked_add(arena, index->high, weft_greatest(one_end, other_end));
        index->variables |= term.atom->variables;
    }
    return *place = index;
}

/* Replaces e % c by e - c * (e // c) where that cancels a quotient, as it does when a reshape
 * meets contiguous memory. */
static bool cancel_remainder(weft_pool *pool, sum *total, weft_term term)
{
    const weft_atom *atom = term.atom;
    const weft_index *quotient = weft_index_divide(pool, atom->inner, atom->divisor);
    int64_t factor;
    if (__builtin_mul_overflow(term.coefficient, atom->divisor, &factor))
        return false;
    sum trial = *total;
    add_term(pool, &trial, -term.coefficient, atom);
    add_index(pool, &trial, term.coefficient, atom->inner);
    add_index(pool, &trial, -factor, quotient);
    if (weigh(&trial) >= weigh(total))
        return false;
    *total = trial;
    return true;
}

static const weft_index *finish(weft_pool *pool, sum *total)
{
    int compound = 0;
    for (int k = 0; k < total->count; k++)
        compound += total->terms[k].atom->inner != NULL;
    for (int k = 0; compound > 1 && k < total->count; k++)
        if (total->terms[k].atom->kind == WEFT_ATOM_MODULO &&
            cancel_remainder(pool, total, total->terms[k]))
            k = -1;
    return intern(pool, total);
}

const weft_index *weft_index_constant(weft_pool *pool, int64_t value)
{
    sum total;
    start_sum(&total, value);
    return intern(pool, &total);
}

const weft_index *weft_index_of_atom(weft_pool *pool, const weft_atom *atom)
{
    sum total;
    start_sum(&total, 0);
    add_term(pool, &total, 1, atom);
    return intern(pool, &total);
}

const weft_index *weft_index_intern_atom(weft_pool *pool, const weft_atom *description)
{
    _Static_assert(sizeof(weft_atom) == 6 * sizeof(int64_t), "an atom is a key, with no padding");
    if (description->low >= description->high)
        return weft_index_constant(pool, description->low);
    void **place = weft_map_at(pool->arena, &pool->atoms, description, sizeof *description);
    if (!*place)
        *place = (void *)weft_index_of_atom(pool,
                                            WEFT_DUPLICATE(pool->arena, weft_atom, description, 1));
    return *place;
}

const weft_index *weft_index_variable(weft_pool *pool, int position, int64_t low, int64_t high)
{
    WEFT_CHECK(pool->arena, position >= 0 && position < WEFT_MAX_VARIABLES);
    weft_atom atom = {WEFT_ATOM_VARIABLE, position, low, high, .variables = weft_bit(position)};
    return weft_index_intern_atom(pool, &atom);
}

const weft_index *weft_index_axis(weft_pool *pool, int position, int64_t extent)
{
    return weft_index_variable(pool, position, 0, extent - 1);
}

const weft_index *weft_index_terms_with(weft_pool *pool, const weft_index *a, uint64_t variables)
{
    sum total;
    start_sum(&total, 0);
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++)
        if (term->atom->variables & variables)
            add_index(pool, &total, term->coefficient, weft_index_of_atom(pool, term->atom));
    return finish(pool, &total);
}

const weft_index *weft_index_add_scaled(weft_pool *pool, const weft_index *a, int64_t factor,
                                        const weft_index *b)
{
    sum total;
    start_sum(&total, 0);
    add_index(pool, &total, 1, a);
    add_index(pool, &total, factor, b);
    return finish(pool, &total);
}

const weft_index *weft_index_add(weft_pool *pool, const weft_index *a, const weft_index *b)
{
    return weft_index_add_scaled(pool, a, 1, b);
}

const weft_index *weft_index_affine(weft_pool *pool, const weft_index *a, int64_t factor,
                                    int64_t offset)
{
    sum total;
    start_sum(&total, offset);
    add_index(pool, &total, factor, a);
    return intern(pool, &total);
}

static const weft_index *rewrite_atom(weft_pool *pool, const weft_atom *atom,
                                      weft_replacer *replace, void *data)
{
    if (!atom->inner)
        return replace(data, atom);
    const weft_index *inner = weft_index_rewrite(pool, atom->inner, replace, data);
    if (atom->kind == WEFT_ATOM_DIVIDE)
        return weft_index_divide(pool, inner, atom->divisor);
    if (atom->kind == WEFT_ATOM_MODULO)
        return weft_index_modulo(pool, inner, atom->divisor);
    return weft_index_clamp(pool, inner, atom->low, atom->high);
}

const weft_index *weft_index_rewrite(weft_pool *pool, const weft_index *a, weft_replacer *replace,
                                     void *data)
{
    sum total;
    start_sum(&total, a->constant);
    for (const weft_term *term = a->terms; term < a->terms + a->count; term++)
        add_index(pool, &total, term->coefficient, rewrite_atom(pool, term->atom, replace, data));
    return finish(pool, &total);
}

typedef struct substitution {
    weft_pool *pool;
    const weft_index *const *values;
} substitution;

static const weft_index *look_up(void *data, const weft_atom *leaf)
{
    const substitution *given = data;
    if (leaf->position < WEFT_MAX_VARIABLES && given->values[leaf->position])
        return given->values[leaf->position];
    return weft_index_intern_atom(given->pool, leaf);
}

const weft_index *weft_index_substitute(weft_pool *pool, const weft_index *a,
                                        const weft_index *const *values)
{
    return weft_index_rewrite(pool, a, look_up, &(substitution){pool, values});
}
