/* Finding transposed loads, and turning squares of them. */
#include "schedule/transpose.h"

#include "schedule/cpu.h"

enum { MAX_TRANSPOSED = 8 };

static weft_values loads_across(weft_scheduler *s, weft_values values, const weft_loop *along,
                                const weft_loop *across)
{
    weft_values loads = {0};
    WEFT_EACH (each, values) {
        const weft_ir *value = *each;
        double step =
            value->kind == WEFT_IR_LOAD ? weft_index_slope(value->index, (int)across->position) : 0;
        /* The parts of complex numbers lie two apart. */
        if ((step == 1 || step == 2) && loads.count < MAX_TRANSPOSED &&
            weft_index_slope(value->index, (int)along->position) >= s->lanes * step)
            WEFT_PUSH(s->arena, loads, value);
    }
    return loads;
}

weft_transposition weft_find_transposition(weft_scheduler *s, const weft_loop *along)
{
    weft_transposition best = {0};
    WEFT_EACH (store, s->nest->stores)
        if (store->value->has_folds || store->loops->count || s->lanes == 1)
            return best;
    weft_values values = weft_stores_values(s->arena, s->nest->stores);
    WEFT_EACH (loop, s->nest->loops) {
        weft_values loads = loads_across(s, values, along, loop);
        if (loop->position != along->position && 2 * loop->extent >= s->lanes &&
            loads.count > best.loads.count)
            best = (weft_transposition){loads, loop};
    }
    return best;
}

void weft_stash_transposed(weft_scheduler *s, const weft_transposition *t, const weft_loop *along,
                           int64_t rows, int64_t packets)
{
    weft_pool *pool = s->pool;
    const weft_index *row = weft_index_axis(pool, (int)t->across->position, t->across->extent);
    const weft_index *column = weft_index_axis(pool, (int)along->position, along->extent);
    const weft_index *packet =
        weft_index_modulo(pool, weft_index_divide(pool, column, s->lanes), packets);
    const weft_index *slot =
        weft_index_add_scaled(pool, packet, packets, weft_index_modulo(pool, row, rows));
    WEFT_EACH (load, t->loads) {
        const weft_memory *memory = weft_build_memory(&s->builder, WEFT_SPACE_PRIVATE, "turned",
                                                      (*load)->type, s->lanes, rows * packets);
        WEFT_PUSH(s->arena, s->stashes,
                  (weft_stash){*load, {memory}, slot, .position = (int)along->position});
    }
}

/* Each round swaps one bit of the packet's number with the same bit of the lane's. */
void weft_turn_square(weft_scheduler *s, const weft_ir **packets)
{
    int lanes = s->lanes;
    for (int bit = 1; bit < lanes; bit *= 2) {
        uint8_t low[WEFT_MAX_LANES], high[WEFT_MAX_LANES];
        for (int lane = 0; lane < lanes; lane++) {
            low[lane] = (uint8_t)(lane & bit ? lanes + lane - bit : lane);
            high[lane] = (uint8_t)(lane & bit ? lanes + lane : lane + bit);
        }
        for (int k = 0; k < lanes; k++) {
            if (k & bit)
                continue;
            const weft_ir *a = packets[k], *b = packets[k + bit];
            packets[k] = weft_ir_shuffle(&s->builder, a, b, low);
            packets[k + bit] = weft_ir_shuffle(&s->builder, a, b, high);
        }
    }
}

void weft_transpose_square(weft_scheduler *s, const weft_transposition *t, const weft_loop *along,
                           const weft_index *const corner[2], const int counts[2])
{
    int across = (int)t->across->position, column = (int)along->position;
    for (int j = 0; j < t->loads.count; j++) {
        const weft_stash *stash = &s->stashes.items[s->stashes.count - t->loads.count + j];
        const weft_ir *packets[WEFT_MAX_LANES] = {0};
        weft_bind_variable(s, across, corner[0], counts[0]);
        for (int k = 0; k < s->lanes; k++) {
            weft_bind_variable(
                s, column, weft_index_affine(s->pool, corner[1], 1, weft_least(k, counts[1] - 1)),
                0);
            packets[k] = weft_ir_broadcast(&s->builder, weft_instance(s, stash->value), s->lanes);
            if (!s->target->is_gpu)
                weft_cpu_prefetch_across(s, (weft_values){&t->loads.items[j], 1, 1}, column,
                                         s->lanes);
        }
        weft_unbind_variable(s, across);
        weft_turn_square(s, packets);
        weft_bind_variable(s, column, corner[1], 0);
        for (int k = 0; k < counts[0]; k++) {
            weft_bind_variable(s, across, weft_index_affine(s->pool, corner[0], 1, k), 0);
            weft_build_store(&s->builder, stash->memories[0], weft_stash_slot(s, stash),
                             packets[k]);
        }
        weft_unbind_variable(s, across);
        weft_unbind_variable(s, column);
    }
}
