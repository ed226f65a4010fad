/* Cutting a nest into blocks. A task is one block of the nest's own loops. */
#include "interpret/make.h"

#include <math.h>

#include "interpret/maker.h"

enum {
    FEWEST_LANES = 32,
    LANES_AN_INSTRUCTION = 3, /* that a tape does in the time of one compiled vector instruction */
    FAR_STRIDE = 16,          /* in elements: each lane reads another cache line */
    SQUARE_SIDE = 32
};

/* Loops to open in order around some stores. */
typedef struct walk {
    weft_loops loops;
    weft_stores stores; /* none for the nest's own loops */
    weft_values roots;
    bool has_inner_loops;
    weft_windows windows[WEFT_MAX_LOOPS];
    int opened;
} walk;

static void open_loops(weft_maker *m, void *data, const weft_index *count);

/* A length that divides the loop spares the instructions for a short last window. */
static int64_t even_length(int64_t extent, int64_t most)
{
    for (int64_t length = most; length > most / 2; length--)
        if (extent % length == 0 && (length % 16 == 0 || most < WEFT_AMPLE_LANES))
            return length;
    return most;
}

static void move_loop(weft_loops *loops, int64_t from, int64_t to)
{
    weft_loop moved = loops->items[from];
    for (int64_t k = from; k < to; k++)
        loops->items[k] = loops->items[k + 1];
    loops->items[to] = moved;
}

static bool is_in_bounds(const weft_stores *stores, const weft_loop *loop)
{
    uint64_t variables = 0;
    WEFT_EACH (store, *stores)
        WEFT_EACH (own, *store->loops)
            variables |= own->begin->variables | own->end->variables;
    return variables & weft_bit((int)loop->position);
}

/* Gives the lanes to the innermost loops, after those that `wanted` leaves to the loops inside.
 * Unless `side` is 0, the innermost takes no more than that. */
static void choose_windows(weft_maker *m, walk *w, uint64_t shape, int64_t wanted, int64_t side)
{
    int64_t lanes = weft_maker_lanes(m, shape), own_lanes = 1;
    bool is_full = lanes >= WEFT_AMPLE_LANES && lanes * weft_loops_size(&w->loops) > m->block;
    for (int64_t k = w->loops.count - 1; k >= 0; k--) {
        const weft_loop *loop = &w->loops.items[k];
        weft_windows *windows = &w->windows[k];
        *windows = (weft_windows){loop, 1, .body = open_loops, w};
        if (is_full || is_in_bounds(&m->kernel->nest->stores, loop))
            continue;
        int64_t inside = weft_maker_wanted(m, w->roots, (int)loop->position);
        if (inside >= m->block)
            continue;
        wanted = weft_greatest(wanted, inside);
        int64_t room = weft_greatest(weft_maker_room(m, loop, shape, wanted * own_lanes), 1);
        bool is_side = side && k == w->loops.count - 1;
        windows->length = is_side ? weft_least(room, side) : room;
        windows->is_fixed = w->has_inner_loops || is_side;
        if (windows->is_fixed && !is_side && windows->length < weft_loop_length(loop))
            windows->length = even_length(loop->extent, windows->length);
        if (windows->length > 1)
            windows->axis = weft_maker_reserve(m);
        own_lanes *= windows->length;
        is_full = !is_side &&
                  (windows->length < weft_loop_length(loop) ||
                   !weft_index_is_constant(loop->begin) || lanes * own_lanes >= WEFT_AMPLE_LANES);
    }
}

static bool has_folds(weft_values roots)
{
    bool has = false;
    WEFT_EACH (root, roots)
        has |= (*root)->has_folds;
    return has;
}

/* One block of the nest's own loops: its folds, and then each group of stores. */
static void run_block(weft_maker *m)
{
    const weft_nest *nest = m->kernel->nest;
    if (nest->sweep) {
        weft_maker_sweep(m);
        return;
    }
    weft_store_groups groups = weft_stores_group(m->arena, nest->stores);
    WEFT_EACH (stores, groups) {
        walk w = {*stores->items[0].loops, *stores, .roots = weft_stores_roots(m->arena, *stores)};
        weft_values values = weft_stores_values(m->arena, *stores);
        WEFT_EACH (value, values)
            w.has_inner_loops |=
                (*value)->fold && (*value)->variables & weft_loops_variables(&w.loops);
        int variable_count = m->variable_count;
        choose_windows(m, &w, weft_maker_shape(m, weft_loops_variables(&nest->loops)), 1, 0);
        open_loops(m, &w, NULL);
        m->variable_count = variable_count;
    }
}

static void open_loops(weft_maker *m, void *data, const weft_index *count)
{
    (void)count;
    walk *w = data;
    weft_maker_run_folds(m, w->roots);
    if (w->opened < w->loops.count) {
        weft_maker_windows(m, &w->windows[w->opened++]);
        w->opened--;
    } else if (w->stores.count) {
        weft_maker_store(m, w->stores, NULL);
    } else {
        run_block(m);
    }
}

/* The lanes that the stores want, where their own loops run along memory. */
static int64_t wanted_by_stores(const weft_maker *m)
{
    const weft_nest *nest = m->kernel->nest;
    int64_t wanted = 1;
    WEFT_EACH (store, nest->stores) {
        if (!store->loops->count || !nest->loops.count)
            continue;
        const weft_loop *own = &store->loops->items[store->loops->count - 1];
        const weft_loop *shared = &nest->loops.items[nest->loops.count - 1];
        if (weft_index_slope(store->index, (int)own->position) <
            weft_index_slope(store->index, (int)shared->position))
            wanted = weft_greatest(wanted, weft_maker_row(m, weft_loop_length(own)));
    }
    return wanted;
}

/* Folds read more than they write, so the loop that their loads run along goes innermost.
 * Returns the most lanes that it should take, or 0 for any number. */
static int64_t follow_loads(weft_maker *m, walk *w)
{
    int64_t best = w->loops.count - 1;
    double least = INFINITY;
    for (int64_t k = 0; k < w->loops.count; k++) {
        const weft_loop *loop = &w->loops.items[k];
        double stride =
            weft_values_stride(m->arena, w->roots.count, w->roots.items, (int)loop->position);
        if (stride > 0 && stride <= least) {
            best = k;
            least = stride;
        }
    }
    move_loop(&w->loops, best, w->loops.count - 1);
    const weft_loop *last = &w->loops.items[w->loops.count - 1];
    return weft_maker_product_columns(m, last - 1, last);
}

/* Whether a load runs across the stores. The loop that it runs along then goes next to theirs. */
static bool find_transposition(weft_maker *m, walk *w)
{
    int64_t last = w->loops.count - 1;
    weft_values values = weft_stores_values(m->arena, m->kernel->nest->stores);
    WEFT_EACH (value, values) {
        const weft_index *index = (*value)->memory ? (*value)->index : NULL;
        if (!index || weft_index_slope(index, (int)w->loops.items[last].position) < FAR_STRIDE)
            continue;
        for (int64_t k = 0; k < last; k++) {
            double slope = weft_index_slope(index, (int)w->loops.items[k].position);
            if (slope > 0 && slope <= 2) {
                move_loop(&w->loops, k, last - 1);
                return true;
            }
        }
    }
    return false;
}

/* The last loop's windows change fastest from one task to the next. */
static void open_tasks(weft_maker *m, walk *w)
{
    m->tasks = 1;
    for (int64_t k = 0; k < w->loops.count; k++)
        m->tasks *= weft_ceil_divide(w->loops.items[k].extent, w->windows[k].length);
    if (m->tasks > 1) {
        m->body = m->task_body = WEFT_ALLOCATE(m->arena, weft_body, 1);
        m->body->depth = 1;
    }
    const weft_index *task = weft_maker_variable(m, &m->task, 0, m->tasks - 1);
    for (int64_t k = w->loops.count - 1; k >= 0; k--) {
        int64_t count = weft_ceil_divide(w->loops.items[k].extent, w->windows[k].length);
        weft_cell *word = weft_maker_word(m, weft_index_modulo(m->pool, task, count));
        w->windows[k].only = weft_maker_variable(m, word, 0, count - 1);
        task = weft_index_divide(m->pool, task, count);
    }
}

static const weft_tape *make(weft_arena *arena, const weft_kernel *kernel, int64_t block)
{
    const weft_nest *nest = kernel->nest;
    weft_pool pool = {.arena = arena};
    weft_maker m = {arena, &pool, kernel, block, .zero.is_word = true, .task.is_word = true};
    m.body = &m.opening;
    walk w = {nest->loops, .roots = weft_stores_roots(arena, nest->stores)};
    bool has_store_loops = false;
    int64_t side = 0;
    WEFT_EACH (store, nest->stores)
        has_store_loops |= store->loops->count > 0;
    w.has_inner_loops = has_store_loops || has_folds(w.roots);
    if (w.loops.count > 1 && !w.has_inner_loops)
        side = find_transposition(&m, &w) ? SQUARE_SIDE : 0;
    else if (w.loops.count > 1 && !has_store_loops)
        side = follow_loads(&m, &w);
    weft_maker_run_folds(&m, w.roots);
    choose_windows(&m, &w, 0, nest->sweep ? weft_maker_sweep_wanted(&m) : wanted_by_stores(&m),
                   side);
    open_tasks(&m, &w);
    open_loops(&m, &w, NULL);
    return weft_maker_assemble(&m);
}

const weft_tape *weft_tape_make(weft_arena *arena, const weft_kernel *kernel,
                                weft_tape_limits limits)
{
    for (int64_t block = limits.lanes;;) {
        const weft_tape *tape = make(arena, kernel, block);
        int64_t excess = weft_ceil_divide(tape->scratch_bytes, limits.scratch_bytes);
        if (excess <= 1 || block == FEWEST_LANES)
            return tape;
        block = weft_least(block, weft_power_of_two_above(tape->lanes));
        block = weft_greatest(block / weft_power_of_two_above(excess), FEWEST_LANES);
    }
}

weft_launch weft_tape_launch(const weft_tape *tape, const weft_kernel *kernel)
{
    const weft_launch *own = &kernel->launch;
    return (weft_launch){tape->tasks, .lanes = tape->lanes,
                         own->work * own->lanes / LANES_AN_INSTRUCTION, own->flops, own->bytes};
}

const char *weft_tape_obstacle(weft_arena *arena, const weft_kernel *kernel)
{
    weft_values values = kernel->nest ? weft_nest_values(arena, kernel->nest)
                                      : weft_block_calls(arena, kernel->body);
    WEFT_EACH (value, values)
        if ((*value)->callee)
            return weft_format(arena, "the source of %s()", (*value)->callee->name);
    return kernel->nest ? NULL : weft_format(arena, "the hand-built kernel '%s'", kernel->name);
}
