/* A tile with no matrix units: members take vectors along the rows in turn. */
#include "draft/tile.h"

static int choose_lanes(const weft_draft *d, const weft_tile *tile)
{
    int each = tile->rows * tile->columns / weft_draft_subgroup_size(d);
    return (int)weft_gcd(weft_kernel_lanes(&d->kernel, tile->sums), weft_gcd(tile->columns, each));
}

static void locate(weft_kernel *k, const weft_tile *tile, int piece, const weft_symbol **row,
                   const weft_symbol **column)
{
    const weft_symbol *before =
        weft_kernel_int(k, piece * weft_kernel_option(k, WEFT_OPTION_SUBGROUP_SIZE));
    const weft_symbol *number = weft_kernel_add(k, weft_kernel_member_index(k), before);
    const weft_symbol *across = weft_kernel_int(k, tile->columns / tile->lanes);
    *row = weft_kernel_binary(k, "//", number, across);
    *column = weft_kernel_mul(k, weft_kernel_binary(k, "%", number, across),
                              weft_kernel_int(k, tile->lanes));
}

static void multiply(weft_kernel *k, const weft_tile *tile, const weft_tile_view *a,
                     const weft_tile_view *b)
{
    const weft_symbol *inner = weft_kernel_for(
        k, weft_kernel_int(k, 0), weft_kernel_int(k, tile->depth), weft_kernel_int(k, 1));
    for (int piece = 0; piece < tile->count; piece++) {
        const weft_symbol *row, *column, *sum = tile->pieces[piece];
        locate(k, tile, piece, &row, &column);
        column = weft_kernel_ramp(k, column, tile->lanes);
        const weft_symbol *x =
            weft_kernel_cast(k, weft_tile_view_load(k, a, row, inner), tile->sums);
        const weft_symbol *y =
            weft_kernel_cast(k, weft_tile_view_load(k, b, inner, column), tile->sums);
        weft_kernel_assign(k, sum,
                           weft_type_is(tile->sums, WEFT_KIND_FLOAT)
                               ? weft_kernel_fma(k, x, y, sum)
                               : weft_kernel_add(k, weft_kernel_mul(k, x, y), sum));
    }
    weft_kernel_end(k);
}

const weft_tile_form weft_plain_form = {choose_lanes, locate, multiply};
