/* A product's epilogue, and the plain nests that are made from it. */
#include "base/integer.h"
#include "kernel/rewrite.h"
#include "kernel/survey.h"
#include "lower/product.h"

/* A GPU compiles an epilogue for up to 32 lanes, and a heavy one gains little from fusing. */
enum { HEAVIEST_EPILOGUE = 400 };

typedef struct substitution {
    weft_rewriter rewriter;
    const weft_index *values[WEFT_MAX_VARIABLES];
} substitution;

static const weft_index *substitute(weft_rewriter *rewriter, const weft_index *index)
{
    return weft_index_substitute(rewriter->builder->pool, index,
                                 ((substitution *)rewriter)->values);
}

static weft_nest rewritten(weft_rewriter *rewriter, weft_loops loops, weft_stores stores)
{
    weft_nest nest = {.loops = loops};
    WEFT_EACH (store, stores)
        WEFT_PUSH(rewriter->builder->arena, nest.stores, weft_rewrite_store(rewriter, *store));
    return nest;
}

static weft_loops loops_over(weft_pool *pool, int64_t matrices, int64_t rows, int64_t columns)
{
    return (weft_loops){3,
                        {weft_loop_whole(pool, WEFT_AT_MATRIX, matrices),
                         weft_loop_whole(pool, WEFT_AT_ROW, rows),
                         weft_loop_whole(pool, WEFT_AT_COLUMN, columns)}};
}

static const weft_index *variable(weft_pool *pool, const weft_loops *loops, int position)
{
    return weft_index_axis(pool, position, loops->items[position].extent);
}

/* An element's number in C order. */
static const weft_index *flat_index(weft_pool *pool, const weft_loops *loops)
{
    const weft_index *flat = weft_index_constant(pool, 0);
    for (int position = 0; position < loops->count; position++)
        flat = weft_index_add_scaled(pool, variable(pool, loops, position),
                                     loops->items[position].extent, flat);
    return flat;
}

weft_nest weft_epilogue_storing(weft_builder *builder, const weft_multiplication *work,
                                weft_home home)
{
    weft_pool *pool = builder->pool;
    const weft_shape *shape = &home.layout->shape;
    int64_t matrices = weft_shape_size(shape) / work->rows / work->columns;
    weft_nest nest = {.loops = loops_over(pool, matrices, work->rows, work->columns)};
    const weft_index *at[WEFT_MAX_AXES], *rest = flat_index(pool, &nest.loops);
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        at[axis] = weft_index_modulo(pool, rest, shape->extents[axis]);
        rest = weft_index_divide(pool, rest, shape->extents[axis]);
    }
    for (home.part = 0; home.part < work->parts; home.part++)
        WEFT_PUSH(
            builder->arena, nest.stores,
            weft_home_store(builder, home, at, weft_ir_parameter(builder, home.part, work->type)));
    return nest;
}

/* Whether the index counts through 0..size-1 in steps of `step`, with each loop as one digit. If
 * so, gives each loop's variable its digit of `flat`. */
static bool invert(substitution *s, const weft_loops *loops, const weft_index *index, int64_t step,
                   const weft_index *flat)
{
    weft_pool *pool = s->rewriter.builder->pool;
    int64_t reached = 1;
    int digits = 0;
    for (int turn = 0; turn < loops->count; turn++) {
        WEFT_EACH (loop, *loops) {
            if (loop->extent == 1 ||
                weft_index_coefficient(index, (int)loop->position) != reached * step)
                continue;
            s->values[loop->position] =
                weft_index_modulo(pool, weft_index_divide(pool, flat, reached), loop->extent);
            reached *= loop->extent;
            digits++;
        }
    }
    return digits == index->count && reached == flat->high + 1 && reached == weft_loops_size(loops);
}

bool weft_epilogue_from_reader(weft_builder *builder, const weft_multiplication *work,
                               weft_home result, const weft_nest *reader, weft_nest *epilogue)
{
    weft_pool *pool = builder->pool;
    weft_loops loops = loops_over(pool, work->batch, work->rows, work->columns);
    substitution s = {.rewriter = {builder, .index = substitute}};
    const weft_index *first = NULL;
    WEFT_EACH (store, reader->stores)
        if (store->loops->count || store->value->has_folds)
            return false;
    weft_values values = weft_nest_values(builder->arena, reader);
    if (weft_values_weight(values) > HEAVIEST_EPILOGUE)
        return false;
    WEFT_EACH (each, values) {
        const weft_ir *load = *each;
        if (load->memory != result.memory)
            continue;
        int64_t part = load->index->constant;
        const weft_index *index = weft_index_affine(pool, load->index, 1, -part);
        if (load->kind != WEFT_IR_LOAD || part < 0 || part >= work->parts ||
            (first && index != first))
            return false;
        first = index;
        weft_map_put(
            builder->arena, &s.rewriter.done, load,
            weft_ir_cast(builder, weft_ir_parameter(builder, (int)part, work->type), load->type));
    }
    if (!first || !invert(&s, &reader->loops, first, work->parts, flat_index(pool, &loops)))
        return false;
    *epilogue = rewritten(&s.rewriter, loops, reader->stores);
    return true;
}

weft_nest weft_epilogue_transposed(weft_builder *builder, const weft_nest *epilogue)
{
    const weft_loop *old = epilogue->loops.items;
    weft_loops loops = loops_over(builder->pool, old[WEFT_AT_MATRIX].extent,
                                  old[WEFT_AT_COLUMN].extent, old[WEFT_AT_ROW].extent);
    substitution s = {{builder, .index = substitute},
                      {[WEFT_AT_ROW] = variable(builder->pool, &loops, WEFT_AT_COLUMN),
                       [WEFT_AT_COLUMN] = variable(builder->pool, &loops, WEFT_AT_ROW)}};
    return rewritten(&s.rewriter, loops, epilogue->stores);
}

/* ---- Sums */

static const weft_ir *add_term(weft_builder *builder, const weft_ir *a, const weft_ir *b,
                               const weft_ir *sum)
{
    if (weft_type_is(sum->type, WEFT_KIND_FLOAT))
        return weft_ir_op(builder, WEFT_OP_FMA, sum->type, (const weft_ir *[]){a, b, sum});
    return weft_ir_binary(builder, WEFT_OP_ADD, sum, weft_ir_binary(builder, WEFT_OP_MUL, a, b));
}

/* Its step takes the parts of one factor and then the other's, in the order of weft_sums_add(). */
static const weft_combiner *sum_of_products(weft_builder *builder, const weft_multiplication *work)
{
    int parts = work->parts, first = work->is_swapped;
    const weft_ir *state[6], **a = state + parts, **b = a + parts;
    for (int k = 0; k < WEFT_LENGTH(state); k++)
        state[k] = weft_ir_parameter(builder, k, work->type);
    weft_combiner sum = {"dot", parts, !weft_type_is(work->type, WEFT_KIND_FLOAT),
                         .step = {add_term(builder, a[0], b[0], state[0])}};
    if (parts == 2) {
        const weft_ir *negated = weft_ir_op(builder, WEFT_OP_NEG, work->type, &b[1]);
        sum.step[0] = add_term(builder, a[1], negated, sum.step[0]);
        sum.step[1] = add_term(builder, a[!first], b[first],
                               add_term(builder, a[first], b[!first], state[1]));
    }
    for (int part = 0; part < parts; part++) {
        sum.identity[part] = weft_ir_integer(builder, work->type, 0);
        sum.merge[part] = weft_ir_binary(builder, WEFT_OP_ADD, state[part], a[part]);
    }
    return WEFT_DUPLICATE(builder->arena, weft_combiner, &sum, 1);
}

/* Replaces `values` by the members of their fold. */
static void fold_values(weft_builder *builder, const weft_fold *fold, int count,
                        const weft_ir **values)
{
    const weft_ir *made = weft_ir_fold(builder, fold, count, values);
    for (int part = 0; part < fold->combiner->count; part++)
        values[part] = weft_ir_member(builder, made, part);
}

static weft_nest with_sums(weft_builder *builder, const weft_multiplication *work,
                           const weft_nest *epilogue, const weft_ir *const *sums)
{
    weft_rewriter rewriter = {.builder = builder};
    weft_loops loops = {0};
    for (int part = 0; part < work->parts; part++)
        weft_map_put(builder->arena, &rewriter.done, weft_ir_parameter(builder, part, work->type),
                     sums[part]);
    WEFT_EACH (loop, epilogue->loops)
        if (loop->extent > 1)
            weft_loops_add(builder->arena, &loops, *loop);
    return rewritten(&rewriter, loops, epilogue->stores);
}

weft_nest weft_product_join_pieces(weft_builder *builder, const weft_multiplication *work,
                                   const weft_nest *epilogue, weft_home pieces)
{
    weft_pool *pool = builder->pool;
    const weft_index *at[] = {weft_index_axis(pool, WEFT_AT_RUN, work->pieces),
                              flat_index(pool, &epilogue->loops)};
    const weft_ir *sums[2];
    for (pieces.part = 0; pieces.part < work->parts; pieces.part++)
        sums[pieces.part] = weft_home_load(builder, pieces, at);
    weft_fold fold = {sum_of_products(builder, work), .merges = 1,
                      .loops = {1, {weft_loop_whole(pool, WEFT_AT_RUN, work->pieces)}}};
    fold_values(builder, &fold, work->parts, sums);
    return with_sums(builder, work, epilogue, sums);
}

static const weft_index *locate_factor(weft_pool *pool, const weft_own_product *product, int side)
{
    const weft_multiplication *work = &product->work;
    const weft_product_factor *factor = &work->factors[side];
    const weft_loops *loops = &product->epilogue.loops;
    const weft_index *outer = variable(pool, loops, WEFT_AT_ROW + side);
    const weft_index *index = weft_index_affine(
        pool, weft_index_modulo(pool, variable(pool, loops, WEFT_AT_MATRIX), work->batch),
        factor->batch_stride, factor->offset);
    if (factor->panel_stride) {
        int64_t width = (int64_t)work->tiles.item_vectors * work->tiles.lanes;
        const weft_index *panel = weft_index_divide(pool, outer, width);
        index = weft_index_add_scaled(pool, index, factor->panel_stride, panel);
        outer = weft_index_add_scaled(pool, outer, -1, weft_panel_start(pool, work, panel));
    }
    index = weft_index_add_scaled(pool, index, factor->outer_stride, outer);
    return weft_index_add_scaled(pool, index, factor->inner_stride,
                                 weft_index_axis(pool, WEFT_AT_INNER, work->inner));
}

const weft_index *weft_panel_start(weft_pool *pool, const weft_multiplication *work,
                                   const weft_index *panel)
{
    int64_t width = (int64_t)work->tiles.item_vectors * work->tiles.lanes;
    return weft_index_clamp(pool, weft_index_affine(pool, panel, width, 0), 0,
                            weft_greatest(work->columns - width, 0));
}

/* The turns of a loop that the block of this number holds. */
static weft_loops window(weft_pool *pool, int position, int64_t extent, const weft_index *block,
                         int64_t size)
{
    const weft_index *begin = weft_index_affine(pool, block, size, 0);
    const weft_index *end = weft_index_affine(pool, begin, 1, size);
    return (weft_loops){1, {{position, extent, begin, weft_index_clamp(pool, end, 0, extent)}}};
}

weft_nest weft_product_as_nest(weft_builder *builder, const weft_own_product *product)
{
    weft_pool *pool = builder->pool;
    const weft_multiplication *work = &product->work;
    const weft_ir *values[4];
    for (int k = 0; k < 2 * work->parts; k++) {
        int side = k / work->parts;
        const weft_index *index =
            weft_index_affine(pool, locate_factor(pool, product, side), 1,
                              k % work->parts * work->factors[side].part_stride);
        values[k] =
            weft_ir_cast(builder, weft_ir_load(builder, product->factors[side], index), work->type);
    }
    int64_t runs = weft_ceil_divide(work->inner, WEFT_PRODUCT_RUN);
    const weft_index *piece = weft_index_divide(
        pool, variable(pool, &product->epilogue.loops, WEFT_AT_MATRIX), work->batch);
    weft_fold fold = {sum_of_products(builder, work), .ways = 1,
                      .loops = window(pool, WEFT_AT_INNER, work->inner,
                                      weft_index_axis(pool, WEFT_AT_RUN, runs), WEFT_PRODUCT_RUN)};
    fold_values(builder, &fold, 2 * work->parts, values);
    fold.merges = 1;
    fold.loops = window(pool, WEFT_AT_RUN, runs, piece, work->piece_runs);
    fold_values(builder, &fold, work->parts, values);
    return with_sums(builder, work, &product->epilogue, values);
}
