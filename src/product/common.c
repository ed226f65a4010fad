/* Placing groups, and the order in which terms and runs are added. */
#include "product/common.h"

weft_product_place weft_product_locate(weft_kernel *k, const weft_multiplication *m, int64_t band)
{
    int64_t down = weft_ceil_divide(m->rows, m->tiles.rows);
    int64_t across = weft_ceil_divide(m->columns, m->tiles.columns);
    while (down % band)
        band--;
    weft_kernel_groups(k, WEFT_SYMBOLS(number(k, m->pieces * m->batch * down * across)));
    symbol group = weft_kernel_group_index(k, 0), tile = with(k, group, "%", down * across);
    weft_product_place place = {
        .matrix = with(k, group, "//", down * across),
        .down = plus(k, with(k, tile, "%", band), band, with(k, tile, "//", band * across)),
        .across = with(k, with(k, tile, "//", band), "%", across)};
    place.piece = with(k, place.matrix, "//", m->batch);
    for (int side = 0; side < 2; side++)
        place.firsts[side] =
            plus(k, number(k, m->factors[side].offset), m->factors[side].batch_stride,
                 with(k, place.matrix, "%", m->batch));
    return place;
}

static int sum_count(const weft_multiplication *m)
{
    return m->tiles.item_rows * m->tiles.item_vectors * m->parts;
}

static symbol zeros(weft_kernel *k, const weft_multiplication *m)
{
    return weft_kernel_broadcast(k, weft_kernel_cast(k, number(k, 0), m->type), m->tiles.lanes);
}

weft_sums weft_sums_start(weft_kernel *k, const weft_multiplication *m)
{
    weft_sums sums = {0};
    for (int at = 0; at < sum_count(m); at++)
        sums.variables[at] = weft_kernel_variable(k, "sum", m->type, m->tiles.lanes, zeros(k, m));
    return sums;
}

static void add_term(weft_kernel *k, const weft_multiplication *m, symbol sum, symbol a, symbol b)
{
    weft_kernel_assign(k, sum,
                       weft_type_is(m->type, WEFT_KIND_FLOAT)
                           ? weft_kernel_fma(k, a, b, sum)
                           : weft_kernel_add(k, sum, weft_kernel_mul(k, a, b)));
}

void weft_sums_add(weft_kernel *k, const weft_multiplication *m, const weft_sums *sums, int row,
                   const symbol *a, const symbol *b)
{
    int vectors = m->tiles.item_vectors, first = m->is_swapped;
    const symbol *real = &sums->variables[row * m->parts * vectors];
    for (int vector = 0; vector < vectors; vector++, real++, b += m->parts) {
        add_term(k, m, *real, a[0], b[0]);
        if (m->parts == 1)
            continue;
        add_term(k, m, real[vectors], a[first], b[!first]);
        add_term(k, m, *real, a[1], weft_kernel_unary(k, "neg", b[1]));
        add_term(k, m, real[vectors], a[!first], b[first]);
    }
}

static symbol total_at(weft_kernel *k, const weft_multiplication *m, symbol tile, symbol sum)
{
    int lanes = m->tiles.lanes;
    return weft_kernel_ramp(k, with(k, plus(k, sum, sum_count(m), tile), "*", lanes), lanes);
}

static bool has_one_run(const weft_multiplication *m)
{
    return m->piece_runs == 1;
}

symbol weft_totals_start(weft_kernel *k, const weft_multiplication *m, int64_t tiles)
{
    int64_t vectors = tiles * sum_count(m);
    symbol totals = weft_kernel_private(k, "totals", m->type, vectors * m->tiles.lanes);
    if (has_one_run(m))
        return totals;
    symbol vector = count_to(k, number(k, vectors));
    weft_kernel_store(k, totals, total_at(k, m, number(k, 0), vector), zeros(k, m));
    weft_kernel_end(k);
    return totals;
}

void weft_totals_add(weft_kernel *k, const weft_multiplication *m, symbol totals, symbol tile,
                     const weft_sums *sums)
{
    for (int sum = 0; sum < sum_count(m); sum++) {
        symbol at = total_at(k, m, tile, number(k, sum));
        symbol before = has_one_run(m) ? zeros(k, m) : weft_kernel_load(k, totals, at);
        weft_kernel_store(k, totals, at, weft_kernel_add(k, before, sums->variables[sum]));
    }
}

void weft_totals_read(weft_kernel *k, const weft_multiplication *m, symbol totals, symbol tile,
                      symbol row, symbol column, symbol *parts)
{
    int width = m->tiles.item_vectors * m->tiles.lanes;
    for (int part = 0; part < m->parts; part++) {
        symbol line = plus(k, number(k, part), m->parts, plus(k, row, m->tiles.item_rows, tile));
        parts[part] = weft_kernel_load(
            k, totals, weft_kernel_ramp(k, plus(k, column, width, line), m->tiles.sink_lanes));
    }
}
