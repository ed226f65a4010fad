/* Which parallel loops become straight-line code. Unrolling lets turns share work and makes choices
 * and tables constant, and it costs compile time. */
#include "base/integer.h"
#include "kernel/survey.h"
#include "lower/loops.h"
#include "lower/traffic.h"

enum {
    SHORT_EXTENT = 8,    /* of an innermost loop that would waste the lanes */
    WORTHWHILE_GAIN = 8, /* for a loop that is not small */
    HEAVY_WEIGHT = 150,
    MAX_STORES = 4 * WEFT_MAX_PARAMETERS,

    /* How much code may result, by what it gains and by the work that is to repay compiling it. */
    SHARING_WEIGHT = 2 * WEFT_MAX_WEIGHT,
    PLAIN_WEIGHT = 500,
    TINY_WEIGHT = 100,
    MUCH_WORK = 1 << 17,
    SOME_WORK = 1 << 13,
};

/* The weight of a nest's code, by how it stands to one loop. */
typedef struct shares {
    int64_t own;     /* that depends on the loop */
    int64_t inside;  /* that its turns repeat, in the loops within */
    int64_t common;  /* of that, what only short loops change, such as a filter's weights */
    int64_t outside; /* that would gain lanes if it were gone */
    bool chooses;    /* its variable alone picks a branch or a constant */
    bool meets_halo; /* at its ends, so it will be cut there */
} shares;

static uint64_t variables_from(const weft_loops *loops, int64_t k)
{
    uint64_t variables = 0;
    for (; k < loops->count; k++)
        variables |= weft_bit((int)loops->items[k].position);
    return variables;
}

/* The first of the innermost loops that are all short. */
static int64_t first_short(const weft_loops *loops)
{
    int64_t k = loops->count;
    while (k > 0 && loops->items[k - 1].extent <= SHORT_EXTENT)
        k--;
    return k;
}

static shares shares_of(const weft_nest *nest, weft_values values, const weft_loops *loops,
                        int64_t k)
{
    uint64_t own = weft_bit((int)loops->items[k].position), within = variables_from(loops, k + 1);
    uint64_t lasting = (weft_loops_variables(&nest->loops) | weft_loops_variables(loops)) &
                       ~variables_from(loops, first_short(loops));
    shares found = {0};
    WEFT_EACH (each, values) {
        const weft_ir *value = *each;
        int64_t weight =
            value->fold ? WORTHWHILE_GAIN : weft_values_weight((weft_values){each, 1, 1});
        if (value->variables & own)
            found.own += weight;
        else if (value->variables)
            *(value->variables & within ? &found.inside : &found.outside) += weight;
        found.common += value->variables & within && !(value->variables & lasting) ? weight : 0;
        const weft_index *test = weft_halo_test(value);
        found.meets_halo |= test && test->variables & own;
        found.chooses |= value->variables == own &&
                         ((value->kind == WEFT_IR_INDEX && value->type == WEFT_BOOL) ||
                          (value->memory && value->memory->table));
    }
    return found;
}

/* Whether a fold runs over others of a store's loops but not this one, which keeps them apart. */
static bool parts_from_fold(weft_values values, const weft_loops *loops, const weft_loop *loop)
{
    bool shares = false;
    WEFT_EACH (value, values) {
        const weft_fold *fold = (*value)->fold;
        if (fold && weft_loops_find(&fold->loops, loop) >= 0)
            return false;
        shares |= fold && weft_loops_find(loops, fold->loops.items) >= 0;
    }
    return shares && loop->extent <= WEFT_MAX_PARAMETERS;
}

/* How much code unrolling a loop is worth, or 0. A loop around others must save a fair part of its
 * work. A short innermost one need not, since it would waste the lanes. */
static int64_t weight_allowed(const weft_nest *nest, weft_values values, const weft_loops *loops,
                              int64_t k, bool for_lanes)
{
    int64_t extent = loops->items[k].extent;
    if (extent > WEFT_LOCAL_EXTENT)
        return 0;
    shares s = shares_of(nest, values, loops, k);
    bool is_small = extent <= WEFT_SMALL_EXTENT;
    if (s.meets_halo && k < loops->count - 1)
        return 0;
    if (!for_lanes) {
        /* That leaves the nest once the short loops are unrolled. */
        if (extent > SHORT_EXTENT)
            s.inside -= s.common;
        bool saves = s.inside >= (is_small ? 1 : WORTHWHILE_GAIN) && 8 * s.inside >= s.own;
        return k < loops->count - 1 && (saves || (is_small && s.chooses)) ? SHARING_WEIGHT : 0;
    }
    if (k < first_short(loops))
        return 0;
    int64_t shared = s.inside + s.outside;
    if ((shared >= WORTHWHILE_GAIN && 4 * shared >= s.own) || (is_small && s.chooses))
        return SHARING_WEIGHT;
    return s.own < HEAVY_WEIGHT && extent < SHORT_EXTENT ? PLAIN_WEIGHT : 0;
}

static bool unroll_one_of(weft_builder *builder, weft_nest *nest, const weft_loops *loops,
                          int64_t limit)
{
    weft_values values = weft_stores_values(builder->arena, nest->stores);
    for (int64_t turn = 2 * loops->count - 1; turn >= 0; turn--) {
        int64_t k = turn % loops->count;
        bool joins_fold = loops != &nest->loops && parts_from_fold(values, loops, &loops->items[k]);
        int64_t allowed =
            joins_fold
                ? SHARING_WEIGHT
                : weft_least(limit, weight_allowed(nest, values, loops, k, turn < loops->count));
        if (!allowed)
            continue;
        weft_nest trial = weft_nest_unrolled(builder, nest, &loops->items[k]);
        int64_t weight = weft_values_weight(weft_stores_values(builder->arena, trial.stores));
        if (weight + 4 * trial.stores.count <= allowed && trial.stores.count <= MAX_STORES) {
            *nest = trial;
            return true;
        }
    }
    return false;
}

bool weft_unroll_a_loop(weft_builder *builder, weft_nest *nest, double work)
{
    int64_t limit = work > MUCH_WORK   ? SHARING_WEIGHT
                    : work > SOME_WORK ? PLAIN_WEIGHT
                                       : TINY_WEIGHT;
    const weft_loops *tried = NULL;
    WEFT_EACH (store, nest->stores) {
        if (store->loops != tried && unroll_one_of(builder, nest, store->loops, limit))
            return true;
        tried = store->loops;
    }
    return unroll_one_of(builder, nest, &nest->loops, limit);
}
