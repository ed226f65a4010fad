/* Walks over values that count, measure and collect. */
#include "kernel/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"

typedef struct walk {
    weft_arena *arena;
    weft_map seen;
    weft_values order;
    uint64_t needed; /* if not 0, only values that depend on one of these variables */
} walk;

static void visit(walk *w, const weft_ir *value)
{
    if ((w->needed && !(value->variables & w->needed)) || weft_map_find(&w->seen, value))
        return;
    weft_map_put(w->arena, &w->seen, value, value);
    for (int k = 0; k < value->count; k++)
        visit(w, value->operands[k]);
    WEFT_PUSH(w->arena, w->order, value);
}

weft_values weft_values_in_order(weft_arena *arena, int count, const weft_ir *const *roots)
{
    walk w = {.arena = arena};
    for (int k = 0; k < count; k++)
        visit(&w, roots[k]);
    return w.order;
}

weft_values weft_stores_roots(weft_arena *arena, weft_stores stores)
{
    weft_values roots = {0};
    WEFT_EACH (store, stores)
        WEFT_PUSH(arena, roots, store->value);
    return roots;
}

weft_values weft_stores_values(weft_arena *arena, weft_stores stores)
{
    weft_values roots = weft_stores_roots(arena, stores);
    return weft_values_in_order(arena, roots.count, roots.items);
}

weft_values weft_nest_values(weft_arena *arena, const weft_nest *nest)
{
    weft_values roots = weft_stores_roots(arena, nest->stores);
    const weft_sweep *sweep = nest->sweep;
    for (int k = 0; sweep && sweep->combiner && k < sweep->combiner->count; k++)
        WEFT_PUSH(arena, roots, sweep->start[k]);
    if (sweep && sweep->offset) {
        WEFT_PUSH(arena, roots, sweep->offset);
        WEFT_PUSH(arena, roots, sweep->condition);
    }
    return weft_values_in_order(arena, roots.count, roots.items);
}

static int compare_ranks(const void *left, const void *right)
{
    const weft_ir *a = *(const weft_ir *const *)left, *b = *(const weft_ir *const *)right;
    return a->rank != b->rank ? a->rank - b->rank : a->serial - b->serial;
}

void weft_values_sort_by_rank(weft_values values)
{
    if (values.count)
        qsort((void *)values.items, (size_t)values.count, sizeof *values.items, compare_ranks);
}

weft_store_groups weft_stores_group(weft_arena *arena, weft_stores stores)
{
    weft_store_groups groups = {0};
    for (int has_loops = 0; has_loops < 2; has_loops++) {
        WEFT_EACH (store, stores) {
            if ((store->loops->count > 0) != has_loops)
                continue;
            int at = 0;
            while (at < groups.count && groups.items[at].items[0].loops != store->loops)
                at++;
            if (at == groups.count)
                WEFT_PUSH(arena, groups, (weft_stores){0});
            WEFT_PUSH(arena, groups.items[at], *store);
        }
    }
    return groups;
}

weft_values weft_block_calls(weft_arena *arena, const weft_block *block)
{
    weft_values calls = {0};
    WEFT_EACH (statement, block->statements) {
        if (statement->kind == WEFT_STATEMENT_DEFINE && statement->value->callee)
            WEFT_PUSH(arena, calls, statement->value);
        weft_values inner =
            statement->body ? weft_block_calls(arena, statement->body) : (weft_values){0};
        WEFT_EACH (call, inner)
            WEFT_PUSH(arena, calls, *call);
    }
    return calls;
}

int weft_op_weight(weft_op op)
{
    return op >= WEFT_OP_FLOOR_DIVIDE ? weft_ops[op].cost : 1;
}

int64_t weft_values_weight(weft_values values)
{
    int64_t weight = 0;
    WEFT_EACH (value, values)
        weight += (*value)->kind == WEFT_IR_OP ? weft_op_weight((*value)->op)
                  : (*value)->callee           ? (*value)->callee->cost
                                               : (*value)->kind != WEFT_IR_CONSTANT;
    return weight;
}

double weft_values_stride(weft_arena *arena, int count, const weft_ir *const *roots, int position)
{
    walk w = {.arena = arena, .needed = weft_bit(position)};
    for (int k = 0; k < count; k++)
        visit(&w, roots[k]);
    double stride = 0;
    WEFT_EACH (value, w.order)
        if ((*value)->memory)
            stride = fmax(stride, weft_index_slope((*value)->index, position));
    return stride;
}

bool weft_values_hold_wide_fold(weft_arena *arena, int count, const weft_ir *const *roots,
                                uint64_t variables)
{
    walk w = {.arena = arena, .needed = variables};
    for (int k = 0; variables && k < count; k++)
        visit(&w, roots[k]);
    WEFT_EACH (each, w.order) {
        const weft_ir *value = *each;
        if (value->fold && (value->fold->ways > 1 ||
                            weft_values_hold_wide_fold(arena, value->count, value->operands,
                                                       weft_loops_variables(&value->fold->loops))))
            return true;
    }
    return false;
}

int64_t weft_loop_length(const weft_loop *loop)
{
    return weft_index_is_constant(loop->begin) ? loop->extent : weft_index_multiple(loop->begin);
}

bool weft_loops_equal(const weft_loops *a, const weft_loops *b)
{
    return a->count == b->count &&
           !memcmp(a->items, b->items, (size_t)a->count * sizeof(weft_loop));
}

int64_t weft_loops_size(const weft_loops *loops)
{
    int64_t size = 1;
    WEFT_EACH (loop, *loops)
        size *= loop->extent;
    return size;
}

uint64_t weft_loops_variables(const weft_loops *loops)
{
    uint64_t variables = 0;
    WEFT_EACH (loop, *loops)
        variables |= weft_bit((int)loop->position);
    return variables;
}

static void add_parameter(weft_arena *arena, weft_parameters *parameters, const weft_memory *memory,
                          weft_access access)
{
    WEFT_EACH (parameter, *parameters) {
        if (parameter->memory == memory) {
            parameter->access |= access;
            return;
        }
    }
    WEFT_PUSH(arena, *parameters, (weft_parameter){memory, access});
}

weft_parameters weft_nest_parameters(weft_arena *arena, const weft_nest *nest)
{
    weft_parameters parameters = {0};
    weft_values values = weft_nest_values(arena, nest);
    bool merges = nest->sweep && nest->sweep->offset && nest->sweep->merge != WEFT_OP_COUNT;
    WEFT_EACH (value, values)
        if ((*value)->memory)
            add_parameter(arena, &parameters, (*value)->memory, WEFT_READ);
    WEFT_EACH (store, nest->stores)
        add_parameter(arena, &parameters, store->memory, merges ? WEFT_READ_WRITE : WEFT_WRITE);
    return parameters;
}

typedef struct tally {
    weft_arena *arena;
    weft_launch *launch;
    weft_map seen, touched; /* from memory to the elements counted so far */
    double extents[WEFT_MAX_VARIABLES];
} tally;

static double points(const tally *t, uint64_t variables)
{
    double count = 1;
    for (; variables; variables &= variables - 1)
        count *= t->extents[__builtin_ctzll(variables)];
    return count;
}

static void count_access(tally *t, const weft_memory *memory, uint64_t variables)
{
    double *touched = weft_map_find(&t->touched, memory), count = points(t, variables);
    if (!touched) {
        touched = WEFT_ALLOCATE(t->arena, double, 1);
        weft_map_put(t->arena, &t->touched, memory, touched);
    }
    double fresh = fmin(count, (double)(memory->end - memory->begin) - *touched);
    *touched += fresh;
    t->launch->bytes +=
        memory->space == WEFT_SPACE_BUFFER ? fresh * weft_types[memory->type].size : 0;
    t->launch->work += count;
}

static void count_op(tally *t, const weft_ir *value, double times)
{
    t->launch->work += value->callee ? times * value->callee->cost : 0;
    if (value->kind != WEFT_IR_OP)
        return;
    bool is_flop = weft_type_is(value->type, WEFT_KIND_FLOAT) && value->op >= WEFT_OP_ADD;
    t->launch->flops += is_flop ? times * (1 + (value->op == WEFT_OP_FMA)) : 0;
    t->launch->work += times * weft_ops[value->op].cost;
}

static void count_value(tally *t, const weft_ir *value);

static void count_fold(tally *t, const weft_ir *value)
{
    const weft_fold *fold = value->fold;
    double hidden[WEFT_MAX_LOOPS];
    uint64_t variables = value->variables;
    for (int k = 0; k < fold->loops.count; k++) {
        const weft_loop *loop = &fold->loops.items[k];
        hidden[k] = t->extents[loop->position];
        t->extents[loop->position] = (double)loop->extent;
        variables = (variables & ~loop->begin->variables) | weft_bit((int)loop->position);
    }
    const weft_combiner *combiner = fold->combiner;
    weft_values step = weft_values_in_order(t->arena, combiner->count,
                                            fold->merges ? combiner->merge : combiner->step);
    WEFT_EACH (op, step)
        count_op(t, *op, points(t, variables));
    for (int k = 0; k < value->count; k++)
        count_value(t, value->operands[k]);
    for (int k = 0; k < fold->loops.count; k++)
        t->extents[fold->loops.items[k].position] = hidden[k];
}

static void count_value(tally *t, const weft_ir *value)
{
    if (weft_map_find(&t->seen, value))
        return;
    weft_map_put(t->arena, &t->seen, value, value);
    if (value->fold) {
        count_fold(t, value);
        return;
    }
    if (value->memory)
        count_access(t, value->memory, value->variables);
    count_op(t, value, points(t, value->variables));
    for (int k = 0; k < value->count; k++)
        count_value(t, value->operands[k]);
}

void weft_nest_measure(weft_arena *arena, const weft_nest *nest, weft_launch *launch)
{
    tally t = {.arena = arena, .launch = launch};
    WEFT_EACH (loop, nest->loops)
        t.extents[loop->position] = (double)loop->extent;
    WEFT_EACH (store, nest->stores) {
        WEFT_EACH (loop, *store->loops)
            t.extents[loop->position] = (double)loop->extent;
        count_value(&t, store->value);
        const weft_ir *offset = nest->sweep ? nest->sweep->offset : NULL;
        if (offset)
            count_value(&t, offset);
        count_access(&t, store->memory, store->index->variables | (offset ? offset->variables : 0));
    }
}

const weft_launch *weft_kernel_launch(const weft_kernel *kernel)
{
    return &kernel->launch;
}
