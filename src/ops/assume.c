/* A plan's assumptions about its bound scalars: pins, and ranges that rule out overflow. */
#include <math.h>

#include "base/integer.h"
#include "ops/known.h"

/* A longer computation on bound integers is not worth bounding. */
enum { LONGEST_BOUNDED = 256 };

static void pin(weft_scope *scope, const weft_node *root)
{
    weft_nodes pending = {0};
    WEFT_PUSH(scope->arena, pending, root);
    while (pending.count) {
        const weft_node *node = pending.items[--pending.count];
        if (weft_map_find(&scope->pinned, node))
            continue;
        weft_map_put(scope->arena, &scope->pinned, node, node);
        if (node->kind == WEFT_NODE_SCALAR)
            scope->inputs.items[node->number].is_pinned = true;
        for (int i = 0; i < node->count; i++)
            WEFT_PUSH(scope->arena, pending, node->operands[i]);
    }
}

const weft_value *weft_known_pin(weft_scope *scope, const weft_value *number)
{
    if (!number->node)
        return number;
    pin(scope, number->node);
    weft_value *literal = WEFT_DUPLICATE(scope->arena, weft_value, number, 1);
    literal->node = NULL;
    return literal;
}

/* An integer input held within ±limit, but never so as to exclude its present value. */
static weft_input narrowed(const weft_input *input, int64_t limit)
{
    weft_input result = *input;
    result.low = weft_greatest(input->low, weft_least(-limit, input->value[0].integer));
    result.high = weft_least(input->high, weft_greatest(limit, input->value[0].integer));
    return result;
}

static double map_magnitude(weft_op op, const double *operands)
{
    switch (op) {
    case WEFT_OP_CAST:
    case WEFT_OP_NEG:
    case WEFT_OP_ABS:
    case WEFT_OP_SHR:
    case WEFT_OP_FLOOR_DIVIDE: return operands[0];
    case WEFT_OP_REMAINDER: return operands[1];
    case WEFT_OP_NOT: return operands[0] + 1;
    case WEFT_OP_ADD:
    case WEFT_OP_SUB: return operands[0] + operands[1];
    case WEFT_OP_MUL: return operands[0] * operands[1];
    case WEFT_OP_SHL: return operands[0] * exp2(operands[1]);
    case WEFT_OP_POW: return pow(fmax(operands[0], 1), operands[1]);
    case WEFT_OP_AND:
    case WEFT_OP_OR:
    case WEFT_OP_XOR: return 2 * fmax(operands[0], operands[1]);
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
    case WEFT_OP_SELECT: return fmax(fmax(operands[0], operands[1]), operands[2]);
    default: return INFINITY;
    }
}

/* A bound on the size of the last node, with every integer input narrowed to `limit`. */
static double magnitude(const weft_scope *scope, weft_nodes nodes, int64_t limit)
{
    double bounds[LONGEST_BOUNDED], bound = INFINITY;
    for (int i = 0; i < nodes.count; i++) {
        const weft_node *node = nodes.items[i];
        if (node->type != WEFT_I64) {
            bound = node->type == WEFT_BOOL ? 1 : INFINITY;
        } else if (node->kind == WEFT_NODE_CONSTANT) {
            bound = fabs((double)node->constant.integer);
        } else if (node->kind == WEFT_NODE_SCALAR) {
            weft_input input = narrowed(&scope->inputs.items[node->number], limit);
            bound = fmax(fabs((double)input.low), fabs((double)input.high));
        } else {
            double operands[3] = {0};
            for (int k = 0; k < node->count; k++)
                for (int j = 0; j < i; j++)
                    operands[k] = nodes.items[j] == node->operands[k] ? bounds[j] : operands[k];
            bound = map_magnitude(node->op, operands);
        }
        bounds[i] = bound;
    }
    return bound;
}

bool weft_known_confine(weft_scope *scope, const weft_node *node, int64_t low, int64_t high)
{
    if (node->kind == WEFT_NODE_SCALAR) {
        weft_input *input = &scope->inputs.items[node->number];
        input->low = weft_greatest(input->low, low);
        input->high = weft_least(input->high, high);
        return true;
    }
    weft_nodes nodes = weft_nodes_in_order(scope->arena, 1, &node);
    /* The margin covers the rounding of the bounds. */
    double allowed = fmin(-(double)low, (double)high) * (1 - 0x1p-40);
    for (int bits = 62; bits >= 0 && nodes.count <= LONGEST_BOUNDED; bits--) {
        int64_t limit = (int64_t)weft_bit(bits);
        if (!(magnitude(scope, nodes, limit) <= allowed))
            continue;
        WEFT_EACH (each, nodes)
            if ((*each)->kind == WEFT_NODE_SCALAR && (*each)->type == WEFT_I64) {
                weft_input *input = &scope->inputs.items[(*each)->number];
                *input = narrowed(input, limit);
            }
        return true;
    }
    pin(scope, node);
    return false;
}
