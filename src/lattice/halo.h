/* Shifts along a direction that is divided among ranks. */
#ifndef WEFT_LATTICE_HALO_H
#define WEFT_LATTICE_HALO_H

#include "lattice/field.h"

typedef struct weft_move {
    weft_sites from, to;
    int direction;
    int64_t distance; /* not 0, and at most the extent */
    bool wraps, has_field_data;
    /* The position that a site reads, in the undivided variables. Unless the move wraps, it is held
     * within the lattice. */
    const weft_index *source;
} weft_move;

/* ---- halo.c */

/* A real value of one site, moved with all of its components. */
term weft_halo_move(weft_scope *scope, const weft_move *move, term value);

/* ---- narrow.c, with weft_field_narrow() */

/* A value of one site, moved. A later weft_field_narrow() may find that less of it need travel. */
term weft_field_move(weft_scope *scope, const weft_move *move, term value);
/* Whether some rows of a value repeat others, and so will not travel. */
bool weft_field_repeats_rows(weft_scope *scope, term value);

/* ---- rows.c */

/* One position along the first axis of one of several arrays. */
typedef struct weft_row {
    int array, position;
    int same;        /* the first row that has its values; its own number if none is earlier */
    bool is_negated; /* but for zeros, which are then +0 in every row */
} weft_row;

typedef WEFT_LIST(weft_row) weft_rows;

/* The rows of real values of one site, or none if they cannot be compared. */
weft_rows weft_rows_compare(weft_scope *scope, int count, const term *arrays);

#endif
