/* Folds. The operands of many turns are computed at once, and then taken in a turn at a time. */
#include "interpret/maker.h"

/* Where the order cannot matter: the lanes of accumulators that hide the latency of one op, and
 * those that repay the instructions of a longer step. */
enum { SIMPLE_LANES = 64, GENERAL_LANES = 256 };

typedef struct combination {
    weft_maker *m;
    const weft_combining *how;
    const weft_strip *state, *more;
    weft_map done;
} combination;

static const weft_ir *const *expressions(const weft_combining *how)
{
    return how->merges ? how->combiner->merge : how->combiner->step;
}

static weft_strip fresh_strip(const combination *c, weft_type type)
{
    return weft_maker_strip(c->m, c->m->body, type, c->how->lanes);
}

static weft_strip strip_of(combination *c, const weft_ir *value);

static void apply(combination *c, const weft_ir *value, weft_strip result, bool may_overrun)
{
    weft_strip strips[4] = {result};
    for (int k = 0; k < value->count; k++)
        strips[k + 1] = strip_of(c, value->operands[k]);
    weft_maker_add(c->m, c->m->body, WEFT_TAPE_OP, value->op, c->how->count, value->count, strips)
        ->instruction.may_overrun = may_overrun;
}

static weft_strip strip_of(combination *c, const weft_ir *value)
{
    int members = c->how->combiner->count;
    if (value->kind == WEFT_IR_PARAMETER)
        return value->number < members ? c->state[value->number] : c->more[value->number - members];
    if (value->kind == WEFT_IR_CONSTANT)
        return (weft_strip){.tile = weft_maker_constant(c->m, value->type, value->constant)};
    weft_strip *made = weft_map_find(&c->done, value);
    if (made)
        return *made;
    made = WEFT_ALLOCATE(c->m->arena, weft_strip, 1);
    if (value->op == WEFT_OP_BITCAST) {
        *made = strip_of(c, value->operands[0]);
        made->tile.type = value->type;
    } else {
        apply(c, value, *made = fresh_strip(c, value->type), true);
    }
    weft_map_put(c->m->arena, &c->done, value, made);
    return *made;
}

/* Whether a member's last op can write its result itself, when the others may have written theirs.
 */
static bool can_write_result(combination *c, int member, const weft_strip *results)
{
    const weft_ir *value = expressions(c->how)[member];
    bool can = value->kind == WEFT_IR_OP && value->op != WEFT_OP_BITCAST;
    for (int k = 0; can && k < value->count; k++) {
        const weft_cell *read = strip_of(c, value->operands[k]).tile.cell;
        for (int other = 0; other < member; other++)
            can &= read != results[other].tile.cell;
    }
    return can;
}

void weft_maker_combine(weft_maker *m, const weft_combining *how, const weft_strip *results,
                        const weft_strip *state, const weft_strip *more)
{
    combination c = {m, how, state, .more = more};
    weft_strip held[WEFT_MAX_MEMBERS] = {0};
    for (int k = 0; k < how->combiner->count; k++) {
        if (can_write_result(&c, k, results))
            continue;
        held[k] = fresh_strip(&c, results[k].tile.type);
        weft_maker_copy(m, m->body, how->count, held[k], strip_of(&c, expressions(how)[k]));
    }
    for (int k = 0; k < how->combiner->count; k++) {
        if (held[k].tile.cell)
            weft_maker_copy(m, m->body, how->count, results[k], held[k]);
        else
            apply(&c, expressions(how)[k], results[k], !how->keeps_rest);
    }
}

/* Whether a member takes in operands by one op that a FOLD has. Writes which operands. */
static bool is_simple(const weft_combining *how, int member, int taken[2])
{
    const weft_ir *value = expressions(how)[member];
    weft_op op = value->op;
    if (value->kind != WEFT_IR_OP ||
        (op != WEFT_OP_ADD && op != WEFT_OP_MUL && op != WEFT_OP_MIN && op != WEFT_OP_MAX &&
         op != WEFT_OP_AND && op != WEFT_OP_OR && op != WEFT_OP_FMA))
        return false;
    int found = 0;
    for (int k = 0; k < value->count; k++) {
        const weft_ir *operand = value->operands[k];
        if (operand->kind != WEFT_IR_PARAMETER)
            return false;
        if (operand->number >= how->combiner->count && k < 2)
            taken[found++] = operand->number - how->combiner->count;
        else if (operand->number != member)
            return false;
    }
    return found == value->count - 1;
}

bool weft_combiner_is_simple(const weft_combiner *combiner, bool merges)
{
    bool is = true;
    for (int k = 0; k < combiner->count; k++)
        is &= is_simple(&(weft_combining){combiner, .merges = merges}, k, (int[2]){0});
    return is;
}

static void advance_all(weft_maker *m, const weft_strip *strips, const weft_index *lanes,
                        weft_strip *advanced)
{
    for (int k = 0; k < WEFT_MAX_MEMBERS && strips[k].tile.index; k++)
        advanced[k] = weft_strip_advance(m, strips[k], lanes);
}

static void accumulate_at_once(weft_maker *m, const weft_combining *how, const weft_strip *state,
                               const weft_strip *more, const weft_index *turns,
                               const weft_strip *trail)
{
    weft_cell *word = weft_maker_word(m, turns);
    for (int k = 0; k < how->combiner->count; k++) {
        const weft_ir *step = expressions(how)[k];
        int taken[2] = {0};
        is_simple(how, k, taken);
        weft_strip strips[] = {trail ? trail[k] : state[k], state[k], more[taken[0]],
                               more[taken[1]]};
        weft_maker_add(m, m->body, trail ? WEFT_TAPE_SCAN : WEFT_TAPE_FOLD, step->op, how->count,
                       step->count, strips)
            ->turns = word;
        if (!trail)
            continue;
        const weft_index *last = weft_index_affine(m->pool, turns, how->lanes, -how->lanes);
        weft_maker_copy(m, m->body, how->count, state[k], weft_strip_advance(m, trail[k], last));
    }
}

void weft_maker_accumulate(weft_maker *m, const weft_combining *how, const weft_strip *state,
                           const weft_strip *more, const weft_index *turns, const weft_strip *trail)
{
    if (turns->high > 1 && weft_combiner_is_simple(how->combiner, how->merges)) {
        accumulate_at_once(m, how, state, more, turns, trail);
        return;
    }
    bool loops = turns->low != 1 || turns->high != 1;
    const weft_index *turn =
        loops ? weft_maker_open(m, turns, turns->high) : weft_index_constant(m->pool, 0);
    const weft_index *first = weft_index_affine(m->pool, turn, how->lanes, 0);
    weft_strip taken[WEFT_MAX_MEMBERS];
    advance_all(m, more, first, taken);
    weft_maker_combine(m, how, state, state, taken);
    for (int k = 0; trail && k < how->combiner->count; k++)
        weft_maker_copy(m, m->body, how->count, weft_strip_advance(m, trail[k], first), state[k]);
    if (loops)
        weft_maker_close(m);
}

typedef struct folder {
    weft_values folds, operands;
    uint64_t shape; /* of the results */
    int64_t ways;
    weft_strip (*states)[WEFT_MAX_MEMBERS];
} folder;

/* The step of one of the folds, on some of the ways. */
static weft_combining step_of(weft_maker *m, const folder *f, int fold, const weft_index *ways)
{
    const weft_fold *own = f->folds.items[fold]->fold;
    int64_t lanes = weft_maker_lanes(m, f->shape);
    return (weft_combining){own->combiner, own->merges, f->ways * lanes,
                            .count = f->ways == 1 ? weft_maker_count(m, f->shape)
                                                  : weft_index_affine(m->pool, ways, lanes, 0)};
}

static void fold_window(weft_maker *m, void *data, const weft_index *count)
{
    const folder *f = data;
    weft_pool *pool = m->pool;
    int position = (int)f->folds.items[0]->fold->loops.items[0].position;
    uint64_t shape = f->shape | weft_maker_shape(m, weft_bit(position));
    const weft_index *turns = weft_index_divide(pool, count, f->ways);
    const weft_index *rest = weft_index_modulo(pool, count, f->ways);
    weft_maker_compute(m, f->operands);
    for (int k = 0; k < f->folds.count; k++) {
        const weft_ir *fold = f->folds.items[k];
        weft_strip more[WEFT_MAX_MEMBERS] = {0};
        for (int j = 0; j < fold->count; j++)
            more[j] = weft_tile_fetch(m, weft_maker_value(m, fold->operands[j]), shape);
        weft_combining how = step_of(m, f, k, weft_index_constant(pool, f->ways));
        if (turns->high)
            weft_maker_accumulate(m, &how, f->states[k], more, turns, NULL);
        if (!rest->high)
            continue;
        advance_all(m, more, weft_index_affine(pool, turns, how.lanes, 0), more);
        how = step_of(m, f, k, rest);
        how.keeps_rest = true;
        weft_maker_combine(m, &how, f->states[k], f->states[k], more);
    }
}

static int64_t choose_ways(weft_maker *m, const folder *f, int64_t room)
{
    int64_t lanes = SIMPLE_LANES;
    WEFT_EACH (each, f->folds) {
        const weft_fold *fold = (*each)->fold;
        if (!fold->combiner->is_exact)
            return fold->ways;
        if (!weft_combiner_is_simple(fold->combiner, fold->merges))
            lanes = GENERAL_LANES;
    }
    return weft_power_of_two_below(weft_least(lanes / weft_maker_lanes(m, f->shape), room / 2));
}

static void start_states(weft_maker *m, folder *f)
{
    f->states = weft_allocate(m->arena, (size_t)f->folds.count, sizeof *f->states);
    for (int k = 0; k < f->folds.count; k++) {
        weft_combining how = step_of(m, f, k, weft_index_constant(m->pool, f->ways));
        for (int j = 0; j < how.combiner->count; j++) {
            weft_strip identity = {.tile = weft_maker_value(m, how.combiner->identity[j])};
            f->states[k][j] = weft_maker_strip(m, m->body, identity.tile.type, how.lanes);
            weft_maker_copy(m, m->body, how.count, f->states[k][j], identity);
        }
    }
}

static void finish_state(weft_maker *m, const folder *f, int fold)
{
    const weft_strip *state = f->states[fold];
    for (int64_t half = f->ways / 2; half; half /= 2) {
        weft_combining how = step_of(m, f, fold, weft_index_constant(m->pool, half));
        how.merges = true;
        weft_strip upper[WEFT_MAX_MEMBERS];
        advance_all(m, state, how.count, upper);
        weft_maker_combine(m, &how, state, state, upper);
    }
    weft_tile members[WEFT_MAX_MEMBERS];
    int count = f->folds.items[fold]->fold->combiner->count;
    for (int k = 0; k < count; k++)
        members[k] = weft_strip_tile(m, state[k], f->shape);
    weft_maker_record(m, f->folds.items[fold], count, members);
}

void weft_maker_fold(weft_maker *m, weft_values folds)
{
    folder f = {folds, .shape = weft_maker_shape(m, folds.items[0]->variables)};
    const weft_loop *loop = folds.items[0]->fold->loops.items;
    weft_windows windows = {loop, .axis = weft_maker_reserve(m), .body = fold_window, &f};
    WEFT_EACH (fold, folds) {
        for (int k = 0; k < (*fold)->count; k++) {
            WEFT_PUSH(m->arena, f.operands, (*fold)->operands[k]);
            windows.is_fixed |= (*fold)->operands[k]->has_folds;
        }
    }
    int64_t room =
        weft_maker_room(m, loop, f.shape, weft_maker_wanted(m, f.operands, (int)loop->position));
    f.ways = choose_ways(m, &f, room);
    if (room == weft_loop_length(loop))
        windows.length = room;
    else
        windows.length = weft_greatest(room / f.ways, 1) * f.ways;
    if (f.ways == 1 && weft_maker_lanes(m, f.shape) >= WEFT_AMPLE_LANES)
        windows.length = 1;
    WEFT_CHECK(m->arena, f.ways == 1 || weft_index_is_constant(weft_maker_count(m, f.shape)));
    start_states(m, &f);
    weft_maker_windows(m, &windows);
    m->variable_count = windows.axis;
    for (int k = 0; k < folds.count; k++)
        finish_state(m, &f, k);
}
