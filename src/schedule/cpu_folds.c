/* Folds on a CPU: along a row in lanes, or down the columns of a tile. */
#include "schedule/cpu.h"

enum {
    UNROLLED_PACKETS = 4, /* of a row fold's accumulators that are worth registers */
    UNROLLED_WEIGHT = 400,
    HEAVY_STEP = 24,
    ROWS_AT_ONCE = 4,        /* that a tile's accumulator takes between its load and its store */
    STASHED_WEIGHT = 16,     /* of a value that is cheaper to keep than to compute again */
    STASHED_BYTES = 1 << 17, /* of a task's stack, for rows */
};

static int64_t weight_of(weft_scheduler *s, weft_values roots)
{
    return weft_values_weight(weft_values_in_order(s->arena, roots.count, roots.items));
}

typedef struct row_fold {
    weft_accumulators a;
    int packets, unroll;
} row_fold;

static void fold_packet(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const row_fold *row = data;
    weft_bind_variable(s, (int)row->a.loop->position, base, count);
    if (!weft_cpu_prefetch_rows(s, row->a.operands, row->a.loop->extent))
        weft_cpu_prefetch(s, row->a.operands, false);
    const weft_index *packet = weft_index_divide(s->pool, base, s->lanes);
    weft_accumulate(s, &row->a, weft_index_modulo(s->pool, packet, row->packets), count);
    weft_unbind_variable(s, (int)row->a.loop->position);
}

static void fold_all_ways(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const row_fold *row = data;
    weft_blocks packets = {weft_window(s, row->a.loop, base, count), s->lanes,
                           .unroll = row->unroll};
    weft_for_blocks(s, &packets, fold_packet, data);
}

/* Runs the body for each packet of the accumulators, up to `count`. */
static void for_packets(weft_scheduler *s, int count, weft_block_body *body, void *data)
{
    weft_blocks packets = {weft_loop_whole(s->pool, 0, count), 1, .unroll = UNROLLED_PACKETS};
    packets.unroll = count > UNROLLED_PACKETS ? 1 : packets.unroll;
    weft_for_blocks(s, &packets, body, data);
}

static void reset_way(weft_scheduler *s, void *data, const weft_index *packet, int count)
{
    (void)count;
    weft_accumulators_reset(s, &((const row_fold *)data)->a, packet);
}

static void merge_pair(weft_scheduler *s, void *data, const weft_index *packet, int count)
{
    (void)count;
    const row_fold *row = data;
    for (int f = 0; f < row->a.folds.count; f++) {
        const weft_combiner *combiner = row->a.folds.items[f]->fold->combiner;
        const weft_ir *lower[WEFT_MAX_MEMBERS], *upper[WEFT_MAX_MEMBERS];
        weft_accumulators_read(s, &row->a, f, packet, lower);
        weft_accumulators_read(s, &row->a, f, weft_index_affine(s->pool, packet, 1, row->packets),
                               upper);
        weft_ir_combine(&s->builder, combiner, true, lower, combiner->count, upper);
        for (int k = 0; k < combiner->count; k++)
            weft_build_store(&s->builder, row->a.memories[f][k], packet, lower[k]);
    }
}

/* Merges the upper half of the lanes into the lower, until one is left. */
static void merge_lanes(weft_scheduler *s, const row_fold *row, int f)
{
    weft_builder *builder = &s->builder;
    const weft_combiner *combiner = row->a.folds.items[f]->fold->combiner;
    const weft_ir *state[WEFT_MAX_MEMBERS], *upper[WEFT_MAX_MEMBERS];
    weft_accumulators_read(s, &row->a, f, weft_index_constant(s->pool, 0), state);
    for (int half = s->lanes / 2; half; half /= 2) {
        uint8_t pattern[WEFT_MAX_LANES];
        for (int lane = 0; lane < s->lanes; lane++)
            pattern[lane] = (uint8_t)(lane ^ half);
        for (int k = 0; k < combiner->count; k++)
            upper[k] = weft_ir_shuffle(builder, state[k], state[k], pattern);
        weft_ir_combine(builder, combiner, true, state, combiner->count, upper);
    }
    for (int k = 0; k < combiner->count; k++)
        state[k] = weft_ir_lane(builder, state[k], 0);
    weft_record_fold(s, row->a.folds.items[f], state);
}

/* Where the order cannot matter, two packets hide the latency of a light step, and one will do for
 * a heavy one. */
static int ways_to_use(weft_scheduler *s, weft_values folds)
{
    int64_t ways = folds.items[0]->fold->ways, weight = 0;
    WEFT_EACH (fold, folds) {
        const weft_combiner *combiner = (*fold)->fold->combiner;
        if (!combiner->is_exact)
            return (int)ways;
        weight += weight_of(s, (weft_values){(const weft_ir **)combiner->step, combiner->count, 0});
    }
    return (int)weft_least(ways, (weight > HEAVY_STEP ? 1 : 2) * s->lanes);
}

void weft_cpu_run_folds(weft_scheduler *s, weft_values folds)
{
    int ways = (int)folds.items[0]->fold->ways;
    if (ways == 1) {
        weft_run_folds_in_turn(s, folds);
        return;
    }
    ways = ways_to_use(s, folds);
    row_fold row = {weft_accumulators_new(s, folds, s->lanes, ways / s->lanes),
                    .packets = ways / s->lanes};
    bool is_light = row.packets * weight_of(s, row.a.operands) <= UNROLLED_WEIGHT;
    row.unroll = is_light ? 2 * UNROLLED_PACKETS : 1;
    weft_blocks blocks = {weft_bound_loop(s, row.a.loop), ways, .values = row.a.operands};
    const weft_index *hidden = weft_hide(s, (int)row.a.loop->position);
    weft_hoist(s, row.a.operands);
    for_packets(s, row.packets, reset_way, &row);
    weft_for_blocks(s, &blocks, fold_all_ways, &row);
    weft_reveal(s, (int)row.a.loop->position, hidden);
    while ((row.packets /= 2))
        for_packets(s, row.packets, merge_pair, &row);
    for (int f = 0; f < folds.count; f++)
        merge_lanes(s, &row, f);
}

bool weft_cpu_folds_want_tiles(weft_scheduler *s, int position)
{
    weft_values values = weft_stores_values(s->arena, s->nest->stores);
    WEFT_EACH (each, values) {
        const weft_ir *fold = *each;
        if (!fold->fold || fold->fold->loops.items[0].extent <= 2 * ROWS_AT_ONCE)
            continue;
        int own = (int)fold->fold->loops.items[0].position;
        weft_values inside = weft_values_in_order(s->arena, fold->count, fold->operands);
        WEFT_EACH (load, inside)
            if ((*load)->memory && own != position && (*load)->variables & weft_bit(position) &&
                weft_index_slope((*load)->index, own) >= 4 * s->lanes)
                return true;
    }
    return false;
}

typedef struct tile_fold {
    weft_accumulators a;
    const weft_loop *tile;
    int64_t length;
    weft_stash shape; /* its slot and position */
    const weft_index *row;
    int rows;
} tile_fold;

static void reset_packet(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const tile_fold *t = data;
    weft_bind_variable(s, t->shape.position, base, count);
    weft_accumulators_reset(s, &t->a, weft_stash_slot(s, &t->shape));
    weft_unbind_variable(s, t->shape.position);
}

static void fold_rows_of_packet(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const tile_fold *t = data;
    weft_bind_variable(s, t->shape.position, base, count);
    for (int k = 0; k < t->rows; k++) {
        weft_bind_variable(s, (int)t->a.loop->position, weft_index_affine(s->pool, t->row, 1, k),
                           0);
        if (count == s->lanes && s->launch->bytes >= (double)s->target->cache_bytes)
            weft_cpu_prefetch_across(s, t->a.operands, (int)t->a.loop->position, 2 * ROWS_AT_ONCE);
        weft_accumulate(s, &t->a, weft_stash_slot(s, &t->shape), s->lanes);
    }
    weft_unbind_variable(s, t->shape.position);
}

static void fold_rows(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    tile_fold *t = data;
    int stashes = s->stashes.count;
    t->row = base;
    t->rows = count;
    for (int k = 0; k < count; k++) {
        weft_bind_variable(s, (int)t->a.loop->position, weft_index_affine(s->pool, base, 1, k), 0);
        weft_cpu_run_tile_folds(s, t->a.operands, t->tile, t->length);
    }
    weft_for_blocks(s, &(weft_blocks){*t->tile, s->lanes, .values = t->a.operands},
                    fold_rows_of_packet, t);
    s->stashes.count = stashes;
}

static void run_over_tile(weft_scheduler *s, weft_values folds, const weft_loop *tile,
                          int64_t length)
{
    int position = (int)tile->position;
    int64_t packets = weft_ceil_divide(length, s->lanes);
    const weft_index *packet =
        weft_index_divide(s->pool, weft_index_axis(s->pool, position, tile->extent), s->lanes);
    tile_fold t = {
        weft_accumulators_new(s, folds, s->lanes, packets), tile, length,
        .shape = {.slot = weft_index_modulo(s->pool, packet, packets), .position = position}};
    weft_blocks rows = {weft_bound_loop(s, t.a.loop), .step = ROWS_AT_ONCE};
    WEFT_EACH (operand, t.a.operands)
        rows.step = (*operand)->has_folds ? 1 : rows.step;
    if (weight_of(s, t.a.operands) * rows.step > UNROLLED_WEIGHT ||
        weft_index_multiple(rows.loop.begin) % rows.step)
        rows.step = 1;
    const weft_index *hidden = weft_hide(s, (int)t.a.loop->position);
    weft_hoist(s, t.a.operands);
    weft_for_blocks(s, &(weft_blocks){*tile, .step = s->lanes}, reset_packet, &t);
    weft_for_blocks(s, &rows, fold_rows, &t);
    weft_reveal(s, (int)t.a.loop->position, hidden);
    for (int f = 0; f < folds.count; f++) {
        weft_stash stash = t.shape;
        stash.value = folds.items[f];
        stash.fixed = stash.value->variables;
        for (int k = 0; k < WEFT_MAX_MEMBERS; k++)
            stash.memories[k] = t.a.memories[f][k];
        WEFT_PUSH(s->arena, s->stashes, stash);
    }
}

void weft_cpu_run_tile_folds(weft_scheduler *s, weft_values roots, const weft_loop *tile,
                             int64_t length)
{
    uint64_t variables = weft_bound_variables(s) | weft_bit((int)tile->position);
    for (weft_values folds; (folds = weft_next_folds(s, roots, variables)).count;) {
        if (folds.items[0]->variables & weft_bit((int)tile->position))
            run_over_tile(s, folds, tile, length);
        else
            weft_cpu_run_folds(s, folds);
    }
    weft_hoist(s, roots);
}

static void fill_packet(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const weft_stash *stash = data;
    weft_bind_variable(s, stash->position, base, count);
    weft_cpu_prefetch(s, (weft_values){(const weft_ir **)&stash->value, 1, 1}, true);
    weft_build_store(&s->builder, stash->memories[0], weft_stash_slot(s, stash),
                     weft_instance(s, stash->value));
    weft_unbind_variable(s, stash->position);
}

typedef struct row_search {
    const weft_loop *loop;
    weft_map folded, seen;
    int64_t bytes;
} row_search;

static int64_t weight_along(weft_scheduler *s, const weft_ir *value, uint64_t variable)
{
    weft_values inside = weft_values_in_order(s->arena, 1, &value), along = {0};
    WEFT_EACH (each, inside)
        if ((*each)->variables & variable)
            WEFT_PUSH(s->arena, along, *each);
    return weft_values_weight(along);
}

static void stash_shared_values(weft_scheduler *s, row_search *row, const weft_ir *value)
{
    int position = (int)row->loop->position;
    if (!(value->variables & weft_bit(position)) || value->fold || value->callee ||
        weft_map_find(&row->seen, value))
        return;
    weft_map_put(s->arena, &row->seen, value, value);
    if (!weft_map_find(&row->folded, value)) {
        for (int k = 0; k < value->count; k++)
            stash_shared_values(s, row, value->operands[k]);
        return;
    }
    int64_t bytes = row->loop->extent * weft_types[value->type].size;
    if (weight_along(s, value, weft_bit(position)) < STASHED_WEIGHT ||
        row->bytes + bytes > STASHED_BYTES ||
        weft_values_hold_wide_fold(s->arena, 1, &value, weft_bit(position)))
        return;
    row->bytes += bytes;
    weft_values root = {&value, 1, 1};
    weft_hoist(s, root);
    const weft_index *column = weft_index_axis(s->pool, position, row->loop->extent);
    weft_stash stash = {
        value,
        {weft_build_memory(&s->builder, WEFT_SPACE_PRIVATE, "row", value->type, s->lanes,
                           weft_ceil_divide(row->loop->extent, s->lanes))},
        weft_index_divide(s->pool, column, s->lanes),
        position,
        .fixed = value->variables & ~weft_bit(position)};
    weft_for_blocks(s, &(weft_blocks){*row->loop, s->lanes, .values = root}, fill_packet, &stash);
    WEFT_PUSH(s->arena, s->stashes, stash);
}

void weft_cpu_stash_row(weft_scheduler *s, weft_stores stores)
{
    const weft_loops *loops = stores.items[0].loops;
    if (loops->count != 1 || !weft_index_is_constant(loops->items[0].begin))
        return;
    row_search row = {.loop = loops->items};
    weft_values values = weft_stores_values(s->arena, s->nest->stores);
    WEFT_EACH (fold, values) {
        if (!(*fold)->fold || (*fold)->fold->ways == 1)
            continue;
        weft_values inside = weft_values_in_order(s->arena, (*fold)->count, (*fold)->operands);
        WEFT_EACH (value, inside)
            weft_map_put(s->arena, &row.folded, *value, *value);
    }
    WEFT_EACH (store, stores)
        stash_shared_values(s, &row, store->value);
}
