/* Running a loop of the nest a window at a time, and choosing how long a window may be. */
#include "interpret/maker.h"

/* A row this long fills the lanes well enough by itself. Shorter ones run side by side. */
enum { LONG_ROW = 160 };

/* A tree of many instructions is shared by this many rows, unless they are long enough to repay it.
 */
enum { SHARING_ROWS = 8, REPAYING_ROW = 4096 };

int64_t weft_maker_row(const weft_maker *m, int64_t length)
{
    return length >= LONG_ROW ? m->block : weft_least(weft_power_of_two_above(length), m->block);
}

/* All lanes take the same turns, so a variable in a loop's bounds leaves none to spare. */
static int64_t wanted_by(weft_maker *m, weft_map *seen, const weft_ir *value, uint64_t variables)
{
    if (!value->has_folds || !(value->variables & variables) || weft_map_find(seen, value))
        return 1;
    weft_map_put(m->arena, seen, value, value);
    int64_t wanted = 1;
    if (value->fold) {
        const weft_loop *loop = value->fold->loops.items;
        if ((loop->begin->variables | loop->end->variables) & variables)
            return m->block;
        if (value->fold->ways > 1)
            wanted = weft_maker_row(m, weft_loop_length(loop));
        if (value->fold->combiner->is_exact &&
            !weft_combiner_is_simple(value->fold->combiner, true) &&
            weft_loop_length(loop) < REPAYING_ROW)
            wanted = weft_least(wanted, m->block / SHARING_ROWS);
    }
    for (int k = 0; k < value->count; k++)
        wanted = weft_greatest(wanted, wanted_by(m, seen, value->operands[k], variables));
    return wanted;
}

int64_t weft_maker_wanted(weft_maker *m, weft_values roots, int position)
{
    int64_t wanted = 1;
    weft_map seen = {0};
    WEFT_EACH (root, roots)
        wanted = weft_greatest(wanted, wanted_by(m, &seen, *root, weft_bit(position)));
    return wanted;
}

static const weft_index *loop_count(weft_maker *m, const weft_loop *loop)
{
    const weft_index *count = weft_index_add_scaled(m->pool, loop->end, -1, loop->begin);
    return weft_index_clamp(m->pool, weft_maker_bound(m, count), 0, weft_loop_length(loop));
}

int64_t weft_maker_room(weft_maker *m, const weft_loop *loop, uint64_t shape, int64_t wanted)
{
    const weft_index *count = loop_count(m, loop);
    if (!weft_index_is_constant(weft_maker_count(m, shape)) ||
        (wanted > 1 && !weft_index_is_constant(count)))
        return 1;
    return weft_clamp(m->block / weft_maker_lanes(m, shape) / wanted, 1,
                      weft_greatest(count->high, 1));
}

/* One window, of `count` positions from `base`. */
static void enter(weft_maker *m, const weft_windows *w, const weft_index *base,
                  const weft_index *count)
{
    const weft_index **binding = &m->bindings[w->loop->position], *hidden = *binding;
    int64_t length = weft_least(w->length, count->high);
    if (length > 1) {
        m->variables[w->axis] = (weft_variable){.length = length, .in_use = count};
        m->axes |= weft_bit(w->axis);
        base = weft_index_add(m->pool, base, weft_index_axis(m->pool, w->axis, length));
    }
    *binding = base;
    w->body(m, w->data, length > 1 ? count : weft_index_constant(m->pool, 1));
    *binding = hidden;
}

static void enter_window(weft_maker *m, const weft_windows *w, const weft_index *window,
                         const weft_index *count)
{
    const weft_index *begin = weft_maker_bound(m, w->loop->begin);
    const weft_index *rest = weft_index_add_scaled(m->pool, count, -w->length, window);
    enter(m, w, weft_index_add_scaled(m->pool, begin, w->length, window),
          weft_index_clamp(m->pool, rest, 1, w->length));
}

/* Runs a task's window if it is a whole one, or else the short last one. Each has a variable of its
 * own, so that nothing which depends on the window is hoisted out from under its guard. */
static void enter_either(weft_maker *m, const weft_windows *w, int64_t count)
{
    weft_pool *pool = m->pool;
    int64_t whole = count / w->length;
    const weft_index *is_last = weft_index_at_least(pool, w->only, whole);
    weft_cell *word = weft_maker_word(m, w->only);
    for (int last = 0; last < 2; last++) {
        weft_maker_open(m, last ? is_last : weft_index_affine(pool, is_last, -1, 1), 1);
        const weft_index *window =
            weft_maker_variable(m, word, last ? whole - 1 : 0, weft_greatest(whole - !last, 1));
        enter(m, w, weft_index_affine(pool, window, w->length, 0),
              weft_index_constant(pool, last ? count % w->length : w->length));
        weft_maker_close(m);
    }
}

void weft_maker_windows(weft_maker *m, const weft_windows *w)
{
    weft_pool *pool = m->pool;
    const weft_index *count = loop_count(m, w->loop);
    int64_t rest = w->is_fixed && weft_index_is_constant(count) && count->constant > w->length
                       ? count->constant % w->length
                       : 0;
    if (w->only && rest) {
        enter_either(m, w, count->constant);
    } else if (w->only || count->high <= w->length) {
        enter_window(m, w, w->only ? w->only : weft_index_constant(pool, 0), count);
    } else {
        count = weft_index_affine(pool, count, 1, -rest);
        const weft_index *turns =
            weft_index_divide(pool, weft_index_affine(pool, count, 1, w->length - 1), w->length);
        enter_window(m, w, weft_maker_open(m, turns, turns->high), count);
        weft_maker_close(m);
        if (rest)
            enter(m, w, weft_index_add(pool, weft_maker_bound(m, w->loop->begin), count),
                  weft_index_constant(pool, rest));
    }
}
