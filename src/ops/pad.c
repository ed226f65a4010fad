/* pad(): an array with more elements at the ends of its axes. */
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/promote.h"

typedef enum mode { CONSTANT, EMPTY, EDGE, WRAP, REFLECT, SYMMETRIC, MAXIMUM, MINIMUM, MEAN } mode;
static const char *const mode_names[] = {"constant",  "empty",   "edge",    "wrap", "reflect",
                                         "symmetric", "maximum", "minimum", "mean", NULL};

static bool has_members(const weft_value *value)
{
    return weft_value_is_sequence(value) || (value->node && value->node->shape->rank);
}

/* One of `count` things, which may be given once for all. */
static const weft_value *member(const weft_op_call *call, const char *name, const weft_value *value,
                                int position, int count)
{
    if (!has_members(value))
        return value;
    value = weft_value_as_sequence(call->scope, value, weft_call_role(call, name));
    if (value->count != 1 && value->count != count)
        weft_call_refuse(call,
                         "%s must be one value, one (before, after) pair, or a pair for each "
                         "axis; it has %d members where %d would fit",
                         name, value->count, count);
    return value->items[position % value->count];
}

/* What an argument says for one end of one axis. */
static const weft_value *for_end(const weft_op_call *call, const char *name, int rank, int axis,
                                 int end)
{
    const weft_value *value = weft_call_value(call, name);
    if (has_members(value) && weft_value_as_node(call->scope, value)->shape->rank > 1)
        value = member(call, name, value, axis, rank);
    return member(call, name, value, end, 2);
}

/* The element that position `at`, counted from the first of `count`, reads. Both mirrors are sums
 * of clamps, so that a pad no longer than the axis needs no modulus. */
static const weft_index *source(weft_pool *pool, mode mode, const weft_index *at, int64_t count)
{
    if (mode == WRAP)
        return weft_index_modulo(pool, at, count);
    if (mode != EDGE && count > 1) {
        int64_t repeats = mode == SYMMETRIC, reach = count - 1 + repeats;
        if (at->low < -reach || at->high > count - 1 + reach)
            at = weft_index_modulo(pool, at, 2 * reach);
        const weft_index *inner = weft_index_clamp(pool, at, 0, count - 1);
        const weft_index *outer = weft_index_clamp(pool, at, -repeats, reach);
        at = weft_index_add_scaled(pool, weft_index_add(pool, inner, outer), -1, at);
    }
    return weft_index_clamp(pool, at, 0, count - 1);
}

static term statistic(const weft_op_call *call, mode mode, term a, int axis)
{
    weft_scope *s = call->scope;
    const weft_value *arguments[] = {weft_call_return(call, a), weft_value_int(s, axis)};
    const char *function = mode == MEAN ? "mean" : mode == MAXIMUM ? "max" : "min";
    term result = weft_builtin_run(s, function, 2, arguments)->node;
    if (mode == MEAN && weft_type_is(a->type, WEFT_KIND_INTEGER))
        result = apply(s, WEFT_OP_RINT, result);
    return weft_array_expand(s, weft_array_cast(s, result, a->type), weft_axes_of(axis));
}

static term filling(const weft_op_call *call, mode mode, term a, int axis, int end)
{
    if (mode >= MAXIMUM)
        return statistic(call, mode, a, axis);
    if (!weft_call_has(call, "constant_values"))
        return weft_array_identity(call->scope, WEFT_OP_ADD, a->type);
    return weft_value_convert(call->scope,
                              for_end(call, "constant_values", a->shape->rank, axis, end), a->type);
}

static term pad_axis(const weft_op_call *call, mode mode, term a, int axis, const int64_t *widths)
{
    weft_scope *s = call->scope;
    weft_pool *pool = &s->dag.pool;
    int64_t count = a->shape->extents[axis];
    if (!count && mode > EMPTY)
        weft_call_refuse(call, "axis %d of shape %s is empty, so only mode='constant' can pad it",
                         axis, weft_call_shape_text(call, a));
    if (mode >= EDGE && mode <= SYMMETRIC) {
        int64_t extent =
            weft_checked_add(s->arena, count, weft_checked_add(s->arena, widths[0], widths[1]));
        const weft_index *at =
            weft_index_affine(pool, weft_index_axis(pool, axis, extent), 1, -widths[0]);
        return weft_array_reindex(s, a, axis, extent, source(pool, mode, at, count));
    }
    term pieces[3] = {[1] = a};
    for (int end = 0; end < 2; end++) {
        weft_shape shape = weft_shape_with_extent(s, a->shape, axis, widths[end]);
        pieces[2 * end] = weft_array_broadcast(s, filling(call, mode, a, axis, end), &shape);
    }
    return weft_array_concatenate(s, 3, pieces, axis);
}

static const weft_value *pad(const weft_op_call *call)
{
    term a = weft_call_array(call, 0);
    mode mode = weft_call_choice(call, "mode", mode_names);
    if (mode != CONSTANT && weft_call_has(call, "constant_values"))
        weft_call_refuse(call, "constant_values goes only with mode='constant'");
    for (int axis = 0; axis < a->shape->rank; axis++) {
        int64_t widths[2];
        for (int end = 0; end < 2; end++) {
            const weft_value *width = for_end(call, "pad_width", a->shape->rank, axis, end);
            widths[end] = weft_value_as_int(call->scope, width, weft_call_role(call, "pad_width"));
            if (widths[end] < 0)
                weft_call_refuse(call, "a width cannot be negative; to shorten an axis, slice it");
        }
        if (widths[0] || widths[1])
            a = pad_axis(call, mode, a, axis, widths);
    }
    return weft_call_return(call, a);
}

const weft_builtin weft_pad_builtins[] = {
    {"pad", "array, pad_width, mode='constant', *, constant_values=None", pad, 0},
    {0},
};
