/* The element-wise functions that are compositions of scalar ops. */
#include "ops/compose.h"
#include "ops/known.h"
#include "ops/promote.h"
#include "ops/python.h"
#include "ops/ufunc.h"

static term own_operand(const weft_op_call *call)
{
    return weft_ufunc_operand(call, 0, weft_ufunc_type(call, 1));
}

/* The operand of a function that computes on bools as int8. */
static term numeric_operand(const weft_op_call *call)
{
    term x = own_operand(call);
    return x->type == WEFT_BOOL ? weft_array_cast(call->scope, x, WEFT_I8) : x;
}

static term real_operand(const weft_op_call *call, int position, int count)
{
    weft_type type = weft_ufunc_float_type(call, count);
    weft_ufunc_require(call, type, WEFT_KIND_FLOAT);
    return weft_ufunc_operand(call, position, type);
}

static const weft_value *astype(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_type type = weft_call_type(call, WEFT_F64);
    return weft_call_return(
        call, weft_node_cast(&s->dag, weft_value_convert(s, call->values[0], type), type));
}

static const weft_value *positive(const weft_op_call *call)
{
    term x = own_operand(call);
    weft_ufunc_require(call, x->type, WEFT_KIND_NUMBER | WEFT_KIND_COMPLEX);
    return weft_call_return(call, x);
}

static const weft_value *square(const weft_op_call *call)
{
    term x = numeric_operand(call);
    return weft_call_return(call, times(call->scope, x, x));
}

static const weft_value *reciprocal(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = numeric_operand(call);
    if (!weft_type_is(x->type, WEFT_KIND_INTEGER))
        return weft_call_return(call, over(s, like(s, x, 1), x));
    term is_unit = equal(s, absolute(s, x), like(s, x, 1));
    return weft_call_return(call, choose(s, is_unit, x, like(s, x, 0)));
}

static const weft_value *rsqrt(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = weft_ufunc_operand(call, 0, weft_ufunc_float_type(call, 1));
    return weft_call_return(call, over(s, like(s, x, 1), apply(s, WEFT_OP_SQRT, x)));
}

/* z / |z|. One infinite part points the way alone. */
static term complex_sign(weft_scope *s, term z)
{
    term one = like(s, re(z), 1), zero = like(s, re(z), 0);
    term is_wide = is_infinite(s, re(z)), is_tall = is_infinite(s, im(z));
    term axial = choose(s, is_wide, pair(s, signed_as(s, one, re(z)), zero),
                        pair(s, zero, signed_as(s, one, im(z))));
    term unit = weft_array_map_parts(s, WEFT_OP_DIV, z, absolute(s, z));
    return choose(s, combine(s, WEFT_OP_XOR, is_wide, is_tall), axial,
                  choose(s, is_zero(s, z), like(s, z, 0), unit));
}

static const weft_value *sign(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = positive(call)->node;
    if (weft_type_is_complex(x->type))
        return weft_call_return(call, complex_sign(s, x));
    term others = choose(s, is_under(s, x, 0), like(s, x, -1), absolute(s, x));
    return weft_call_return(call, choose(s, exceeds(s, x, 0), like(s, x, 1), others));
}

static const weft_value *signbit_of(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = real_operand(call, 0, 1);
    return weft_call_return(call, is_under(s, signed_as(s, like(s, x, 1), x), 0));
}

static const weft_value *heaviside(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = real_operand(call, 0, 2), at_zero = real_operand(call, 1, 2);
    term step = choose(s, exceeds(s, x, 0), like(s, x, 1), like(s, x, 0));
    return weft_call_return(call,
                            choose(s, is_nan(s, x), x, choose(s, is_zero(s, x), at_zero, step)));
}

static const weft_value *real(const weft_op_call *call)
{
    return weft_call_return(call, weft_array_real(weft_call_array(call, 0)));
}

static const weft_value *imag(const weft_op_call *call)
{
    return weft_call_return(call, weft_array_imaginary(call->scope, weft_call_array(call, 0)));
}

static const weft_value *conjugate(const weft_op_call *call)
{
    return weft_call_return(call, weft_array_conjugate(call->scope, numeric_operand(call)));
}

static const weft_value *angle(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term z = weft_call_array(call, 0);
    z = weft_array_cast(s, z, z->type == WEFT_BOOL ? WEFT_F64 : weft_promote_to_float(z->type));
    term radians = combine(s, WEFT_OP_ATAN2, weft_array_imaginary(s, z), weft_array_real(z));
    return weft_call_return(call,
                            weft_call_flag(call, "deg") ? scaled(s, radians, 180 / M_PI) : radians);
}

enum { TO_RADIANS, TO_DEGREES };

static const weft_value *convert_angle(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = real_operand(call, 0, 1), wide = weft_array_cast(s, x, weft_types[x->type].computed);
    double half_turn = wide->type == WEFT_F32 ? (float)M_PI : M_PI;
    wide = scaled(s, wide, call->variant == TO_RADIANS ? half_turn / 180 : 180 / half_turn);
    return weft_call_return(call, weft_array_cast(s, wide, x->type));
}

static const weft_value *sinc(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = weft_call_array(call, 0);
    x = scaled(s, weft_type_is(x->type, WEFT_KIND_BITS) ? weft_array_cast(s, x, WEFT_F64) : x,
               M_PI);
    return weft_call_return(
        call, choose(s, is_zero(s, x), like(s, x, 1), over(s, apply(s, WEFT_OP_SIN, x), x)));
}

/* The variant is the exponential: EXP or EXP2. */
static const weft_value *logaddexp(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_type type = real_operand(call, 0, 2)->type, wide = weft_types[type].computed;
    term a = weft_array_cast(s, real_operand(call, 0, 2), wide);
    term b = weft_array_cast(s, real_operand(call, 1, 2), wide);
    /* Equal infinities have no difference. */
    term gap = choose(s, equal(s, a, b), like(s, a, 0), negated(s, absolute(s, minus(s, a, b))));
    term rest = apply(s, WEFT_OP_LOG1P, apply(s, (weft_op)call->variant, gap));
    if (call->variant == WEFT_OP_EXP2)
        rest = scaled(s, rest, M_LOG2E);
    return weft_call_return(call,
                            weft_array_cast(s, plus(s, combine(s, WEFT_OP_MAX, a, b), rest), type));
}

static const weft_value *extreme_number(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_type type = weft_ufunc_type(call, 2);
    term a = weft_ufunc_operand(call, 0, type), b = weft_ufunc_operand(call, 1, type);
    term extreme = combine(s, (weft_op)call->variant, a, b);
    return weft_call_return(call, choose(s, is_nan(s, b), a, choose(s, is_nan(s, a), b, extreme)));
}

typedef enum number_class {
    NOT_A_NUMBER,
    INFINITE,
    FINITE,
    PLUS_INFINITY,
    MINUS_INFINITY
} number_class;

static term is_of_class(weft_scope *s, term x, number_class wanted)
{
    if (weft_type_is(x->type, WEFT_KIND_BITS))
        return weft_array_full(s, WEFT_BOOL, x->shape, wanted == FINITE);
    if (weft_type_is_complex(x->type))
        return combine(s, wanted == FINITE ? WEFT_OP_AND : WEFT_OP_OR,
                       is_of_class(s, re(x), wanted), is_of_class(s, im(x), wanted));
    switch (wanted) {
    case NOT_A_NUMBER: return is_nan(s, x);
    case INFINITE: return is_infinite(s, x);
    case FINITE: return is_finite(s, x);
    default: return equal(s, x, like(s, x, wanted == PLUS_INFINITY ? INFINITY : -INFINITY));
    }
}

static const weft_value *classify(const weft_op_call *call)
{
    term x = weft_call_array(call, 0);
    if (call->variant >= PLUS_INFINITY)
        weft_ufunc_require(call, x->type, WEFT_KIND_REAL);
    return weft_call_return(call, is_of_class(call->scope, x, (number_class)call->variant));
}

static term replacement(const weft_op_call *call, term x, number_class wanted, const char *name)
{
    weft_scope *s = call->scope;
    const weft_value *by = weft_call_value(call, name);
    if (weft_value_is_none(by)) {
        const weft_value limits = {WEFT_VALUE_LIMITS, .type = x->type};
        by = weft_ops_attribute(s, &limits, wanted == MINUS_INFINITY ? "min" : "max");
    }
    return weft_value_convert(s, by, x->type);
}

static term part_to_number(const weft_op_call *call, term x)
{
    static const struct {
        number_class wanted;
        const char *name;
    } cases[] = {{NOT_A_NUMBER, "nan"}, {PLUS_INFINITY, "posinf"}, {MINUS_INFINITY, "neginf"}};
    term result = x;
    for (int i = 0; i < WEFT_LENGTH(cases); i++)
        result = choose(call->scope, is_of_class(call->scope, x, cases[i].wanted),
                        replacement(call, x, cases[i].wanted, cases[i].name), result);
    return result;
}

static const weft_value *nan_to_num(const weft_op_call *call)
{
    term x = weft_call_array(call, 0);
    if (!weft_call_flag(call, "copy"))
        weft_call_refuse(call, "values cannot change in place, as copy=False asks; write "
                               "x = nan_to_num(x)");
    if (weft_type_is_complex(x->type))
        x = pair(call->scope, part_to_number(call, re(x)), part_to_number(call, im(x)));
    else if (weft_type_is(x->type, WEFT_KIND_FLOAT))
        x = part_to_number(call, weft_node_cast(&call->scope->dag, x, x->type)); /* rounded */
    return weft_call_return(call, x);
}

static const weft_value *where(const weft_op_call *call)
{
    if (!weft_call_has(call, "x") || !weft_call_has(call, "y"))
        weft_call_refuse(call, "it needs a condition and two values, since the shape of "
                               "where(condition) would depend on data");
    weft_type type = weft_promote_values(call->scope, 2, call->values + 1);
    return weft_call_return(call, choose(call->scope, weft_ufunc_operand(call, 0, WEFT_BOOL),
                                         weft_ufunc_operand(call, 1, type),
                                         weft_ufunc_operand(call, 2, type)));
}

/* Whether a Python integer lies so far out that it cannot bound any value of `type`. */
static bool is_loose(const weft_value *bound, weft_op op, weft_type type)
{
    if (!weft_type_is(type, WEFT_KIND_INTEGER) || !weft_value_is_integer(bound))
        return false;
    return op == WEFT_OP_MAX ? bound->integer < weft_integer_lowest(type)
                             : bound->integer > weft_integer_highest(type);
}

/* One that only a run knows is drawn in to the type's limit, where it bounds nothing either. */
static const weft_value *tightened(weft_scope *s, const weft_value *bound, weft_op op,
                                   weft_type type)
{
    if (!weft_type_is(type, WEFT_KIND_INTEGER) || !bound->is_weak || bound->node->type != WEFT_I64)
        return bound;
    bool is_lower = op == WEFT_OP_MAX;
    weft_integer limit = is_lower ? weft_integer_lowest(type) : weft_integer_highest(type);
    if (limit >= INT64_MAX || limit == INT64_MIN)
        return bound;
    term within = combine(s, op, weft_value_as_node(s, bound), like(s, bound->node, (double)limit));
    return weft_python_item(s, weft_value_array(s, within));
}

static const weft_value *clip(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    const weft_value *operands[3] = {weft_call_return(call, weft_call_array(call, 0))};
    weft_op ops[3];
    int count = 1;
    for (int side = 0; side < 2; side++) {
        const weft_value *bound = weft_call_value(call, side ? "max" : "min");
        bound = weft_value_is_none(bound) ? call->values[1 + side] : bound;
        if (!weft_value_is_none(bound)) {
            ops[count] = side ? WEFT_OP_MIN : WEFT_OP_MAX;
            operands[count++] = bound;
        }
    }
    weft_type type = weft_promote_values(s, count, operands);
    term x = weft_value_convert(s, operands[0], type);
    for (int i = 1; i < count; i++)
        if (is_loose(operands[i], ops[i], type))
            weft_known_pin(s, operands[i]);
        else
            x = combine(s, ops[i], x,
                        weft_value_convert(s, tightened(s, operands[i], ops[i], type), type));
    return weft_call_return(call, x);
}

static term round_part(weft_scope *s, term x, int64_t decimals)
{
    if (!decimals)
        return apply(s, WEFT_OP_RINT, x);
    double power = 1;
    for (int64_t i = weft_magnitude(decimals); i > 0 && isfinite(power); i--)
        power *= 10;
    term scale = like(s, x, power);
    if (decimals > 0)
        return over(s, apply(s, WEFT_OP_RINT, times(s, x, scale)), scale);
    return times(s, apply(s, WEFT_OP_RINT, over(s, x, scale)), scale);
}

static const weft_value *round_decimals(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = weft_call_array(call, 0);
    int64_t decimals = weft_call_int(call, "decimals");
    if (weft_type_is_complex(x->type))
        x = pair(s, round_part(s, re(x), decimals), round_part(s, im(x), decimals));
    else if (!weft_type_is(x->type, WEFT_KIND_INTEGER))
        x = round_part(s, weft_array_cast(s, x, weft_promote_to_float(x->type)), decimals);
    else if (decimals < 0)
        x = weft_array_cast(s, round_part(s, weft_array_cast(s, x, WEFT_F64), decimals), x->type);
    return weft_call_return(call, x);
}

static const weft_value *tolerance(const weft_op_call *call, const char *name, double usual)
{
    return weft_call_has(call, name) ? weft_call_value(call, name)
                                     : weft_value_float(call->scope, usual);
}

static const weft_value *isclose(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_type type = weft_ufunc_type(call, 2);
    type = weft_type_is(type, WEFT_KIND_BITS) ? WEFT_F64 : type;
    term a = weft_ufunc_operand(call, 0, type), b = weft_ufunc_operand(call, 1, type);
    const weft_value *size = weft_value_array(s, absolute(s, b));
    const weft_value *gap = weft_value_array(s, absolute(s, minus(s, a, b)));
    const weft_value *allowed =
        weft_ops_binary(s, "+", tolerance(call, "atol", 1e-8),
                        weft_ops_binary(s, "*", tolerance(call, "rtol", 1e-5), size));
    term is_near = weft_ops_binary(s, "<=", gap, allowed)->node;
    term result = either(s, both(s, is_near, is_of_class(s, b, FINITE)), equal(s, a, b));
    if (weft_call_flag(call, "equal_nan"))
        result = either(s, result, both(s, is_nan(s, a), is_nan(s, b)));
    return weft_call_return(call, result);
}

const weft_builtin weft_elementwise_builtins[] = {
    {"astype", "x, dtype, *, copy=True", astype, 0},
    {"positive", WEFT_UNARY, positive, 0},
    {"square", WEFT_UNARY, square, 0},
    {"reciprocal", WEFT_UNARY, reciprocal, 0},
    {"rsqrt", WEFT_UNARY, rsqrt, 0},
    {"sign", WEFT_UNARY, sign, 0},
    {"signbit", "x", signbit_of, 0},
    {"heaviside", WEFT_BINARY, heaviside, 0},
    {"real", "val", real, 0},
    {"imag", "val", imag, 0},
    {"conj", WEFT_UNARY, conjugate, 0},
    {"conjugate", WEFT_UNARY, conjugate, 0},
    {"angle", "z, deg=False", angle, 0},
    {"radians", WEFT_UNARY, convert_angle, TO_RADIANS},
    {"deg2rad", WEFT_UNARY, convert_angle, TO_RADIANS},
    {"degrees", WEFT_UNARY, convert_angle, TO_DEGREES},
    {"rad2deg", WEFT_UNARY, convert_angle, TO_DEGREES},
    {"sinc", "x", sinc, 0},
    {"logaddexp", WEFT_BINARY, logaddexp, WEFT_OP_EXP},
    {"logaddexp2", WEFT_BINARY, logaddexp, WEFT_OP_EXP2},
    {"fmax", WEFT_BINARY, extreme_number, WEFT_OP_MAX},
    {"fmin", WEFT_BINARY, extreme_number, WEFT_OP_MIN},
    {"isnan", "x", classify, NOT_A_NUMBER},
    {"isinf", "x", classify, INFINITE},
    {"isfinite", "x", classify, FINITE},
    {"isposinf", "x", classify, PLUS_INFINITY},
    {"isneginf", "x", classify, MINUS_INFINITY},
    {"nan_to_num", "x, copy=True, nan=0, posinf=None, neginf=None", nan_to_num, 0},
    {"where", "condition, x=None, y=None", where, 0},
    {"clip", "a, a_min=None, a_max=None, out=None, *, min=None, max=None", clip, 0},
    {"round", "a, decimals=0, out=None", round_decimals, 0},
    {"around", "a, decimals=0, out=None", round_decimals, 0},
    {"isclose", "a, b, rtol=None, atol=None, equal_nan=False", isclose, 0},
    {0},
};
