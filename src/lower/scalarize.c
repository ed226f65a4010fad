/* From a root's nodes to the scalar values of one element. */
#include <string.h>

#include "lower/call.h"
#include "lower/gather.h"
#include "lower/passes.h"
#include "lower/places.h"

_Static_assert((int)WEFT_MAX_STATE == (int)WEFT_MAX_MEMBERS, "a reducer becomes a combiner");

typedef struct scalarizer {
    weft_fusion *fusion;
    weft_builder *builder;
    const weft_root *root;
    weft_map done; /* from a node and a place to its value, or to the members of a fold */
} scalarizer;

static const weft_ir *const *members_at(scalarizer *s, const weft_node *node,
                                        const weft_index *const *at);

static const weft_ir *value_at(scalarizer *s, const weft_node *node, const weft_index *const *at)
{
    return members_at(s, node, at)[0];
}

/* Marks the values about to be made as the node's. */
static void take_rank(scalarizer *s, const weft_node *node)
{
    const weft_placement *placement = weft_placement_of(s->fusion, node);
    s->builder->rank = placement ? placement->rank : 0;
}

static const weft_ir *map_at(scalarizer *s, const weft_node *node, const weft_index *const *at)
{
    weft_builder *builder = s->builder;
    const weft_ir *operands[3] = {value_at(s, node->operands[0], at)};
    if (node->op == WEFT_OP_SELECT && operands[0]->kind == WEFT_IR_CONSTANT)
        return value_at(s, node->operands[operands[0]->constant.integer ? 1 : 2], at);
    for (int k = 1; k < node->count; k++)
        operands[k] = value_at(s, node->operands[k], at);
    take_rank(s, node);
    if (node->op == WEFT_OP_FMA && node->number)
        return weft_ir_add_product(builder, operands[0], operands[1], operands[2]);
    weft_type from = node->operands[0]->type;
    if (node->op == WEFT_OP_CAST && node->number)
        return operands[0];
    if (node->op == WEFT_OP_CAST)
        return weft_convert(builder, weft_convert(builder, operands[0], from), node->type);
    if (node->op == WEFT_OP_BITCAST)
        operands[0] = weft_ir_cast(builder, operands[0], from);
    const weft_ir *value = weft_ir_op(builder, node->op, node->type, operands);
    return weft_ir_cast(builder, value, weft_types[node->type].computed);
}

static const weft_combiner *combiner_of(scalarizer *s, const weft_reducer *reducer)
{
    weft_map *known = &s->fusion->buffers->leaves;
    weft_combiner *combiner = weft_map_find(known, reducer);
    if (combiner)
        return combiner;
    combiner = WEFT_ALLOCATE(s->builder->arena, weft_combiner, 1);
    *combiner = (weft_combiner){reducer->name, (int)reducer->count, .is_exact = reducer->exact,
                                .in_order = reducer->in_order && !reducer->exact};
    scalarizer plain = {s->fusion, .builder = s->builder};
    for (int k = 0; k < combiner->count; k++) {
        combiner->identity[k] = value_at(&plain, reducer->identity[k], NULL);
        combiner->step[k] = value_at(&plain, reducer->step[k], NULL);
        combiner->merge[k] = value_at(&plain, reducer->merge[k], NULL);
    }
    weft_map_put(s->builder->arena, known, reducer, combiner);
    return combiner;
}

/* Kept out of line, so that its large frame is not part of every level of the walk. */
__attribute__((noinline)) static void fold_at(scalarizer *s, const weft_node *node,
                                              const weft_index *const *at, const weft_ir **state)
{
    weft_fold *fold = WEFT_ALLOCATE(s->builder->arena, weft_fold, 1);
    const weft_index *source[WEFT_MAX_AXES];
    const weft_ir *operands[WEFT_MAX_STATE];
    fold->combiner = combiner_of(s, node->reducer);
    weft_ir_identity(s->builder, fold->combiner, state);
    int64_t turns = weft_fold_turns(s->fusion, node);
    for (int64_t turn = 0; turn < turns; turn++) {
        fold->loops = weft_fold_source(s->fusion, node, at, turn, source);
        for (int k = 0; k < node->count; k++)
            operands[k] = value_at(s, node->operands[k], source);
        take_rank(s, node);
        if (!fold->loops.count || turns > 1)
            weft_ir_combine(s->builder, fold->combiner, false, state, node->count, operands);
    }
    if (!fold->loops.count)
        return;
    fold->merges = turns > 1; /* the states that its unrolled axes leave */
    const weft_ir *made = fold->merges
                              ? weft_ir_fold(s->builder, fold, fold->combiner->count, state)
                              : weft_ir_fold(s->builder, fold, node->count, operands);
    for (int k = 0; k < fold->combiner->count; k++)
        state[k] = weft_ir_member(s->builder, made, k);
}

__attribute__((noinline)) static const weft_ir *call_at(scalarizer *s, const weft_node *node,
                                                        const weft_index *const *at)
{
    const weft_callee *callee = node->callee;
    weft_builder *builder = s->builder;
    int last = node->shape->rank - 1;
    const weft_index *source[WEFT_MAX_AXES];
    memcpy((void *)source, (const void *)at, (size_t)last * sizeof *source);
    const weft_ir **operands =
        WEFT_ALLOCATE(builder->arena, const weft_ir *, callee->input_total + 2);
    for (int field = 0, count = 0; field < callee->input_count; field++) {
        for (int k = 0; k < callee->input_sizes[field]; k++) {
            source[last] = weft_index_constant(builder->pool, k);
            operands[count++] = value_at(s, node->operands[field], source);
        }
    }
    weft_home context = {0};
    if (callee->has_context_operand) {
        const weft_placement *stored =
            weft_placement_of(s->fusion, weft_call_context(s->fusion->buffers, node, &context));
        context = stored->root ? stored->root->homes[0] : context;
    }
    take_rank(s, node);
    return weft_call_pick(
        builder, weft_call_make(s->fusion->buffers, builder, callee, operands, context), at[last]);
}

static const weft_ir *gather_at(scalarizer *s, const weft_node *node, const weft_index *const *at)
{
    const weft_placement *stored = weft_placement_of(s->fusion, node->operands[1]);
    weft_home home = stored->root ? stored->root->homes[0]
                                  : weft_buffers_leaf(s->fusion->buffers, node->operands[1]);
    const weft_index *source[WEFT_MAX_AXES];
    weft_gather_source(s->builder->pool, node, at, source);
    const weft_ir *position = value_at(s, node->operands[0], at);
    take_rank(s, node);
    return weft_home_gather(s->builder, home, source, position);
}

static const weft_ir *compute_at(scalarizer *s, const weft_node *node, const weft_index *const *at)
{
    weft_builder *builder = s->builder;
    weft_type type = weft_types[node->type].computed;
    const weft_index *source[WEFT_MAX_AXES];
    switch (node->kind) {
    case WEFT_NODE_CONSTANT: return weft_ir_constant(builder, type, node->constant);
    case WEFT_NODE_PARAMETER:
        if (s->root)
            WEFT_REFUSE(builder->arena, "an argument of reduce()'s function is used outside it");
        return weft_ir_parameter(builder, node->number, type);
    case WEFT_NODE_INDEX:
        return weft_ir_index(builder, type, weft_index_substitute(builder->pool, node->map[0], at));
    case WEFT_NODE_MAP: return map_at(s, node, at);
    case WEFT_NODE_VIEW:
        weft_view_source(builder->pool, node, at, source);
        return value_at(s, node->operands[0], source);
    case WEFT_NODE_GATHER: return gather_at(s, node, at);
    case WEFT_NODE_CALL: return call_at(s, node, at);
    case WEFT_NODE_RESULT: return members_at(s, node->operands[0], at)[node->number];
    case WEFT_NODE_MATERIALIZE: return value_at(s, node->operands[0], at);
    default: return weft_home_load(builder, weft_buffers_leaf(s->fusion->buffers, node), at);
    }
}

static const weft_ir *const *members_at(scalarizer *s, const weft_node *node,
                                        const weft_index *const *at)
{
    weft_arena *arena = s->builder->arena;
    node = weft_buffers_resolve(s->fusion->buffers, node);
    const void *key[1 + WEFT_MAX_AXES] = {node};
    for (int axis = 0; at && axis < node->shape->rank; axis++)
        key[1 + axis] = at[axis];
    void **place = weft_map_at(arena, &s->done, key, (size_t)(1 + node->shape->rank) * sizeof *key);
    if (*place)
        return (const weft_ir *const *)*place;
    int count = node->reducer ? (int)node->reducer->count : 1;
    const weft_ir **members = WEFT_ALLOCATE(arena, const weft_ir *, count);
    const weft_placement *placement = s->root ? weft_placement_of(s->fusion, node) : NULL;
    if (placement && placement->root && s->root->stage < placement->root->stage) {
        for (int k = 0; k < count; k++)
            if (placement->root->homes[k].memory)
                members[k] = weft_home_load(s->builder, placement->root->homes[k], at);
    } else if (node->reducer) {
        fold_at(s, node, at, members);
    } else {
        members[0] = compute_at(s, node, at);
    }
    *place = (void *)members;
    return members;
}

static void add_stores(scalarizer *s, const weft_index *const *at, weft_stores *stores)
{
    weft_builder *builder = s->builder;
    const weft_root *root = s->root;
    for (int k = 0; k < WEFT_MAX_STATE; k++) {
        weft_home home = root->homes[k];
        if (!home.memory)
            continue;
        const weft_ir *value = root->node ? members_at(s, root->node, at)[k]
                                          : weft_ir_integer(builder, home.memory->type, 0);
        /* A sink is rounded to the value's own type before it is widened to the buffer's. */
        if (root->is_sink && !root->is_private && root->node)
            value = weft_convert(builder, value, root->node->type);
        WEFT_PUSH(builder->arena, *stores, weft_home_store(builder, home, at, value));
    }
}

weft_stores weft_scalarize(weft_fusion *fusion, const weft_root *root)
{
    scalarizer s = {fusion, fusion->buffers->builder, .root = root};
    weft_stores stores = {0};
    const weft_index *at[WEFT_MAX_AXES];
    for (int64_t turn = 0; weft_root_turn(s.builder->pool, root, turn, at); turn++)
        add_stores(&s, at, &stores);
    return stores;
}
