/* Costs and strides, carried forward through the graph. */
#include "lower/estimate.h"

#include <math.h>

#include "base/integer.h"
#include "lower/call.h"

enum { UNROLLED_EXTENT = 8, UNROLLED_SIZE = 64, UNROLLED_COST = 512, IN_ORDER_SIZE = 1024 };
enum { GATHER_COST = 8 };

int weft_order_axes(const weft_shape *shape, const double *strides, uint32_t axes, int *order)
{
    int count = 0;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->extents[axis] <= 1 || !(axes & weft_bit(axis)))
            continue;
        int at = count++;
        for (; at > 0 && strides[order[at - 1]] != 0 && strides[order[at - 1]] < strides[axis];
             at--)
            order[at] = order[at - 1];
        order[at] = axis;
    }
    return count;
}

int64_t weft_fold_pieces(bool is_gpu, bool is_wide, double rows, double length)
{
    /* For each class and kind of fold: the rows that keep it busy, the pieces in all to aim for
     * when there are fewer, and the shortest piece that repays its partial result. */
    static const struct {
        double enough, wanted, shortest;
    } rules[2][2] = {
        {{1 << 16, 1 << 17, 256}, {64, 1024, 1 << 14}},
        {{1 << 17, 1 << 19, 32}, {512, 4096, 1 << 13}},
    };
    double shortest = rules[is_gpu][is_wide].shortest;
    if (!is_gpu)
        shortest = fmax(shortest, (1 << 14) / rows);
    if (rows >= rules[is_gpu][is_wide].enough || length < 4 * shortest)
        return 1;
    return (int64_t)ceil(fmin(rules[is_gpu][is_wide].wanted / rows, length / shortest));
}

static void estimate_view(const weft_node *node, const weft_estimate *operand, double *strides,
                          weft_estimate *estimate)
{
    const weft_shape *source = node->operands[0]->shape;
    for (int axis = 0; axis < node->shape->rank; axis++)
        for (int k = 0; k < source->rank; k++)
            strides[axis] =
                fmax(strides[axis], operand->strides[k] * weft_index_slope(node->map[k], axis));
    /* A costly operand will be stored if it is wanted twice, and a broadcast one is hoisted. */
    double share = (double)weft_shape_size(source) / (double)weft_shape_size(node->shape);
    estimate->cost = operand->cost > WEFT_TEMPORARY_COST ? 1 : operand->cost * fmin(share, 1);
}

/* A step along the positions is taken to be a step along the source's axis that they pick from. */
static void estimate_gather(const weft_node *node, const weft_estimate *const *operands,
                            double *strides, weft_estimate *estimate)
{
    int rank = node->shape->rank;
    for (int k = 0; k < node->operands[1]->shape->rank; k++) {
        double picked = weft_index_slope(node->map[k], rank);
        for (int axis = 0; axis < rank; axis++) {
            double step =
                fmax(weft_index_slope(node->map[k], axis), picked * operands[0]->strides[axis]);
            strides[axis] = fmax(strides[axis], operands[1]->strides[k] * step);
        }
    }
    estimate->cost = operands[0]->cost + GATHER_COST;
}

/* Whether the fastest axis that is not small is a folded one. A tie goes to the kept axis. */
static bool folds_fastest_axis(const weft_node *node, const double *strides)
{
    const weft_shape *whole = node->operands[0]->shape;
    double fastest[2] = {INFINITY, INFINITY};
    for (int axis = 0; axis < whole->rank; axis++) {
        bool is_folded = node->axes & weft_bit(axis);
        if (whole->extents[axis] > WEFT_SMALL_EXTENT)
            fastest[is_folded] = fmin(fastest[is_folded], strides[axis]);
    }
    return isinf(fastest[0]) || fastest[1] < fastest[0];
}

/* Turns the joint estimate of a fold's operands into the fold's own. */
static void estimate_reduce(const weft_node *node, double *strides, weft_estimate *estimate)
{
    const weft_shape *whole = node->operands[0]->shape;
    estimate->is_wide = folds_fastest_axis(node, strides);
    double size = 1, longest = 1;
    for (int axis = 0, kept = 0; axis < whole->rank; axis++) {
        if (node->axes & weft_bit(axis)) {
            size *= (double)whole->extents[axis];
            longest = fmax(longest, (double)whole->extents[axis]);
        } else {
            strides[kept++] = strides[axis];
        }
    }
    estimate->cost = size * (estimate->cost + (double)node->reducer->count);
    estimate->is_unrolled =
        size <= (node->reducer->in_order ? IN_ORDER_SIZE : WEFT_SMALL_EXTENT) ||
        (longest <= UNROLLED_EXTENT && size <= UNROLLED_SIZE && estimate->cost <= UNROLLED_COST);
}

weft_estimate weft_estimate_node(weft_arena *arena, const weft_request *request,
                                 const weft_node *node, const weft_estimate *const *operands)
{
    bool same_axes = node->count && node->kind != WEFT_NODE_VIEW && node->kind != WEFT_NODE_GATHER;
    int rank = (same_axes ? node->operands[0] : node)->shape->rank;
    double *strides = WEFT_ALLOCATE(arena, double, rank);
    weft_estimate estimate = {.strides = strides};
    int alike = node->callee ? node->callee->input_count : same_axes ? node->count : 0;
    for (int k = 0; k < alike; k++) {
        estimate.cost += k && operands[k] == operands[k - 1] ? 0 : operands[k]->cost;
        for (int axis = 0; axis < rank; axis++)
            strides[axis] = fmax(strides[axis], operands[k]->strides[axis]);
    }
    if (node->kind == WEFT_NODE_INPUT || node->kind == WEFT_NODE_TABLE) {
        weft_layout layout = node->table ? weft_layout_contiguous(node->type, node->shape)
                                         : request->inputs[node->number].layout;
        for (int axis = 0; axis < rank; axis++)
            strides[axis] = fabs((double)layout.strides[axis]);
        estimate.cost = 1;
    } else if (node->kind == WEFT_NODE_VIEW) {
        estimate_view(node, operands[0], strides, &estimate);
    } else if (node->kind == WEFT_NODE_GATHER) {
        estimate_gather(node, operands, strides, &estimate);
    } else if (node->kind == WEFT_NODE_REDUCE) {
        estimate_reduce(node, strides, &estimate);
    } else if (node->op == WEFT_OP_SELECT && node->operands[0]->kind == WEFT_NODE_INDEX) {
        /* A position needs one branch. Adding them would double the cost at each assignment. */
        estimate.cost = fmax(operands[1]->cost, operands[2]->cost) + weft_ops[node->op].cost;
    } else if (node->kind == WEFT_NODE_MAP) {
        estimate.cost = fmin(estimate.cost + weft_ops[node->op].cost, 1e18);
    } else if (node->kind == WEFT_NODE_MATERIALIZE) {
        weft_layout settled = weft_layout_contiguous(node->type, node->shape);
        for (int axis = 0; node->number && axis < rank; axis++)
            strides[axis] = (double)settled.strides[axis];
        estimate.cost = 1;
    }
    weft_call_estimate(node, operands, strides, &estimate);
    return estimate;
}
