/* Lowering a matrix product to Weft's own kernel.
 *
 * Its epilogue is a nest over the result's matrices, rows and columns, in which a PARAMETER stands
 * for each part of the sum. That stores the result, or does the work of the nest that would have
 * read it. */
#ifndef WEFT_LOWER_PRODUCT_H
#define WEFT_LOWER_PRODUCT_H

#include "lower/bulk.h"
#include "product/product.h"

/* The positions of the epilogue's variables, and of those that an element's sum adds. */
enum { WEFT_AT_MATRIX, WEFT_AT_ROW, WEFT_AT_COLUMN, WEFT_AT_RUN, WEFT_AT_INNER };

/* A task's kernel, which is built once its buffers are settled. */
typedef struct weft_own_product {
    weft_multiplication work; /* but for its buffers and its sink */
    const weft_memory *factors[2];
    bool uses_matrix_units;
    weft_nest epilogue;
    weft_nest nest; /* with the kernel's bits, unless that uses matrix units */
} weft_own_product;

/* ---- bulk_product.c */

/* With only its extents set. */
weft_multiplication weft_product_extents(const weft_job *job);
/* An operand as a batch of matrices, with the inner axis last. A batch that repeats one has one. */
weft_home weft_product_factor_home(weft_arena *arena, const weft_job *job, int port);

/* ---- product_tables.c */

/* Whether Weft's own kernel is taken even where there is a library. */
bool weft_product_beats_library(const weft_target *target, weft_type type,
                                const weft_multiplication *work);
void weft_product_choose_pieces(bool is_gpu, weft_multiplication *work);
/* Its epilogue is final. `type` is the factors'. */
void weft_product_choose_tiles(weft_arena *arena, const weft_target *target, weft_type type,
                               weft_own_product *product);

/* ---- product_nests.c */

/* The epilogue that stores the sums in a tensor, whose elements are in their order. */
weft_nest weft_epilogue_storing(weft_builder *builder, const weft_multiplication *work,
                                weft_home home);
/* The epilogue that stands for a nest which reads the whole of a result in C order, each element in
 * a turn of its own. False for any other nest. */
bool weft_epilogue_from_reader(weft_builder *builder, const weft_multiplication *work,
                               weft_home result, const weft_nest *reader, weft_nest *epilogue);
/* The same with its rows for columns. */
weft_nest weft_epilogue_transposed(weft_builder *builder, const weft_nest *epilogue);
/* The epilogue, on the sums of the pieces' results. */
weft_nest weft_product_join_pieces(weft_builder *builder, const weft_multiplication *work,
                                   const weft_nest *epilogue, weft_home pieces);
/* The first column of a panel. */
const weft_index *weft_panel_start(weft_pool *pool, const weft_multiplication *work,
                                   const weft_index *panel);
/* The whole product as plain folds. */
weft_nest weft_product_as_nest(weft_builder *builder, const weft_own_product *product);

/* ---- product.c */

/* Replaces each own product's task, and its reader's if that can be its epilogue. */
void weft_expand_products(weft_tasks *tasks);

/* ---- product_kernel.c */

const weft_kernel *weft_product_kernel(weft_pool *pool, const weft_target *target,
                                       const weft_own_product *product);

#endif
