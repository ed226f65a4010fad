/* The functions that make arrays: constants, ranges, grids and matrices. */
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/promote.h"

/* A row's variant is the number that fills the array, or this for the `fill_value` argument. */
enum { GIVEN = -1 };

static const weft_value *fill(const weft_op_call *call, const weft_shape *shape, weft_type type)
{
    weft_scope *s = call->scope;
    if (call->variant != GIVEN)
        return weft_call_return(call, weft_array_full(s, type, shape, call->variant));
    term value = weft_value_convert(s, call->values[1], type);
    return weft_call_return(call, weft_array_broadcast(s, value, shape));
}

static const weft_value *full(const weft_op_call *call)
{
    weft_shape shape = weft_call_shape(call, "shape");
    weft_type usual =
        call->variant == GIVEN ? weft_value_natural_type(call->scope, call->values[1]) : WEFT_F64;
    return fill(call, &shape, weft_call_type(call, usual));
}

static const weft_value *full_like(const weft_op_call *call)
{
    term model = weft_call_array(call, 0);
    weft_shape shape =
        weft_call_has(call, "shape") ? weft_call_shape(call, "shape") : *model->shape;
    return fill(call, &shape, weft_call_type(call, model->type));
}

/* The variant is the fewest axes that the result has. */
static const weft_value *array(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_type type = weft_call_type(call, weft_value_natural_type(s, call->values[0]));
    int64_t rank = weft_call_has(call, "ndmin") ? weft_call_int(call, "ndmin") : call->variant;
    term a = weft_value_convert(s, call->values[0], type);
    return weft_call_return(call,
                            weft_array_at_least(s, a, (int)weft_clamp(rank, 0, WEFT_MAX_AXES)));
}

static term counting(weft_scope *s, weft_type type, int64_t count)
{
    weft_shape shape = {0};
    weft_shape_append(s, &shape, count);
    return weft_array_count(s, type, &shape, 1);
}

/* One of arange()'s arguments as a Python number that is known when planning. */
static const weft_value *range_argument(const weft_op_call *call, const char *name, int otherwise)
{
    weft_scope *s = call->scope;
    if (!weft_call_has(call, name))
        return weft_value_int(s, otherwise);
    const weft_value *value = weft_call_value(call, name);
    if (weft_type_is(weft_value_natural_type(s, value), WEFT_KIND_BITS))
        return weft_value_int(s, weft_call_int(call, name));
    return weft_value_float(s, weft_value_as_real(s, value, weft_call_role(call, name)));
}

static int64_t range_length(const weft_op_call *call, const weft_value *start,
                            const weft_value *stop, const weft_value *step)
{
    weft_scope *s = call->scope;
    if (weft_value_real_part(step) == 0)
        weft_call_refuse(call, "the step cannot be zero");
    const weft_value *back = weft_ops_binary(s, "-", start, stop);
    bool is_whole = back->kind == WEFT_VALUE_INT && step->kind == WEFT_VALUE_INT;
    const weft_value *steps = weft_ops_binary(s, is_whole ? "//" : "/", back, step);
    double length = -floor(weft_value_real_part(steps));
    if (!(length < 0x1p62))
        weft_call_refuse(call, "a length of %g is too large", length);
    /* A step may be so long that the quotient is 0, though the start lies before the stop. */
    if (!is_whole && steps->real == 0 && weft_value_real_part(back) != 0)
        return signbit(steps->real) ? 1 : 0;
    return length <= 0 ? 0 : is_whole ? (int64_t)-steps->integer : (int64_t)length;
}

/* As in NumPy, the spacing is the difference of the first two elements in the result's type. */
static const weft_value *arange(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    bool has_stop = weft_call_has(call, "stop");
    if (!has_stop && !weft_call_has(call, "start"))
        weft_call_refuse(call, "it needs a stop");
    const weft_value *start = has_stop ? range_argument(call, "start", 0) : weft_value_int(s, 0);
    const weft_value *stop = range_argument(call, has_stop ? "stop" : "start", 0);
    const weft_value *step = range_argument(call, "step", 1);
    weft_type type =
        weft_call_type(call, weft_promote_values(s, 3, (const weft_value *[]){start, stop, step}));
    if (type == WEFT_BOOL)
        weft_call_refuse(call, "it cannot count in bools; use an integer type");
    int64_t length = range_length(call, start, stop, step);
    weft_type wide = weft_types[type].computed;
    term result = counting(s, wide, length);
    if (length > 0 && (weft_value_real_part(start) != 0 || weft_value_real_part(step) != 1)) {
        const weft_value *next = length > 1 ? weft_ops_binary(s, "+", start, step) : start;
        term first = weft_array_cast(s, weft_value_convert(s, start, type), wide);
        term second = weft_array_cast(s, weft_value_convert(s, next, type), wide);
        result = plus(s, first, times(s, result, minus(s, second, first)));
    }
    return weft_call_return(call, weft_array_cast(s, result, type));
}

/* Multiples of the step, or fractions of the span if the step has underflowed to 0. */
static term offsets(weft_scope *s, term counts, term step, term span, int64_t intervals)
{
    term is_lost = is_zero(s, step);
    term share = choose(s, is_lost, like(s, step, 1 / (double)intervals), like(s, step, 1));
    return times(s, times(s, counts, share), choose(s, is_lost, span, step));
}

/* Evenly spaced values along a new first axis, in floating point. */
static term spaced(const weft_op_call *call, term *step)
{
    weft_scope *s = call->scope;
    int64_t count = weft_call_int(call, "num");
    if (count < 0)
        weft_call_refuse(call, "num cannot be negative, but is %lld", (long long)count);
    weft_type type = weft_promote_values(s, 2, call->values);
    type = weft_type_is(type, WEFT_KIND_BITS) ? WEFT_F64 : type;
    term start = weft_value_convert(s, call->values[0], type);
    term stop = weft_value_convert(s, call->values[1], type), span = minus(s, stop, start);
    bool has_end = weft_call_flag(call, "endpoint");
    int64_t intervals = count - has_end;
    *step = intervals > 0 ? over(s, span, like(s, span, (double)intervals)) : like(s, span, NAN);

    weft_shape shape = {0};
    weft_shape_append(s, &shape, count);
    weft_shape_extend(s, &shape, span->shape);
    term counts =
        weft_array_cast(s, weft_array_count(s, weft_types[type].computed, &shape, 1), type);
    term values =
        plus(s, intervals > 0 ? offsets(s, counts, *step, span, intervals) : times(s, counts, span),
             start);
    if (!has_end || count < 2)
        return values;
    term is_last = weft_array_predicate(s, &shape, weft_dag_axis(&s->dag, &shape, 0), count - 1);
    return choose(s, is_last, stop, values);
}

static const weft_value *linspace(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term step, values = spaced(call, &step);
    weft_type type = weft_call_type(call, values->type);
    if (weft_type_is(type, WEFT_KIND_INTEGER))
        values = apply(s, WEFT_OP_FLOOR, weft_array_real(values));
    const weft_value *moved[] = {weft_call_return(call, weft_array_cast(s, values, type)),
                                 weft_value_int(s, 0), weft_call_value(call, "axis")};
    const weft_value *result = weft_builtin_run(s, "moveaxis", 3, moved);
    if (!weft_call_flag(call, "retstep"))
        return result;
    return weft_value_of_arrays(s, WEFT_VALUE_TUPLE, 2, (term[]){result->node, step});
}

static const weft_value *logspace(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    const weft_value *base = weft_call_value(call, "base");
    term step, exponents = spaced(call, &step);
    /* The samples' axis stays in front of those of the base. */
    while (!weft_value_is_number(base) &&
           exponents->shape->rank <= weft_value_as_node(s, base)->shape->rank)
        exponents = weft_array_expand(s, exponents, weft_axes_of(1));
    term powers = weft_ops_binary(s, "**", base, weft_call_return(call, exponents))->node;
    return weft_call_return(call, weft_array_cast(s, powers, weft_call_type(call, powers->type)));
}

enum { LOWER = 1, UPPER = 2, DIAGONAL = LOWER | UPPER };

/* Zeroes all but a triangle of the last two axes, from diagonal `k`. The two share only that. */
static term keep_triangle(const weft_op_call *call, term a, int triangles)
{
    weft_scope *s = call->scope;
    const weft_shape *shape = a->shape;
    int column = shape->rank - 1, row = column - 1;
    int64_t k = weft_call_has(call, "k") ? weft_call_int(call, "k") : 0;
    k = weft_clamp(k, -shape->extents[row], shape->extents[column]);
    const weft_index *diagonal =
        weft_index_add_scaled(&s->dag.pool, weft_dag_axis(&s->dag, shape, column), -1,
                              weft_dag_axis(&s->dag, shape, row));
    term zero = like(s, a, 0);
    if (triangles & UPPER)
        a = choose(s, weft_array_predicate(s, shape, diagonal, k), a, zero);
    if (triangles & LOWER)
        a = choose(s, weft_array_predicate(s, shape, diagonal, k + 1), zero, a);
    return a;
}

static const weft_value *band_of_ones(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_shape shape = {0};
    weft_shape_append(s, &shape, weft_call_int(call, call->parameters[0]));
    weft_shape_append(s, &shape,
                      weft_call_has(call, "M") ? weft_call_int(call, "M") : shape.extents[0]);
    term ones = weft_array_full(s, weft_call_type(call, WEFT_F64), &shape, 1);
    return weft_call_return(call, keep_triangle(call, ones, call->variant));
}

/* Each row of a square matrix as the vector `v`. */
static term as_rows(weft_scope *s, term v)
{
    weft_shape shape = *v->shape;
    weft_shape_extend(s, &shape, v->shape);
    return weft_array_broadcast(s, v, &shape);
}

static const weft_value *triangle(const weft_op_call *call)
{
    term a = weft_call_array_of_rank(call, 0, 1);
    return weft_call_return(
        call,
        keep_triangle(call, a->shape->rank == 1 ? as_rows(call->scope, a) : a, call->variant));
}

static const weft_value *diag(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term v = weft_call_array_of_rank(call, 0, 1);
    int64_t k = weft_call_int(call, "k");
    if (v->shape->rank > 2)
        weft_call_refuse(call, "it takes a vector or a matrix, not shape %s; use diagonal()",
                         weft_call_shape_text(call, v));
    if (v->shape->rank == 2)
        return weft_call_return(call, weft_array_diagonal(s, v, k, 0, 1));
    weft_shape side = weft_shape_with_extent(
        s, v->shape, 0, weft_checked_add(s->arena, v->shape->extents[0], weft_magnitude(k)));
    v = weft_array_place(s, v, &(int64_t){weft_greatest(k, 0)}, NULL,
                         weft_array_full(s, v->type, &side, 0));
    return weft_call_return(call, keep_triangle(call, as_rows(s, v), DIAGONAL));
}

static const weft_value *indices(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_shape shape = weft_call_shape(call, "dimensions");
    weft_type type = weft_call_type(call, WEFT_I64);
    term grids[WEFT_MAX_AXES];
    for (int axis = 0; axis < shape.rank; axis++)
        grids[axis] = weft_array_count(s, type, &shape, weft_axes_of(axis));
    const weft_value *rows = weft_value_of_arrays(s, WEFT_VALUE_LIST, shape.rank, grids);
    return weft_call_return(call, weft_value_convert(s, rows, type));
}

static const weft_value *meshgrid(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    const weft_value *vectors = call->values[0];
    int rank = vectors->count;
    bool is_xy = weft_call_choice(call, "indexing", (const char *[]){"ij", "xy", NULL}) && rank > 1;
    term grids[WEFT_MAX_AXES];
    weft_shape shape = {0};
    for (int i = 0; i < rank; i++) {
        term vector = weft_array_ravel(s, weft_value_as_node(s, vectors->items[i]));
        weft_shape_extend(s, &shape, vector->shape);
        grids[i] = vector;
    }
    for (int i = 0; i < rank; i++) {
        grids[i] = weft_array_expand(s, grids[i], weft_axes_below(rank) & ~weft_axes_of(i));
        if (!weft_call_flag(call, "sparse"))
            grids[i] = weft_array_broadcast(s, grids[i], &shape);
        if (is_xy)
            grids[i] = weft_array_swap_axes(s, grids[i], 0, 1);
    }
    return weft_value_of_arrays(s, WEFT_VALUE_TUPLE, rank, grids);
}

static const weft_value *materialize(const weft_op_call *call)
{
    return weft_call_return(call,
                            weft_node_materialize(&call->scope->dag, weft_call_array(call, 0)));
}

static const weft_value *index_tuples(const weft_op_call *call)
{
    term x = weft_call_array(call, 0);
    term places =
        weft_array_count(call->scope, WEFT_I64, x->shape, weft_axes_below(x->shape->rank));
    return weft_value_of_arrays(call->scope, WEFT_VALUE_TUPLE, 2, (term[]){places, x});
}

/* A value has no layout of its own, so `order` and `copy` are accepted and change nothing. */
const weft_builtin weft_making_builtins[] = {
    {"zeros", "shape, dtype=None, order='C'", full, 0},
    {"empty", "shape, dtype=None, order='C'", full, 0},
    {"ones", "shape, dtype=None, order='C'", full, 1},
    {"full", "shape, fill_value, dtype=None, order='C'", full, GIVEN},
    {"zeros_like", "a, dtype=None, *, order='K', shape=None", full_like, 0},
    {"empty_like", "prototype, dtype=None, *, order='K', shape=None", full_like, 0},
    {"ones_like", "a, dtype=None, *, order='K', shape=None", full_like, 1},
    {"full_like", "a, fill_value, dtype=None, *, order='K', shape=None", full_like, GIVEN},
    {"array", "object, dtype=None, *, copy=True, order='K', ndmin=0", array, 0},
    {"asarray", "a, dtype=None, order=None, *, copy=None", array, 0},
    {"copy", "a, order='K'", array, 0},
    {"ascontiguousarray", "a, dtype=None", array, 1},
    {"asfortranarray", "a, dtype=None", array, 1},
    {"atleast_1d", "a", array, 1},
    {"atleast_2d", "a", array, 2},
    {"arange", "start=None, stop=None, step=None, dtype=None", arange, 0},
    {"linspace", "start, stop, num=50, endpoint=True, retstep=False, dtype=None, axis=0", linspace,
     0},
    {"logspace", "start, stop, num=50, endpoint=True, base=10, dtype=None", logspace, 0},
    {"eye", "N, M=None, k=0, dtype=None", band_of_ones, DIAGONAL},
    {"identity", "n, dtype=None", band_of_ones, DIAGONAL},
    {"tri", "N, M=None, k=0, dtype=None", band_of_ones, LOWER},
    {"tril", "m, k=0", triangle, LOWER},
    {"triu", "m, k=0", triangle, UPPER},
    {"diag", "v, k=0", diag, 0},
    {"indices", "dimensions, dtype=None", indices, 0},
    {"meshgrid", "*xi, indexing='xy', sparse=False", meshgrid, 0},
    {"materialize", "x", materialize, 0},
    {"index_tuples", "x", index_tuples, 0},
    {0},
};
