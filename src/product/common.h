/* What the product's kernels share: index arithmetic, a group's place, and sums in registers. */
#ifndef WEFT_PRODUCT_COMMON_H
#define WEFT_PRODUCT_COMMON_H

#include "base/integer.h"
#include "base/type.h"
#include "product/product.h"

typedef const weft_symbol *symbol;

static inline symbol number(weft_kernel *k, int64_t value)
{
    return weft_kernel_int(k, value);
}

static inline symbol with(weft_kernel *k, symbol a, const char *function, int64_t b)
{
    return weft_kernel_binary(k, function, a, number(k, b));
}

/* a + factor * b */
static inline symbol plus(weft_kernel *k, symbol a, int64_t factor, symbol b)
{
    return weft_kernel_add(k, a, with(k, b, "*", factor));
}

/* Opens a loop from 0. */
static inline symbol count_to(weft_kernel *k, symbol end)
{
    return weft_kernel_for(k, number(k, 0), end, number(k, 1));
}

/* How many of `total` positions the block of this number holds. */
static inline symbol held_by(weft_kernel *k, symbol block, int64_t size, int64_t total)
{
    return with(k, plus(k, number(k, total), -size, block), "min", size);
}

/* A multiple of `step`, or the last such position on its axis if it is past that. */
static inline symbol held_within(weft_kernel *k, symbol position, int64_t extent, int step)
{
    return with(k, with(k, with(k, position, "//", step), "min", (extent - 1) / step), "*", step);
}

/* The tile that a group makes. */
typedef struct weft_product_place {
    symbol matrix, piece;
    symbol down, across; /* in tiles */
    symbol firsts[2];    /* where each factor of its product starts */
} weft_product_place;

/* Sets the number of groups. Consecutive ones go down `band` tiles, and then across. */
weft_product_place weft_product_locate(weft_kernel *k, const weft_multiplication *m, int64_t band);

enum { WEFT_MOST_SUMS = 64 };

/* A work-item's register tile: a variable for each row, part and vector. */
typedef struct weft_sums {
    symbol variables[WEFT_MOST_SUMS];
} weft_sums;

weft_sums weft_sums_start(weft_kernel *k, const weft_multiplication *m);
/* Adds one term to each sum of a row. `a` has a scalar for each part, and `b` the parts of each
 * vector. */
void weft_sums_add(weft_kernel *k, const weft_multiplication *m, const weft_sums *sums, int row,
                   const symbol *a, const symbol *b);

/* Private memory for `tiles` register tiles, in which the runs' sums meet. */
symbol weft_totals_start(weft_kernel *k, const weft_multiplication *m, int64_t tiles);
void weft_totals_add(weft_kernel *k, const weft_multiplication *m, symbol totals, symbol tile,
                     const weft_sums *sums);
/* Gives a vector of each part, for the sink. */
void weft_totals_read(weft_kernel *k, const weft_multiplication *m, symbol totals, symbol tile,
                      symbol row, symbol column, symbol *parts);

#endif
