/* The GPU schedule, for any device of work-groups and sub-groups.
 *
 * Where a fold has several ways, a team of work-items shares each row: they spread over its ways,
 * and meet through sub-group exchanges and shared memory. Otherwise each work-item takes one packet
 * of the fastest loop. Either way, neighbouring work-items touch neighbouring memory. */
#include "schedule/team.h"
#include "schedule/transpose.h"

enum {
    GROUP_SIZE = 256,
    MAX_GROUPS = 1 << 30,
    MAX_LANES = 8,
    HEAVY_WEIGHT = 600,     /* of a body that gains nothing from a second lane */
    UNROLLED_WEIGHT = 1600, /* of a team's loop, unrolled so that its row stays in registers */
    UNROLLED_TURNS = 16,
    BANDS_IN_CACHE = 12,
    SQUARES = 16,       /* along each side of a group's tile, when it transposes */
    STRIP = 8,          /* of them along the lanes, in one sub-group */
    LARGE_SIDE = 1024,  /* of a matrix that gains from a tile twice as wide and high, */
    LIGHT_SQUARE = 128, /* if the code for a square is light enough for so large a group */
};

typedef struct gpu {
    weft_scheduler s;
    const weft_index *item; /* within its group */
    int team;               /* work-items that share a row */
    int64_t weight, shared_bytes;
} gpu;

/* The code for one packet. */
typedef struct packet_work {
    const weft_loop *loop;
    weft_stores stores;
    const weft_accumulators *accumulators;
    const weft_transposition *turned;
    const weft_index *member; /* of the team that spreads over the loop */
} packet_work;

static void do_packet(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const packet_work *work = data;
    weft_bind_variable(s, (int)work->loop->position, base, count);
    if (work->accumulators)
        weft_accumulate(s, work->accumulators, weft_index_constant(s->pool, 0), count);
    else
        weft_store_in_lanes(s, work->stores);
    weft_unbind_variable(s, (int)work->loop->position);
}

/* Runs the body for packet number `packet` of the `count` positions from `base`, if there is one.
 */
static void guard_packet(weft_scheduler *s, const weft_index *base, int64_t count,
                         const weft_index *packet, weft_block_body *body, void *data)
{
    int64_t whole = count / s->lanes, bounds[] = {0, whole, whole + (count % s->lanes > 0)};
    for (int k = 0; k < 2; k++) {
        if (bounds[k] == bounds[k + 1] || packet->high < bounds[k])
            continue;
        bool is_sure = packet->low >= bounds[k] && packet->high < bounds[k + 1];
        const weft_index *own =
            is_sure ? packet : weft_build_guard(&s->builder, packet, bounds[k], bounds[k + 1] - 1);
        body(s, data, weft_index_add_scaled(s->pool, base, s->lanes, own),
             k ? (int)(count % s->lanes) : s->lanes);
        if (!is_sure)
            weft_build_end(&s->builder);
    }
}

static void spread_block(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    guard_packet(s, base, count, ((packet_work *)data)->member, do_packet, data);
}

/* Spreads a loop over `members` work-items of each team, or fewer if its window is too short. */
static void spread(gpu *g, packet_work *work, weft_loop loop, int members)
{
    work->member = weft_index_modulo(g->s.pool, g->item, members);
    int64_t turns = weft_power_of_two_below(UNROLLED_WEIGHT / (g->weight * g->s.lanes));
    int64_t step = weft_gcd((int64_t)members * g->s.lanes, weft_index_multiple(work->loop->begin));
    weft_blocks blocks = {loop, (int)step, .unroll = (int)weft_clamp(turns, 1, UNROLLED_TURNS)};
    if (weft_loop_length(work->loop) <= (int64_t)blocks.step * UNROLLED_TURNS / 2 &&
        g->weight < HEAVY_WEIGHT / 4)
        blocks.unroll = UNROLLED_TURNS;
    weft_for_blocks(&g->s, &blocks, spread_block, work);
}

static void run_folds(weft_scheduler *s, weft_values folds)
{
    int members = (int)folds.items[0]->fold->ways / s->lanes;
    if (folds.items[0]->fold->ways == 1) {
        weft_run_folds_in_turn(s, folds);
        return;
    }
    weft_accumulators a = weft_accumulators_new(s, folds, s->lanes, 1);
    weft_loop loop = weft_bound_loop(s, a.loop);
    const weft_index *hidden = weft_hide(s, (int)loop.position);
    weft_hoist(s, a.operands);
    weft_accumulators_reset(s, &a, weft_index_constant(s->pool, 0));
    spread((gpu *)s, &(packet_work){a.loop, .accumulators = &a}, loop, members);
    weft_reveal(s, (int)loop.position, hidden);
    weft_merge_team(s, &a, members, &((gpu *)s)->shared_bytes);
}

/* Opens the code that each unit of work runs, and returns the unit's number. Numbers past `units`
 * fill the last group, and one group takes several turns if the grid would be too large. */
static const weft_index *open_units(gpu *g, int64_t units, int group_size, int per_group)
{
    weft_scheduler *s = &g->s;
    int64_t groups = weft_ceil_divide(units, per_group),
            turns = weft_ceil_divide(groups, MAX_GROUPS);
    s->launch->tasks = weft_ceil_divide(groups, turns);
    s->launch->group_size = group_size;
    g->item = weft_index_axis(s->pool, WEFT_ITEM_POSITION, group_size);
    const weft_index *group = weft_index_axis(s->pool, 0, s->launch->tasks);
    if (turns > 1)
        group = weft_index_add_scaled(s->pool,
                                      weft_build_loop(&s->builder, weft_index_constant(s->pool, 0),
                                                      weft_index_constant(s->pool, turns), 0,
                                                      turns - 1),
                                      turns, group);
    return weft_index_add_scaled(
        s->pool, weft_index_divide(s->pool, g->item, group_size / per_group), per_group, group);
}

/* Binds each of the nest's loops but those at the positions in `skipped`, from one flat number. */
static void bind_loops(weft_scheduler *s, const weft_index *number, uint64_t skipped)
{
    const weft_loops *loops = &s->nest->loops;
    for (int64_t k = loops->count - 1; k >= 0; k--) {
        const weft_loop *loop = &loops->items[k];
        if (skipped & weft_bit((int)loop->position))
            continue;
        weft_bind_variable(s, (int)loop->position, weft_index_modulo(s->pool, number, loop->extent),
                           0);
        number = weft_index_divide(s->pool, number, loop->extent);
    }
}

typedef struct row_stores {
    weft_stores stores;
    int opened;
    const weft_index *row;
    int64_t rows;
} row_stores;

static void store_row(weft_scheduler *s, row_stores *r);

static void store_turn(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    (void)count;
    row_stores *r = data;
    int position = (int)r->stores.items[0].loops->items[r->opened++].position;
    weft_bind_variable(s, position, base, 0);
    store_row(s, r);
    weft_unbind_variable(s, position);
    r->opened--;
}

/* The whole team runs each loop but the last, and spreads over that unless a fold needs it. */
static void store_row(weft_scheduler *s, row_stores *r)
{
    gpu *g = (gpu *)s;
    const weft_loops *loops = r->stores.items[0].loops;
    const weft_loop *loop = &loops->items[r->opened];
    weft_values roots = weft_stores_roots(s->arena, r->stores);
    weft_hoist(s, roots);
    int64_t left = loops->count - r->opened;
    if (left > 1 || (left && weft_values_hold_wide_fold(s->arena, roots.count, roots.items,
                                                        weft_bit((int)loop->position)))) {
        weft_for_blocks(s, &(weft_blocks){weft_bound_loop(s, loop), .step = 1}, store_turn, r);
        return;
    }
    bool overwrites = false;
    WEFT_EACH (store, r->stores)
        overwrites |= store->memory->may_alias;
    if (overwrites && g->team > 1)
        weft_build_barrier(s); /* the team has read the row before any of it is overwritten */
    weft_block *outside = s->builder.block;
    if (r->row->high >= r->rows)
        weft_build_guard(&s->builder, r->row, 0, r->rows - 1);
    if (left) {
        spread(g, &(packet_work){loop, .stores = r->stores}, weft_bound_loop(s, loop), g->team);
    } else {
        weft_build_guard(&s->builder, weft_index_modulo(s->pool, g->item, g->team), 0, 0);
        weft_store_in_lanes(s, r->stores);
    }
    while (s->builder.block != outside)
        weft_build_end(&s->builder);
}

static int usual_group_size(const gpu *g)
{
    return (int)weft_least(g->weight > HEAVY_WEIGHT ? GROUP_SIZE / 2 : GROUP_SIZE,
                           g->s.target->max_group_size);
}

/* Teams past the last row repeat it, since all must reach each exchange, but they store nothing. */
static void schedule_teams(gpu *g)
{
    weft_scheduler *s = &g->s;
    int64_t rows = weft_loops_size(&s->nest->loops);
    int size = (int)weft_greatest(g->team, usual_group_size(g));
    const weft_index *row = open_units(g, rows, size, size / g->team);
    bind_loops(s, weft_index_clamp(s->pool, row, 0, rows - 1), 0);
    weft_hoist(s, weft_stores_roots(s->arena, s->nest->stores));
    weft_store_groups groups = weft_stores_group(s->arena, s->nest->stores);
    WEFT_EACH (stores, groups)
        store_row(s, &(row_stores){*stores, 0, row, rows});
}

/* Renumbers units that run plane by plane, so that they run band by band. */
static const weft_index *in_bands(weft_scheduler *s, const weft_index *unit, int64_t units,
                                  const weft_loop *along)
{
    const weft_loop *loops = s->nest->loops.items;
    int64_t band = weft_choose_band(s, &s->nest->loops, s->target->cache_bytes / BANDS_IN_CACHE);
    if (!band || along <= loops + 1)
        return unit;
    while (loops[1].extent % band)
        band--;
    int64_t plane = units / loops[0].extent, piece = plane / loops[1].extent * band;
    const weft_index *number = weft_index_divide(s->pool, unit, piece);
    unit = weft_index_add_scaled(s->pool, weft_index_modulo(s->pool, unit, piece), plane,
                                 weft_index_modulo(s->pool, number, loops[0].extent));
    unit = weft_index_add_scaled(s->pool, unit, piece,
                                 weft_index_divide(s->pool, number, loops[0].extent));
    return weft_build_guard(&s->builder, unit, 0, units - 1); /* which gives it a plain name */
}

static void schedule_packets(gpu *g, const weft_loop *along)
{
    weft_scheduler *s = &g->s;
    int64_t packets = weft_ceil_divide(along->extent, s->lanes);
    int64_t units = weft_loops_size(&s->nest->loops) / along->extent * packets;
    int size = usual_group_size(g);
    const weft_index *unit = open_units(g, units, size, size);
    if (unit->high >= units)
        unit = weft_build_guard(&s->builder, unit, 0, units - 1);
    unit = in_bands(s, unit, units, along);
    bind_loops(s, weft_index_divide(s->pool, unit, packets), weft_bit((int)along->position));
    guard_packet(s, weft_index_constant(s->pool, 0), along->extent,
                 weft_index_modulo(s->pool, unit, packets), do_packet,
                 &(packet_work){along, .stores = s->nest->stores});
}

typedef struct square {
    const weft_transposition *turned;
    const weft_loop *along;
    const weft_index *packet; /* along */
    const weft_index *corner[2];
    int counts[2];
} square;

static void do_square(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    square *q = data;
    q->corner[1] = base;
    q->counts[1] = count;
    int stashes = s->stashes.count, across = (int)q->turned->across->position;
    weft_stash_transposed(s, q->turned, q->along, s->lanes, 1);
    weft_transpose_square(s, q->turned, q->along, q->corner, q->counts);
    /* All the loads come first, so that they are in flight together. */
    for (int is_storing = 0; is_storing < 2; is_storing++) {
        for (int k = 0; k < q->counts[0]; k++) {
            weft_bind_variable(s, across, weft_index_affine(s->pool, q->corner[0], 1, k), 0);
            weft_bind_variable(s, (int)q->along->position, base, count);
            if (is_storing)
                weft_store_in_lanes(s, s->nest->stores);
            else
                weft_hoist(s, weft_stores_roots(s->arena, s->nest->stores));
        }
    }
    weft_unbind_variable(s, (int)q->along->position);
    weft_unbind_variable(s, across);
    s->stashes.count = stashes;
}

static void do_strip(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    square *q = data;
    q->corner[0] = base;
    q->counts[0] = count;
    guard_packet(s, weft_index_constant(s->pool, 0), q->along->extent, q->packet, do_square, q);
}

/* Each work-item turns one square in its registers. A sub-group's squares lie eight along by four
 * across, so that it uses whole sectors of memory in both directions. */
static void schedule_squares(gpu *g, const weft_loop *along, const weft_transposition *turned)
{
    weft_scheduler *s = &g->s;
    weft_pool *pool = s->pool;
    const weft_loop *across = turned->across;
    bool is_large = weft_least(along->extent, across->extent) >= LARGE_SIDE &&
                    g->weight * s->lanes * s->lanes <= LIGHT_SQUARE;
    int side = is_large ? 2 * SQUARES : SQUARES;
    while (side * side > s->target->max_group_size)
        side /= 2;
    int64_t columns = weft_ceil_divide(along->extent, (int64_t)side * s->lanes);
    int64_t rows = weft_ceil_divide(across->extent, (int64_t)side * s->lanes);
    int64_t tiles =
        weft_loops_size(&s->nest->loops) / along->extent / across->extent * rows * columns;
    const weft_index *tile = open_units(g, tiles, side * side, 1);
    if (tile->high >= tiles)
        tile = weft_build_guard(&s->builder, tile, 0, tiles - 1);
    bind_loops(s, weft_index_divide(pool, tile, rows * columns),
               weft_bit((int)along->position) | weft_bit((int)across->position));
    const weft_index *x =
        weft_index_add_scaled(pool, weft_index_modulo(pool, g->item, STRIP), STRIP,
                              weft_index_divide(pool, g->item, STRIP * side));
    const weft_index *y = weft_index_modulo(pool, weft_index_divide(pool, g->item, STRIP), side);
    x = weft_index_add_scaled(pool, x, side, weft_index_modulo(pool, tile, columns));
    y = weft_index_add_scaled(
        pool, y, side, weft_index_modulo(pool, weft_index_divide(pool, tile, columns), rows));
    guard_packet(s, weft_index_constant(pool, 0), across->extent, y, do_strip,
                 &(square){turned, along, .packet = x});
}

/* Enough lanes for one access of the widest element to fill a vector, and no more than the ways. */
static void choose_lanes_and_team(gpu *g, const weft_loop *along)
{
    weft_scheduler *s = &g->s;
    int64_t longest = 1, lanes = MAX_LANES, widest = 1, ways = 1;
    weft_loops own = {along != NULL, {along ? *along : (weft_loop){0}}};
    uint64_t variables = weft_lane_variables(s, &own, &longest, &lanes);
    weft_values values = weft_stores_values(s->arena, s->nest->stores);
    WEFT_EACH (value, values) {
        if ((*value)->memory && (*value)->variables & variables)
            widest = weft_greatest(widest, weft_types[(*value)->type].size);
        if ((*value)->fold)
            ways = weft_greatest(ways, (*value)->fold->ways);
    }
    WEFT_EACH (store, s->nest->stores)
        if (store->index->variables & variables)
            widest = weft_greatest(widest, weft_types[store->memory->type].size);
    g->weight = weft_values_weight(values) + 1;
    lanes = g->weight > HEAVY_WEIGHT ? 1 : weft_least(lanes, weft_power_of_two_below(longest));
    lanes = weft_clamp(s->target->vector_bytes / widest, 1, lanes);
    s->lanes = (int)weft_greatest(lanes, ways / s->target->max_group_size);
    g->team =
        (int)(ways > 1 ? ways / s->lanes
                       : weft_least(weft_power_of_two_above(weft_ceil_divide(longest, s->lanes)),
                                    weft_least(GROUP_SIZE, s->target->max_group_size)));
}

void weft_schedule_gpu(weft_scheduler *start)
{
    gpu g = {.s = *start};
    weft_scheduler *s = &g.s;
    s->run_folds = run_folds;
    const weft_loop *along = weft_choose_lane_loop(s, &s->nest->loops);
    choose_lanes_and_team(&g, along);
    weft_transposition turned = along ? weft_find_transposition(s, along) : (weft_transposition){0};
    if (!along)
        schedule_teams(&g);
    else if (turned.loads.count)
        schedule_squares(&g, along, &turned);
    else
        schedule_packets(&g, along);
    while (s->builder.block->parent)
        weft_build_end(&s->builder);
    *start = *s;
}
