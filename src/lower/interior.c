/* Cutting a nest into its interior, which needs no halo, and its boundary.
 *
 * Narrowing a variable to where no choice takes a halo removes those choices, by the index algebra
 * alone. Both ends of a loop make one piece, so k divided directions take k + 1 kernels. A sum over
 * sites is cut between the pieces that it already has. */
#include "base/integer.h"
#include "kernel/rewrite.h"
#include "kernel/survey.h"
#include "lower/traffic.h"

enum {
    LITTLE_WORK = 1 << 13, /* which cannot repay more kernels */
    LANE_RUN = 64,         /* the innermost loop is cut only at multiples of this */
};

/* A loop to cut, with an interior from `begin` to `end`. These are multiples of `unit`. */
typedef struct seam {
    weft_loop loop;
    const weft_loop *pieces; /* if it is a fold's: the nest's loop, whose turns take a unit each */
    int64_t unit, begin, end;
} seam;

static const weft_index *variable_of(weft_pool *pool, const weft_loop *loop)
{
    return weft_index_axis(pool, (int)loop->position, loop->extent);
}

/* ---- Finding the interior */

static bool is_false_within(weft_pool *pool, const weft_index *test, const seam *s, int64_t begin,
                            int64_t end)
{
    const weft_index *values[WEFT_MAX_VARIABLES] = {0};
    values[s->loop.position] = weft_index_variable(pool, (int)s->loop.position, begin, end - 1);
    return weft_index_substitute(pool, test, values)->high == 0;
}

/* Narrows the interior to the run around the loop's middle where the test is false, if that is a
 * fair part of the loop. */
static void avoid(weft_pool *pool, const weft_index *test, seam *s)
{
    int64_t middle = s->loop.extent / 2, begin = middle, end = middle + 1;
    if (!is_false_within(pool, test, s, begin, end))
        return;
    for (int64_t step = weft_power_of_two_below(s->loop.extent); step; step /= 2) {
        if (begin >= step && is_false_within(pool, test, s, begin - step, end))
            begin -= step;
        if (end + step <= s->loop.extent && is_false_within(pool, test, s, begin, end + step))
            end += step;
    }
    begin = weft_greatest(s->begin, weft_round_up(begin, s->unit));
    end = weft_least(s->end, end == s->loop.extent ? end : end / s->unit * s->unit);
    if (4 * (end - begin) >= s->loop.extent) {
        s->begin = begin;
        s->end = end;
    }
}

const weft_index *weft_halo_test(const weft_ir *value)
{
    if (value->kind != WEFT_IR_OP || value->op != WEFT_OP_SELECT ||
        value->operands[0]->kind != WEFT_IR_INDEX)
        return NULL;
    const weft_ir *chosen = value->operands[1];
    while (chosen->kind == WEFT_IR_OP && chosen->count == 1)
        chosen = chosen->operands[0];
    return chosen->memory && chosen->memory->is_halo ? value->operands[0]->index : NULL;
}

static const weft_loop *loop_at(const weft_loops *loops, int64_t position)
{
    WEFT_EACH (loop, *loops)
        if (loop->position == position)
            return loop;
    return NULL;
}

/* Where the nest's loop picks a piece of some folds, their own loop. Nothing else may bind it. */
static seam seam_along(const weft_nest *nest, weft_values values, const weft_loop *loop)
{
    seam plain = {*loop, .unit = loop == &nest->loops.items[nest->loops.count - 1] ? LANE_RUN : 1};
    seam s = plain;
    WEFT_EACH (value, values)
        for (int k = 0; (*value)->fold && k < (*value)->fold->loops.count; k++) {
            const weft_loop *own = &(*value)->fold->loops.items[k];
            if (own->begin->variables & weft_bit((int)loop->position))
                s = (seam){*own, loop, .unit = own->begin->terms[0].coefficient};
        }
    bool is_alone = !s.pieces || !loop_at(&nest->loops, s.loop.position);
    WEFT_EACH (value, values) {
        const weft_loop *own =
            (*value)->fold ? loop_at(&(*value)->fold->loops, s.loop.position) : NULL;
        is_alone &= !own || (s.pieces && own->begin == s.loop.begin);
    }
    WEFT_EACH (store, nest->stores) {
        const weft_loop *own = loop_at(store->loops, s.loop.position);
        is_alone &= !own || (s.pieces && own->begin == s.loop.begin);
    }
    s.end = is_alone ? s.loop.extent : 0;
    return s;
}

/* ---- Renaming */

/* Gives the seam's loops fewer turns. A turn at or past `gap_at` stands for one `gap` further on.
 */
typedef struct narrowing {
    weft_rewriter rewriter;
    const seam *seam;
    int64_t extent, gap_at, gap;
} narrowing;

static const weft_index *skip_gap(const narrowing *n, int position, int64_t unit)
{
    weft_pool *pool = n->rewriter.builder->pool;
    const weft_index *turn = weft_index_axis(pool, position, weft_ceil_divide(n->extent, unit));
    const weft_index *runs = weft_index_divide(pool, turn, n->seam->unit / unit);
    return weft_index_add_scaled(pool, turn, n->gap / unit,
                                 weft_index_at_least(pool, runs, n->gap_at / n->seam->unit));
}

static const weft_index *narrow_leaf(void *data, const weft_atom *leaf)
{
    const narrowing *n = data;
    if (leaf->position == n->seam->loop.position)
        return skip_gap(n, leaf->position, 1);
    if (n->seam->pieces && leaf->position == n->seam->pieces->position)
        return skip_gap(n, leaf->position, n->seam->unit);
    return weft_index_of_atom(n->rewriter.builder->pool, leaf);
}

static const weft_index *narrow_index(weft_rewriter *rewriter, const weft_index *index)
{
    return weft_index_rewrite(rewriter->builder->pool, index, narrow_leaf, rewriter);
}

static weft_loops narrow_loops(const narrowing *n, weft_loops loops)
{
    weft_pool *pool = n->rewriter.builder->pool;
    const seam *s = n->seam;
    weft_loop own = weft_loop_whole(pool, (int)s->loop.position, n->extent), pieces = own;
    if (s->pieces) {
        pieces =
            weft_loop_whole(pool, (int)s->pieces->position, weft_ceil_divide(n->extent, s->unit));
        own.begin = weft_index_affine(pool, variable_of(pool, &pieces), s->unit, 0);
        own.end =
            weft_index_clamp(pool, weft_index_affine(pool, own.begin, 1, s->unit), 0, n->extent);
    }
    weft_loops kept = {0};
    WEFT_EACH (loop, loops) {
        weft_loop made = loop->position == own.position      ? own
                         : loop->position == pieces.position ? pieces
                                                             : *loop;
        weft_loops_add(pool->arena, &kept, made);
    }
    return kept;
}

static const weft_ir *narrow_fold(weft_rewriter *rewriter, const weft_ir *value,
                                  const weft_ir *const *operands)
{
    weft_fold fold = *value->fold;
    fold.loops = narrow_loops((narrowing *)rewriter, fold.loops);
    return weft_ir_fold(rewriter->builder, &fold, value->count, operands);
}

static weft_nest narrowed(weft_builder *builder, const weft_nest *nest, const seam *s,
                          int64_t extent, int64_t gap_at, int64_t gap)
{
    narrowing n = {{builder, .index = narrow_index, .fold = narrow_fold}, s, extent, gap_at, gap};
    weft_nest made = {.loops = narrow_loops(&n, nest->loops)};
    WEFT_EACH (each, nest->stores) {
        weft_store store = *each;
        weft_loops loops = narrow_loops(&n, *store.loops);
        store.loops = weft_loops_intern(builder, &loops);
        WEFT_PUSH(builder->arena, made.stores, weft_rewrite_store(&n.rewriter, store));
    }
    return made;
}

weft_pieces weft_cut_interior(weft_builder *builder, const weft_nest *nest)
{
    weft_pieces pieces = {0};
    WEFT_PUSH(builder->arena, pieces, *nest);
    weft_launch size = {0};
    weft_nest_measure(builder->arena, nest, &size);
    for (int k = 0; size.work >= LITTLE_WORK && k < nest->loops.count; k++) {
        weft_nest rest = pieces.items[0];
        weft_values values = weft_stores_values(builder->arena, rest.stores);
        seam s = seam_along(&rest, values, &rest.loops.items[k]);
        WEFT_EACH (value, values) {
            const weft_index *test = weft_halo_test(*value);
            if (test && test->variables & weft_bit((int)s.loop.position))
                avoid(builder->pool, test, &s);
        }
        int64_t length = s.end - s.begin;
        if (length == 0 || length == s.loop.extent)
            continue;
        pieces.items[0] = narrowed(builder, &rest, &s, length, 0, s.begin);
        WEFT_PUSH(builder->arena, pieces,
                  narrowed(builder, &rest, &s, s.loop.extent - length, s.begin, length));
    }
    return pieces;
}
