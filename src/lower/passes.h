/* The passes between fusion and the step program, in the order in which they run. */
#ifndef WEFT_LOWER_PASSES_H
#define WEFT_LOWER_PASSES_H

#include "lower/fuse.h"

typedef WEFT_LIST(weft_nest) weft_nests;

typedef struct weft_staged_nest {
    weft_nest nest;
    int stage;
} weft_staged_nest;

typedef WEFT_LIST(weft_staged_nest) weft_staged_nests;

/* The positions of the variables that passes add. Fusion's own lie below these. */
enum { WEFT_FIRST_DIVIDED = 28, WEFT_FIRST_PIECE = 40, WEFT_FIRST_CASCADE = 48 };

/* The stores of one root, as scalar values over its variables. */
weft_stores weft_scalarize(weft_fusion *fusion, const weft_root *root);
/* A nest for each group of roots that can share loops, in the order in which they must run. */
weft_staged_nests weft_group_roots(weft_fusion *fusion);
/* Splits loops at divisors, merges those whose strides agree, and unrolls the small ones. */
void weft_simplify_loops(weft_builder *builder, bool is_gpu, weft_nest *nest);
/* Appends the nest to `nests`: as several, if long folds are cut into pieces that run at once. */
void weft_cut_folds(weft_buffers *buffers, weft_nest nest, weft_nests *nests);
/* Fixes the order in which each fold combines its operands. */
void weft_order_folds(weft_builder *builder, const weft_target *target, weft_nest *nest);
/* How many of a fold's outermost loops would best be one. */
int64_t weft_fold_flat_loops(weft_arena *arena, const weft_ir *fold, bool is_gpu);
/* The weight of the code that a fold runs for each element. */
int64_t weft_fold_weight(weft_arena *arena, const weft_ir *fold);
/* Whether a fold should spread along a loop of its own, where a nest has `rows` of them. */
bool weft_fold_is_wide(weft_arena *arena, const weft_ir *fold, bool is_gpu, int64_t rows);

#endif
