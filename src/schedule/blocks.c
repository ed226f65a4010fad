/* Loops over blocks of a variable, cut into runs within which its indices are plain.
 *
 * Each run has a loop variable with a narrower range, and the index algebra then removes the
 * modulus, the clamp or the choice. A short last block is a run of its own. */
#include "schedule/scheduler.h"

enum {
    MAX_CUTS = 128,
    LITTLE_WORK = 1 << 13,    /* in a whole kernel, which cannot repay compiling copies */
    MAX_WRAPS = 2,            /* of one modulus, beyond which cutting does not pay */
    MAX_COPIED_WEIGHT = 1500, /* of all the copies of a body together */
    MAX_CHOSEN_WEIGHT = 6000  /* the same, where each copy drops the branches that it never takes */
};

typedef struct cuts {
    const weft_blocks *blocks;
    int count;
    int64_t at[MAX_CUTS + 2]; /* blocks that begin a run, ascending, and then the end */
} cuts;

weft_loop weft_bound_loop(weft_scheduler *s, const weft_loop *loop)
{
    return (weft_loop){loop->position, loop->extent, weft_bound(s, loop->begin),
                       weft_bound(s, loop->end)};
}

weft_loop weft_window(weft_scheduler *s, const weft_loop *loop, const weft_index *begin,
                      int64_t length)
{
    const weft_index *end = weft_index_affine(s->pool, begin, 1, length);
    return (weft_loop){loop->position, loop->extent, begin,
                       weft_index_clamp(s->pool, end, 0, loop->extent)};
}

static void add_cut(cuts *c, int64_t block)
{
    block = weft_clamp(block, 0, weft_ceil_divide(c->blocks->loop.extent, c->blocks->step));
    int at = 0;
    while (at < c->count && c->at[at] < block)
        at++;
    if ((at < c->count && c->at[at] == block) || c->count == WEFT_LENGTH(c->at))
        return;
    for (int k = c->count++; k > at; k--)
        c->at[k] = c->at[k - 1];
    c->at[at] = block;
}

/* Cuts around the position at which `line`, a multiple of the variable plus a constant, crosses
 * from below `level` or back. */
static void cut_at_level(cuts *c, const weft_index *line, int64_t level)
{
    int64_t slope = line->terms[0].coefficient, rise = level - line->constant;
    int64_t position =
        slope > 0 ? weft_ceil_divide(rise, slope) : weft_floor_divide(-rise, -slope) + 1;
    if (position <= 0 || position >= c->blocks->loop.extent)
        return;
    add_cut(c, weft_floor_divide(position, c->blocks->step));
    add_cut(c, weft_ceil_divide(position, c->blocks->step));
}

static void cut_for_index(cuts *c, const weft_index *index)
{
    uint64_t own = weft_bit((int)c->blocks->loop.position);
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++) {
        const weft_atom *atom = term->atom;
        const weft_index *line = atom->inner;
        if (!line || !(atom->variables & own))
            continue;
        if (line->count > 1 || line->terms[0].atom->inner) {
            cut_for_index(c, line);
        } else if (atom->kind == WEFT_ATOM_CLAMP && atom->high == atom->low + 1) {
            cut_at_level(c, line, atom->high);
        } else if (c->blocks->step == 1) {
            continue; /* a scalar clamp or modulus costs less than a copy of the loops inside */
        } else if (atom->kind == WEFT_ATOM_CLAMP) {
            cut_at_level(c, line, atom->low);
            cut_at_level(c, line, atom->high + 1);
        } else {
            int64_t first = weft_floor_divide(line->low, atom->divisor) + 1;
            int64_t last = weft_floor_divide(line->high, atom->divisor);
            for (int64_t wrap = first; last - first < MAX_WRAPS && wrap <= last; wrap++)
                cut_at_level(c, line, wrap * atom->divisor);
        }
    }
}

static void find_cuts(weft_scheduler *s, cuts *c)
{
    const weft_blocks *blocks = c->blocks;
    add_cut(c, 0);
    add_cut(c, blocks->loop.extent / blocks->step);
    add_cut(c, INT64_MAX);
    if (s->target->is_gpu || s->launch->work < LITTLE_WORK)
        return;
    cuts plain = *c;
    weft_values values = weft_values_in_order(s->arena, blocks->values.count, blocks->values.items);
    int64_t limit = MAX_COPIED_WEIGHT;
    WEFT_EACH (value, values) {
        if ((*value)->index)
            cut_for_index(c, (*value)->index);
        if ((*value)->kind == WEFT_IR_INDEX &&
            (*value)->variables == weft_bit((int)blocks->loop.position))
            limit = MAX_CHOSEN_WEIGHT;
    }
    int64_t weight = weft_values_weight(values);
    if (s->copies * (c->count - 1) * weight >
        (weight > MAX_COPIED_WEIGHT / 2 ? MAX_COPIED_WEIGHT : limit))
        *c = plain;
}

static void run_blocks(weft_scheduler *s, const weft_blocks *blocks, int64_t first, int64_t past,
                       weft_block_body *body, void *data)
{
    weft_pool *pool = s->pool;
    int step = blocks->step, count = (int)weft_least(step, blocks->loop.extent - first * step);
    const weft_index *begin = weft_index_divide(pool, blocks->loop.begin, step);
    const weft_index *end =
        weft_index_divide(pool, weft_index_affine(pool, blocks->loop.end, 1, step - 1), step);
    begin = weft_index_clamp(pool, begin, first, past);
    end = weft_index_clamp(pool, end, first, past);
    const weft_index *turns = weft_index_add_scaled(pool, end, -1, begin);
    if (turns->high <= 0)
        return;
    if (weft_index_is_constant(turns) && turns->constant <= weft_greatest(blocks->unroll, 1)) {
        for (int64_t turn = 0; turn < turns->constant; turn++)
            body(s, data, weft_index_affine(pool, begin, step, turn * step), count);
        return;
    }
    const weft_index *block = weft_build_loop(
        &s->builder, begin, end, weft_greatest(first, begin->low), weft_least(past, end->high) - 1);
    weft_build_unroll(&s->builder, blocks->unroll);
    body(s, data, weft_index_affine(pool, block, step, 0), count);
    weft_build_end(&s->builder);
}

void weft_for_blocks(weft_scheduler *s, const weft_blocks *blocks, weft_block_body *body,
                     void *data)
{
    cuts c = {.blocks = blocks};
    find_cuts(s, &c);
    int64_t copies = s->copies;
    s->copies *= c.count - 1;
    for (int k = 0; k + 1 < c.count; k++)
        run_blocks(s, blocks, c.at[k], c.at[k + 1], body, data);
    s->copies = copies;
}
