/* Merging the ways of a fold that a team of work-items has spread over. */
#include "schedule/team.h"

enum { SUBGROUP = 32 }; /* work-items that meet by exchanges */
/* A CPU's OpenCL compiler takes minutes over a kernel that exchanges many more values. */
enum { MOST_EXCHANGED_ON_CPU = 4 };

static const weft_index *own_item(const weft_scheduler *s)
{
    return weft_index_axis(s->pool, WEFT_ITEM_POSITION, s->launch->group_size);
}

void weft_build_barrier(weft_scheduler *s)
{
    weft_build_statement(&s->builder, (weft_statement){.kind = WEFT_STATEMENT_BARRIER});
}

static void merge_by_exchange(weft_scheduler *s, const weft_combiner *combiner,
                              const weft_ir **state, int members)
{
    for (int bit = 1; bit < members; bit *= 2) {
        const weft_ir *other[WEFT_MAX_MEMBERS];
        for (int k = 0; k < combiner->count; k++)
            other[k] = weft_ir_exchange(&s->builder, state[k], bit);
        weft_ir_combine(&s->builder, combiner, true, state, combiner->count, other);
    }
}

/* Gives each work-item the state of one of its team's sub-groups. */
static void share_between_subgroups(weft_scheduler *s, const weft_combiner *combiner,
                                    const weft_ir **state, int subgroups)
{
    const weft_index *own = weft_index_divide(s->pool, own_item(s), SUBGROUP);
    const weft_index *wanted =
        weft_index_add_scaled(s->pool, weft_index_modulo(s->pool, own_item(s), subgroups),
                              subgroups, weft_index_divide(s->pool, own, subgroups));
    const weft_memory *shared[WEFT_MAX_MEMBERS];
    for (int k = 0; k < combiner->count; k++)
        shared[k] = weft_build_memory(&s->builder, WEFT_SPACE_SHARED, combiner->name,
                                      state[k]->type, 1, s->launch->group_size / SUBGROUP);
    if (s->builder.block->parent)
        weft_build_barrier(s); /* an earlier turn may still be reading */
    weft_build_guard(&s->builder, weft_index_modulo(s->pool, own_item(s), SUBGROUP), 0, 0);
    for (int k = 0; k < combiner->count; k++)
        weft_build_store(&s->builder, shared[k], own, state[k]);
    weft_build_end(&s->builder);
    weft_build_barrier(s);
    for (int k = 0; k < combiner->count; k++)
        state[k] = weft_ir_load(&s->builder, shared[k], wanted);
}

typedef const weft_ir *fold_state[WEFT_MAX_MEMBERS];

static void merge_lanes(weft_scheduler *s, const weft_accumulators *a, int f, fold_state state)
{
    const weft_combiner *combiner = a->folds.items[f]->fold->combiner;
    fold_state packet, ways[WEFT_MAX_LANES] = {{0}};
    weft_accumulators_read(s, a, f, weft_index_constant(s->pool, 0), packet);
    for (int lane = 0; lane < s->lanes; lane++)
        for (int k = 0; k < combiner->count; k++)
            ways[lane][k] = weft_ir_lane(&s->builder, packet[k], lane);
    for (int bit = 1; bit < s->lanes; bit *= 2)
        for (int lane = 0; lane < s->lanes; lane += 2 * bit)
            weft_ir_combine(&s->builder, combiner, true, ways[lane], combiner->count,
                            ways[lane + bit]);
    for (int k = 0; k < combiner->count; k++)
        state[k] = ways[0][k];
}

/* Merges neighbouring ways until one is left: lanes, then work-items, then sub-groups. */
static void merge_ways(weft_scheduler *s, const weft_accumulators *a, int f, int members)
{
    const weft_combiner *combiner = a->folds.items[f]->fold->combiner;
    fold_state state;
    merge_lanes(s, a, f, state);
    merge_by_exchange(s, combiner, state, (int)weft_least(members, SUBGROUP));
    if (members > SUBGROUP) {
        share_between_subgroups(s, combiner, state, members / SUBGROUP);
        merge_by_exchange(s, combiner, state, members / SUBGROUP);
    }
    weft_record_fold(s, a->folds.items[f], state);
}

/* Whether sub-groups cannot serve, and there is room for these folds' states in every work-item. */
static bool claim_shared_memory(weft_scheduler *s, weft_values folds, int64_t *claimed)
{
    const weft_target *target = s->target;
    int64_t bytes = *claimed;
    int values = 0;
    WEFT_EACH (fold, folds)
        for (int k = 0; k < (*fold)->fold->combiner->count; k++, values++)
            bytes += (int64_t)s->launch->group_size *
                     weft_types[(*fold)->fold->combiner->identity[k]->type].size;
    bool exchanges = (target->subgroup_size > 1 || target->shuffles) &&
                     (!target->is_on_cpu || values <= MOST_EXCHANGED_ON_CPU);
    if (exchanges || bytes > target->local_bytes / 4)
        return false;
    *claimed = bytes;
    return true;
}

/* A fold's state for each work-item of the group. */
typedef struct board {
    const weft_combiner *combiner;
    const weft_memory *memories[WEFT_MAX_MEMBERS];
    fold_state state;
} board;

static void post(weft_scheduler *s, const board *b)
{
    for (int k = 0; k < b->combiner->count; k++)
        weft_build_store(&s->builder, b->memories[k], own_item(s), b->state[k]);
}

static void read_board(weft_scheduler *s, const board *b, const weft_index *item, fold_state state)
{
    for (int k = 0; k < b->combiner->count; k++)
        state[k] = weft_ir_load(&s->builder, b->memories[k], item);
}

/* The same tree as merge_ways(). In each round member m takes the pair from 2m, wrapping round, so
 * one loop serves all the rounds and folds. Barriers are what such a device is slow to compile. */
static void merge_in_shared_memory(weft_scheduler *s, const weft_accumulators *a, int members)
{
    weft_pool *pool = s->pool;
    board *boards = WEFT_ALLOCATE(s->arena, board, a->folds.count), *end = boards + a->folds.count;
    for (board *b = boards; b < end; b++) {
        b->combiner = a->folds.items[b - boards]->fold->combiner;
        merge_lanes(s, a, (int)(b - boards), b->state);
        for (int k = 0; k < b->combiner->count; k++)
            b->memories[k] = weft_build_memory(&s->builder, WEFT_SPACE_SHARED, b->combiner->name,
                                               b->state[k]->type, 1, s->launch->group_size);
        post(s, b);
    }
    const weft_index *pair = weft_index_add_scaled(
        pool, weft_index_affine(pool, weft_index_modulo(pool, own_item(s), members / 2), 2, 0),
        members, weft_index_divide(pool, own_item(s), members));
    int rounds = __builtin_ctz((unsigned)members);
    weft_build_loop(&s->builder, weft_index_constant(pool, 0), weft_index_constant(pool, rounds), 0,
                    rounds - 1);
    weft_build_unroll(&s->builder, 1);
    weft_build_barrier(s);
    for (board *b = boards; b < end; b++) {
        fold_state other;
        read_board(s, b, pair, b->state);
        read_board(s, b, weft_index_affine(pool, pair, 1, 1), other);
        weft_ir_combine(&s->builder, b->combiner, true, b->state, b->combiner->count, other);
    }
    weft_build_barrier(s);
    for (board *b = boards; b < end; b++)
        post(s, b);
    weft_build_end(&s->builder);
    for (board *b = boards; b < end; b++) {
        read_board(s, b, own_item(s), b->state);
        weft_record_fold(s, a->folds.items[b - boards], b->state);
    }
}

void weft_merge_team(weft_scheduler *s, const weft_accumulators *a, int members,
                     int64_t *shared_bytes)
{
    if (members > 1 && claim_shared_memory(s, a->folds, shared_bytes))
        merge_in_shared_memory(s, a, members);
    else
        for (int f = 0; f < a->folds.count; f++)
            merge_ways(s, a, f, members);
}
