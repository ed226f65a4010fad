/* Dividing lattices into boxes, one for each rank. */
#ifndef WEFT_RANKS_GRID_H
#define WEFT_RANKS_GRID_H

#include <stdatomic.h>
#include <weft/lattice.h>

#include "base/arena.h"

/* What decides how a context divides its lattices. */
typedef struct weft_grid {
    int rank, count;
    int dimensions, parts[WEFT_MAX_DIMENSIONS]; /* that the user gave; no dimensions if none */
    bool is_gpu;
    atomic_bool is_used; /* so it may not change */
} weft_grid;

/* How one lattice is divided, and where this rank lies. Ranks are numbered with x fastest. A zeroed
 * one leaves the whole lattice on every rank. */
typedef struct weft_division {
    int parts[WEFT_MAX_DIMENSIONS], place[WEFT_MAX_DIMENSIONS];
} weft_division;

typedef struct weft_interval {
    int64_t begin, end;
} weft_interval;

/* Refuses a grid that does not fit, and names one that would. `grid` may be NULL. */
weft_division weft_grid_divide(weft_arena *arena, weft_grid *grid, int dimensions,
                               const int64_t *extents);
/* Refuses a division that leaves a rank without whole pairs of sites along x, as halves need. */
void weft_division_check_pairs(weft_arena *arena, const weft_division *division, int dimensions,
                               const int64_t *extents);

/* The coordinates along a direction that the ranks at `place` hold. */
weft_interval weft_division_interval(const weft_division *division, int direction, int64_t extent,
                                     int place);
/* The rank at `place` along a direction, and level with this one along the others. */
int weft_division_peer(const weft_division *division, int direction, int place);

#endif
