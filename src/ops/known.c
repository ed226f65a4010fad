/* Computing an array's element when planning, where a shape or a branch needs it: prod(x.shape),
 * or int(sqrt(n)). It follows only what depends on no tensor, and gives up on a long computation.
 */
#include "ops/known.h"

#include <math.h>
#include <string.h>

#include "ops/array.h"
#include "ops/promote.h"
#include "ops/python.h"

enum { LARGEST_TABLE = 256, MOST_VISITS = 1 << 14, DEEPEST = 200 };

typedef struct evaluator {
    weft_scope *scope;
    int visits, depth;
    bool must_be_exact; /* the number stands in for what a run would compute, with any scalars */
    bool has_failed;
    const weft_number *parameters;
} evaluator;

const weft_value *weft_value_of_number(weft_scope *scope, weft_type type, const weft_number *parts)
{
    switch (weft_types[type].kind) {
    case WEFT_KIND_BOOL: return weft_value_bool(parts[0].integer);
    case WEFT_KIND_UNSIGNED: return weft_value_int(scope, (uint64_t)parts[0].integer);
    case WEFT_KIND_SIGNED: return weft_value_int(scope, parts[0].integer);
    case WEFT_KIND_FLOAT: return weft_value_float(scope, parts[0].real);
    default: return weft_value_complex(scope, parts[0].real, parts[1].real);
    }
}

static weft_number give_up(evaluator *e)
{
    e->has_failed = true;
    return (weft_number){0};
}

static void unravel(const weft_shape *shape, weft_axes axes, int64_t position, int64_t *at)
{
    for (int axis = shape->rank - 1; axis >= 0; axis--) {
        if (axes & weft_axes_of(axis)) {
            at[axis] = position % shape->extents[axis];
            position /= shape->extents[axis];
        }
    }
}

static weft_number compute(evaluator *e, const weft_node *node, const weft_number *x)
{
    static double (*const functions[WEFT_OP_COUNT])(double) = {
        [WEFT_OP_FLOOR] = floor, [WEFT_OP_CEIL] = ceil,        [WEFT_OP_TRUNC] = trunc,
        [WEFT_OP_RINT] = rint,   [WEFT_OP_ROUND_AWAY] = round, [WEFT_OP_SQRT] = sqrt,
        [WEFT_OP_CBRT] = cbrt,   [WEFT_OP_EXP] = exp,          [WEFT_OP_EXP2] = exp2,
        [WEFT_OP_LOG] = log,     [WEFT_OP_LOG2] = log2,        [WEFT_OP_LOG10] = log10,
        [WEFT_OP_SIN] = sin,     [WEFT_OP_COS] = cos,          [WEFT_OP_TAN] = tan};
    weft_op op = node->op;
    weft_type from = node->operands[0]->type, to = weft_types[node->type].computed;
    if (op == WEFT_OP_CAST)
        return node->number ? x[0] : weft_number_cast(x[0], from, node->type);
    if (op == WEFT_OP_SELECT)
        return x[0].integer ? x[1] : x[2];
    if (op == WEFT_OP_NOT && from == WEFT_BOOL)
        return (weft_number){!x[0].integer};
    if (e->must_be_exact && op > WEFT_OP_SQRT)
        return give_up(e);
    if (functions[op])
        return weft_number_cast((weft_number){.real = functions[op](x[0].real)}, WEFT_F64, to);
    bool is_pythons = (op >= WEFT_OP_EQ && op <= WEFT_OP_MUL) || op == WEFT_OP_DIV ||
                      op == WEFT_OP_MIN || op == WEFT_OP_MAX || op == WEFT_OP_FLOOR_DIVIDE ||
                      op == WEFT_OP_REMAINDER || op == WEFT_OP_POW;
    if (!is_pythons)
        return give_up(e);
    weft_value result = weft_literal_apply(e->scope, op, weft_value_of_number(e->scope, from, x),
                                           weft_value_of_number(e->scope, from, x + 1), false);
    if (result.kind == WEFT_VALUE_FLOAT)
        return weft_number_cast((weft_number){.real = result.real}, WEFT_F64, to);
    return weft_number_cast((weft_number){(int64_t)result.integer}, WEFT_I64, to);
}

static weft_number evaluate(evaluator *e, const weft_node *node, const int64_t *at);

static weft_number evaluate_fold(evaluator *e, const weft_node *fold, int member, const int64_t *at)
{
    const weft_shape *shape = fold->operands[0]->shape;
    int count = (int)fold->reducer->count;
    if (e->must_be_exact && !fold->reducer->exact)
        return give_up(e);
    int64_t inner[WEFT_MAX_AXES];
    for (int axis = 0, kept = 0; axis < shape->rank; axis++)
        inner[axis] = fold->axes & weft_axes_of(axis) ? 0 : at[kept++];
    weft_number parameters[2 * WEFT_MAX_STATE], next[WEFT_MAX_STATE];
    for (int k = 0; k < count; k++)
        parameters[k] = fold->reducer->identity[k]->constant;
    for (int64_t i = 0; i < weft_shape_count(shape, fold->axes) && !e->has_failed; i++) {
        unravel(shape, fold->axes, i, inner);
        for (int k = 0; k < fold->count; k++)
            parameters[count + k] = evaluate(e, fold->operands[k], inner);
        e->parameters = parameters;
        for (int k = 0; k < count; k++)
            next[k] = evaluate(e, fold->reducer->step[k], at);
        e->parameters = NULL;
        memcpy(parameters, next, (size_t)count * sizeof *next);
    }
    return parameters[member];
}

static weft_number evaluate_kind(evaluator *e, const weft_node *node, const int64_t *at)
{
    int64_t inner[WEFT_MAX_AXES] = {0}, position = 0;
    weft_number operands[3] = {{0}};
    switch (node->kind) {
    case WEFT_NODE_CONSTANT: return node->constant;
    case WEFT_NODE_SCALAR:
        return e->must_be_exact ? give_up(e)
                                : e->scope->inputs.items[node->number].value[node->part];
    case WEFT_NODE_PARAMETER: return e->parameters ? e->parameters[node->number] : give_up(e);
    case WEFT_NODE_RESULT: return evaluate_fold(e, node->operands[0], node->number, at);
    case WEFT_NODE_INDEX:
        operands[0].integer = weft_index_evaluate(node->map[0], at);
        return weft_number_cast(operands[0], WEFT_I64, node->type);
    case WEFT_NODE_TABLE:
        for (int axis = 0; axis < node->shape->rank; axis++)
            position = position * node->shape->extents[axis] + at[axis];
        return node->table[position];
    case WEFT_NODE_VIEW:
        for (int axis = 0; axis < node->operands[0]->shape->rank; axis++)
            inner[axis] = weft_index_evaluate(node->map[axis], at);
        return evaluate(e, node->operands[0], inner);
    case WEFT_NODE_EITHER: return evaluate(e, node->operands[0], at);
    case WEFT_NODE_MAP:
        for (int k = 0; k < node->count; k++)
            operands[k] = evaluate(e, node->operands[k], at);
        return e->has_failed ? give_up(e) : compute(e, node, operands);
    default: return give_up(e);
    }
}

static weft_number evaluate(evaluator *e, const weft_node *node, const int64_t *at)
{
    if (e->has_failed || ++e->visits > MOST_VISITS || e->depth == DEEPEST)
        return give_up(e);
    e->depth++;
    weft_number number = evaluate_kind(e, node, at);
    e->depth--;
    return number;
}

const weft_value *weft_known_scalar(weft_scope *scope, const weft_node *node)
{
    const int64_t at[WEFT_MAX_AXES] = {0};
    evaluator e = {.scope = scope};
    weft_number parts[2] = {evaluate(&e, weft_array_real(node), at),
                            evaluate(&e, weft_array_imaginary(scope, node), at)};
    if (e.has_failed)
        return NULL;
    weft_value number = *weft_value_of_number(scope, node->type, parts);
    number.node = node;
    return weft_known_pin(scope, &number);
}

const weft_node *weft_known_table(weft_scope *scope, const weft_node *node)
{
    if (weft_type_is_complex(node->type)) {
        const weft_node *real = weft_known_table(scope, node->operands[0]);
        const weft_node *imaginary = weft_known_table(scope, node->operands[1]);
        return real && imaginary ? weft_node_complex(&scope->dag, real, imaginary) : NULL;
    }
    int64_t size = weft_shape_size(node->shape), at[WEFT_MAX_AXES] = {0};
    if (size > LARGEST_TABLE || weft_types[node->type].computed != node->type)
        return NULL;
    evaluator e = {.scope = scope, .must_be_exact = true};
    weft_number table[LARGEST_TABLE];
    for (int64_t position = 0; position < size && !e.has_failed; position++) {
        unravel(node->shape, weft_axes_below(node->shape->rank), position, at);
        table[position] = evaluate(&e, node, at);
    }
    return e.has_failed ? NULL : weft_node_table(&scope->dag, node->type, node->shape, table);
}

bool weft_known_is_everywhere(weft_scope *scope, const weft_node *condition, bool truth)
{
    const weft_node *known = weft_known_table(scope, condition);
    return known && known->kind == WEFT_NODE_CONSTANT && known->constant.integer == truth;
}
