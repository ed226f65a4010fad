/* Fixing the order of each fold, from its extents, its strides and the class of device.
 *
 * A fold becomes nested folds of one loop each. The loop that runs along memory gets several ways,
 * which a schedule may map to lanes or work-items. No accumulator takes more than a few dozen
 * operands before it is merged into another, so that a sum's error grows as log n. */
#include <math.h>

#include "base/integer.h"
#include "kernel/rewrite.h"
#include "kernel/survey.h"
#include "lower/passes.h"

enum {
    CPU_WAYS = 32,
    CPU_RUN = 32,
    GPU_WARP_WAYS = 128,
    GPU_GROUP_WAYS = 1024,
    GPU_ROW_WAYS = 4096, /* where the row is wanted again, and so is best kept in registers */
    GPU_ITEM_WAYS = 4,   /* that one work-item can be asked to take */
    GPU_RUN = 64,
    HEAVY_WEIGHT = 600, /* of an operand that takes most of a work-item's registers */
    SHORT_ROW = 512,    /* that does not repay a tree of its own */
    LONG_FOLD = 4096,
    GPU_BUSY_ELEMENTS = 1 << 20, /* below which each way takes fewer, so that more run at once */
    GPU_FEW_ROWS = 1 << 14,
    GPU_CACHED_ELEMENTS = 1 << 22,
};

typedef struct orderer {
    weft_rewriter rewriter;
    bool is_gpu, keeps_rows;
    int64_t rows, most_ways;
} orderer;

/* The innermost loop that is not small, or else the innermost. */
static const weft_loop *lane_loop(const weft_loops *loops)
{
    for (int64_t k = loops->count - 1; k >= 0; k--)
        if (loops->items[k].extent > WEFT_SMALL_EXTENT)
            return &loops->items[k];
    return &loops->items[loops->count - 1];
}

bool weft_fold_is_wide(weft_arena *arena, const weft_ir *fold, bool is_gpu, int64_t rows)
{
    const weft_loops *loops = &fold->fold->loops;
    /* A few columns cannot fill a GPU, and small ones are in its cache whichever way they lie. */
    if (is_gpu && rows < GPU_FEW_ROWS && weft_loop_length(lane_loop(loops)) >= GPU_WARP_WAYS / 2 &&
        (double)rows * (double)weft_loops_size(loops) <= GPU_CACHED_ELEMENTS)
        return true;
    int own = (int)lane_loop(loops)->position;
    double stride = weft_values_stride(arena, fold->count, fold->operands, own);
    for (uint64_t rest = fold->variables; rest; rest &= rest - 1) {
        double other =
            weft_values_stride(arena, fold->count, fold->operands, __builtin_ctzll(rest));
        if (other > 0 && other <= stride)
            return false;
    }
    return true;
}

/* A fold that takes in its elements' positions must meet them in C order, along each loop alone. */
static bool tracks_positions(const weft_ir *fold)
{
    bool tracks = false;
    for (int k = 0; k < fold->count; k++)
        tracks |= fold->operands[k]->kind == WEFT_IR_INDEX;
    return tracks;
}

int64_t weft_fold_flat_loops(weft_arena *arena, const weft_ir *fold, bool is_gpu)
{
    const weft_loops *loops = &fold->fold->loops;
    if (loops->count < 2 || weft_loops_size(loops) < LONG_FOLD || tracks_positions(fold))
        return 0;
    const weft_loop *along = lane_loop(loops);
    bool is_short = along->extent < SHORT_ROW;
    return (along - loops->items) +
           (is_short && (is_gpu || !weft_fold_is_wide(arena, fold, false, 0)));
}

int64_t weft_fold_weight(weft_arena *arena, const weft_ir *fold)
{
    const weft_combiner *combiner = fold->fold->combiner;
    return weft_values_weight(weft_values_in_order(arena, fold->count, fold->operands)) +
           weft_values_weight(weft_values_in_order(arena, combiner->count, combiner->step));
}

static int64_t choose_ways(const orderer *o, const weft_ir *value, const weft_ir *const *operands)
{
    weft_arena *arena = o->rewriter.builder->arena;
    const weft_loops *loops = &value->fold->loops;
    int64_t length = weft_loop_length(lane_loop(loops));
    if (length <= WEFT_SMALL_EXTENT || value->fold->combiner->in_order ||
        !weft_fold_is_wide(arena, value, o->is_gpu, o->rows) ||
        weft_values_hold_wide_fold(arena, value->count, operands, weft_loops_variables(loops)))
        return 1;
    if (!o->is_gpu)
        return weft_least(weft_power_of_two_above(length), CPU_WAYS);
    int64_t fewest = weft_least(weft_power_of_two_below(length), GPU_WARP_WAYS);
    if (weft_fold_weight(arena, value) > HEAVY_WEIGHT)
        return fewest;
    int64_t run = (double)o->rows * (double)length < GPU_BUSY_ELEMENTS ? 2 : 8;
    return weft_clamp(weft_power_of_two_above(length) / run, fewest,
                      weft_least(o->keeps_rows ? GPU_ROW_WAYS : GPU_GROUP_WAYS, o->most_ways));
}

/* Folds over one loop, and leaves the resulting state in `operands`. */
static const weft_ir *fold_loop(weft_builder *builder, weft_fold *fold, weft_loop loop, int *count,
                                const weft_ir **operands)
{
    fold->loops = (weft_loops){1, {loop}};
    const weft_ir *made = weft_ir_fold(builder, fold, *count, operands);
    *count = fold->combiner->count;
    for (int k = 0; k < *count; k++)
        operands[k] = weft_ir_member(builder, made, k);
    fold->merges = 1;
    fold->ways = 1;
    return made;
}

/* Narrows a loop to one run of its turns, and returns the loop over those runs. */
static weft_loop split_into_runs(weft_pool *pool, weft_loop *loop, int64_t run, int position)
{
    weft_loop runs = {position, weft_ceil_divide(loop->extent, run),
                      weft_index_divide(pool, loop->begin, run),
                      weft_index_divide(pool, weft_index_affine(pool, loop->end, 1, run - 1), run)};
    loop->begin = weft_index_affine(pool, weft_index_axis(pool, position, runs.extent), run, 0);
    loop->end =
        weft_index_clamp(pool, weft_index_affine(pool, loop->begin, 1, run), 0, loop->extent);
    return runs;
}

static const weft_ir *fold_cascade(const orderer *o, weft_fold *fold, weft_loop loop, int *count,
                                   const weft_ir **operands)
{
    weft_builder *builder = o->rewriter.builder;
    for (int position = WEFT_FIRST_CASCADE + 1;; position++) {
        int64_t run = fold->ways * (o->is_gpu ? GPU_RUN : CPU_RUN);
        if (fold->combiner->is_exact || fold->combiner->in_order ||
            weft_loop_length(&loop) <= run + run / 2)
            return fold_loop(builder, fold, loop, count, operands);
        weft_loop runs = split_into_runs(builder->pool, &loop, run, position);
        fold_loop(builder, fold, loop, count, operands);
        loop = runs;
    }
}

/* On a CPU, a run of short rows is folded lane by lane before the lanes meet, unless that is
 * nothing beside the operands. Returns the loops from the outermost in. */
static weft_loops arrange_loops(const orderer *o, const weft_ir *value, int64_t ways)
{
    const weft_loops *loops = &value->fold->loops;
    const weft_loop *along = lane_loop(loops);
    if (o->is_gpu || ways == 1 || along == loops->items || along->extent >= SHORT_ROW ||
        tracks_positions(value) ||
        weft_fold_weight(o->rewriter.builder->arena, value) > HEAVY_WEIGHT)
        return *loops;
    weft_builder *builder = o->rewriter.builder;
    weft_loops arranged = {0};
    weft_loop rows = along[-1];
    WEFT_EACH (loop, *loops) {
        if (loop + 1 != along)
            weft_loops_add(builder->arena, &arranged, *loop);
        else if (weft_loop_length(&rows) > CPU_RUN)
            weft_loops_add(builder->arena, &arranged,
                           split_into_runs(builder->pool, &rows, CPU_RUN, WEFT_FIRST_CASCADE));
        if (loop == along)
            weft_loops_add(builder->arena, &arranged, rows);
    }
    return arranged;
}

static const weft_ir *order_fold(weft_rewriter *rewriter, const weft_ir *value,
                                 const weft_ir *const *new_operands)
{
    const orderer *o = (const orderer *)rewriter;
    int64_t ways = choose_ways(o, value, new_operands),
            along = lane_loop(&value->fold->loops)->position;
    weft_loops loops = arrange_loops(o, value, ways);
    const weft_ir *operands[WEFT_MAX_MEMBERS], *made = NULL;
    int count = value->count;
    for (int k = 0; k < count; k++)
        operands[k] = new_operands[k];
    weft_fold fold = *value->fold;
    for (int64_t k = loops.count - 1; k >= 0; k--) {
        fold.ways = loops.items[k].position == along ? ways : 1;
        made = fold_cascade(o, &fold, loops.items[k], &count, operands);
    }
    return made;
}

void weft_order_folds(weft_builder *builder, const weft_target *target, weft_nest *nest)
{
    orderer o = {{builder, .fold = order_fold},
                 target->is_gpu,
                 .rows = weft_loops_size(&nest->loops),
                 .most_ways = (int64_t)GPU_ITEM_WAYS * target->max_group_size};
    WEFT_EACH (store, nest->stores)
        o.keeps_rows |= store->loops->count && store->value->has_folds;
    WEFT_EACH (store, nest->stores)
        if (store->value->has_folds)
            *store = weft_rewrite_store(&o.rewriter, *store);
}
