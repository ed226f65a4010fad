/* Scans and scatters. */
#include "interpret/maker.h"

enum {
    RUN = 16, /* positions that a wide scan joins by one tree, as src/schedule does on a CPU */
    RUNS_SHARE = 4, /* a wide scan keeps a strip for each, so its lanes are this share of a block */
    ENOUGH_RUNS = 32 /* in a row, for it to fill the lanes by itself */
};

typedef struct sweeper {
    const weft_nest *nest;
    uint64_t shape; /* of the nest's own loops */
    const weft_loop *along;
    weft_strip carry[WEFT_MAX_MEMBERS];
    int run_axis;
} sweeper;

int64_t weft_maker_sweep_wanted(const weft_maker *m)
{
    const weft_nest *nest = m->kernel->nest;
    const weft_loops *own = nest->stores.items[0].loops;
    if (nest->sweep->is_across || !own->count)
        return 1;
    int64_t length = weft_loop_length(own->items), runs = weft_ceil_divide(length, RUN);
    if (nest->sweep->kind != WEFT_SWEEP_WIDE_SCAN)
        return weft_maker_row(m, length);
    return runs >= ENOUGH_RUNS ? m->block : RUNS_SHARE * runs;
}

static uint64_t window_shape(const weft_maker *m, const sweeper *w)
{
    return w->shape | (w->along ? weft_maker_shape(m, weft_bit((int)w->along->position)) : 0);
}

static void scatter_window(weft_maker *m, void *data, const weft_index *count)
{
    (void)count;
    const sweeper *w = data;
    const weft_sweep *sweep = w->nest->sweep;
    uint64_t shape = window_shape(m, w);
    WEFT_CHECK(m->arena, !sweep->is_atomic);
    WEFT_EACH (store, w->nest->stores) {
        weft_strip strips[4];
        weft_tile_displace(m, weft_maker_memory(m, store->memory, store->index),
                           weft_maker_value(m, sweep->offset), shape, &strips[0], &strips[2]);
        strips[1] = weft_tile_fetch(m, weft_maker_stored(m, store->value), shape);
        strips[3] = weft_tile_fetch(m, weft_maker_value(m, sweep->condition), shape);
        weft_maker_add(m, m->body, WEFT_TAPE_SCATTER, sweep->merge, weft_maker_count(m, shape), 3,
                       strips)
            ->instruction.width = (int32_t)weft_maker_lanes(m, w->shape);
    }
}

static weft_combining across(weft_maker *m, const sweeper *w, uint64_t shape)
{
    return (weft_combining){w->nest->sweep->combiner, .lanes = weft_maker_lanes(m, shape),
                            weft_maker_count(m, shape)};
}

static void store_strips(weft_maker *m, const sweeper *w, const weft_strip *strips, uint64_t shape)
{
    weft_tile tiles[WEFT_MAX_MEMBERS];
    for (int k = 0; k < w->nest->stores.count; k++)
        tiles[k] = weft_strip_tile(m, strips[k], shape);
    weft_maker_store(m, w->nest->stores, tiles);
}

static void scan_window(weft_maker *m, void *data, const weft_index *count)
{
    const sweeper *w = data;
    uint64_t shape = window_shape(m, w);
    weft_strip more[WEFT_MAX_MEMBERS] = {0}, trail[WEFT_MAX_MEMBERS];
    for (int k = 0; k < w->nest->stores.count; k++) {
        more[k] = weft_tile_fetch(m, weft_maker_value(m, w->nest->stores.items[k].value), shape);
        trail[k] = weft_maker_strip(m, m->body, more[k].tile.type, weft_maker_lanes(m, shape));
    }
    weft_combining how = across(m, w, w->shape);
    weft_maker_accumulate(m, &how, w->carry, more, count, shape == w->shape ? NULL : trail);
    store_strips(m, w, shape == w->shape ? w->carry : trail, shape);
}

/* Binds the scan's variable to one position of each run that has it, and returns their shape. */
static uint64_t bind_runs(weft_maker *m, const sweeper *w, const weft_index *base,
                          const weft_index *count, int position)
{
    weft_pool *pool = m->pool;
    int64_t runs = weft_greatest(weft_ceil_divide(count->high, RUN), 2);
    const weft_index *in_use =
        weft_index_divide(pool, weft_index_affine(pool, count, 1, RUN - 1 - position), RUN);
    m->variables[w->run_axis] = (weft_variable){.length = runs, .in_use = in_use};
    m->axes |= weft_bit(w->run_axis);
    m->bindings[w->along->position] =
        weft_index_add_scaled(pool, weft_index_affine(pool, base, 1, position), RUN,
                              weft_index_axis(pool, w->run_axis, runs));
    return window_shape(m, w);
}

/* A lane holds a run, and a strip one position of all the runs. What a short last run lacks is left
 * as it happens to be, and reaches nothing that is stored. */
static void scan_runs(weft_maker *m, void *data, const weft_index *count)
{
    const sweeper *w = data;
    int members = w->nest->stores.count;
    const weft_index *base = m->bindings[w->along->position];
    base = weft_index_add_scaled(m->pool, base, -1, weft_index_terms_with(m->pool, base, m->axes));
    weft_strip x[RUN][WEFT_MAX_MEMBERS] = {0}, before[WEFT_MAX_MEMBERS], after[WEFT_MAX_MEMBERS];
    weft_combining all = across(m, w, bind_runs(m, w, base, count, 0)),
                   one = across(m, w, w->shape);
    const weft_index *runs = m->variables[w->run_axis].in_use;
    for (int p = 0; p < RUN; p++) {
        uint64_t shape = bind_runs(m, w, base, count, p);
        for (int k = 0; k < members; k++) {
            weft_tile read = weft_maker_value(m, w->nest->stores.items[k].value);
            x[p][k] = weft_maker_strip(m, m->body, read.type, all.lanes);
            weft_maker_copy(m, m->body, weft_maker_count(m, shape), x[p][k],
                            weft_tile_locate(m, read, shape));
        }
    }
    for (int half = 1; half < RUN; half *= 2)
        for (int p = half; p < RUN; p++)
            if (p & half)
                weft_maker_combine(m, &all, x[p], x[(p & ~(half - 1)) - 1], x[p]);
    for (int k = 0; k < members; k++) {
        before[k] = weft_maker_strip(m, m->body, x[0][k].tile.type, all.lanes + one.lanes);
        after[k] = weft_strip_advance(m, before[k], one.count);
        weft_maker_copy(m, m->body, one.count, before[k], w->carry[k]);
    }
    weft_maker_accumulate(m, &one, w->carry, x[RUN - 1], runs, after);
    for (int p = 0; p < RUN; p++) {
        weft_maker_combine(m, &all, x[p], before, x[p]);
        store_strips(m, w, x[p], bind_runs(m, w, base, count, p));
    }
}

static void start_carry(weft_maker *m, sweeper *w)
{
    for (int k = 0; k < w->nest->sweep->combiner->count; k++) {
        weft_tile start = weft_maker_value(m, w->nest->sweep->start[k]);
        w->carry[k] = weft_maker_strip(m, m->body, start.type, weft_maker_lanes(m, w->shape));
        weft_maker_copy(m, m->body, weft_maker_count(m, w->shape), w->carry[k],
                        weft_tile_locate(m, start, w->shape));
    }
}

void weft_maker_sweep(weft_maker *m)
{
    const weft_nest *nest = m->kernel->nest;
    const weft_loops *own = nest->stores.items[0].loops;
    sweeper w = {nest, weft_maker_shape(m, weft_loops_variables(&nest->loops)),
                 .along = own->count ? own->items : NULL};
    if (!w.along) {
        scatter_window(m, &w, NULL);
        return;
    }
    int64_t lanes = weft_maker_lanes(m, w.shape);
    weft_windows windows = {w.along,
                            lanes >= WEFT_AMPLE_LANES ? 1 : weft_maker_room(m, w.along, w.shape, 1),
                            weft_maker_reserve(m), .body = scatter_window, &w};
    if (nest->sweep->kind != WEFT_SWEEP_SCATTER) {
        start_carry(m, &w);
        windows.body = scan_window;
    }
    if (nest->sweep->kind == WEFT_SWEEP_WIDE_SCAN) {
        w.run_axis = weft_maker_reserve(m);
        windows.length = RUN * weft_greatest(m->block / RUNS_SHARE / lanes, 2);
        windows.body = scan_runs;
    }
    weft_maker_windows(m, &windows);
    m->variable_count = windows.axis;
}
