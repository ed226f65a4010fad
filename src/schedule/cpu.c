/* The CPU schedule. A task is a tile of the nest's loops. The lanes go to the innermost loop that
 * no fold of several ways lies inside. */
#include "schedule/cpu.h"

#include <math.h>

#include "schedule/transpose.h"

enum {
    TASK_WORK = 1 << 15,        /* in plain ops on one element */
    COLUMN_TILE = 2048,         /* columns whose accumulators stay in the first cache */
    COLUMN_BYTES = 1 << 17,     /* of a task's stack, for the accumulators of all its folds */
    TRANSPOSED_BYTES = 1 << 16, /* of a task's stack, for one turned tile */
    TRANSPOSED_COLUMNS = 128,
    TURNED_ROWS_AHEAD = 4,
    BAND_BYTES = 1 << 17, /* of one plane of a stencil, read and written */
    LOPSIDED = 24, /* narrow operations for each wide one, past which the narrow set the lanes */
    IRREGULAR_LANES = 16, /* at most, where lanes must be shuffled or gathered */
    LONE_STORES = 256,    /* in one loop, where gcc's time grows as the cube of their number */
};

/* Loops to open in order around some stores. */
typedef struct walk {
    weft_loops loops; /* with bounds over the kernel's variables */
    weft_stores stores;
    weft_values roots;
    int opened;
    bool has_lanes; /* the last loop has */
    int64_t column_tile;
    weft_transposition turned;
    int64_t turned_rows, turned_columns;
} walk;

static void open_loops(weft_scheduler *s, walk *w);

static void open_block(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    walk *w = data;
    int position = (int)w->loops.items[w->opened++].position;
    weft_bind_variable(s, position, base, w->has_lanes && w->opened == w->loops.count ? count : 0);
    open_loops(s, w);
    weft_unbind_variable(s, position);
    w->opened--;
}

static bool can_have_lanes(weft_scheduler *s, weft_values roots, const weft_loop *loop)
{
    return !weft_values_hold_wide_fold(s->arena, roots.count, roots.items,
                                       weft_bit((int)loop->position));
}

/* One turn of the nest's own loops: its folds, and then each group of stores. */
static void run_row(weft_scheduler *s, const walk *outer)
{
    weft_store_groups groups = weft_stores_group(s->arena, s->nest->stores);
    int stashes = s->stashes.count;
    WEFT_EACH (stores, groups)
        weft_cpu_stash_row(s, *stores);
    weft_hoist(s, outer->roots);
    WEFT_EACH (stores, groups) {
        walk w = {.stores = *stores, .roots = weft_stores_roots(s->arena, *stores)};
        WEFT_EACH (loop, *stores->items[0].loops)
            weft_loops_add(s->arena, &w.loops, weft_bound_loop(s, loop));
        w.has_lanes =
            w.loops.count && can_have_lanes(s, w.roots, &w.loops.items[w.loops.count - 1]);
        open_loops(s, &w);
    }
    s->stashes.count = stashes;
}

typedef struct square {
    const walk *w;
    const weft_index *corner[2];
    int counts[2];
} square;

static void turn_square(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    square *q = data;
    q->corner[0] = base;
    q->counts[0] = count;
    weft_transpose_square(s, &q->w->turned, &q->w->loops.items[q->w->loops.count - 1], q->corner,
                          q->counts);
}

static void turn_strip(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    square *q = data;
    q->corner[1] = base;
    q->counts[1] = count;
    weft_blocks across = {q->w->loops.items[q->w->loops.count - 2], .step = s->lanes};
    weft_for_blocks(s, &across, turn_square, q);
}

static void prefetch_for_stores(weft_scheduler *s, const walk *w)
{
    int64_t extent = w->has_lanes ? w->loops.items[w->opened - 1].extent : 0;
    if (w->turned.loads.count)
        weft_cpu_prefetch_across(s, w->roots, (int)w->turned.across->position, TURNED_ROWS_AHEAD);
    else if (!s->stashes.count && !weft_cpu_prefetch_rows(s, w->roots, extent))
        weft_cpu_prefetch(s, w->roots, w->stores.items[0].loops->count);
}

static void open_loops(weft_scheduler *s, walk *w)
{
    int64_t left = w->loops.count - w->opened;
    if (!left) {
        if (!w->stores.count) {
            run_row(s, w);
            return;
        }
        prefetch_for_stores(s, w);
        weft_store_in_lanes(s, w->stores);
        return;
    }
    const weft_loop *loop = &w->loops.items[w->opened];
    int stashes = s->stashes.count;
    weft_hoist(s, w->roots);
    if (left == 1 && w->column_tile)
        weft_cpu_run_tile_folds(s, w->roots, loop, w->column_tile);
    if (left == 2 && w->turned.loads.count) {
        weft_stash_transposed(s, &w->turned, loop + 1, w->turned_rows,
                              w->turned_columns / s->lanes);
        weft_for_blocks(s, &(weft_blocks){loop[1], .step = s->lanes}, turn_strip,
                        &(square){.w = w});
    }
    weft_stores stores = w->stores;
    weft_flushes flushes = {0};
    if (left == 1 && w->has_lanes)
        flushes = weft_cpu_stage(s, &w->stores, loop);
    weft_blocks blocks = {*loop, w->has_lanes && left == 1 ? s->lanes : 1, .values = w->roots};
    weft_for_blocks(s, &blocks, open_block, w);
    WEFT_EACH (flush, flushes)
        weft_build_statement(&s->builder, *flush);
    w->stores = stores;
    s->stashes.count = stashes;
}

static void move_loop(weft_loops *loops, const weft_loop *loop, int64_t to)
{
    weft_loop moved = *loop;
    for (int64_t k = loop - loops->items; k < to; k++)
        loops->items[k] = loops->items[k + 1];
    loops->items[to] = moved;
}

/* The operations in lanes, by the bytes of their widest element. */
typedef struct widths {
    int64_t ops[sizeof(double) + 1], widest;
} widths;

static void add_width(widths *w, weft_type type, int64_t ops)
{
    w->ops[weft_types[type].size] += ops;
    w->widest = weft_greatest(w->widest, weft_types[type].size);
}

static void add_arithmetic(widths *w, const weft_ir *value, uint64_t variables)
{
    bool is_in_lanes = value->variables & variables;
    if (value->fold && (value->fold->ways > 1 || is_in_lanes))
        for (int k = 0; k < value->fold->combiner->count; k++)
            add_width(w, value->fold->combiner->identity[k]->type, 1);
    for (int k = 0; is_in_lanes && value->callee && k < value->callee->input_count; k++) {
        add_width(w, value->type, LOPSIDED);
        add_width(w, value->callee->input_types[k], LOPSIDED);
    }
    if (is_in_lanes && value->kind == WEFT_IR_OP && value->op != WEFT_OP_CAST)
        add_width(w, value->operands[value->count - 1]->type, 1);
}

/* The stores whose lanes lie too far apart for the other stores to fill the gaps. */
static int64_t count_scattered(const walk *w)
{
    int64_t count = 0;
    WEFT_EACH (store, w->stores)
        count += weft_index_slope(store->index, (int)w->loops.items[w->loops.count - 1].position) >
                 w->stores.count;
    return count;
}

/* As many lanes as the widest arithmetic fills a register with. A wider type may take two registers
 * if it is only moved, or has little of the arithmetic. */
static int choose_lanes(weft_scheduler *s, const walk *w)
{
    weft_loops in_lanes = {0};
    int64_t lanes = WEFT_MAX_LANES, longest = 1, widest_moved = 1;
    widths arithmetic = {.widest = 1};
    weft_values values = weft_stores_values(s->arena, s->nest->stores);
    uint64_t variables =
        weft_lane_variables(s, w->has_lanes ? &w->loops : &in_lanes, &longest, &lanes);
    WEFT_EACH (each, values) {
        const weft_ir *value = *each;
        add_arithmetic(&arithmetic, value, variables);
        if (!(value->variables & variables))
            continue;
        int size = weft_types[value->type].size;
        widest_moved = weft_greatest(widest_moved,
                                     value->kind == WEFT_IR_INDEX ? weft_greatest(size, 4) : size);
        for (uint64_t rest = value->memory ? value->variables & variables : 0; rest;
             rest &= rest - 1)
            if (weft_index_coefficient(value->index, __builtin_ctzll(rest)) != 1)
                lanes = weft_least(lanes, IRREGULAR_LANES);
    }
    int64_t widest = arithmetic.widest;
    if (widest > 2 && arithmetic.ops[widest / 2] > LOPSIDED * arithmetic.ops[widest])
        widest /= 2;
    widest = widest == 1 ? widest_moved : weft_greatest(widest, widest_moved / 2);
    lanes = weft_least(lanes, weft_power_of_two_above(longest));
    for (int64_t scattered = count_scattered(w); lanes > 1 && lanes * scattered > LONE_STORES;)
        lanes /= 2;
    return (int)weft_clamp(s->target->vector_bytes / widest, 1, lanes);
}

/* Sets how many turns of each loop a task takes. */
static void choose_tiles(weft_scheduler *s, walk *w, int64_t *tiles)
{
    int64_t last = w->loops.count - 1;
    double work = s->launch->work / (double)weft_loops_size(&w->loops);
    bool is_plain = w->has_lanes && !w->column_tile && !w->turned.loads.count;
    int64_t staged = is_plain ? weft_cpu_stage_length(s, &w->loops.items[last]) : 0;
    for (int64_t k = last; k >= 0; k--) {
        int64_t wanted = weft_power_of_two_above((int64_t)ceil(TASK_WORK / work));
        if (staged)
            wanted = k == last ? staged : 1;
        if (k == last && w->has_lanes)
            wanted = w->column_tile ? w->column_tile : weft_greatest(wanted, s->lanes);
        if (k >= last - 1 && w->turned.loads.count)
            wanted = k == last ? w->turned_columns : w->turned_rows;
        tiles[k] = weft_least(wanted, w->loops.items[k].extent);
        work *= (double)tiles[k];
    }
}

/* Makes each task one band of one plane, if that pays. Returns the loop whose tiles change slowest.
 */
static int64_t tile_in_bands(weft_scheduler *s, const walk *w, int64_t *tiles)
{
    if (!w->has_lanes || w->column_tile || w->turned.loads.count || tiles[0] > 1)
        return 0;
    int64_t band = weft_choose_band(s, &w->loops, BAND_BYTES);
    for (int64_t k = 1; band && k < w->loops.count; k++)
        tiles[k] = k == 1 ? band : w->loops.items[k].extent;
    return band != 0;
}

static void plan_transposition(weft_scheduler *s, walk *w)
{
    const weft_loop *along = &w->loops.items[w->loops.count - 1];
    w->turned = weft_find_transposition(s, along);
    if (!w->turned.loads.count)
        return;
    int64_t bytes = 0;
    WEFT_EACH (load, w->turned.loads)
        bytes += weft_types[(*load)->type].size;
    int64_t elements = weft_power_of_two_below(TRANSPOSED_BYTES / weft_greatest(bytes, 1));
    w->turned_columns =
        weft_clamp(weft_power_of_two_above(along->extent), s->lanes, TRANSPOSED_COLUMNS);
    w->turned_rows = weft_clamp(weft_power_of_two_above(w->turned.across->extent), s->lanes,
                                weft_greatest(elements / w->turned_columns, s->lanes));
    WEFT_EACH (loop, w->loops) {
        if (loop->position == w->turned.across->position) {
            move_loop(&w->loops, loop, w->loops.count - 2);
            break;
        }
    }
}

static int64_t choose_column_tile(weft_scheduler *s, const weft_loop *along)
{
    weft_values values = weft_stores_values(s->arena, s->nest->stores);
    int64_t bytes = 0;
    WEFT_EACH (value, values)
        for (int k = 0; (*value)->fold && k < (*value)->fold->combiner->count; k++)
            bytes += weft_types[(*value)->fold->combiner->identity[k]->type].size;
    int64_t columns = weft_clamp(COLUMN_BYTES / weft_greatest(bytes, 1), s->lanes, COLUMN_TILE);
    return weft_least(weft_power_of_two_below(columns), weft_round_up(along->extent, s->lanes));
}

static walk plan_walk(weft_scheduler *s)
{
    walk w = {s->nest->loops, .roots = weft_stores_roots(s->arena, s->nest->stores)};
    const weft_loop *lane_loop = weft_choose_lane_loop(s, &w.loops);
    if (lane_loop) {
        move_loop(&w.loops, lane_loop, w.loops.count - 1);
        w.has_lanes = true;
        w.stores = s->nest->stores;
    }
    s->lanes = choose_lanes(s, &w);
    if (!w.has_lanes)
        return w;
    const weft_loop *last = &w.loops.items[w.loops.count - 1];
    if (weft_cpu_folds_want_tiles(s, (int)last->position))
        w.column_tile = choose_column_tile(s, last);
    plan_transposition(s, &w);
    return w;
}

void weft_schedule_cpu(weft_scheduler *s)
{
    weft_pool *pool = s->pool;
    s->run_folds = weft_cpu_run_folds;
    walk w = plan_walk(s);
    weft_cpu_choose_streaming(s, w.has_lanes ? &w.loops.items[w.loops.count - 1] : NULL);
    int64_t tiles[WEFT_MAX_LOOPS] = {0}, tasks = 1;
    choose_tiles(s, &w, tiles);
    int64_t slowest = tile_in_bands(s, &w, tiles);
    for (int64_t k = 0; k < w.loops.count; k++)
        tasks *= weft_ceil_divide(w.loops.items[k].extent, tiles[k]);
    s->launch->tasks = tasks;

    weft_hoist(s, (weft_values){w.roots.items, tasks > 1 ? w.roots.count : 0, 0});
    const weft_index *task =
        weft_build_loop(&s->builder, weft_index_variable(pool, 0, 0, tasks - 1),
                        weft_index_variable(pool, 1, 1, tasks), 0, tasks - 1);
    for (int64_t turn = w.loops.count - 1; turn >= 0; turn--) {
        int64_t k = turn == 0 ? slowest : turn <= slowest ? turn - 1 : turn;
        weft_loop *loop = &w.loops.items[k];
        int64_t count = weft_ceil_divide(loop->extent, tiles[k]);
        const weft_index *tile = weft_index_modulo(pool, task, count);
        *loop = weft_window(s, loop, weft_index_affine(pool, tile, tiles[k], 0), tiles[k]);
        task = weft_index_divide(pool, task, count);
    }
    open_loops(s, &w);
    weft_build_end(&s->builder);
    weft_cpu_spread_prefetches(s, s->builder.block);
    if (s->has_streamed)
        weft_build_statement(&s->builder, (weft_statement){.kind = WEFT_STATEMENT_FENCE});
}
