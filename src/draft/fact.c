/* What the enclosing loops and conditions say about indices, and proofs from it. */
#include "draft/state.h"

/* Facts in one proof. A mask in a loop in a grid of groups needs two. The search gives up after
 * so many eliminations, which costs a comparison at run time and nothing else. */
enum { LONGEST_PROOF = 3, MOST_ATTEMPTS = 300 };

/* Dividing by the coefficients' common factor rounds the constant down, and loses no integer
 * solution. It is how 8 j < 16 q comes to mean 8 j + 8 <= 16 q. */
static const weft_index *tighten(weft_draft *d, const weft_index *index)
{
    int64_t factor = 0;
    for (int k = 0; k < index->count; k++)
        factor = weft_gcd(factor, index->terms[k].coefficient);
    return factor > 1 ? weft_index_divide(d->builder.pool, index, factor) : index;
}

void weft_fact_add(weft_draft *d, const weft_index *index, int64_t bound)
{
    index = tighten(d, weft_index_affine(d->builder.pool, index, 1, -bound));
    if (index->low < 0)
        WEFT_PUSH(d->arena, d->facts, (weft_fact){index, d->builder.block});
}

/* What is left to prove of `goal` once `fact` has cancelled one of its atoms, or NULL. */
static const weft_index *eliminate(weft_draft *d, const weft_index *goal, const weft_index *fact)
{
    for (const weft_term *a = goal->terms + goal->count - 1; a >= goal->terms; a--) {
        for (const weft_term *b = fact->terms; b < fact->terms + fact->count; b++) {
            if (a->atom != b->atom || (a->coefficient < 0) != (b->coefficient < 0))
                continue;
            int64_t common = weft_gcd(a->coefficient, b->coefficient);
            const weft_index *scaled =
                weft_draft_add_scaled(d, weft_index_constant(d->builder.pool, 0),
                                      weft_magnitude(b->coefficient) / common, goal);
            return scaled ? weft_draft_add_scaled(d, scaled,
                                                  -weft_magnitude(a->coefficient) / common, fact)
                          : NULL;
        }
    }
    return NULL;
}

/* Whether goal >= 0 follows from up to `steps` of the first `count` facts. */
static bool prove(weft_draft *d, const weft_index *goal, int count, int steps, int *attempts)
{
    if (goal->low >= 0 || goal->high < 0 || !steps)
        return goal->low >= 0;
    goal = tighten(d, goal);
    while (count-- && *attempts < MOST_ATTEMPTS) {
        const weft_index *rest = eliminate(d, goal, d->facts.items[count].index);
        *attempts += rest != NULL;
        if (rest && prove(d, rest, count, steps - 1, attempts))
            return true;
    }
    return false;
}

bool weft_facts_prove_at_least(weft_draft *d, const weft_index *index, int64_t bound)
{
    const weft_index *goal = weft_index_affine(d->builder.pool, index, 1, -bound);
    for (int steps = 1, attempts = 0; steps <= LONGEST_PROOF; steps++)
        if (prove(d, goal, d->facts.count, steps, &attempts))
            return true;
    return false;
}

bool weft_facts_prove_at_most(weft_draft *d, const weft_index *index, int64_t bound)
{
    return weft_facts_prove_at_least(d, weft_index_affine(d->builder.pool, index, -1, 0), -bound);
}
