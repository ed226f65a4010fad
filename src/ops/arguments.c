/* Reading a bound call's arguments as arrays, integers, shapes, axes and types. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "ops/builtin.h"
#include "ops/known.h"

/* The most rows that an array may be taken apart into. */
enum { MOST_ROWS = 1 << 16 };

void weft_call_refuse(const weft_op_call *call, const char *format, ...)
{
    weft_failure cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    WEFT_REFUSE(call->scope->arena, "%s(): %s", call->name, cause.message);
}

const char *weft_call_shape_text(const weft_op_call *call, const weft_node *a)
{
    return weft_shape_format(call->scope->arena, a->shape);
}

const char *weft_call_role(const weft_op_call *call, const char *name)
{
    return weft_format(call->scope->arena, "%s in %s()", name, call->name);
}

const weft_node *weft_call_array(const weft_op_call *call, int position)
{
    return weft_value_as_node(call->scope, call->values[position]);
}

const weft_node *weft_call_array_of_rank(const weft_op_call *call, int position, int rank)
{
    const weft_node *a = weft_call_array(call, position);
    if (a->shape->rank < rank)
        weft_call_refuse(call, "%s needs at least %d %s, but has shape %s",
                         call->parameters[position], rank, rank == 1 ? "axis" : "axes",
                         weft_call_shape_text(call, a));
    return a;
}

int64_t weft_call_int(const weft_op_call *call, const char *name)
{
    return weft_value_as_int(call->scope, weft_call_value(call, name), weft_call_role(call, name));
}

bool weft_call_flag(const weft_op_call *call, const char *name)
{
    return weft_value_as_truth(call->scope, weft_call_value(call, name),
                               weft_call_role(call, name));
}

int weft_call_choice(const weft_op_call *call, const char *name, const char *const *choices)
{
    const char *given =
        weft_value_as_string(call->scope, weft_call_value(call, name), weft_call_role(call, name));
    weft_text known = {.arena = call->scope->arena};
    for (int i = 0; choices[i]; i++) {
        if (!strcmp(given, choices[i]))
            return i;
        weft_text_print(&known, "%s'%s'", !i ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    weft_call_refuse(call, "%s must be %s, not '%s'", name, weft_text_string(&known), given);
}

weft_type weft_call_type(const weft_op_call *call, weft_type otherwise)
{
    const weft_value *type = weft_call_value(call, "dtype");
    if (weft_value_is_none(type))
        return otherwise;
    return weft_value_as_type(call->scope, type, weft_call_role(call, "dtype"));
}

const weft_value *weft_value_as_sequence(weft_scope *scope, const weft_value *value,
                                         const char *role)
{
    if (weft_value_is_sequence(value))
        return value;
    if (value->kind != WEFT_VALUE_ARRAY || !value->node->shape->rank)
        WEFT_REFUSE(scope->arena, "%s must be a list or a tuple, not %s", role,
                    weft_value_describe(scope, value));
    int64_t count = weft_value_length(scope, value);
    if (count > MOST_ROWS)
        WEFT_REFUSE(scope->arena, "%s is %s, and the limit on rows taken one by one is %d", role,
                    weft_value_describe(scope, value), MOST_ROWS);
    const weft_value **rows = WEFT_ALLOCATE(scope->arena, const weft_value *, count);
    for (int i = 0; i < count; i++)
        rows[i] = weft_ops_get_item(scope, value, weft_value_int(scope, i));
    return weft_value_sequence(scope, WEFT_VALUE_TUPLE, (int)count, rows);
}

const weft_value *weft_value_of_ints(weft_scope *scope, int count, const int64_t *items)
{
    const weft_value **values = WEFT_ALLOCATE(scope->arena, const weft_value *, count);
    for (int i = 0; i < count; i++)
        values[i] = weft_value_int(scope, items[i]);
    return weft_value_sequence(scope, WEFT_VALUE_TUPLE, count, values);
}

const weft_value *weft_value_of_arrays(weft_scope *scope, weft_value_kind kind, int count,
                                       const weft_node *const *nodes)
{
    const weft_value **values = WEFT_ALLOCATE(scope->arena, const weft_value *, count);
    for (int i = 0; i < count; i++)
        values[i] = weft_value_array(scope, nodes[i]);
    return weft_value_sequence(scope, kind, count, values);
}

weft_ints weft_value_as_ints(weft_scope *scope, const weft_value *value, const char *role)
{
    bool is_many = weft_value_is_sequence(value) || (value->node && value->node->shape->rank);
    if (is_many)
        value = weft_value_as_sequence(scope, value, role);
    weft_ints ints = {.count = is_many ? value->count : 1};
    ints.items = WEFT_ALLOCATE(scope->arena, int64_t, ints.count);
    for (int i = 0; i < ints.count; i++)
        ints.items[i] = weft_value_as_int(scope, is_many ? value->items[i] : value, role);
    return ints;
}

weft_ints weft_call_ints(const weft_op_call *call, const char *name)
{
    return weft_value_as_ints(call->scope, weft_call_value(call, name), weft_call_role(call, name));
}

weft_shape weft_call_shape(const weft_op_call *call, const char *name)
{
    weft_ints extents = weft_call_ints(call, name);
    weft_shape shape = {0};
    for (int i = 0; i < extents.count; i++)
        weft_shape_append(call->scope, &shape, extents.items[i]);
    return shape;
}

int weft_call_check_axis(const weft_op_call *call, int64_t axis, int rank)
{
    if (rank > WEFT_MAX_AXES)
        weft_call_refuse(call, "too many axes: the limit is %d", WEFT_MAX_RANK);
    if (axis < -rank || axis >= rank)
        weft_call_refuse(
            call, "axis %lld is out of range for an array of rank %d%s", (long long)axis, rank,
            rank ? weft_format(call->scope->arena, "; use %d to %d", -rank, rank - 1) : "");
    return (int)(axis < 0 ? axis + rank : axis);
}

int weft_call_axis(const weft_op_call *call, const char *name, int rank)
{
    return weft_call_check_axis(call, weft_call_int(call, name), rank);
}

weft_ints weft_call_axis_list(const weft_op_call *call, const char *name, int rank)
{
    bool is_given = weft_call_has(call, name);
    weft_ints axes = is_given ? weft_call_ints(call, name)
                              : (weft_ints){rank, WEFT_ALLOCATE(call->scope->arena, int64_t, rank)};
    weft_axes seen = 0;
    for (int i = 0; i < axes.count; i++) {
        int axis = is_given ? weft_call_check_axis(call, axes.items[i], rank) : i;
        if (seen & weft_axes_of(axis))
            weft_call_refuse(call, "axis %d is repeated in %s", axis, name);
        seen |= weft_axes_of(axis);
        axes.items[i] = axis;
    }
    return axes;
}

weft_axes weft_call_axes(const weft_op_call *call, const char *name, int rank)
{
    weft_ints list = weft_call_axis_list(call, name, rank);
    weft_axes axes = 0;
    for (int i = 0; i < list.count; i++)
        axes |= weft_axes_of((int)list.items[i]);
    return axes;
}
