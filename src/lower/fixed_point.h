/* Adding floats as integers, so that their order cannot matter.
 *
 * A first pass finds the greatest key among a sum's terms, which gives its scale. A second cuts
 * each term into slices of fixed point at that scale, and adds those up. The slices hold at least
 * eight bits more than the largest term has. */
#ifndef WEFT_LOWER_FIXED_POINT_H
#define WEFT_LOWER_FIXED_POINT_H

#include "kernel/build.h"

typedef struct weft_fixed_point {
    weft_builder *builder;
    weft_type type; /* float32 or float64 */
    int slices, width;
} weft_fixed_point;

enum { WEFT_MAX_SLICES = 4 };

/* For sums of at most `terms` terms. */
weft_fixed_point weft_fixed_point_for(weft_builder *builder, weft_type type, int64_t terms);
/* An int32 that is never negative. 0 stands for a sum of nothing, which is -0. */
const weft_ir *weft_fixed_point_key(const weft_fixed_point *f, const weft_ir *term);
/* One slice of a term, as an int64. */
const weft_ir *weft_fixed_point_slice(const weft_fixed_point *f, const weft_ir *term,
                                      const weft_ir *key, int slice);
/* The float that the greatest key and the sum of each slice stand for. */
const weft_ir *weft_fixed_point_sum(const weft_fixed_point *f, const weft_ir *key,
                                    const weft_ir *const *sums);

#endif
