/* Matrix tiles, and the forms that a target can give them. */
#ifndef WEFT_DRAFT_TILE_H
#define WEFT_DRAFT_TILE_H

#include "draft/state.h"

typedef struct weft_tile weft_tile;

/* How a sub-group holds and multiplies a tile. A form is written with the public calls. */
typedef struct weft_tile_form {
    /* The lanes in each piece, or 0 if the form does not serve this tile on this target. */
    int (*lanes)(const weft_draft *d, const weft_tile *tile);
    /* The row and the first column of one of this work-item's pieces. */
    void (*locate)(weft_kernel *k, const weft_tile *tile, int piece, const weft_symbol **row,
                   const weft_symbol **column);
    void (*multiply)(weft_kernel *k, const weft_tile *tile, const weft_tile_view *a,
                     const weft_tile_view *b);
} weft_tile_form;

struct weft_tile {
    weft_type factors, sums;
    int rows, columns, depth;
    const weft_tile_form *form;
    int count, lanes;
    const weft_symbol **pieces; /* variables */
};

extern const weft_tile_form weft_plain_form, weft_dpas_form, weft_mma_form;

/* The element at a row and a column, either of which may be a vector. */
const weft_symbol *weft_tile_view_load(weft_kernel *k, const weft_tile_view *view,
                                       const weft_symbol *row, const weft_symbol *column);

#endif
