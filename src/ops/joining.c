/* NumPy's functions that join arrays along an axis, or cut one apart. */
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/promote.h"

enum { MOST_SECTIONS = 1 << 16 };

/* The members of a sequence as arrays of one type. */
static weft_nodes gather(const weft_op_call *call, int count, const weft_value *const *values)
{
    weft_scope *s = call->scope;
    if (!count)
        weft_call_refuse(call, "it needs at least one array");
    weft_nodes arrays = {0};
    weft_type common = WEFT_BOOL;
    weft_promotion members = {0};
    for (int i = 0; i < count; i++) {
        WEFT_PUSH(s->arena, arrays, weft_value_as_node(s, values[i]));
        common =
            weft_promotion_add(&members, arrays.items[i]->type, arrays.items[i]->has_field_data);
    }
    weft_type type = weft_call_type(call, common);
    if (!weft_ops_can_cast(common, type))
        weft_call_refuse(call, "%s arrays cannot be joined as %s; cast them with astype()",
                         weft_type_name(common), weft_type_name(type));
    WEFT_EACH (array, arrays)
        *array = weft_array_cast(s, *array, type);
    return arrays;
}

static const weft_value *first_sequence(const weft_op_call *call)
{
    return weft_value_as_sequence(call->scope, call->values[0],
                                  weft_call_role(call, call->parameters[0]));
}

static weft_nodes gather_first(const weft_op_call *call)
{
    const weft_value *arrays = first_sequence(call);
    return gather(call, arrays->count, arrays->items);
}

static term join(const weft_op_call *call, weft_nodes arrays, int axis)
{
    term first = arrays.items[0];
    weft_shape rest = weft_shape_without(first->shape, weft_axes_of(axis));
    WEFT_EACH (array, arrays) {
        weft_shape other = weft_shape_without((*array)->shape, weft_axes_of(axis));
        if ((*array)->shape->rank != first->shape->rank || !weft_shape_equal(&rest, &other))
            weft_call_refuse(call, "shapes %s and %s must agree on every axis but %d",
                             weft_call_shape_text(call, first), weft_call_shape_text(call, *array),
                             axis);
    }
    return weft_array_concatenate(call->scope, arrays.count, arrays.items, axis);
}

static const weft_value *join_along_argument(const weft_op_call *call, weft_nodes arrays)
{
    if (!weft_call_has(call, "axis")) {
        WEFT_EACH (array, arrays)
            *array = weft_array_ravel(call->scope, *array);
        return weft_call_return(call, join(call, arrays, 0));
    }
    int rank = arrays.items[0]->shape->rank;
    if (!rank)
        weft_call_refuse(call, "scalars have no axis to join along; use stack()");
    return weft_call_return(call, join(call, arrays, weft_call_axis(call, "axis", rank)));
}

/* Of the functions that join, only this one takes Python's numbers as weak. */
static const weft_value *concatenate(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    const weft_value *given = first_sequence(call);
    int count = given->count;
    if (!count || weft_call_has(call, "axis") || weft_call_has(call, "dtype"))
        return join_along_argument(call, gather(call, count, given->items));
    weft_type type = weft_promote_values(s, count, given->items);
    const weft_value **members = WEFT_ALLOCATE(s->arena, const weft_value *, count);
    for (int i = 0; i < count; i++)
        members[i] = weft_value_array(s, weft_value_convert(s, given->items[i], type));
    return join_along_argument(call, gather(call, count, members));
}

static const weft_value *append(const weft_op_call *call)
{
    return join_along_argument(call, gather(call, 2, call->values));
}

static const weft_value *stack(const weft_op_call *call)
{
    weft_nodes arrays = gather_first(call);
    term first = arrays.items[0];
    int axis = weft_call_axis(call, "axis", first->shape->rank + 1);
    WEFT_EACH (array, arrays) {
        if ((*array)->shape != first->shape)
            weft_call_refuse(call,
                             "shapes %s and %s differ; to join along an axis that they have, "
                             "use concatenate()",
                             weft_call_shape_text(call, first), weft_call_shape_text(call, *array));
        *array = weft_array_expand(call->scope, *array, weft_axes_of(axis));
    }
    return weft_call_return(call, join(call, arrays, axis));
}

enum { HORIZONTAL, VERTICAL, COLUMNS, DEPTH };

static const weft_value *stack_towards(const weft_op_call *call)
{
    /* For each direction, the axis to join, and the axes added to arrays of rank 0, 1 and 2. */
    static const struct {
        int axis;
        weft_axes added[3];
    } directions[] = {[HORIZONTAL] = {1, {0x1, 0, 0}},
                      [VERTICAL] = {0, {0x3, 0x1, 0}},
                      [COLUMNS] = {1, {0x3, 0x2, 0}},
                      [DEPTH] = {2, {0x7, 0x5, 0x4}}};
    weft_nodes arrays = gather_first(call);
    WEFT_EACH (array, arrays)
        if ((*array)->shape->rank < 3)
            *array = weft_array_expand(call->scope, *array,
                                       directions[call->variant].added[(*array)->shape->rank]);
    int axis = arrays.items[0]->shape->rank == 1 ? 0 : directions[call->variant].axis;
    return weft_call_return(call, join(call, arrays, axis));
}

enum { EQUAL, NEARLY_EQUAL };

/* Where each section but the first begins. */
static weft_ints cuts(const weft_op_call *call, term a, int axis)
{
    const weft_value *given = call->values[1];
    weft_ints ints = weft_call_ints(call, "indices_or_sections");
    if (weft_value_is_sequence(given) || (given->node && given->node->shape->rank))
        return ints;
    int64_t sections = ints.items[0], extent = a->shape->extents[axis];
    if (sections < 1 || sections > MOST_SECTIONS)
        weft_call_refuse(call, "the number of sections must be from 1 to %d, not %lld",
                         MOST_SECTIONS, (long long)sections);
    if (call->variant == EQUAL && extent % sections)
        weft_call_refuse(call, "axis %d of shape %s has no %lld equal sections; use array_split()",
                         axis, weft_call_shape_text(call, a), (long long)sections);
    ints = (weft_ints){(int)sections - 1, WEFT_ALLOCATE(call->scope->arena, int64_t, sections)};
    for (int i = 1; i < sections; i++)
        ints.items[i - 1] = i * (extent / sections) + weft_least(i, extent % sections);
    return ints;
}

static const weft_value *split(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term a = weft_call_array(call, 0);
    int axis = weft_call_axis(call, "axis", a->shape->rank);
    weft_ints ends = cuts(call, a, axis);
    term *sections = WEFT_ALLOCATE(s->arena, term, ends.count + 1);
    int64_t extent = a->shape->extents[axis], start = 0;
    for (int i = 0; i <= ends.count; i++) {
        int64_t end = i < ends.count ? ends.items[i] : extent;
        end = weft_clamp(end < 0 ? end + extent : end, 0, extent);
        sections[i] = weft_array_slice(s, a, axis, start, 1, weft_greatest(end - start, 0));
        start = end;
    }
    return weft_value_of_arrays(s, WEFT_VALUE_LIST, ends.count + 1, sections);
}

static const weft_value *unstack(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    const weft_value *moved[] = {call->values[0], call->values[1], weft_value_int(s, 0)};
    return weft_value_as_sequence(s, weft_builtin_run(s, "moveaxis", 3, moved),
                                  weft_call_role(call, "x"));
}

/* `a`, between the `prepend` and `append` arguments. A scalar stands for a whole layer. */
static term with_ends(const weft_op_call *call, term a, int axis)
{
    weft_scope *s = call->scope;
    const weft_value *given[] = {weft_call_value(call, "prepend"), weft_call_return(call, a),
                                 weft_call_value(call, "append")};
    int first = weft_value_is_none(given[0]), end = 3 - weft_value_is_none(given[2]);
    weft_nodes arrays = gather(call, end - first, given + first);
    weft_shape layer = weft_shape_with_extent(s, a->shape, axis, 1);
    WEFT_EACH (array, arrays)
        if (!(*array)->shape->rank)
            *array = weft_array_broadcast(s, *array, &layer);
    return join(call, arrays, axis);
}

static const weft_value *diff(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term a = weft_call_array_of_rank(call, 0, 1);
    int axis = weft_call_axis(call, "axis", a->shape->rank);
    int64_t order = weft_call_int(call, "n");
    if (order < 0 || order > MOST_SECTIONS)
        weft_call_refuse(call, "n must be from 0 to %d, not %lld", MOST_SECTIONS, (long long)order);
    if (order)
        a = with_ends(call, a, axis);
    for (; order && a->shape->extents[axis]; order--) {
        int64_t count = a->shape->extents[axis] - 1;
        a = combine(s, a->type == WEFT_BOOL ? WEFT_OP_XOR : WEFT_OP_SUB,
                    weft_array_slice(s, a, axis, 1, 1, count),
                    weft_array_slice(s, a, axis, 0, 1, count));
    }
    return weft_call_return(call, a);
}

const weft_builtin weft_joining_builtins[] = {
    {"concatenate", "arrays, axis=0, out=None, *, dtype=None", concatenate, 0},
    {"concat", "arrays, axis=0, out=None, *, dtype=None", concatenate, 0},
    {"append", "arr, values, axis=None", append, 0},
    {"stack", "arrays, axis=0, out=None, *, dtype=None", stack, 0},
    {"hstack", "tup, *, dtype=None", stack_towards, HORIZONTAL},
    {"vstack", "tup, *, dtype=None", stack_towards, VERTICAL},
    {"column_stack", "tup", stack_towards, COLUMNS},
    {"dstack", "tup", stack_towards, DEPTH},
    {"split", "ary, indices_or_sections, axis=0", split, EQUAL},
    {"array_split", "ary, indices_or_sections, axis=0", split, NEARLY_EQUAL},
    {"unstack", "x, *, axis=0", unstack, 0},
    {"diff", "a, n=1, axis=-1, prepend=None, append=None", diff, 0},
    {0},
};
