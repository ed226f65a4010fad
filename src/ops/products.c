/* NumPy's products of two arrays, each as a choice of labels for a contraction. */
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/contract.h"
#include "ops/promote.h"

/* Both arguments in their common type, with a label of its own for every axis. */
static void read_factors(const weft_op_call *call, int least_rank, weft_factor *factors)
{
    term a = weft_call_array_of_rank(call, 0, least_rank);
    term b = weft_call_array_of_rank(call, 1, least_rank);
    weft_type type = weft_call_type(call, weft_promote_nodes(a, b));
    for (int side = 0, label = 0; side < 2; side++) {
        weft_factor *factor = &factors[side];
        *factor = (weft_factor){.node = weft_array_cast(call->scope, side ? b : a, type)};
        while (factor->labels.count < factor->node->shape->rank)
            factor->labels.items[factor->labels.count++] = label++;
    }
}

static void keep(const weft_op_call *call, weft_labels *result, int label)
{
    if (result->count == WEFT_MAX_RANK)
        weft_call_refuse(call, "the result would have more than the limit of %d axes",
                         WEFT_MAX_RANK);
    result->items[result->count++] = label;
}

/* Makes an axis of the first factor and one of the second the same. */
static void tie(const weft_op_call *call, weft_factor *factors, int first, int second)
{
    term a = factors[0].node, b = factors[1].node;
    if (a->shape->extents[first] != b->shape->extents[second])
        weft_call_refuse(
            call,
            "shapes %s and %s do not line up: axis %d of the first has extent %lld, but "
            "axis %d of the second has %lld; is a transpose missing?",
            weft_call_shape_text(call, a), weft_call_shape_text(call, b), first,
            (long long)a->shape->extents[first], second, (long long)b->shape->extents[second]);
    factors[1].labels.items[second] = factors[0].labels.items[first];
}

/* Contracts the tied axes, and keeps the others in order. */
static const weft_value *contract_tied(const weft_op_call *call, const weft_factor *factors)
{
    int uses[WEFT_MAX_LABELS] = {0};
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < factors[side].labels.count; i++)
            uses[factors[side].labels.items[i]]++;
    weft_labels result = {0};
    for (int label = 0; label < WEFT_MAX_LABELS; label++)
        if (uses[label] == 1)
            keep(call, &result, label);
    return weft_call_return(call, weft_contract(call->scope, 2, factors, &result));
}

/* Lines up the leading `batch` axes of each factor from the right, and keeps them. */
static weft_labels share_batch(const weft_op_call *call, weft_factor *factors, const int *batch)
{
    weft_shape shapes[2];
    for (int side = 0; side < 2; side++)
        shapes[side] = weft_shape_between(factors[side].node->shape, 0, batch[side]);
    int rank = weft_shape_broadcast(call->scope, &shapes[0], &shapes[1]).rank;
    weft_labels result = {0};
    for (int axis = 0; axis < rank; axis++) {
        keep(call, &result, WEFT_MAX_LABELS - 1 - axis);
        for (int side = 0; side < 2; side++)
            if (axis >= rank - batch[side])
                factors[side].labels.items[axis - rank + batch[side]] = result.items[axis];
    }
    return result;
}

static const weft_value *matmul(const weft_op_call *call)
{
    weft_factor factors[2];
    read_factors(call, 1, factors);
    int left = factors[0].labels.count, right = factors[1].labels.count;
    int batch[] = {(int)weft_greatest(left - 2, 0), (int)weft_greatest(right - 2, 0)};
    tie(call, factors, left - 1, batch[1]);
    weft_labels result = share_batch(call, factors, batch);
    if (left > 1)
        keep(call, &result, factors[0].labels.items[left - 2]);
    if (right > 1)
        keep(call, &result, factors[1].labels.items[right - 1]);
    return weft_call_return(call, weft_contract(call->scope, 2, factors, &result));
}

static const weft_value *vecdot(const weft_op_call *call)
{
    weft_factor factors[2];
    read_factors(call, 1, factors);
    factors[0].node = weft_array_conjugate(call->scope, factors[0].node);
    int batch[] = {factors[0].labels.count - 1, factors[1].labels.count - 1};
    tie(call, factors, batch[0], batch[1]);
    weft_labels result = share_batch(call, factors, batch);
    return weft_call_return(call, weft_contract(call->scope, 2, factors, &result));
}

/* The variant counts the second array's summed axis from its end. */
static const weft_value *dot(const weft_op_call *call)
{
    weft_factor factors[2];
    read_factors(call, 0, factors);
    int left = factors[0].labels.count, right = factors[1].labels.count;
    if (left && right)
        tie(call, factors, left - 1, (int)weft_greatest(right - call->variant, 0));
    return contract_tied(call, factors);
}

enum { OUTER, VDOT };

static const weft_value *of_flattened(const weft_op_call *call)
{
    weft_factor factors[2];
    read_factors(call, 0, factors);
    for (int side = 0; side < 2; side++)
        factors[side] =
            (weft_factor){weft_array_ravel(call->scope, factors[side].node), {1, {side}}};
    if (call->variant == VDOT) {
        factors[0].node = weft_array_conjugate(call->scope, factors[0].node);
        tie(call, factors, 0, 0);
    }
    return contract_tied(call, factors);
}

static void tie_listed(const weft_op_call *call, weft_factor *factors, const weft_value *lists)
{
    if (lists->count != 2)
        weft_call_refuse(call, "axes must be a count, or two lists of axes, one for each array");
    weft_ints axes[2];
    for (int side = 0; side < 2; side++) {
        weft_op_call one_side = *call;
        one_side.values[2] = lists->items[side];
        axes[side] = weft_call_axis_list(&one_side, "axes", factors[side].labels.count);
    }
    if (axes[0].count != axes[1].count)
        weft_call_refuse(call, "axes lists %d for the first array but %d for the second",
                         axes[0].count, axes[1].count);
    for (int i = 0; i < axes[0].count; i++)
        tie(call, factors, (int)axes[0].items[i], (int)axes[1].items[i]);
}

static const weft_value *tensordot(const weft_op_call *call)
{
    weft_factor factors[2];
    read_factors(call, 0, factors);
    if (weft_value_is_sequence(call->values[2])) {
        tie_listed(call, factors, call->values[2]);
        return contract_tied(call, factors);
    }
    int64_t count = weft_call_int(call, "axes");
    if (count < 0 || count > weft_least(factors[0].labels.count, factors[1].labels.count))
        weft_call_refuse(call, "cannot sum over %lld axes of shapes %s and %s", (long long)count,
                         weft_call_shape_text(call, factors[0].node),
                         weft_call_shape_text(call, factors[1].node));
    for (int i = 0; i < count; i++)
        tie(call, factors, factors[0].labels.count - (int)count + i, i);
    return contract_tied(call, factors);
}

static const weft_value *kron(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_factor factors[2];
    read_factors(call, 0, factors);
    term a = weft_array_at_least(s, factors[0].node, factors[1].labels.count);
    const weft_shape *blocks = a->shape;
    term b = weft_array_at_least(s, factors[1].node, blocks->rank);
    for (int axis = 0; axis < blocks->rank; axis++) {
        int64_t block = b->shape->extents[axis];
        int64_t extent = weft_checked_multiply(s->arena, blocks->extents[axis], block);
        const weft_index *at = weft_index_axis(&s->dag.pool, axis, extent);
        block = weft_greatest(block, 1);
        a = weft_array_reindex(s, a, axis, extent, weft_index_divide(&s->dag.pool, at, block));
        b = weft_array_reindex(s, b, axis, extent, weft_index_modulo(&s->dag.pool, at, block));
    }
    return weft_call_return(call, times(s, a, b));
}

const weft_builtin weft_product_builtins[] = {
    {"matmul", "x1, x2, out=None, *, dtype=None", matmul, 0},
    {"vecdot", "x1, x2, out=None, *, dtype=None", vecdot, 0},
    {"dot", "a, b, out=None", dot, 2},
    {"inner", "a, b", dot, 1},
    {"vdot", "a, b", of_flattened, VDOT},
    {"outer", "a, b, out=None", of_flattened, OUTER},
    {"tensordot", "a, b, axes=2", tensordot, 0},
    {"kron", "a, b", kron, 0},
    {0},
};
