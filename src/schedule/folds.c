/* Accumulators, and the parts of running a nest that do not depend on the class of device. */
#include "schedule/scheduler.h"

/* A loop of one way is unrolled up to this much code, and this many turns. */
enum { UNROLLED_WEIGHT = 96, UNROLLED_TURNS = 8 };

weft_accumulators weft_accumulators_new(weft_scheduler *s, weft_values folds, int lanes,
                                        int64_t packets)
{
    weft_accumulators a = {folds, .loop = folds.items[0]->fold->loops.items};
    a.memories = weft_allocate(s->arena, (size_t)folds.count, sizeof *a.memories);
    for (int f = 0; f < folds.count; f++) {
        const weft_ir *fold = folds.items[f];
        const weft_combiner *combiner = fold->fold->combiner;
        bool in_lanes = weft_is_in_lanes(s, fold);
        for (int k = 0; k < combiner->count; k++)
            a.memories[f][k] = weft_build_memory(&s->builder, WEFT_SPACE_PRIVATE, combiner->name,
                                                 combiner->identity[k]->type,
                                                 in_lanes ? s->lanes : lanes, packets);
        for (int k = 0; k < fold->count; k++)
            WEFT_PUSH(s->arena, a.operands, fold->operands[k]);
    }
    return a;
}

void weft_accumulators_reset(weft_scheduler *s, const weft_accumulators *a, const weft_index *slot)
{
    for (int f = 0; f < a->folds.count; f++) {
        const weft_combiner *combiner = a->folds.items[f]->fold->combiner;
        const weft_ir *identity[WEFT_MAX_MEMBERS];
        weft_ir_identity(&s->builder, combiner, identity);
        for (int k = 0; k < combiner->count; k++)
            weft_build_store(&s->builder, a->memories[f][k], slot, identity[k]);
    }
}

void weft_accumulators_read(weft_scheduler *s, const weft_accumulators *a, int fold,
                            const weft_index *slot, const weft_ir **state)
{
    for (int k = 0; k < a->folds.items[fold]->fold->combiner->count; k++)
        state[k] = weft_ir_load(&s->builder, a->memories[fold][k], slot);
}

void weft_accumulate(weft_scheduler *s, const weft_accumulators *a, const weft_index *slot,
                     int count)
{
    weft_builder *builder = &s->builder;
    weft_hoist(s, a->operands);
    uint8_t blend[WEFT_MAX_LANES];
    for (int lane = 0; lane < s->lanes; lane++)
        blend[lane] = (uint8_t)(lane < count ? lane : s->lanes + lane);
    for (int f = 0; f < a->folds.count; f++) {
        const weft_ir *fold = a->folds.items[f];
        const weft_ir *operands[WEFT_MAX_MEMBERS], *before[WEFT_MAX_MEMBERS],
            *after[WEFT_MAX_MEMBERS];
        for (int k = 0; k < fold->count; k++)
            operands[k] = weft_instance(s, fold->operands[k]);
        weft_accumulators_read(s, a, f, slot, before);
        for (int k = 0; k < fold->fold->combiner->count; k++)
            after[k] = before[k];
        weft_ir_combine(builder, fold->fold->combiner, fold->fold->merges, after, fold->count,
                        operands);
        for (int k = 0; k < fold->fold->combiner->count; k++) {
            const weft_ir *whole = weft_ir_broadcast(builder, after[k], before[k]->lanes);
            weft_build_store(builder, a->memories[f][k], slot,
                             weft_ir_shuffle(builder, whole, before[k], blend));
        }
    }
}

static void take_turn(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    (void)count;
    const weft_accumulators *a = data;
    weft_bind_variable(s, (int)a->loop->position, base, 0);
    weft_accumulate(s, a, weft_index_constant(s->pool, 0), s->lanes);
}

/* Whether the work-items of a group would take different numbers of turns around an exchange. */
static bool would_diverge(weft_scheduler *s, const weft_accumulators *a, const weft_loop *loop)
{
    const weft_index *turns = weft_index_add_scaled(s->pool, loop->end, -1, loop->begin);
    return s->target->is_gpu && turns->variables & weft_bit(WEFT_ITEM_POSITION) &&
           weft_values_hold_wide_fold(s->arena, a->operands.count, a->operands.items,
                                      weft_bit((int)loop->position));
}

/* Takes a whole window's turns. Those past the end repeat the last, and their result is dropped. */
static void take_turns_together(weft_scheduler *s, const weft_accumulators *a,
                                const weft_loop *loop)
{
    weft_pool *pool = s->pool;
    const weft_index *zero = weft_index_constant(pool, 0);
    int64_t length = weft_loop_length(a->loop), last = loop->extent - 1;
    const weft_index *turn =
        weft_build_loop(&s->builder, zero, weft_index_constant(pool, length), 0, length - 1);
    const weft_index *at = weft_index_add(pool, loop->begin, turn);
    weft_bind_variable(s, (int)loop->position, weft_index_clamp(pool, at, 0, last), 0);
    weft_hoist(s, a->operands);
    weft_build_guard(&s->builder, at, 0, last);
    weft_accumulate(s, a, zero, s->lanes);
    weft_build_end(&s->builder);
    weft_build_end(&s->builder);
}

void weft_run_folds_in_turn(weft_scheduler *s, weft_values folds)
{
    const weft_index *zero = weft_index_constant(s->pool, 0);
    weft_accumulators a = weft_accumulators_new(s, folds, 1, 1);
    weft_blocks blocks = {weft_bound_loop(s, a.loop), 1, .values = a.operands};
    weft_values values = weft_values_in_order(s->arena, a.operands.count, a.operands.items);
    bool is_innermost = true;
    WEFT_EACH (operand, a.operands)
        is_innermost &= !(*operand)->has_folds;
    if (is_innermost)
        blocks.unroll = (int)weft_least(
            weft_power_of_two_below(UNROLLED_WEIGHT / (weft_values_weight(values) + 4)),
            UNROLLED_TURNS);
    const weft_index *hidden = weft_hide(s, (int)a.loop->position);
    weft_hoist(s, a.operands);
    weft_accumulators_reset(s, &a, zero);
    if (would_diverge(s, &a, &blocks.loop))
        take_turns_together(s, &a, &blocks.loop);
    else
        weft_for_blocks(s, &blocks, take_turn, &a);
    weft_reveal(s, (int)a.loop->position, hidden);
    for (int f = 0; f < folds.count; f++) {
        const weft_ir *state[WEFT_MAX_MEMBERS];
        weft_accumulators_read(s, &a, f, zero, state);
        weft_record_fold(s, folds.items[f], state);
    }
}
