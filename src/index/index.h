/* Index algebra: integer expressions over loop variables, in a normal form.
 *
 * An index is a constant plus coefficients times atoms. Indices are immutable and interned in a
 * pool, so two from one pool are equal exactly when their addresses are. Each knows its range, and
 * every constructor uses ranges to remove the divisions and clamps that it can. */
#ifndef WEFT_INDEX_INDEX_H
#define WEFT_INDEX_INDEX_H

#include "base/map.h"
#include "base/text.h"

/* A variable occupies a numbered position, so that a set of variables is a 64-bit mask. */
enum { WEFT_MAX_VARIABLES = 64 };

typedef struct weft_index weft_index;

typedef enum weft_atom_kind {
    WEFT_ATOM_VARIABLE, /* known by its position and its range */
    WEFT_ATOM_DIVIDE,   /* floor(inner / divisor) */
    WEFT_ATOM_MODULO,   /* inner - divisor * floor(inner / divisor) */
    WEFT_ATOM_CLAMP     /* inner, held within the atom's range */
} weft_atom_kind;

typedef struct weft_atom {
    weft_atom_kind kind;
    int position;      /* of a variable */
    int64_t low, high; /* inclusive */
    const weft_index *inner;
    int64_t divisor;
    uint64_t variables;
} weft_atom;

typedef struct weft_term {
    int64_t coefficient;
    const weft_atom *atom;
} weft_term;

struct weft_index {
    int64_t low, high; /* inclusive */
    uint64_t variables;
    int weight; /* atoms in the whole tree */
    int count;
    int64_t constant;
    weft_term terms[]; /* ordered by structure */
};

/* Start one as `weft_pool pool = {.arena = arena}`. */
typedef struct weft_pool {
    weft_arena *arena;
    weft_map atoms, indices;
} weft_pool;

const weft_index *weft_index_constant(weft_pool *pool, int64_t value);
/* A variable over low..high, inclusive. One with a single value, or none, is the constant `low`. */
const weft_index *weft_index_variable(weft_pool *pool, int position, int64_t low, int64_t high);
/* A variable over 0..extent-1. */
const weft_index *weft_index_axis(weft_pool *pool, int position, int64_t extent);
const weft_index *weft_index_of_atom(weft_pool *pool, const weft_atom *atom);

const weft_index *weft_index_add(weft_pool *pool, const weft_index *a, const weft_index *b);
/* a + factor * b */
const weft_index *weft_index_add_scaled(weft_pool *pool, const weft_index *a, int64_t factor,
                                        const weft_index *b);
/* factor * a + offset */
const weft_index *weft_index_affine(weft_pool *pool, const weft_index *a, int64_t factor,
                                    int64_t offset);
/* The divisor is positive, and division rounds down. */
const weft_index *weft_index_divide(weft_pool *pool, const weft_index *a, int64_t divisor);
const weft_index *weft_index_modulo(weft_pool *pool, const weft_index *a, int64_t divisor);
const weft_index *weft_index_clamp(weft_pool *pool, const weft_index *a, int64_t low, int64_t high);
/* A predicate: 1 where a >= bound, and 0 elsewhere. */
const weft_index *weft_index_at_least(weft_pool *pool, const weft_index *a, int64_t bound);
/* The sum of the terms that hold any of these variables. */
const weft_index *weft_index_terms_with(weft_pool *pool, const weft_index *a, uint64_t variables);

/* Rebuilds `a`, which may be from another pool, with each variable replaced by
 * what `replace` returns for it. */
typedef const weft_index *weft_replacer(void *data, const weft_atom *leaf);
const weft_index *weft_index_rewrite(weft_pool *pool, const weft_index *a, weft_replacer *replace,
                                     void *data);
/* The same, with the variable at each position p replaced by values[p], or kept if that is NULL. */
const weft_index *weft_index_substitute(weft_pool *pool, const weft_index *a,
                                        const weft_index *const *values);

static inline bool weft_index_is_constant(const weft_index *a)
{
    return a->count == 0;
}

/* The atom, if `a` is exactly one variable; otherwise NULL. */
const weft_atom *weft_index_as_variable(const weft_index *a);
/* The coefficient of the variable at `position` among the top-level terms. */
int64_t weft_index_coefficient(const weft_index *a, int position);
/* Roughly how far `a` moves, either way, when the variable at `position` grows by one. */
double weft_index_slope(const weft_index *a, int position);
/* The variables that stand inside a division, modulus or clamp. */
uint64_t weft_index_nonlinear(const weft_index *a);
/* The largest number that divides every value of `a`; 0 for the constant 0. */
int64_t weft_index_multiple(const weft_index *a);
/* The value where the variable at each position p is values[p]. */
int64_t weft_index_evaluate(const weft_index *a, const int64_t *values);

/* Prints in Python's notation, with variables as i0, i1 and so on. */
void weft_index_print(weft_text *text, const weft_index *a);
/* Raises an internal error unless `a` is in normal form. */
void weft_index_verify(weft_arena *arena, const weft_index *a);

#endif
