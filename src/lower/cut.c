/* Cutting long folds into pieces, when there are too few of them to fill a device. A first nest
 * stores each piece's state, and the original then merges those. The pieces depend on the shape and
 * the class of device alone, so the result does not depend on who runs them. */
#include <math.h>

#include "base/integer.h"
#include "kernel/rewrite.h"
#include "kernel/survey.h"
#include "lower/passes.h"

/* Heavier elements make shorter pieces, up to a point. */
enum { LIGHT_WEIGHT = 24, HEAVIEST = 16 };

typedef struct cutting {
    weft_buffers *buffers;
    const weft_loops *whole; /* the loops of the folds to cut */
    weft_loops windowed;     /* the same, over one piece */
    weft_loop pieces;
    bool is_wide;
    weft_nest partial;
    /* With a temporary for each member of each state, a kernel could take too many arguments. Those
     * of one type then share one. */
    bool shares;
    int members[WEFT_TYPE_COUNT], placed[WEFT_TYPE_COUNT];
    weft_home shared[WEFT_TYPE_COUNT];
} cutting;

static void find_outermost_folds(weft_arena *arena, weft_map *seen, const weft_ir *value,
                                 weft_values *folds)
{
    if (!value->has_folds || weft_map_find(seen, value))
        return;
    weft_map_put(arena, seen, value, value);
    if (value->fold)
        WEFT_PUSH(arena, *folds, value);
    for (int k = 0; !value->fold && k < value->count; k++)
        find_outermost_folds(arena, seen, value->operands[k], folds);
}

/* The elements that one result folds, through inner folds too; 0 if each piece would have to repeat
 * an inner fold, or if it must stay in one piece. */
static double fold_length(weft_arena *arena, const weft_ir *value)
{
    if (value->fold->combiner->in_order)
        return 0;
    weft_values inner = {0};
    weft_map seen = {0};
    for (int k = 0; k < value->count; k++)
        find_outermost_folds(arena, &seen, value->operands[k], &inner);
    double longest = 1;
    WEFT_EACH (fold, inner) {
        if (!((*fold)->variables & weft_loops_variables(&value->fold->loops)))
            return 0;
        longest = fmax(longest, (double)weft_loops_size(&(*fold)->fold->loops));
    }
    return longest * (double)weft_loops_size(&value->fold->loops);
}

/* Windows the fold's first loop that is long enough, in pieces whose length is a power of two. */
static bool plan_cut(cutting *c, const weft_nest *nest, const weft_ir *fold, int position)
{
    weft_builder *builder = c->buffers->builder;
    bool is_gpu = c->buffers->request->target->is_gpu;
    int64_t rows = weft_loops_size(&nest->loops);
    c->is_wide = weft_fold_is_wide(builder->arena, fold, is_gpu, rows);
    double heaviness =
        fmin(fmax((double)weft_fold_weight(builder->arena, fold) / LIGHT_WEIGHT, 1), HEAVIEST);
    int64_t pieces = weft_fold_pieces(is_gpu, c->is_wide, (double)rows,
                                      heaviness * fold_length(builder->arena, fold));
    c->whole = &fold->fold->loops;
    c->windowed = *c->whole;
    weft_loop *longest = c->windowed.items;
    WEFT_EACH (loop, c->windowed)
        if (longest->extent < weft_least(pieces, loop->extent))
            longest = loop;
    int64_t length = weft_power_of_two_above(weft_ceil_divide(longest->extent, pieces));
    if (length >= longest->extent)
        return false;
    weft_pool *pool = builder->pool;
    c->pieces = weft_loop_whole(pool, position, weft_ceil_divide(longest->extent, length));
    longest->begin =
        weft_index_affine(pool, weft_index_axis(pool, position, c->pieces.extent), length, 0);
    longest->end = weft_index_clamp(pool, weft_index_affine(pool, longest->begin, 1, length), 0,
                                    longest->extent);
    /* The pieces go where the fold ran: inside the rows, or around the columns. */
    c->partial = (weft_nest){0};
    if (!c->is_wide)
        weft_loops_add(builder->arena, &c->partial.loops, c->pieces);
    WEFT_EACH (loop, nest->loops)
        weft_loops_add(builder->arena, &c->partial.loops, *loop);
    if (c->is_wide)
        weft_loops_add(builder->arena, &c->partial.loops, c->pieces);
    return true;
}

static bool is_cut(const cutting *c, const weft_ir *fold)
{
    return weft_loops_equal(&fold->fold->loops, c->whole) &&
           fold_length(c->buffers->builder->arena, fold);
}

/* Counts the states' members, and says whether the device can take the arguments that they add. */
static bool plan_states(cutting *c, const weft_nest *nest, weft_values folds)
{
    int apart = weft_nest_parameters(c->buffers->builder->arena, nest).count, together = apart;
    WEFT_EACH (fold, folds) {
        const weft_combiner *combiner = (*fold)->fold->combiner;
        for (int k = 0; is_cut(c, *fold) && k < combiner->count; k++, apart++)
            together += !c->members[combiner->identity[k]->type]++;
    }
    c->shares = apart > WEFT_MAX_PARAMETERS;
    int most = c->buffers->request->target->most_arguments;
    return !most || together <= most;
}

static weft_home place_member(cutting *c, weft_type type)
{
    int64_t size = weft_loops_size(&c->partial.loops);
    if (!c->shares || !c->placed[type])
        c->shared[type] = weft_buffers_temporary(
            c->buffers,
            &(weft_layout){type, {1, {c->shares ? size * c->members[type] : size}}, {1}});
    weft_home home = c->shared[type];
    home.offset = c->shares ? size * c->placed[type]++ : 0;
    return home;
}

/* Adds the stores of a fold's pieces, and returns the fold that merges them. */
static const weft_ir *cut_fold(cutting *c, const weft_ir *value)
{
    weft_builder *builder = c->buffers->builder;
    const weft_index *flat = weft_index_constant(builder->pool, 0);
    WEFT_EACH (loop, c->partial.loops)
        flat = weft_index_add_scaled(
            builder->pool, weft_index_axis(builder->pool, (int)loop->position, loop->extent),
            loop->extent, flat);
    weft_fold fold = *value->fold;
    fold.loops = c->windowed;
    const weft_ir *piece = weft_ir_fold(builder, &fold, value->count, value->operands);
    const weft_ir *states[WEFT_MAX_MEMBERS];
    for (int k = 0; k < fold.combiner->count; k++) {
        const weft_ir *member = weft_ir_member(builder, piece, k);
        weft_home home = place_member(c, member->type);
        WEFT_PUSH(builder->arena, c->partial.stores, weft_home_store(builder, home, &flat, member));
        states[k] = weft_home_load(builder, home, &flat);
    }
    fold = (weft_fold){fold.combiner, .merges = 1, .loops = {1, {c->pieces}}};
    return weft_ir_fold(builder, &fold, fold.combiner->count, states);
}

static void make_cut(cutting *c, weft_nest *nest, weft_values folds)
{
    weft_builder *builder = c->buffers->builder;
    weft_rewriter finisher = {.builder = builder};
    WEFT_EACH (fold, folds) {
        if (!is_cut(c, *fold))
            continue;
        const weft_ir *merged = cut_fold(c, *fold);
        weft_map_put(builder->arena, &finisher.done, *fold, merged);
    }
    /* The same fold may stand inside another, where its variables mean something else. */
    WEFT_EACH (fold, folds)
        if (!weft_map_find(&finisher.done, *fold))
            weft_map_put(builder->arena, &finisher.done, *fold, *fold);
    weft_stores kept = {0};
    WEFT_EACH (store, nest->stores) {
        if (weft_loops_equal(store->loops, c->whole)) {
            store->loops = weft_loops_intern(builder, &c->windowed);
            WEFT_PUSH(builder->arena, c->partial.stores, *store);
        } else {
            WEFT_PUSH(builder->arena, kept, weft_rewrite_store(&finisher, *store));
        }
    }
    nest->stores = kept;
}

static bool cut_once(weft_buffers *buffers, weft_nest *nest, int position, weft_nests *nests)
{
    weft_arena *arena = buffers->builder->arena;
    weft_values folds = {0};
    weft_map seen = {0};
    WEFT_EACH (store, nest->stores) {
        if (store->loops->count && store->value->has_folds)
            return false;
        find_outermost_folds(arena, &seen, store->value, &folds);
    }
    cutting c = {.buffers = buffers};
    WEFT_EACH (fold, folds) {
        if (plan_cut(&c, nest, *fold, position)) {
            if (!plan_states(&c, nest, folds))
                return false;
            make_cut(&c, nest, folds);
            WEFT_PUSH(arena, *nests, c.partial);
            return true;
        }
    }
    return false;
}

/* Stores that only rode along with a fold run by themselves, once it has been cut without them. */
static void release_riders(weft_builder *builder, weft_nest *nest, weft_nests *nests)
{
    weft_stores kept = {0};
    const weft_loops *latest = NULL;
    WEFT_EACH (store, nest->stores) {
        if (!store->loops->count) {
            WEFT_PUSH(builder->arena, kept, *store);
            continue;
        }
        if (store->loops != latest) {
            weft_nest own = {.loops = nest->loops};
            WEFT_EACH (loop, *store->loops)
                weft_loops_add(builder->arena, &own.loops, *loop);
            WEFT_PUSH(builder->arena, *nests, own);
        }
        latest = store->loops;
        store->loops = weft_loops_intern(builder, &(weft_loops){0});
        WEFT_PUSH(builder->arena, nests->items[nests->count - 1].stores, *store);
    }
    nest->stores = kept;
}

void weft_cut_folds(weft_buffers *buffers, weft_nest nest, weft_nests *nests)
{
    int position = WEFT_FIRST_PIECE;
    while (position < WEFT_FIRST_CASCADE && cut_once(buffers, &nest, position, nests))
        position++;
    if (position > WEFT_FIRST_PIECE)
        release_riders(buffers->builder, &nest, nests);
    WEFT_PUSH(buffers->builder->arena, *nests, nest);
}
