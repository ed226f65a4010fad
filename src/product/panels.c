/* The product on a CPU. A task's tile is slivers of the first factor's rows by panels of the second
 * factor's columns. One run of a panel stays in the first cache while every sliver meets it. */
#include "product/common.h"

enum { UNROLLING = 4, LINE_BYTES = 64, PANEL_LINES_AHEAD = 4 };

typedef struct task {
    weft_kernel *k;
    const weft_multiplication *m;
    weft_product_place place;
    int slivers, panels; /* in a whole tile */
    int width;           /* of a panel */
    symbol sliver_count, panel_count, totals;
} task;

/* Rows past the last repeat it, and nothing takes their sums. */
static symbol start_of_row(const task *t, symbol sliver, int row, symbol run)
{
    weft_kernel *k = t->k;
    const weft_product_factor *a = &t->m->factors[0];
    symbol position =
        plus(k, number(k, row), t->m->tiles.item_rows, plus(k, sliver, t->slivers, t->place.down));
    return plus(k, plus(k, t->place.firsts[0], a->inner_stride * WEFT_PRODUCT_RUN, run),
                a->outer_stride, with(k, position, "min", t->m->rows - 1));
}

static symbol first_column(const task *t, symbol panel)
{
    return with(t->k, with(t->k, panel, "*", t->width), "min",
                weft_greatest(t->m->columns - t->width, 0));
}

static void load_panel_line(const task *t, symbol line, symbol *vectors)
{
    weft_kernel *k = t->k;
    const weft_multiplication *m = t->m;
    const weft_product_factor *b = &m->factors[1];
    int lanes = m->tiles.lanes;
    for (int vector = 0; vector < m->tiles.item_vectors; vector++) {
        for (int part = 0; part < m->parts; part++) {
            symbol at = with(k, line, "+", (int64_t)vector * lanes + part * b->part_stride);
            *vectors++ = weft_kernel_load(k, b->buffer, weft_kernel_ramp(k, at, lanes));
            if (vector * lanes * weft_types[m->type].size % LINE_BYTES == 0)
                weft_kernel_prefetch(k, b->buffer,
                                     with(k, at, "+", PANEL_LINES_AHEAD * b->inner_stride));
        }
    }
}

static void multiply_run(const task *t, symbol run, symbol panel, symbol sliver)
{
    weft_kernel *k = t->k;
    const weft_multiplication *m = t->m;
    const weft_product_factor *a = &m->factors[0], *b = &m->factors[1];
    symbol rows[WEFT_MOST_SUMS] = {0}, vectors[WEFT_MOST_SUMS], scalars[2];
    for (int row = 0; row < m->tiles.item_rows; row++)
        rows[row] = start_of_row(t, sliver, row, run);
    symbol serial = plus(k, panel, t->panels, t->place.across);
    symbol lines = weft_kernel_add(
        k, plus(k, t->place.firsts[1], b->inner_stride * WEFT_PRODUCT_RUN, run),
        b->panel_stride ? with(k, serial, "*", b->panel_stride) : first_column(t, serial));
    weft_sums sums = weft_sums_start(k, m);

    symbol turn = count_to(k, held_by(k, run, WEFT_PRODUCT_RUN, m->inner));
    weft_kernel_unroll(k, UNROLLING);
    load_panel_line(t, plus(k, lines, b->inner_stride, turn), vectors);
    for (int row = 0; row < m->tiles.item_rows; row++) {
        symbol at = plus(k, rows[row], a->inner_stride, turn);
        for (int part = 0; part < m->parts; part++)
            scalars[part] = weft_kernel_load(k, a->buffer, with(k, at, "+", part * a->part_stride));
        weft_sums_add(k, m, &sums, row, scalars, vectors);
    }
    weft_kernel_end(k);
    weft_totals_add(k, m, t->totals, plus(k, sliver, t->slivers, panel), &sums);
}

static void finish(const task *t)
{
    weft_kernel *k = t->k;
    const weft_multiplication *m = t->m;
    const weft_product_tiles *tiles = &m->tiles;
    symbol sliver = count_to(k, t->sliver_count), row = count_to(k, number(k, tiles->item_rows));
    symbol panel = count_to(k, t->panel_count), parts[2];
    symbol vector = count_to(k, number(k, t->width / tiles->sink_lanes));
    symbol serial = plus(k, panel, t->panels, t->place.across);
    symbol column = plus(k, with(k, vector, "*", tiles->sink_lanes), t->width, serial);
    weft_totals_read(k, m, t->totals, plus(k, sliver, t->slivers, panel), row,
                     weft_kernel_sub(k, column, first_column(t, serial)), parts);
    m->sink(m->sink_data, t->place.matrix,
            plus(k, plus(k, row, tiles->item_rows, sliver), tiles->rows, t->place.down), column,
            parts);
    for (int loop = 0; loop < 4; loop++)
        weft_kernel_end(k);
}

void weft_multiply_panels(weft_kernel *k, const weft_multiplication *m)
{
    task t = {k, m, weft_product_locate(k, m, 1), m->tiles.rows / m->tiles.item_rows,
              .width = m->tiles.item_vectors * m->tiles.lanes};
    t.panels = m->tiles.columns / t.width;
    t.sliver_count =
        held_by(k, t.place.down, t.slivers, weft_ceil_divide(m->rows, m->tiles.item_rows));
    t.panel_count = held_by(k, t.place.across, t.panels, weft_ceil_divide(m->columns, t.width));
    /* One more, since reading the panel that starts early runs past its end. */
    t.totals = weft_totals_start(k, m, (int64_t)t.slivers * t.panels + 1);

    int64_t runs = weft_ceil_divide(m->inner, WEFT_PRODUCT_RUN);
    symbol run = count_to(k, held_by(k, t.place.piece, m->piece_runs, runs));
    symbol panel = count_to(k, t.panel_count), sliver = count_to(k, t.sliver_count);
    multiply_run(&t, plus(k, run, m->piece_runs, t.place.piece), panel, sliver);
    for (int loop = 0; loop < 3; loop++)
        weft_kernel_end(k);
    finish(&t);
}
