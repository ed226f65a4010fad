/* The product on any GPU. A group brings a few inner positions of both factors into local memory,
 * and each work-item sums a tile in registers from there. Meanwhile its loads for the next stage
 * are under way, and with two stages one barrier a step is enough. */
#include "product/common.h"

enum { BAND = 8, MOST_FETCHED = 64 };

/* One factor on its way through registers to local memory, which is indexed by stage, part, inner
 * position and outer position. */
typedef struct stream {
    const weft_product_factor *factor;
    symbol first, tile, local;
    int64_t extent; /* of its outer axis */
    int size;       /* of a tile along that */
    bool runs_inward;
    int lanes, packets; /* that a work-item fetches */
    symbol fetched[MOST_FETCHED];
} stream;

typedef struct group {
    weft_kernel *k;
    const weft_multiplication *m;
    weft_product_place place;
    int down, across; /* work-items */
    symbol item, item_down, item_across;
    stream streams[2];
} group;

/* A spare vector after each line spreads a column's elements over the banks. */
static symbol local_at(const group *g, const stream *s, symbol stage, int part, symbol inner,
                       symbol outer)
{
    weft_kernel *k = g->k;
    const weft_product_tiles *tiles = &g->m->tiles;
    symbol line = plus(k, inner, tiles->depth, plus(k, number(k, part), g->m->parts, stage));
    return plus(k, outer, s->size + tiles->lanes, line);
}

static void open_stream(group *g, int side)
{
    const weft_multiplication *m = g->m;
    const weft_product_tiles *tiles = &m->tiles;
    const weft_product_factor *factor = &m->factors[side];
    stream *s = &g->streams[side];
    *s = (stream){factor,
                  g->place.firsts[side],
                  side ? g->place.across : g->place.down,
                  .extent = side ? m->columns : m->rows,
                  .size = side ? tiles->columns : tiles->rows,
                  .runs_inward =
                      weft_magnitude(factor->inner_stride) < weft_magnitude(factor->outer_stride)};
    int share = s->size * tiles->depth / (g->down * g->across);
    bool is_dense = (s->runs_inward ? factor->inner_stride : factor->outer_stride) == 1;
    s->lanes = (int)weft_least(tiles->lanes, share);
    if (!is_dense || (s->runs_inward ? m->inner : s->extent) % s->lanes)
        s->lanes = 1;
    s->packets = share / s->lanes;
    s->local = weft_kernel_local(g->k, side ? "second" : "first", m->type,
                                 (int64_t)tiles->stages * m->parts * tiles->depth *
                                     (s->size + tiles->lanes));
    for (int at = 0; at < s->packets * m->parts; at++)
        s->fetched[at] = weft_kernel_variable(g->k, "fetched", m->type, s->lanes, number(g->k, 0));
}

/* Where a work-item's packet starts within a stage. Neighbours take neighbouring memory. */
static void place_packet(const group *g, const stream *s, int packet, symbol *inner, symbol *outer)
{
    weft_kernel *k = g->k;
    int in_line = (s->runs_inward ? g->m->tiles.depth : s->size) / s->lanes;
    symbol serial = with(k, g->item, "+", (int64_t)packet * g->down * g->across);
    *(s->runs_inward ? inner : outer) = with(k, with(k, serial, "%", in_line), "*", s->lanes);
    *(s->runs_inward ? outer : inner) = with(k, serial, "//", in_line);
}

/* Outer positions past the end repeat others, and inner ones give zeros. */
static void fetch(const group *g, const stream *s, symbol step)
{
    weft_kernel *k = g->k;
    const weft_multiplication *m = g->m;
    for (int packet = 0; packet < s->packets; packet++) {
        symbol inner, outer;
        place_packet(g, s, packet, &inner, &outer);
        inner = plus(k, inner, m->tiles.depth, step);
        outer = plus(k, outer, s->size, s->tile);
        symbol at = plus(k, s->first, s->factor->inner_stride,
                         held_within(k, inner, m->inner, s->runs_inward ? s->lanes : 1));
        at = plus(k, at, s->factor->outer_stride,
                  held_within(k, outer, s->extent, s->runs_inward ? 1 : s->lanes));
        for (int part = 0; part < m->parts; part++) {
            symbol from = with(k, at, "+", part * s->factor->part_stride);
            symbol value = weft_kernel_cast(
                k, weft_kernel_load(k, s->factor->buffer, weft_kernel_ramp(k, from, s->lanes)),
                m->type);
            if (m->inner % m->tiles.depth)
                value = weft_kernel_call(
                    k, "select", WEFT_SYMBOLS(with(k, inner, "<", m->inner), value, number(k, 0)));
            weft_kernel_assign(k, s->fetched[packet * m->parts + part], value);
        }
    }
}

static void deposit(const group *g, const stream *s, symbol stage)
{
    weft_kernel *k = g->k;
    for (int at = 0; at < s->packets * g->m->parts; at++) {
        int part = at % g->m->parts;
        symbol inner, outer;
        place_packet(g, s, at / g->m->parts, &inner, &outer);
        if (!s->runs_inward)
            weft_kernel_store(
                k, s->local,
                weft_kernel_ramp(k, local_at(g, s, stage, part, inner, outer), s->lanes),
                s->fetched[at]);
        for (int lane = 0; s->runs_inward && lane < s->lanes; lane++)
            weft_kernel_store(k, s->local,
                              local_at(g, s, stage, part, with(k, inner, "+", lane), outer),
                              weft_kernel_lane(k, s->fetched[at], lane));
    }
}

/* A work-item's vectors are spread across the tile, so that neighbours read neighbouring memory. */
static symbol start_of_vector(const group *g, int side, symbol vector)
{
    symbol position = side ? plus(g->k, g->item_across, g->across, vector)
                           : plus(g->k, g->item_down, g->down, vector);
    return with(g->k, position, "*", g->m->tiles.lanes);
}

static void load_line(const group *g, int side, symbol stage, symbol inner, int count,
                      symbol *vectors)
{
    weft_kernel *k = g->k;
    const stream *s = &g->streams[side];
    for (int at = 0; at < count * g->m->parts; at++) {
        symbol outer = start_of_vector(g, side, number(k, at / g->m->parts));
        symbol first = local_at(g, s, stage, at % g->m->parts, inner, outer);
        vectors[at] = weft_kernel_load(k, s->local, weft_kernel_ramp(k, first, g->m->tiles.lanes));
    }
}

static void multiply_stage(const group *g, symbol stage, const weft_sums *sums)
{
    weft_kernel *k = g->k;
    const weft_multiplication *m = g->m;
    int lanes = m->tiles.lanes;
    symbol a[WEFT_MOST_SUMS], b[WEFT_MOST_SUMS], scalars[2];
    symbol inner = count_to(k, number(k, m->tiles.depth));
    weft_kernel_unroll(k, m->tiles.depth);
    load_line(g, 0, stage, inner, m->tiles.item_rows / lanes, a);
    load_line(g, 1, stage, inner, m->tiles.item_vectors, b);
    for (int row = 0; row < m->tiles.item_rows; row++) {
        for (int part = 0; part < m->parts; part++)
            scalars[part] = weft_kernel_lane(k, a[row / lanes * m->parts + part], row % lanes);
        weft_sums_add(k, m, sums, row, scalars, b);
    }
    weft_kernel_end(k);
}

static void multiply_run(const group *g, symbol run, symbol totals)
{
    weft_kernel *k = g->k;
    const weft_multiplication *m = g->m;
    int steps = WEFT_PRODUCT_RUN / m->tiles.depth;
    weft_sums sums = weft_sums_start(k, m);
    symbol turn = count_to(k, held_by(k, run, steps, weft_ceil_divide(m->inner, m->tiles.depth)));
    weft_kernel_unroll(k, 1);
    symbol step = plus(k, turn, steps, run), stage = with(k, step, "%", m->tiles.stages);
    for (int side = 0; side < 2; side++)
        deposit(g, &g->streams[side], stage);
    weft_kernel_barrier(k);
    for (int side = 0; side < 2; side++)
        fetch(g, &g->streams[side], with(k, step, "+", 1));
    multiply_stage(g, stage, &sums);
    weft_kernel_end(k);
    weft_totals_add(k, m, totals, number(k, 0), &sums);
}

/* A loop, so that the sink's code is there once, and the totals take no registers. */
static void finish(const group *g, symbol totals)
{
    weft_kernel *k = g->k;
    const weft_multiplication *m = g->m;
    const weft_product_tiles *tiles = &m->tiles;
    symbol turn = count_to(k, number(k, (int64_t)tiles->item_rows * tiles->item_vectors)), parts[2];
    weft_kernel_unroll(k, 1);
    symbol row = with(k, turn, "//", tiles->item_vectors);
    symbol vector = with(k, turn, "%", tiles->item_vectors);
    weft_totals_read(k, m, totals, number(k, 0), row, with(k, vector, "*", tiles->lanes), parts);
    row = weft_kernel_add(k, start_of_vector(g, 0, with(k, row, "//", tiles->lanes)),
                          with(k, row, "%", tiles->lanes));
    m->sink(m->sink_data, g->place.matrix, plus(k, row, tiles->rows, g->place.down),
            plus(k, start_of_vector(g, 1, vector), tiles->columns, g->place.across), parts);
    weft_kernel_end(k);
}

void weft_multiply_tiles(weft_kernel *k, const weft_multiplication *m)
{
    const weft_product_tiles *tiles = &m->tiles;
    group g = {k, m, .down = tiles->rows / tiles->item_rows,
               .across = tiles->columns / tiles->item_vectors / tiles->lanes};
    g.place = weft_product_locate(k, m, BAND);
    g.item = weft_kernel_item_index(k, 0);
    g.item_down = with(k, g.item, "//", g.across);
    g.item_across = with(k, g.item, "%", g.across);
    symbol first_run = with(k, g.place.piece, "*", m->piece_runs);
    for (int side = 0; side < 2; side++) {
        open_stream(&g, side);
        fetch(&g, &g.streams[side], with(k, first_run, "*", WEFT_PRODUCT_RUN / tiles->depth));
    }
    symbol totals = weft_totals_start(k, m, 1);
    int64_t runs = weft_ceil_divide(m->inner, WEFT_PRODUCT_RUN);
    symbol run = count_to(k, held_by(k, g.place.piece, m->piece_runs, runs));
    weft_kernel_unroll(k, 1);
    multiply_run(&g, weft_kernel_add(k, first_run, run), totals);
    weft_kernel_end(k);
    finish(&g, totals);
}
