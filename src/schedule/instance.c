/* Instances: a nest's values under the present bindings, each computed once for as long as its
 * block stays open. */
#include "schedule/scheduler.h"

enum { CONDITION_DEPTH = 8 }; /* of ops in a condition that is worth trying to fold */

typedef struct instance {
    const weft_block *block;
    const weft_ir *members[];
} instance;

const weft_index *weft_bound(weft_scheduler *s, const weft_index *index)
{
    WEFT_CHECK(s->arena, !(index->variables & ~weft_bound_variables(s)));
    return weft_index_substitute(s->pool, index, s->bindings);
}

uint64_t weft_bound_variables(const weft_scheduler *s)
{
    uint64_t variables = 0;
    for (int position = 0; position < WEFT_MAX_VARIABLES; position++)
        variables |= s->bindings[position] ? weft_bit(position) : 0;
    return variables;
}

void weft_bind_variable(weft_scheduler *s, int position, const weft_index *base, int count)
{
    if (count) {
        WEFT_CHECK(s->arena, s->lane_position < 0 || s->lane_position == position);
        s->lane_position = position;
        s->lane_count = count;
        base = weft_index_add(s->pool, base, weft_index_axis(s->pool, WEFT_LANE_POSITION, count));
    }
    s->bindings[position] = base;
}

void weft_unbind_variable(weft_scheduler *s, int position)
{
    s->bindings[position] = NULL;
    if (s->lane_position == position)
        s->lane_position = -1;
}

/* While a fold hides the variable that has the lanes, its position is recorded as this much more.
 */
enum { HIDDEN = WEFT_MAX_VARIABLES };

bool weft_is_in_lanes(const weft_scheduler *s, const weft_ir *value)
{
    return s->lane_position >= 0 && s->lane_position < HIDDEN &&
           value->variables & weft_bit(s->lane_position);
}

const weft_index *weft_hide(weft_scheduler *s, int position)
{
    WEFT_EACH (stash, s->stashes)
        stash->hidden += (stash->fixed & weft_bit(position)) != 0;
    if (s->lane_position >= 0 && s->lane_position % HIDDEN == position)
        s->lane_position += HIDDEN;
    const weft_index *binding = s->bindings[position];
    s->bindings[position] = NULL;
    return binding;
}

void weft_reveal(weft_scheduler *s, int position, const weft_index *binding)
{
    WEFT_EACH (stash, s->stashes)
        stash->hidden -= stash->hidden && (stash->fixed & weft_bit(position));
    if (s->lane_position >= HIDDEN && s->lane_position % HIDDEN == position)
        s->lane_position -= HIDDEN;
    s->bindings[position] = binding;
}

/* A binding to one lane looks like a scalar one, but its instances may be vectors. */
static instance **place_of(weft_scheduler *s, const weft_ir *value)
{
    const void *key[2 + WEFT_MAX_VARIABLES] = {value, weft_is_in_lanes(s, value) ? s : NULL};
    size_t count = 2;
    for (uint64_t rest = value->variables; rest; rest &= rest - 1)
        key[count++] = s->bindings[__builtin_ctzll(rest)];
    return (instance **)weft_map_at(s->arena, &s->instances, key, count * sizeof *key);
}

static const instance *find_instance(weft_scheduler *s, const weft_ir *value)
{
    const instance *known = *place_of(s, value);
    return known && !known->block->is_closed ? known : NULL;
}

static void record(weft_scheduler *s, const weft_ir *value, int count,
                   const weft_ir *const *members)
{
    instance *made = weft_allocate(s->arena, 1, sizeof *made + (size_t)count * sizeof(void *));
    made->block = s->builder.block;
    for (int k = 0; k < count; k++)
        made->members[k] = members[k];
    *place_of(s, value) = made;
}

void weft_record_instance(weft_scheduler *s, const weft_ir *value, const weft_ir *made)
{
    record(s, value, 1, &made);
}

void weft_record_fold(weft_scheduler *s, const weft_ir *fold, const weft_ir *const *members)
{
    record(s, fold, fold->fold->combiner->count, members);
}

static const weft_stash *find_stash(const weft_scheduler *s, const weft_ir *value)
{
    WEFT_EACH (stash, s->stashes)
        if (stash->value == value && !stash->hidden)
            return stash;
    return NULL;
}

static const weft_stash *readable_stash(const weft_scheduler *s, const weft_ir *value)
{
    const weft_stash *stash = find_stash(s, value);
    return stash && stash->position == s->lane_position ? stash : NULL;
}

const weft_index *weft_first_lane(weft_scheduler *s, const weft_index *index)
{
    const weft_index *values[WEFT_MAX_VARIABLES] = {[WEFT_LANE_POSITION] =
                                                        weft_index_constant(s->pool, 0)};
    return weft_index_substitute(s->pool, index, values);
}

const weft_index *weft_stash_slot(weft_scheduler *s, const weft_stash *stash)
{
    return weft_first_lane(s, weft_bound(s, stash->slot));
}

static const weft_ir *member_of(weft_scheduler *s, const weft_ir *fold, int member)
{
    const weft_stash *stash = readable_stash(s, fold);
    if (stash)
        return weft_ir_load(&s->builder, stash->memories[member], weft_stash_slot(s, stash));
    if (!find_instance(s, fold))
        s->run_folds(s, (weft_values){&fold, 1, 1});
    return find_instance(s, fold)->members[member];
}

static const instance *call_once(weft_scheduler *s, const weft_ir *call)
{
    if (!find_instance(s, call))
        record(s, call, call->callee->output_total, weft_call_in_lanes(s, call));
    return find_instance(s, call);
}

static const weft_ir *compute_op(weft_scheduler *s, const weft_ir *value)
{
    const weft_ir *operands[3] = {weft_instance(s, value->operands[0])};
    if (value->op == WEFT_OP_SELECT && operands[0]->kind == WEFT_IR_CONSTANT)
        return weft_instance(s, value->operands[operands[0]->constant.integer ? 1 : 2]);
    for (int k = 1; k < value->count; k++)
        operands[k] = weft_instance(s, value->operands[k]);
    return weft_ir_op_like(&s->builder, value, operands);
}

static const weft_ir *compute(weft_scheduler *s, const weft_ir *value)
{
    const weft_stash *stash = readable_stash(s, value);
    if (stash)
        return weft_ir_load(&s->builder, stash->memories[0], weft_stash_slot(s, stash));
    switch (value->kind) {
    case WEFT_IR_INDEX: return weft_index_in_lanes(s, value->type, weft_bound(s, value->index));
    case WEFT_IR_LOAD: return weft_load_in_lanes(s, value->memory, weft_bound(s, value->index));
    case WEFT_IR_GATHER:
        return weft_gather_in_lanes(s, value->memory, weft_bound(s, value->index),
                                    weft_instance(s, value->operands[0]));
    case WEFT_IR_OP: return compute_op(s, value);
    case WEFT_IR_RESULT: return call_once(s, value->operands[0])->members[value->number];
    case WEFT_IR_MEMBER: return member_of(s, value->operands[0], value->number);
    default: return weft_ir_constant(&s->builder, value->type, value->constant);
    }
}

const weft_ir *weft_instance(weft_scheduler *s, const weft_ir *value)
{
    const instance *known = value->callee ? call_once(s, value) : find_instance(s, value);
    if (known)
        return known->members[0];
    const weft_ir *made = compute(s, value);
    record(s, value, 1, &made);
    return made;
}

static bool is_positional(const weft_ir *value, int depth)
{
    bool is = depth && (value->kind == WEFT_IR_OP || value->kind <= WEFT_IR_INDEX);
    for (int k = 0; is && k < value->count; k++)
        is = is_positional(value->operands[k], depth - 1);
    return is;
}

/* The branch that a SELECT on the position is sure to take here, or NULL. */
static const weft_ir *chosen_branch(weft_scheduler *s, const weft_ir *value, uint64_t bound)
{
    if (value->kind != WEFT_IR_OP || value->op != WEFT_OP_SELECT ||
        value->operands[0]->variables & ~bound ||
        !is_positional(value->operands[0], CONDITION_DEPTH))
        return NULL;
    const weft_ir *condition = weft_instance(s, value->operands[0]);
    return condition->kind == WEFT_IR_CONSTANT
               ? value->operands[condition->constant.integer ? 1 : 2]
               : NULL;
}

/* A walk that collects the outermost values, or folds, that some variables decide. */
typedef struct search {
    weft_scheduler *s;
    bool wants_folds;
    weft_map seen;
    weft_values found;
} search;

static void search_in(search *q, const weft_ir *value, uint64_t variables)
{
    weft_scheduler *s = q->s;
    const uint64_t key[] = {(uintptr_t)value, variables};
    void **seen = weft_map_at(s->arena, &q->seen, key, sizeof key);
    if (*seen || (q->wants_folds && !value->has_folds))
        return;
    *seen = q;
    uint64_t bound = variables & weft_bound_variables(s);
    bool is_decided = !(value->variables & ~variables);
    if (!(value->variables & ~bound) && find_instance(s, value))
        return;
    if (is_decided && (!q->wants_folds || value->fold)) {
        if (!value->fold || !find_stash(s, value))
            WEFT_PUSH(s->arena, q->found, value);
        return;
    }
    if (value->fold)
        variables &= ~weft_loops_variables(&value->fold->loops);
    const weft_ir *branch = chosen_branch(s, value, bound);
    for (int k = 0; k < (branch ? 1 : value->count); k++)
        search_in(q, branch ? branch : value->operands[k], variables);
}

static weft_values find_decided(weft_scheduler *s, weft_values roots, uint64_t variables,
                                bool wants_folds)
{
    search q = {s, .wants_folds = wants_folds};
    WEFT_EACH (root, roots)
        search_in(&q, *root, variables);
    return q.found;
}

/* The ready folds that none of the others must wait for, or else those that they wait for. */
static weft_values innermost_ready_folds(weft_scheduler *s, weft_values roots, uint64_t variables)
{
    weft_values folds = find_decided(s, roots, variables, true);
    for (;;) {
        search q = {s, .wants_folds = true};
        WEFT_EACH (fold, folds)
            for (int k = 0; k < (*fold)->count; k++)
                search_in(&q, (*fold)->operands[k],
                          variables & ~weft_loops_variables(&(*fold)->fold->loops));
        if (!q.found.count)
            return folds;
        folds = q.found;
    }
}

static bool can_share_loop(const weft_scheduler *s, const weft_ir *a, const weft_ir *b)
{
    uint64_t unbound = ~weft_bound_variables(s);
    return a->fold->ways == b->fold->ways && weft_loops_equal(&a->fold->loops, &b->fold->loops) &&
           (a->variables & unbound) == (b->variables & unbound);
}

weft_values weft_next_folds(weft_scheduler *s, weft_values roots, uint64_t variables)
{
    weft_values ready = innermost_ready_folds(s, roots, variables), group = {0};
    weft_map taken = {0};
    WEFT_EACH (fold, ready) {
        if (can_share_loop(s, ready.items[0], *fold) && !weft_map_find(&taken, *fold))
            WEFT_PUSH(s->arena, group, *fold);
        weft_map_put(s->arena, &taken, *fold, *fold);
    }
    return group;
}

/* The ops that computing a value is sure to need, without those too cheap to compute ahead. */
static void collect_ops(weft_scheduler *s, weft_map *seen, const weft_ir *value, weft_values *ops)
{
    if (value->kind != WEFT_IR_OP || weft_map_find(seen, value) || find_instance(s, value) ||
        readable_stash(s, value))
        return;
    weft_map_put(s->arena, seen, value, value);
    const weft_ir *branch = chosen_branch(s, value, weft_bound_variables(s));
    for (int k = 0; k < (branch ? 1 : value->count); k++)
        collect_ops(s, seen, branch ? branch : value->operands[k], ops);
    if (value->count > 1)
        WEFT_PUSH(s->arena, *ops, value);
}

void weft_hoist(weft_scheduler *s, weft_values roots)
{
    uint64_t bound = weft_bound_variables(s);
    for (weft_values folds; (folds = weft_next_folds(s, roots, bound)).count;)
        s->run_folds(s, folds);
    weft_values decided = find_decided(s, roots, bound, false);
    weft_values ops = {0};
    weft_map seen = {0};
    WEFT_EACH (value, decided)
        collect_ops(s, &seen, *value, &ops);
    weft_values_sort_by_rank(ops);
    WEFT_EACH (value, ops)
        weft_instance(s, *value);
    WEFT_EACH (value, decided)
        weft_instance(s, *value);
}
