/* NumPy's reductions: their types, keywords and empty cases. */
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/promote.h"

/* Added to a row's variant to leave out NaNs, as nansum() does. */
enum { SKIPS_NAN = 1 << 8 };

/* What every reduction reads from its call. */
typedef struct reduction {
    const weft_op_call *call;
    term array;
    term chosen; /* the elements that take part, or NULL for all */
    weft_axes axes;
    int variant;
} reduction;

static reduction read_reduction(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    reduction r = {call, weft_call_array(call, 0), .variant = call->variant % SKIPS_NAN};
    const weft_value *axis = weft_call_value(call, "axis");
    if (axis->kind == WEFT_VALUE_FLOAT ||
        (axis->kind == WEFT_VALUE_ARRAY && !weft_type_is(axis->node->type, WEFT_KIND_INTEGER)))
        weft_call_refuse(
            call,
            "its second argument is an integer axis, not %s; for two arrays element by "
            "element, use maximum(), minimum() or an operator",
            weft_value_describe(s, axis));
    /* NumPy lets a scalar be reduced along axis 0 or -1. */
    if (r.array->shape->rank || axis->kind != WEFT_VALUE_INT)
        r.axes = weft_call_axes(call, "axis", r.array->shape->rank);
    else
        weft_call_axis(call, "axis", 1);
    if (weft_call_has(call, "where"))
        r.chosen = weft_array_broadcast(
            s, weft_value_convert(s, weft_call_value(call, "where"), WEFT_BOOL), r.array->shape);
    if (call->variant & SKIPS_NAN && !weft_type_is(r.array->type, WEFT_KIND_BITS)) {
        term is_number = equal(s, r.array, r.array);
        r.chosen = r.chosen ? both(s, r.chosen, is_number) : is_number;
    }
    return r;
}

static term fold(const reduction *r, weft_op op, term a)
{
    weft_scope *s = r->call->scope;
    if (r->chosen)
        a = choose(s, r->chosen, a, weft_array_identity(s, op, a->type));
    return weft_array_fold(s, op, a, r->axes);
}

static term with_initial(const reduction *r, weft_op op, term result)
{
    weft_scope *s = r->call->scope;
    if (!weft_call_has(r->call, "initial"))
        return result;
    term initial = weft_value_convert(s, weft_call_value(r->call, "initial"), result->type);
    if (initial->shape->rank)
        weft_call_refuse(r->call, "initial must be a scalar, but has shape %s",
                         weft_call_shape_text(r->call, initial));
    return combine(s, op, initial, result);
}

static const weft_value *finish(const reduction *r, term result)
{
    bool keeps = weft_call_flag(r->call, "keepdims");
    return weft_call_return(r->call,
                            weft_array_expand(r->call->scope, result, keeps ? r->axes : 0));
}

static void require_elements(const reduction *r, const char *fix)
{
    if (!weft_shape_count(r->array->shape, r->axes))
        weft_call_refuse(r->call,
                         "there is nothing to choose from along an empty axis of shape %s%s",
                         weft_call_shape_text(r->call, r->array), fix);
}

/* Small integers are added up as 64-bit ones. */
weft_type weft_call_accumulator(const weft_op_call *call, weft_type type)
{
    if (weft_type_is(type, WEFT_KIND_BITS))
        type = weft_type_is(type, WEFT_KIND_UNSIGNED) ? WEFT_U64 : WEFT_I64;
    return weft_call_type(call, type);
}

static const weft_value *accumulate(const weft_op_call *call)
{
    reduction r = read_reduction(call);
    weft_op op = (weft_op)r.variant;
    term a = weft_array_cast(call->scope, r.array, weft_call_accumulator(call, r.array->type));
    return finish(&r, with_initial(&r, op, fold(&r, op, a)));
}

static const weft_value *extreme(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    reduction r = read_reduction(call);
    weft_op op = (weft_op)r.variant;
    bool has_initial = weft_call_has(call, "initial");
    if (!has_initial && weft_call_has(call, "where"))
        weft_call_refuse(call, "where= may choose nothing, so it needs initial= too");
    if (!has_initial)
        require_elements(&r, "; give initial=");
    term result = with_initial(&r, op, fold(&r, op, r.array));
    if (r.chosen && !has_initial)
        result = choose(s, weft_array_fold(s, WEFT_OP_MAX, r.chosen, r.axes), result,
                        like(s, result, NAN));
    return finish(&r, result);
}

static const weft_value *peak_to_peak(const weft_op_call *call)
{
    reduction r = read_reduction(call);
    require_elements(&r, "");
    const weft_value *highest = finish(&r, fold(&r, WEFT_OP_MAX, r.array));
    return weft_ops_binary(call->scope, "-", highest, finish(&r, fold(&r, WEFT_OP_MIN, r.array)));
}

static const weft_value *locate(const weft_op_call *call)
{
    if (weft_value_is_sequence(weft_call_value(call, "axis")))
        weft_call_refuse(call, "axis must be one integer, or None for the flattened array");
    reduction r = read_reduction(call);
    require_elements(&r, "");
    return finish(&r, weft_array_locate(call->scope, (weft_op)r.variant, r.array, r.axes));
}

static const weft_value *logical(const weft_op_call *call)
{
    reduction r = read_reduction(call);
    return finish(&r,
                  fold(&r, (weft_op)r.variant, weft_array_cast(call->scope, r.array, WEFT_BOOL)));
}

static term count_true(const reduction *r, term truths)
{
    weft_scope *s = r->call->scope;
    return weft_array_fold(s, WEFT_OP_ADD, weft_array_cast(s, truths, WEFT_I64), r->axes);
}

static const weft_value *count_nonzero(const weft_op_call *call)
{
    reduction r = read_reduction(call);
    return finish(&r, count_true(&r, weft_array_cast(call->scope, r.array, WEFT_BOOL)));
}

/* How many elements each result takes in, as a real `type`. */
static term population(const reduction *r, weft_type type)
{
    weft_scope *s = r->call->scope;
    if (r->chosen)
        return weft_array_cast(s, count_true(r, r->chosen), type);
    return weft_array_full(s, type, &(weft_shape){0},
                           (double)weft_shape_count(r->array->shape, r->axes));
}

static weft_type mean_type(const reduction *r)
{
    weft_type type = r->array->type;
    return weft_call_type(r->call, weft_type_is(type, WEFT_KIND_BITS) ? WEFT_F64 : type);
}

/* The mean in the type that computes it, which is never a 16-bit float or an integer. */
static term wide_mean(const reduction *r, weft_type type)
{
    weft_scope *s = r->call->scope;
    term sum = fold(r, WEFT_OP_ADD, weft_array_cast(s, r->array, weft_types[type].computed));
    if (weft_type_is(type, WEFT_KIND_BITS))
        sum = weft_array_cast(s, sum, WEFT_F64);
    return weft_array_map_parts(s, WEFT_OP_DIV, sum, population(r, weft_types[sum->type].part));
}

static const weft_value *mean(const weft_op_call *call)
{
    reduction r = read_reduction(call);
    weft_type type = mean_type(&r);
    return finish(&r, weft_array_cast(call->scope, wide_mean(&r, type), type));
}

static term squared_modulus(weft_scope *s, term a)
{
    if (!weft_type_is_complex(a->type))
        return times(s, a, a);
    return plus(s, times(s, re(a), re(a)), times(s, im(a), im(a)));
}

enum { VARIANCE, DEVIATION };

/* Two passes, so that a large mean does not swamp a small spread. */
static const weft_value *spread(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    reduction r = read_reduction(call);
    weft_type type = mean_type(&r);
    if (weft_type_is(type, WEFT_KIND_BITS))
        weft_call_refuse(call, "dtype must be a floating-point type, not %s", weft_type_name(type));
    term centre = weft_array_expand(s, wide_mean(&r, type), r.axes);
    weft_type wide = weft_promote_types(r.array->type, centre->type);
    term offsets = minus(s, weft_array_cast(s, r.array, wide), weft_array_cast(s, centre, wide));
    term squares =
        fold(&r, WEFT_OP_ADD,
             weft_array_cast(s, squared_modulus(s, offsets), weft_types[centre->type].part));
    const weft_value *ddof =
        weft_call_value(call, weft_call_has(call, "correction") ? "correction" : "ddof");
    term freedom =
        minus(s, population(&r, squares->type), weft_value_convert(s, ddof, squares->type));
    if (call->variant & SKIPS_NAN)
        freedom = choose(s, exceeds(s, freedom, 0), freedom, like(s, freedom, NAN));
    term result = over(s, squares, combine(s, WEFT_OP_MAX, freedom, like(s, freedom, 0)));
    if (r.variant == DEVIATION)
        result = apply(s, WEFT_OP_SQRT, result);
    return finish(&r, weft_array_cast(s, result, weft_call_type(call, weft_types[type].part)));
}

static const weft_value *average(const weft_op_call *call)
{
    if (!weft_call_has(call, "weights"))
        return mean(call);
    weft_scope *s = call->scope;
    reduction r = read_reduction(call);
    term weights = weft_value_as_node(s, weft_call_value(call, "weights"));
    weft_shape along = weft_shape_without(r.array->shape, ~r.axes);
    if (weights->shape != r.array->shape) {
        if (along.rank != 1 || !weft_shape_equal(weights->shape, &along))
            weft_call_refuse(
                call, "weights of shape %s fit neither shape %s nor its one chosen axis",
                weft_call_shape_text(call, weights), weft_call_shape_text(call, r.array));
        weights = weft_array_expand(s, weights, weft_axes_below(r.array->shape->rank) & ~r.axes);
    }
    weft_promotion both = {0};
    weft_promotion_add(&both, mean_type(&r), r.array->has_field_data);
    weft_type type = weft_promotion_add(&both, weights->type, weights->has_field_data);
    weights = weft_array_cast(s, weights, type);
    term total = fold(&r, WEFT_OP_ADD, times(s, weft_array_cast(s, r.array, type), weights));
    return finish(&r, over(s, total, fold(&r, WEFT_OP_ADD, weights)));
}

static const weft_value *trace(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term a = weft_call_array_of_rank(call, 0, 2);
    const weft_value *values[] = {call->values[0], call->values[1], call->values[2],
                                  call->values[3]};
    for (int axis = 0; axis < 2; axis++) {
        if (!weft_value_is_none(values[2 + axis]))
            continue;
        if (a->sites && a->shape->rank > 2)
            weft_call_refuse(
                call,
                "a field of local shape %s needs both axis1 and axis2, as in axis1=-2, axis2=-1",
                weft_call_shape_text(call, a));
        values[2 + axis] = weft_value_int(s, axis);
    }
    term diagonal = weft_builtin_run(s, "diagonal", 4, values)->node;
    diagonal = weft_array_cast(s, diagonal, weft_call_accumulator(call, diagonal->type));
    return weft_call_return(
        call, weft_array_fold(s, WEFT_OP_ADD, diagonal, weft_axes_of(diagonal->shape->rank - 1)));
}

static const weft_value *allclose(const weft_op_call *call)
{
    const weft_value *close = weft_builtin_run(call->scope, "isclose", call->count, call->values);
    return weft_builtin_run(call->scope, "all", 1, &close);
}

static const weft_value *array_equal(const weft_op_call *call)
{
    if (weft_call_array(call, 0)->shape != weft_call_array(call, 1)->shape)
        return weft_value_bool(false);
    const weft_value *same = weft_builtin_run(call->scope, "equal", 2, call->values);
    return weft_builtin_run(call->scope, "all", 1, &same);
}

#define SUM "a, axis=None, dtype=None, out=None, keepdims=False, initial=None, where=None"
#define EXTREME "a, axis=None, out=None, keepdims=False, initial=None, where=None"
#define LOGICAL "a, axis=None, out=None, keepdims=False, *, where=None"
#define MEAN "a, axis=None, dtype=None, out=None, keepdims=False, *, where=None"
#define SPREAD                                                                                     \
    "a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, where=None, correction=None"

const weft_builtin weft_reduction_builtins[] = {
    {"sum", SUM, accumulate, WEFT_OP_ADD},
    {"prod", SUM, accumulate, WEFT_OP_MUL},
    {"nansum", SUM, accumulate, WEFT_OP_ADD + SKIPS_NAN},
    {"nanprod", SUM, accumulate, WEFT_OP_MUL + SKIPS_NAN},
    {"max", EXTREME, extreme, WEFT_OP_MAX},
    {"min", EXTREME, extreme, WEFT_OP_MIN},
    {"amax", EXTREME, extreme, WEFT_OP_MAX},
    {"amin", EXTREME, extreme, WEFT_OP_MIN},
    {"nanmax", EXTREME, extreme, WEFT_OP_MAX + SKIPS_NAN},
    {"nanmin", EXTREME, extreme, WEFT_OP_MIN + SKIPS_NAN},
    {"ptp", "a, axis=None, out=None, keepdims=False", peak_to_peak, 0},
    {"argmax", "a, axis=None, out=None, *, keepdims=False", locate, WEFT_OP_MAX},
    {"argmin", "a, axis=None, out=None, *, keepdims=False", locate, WEFT_OP_MIN},
    {"all", LOGICAL, logical, WEFT_OP_MIN},
    {"any", LOGICAL, logical, WEFT_OP_MAX},
    {"count_nonzero", "a, axis=None, *, keepdims=False", count_nonzero, 0},
    {"mean", MEAN, mean, 0},
    {"nanmean", MEAN, mean, SKIPS_NAN},
    {"var", SPREAD, spread, VARIANCE},
    {"std", SPREAD, spread, DEVIATION},
    {"nanvar", SPREAD, spread, VARIANCE + SKIPS_NAN},
    {"nanstd", SPREAD, spread, DEVIATION + SKIPS_NAN},
    {"average", "a, axis=None, weights=None, *, keepdims=False", average, 0},
    {"trace", "a, offset=0, axis1=None, axis2=None, dtype=None, out=None", trace, 0},
    {"allclose", "a, b, rtol=None, atol=None, equal_nan=False", allclose, 0},
    {"array_equal", "a1, a2", array_equal, 0},
    {0},
};
