/* Places: the indices at which a node is read, which fusion and scalarising must work out alike.
 *
 * Loop variables are named by rule, not by creation. A root's axes take positions 0, 1, ... in
 * order, and a fold takes the lowest positions that its own place leaves free. So a softmax's sum
 * and its output name the row's elements alike, and share exp(x - m). */
#ifndef WEFT_LOWER_PLACES_H
#define WEFT_LOWER_PLACES_H

#include "lower/fuse.h"

/* Gives each of those `axes` its variable in `at`, with the slowest outermost. */
weft_loops weft_loops_over(weft_pool *pool, const weft_shape *shape, const double *strides,
                           uint32_t axes, const weft_index **at);
/* Writes where the operand of a VIEW is read, for the element at `at`. */
void weft_view_source(weft_pool *pool, const weft_node *view, const weft_index *const *at,
                      const weft_index **source);
/* Writes where a fold's operands are read, for the element at `at`, and returns its loops. Its
 * unrolled axes have none: it reads at each `turn` below weft_fold_turns() instead. */
weft_loops weft_fold_source(const weft_fusion *fusion, const weft_node *fold,
                            const weft_index *const *at, int64_t turn, const weft_index **source);
int64_t weft_fold_turns(const weft_fusion *fusion, const weft_node *fold);
/* Writes the place of a root's element at a turn of its unrolled axes; false after the last. */
bool weft_root_turn(weft_pool *pool, const weft_root *root, int64_t turn, const weft_index **at);

#endif
