/* The product on a GPU's matrix units. Asynchronous copies fill a ring of stages in local memory,
 * and two of those may still be feeding the units. The sums then pass through local memory too, so
 * that the sink takes whole rows. */
#include "product/common.h"

enum {
    BAND = 8,
    IN_USE = 2,
    PACKET = 8, /* elements in one copy */
    PACKETS_IN_LINE = WEFT_BLOCK_SIDE / PACKET,
    SINK_UNROLLING = 2
};

typedef struct group {
    weft_kernel *k;
    const weft_multiplication *m;
    weft_product_place place;
    int size;
    symbol item, ring;
    symbol first_step, steps;
} group;

/* The lines of one factor in a stage. */
static int64_t lines_of(const weft_product_tiles *tiles, int side)
{
    return weft_round_up(side ? tiles->columns : tiles->rows, WEFT_BLOCK_SIDE);
}

static int64_t stage_size(const weft_product_tiles *tiles)
{
    return (lines_of(tiles, 0) + lines_of(tiles, 1)) * WEFT_BLOCK_SIDE;
}

/* A spare packet after each row spreads a column over the banks. */
static int64_t row_stride(const weft_product_tiles *tiles)
{
    return tiles->columns + PACKET;
}

int64_t weft_blocks_local_bytes(const weft_product_tiles *tiles, int64_t pieces)
{
    int64_t ring = 2 * stage_size(tiles) * tiles->stages;
    return ring + (pieces > 1 ? 4 * row_stride(tiles) * tiles->rows : 0);
}

static weft_blocks_view stage_of(const group *g, int side, symbol turn)
{
    const weft_product_tiles *tiles = &g->m->tiles;
    symbol first = plus(g->k, number(g->k, side * lines_of(tiles, 0) * WEFT_BLOCK_SIDE),
                        stage_size(tiles), with(g->k, turn, "%", tiles->stages));
    return (weft_blocks_view){g->ring, first, g->m->factors[side].inner_stride != 1};
}

/* One axis of a factor, at a work-item's packet. */
typedef struct axis {
    symbol position;
    int64_t extent;
    bool may_overrun;
} axis;

/* Even a copy of nothing names a place within the factor. */
static symbol held(weft_kernel *k, axis a, int step)
{
    return a.may_overrun ? held_within(k, a.position, a.extent, step) : a.position;
}

static symbol elements_left(weft_kernel *k, axis along, axis across)
{
    symbol count = number(k, PACKET);
    if (along.may_overrun)
        count = with(k, with(k, plus(k, number(k, along.extent), -1, along.position), "max", 0),
                     "min", PACKET);
    if (!across.may_overrun)
        return count;
    return weft_kernel_call(
        k, "select",
        WEFT_SYMBOLS(with(k, across.position, "<", across.extent), count, number(k, 0)));
}

static void fetch_factor(const group *g, int side, symbol turn)
{
    weft_kernel *k = g->k;
    const weft_multiplication *m = g->m;
    const weft_product_factor *factor = &m->factors[side];
    int64_t size = side ? m->tiles.columns : m->tiles.rows, lines = lines_of(&m->tiles, side);
    int64_t extent = side ? m->columns : m->rows;
    weft_blocks_view view = stage_of(g, side, turn);
    symbol corner = with(k, side ? g->place.across : g->place.down, "*", size);
    symbol depth = with(k, weft_kernel_add(k, g->first_step, turn), "*", WEFT_BLOCK_SIDE);
    symbol own_line = with(k, g->item, "//", PACKETS_IN_LINE);
    symbol position = with(k, with(k, g->item, "%", PACKETS_IN_LINE), "*", PACKET);
    symbol to = weft_kernel_add(k, view.first, weft_kernel_block_index(k, own_line, position));
    for (int64_t first = 0; first < lines; first += g->size / PACKETS_IN_LINE) {
        int64_t within = view.is_across ? first % WEFT_BLOCK_SIDE : first;
        symbol line = with(k, own_line, "+", within),
               start = with(k, position, "+", first - within);
        axis outer = {weft_kernel_add(k, corner, view.is_across ? start : line), extent,
                      extent % size || lines > size};
        axis inner = {weft_kernel_add(k, depth, view.is_across ? line : start), m->inner,
                      m->inner % WEFT_BLOCK_SIDE};
        symbol from = plus(k, g->place.firsts[side], factor->outer_stride,
                           held(k, outer, view.is_across ? PACKET : 1));
        from = plus(k, from, factor->inner_stride, held(k, inner, view.is_across ? 1 : PACKET));
        weft_kernel_copy_async(
            k, g->ring, with(k, to, "+", first * WEFT_BLOCK_SIDE), factor->buffer, from,
            view.is_across ? elements_left(k, outer, inner) : elements_left(k, inner, outer));
    }
}

/* Past the last step the batch is empty, so that counting batches stays simple. */
static void fetch(const group *g, symbol turn)
{
    weft_kernel_if(g->k, weft_kernel_binary(g->k, "<", turn, g->steps));
    for (int side = 0; side < 2; side++)
        fetch_factor(g, side, turn);
    weft_kernel_end(g->k);
    weft_kernel_commit_copies(g->k);
}

static void finish(const group *g, symbol tile)
{
    weft_kernel *k = g->k;
    const weft_multiplication *m = g->m;
    const weft_product_tiles *tiles = &m->tiles;
    int lanes = tiles->sink_lanes, in_row = tiles->columns / lanes;
    symbol sums = m->pieces == 1
                      ? g->ring
                      : weft_kernel_local(k, "sums", m->type, tiles->rows * row_stride(tiles));
    weft_kernel_group_store(k, tile, sums, number(k, 0), number(k, row_stride(tiles)));

    symbol turn = count_to(k, number(k, tiles->rows * in_row / g->size));
    weft_kernel_unroll(k, SINK_UNROLLING);
    symbol row = plus(k, with(k, g->item, "//", in_row), g->size / in_row, turn);
    symbol column = with(k, with(k, g->item, "%", in_row), "*", lanes);
    symbol at = weft_kernel_ramp(k, plus(k, column, row_stride(tiles), row), lanes);
    symbol value = weft_kernel_cast(k, weft_kernel_load(k, sums, at), m->type);
    m->sink(m->sink_data, g->place.matrix, plus(k, row, tiles->rows, g->place.down),
            plus(k, column, tiles->columns, g->place.across), &value);
    weft_kernel_end(k);
}

void weft_multiply_blocks(weft_kernel *k, const weft_multiplication *m)
{
    const weft_product_tiles *tiles = &m->tiles;
    weft_type type = weft_symbol_type(m->factors[0].buffer);
    group g = {k, m, .size = tiles->items};
    g.place = weft_product_locate(k, m, BAND);
    g.item = weft_kernel_item_index(k, 0);
    g.ring = weft_kernel_local(k, "ring", type, tiles->stages * stage_size(tiles));
    int64_t piece_steps = m->piece_runs * (WEFT_PRODUCT_RUN / WEFT_BLOCK_SIDE);
    g.first_step = with(k, g.place.piece, "*", piece_steps);
    g.steps = held_by(k, g.place.piece, piece_steps, weft_ceil_divide(m->inner, WEFT_BLOCK_SIDE));
    symbol tile = weft_kernel_group_tile(k, type, tiles->rows, tiles->columns);

    int ahead = tiles->stages - IN_USE;
    fetch(&g, count_to(k, number(k, ahead)));
    weft_kernel_end(k);
    symbol turn = count_to(k, g.steps);
    weft_kernel_unroll(k, 1);
    weft_kernel_await_copies(k, ahead - 1);
    weft_blocks_view a = stage_of(&g, 0, turn), b = stage_of(&g, 1, turn);
    weft_kernel_group_multiply(k, tile, &a, &b);
    fetch(&g, with(k, turn, "+", ahead));
    weft_kernel_end(k);
    finish(&g, tile);
}
