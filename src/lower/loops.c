/* Reshaping a nest's loops so that its indices are plain: dividing, merging and unrolling them.
 *
 * A variable may be bound in several places, such as a fold and a store. Dividing and merging
 * rename it in all of them, so that values stay shared. */
#include "lower/loops.h"
#include "base/integer.h"
#include "kernel/rewrite.h"
#include "kernel/survey.h"

/* Replaces one loop, or two neighbours, by others. */
typedef struct renaming {
    weft_rewriter rewriter;
    int old_count, new_count;
    weft_loop old[2], new[2];
    const weft_index *meaning[2]; /* of each old variable */
} renaming;

typedef struct inventory {
    WEFT_LIST(const weft_index *) indices;
    WEFT_LIST(const weft_loops *) binders;
} inventory;

static inventory take_inventory(weft_arena *arena, const weft_nest *nest)
{
    inventory found = {0};
    WEFT_PUSH(arena, found.binders, &nest->loops);
    WEFT_EACH (store, nest->stores) {
        WEFT_PUSH(arena, found.indices, store->index);
        WEFT_PUSH(arena, found.binders, store->loops);
    }
    weft_values values = weft_stores_values(arena, nest->stores);
    WEFT_EACH (value, values) {
        if ((*value)->index)
            WEFT_PUSH(arena, found.indices, (*value)->index);
        if ((*value)->fold)
            WEFT_PUSH(arena, found.binders, &(*value)->fold->loops);
    }
    return found;
}

int weft_loops_find(const weft_loops *loops, const weft_loop *wanted)
{
    for (int k = 0; k < loops->count; k++)
        if (loops->items[k].position == wanted->position &&
            loops->items[k].extent == wanted->extent)
            return k;
    return -1;
}

static const weft_index *rename_leaf(void *data, const weft_atom *leaf)
{
    const renaming *r = data;
    for (int k = 0; leaf->kind == WEFT_ATOM_VARIABLE && k < r->old_count; k++)
        if (leaf->position == r->old[k].position && leaf->high + 1 == r->old[k].extent)
            return r->meaning[k];
    return weft_index_of_atom(r->rewriter.builder->pool, leaf);
}

static const weft_index *rename_index(weft_rewriter *rewriter, const weft_index *index)
{
    return weft_index_rewrite(rewriter->builder->pool, index, rename_leaf, rewriter);
}

static weft_loops rename_loops(const renaming *r, const weft_loops *loops)
{
    weft_arena *arena = r->rewriter.builder->arena;
    weft_loops renamed = {0};
    int at = weft_loops_find(loops, &r->old[0]);
    for (int k = 0; k < loops->count; k++) {
        for (int j = 0; k == at && j < r->new_count; j++)
            weft_loops_add(arena, &renamed, r->new[j]);
        if (at < 0 || k < at || k >= at + r->old_count)
            weft_loops_add(arena, &renamed, loops->items[k]);
    }
    return renamed;
}

static const weft_ir *rename_fold(weft_rewriter *rewriter, const weft_ir *value,
                                  const weft_ir *const *operands)
{
    weft_fold fold = *value->fold;
    fold.loops = rename_loops((renaming *)rewriter, &fold.loops);
    return weft_ir_fold(rewriter->builder, &fold, value->count, operands);
}

static weft_store rename_store(renaming *r, weft_store store)
{
    weft_loops loops = rename_loops(r, store.loops);
    store.loops = weft_loops_intern(r->rewriter.builder, &loops);
    return weft_rewrite_store(&r->rewriter, store);
}

static void rename_everywhere(renaming *r, weft_nest *nest)
{
    r->rewriter.fold = rename_fold;
    nest->loops = rename_loops(r, &nest->loops);
    WEFT_EACH (store, nest->stores)
        *store = rename_store(r, *store);
}

static const weft_index *variable_of(weft_pool *pool, const weft_loop *loop)
{
    return weft_index_axis(pool, (int)loop->position, loop->extent);
}

/* A quotient or remainder of a lone variable whose extent the divisor divides, or NULL. */
static const weft_atom *find_division(const weft_index *index)
{
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++) {
        const weft_atom *atom = term->atom;
        const weft_atom *variable = atom->divisor ? weft_index_as_variable(atom->inner) : NULL;
        if (variable && (variable->high + 1) % atom->divisor == 0)
            return atom;
        const weft_atom *deeper = atom->inner ? find_division(atom->inner) : NULL;
        if (deeper)
            return deeper;
    }
    return NULL;
}

static bool divide_a_loop(weft_builder *builder, weft_nest *nest, int position)
{
    weft_pool *pool = builder->pool;
    inventory found = take_inventory(builder->arena, nest);
    WEFT_EACH (loops, found.binders)
        if ((*loops)->count >= WEFT_MAX_AXES)
            return false;
    WEFT_EACH (index, found.indices) {
        const weft_atom *division = find_division(*index);
        if (!division)
            continue;
        const weft_atom *variable = weft_index_as_variable(division->inner);
        int64_t extent = variable->high + 1, divisor = division->divisor;
        renaming r = {{builder, .index = rename_index},
                      1,
                      2,
                      {weft_loop_whole(pool, variable->position, extent)},
                      .new = {weft_loop_whole(pool, position, extent / divisor),
                              weft_loop_whole(pool, variable->position, divisor)}};
        r.meaning[0] = weft_index_add_scaled(pool, variable_of(pool, &r.new[1]), divisor,
                                             variable_of(pool, &r.new[0]));
        rename_everywhere(&r, nest);
        return true;
    }
    return false;
}

/* Renames a loop and the next as one. */
static renaming merger(weft_builder *builder, const weft_loop *outer, int position)
{
    weft_pool *pool = builder->pool;
    int64_t width = outer[1].extent;
    weft_loop both = weft_loop_whole(pool, position, outer->extent * width);
    const weft_index *flat = variable_of(pool, &both);
    return (renaming){{builder, .index = rename_index},
                      2,
                      1,
                      {outer[0], outer[1]},
                      {both},
                      {weft_index_divide(pool, flat, width), weft_index_modulo(pool, flat, width)}};
}

static bool are_always_neighbours(const renaming *r, const inventory *found)
{
    WEFT_EACH (loops, found->binders) {
        int outer = weft_loops_find(*loops, &r->old[0]),
            inner = weft_loops_find(*loops, &r->old[1]);
        if ((outer >= 0 || inner >= 0) && (outer < 0 || inner != outer + 1))
            return false;
    }
    return true;
}

static bool simplifies_every_index(renaming *r, const inventory *found)
{
    WEFT_EACH (index, found->indices) {
        const weft_index *merged = rename_index(&r->rewriter, *index);
        if (merged != *index && merged->weight >= (*index)->weight)
            return false;
    }
    return true;
}

static bool merge_two_loops(weft_builder *builder, weft_nest *nest)
{
    inventory found = take_inventory(builder->arena, nest);
    WEFT_EACH (loops, found.binders) {
        for (int64_t k = 0; k + 1 < (*loops)->count; k++) {
            const weft_loop *outer = &(*loops)->items[k];
            renaming r = merger(builder, outer, (int)outer->position);
            if (are_always_neighbours(&r, &found) && simplifies_every_index(&r, &found)) {
                rename_everywhere(&r, nest);
                return true;
            }
        }
    }
    return false;
}

/* A long fold needs one long loop to cut into pieces, even at the price of a division. */
static bool flatten_a_fold(weft_builder *builder, bool is_gpu, weft_nest *nest, int position)
{
    inventory found = take_inventory(builder->arena, nest);
    weft_values values = weft_stores_values(builder->arena, nest->stores);
    WEFT_EACH (value, values) {
        if (!(*value)->fold || weft_fold_flat_loops(builder->arena, *value, is_gpu) < 2)
            continue;
        renaming r = merger(builder, (*value)->fold->loops.items, position);
        if (are_always_neighbours(&r, &found)) {
            rename_everywhere(&r, nest);
            return true;
        }
    }
    return false;
}

weft_nest weft_nest_unrolled(weft_builder *builder, const weft_nest *nest, const weft_loop *loop)
{
    bool is_shared = weft_loops_find(&nest->loops, loop) >= 0;
    weft_nest made = {0};
    for (int64_t turn = 0; turn < loop->extent; turn++) {
        renaming r = {{builder, weft_bit((int)loop->position), .index = rename_index},
                      1,
                      0,
                      {*loop},
                      .meaning = {weft_index_constant(builder->pool, turn)}};
        made.loops = rename_loops(&r, &nest->loops);
        WEFT_EACH (store, nest->stores) {
            if (is_shared || weft_loops_find(store->loops, loop) >= 0)
                WEFT_PUSH(builder->arena, made.stores, rename_store(&r, *store));
            else if (turn == 0)
                WEFT_PUSH(builder->arena, made.stores, *store);
        }
    }
    return made;
}

void weft_simplify_loops(weft_builder *builder, bool is_gpu, weft_nest *nest)
{
    int position = WEFT_FIRST_DIVIDED;
    while (position < WEFT_FIRST_PIECE && divide_a_loop(builder, nest, position))
        position++;
    weft_launch size = {0};
    weft_nest_measure(builder->arena, nest, &size);
    while (merge_two_loops(builder, nest) || weft_unroll_a_loop(builder, nest, size.work))
        continue;
    while (position < WEFT_FIRST_PIECE && flatten_a_fold(builder, is_gpu, nest, position))
        position++;
}
