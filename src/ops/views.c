/* NumPy's functions that rearrange one array. */
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/lookup.h"

static term reshape_in_order(const weft_op_call *call, term a, const weft_shape *shape)
{
    weft_scope *s = call->scope;
    if (!weft_call_choice(call, "order", (const char *[]){"C", "F", NULL}))
        return weft_array_reshape(s, a, shape);
    weft_shape reversed = {.rank = shape->rank};
    for (int axis = 0; axis < shape->rank; axis++)
        reversed.extents[axis] = shape->extents[shape->rank - 1 - axis];
    a = weft_array_reshape(s, weft_array_transpose(s, a, NULL), &reversed);
    return weft_array_transpose(s, a, NULL);
}

static const weft_value *reshape(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term a = weft_call_array(call, 0);
    weft_ints wanted = weft_call_ints(call, "shape");
    weft_shape shape = {0};
    int unknown = -1;
    for (int axis = 0; axis < wanted.count; axis++) {
        if (wanted.items[axis] < 0 && unknown >= 0)
            weft_call_refuse(call, "only one extent can be left to work out with -1");
        unknown = wanted.items[axis] < 0 ? axis : unknown;
        weft_shape_append(s, &shape, unknown == axis ? 1 : wanted.items[axis]);
    }
    int64_t size = weft_shape_size(a->shape), known = weft_shape_size(&shape);
    if (unknown < 0 ? known != size : !known || size % known)
        weft_call_refuse(call, "the %lld elements of shape %s do not fill shape %s",
                         (long long)size, weft_call_shape_text(call, a),
                         weft_format_shape(s->arena, wanted.count, wanted.items));
    if (unknown >= 0)
        shape.extents[unknown] = size / known;
    return weft_call_return(call, reshape_in_order(call, a, &shape));
}

static const weft_value *ravel(const weft_op_call *call)
{
    term a = weft_call_array(call, 0);
    return weft_call_return(
        call, reshape_in_order(call, a, &(weft_shape){1, {weft_shape_size(a->shape)}}));
}

static const weft_value *transpose(const weft_op_call *call)
{
    term a = weft_call_array(call, 0);
    if (!weft_call_has(call, "axes"))
        return weft_call_return(call, weft_array_transpose(call->scope, a, NULL));
    weft_ints axes = weft_call_axis_list(call, "axes", a->shape->rank);
    if (axes.count != a->shape->rank)
        weft_call_refuse(call, "axes must list all %d axes of shape %s, not %d of them",
                         a->shape->rank, weft_call_shape_text(call, a), axes.count);
    int order[WEFT_MAX_AXES];
    for (int i = 0; i < axes.count; i++)
        order[i] = (int)axes.items[i];
    return weft_call_return(call, weft_array_transpose(call->scope, a, order));
}

static const weft_value *swapaxes(const weft_op_call *call)
{
    term a = weft_call_array(call, 0);
    int first = weft_call_axis(call, "axis1", a->shape->rank);
    int second = weft_call_axis(call, "axis2", a->shape->rank);
    return weft_call_return(call, weft_array_swap_axes(call->scope, a, first, second));
}

static const weft_value *matrix_transpose(const weft_op_call *call)
{
    term a = weft_call_array_of_rank(call, 0, 2);
    int last = a->shape->rank - 1;
    return weft_call_return(call, weft_array_swap_axes(call->scope, a, last - 1, last));
}

static const weft_value *moveaxis(const weft_op_call *call)
{
    term a = weft_call_array(call, 0);
    int rank = a->shape->rank, order[WEFT_MAX_AXES] = {0};
    weft_ints from = weft_call_axis_list(call, "source", rank);
    weft_ints to = weft_call_axis_list(call, "destination", rank);
    if (from.count != to.count)
        weft_call_refuse(call, "source lists %d axes, but destination lists %d", from.count,
                         to.count);
    weft_axes moved = weft_call_axes(call, "source", rank);
    weft_axes taken = weft_call_axes(call, "destination", rank);
    for (int i = 0; i < from.count; i++)
        order[to.items[i]] = (int)from.items[i];
    for (int axis = 0, place = 0; axis < rank; axis++) {
        if (moved & weft_axes_of(axis))
            continue;
        while (taken & weft_axes_of(place))
            place++;
        order[place++] = axis;
    }
    return weft_call_return(call, weft_array_transpose(call->scope, a, order));
}

static const weft_value *squeeze(const weft_op_call *call)
{
    term a = weft_call_array(call, 0);
    weft_axes axes = weft_call_axes(call, "axis", a->shape->rank);
    for (int axis = 0; axis < a->shape->rank; axis++) {
        if (a->shape->extents[axis] == 1 || !(axes & weft_axes_of(axis)))
            continue;
        if (weft_call_has(call, "axis"))
            weft_call_refuse(call, "axis %d of shape %s does not have extent 1", axis,
                             weft_call_shape_text(call, a));
        axes ^= weft_axes_of(axis);
    }
    weft_shape shape = weft_shape_without(a->shape, axes);
    return weft_call_return(call, weft_array_reshape(call->scope, a, &shape));
}

static const weft_value *expand_dims(const weft_op_call *call)
{
    term a = weft_call_array(call, 0);
    weft_axes axes =
        weft_call_axes(call, "axis", a->shape->rank + weft_call_ints(call, "axis").count);
    return weft_call_return(call, weft_array_expand(call->scope, a, axes));
}

static const weft_value *broadcast_to(const weft_op_call *call)
{
    weft_shape shape = weft_call_shape(call, "shape");
    return weft_call_return(call,
                            weft_array_broadcast(call->scope, weft_call_array(call, 0), &shape));
}

static const weft_value *broadcast_arrays(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    int count = call->values[0]->count;
    term *arrays = WEFT_ALLOCATE(s->arena, term, count);
    weft_shape shape = {0};
    for (int i = 0; i < count; i++) {
        arrays[i] = weft_value_as_node(s, call->values[0]->items[i]);
        shape = weft_shape_broadcast(s, &shape, arrays[i]->shape);
    }
    for (int i = 0; i < count; i++)
        arrays[i] = weft_array_broadcast(s, arrays[i], &shape);
    return weft_value_of_arrays(s, WEFT_VALUE_TUPLE, count, arrays);
}

static int64_t multiplied_extent(const weft_op_call *call, term a, int axis, int64_t copies)
{
    if (copies < 0)
        weft_call_refuse(call, "the number of copies cannot be negative, but is %lld",
                         (long long)copies);
    return weft_checked_multiply(call->scope->arena, a->shape->extents[axis], copies);
}

/* Reads an axis round and round, starting at `start`. */
static term cycle(weft_scope *s, term a, int axis, int64_t extent, int64_t start)
{
    weft_pool *pool = &s->dag.pool;
    int64_t period = weft_greatest(a->shape->extents[axis], 1);
    const weft_index *at = weft_index_axis(pool, axis, extent);
    at = weft_index_affine(pool, at, 1, weft_modulo(start, period));
    return weft_array_reindex(s, a, axis, extent, weft_index_modulo(pool, at, period));
}

static const weft_value *tile(const weft_op_call *call)
{
    weft_ints copies = weft_call_ints(call, "reps");
    term a = weft_array_at_least(call->scope, weft_call_array(call, 0),
                                 (int)weft_least(copies.count, WEFT_MAX_AXES + 1));
    for (int i = 0; i < copies.count; i++) {
        int axis = a->shape->rank - copies.count + i;
        a = cycle(call->scope, a, axis, multiplied_extent(call, a, axis, copies.items[i]), 0);
    }
    return weft_call_return(call, a);
}

static term repeat_evenly(const weft_op_call *call, term a, int axis, int64_t copies)
{
    weft_pool *pool = &call->scope->dag.pool;
    int64_t extent = multiplied_extent(call, a, axis, copies);
    const weft_index *at = weft_index_axis(pool, axis, extent);
    return weft_array_reindex(call->scope, a, axis, extent,
                              weft_index_divide(pool, at, weft_greatest(copies, 1)));
}

/* Many runs are one lookup in a table of positions, unless they are so long that it is larger. */
static term repeat_by_table(const weft_op_call *call, term a, int axis, weft_ints copies)
{
    enum { FEWEST_RUNS = 32, LONGEST_MEAN_RUN = 1024 };
    weft_scope *s = call->scope;
    int64_t total = 0, most = (int64_t)copies.count * LONGEST_MEAN_RUN;
    for (int i = 0; i < copies.count; i++) {
        if (copies.items[i] < 0 || copies.items[i] > most - total)
            return NULL;
        total += copies.items[i];
    }
    if (copies.count < FEWEST_RUNS || total < 2)
        return NULL;
    weft_number *positions = WEFT_ALLOCATE(s->arena, weft_number, total), *next = positions;
    for (int i = 0; i < copies.count; i++)
        for (int64_t copy = 0; copy < copies.items[i]; copy++)
            next++->integer = i;
    term table = weft_node_table(&s->dag, WEFT_I64, &(weft_shape){1, {total}}, positions);
    weft_lookup lookup = weft_lookup_along(s, a, axis, weft_value_array(s, table));
    return weft_lookup_read(s, &lookup);
}

static const weft_value *repeat(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term a = weft_array_at_least(s, weft_call_array(call, 0), 1);
    int axis = weft_call_has(call, "axis") ? weft_call_axis(call, "axis", a->shape->rank) : 0;
    a = weft_call_has(call, "axis") ? a : weft_array_ravel(s, a);
    weft_ints copies = weft_call_ints(call, "repeats");
    if (copies.count != 1 && copies.count != a->shape->extents[axis])
        weft_call_refuse(call,
                         "repeats has %d counts, but axis %d of shape %s needs one, or one each",
                         copies.count, axis, weft_call_shape_text(call, a));
    if (copies.count <= 1)
        return weft_call_return(call,
                                copies.count ? repeat_evenly(call, a, axis, *copies.items) : a);
    term looked_up = repeat_by_table(call, a, axis, copies);
    if (looked_up)
        return weft_call_return(call, looked_up);
    term *runs = WEFT_ALLOCATE(s->arena, term, copies.count);
    for (int i = 0; i < copies.count; i++)
        runs[i] = repeat_evenly(call, weft_array_slice(s, a, axis, i, 1, 1), axis, copies.items[i]);
    return weft_call_return(call, weft_array_concatenate(s, copies.count, runs, axis));
}

static term reversed(weft_scope *s, term a, weft_axes axes)
{
    for (int axis = 0; axis < a->shape->rank; axis++) {
        int64_t extent = a->shape->extents[axis];
        if (axes & weft_axes_of(axis))
            a = weft_array_slice(s, a, axis, extent - 1, -1, extent);
    }
    return a;
}

static const weft_value *flip(const weft_op_call *call)
{
    term a = weft_call_array(call, 0);
    return weft_call_return(call,
                            reversed(call->scope, a, weft_call_axes(call, "axis", a->shape->rank)));
}

/* The variant is the axis. */
static const weft_value *flip_axis(const weft_op_call *call)
{
    term a = weft_call_array_of_rank(call, 0, call->variant + 1);
    return weft_call_return(call, reversed(call->scope, a, weft_axes_of(call->variant)));
}

static const weft_value *rot90(const weft_op_call *call)
{
    term a = weft_call_array_of_rank(call, 0, 2);
    weft_ints axes = weft_call_has(call, "axes") ? weft_call_axis_list(call, "axes", a->shape->rank)
                                                 : (weft_ints){2, (int64_t[]){0, 1}};
    if (axes.count != 2)
        weft_call_refuse(call, "axes must be two axes, not %d", axes.count);
    int first = (int)axes.items[0], second = (int)axes.items[1];
    for (int64_t turns = weft_modulo(weft_call_int(call, "k"), 4); turns; turns--)
        a = weft_array_swap_axes(call->scope, reversed(call->scope, a, weft_axes_of(second)), first,
                                 second);
    return weft_call_return(call, a);
}

static const weft_value *roll(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term whole = weft_call_array(call, 0);
    bool is_flat = !weft_call_has(call, "axis");
    term a = is_flat ? weft_array_ravel(s, whole) : whole;
    weft_ints shifts = weft_call_ints(call, "shift");
    weft_ints axes = is_flat ? (weft_ints){1, (int64_t[]){0}} : weft_call_ints(call, "axis");
    if (shifts.count != axes.count && shifts.count != 1 && axes.count != 1)
        weft_call_refuse(call, "there are %d shifts for %d axes", shifts.count, axes.count);
    for (int i = 0; i < (shifts.count == 1 ? axes.count : shifts.count); i++) {
        int axis = weft_call_check_axis(call, axes.items[i % axes.count], a->shape->rank);
        a = cycle(s, a, axis, a->shape->extents[axis], -shifts.items[i % shifts.count]);
    }
    return weft_call_return(call, weft_array_reshape(s, a, whole->shape));
}

static const weft_value *diagonal(const weft_op_call *call)
{
    term a = weft_call_array_of_rank(call, 0, 2);
    int first = weft_call_axis(call, "axis1", a->shape->rank);
    int second = weft_call_axis(call, "axis2", a->shape->rank);
    return weft_call_return(
        call, weft_array_diagonal(call->scope, a, weft_call_int(call, "offset"), first, second));
}

const weft_builtin weft_view_builtins[] = {
    {"reshape", "a, shape, order='C'", reshape, 0},
    {"ravel", "a, order='C'", ravel, 0},
    {"transpose", "a, axes=None", transpose, 0},
    {"permute_dims", "a, axes=None", transpose, 0},
    {"swap_layout", "x", transpose, 0},
    {"swapaxes", "a, axis1, axis2", swapaxes, 0},
    {"matrix_transpose", "x", matrix_transpose, 0},
    {"moveaxis", "a, source, destination", moveaxis, 0},
    {"squeeze", "a, axis=None", squeeze, 0},
    {"expand_dims", "a, axis", expand_dims, 0},
    {"broadcast_to", "array, shape", broadcast_to, 0},
    {"broadcast_arrays", "*arrays", broadcast_arrays, 0},
    {"tile", "A, reps", tile, 0},
    {"repeat", "a, repeats, axis=None", repeat, 0},
    {"flip", "m, axis=None", flip, 0},
    {"flipud", "m", flip_axis, 0},
    {"fliplr", "m", flip_axis, 1},
    {"rot90", "m, k=1, axes=None", rot90, 0},
    {"roll", "a, shift, axis=None", roll, 0},
    {"diagonal", "a, offset=0, axis1=0, axis2=1", diagonal, 0},
    {0},
};
