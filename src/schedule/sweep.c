/* Sweeps that take one position after another, with their lanes across the other axes. */
#include "schedule/sweep.h"

enum { GROUP_SIZE = 256, CPU_TILE_BYTES = 2048, UNROLLED_TURNS = 8 };

typedef struct sweeper {
    const weft_sweep *sweep;
    const weft_loop *along; /* NULL if every position has a unit of its own */
    weft_loop tile;         /* with no extent if there is none */
    weft_carry carry;
    int64_t packets; /* in a tile */
    void (*act)(weft_scheduler *s, const struct sweeper *w, const weft_index *slot);
} sweeper;

static const weft_index *open_unit(weft_scheduler *s, int64_t units, int team)
{
    weft_pool *pool = s->pool;
    if (!s->target->is_gpu) {
        s->launch->tasks = units;
        return weft_build_loop(&s->builder, weft_index_variable(pool, 0, 0, units - 1),
                               weft_index_variable(pool, 1, 1, units), 0, units - 1);
    }
    /* A team that is wider than a sub-group meets at barriers, so it is a group by itself. */
    int size = team > s->target->subgroup_size
                   ? team
                   : (int)weft_least(GROUP_SIZE, s->target->max_group_size);
    int per_group = size / team;
    s->launch->tasks = weft_ceil_divide(units, per_group);
    s->launch->group_size = size;
    if (s->launch->tasks > INT32_MAX)
        WEFT_REFUSE(s->arena, "a scan or a scatter is too large for one launch on this device");
    const weft_index *unit =
        weft_index_add_scaled(pool, weft_index_divide(pool, weft_index_axis(pool, 1, size), team),
                              per_group, weft_index_axis(pool, 0, s->launch->tasks));
    return unit->high < units ? unit : weft_build_guard(&s->builder, unit, 0, units - 1);
}

weft_loop weft_sweep_open(weft_scheduler *s, int64_t tile, int team)
{
    const weft_loops *loops = &s->nest->loops;
    int64_t whole = loops->count - (tile != 0), units = weft_loops_size(loops), tiles = 1;
    if (tile) {
        tiles = weft_ceil_divide(loops->items[whole].extent, tile);
        units = units / loops->items[whole].extent * tiles;
    }
    const weft_index *unit = open_unit(s, units, team);
    const weft_index *begin =
        weft_index_affine(s->pool, weft_index_modulo(s->pool, unit, tiles), tile, 0);
    unit = weft_index_divide(s->pool, unit, tiles);
    for (int64_t k = whole - 1; k >= 0; k--) {
        const weft_loop *loop = &loops->items[k];
        weft_bind_variable(s, (int)loop->position, weft_index_modulo(s->pool, unit, loop->extent),
                           0);
        unit = weft_index_divide(s->pool, unit, loop->extent);
    }
    return tile ? weft_window(s, &loops->items[whole], begin, tile) : (weft_loop){0};
}

int weft_sweep_lanes(const weft_scheduler *s, int64_t most)
{
    int size = weft_types[s->nest->stores.items[0].memory->type].size;
    return (int)weft_clamp(s->target->vector_bytes / size, 1, most);
}

/* ---- Scans */

weft_carry weft_carry_new(weft_scheduler *s, int lanes, int64_t packets)
{
    const weft_combiner *combiner = s->nest->sweep->combiner;
    weft_carry carry = {.count = combiner->count};
    for (int k = 0; k < carry.count; k++)
        carry.memories[k] = weft_build_memory(&s->builder, WEFT_SPACE_PRIVATE, combiner->name,
                                              combiner->identity[k]->type, lanes, packets);
    return carry;
}

void weft_carry_start(weft_scheduler *s, const weft_carry *carry, const weft_index *slot)
{
    for (int k = 0; k < carry->count; k++)
        weft_build_store(&s->builder, carry->memories[k], slot,
                         weft_instance(s, s->nest->sweep->start[k]));
}

void weft_carry_read(weft_scheduler *s, const weft_carry *carry, const weft_index *slot,
                     const weft_ir **state)
{
    for (int k = 0; k < carry->count; k++)
        state[k] = weft_ir_load(&s->builder, carry->memories[k], slot);
}

void weft_carry_write(weft_scheduler *s, const weft_carry *carry, const weft_index *slot,
                      const weft_ir *const *state)
{
    for (int k = 0; k < carry->count; k++)
        weft_build_store(&s->builder, carry->memories[k], slot, state[k]);
}

static void start_scan(weft_scheduler *s, const sweeper *w, const weft_index *slot)
{
    weft_carry_start(s, &w->carry, slot);
}

static void scan_packet(weft_scheduler *s, const sweeper *w, const weft_index *slot)
{
    const weft_ir *state[WEFT_MAX_MEMBERS], *operands[WEFT_MAX_MEMBERS];
    for (int k = 0; k < w->carry.count; k++)
        operands[k] = weft_instance(s, s->nest->stores.items[k].value);
    weft_carry_read(s, &w->carry, slot, state);
    weft_ir_combine(&s->builder, w->sweep->combiner, false, state, w->carry.count, operands);
    weft_carry_write(s, &w->carry, slot, state);
    weft_store_values(s, s->nest->stores, state);
}

/* ---- Scatters. They have lanes only where those are neighbours in the target. */

static void scatter_packet(weft_scheduler *s, const sweeper *w, const weft_index *slot)
{
    (void)slot;
    weft_builder *builder = &s->builder;
    const weft_sweep *sweep = w->sweep;
    const weft_ir *offset = weft_instance(s, sweep->offset);
    const weft_ir *condition = weft_instance(s, sweep->condition);
    int count = w->tile.extent ? s->lane_count : 1, lanes = count > 1 ? s->lanes : 1;
    WEFT_EACH (store, s->nest->stores) {
        const weft_index *first = weft_first_lane(s, weft_bound(s, store->index));
        const weft_ir *value = weft_ir_broadcast(builder, weft_instance(s, store->value), lanes);
        if (sweep->merge != WEFT_OP_COUNT && !sweep->is_atomic)
            value = weft_ir_binary(
                builder, sweep->merge,
                weft_ir_load_at(builder, store->memory, first, offset, lanes, count), value);
        weft_build_statement(
            builder,
            (weft_statement){sweep->is_atomic ? WEFT_STATEMENT_ATOMIC : WEFT_STATEMENT_STORE, value,
                             store->memory, first, .count = count, .offset = offset,
                             .condition = condition, .merge = sweep->merge});
    }
}

/* ---- The walk */

static void do_packet(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    const sweeper *w = data;
    weft_bind_variable(s, (int)w->tile.position, base, count);
    w->act(s, w,
           weft_index_modulo(s->pool, weft_index_divide(s->pool, base, s->lanes), w->packets));
    weft_unbind_variable(s, (int)w->tile.position);
}

static void cross_tile(weft_scheduler *s, sweeper *w)
{
    if (w->tile.extent)
        weft_for_blocks(s, &(weft_blocks){w->tile, .step = s->lanes}, do_packet, w);
    else
        w->act(s, w, weft_index_constant(s->pool, 0));
}

static void take_turn(weft_scheduler *s, void *data, const weft_index *base, int count)
{
    (void)count;
    sweeper *w = data;
    weft_bind_variable(s, (int)w->along->position, base, 0);
    if (w->sweep->offset) {
        weft_instance(s, w->sweep->offset);
        weft_instance(s, w->sweep->condition);
    }
    cross_tile(s, w);
}

/* Chooses the lanes, and returns the length of a tile. A work-item takes one whole packet. */
static int64_t choose_tile(weft_scheduler *s)
{
    const weft_sweep *sweep = s->nest->sweep;
    bool scatters = sweep->kind == WEFT_SWEEP_SCATTER, is_gpu = s->target->is_gpu;
    s->lanes = 1;
    if (!sweep->is_across || (scatters && is_gpu))
        return 0;
    const weft_loop *last = &s->nest->loops.items[s->nest->loops.count - 1];
    const weft_store *store = s->nest->stores.items;
    int64_t most =
        is_gpu ? weft_gcd(last->extent, 4) : weft_least(weft_power_of_two_above(last->extent), 16);
    if (!scatters || weft_index_coefficient(store->index, (int)last->position) == 1)
        s->lanes = weft_sweep_lanes(s, most);
    return is_gpu ? s->lanes
                  : weft_least(CPU_TILE_BYTES / weft_types[store->memory->type].size,
                               weft_round_up(last->extent, s->lanes));
}

static void sweep_in_turn(weft_scheduler *s)
{
    const weft_loops *own = s->nest->stores.items[0].loops;
    int64_t tile = choose_tile(s);
    sweeper w = {s->nest->sweep, own->count ? own->items : NULL, weft_sweep_open(s, tile, 1),
                 .packets = tile ? tile / s->lanes : 1, scatter_packet};
    if (w.sweep->kind == WEFT_SWEEP_SCAN) {
        w.carry = weft_carry_new(s, s->lanes, w.packets);
        w.act = start_scan;
        cross_tile(s, &w);
        w.act = scan_packet;
    }
    if (!w.along) {
        cross_tile(s, &w);
        return;
    }
    weft_blocks turns = {weft_bound_loop(s, w.along), 1,
                         .unroll = s->target->is_gpu ? UNROLLED_TURNS : 0};
    weft_for_blocks(s, &turns, take_turn, &w);
}

void weft_schedule_sweep(weft_scheduler *s)
{
    (s->nest->sweep->kind == WEFT_SWEEP_WIDE_SCAN ? weft_schedule_wide_scan : sweep_in_turn)(s);
    while (s->builder.block->parent)
        weft_build_end(&s->builder);
}
