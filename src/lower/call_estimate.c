/* Following a call's axes forward through the graph. One call gives all of a point's components, so
 * whatever is stored or folded along them is unrolled, and the copies share that call. */
#include <math.h>

#include "base/integer.h"
#include "lower/call.h"

/* Of unrolled elements: where each is a component, and where a broadcast adds more. */
enum { MOST_SHARED = 2 * WEFT_MAX_COMPONENTS, MOST_BROADCAST = 256 };

int64_t weft_axes_size(const weft_shape *shape, uint32_t axes)
{
    int64_t size = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        size *= axes & weft_bit(axis) ? shape->extents[axis] : 1;
    return size;
}

/* Adds each of the axes that keeps the number of copies within `most`. */
static void share(const weft_shape *shape, uint32_t axes, int64_t longest, int64_t most,
                  weft_estimate *estimate)
{
    for (int axis = 0; axis < shape->rank; axis++) {
        uint32_t own = axes & ~estimate->points & (uint32_t)weft_bit(axis);
        if (shape->extents[axis] > 1 && shape->extents[axis] <= longest &&
            weft_axes_size(shape, estimate->shared | own) <= most)
            estimate->shared |= own;
    }
}

/* The components lie further apart than any two points. */
static void start_at_call(const weft_node *node, double *strides, weft_estimate *estimate)
{
    int last = node->shape->rank - 1;
    for (int axis = 0; axis < last; axis++) {
        estimate->points |= node->shape->extents[axis] > 1 ? (uint32_t)weft_bit(axis) : 0;
        strides[last] = fmax(strides[last], strides[axis] * (double)node->shape->extents[axis]);
    }
    share(node->shape, (uint32_t)weft_bit(last), MOST_SHARED, MOST_SHARED, estimate);
    estimate->cost += (double)node->callee->cost / node->callee->output_total;
}

static void follow_view(const weft_node *node, const weft_estimate *operand,
                        weft_estimate *estimate)
{
    uint32_t inherited = 0;
    for (int axis = 0; axis < node->operands[0]->shape->rank; axis++) {
        uint32_t variables = (uint32_t)node->map[axis]->variables;
        estimate->points |= operand->points & weft_bit(axis) ? variables : 0;
        inherited |= operand->shared & weft_bit(axis) ? variables : 0;
    }
    share(node->shape, inherited, MOST_SHARED, MOST_SHARED, estimate);
    if (estimate->points)
        share(node->shape, UINT32_MAX, WEFT_LOCAL_EXTENT, MOST_BROADCAST, estimate);
}

static uint32_t kept_axes(const weft_node *fold, uint32_t axes)
{
    uint32_t kept = 0;
    for (int axis = fold->operands[0]->shape->rank - 1; axis >= 0; axis--)
        if (!(fold->axes & weft_bit(axis)))
            kept = kept << 1 | (axes >> axis & 1);
    return kept;
}

static void follow_fold(const weft_node *node, weft_estimate *estimate)
{
    const weft_shape *whole = node->operands[0]->shape;
    estimate->peeled = estimate->shared & node->axes;
    estimate->is_unrolled |= weft_axes_size(whole, node->axes & ~estimate->peeled) == 1;
    estimate->points = kept_axes(node, estimate->points);
    estimate->shared = kept_axes(node, estimate->shared);
}

void weft_call_estimate(const weft_node *node, const weft_estimate *const *operands,
                        double *strides, weft_estimate *estimate)
{
    if (node->callee)
        start_at_call(node, strides, estimate);
    if (node->kind == WEFT_NODE_VIEW)
        follow_view(node, operands[0], estimate);
    if (node->kind != WEFT_NODE_MAP && node->kind != WEFT_NODE_RESULT && !node->reducer)
        return;
    uint32_t shared = 0;
    for (int k = 0; k < node->count; k++) {
        estimate->points |= operands[k]->points;
        shared |= operands[k]->shared;
    }
    if (shared)
        share(node->operands[0]->shape, shared, MOST_SHARED, MOST_SHARED, estimate);
    if (node->reducer && (estimate->points || shared))
        follow_fold(node, estimate);
}
