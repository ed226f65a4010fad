/* Reading a graph: walking, printing and verifying its nodes. */
#include <inttypes.h>

#include "graph/graph.h"

weft_nodes weft_nodes_in_order(weft_arena *arena, int count, const weft_node *const *roots)
{
    typedef struct visit {
        const weft_node *node;
        int next;
    } visit;
    weft_nodes order = {0};
    WEFT_LIST(visit) stack = {0};
    weft_map seen = {0};
    const weft_node top = {.count = count, .operands = roots};
    WEFT_PUSH(arena, stack, (visit){&top, 0});
    while (stack.count) {
        visit *last = &stack.items[stack.count - 1];
        if (last->next == last->node->count) {
            if (--stack.count)
                WEFT_PUSH(arena, order, last->node);
            continue;
        }
        const weft_node *operand = last->node->operands[last->next++];
        if (!weft_map_find(&seen, operand)) {
            weft_map_put(arena, &seen, operand, operand);
            WEFT_PUSH(arena, stack, (visit){operand, 0});
        }
    }
    return order;
}

static void print_map(weft_text *text, const char *name, int count, const weft_index *const *map)
{
    weft_text_print(text, "%s [", name);
    for (int k = 0; k < count; k++) {
        weft_text_add(text, k ? ", " : "");
        weft_index_print(text, map[k]);
    }
    weft_text_add(text, "]");
}

static void print_head(weft_text *text, const weft_node *node)
{
    const char *part = node->part ? ".imag" : "";
    switch (node->kind) {
    case WEFT_NODE_INPUT: weft_text_print(text, "input %d%s", node->number, part); break;
    case WEFT_NODE_SCALAR: weft_text_print(text, "scalar %d%s", node->number, part); break;
    case WEFT_NODE_CONSTANT: weft_text_add_number(text, node->constant, node->type); break;
    case WEFT_NODE_TABLE: weft_text_add(text, "table"); break;
    case WEFT_NODE_INDEX: print_map(text, "index", 1, node->map); break;
    case WEFT_NODE_MAP: weft_text_add(text, weft_ops[node->op].name); break;
    case WEFT_NODE_VIEW: print_map(text, "view", node->operands[0]->shape->rank, node->map); break;
    case WEFT_NODE_GATHER:
        print_map(text, "gather", node->operands[1]->shape->rank, node->map);
        break;
    case WEFT_NODE_REDUCE:
        weft_text_print(text, "%s over axes %#" PRIx32, node->reducer->name, node->axes);
        break;
    case WEFT_NODE_RESULT: weft_text_print(text, "result %d", node->number); break;
    case WEFT_NODE_CALL: weft_text_print(text, "call %s", node->callee->name); break;
    case WEFT_NODE_PARAMETER: weft_text_print(text, "parameter %d", node->number); break;
    case WEFT_NODE_SITE: weft_text_add(text, "site"); break;
    case WEFT_NODE_COMPLEX: weft_text_add(text, "complex"); break;
    case WEFT_NODE_MATERIALIZE: weft_text_add(text, "materialize"); break;
    case WEFT_NODE_BULK: weft_text_add(text, node->bulk->name); break;
    case WEFT_NODE_OUTCOME: weft_text_print(text, "outcome %d%s", node->number, part); break;
    case WEFT_NODE_EITHER: weft_text_add(text, "either"); break;
    }
}

const char *weft_node_describe(weft_arena *arena, const weft_node *node)
{
    weft_text text = {.arena = arena};
    print_head(&text, node);
    return weft_text_string(&text);
}

void weft_nodes_print(weft_text *text, weft_nodes nodes)
{
    weft_map names = {0};
    for (int k = 0; k < nodes.count; k++) {
        const weft_node *node = nodes.items[k];
        const char *name = weft_format(text->arena, "n%d", k);
        weft_map_put(text->arena, &names, node, name);
        weft_text_print(text, "%s: %s%s = ", name, weft_types[node->type].tag,
                        weft_shape_format(text->arena, node->shape));
        print_head(text, node);
        for (int j = 0; j < node->count; j++)
            weft_text_print(text, " %s", (const char *)weft_map_find(&names, node->operands[j]));
        weft_text_add(text, "\n");
    }
}

static void verify_map(weft_arena *arena, const weft_node *node)
{
    const weft_op_traits *op = &weft_ops[node->op];
    WEFT_CHECK(arena, node->count == op->arity);
    weft_type type = node->operands[node->count - 1]->type;
    WEFT_CHECK(arena, weft_type_is(type, op->kinds));
    for (int k = 0; k < node->count; k++) {
        bool is_condition = node->op == WEFT_OP_SELECT && k == 0;
        WEFT_CHECK(arena, node->operands[k]->type == (is_condition ? WEFT_BOOL : type));
    }
    if (node->op == WEFT_OP_BITCAST)
        WEFT_CHECK(arena, weft_types[type].size == weft_types[node->type].size);
}

static void verify_reduce(weft_arena *arena, const weft_node *node)
{
    const weft_reducer *reducer = node->reducer;
    WEFT_CHECK(arena, reducer->count >= 1 && reducer->count <= WEFT_MAX_STATE);
    WEFT_CHECK(arena, node->count >= 1 && node->count <= WEFT_MAX_STATE);
    for (int k = 0; k < reducer->count; k++) {
        weft_type type = reducer->identity[k]->type;
        WEFT_CHECK(arena, reducer->identity[k]->kind == WEFT_NODE_CONSTANT);
        WEFT_CHECK(arena, reducer->step[k]->type == type && reducer->merge[k]->type == type);
    }
}

void weft_node_verify(weft_arena *arena, const weft_node *node)
{
    bool is_complex = weft_type_is(node->type, WEFT_KIND_COMPLEX);
    WEFT_CHECK(arena, is_complex == (node->kind == WEFT_NODE_COMPLEX));
    for (int k = 0; k < node->count; k++) {
        const weft_node *operand = node->operands[k];
        WEFT_CHECK(arena, node->bulk || operand->kind != WEFT_NODE_COMPLEX);
        WEFT_CHECK(arena, node->bulk || node->callee || node->kind == WEFT_NODE_GATHER ||
                              weft_shape_equal(operand->shape, node->operands[0]->shape));
        WEFT_CHECK(arena, !!operand->bulk == (node->kind == WEFT_NODE_OUTCOME));
        WEFT_CHECK(arena, (operand->kind == WEFT_NODE_REDUCE) == (node->kind == WEFT_NODE_RESULT));
        WEFT_CHECK(arena, !is_complex || operand->type == weft_types[node->type].part);
    }
    if (node->kind == WEFT_NODE_MAP)
        verify_map(arena, node);
    if (node->kind == WEFT_NODE_REDUCE)
        verify_reduce(arena, node);
    if (node->kind == WEFT_NODE_EITHER)
        WEFT_CHECK(arena, node->operands[1]->type == node->type);
    if (node->kind == WEFT_NODE_VIEW)
        for (int axis = 0; axis < node->operands[0]->shape->rank; axis++)
            WEFT_CHECK(arena, node->map[axis]->variables >> node->shape->rank == 0);
}
