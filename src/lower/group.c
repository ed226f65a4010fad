/* Joining the roots of one stage into nests, where they run over the same loops. */
#include <stdlib.h>

#include "base/integer.h"
#include "kernel/survey.h"
#include "lower/passes.h"

/* Each try surveys a group. So that many outputs cost linear time, a root tries only the latest
 * few, and a group is soon full: of roots, or because several have not fitted. */
enum { GROUPS_TRIED = 16, MOST_ROOTS = 512, MOST_MISFITS = 8 };

typedef struct group {
    weft_nest nest;
    const weft_root *first;
    int joined;  /* the roots after the first */
    int misfits; /* that had its loops, and would have overfilled it */
} group;

typedef struct ranked {
    const weft_root *root;
    int number;
} ranked;

/* Higher stages run first. Within one, roots with folds come first, since they shape a nest. */
static int compare_roots(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->root->stage != b->root->stage)
        return b->root->stage - a->root->stage;
    int order = (a->root->shared_loops < 0) - (b->root->shared_loops < 0);
    return order ? order : a->number - b->number;
}

static weft_loops some_loops(const weft_loops *loops, int64_t first, int64_t end)
{
    weft_loops part = {.count = end - first};
    for (int64_t k = first; k < end; k++)
        part.items[k - first] = loops->items[k];
    return part;
}

/* Whether `all` is `some` with only short loops between them, such as a field's local axes. */
static bool adds_short_loops(const weft_loops *all, const weft_loops *some)
{
    int64_t matched = 0;
    WEFT_EACH (loop, *all) {
        const weft_loop *next = &some->items[matched];
        if (matched < some->count && loop->position == next->position &&
            loop->extent == next->extent)
            matched++;
        else if (loop->extent > WEFT_LOCAL_EXTENT)
            return false;
    }
    return matched == some->count &&
           weft_loops_size(all) / weft_loops_size(some) <= WEFT_MAX_PARAMETERS;
}

static bool folds_over(weft_arena *arena, const weft_nest *nest, const weft_loops *loops)
{
    weft_values values = weft_stores_values(arena, nest->stores);
    WEFT_EACH (value, values)
        if ((*value)->fold && adds_short_loops(loops, &(*value)->fold->loops))
            return true;
    return false;
}

/* An element-wise root may also join the folds that read along its inner loops: an update and its
 * norm are one pass. */
static bool shares_loops(weft_arena *arena, const group *g, const weft_root *root)
{
    int64_t count = g->nest.loops.count;
    if (g->first->stage != root->stage || root->loops->count < count)
        return false;
    weft_loops outer = some_loops(root->loops, 0, count);
    weft_loops inner = some_loops(root->loops, count, root->loops->count);
    if (!weft_loops_equal(&outer, &g->nest.loops))
        return false;
    if (root->shared_loops >= 0)
        return root->shared_loops == count && root->is_wide == g->first->is_wide;
    return !inner.count || (g->first->is_wide && folds_over(arena, &g->nest, &inner));
}

static weft_nest with_stores(weft_builder *builder, const weft_nest *nest, const weft_root *root,
                             weft_stores stores)
{
    weft_nest joined = {.loops = nest->loops};
    weft_loops inner = some_loops(root->loops, nest->loops.count, root->loops->count);
    WEFT_EACH (store, nest->stores)
        WEFT_PUSH(builder->arena, joined.stores, *store);
    WEFT_EACH (store, stores) {
        store->loops = weft_loops_intern(builder, &inner);
        WEFT_PUSH(builder->arena, joined.stores, *store);
    }
    return joined;
}

static bool try_to_join(weft_builder *builder, group *g, const weft_root *root, weft_stores stores)
{
    weft_arena *arena = builder->arena;
    if (g->joined + 1 == MOST_ROOTS || g->misfits == MOST_MISFITS || !shares_loops(arena, g, root))
        return false;
    weft_nest joined = with_stores(builder, &g->nest, root, stores);
    if (weft_values_weight(weft_stores_values(arena, joined.stores)) > WEFT_MAX_WEIGHT ||
        weft_nest_parameters(arena, &joined).count > WEFT_MAX_PARAMETERS) {
        g->misfits++;
        return false;
    }
    g->nest = joined;
    g->joined++;
    return true;
}

weft_staged_nests weft_group_roots(weft_fusion *fusion)
{
    weft_builder *builder = fusion->buffers->builder;
    int count = fusion->roots.count;
    ranked *order = WEFT_ALLOCATE(builder->arena, ranked, count);
    for (int k = 0; k < count; k++)
        order[k] = (ranked){fusion->roots.items[k], k};
    qsort(order, (size_t)count, sizeof *order, compare_roots);

    WEFT_LIST(group) groups = {0};
    for (int k = 0; k < count; k++) {
        const weft_root *root = order[k].root;
        weft_stores stores = weft_scalarize(fusion, root);
        int tried = (int)weft_greatest(0, groups.count - GROUPS_TRIED);
        while (tried < groups.count && !try_to_join(builder, &groups.items[tried], root, stores))
            tried++;
        if (tried < groups.count)
            continue;
        int64_t shared = root->shared_loops < 0 ? root->loops->count : root->shared_loops;
        weft_nest empty = {.loops = some_loops(root->loops, 0, shared)};
        WEFT_PUSH(builder->arena, groups,
                  (group){with_stores(builder, &empty, root, stores), .first = root});
    }
    weft_staged_nests nests = {0};
    WEFT_EACH (g, groups)
        WEFT_PUSH(builder->arena, nests, (weft_staged_nest){g->nest, g->first->stage});
    return nests;
}
