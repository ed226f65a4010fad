/* The element-wise functions that are one scalar op, after promotion and broadcasting. */
#include "ops/ufunc.h"

#include <string.h>

#include "ops/compose.h"
#include "ops/promote.h"

/* Added to an op, in a row's variant, to exchange its operands. */
enum { SWAPPED = 1 << 8 };

static weft_type overridden(const weft_op_call *call, weft_type natural, weft_type usual)
{
    weft_type type = weft_call_type(call, usual);
    if (!weft_ops_can_cast(natural, type))
        weft_call_refuse(call, "%s operands cannot be computed as %s; cast them with astype()",
                         weft_type_name(natural), weft_type_name(type));
    return type;
}

weft_type weft_ufunc_type(const weft_op_call *call, int count)
{
    weft_type type = weft_promote_values(call->scope, count, call->values);
    return overridden(call, type, type);
}

weft_type weft_ufunc_float_type(const weft_op_call *call, int count)
{
    weft_type natural = weft_promote_values(call->scope, count, call->values), type = natural;
    /* Each array finds its own float: int8 with uint8 gives float16, though together they are
     * int16. */
    if (weft_type_is(natural, WEFT_KIND_BITS) && natural != WEFT_I64) {
        type = WEFT_BOOL;
        for (int i = 0; i < count; i++)
            if (!weft_value_is_weak(call->values[i]) || count == 1)
                type = weft_promote_types(type, weft_promote_to_float(weft_value_natural_type(
                                                    call->scope, call->values[i])));
    }
    return overridden(call, natural, weft_promote_to_float(type));
}

const weft_node *weft_ufunc_operand(const weft_op_call *call, int position, weft_type type)
{
    const weft_value *value = call->values[position];
    if (weft_value_is_sequence(value))
        return weft_array_cast(call->scope, weft_call_array(call, position), type);
    return weft_value_convert(call->scope, value, type);
}

void weft_ufunc_require(const weft_op_call *call, weft_type type, weft_kind kinds)
{
    if (weft_type_is(type, kinds))
        return;
    const char *fix = "cast with astype()";
    if (type == WEFT_BOOL)
        fix = "use ~ or ^ for logic, or cast with astype()";
    else if (weft_type_is_complex(type))
        fix = "take .real, .imag or abs() first";
    else if (!strcmp(call->name, "bitwise_xor"))
        fix = "^ is exclusive or, and a power is written **";
    else if (weft_type_is(type, WEFT_KIND_FLOAT) && !(kinds & WEFT_KIND_FLOAT))
        fix = "it needs bools or integers, so put comparisons in brackets: (x > 0) & (x < 1)";
    weft_call_refuse(call, "it is not defined for %s; %s", weft_type_name(type), fix);
}

static const weft_value *map_as(const weft_op_call *call, weft_type type)
{
    weft_op op = (weft_op)call->variant;
    if (!weft_array_has_op(op, type))
        weft_ufunc_require(call, type, weft_ops[op].kinds);
    term operands[3] = {0};
    for (int i = 0; i < weft_ops[op].arity; i++)
        operands[i] = weft_ufunc_operand(call, i, type);
    return weft_call_return(call,
                            weft_array_map(call->scope, op, operands[0], operands[1], operands[2]));
}

static weft_type common_type(const weft_op_call *call)
{
    return weft_ufunc_type(call, weft_ops[call->variant].arity);
}

static const weft_value *plain(const weft_op_call *call)
{
    return map_as(call, common_type(call));
}

static weft_type bool_as_integer(weft_type type)
{
    return type == WEFT_BOOL ? WEFT_I8 : type;
}

static const weft_value *numeric(const weft_op_call *call)
{
    return map_as(call, bool_as_integer(common_type(call)));
}

static const weft_value *floating(const weft_op_call *call)
{
    return map_as(call, weft_ufunc_float_type(call, weft_ops[call->variant].arity));
}

static const weft_value *divide(const weft_op_call *call)
{
    weft_type type = common_type(call);
    bool widens = weft_type_is(type, WEFT_KIND_BITS) && !weft_call_has(call, "dtype");
    return map_as(call, widens ? WEFT_F64 : type);
}

/* Integers are whole already. */
static const weft_value *rounding(const weft_op_call *call)
{
    weft_type type = common_type(call);
    if (weft_type_is(type, WEFT_KIND_BITS))
        return weft_call_return(call, weft_ufunc_operand(call, 0, type));
    return map_as(call, type);
}

/* The variant is the narrowest type that it computes in. */
static const weft_value *power(const weft_op_call *call)
{
    weft_type type = weft_ufunc_type(call, 2);
    if (type == WEFT_BOOL || call->variant == WEFT_F64)
        type = weft_promote_types(type, (weft_type)call->variant);
    term base = weft_ufunc_operand(call, 0, type);
    return weft_call_return(call, weft_array_power(call->scope, base, call->values[1]));
}

static const weft_value *logical(const weft_op_call *call)
{
    return map_as(call, WEFT_BOOL);
}

/* 1 or -1 for a literal integer that lies above or below all of `type`, and otherwise 0. */
static int side_beyond(const weft_value *value, weft_type type)
{
    if (value->kind != WEFT_VALUE_INT || value->node)
        return 0;
    return (value->integer > weft_integer_highest(type)) -
           (value->integer < weft_integer_lowest(type));
}

/* What a comparison gives where a - b has this sign. */
static term verdict(weft_scope *s, weft_op op, term model, int sign)
{
    bool holds = op == WEFT_OP_NE || (op != WEFT_OP_EQ && sign < 0);
    return weft_array_full(s, WEFT_BOOL, model->shape, holds);
}

/* Integers compare by their true values, even where no one type holds both. */
static term compare_integers(weft_scope *s, weft_op op, const weft_value *a, const weft_value *b,
                             weft_type type)
{
    int side =
        weft_type_is(type, WEFT_KIND_INTEGER) ? side_beyond(a, type) - side_beyond(b, type) : 0;
    if (side)
        return verdict(s, op, weft_value_as_node(s, side_beyond(a, type) ? b : a), side);
    term x = weft_value_is_literal(a) ? weft_value_convert(s, a, type) : weft_value_as_node(s, a);
    term y = weft_value_is_literal(b) ? weft_value_convert(s, b, type) : weft_value_as_node(s, b);
    type = weft_promote_nodes(x, y);
    if (type != WEFT_F64)
        return combine(s, op, weft_array_cast(s, x, type), weft_array_cast(s, y, type));
    bool is_first = y->type == WEFT_U64;
    term with_sign = is_first ? x : y;
    return choose(s, is_under(s, with_sign, 0), verdict(s, op, with_sign, is_first ? -1 : 1),
                  combine(s, op, weft_array_cast(s, x, WEFT_U64), weft_array_cast(s, y, WEFT_U64)));
}

static const weft_value *compare(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_op op = (weft_op)(call->variant % SWAPPED);
    int first = call->variant / SWAPPED;
    const weft_value *a = call->values[first], *b = call->values[!first];
    weft_type type = weft_promote_values(s, 2, call->values);
    if (weft_type_is(weft_value_natural_type(s, a), WEFT_KIND_BITS) &&
        weft_type_is(weft_value_natural_type(s, b), WEFT_KIND_BITS))
        return weft_call_return(call, compare_integers(s, op, a, b, type));
    return weft_call_return(call, combine(s, op, weft_ufunc_operand(call, first, type),
                                          weft_ufunc_operand(call, !first, type)));
}

#define PAIR "x1, x2, out=None"

const weft_builtin weft_ufunc_builtins[] = {
    {"add", WEFT_BINARY, plain, WEFT_OP_ADD},
    {"subtract", WEFT_BINARY, plain, WEFT_OP_SUB},
    {"multiply", WEFT_BINARY, plain, WEFT_OP_MUL},
    {"divide", WEFT_BINARY, divide, WEFT_OP_DIV},
    {"true_divide", WEFT_BINARY, divide, WEFT_OP_DIV},
    {"floor_divide", WEFT_BINARY, numeric, WEFT_OP_FLOOR_DIVIDE},
    {"remainder", WEFT_BINARY, numeric, WEFT_OP_REMAINDER},
    {"mod", WEFT_BINARY, numeric, WEFT_OP_REMAINDER},
    {"fmod", WEFT_BINARY, numeric, WEFT_OP_FMOD},
    {"power", WEFT_BINARY, power, WEFT_I8},
    {"pow", WEFT_BINARY, power, WEFT_I8},
    {"float_power", WEFT_BINARY, power, WEFT_F64},
    {"maximum", WEFT_BINARY, plain, WEFT_OP_MAX},
    {"minimum", WEFT_BINARY, plain, WEFT_OP_MIN},
    {"bitwise_and", WEFT_BINARY, plain, WEFT_OP_AND},
    {"bitwise_or", WEFT_BINARY, plain, WEFT_OP_OR},
    {"bitwise_xor", WEFT_BINARY, plain, WEFT_OP_XOR},
    {"left_shift", WEFT_BINARY, numeric, WEFT_OP_SHL},
    {"bitwise_left_shift", WEFT_BINARY, numeric, WEFT_OP_SHL},
    {"right_shift", WEFT_BINARY, numeric, WEFT_OP_SHR},
    {"bitwise_right_shift", WEFT_BINARY, numeric, WEFT_OP_SHR},
    {"arctan2", WEFT_BINARY, floating, WEFT_OP_ATAN2},
    {"atan2", WEFT_BINARY, floating, WEFT_OP_ATAN2},
    {"hypot", WEFT_BINARY, floating, WEFT_OP_HYPOT},
    {"copysign", WEFT_BINARY, floating, WEFT_OP_COPYSIGN},
    {"equal", PAIR, compare, WEFT_OP_EQ},
    {"not_equal", PAIR, compare, WEFT_OP_NE},
    {"less", PAIR, compare, WEFT_OP_LT},
    {"less_equal", PAIR, compare, WEFT_OP_LE},
    {"greater", PAIR, compare, WEFT_OP_LT + SWAPPED},
    {"greater_equal", PAIR, compare, WEFT_OP_LE + SWAPPED},
    {"logical_and", PAIR, logical, WEFT_OP_AND},
    {"logical_or", PAIR, logical, WEFT_OP_OR},
    {"logical_xor", PAIR, logical, WEFT_OP_XOR},
    {"logical_not", "x, out=None", logical, WEFT_OP_NOT},
    {"fma", "x1, x2, x3, *, dtype=None", floating, WEFT_OP_FMA},
    {"negative", WEFT_UNARY, plain, WEFT_OP_NEG},
    {"abs", WEFT_UNARY, plain, WEFT_OP_ABS},
    {"absolute", WEFT_UNARY, plain, WEFT_OP_ABS},
    {"invert", WEFT_UNARY, plain, WEFT_OP_NOT},
    {"bitwise_not", WEFT_UNARY, plain, WEFT_OP_NOT},
    {"bitwise_invert", WEFT_UNARY, plain, WEFT_OP_NOT},
    {"floor", WEFT_UNARY, rounding, WEFT_OP_FLOOR},
    {"ceil", WEFT_UNARY, rounding, WEFT_OP_CEIL},
    {"trunc", WEFT_UNARY, rounding, WEFT_OP_TRUNC},
    {"fix", WEFT_UNARY, rounding, WEFT_OP_TRUNC},
    {"round_away", WEFT_UNARY, rounding, WEFT_OP_ROUND_AWAY},
    {"fabs", WEFT_UNARY, floating, WEFT_OP_ABS},
    {"rint", WEFT_UNARY, floating, WEFT_OP_RINT},
    {"sqrt", WEFT_UNARY, floating, WEFT_OP_SQRT},
    {"cbrt", WEFT_UNARY, floating, WEFT_OP_CBRT},
    {"exp", WEFT_UNARY, floating, WEFT_OP_EXP},
    {"exp2", WEFT_UNARY, floating, WEFT_OP_EXP2},
    {"expm1", WEFT_UNARY, floating, WEFT_OP_EXPM1},
    {"log", WEFT_UNARY, floating, WEFT_OP_LOG},
    {"log2", WEFT_UNARY, floating, WEFT_OP_LOG2},
    {"log10", WEFT_UNARY, floating, WEFT_OP_LOG10},
    {"log1p", WEFT_UNARY, floating, WEFT_OP_LOG1P},
    {"sin", WEFT_UNARY, floating, WEFT_OP_SIN},
    {"cos", WEFT_UNARY, floating, WEFT_OP_COS},
    {"tan", WEFT_UNARY, floating, WEFT_OP_TAN},
    {"sinh", WEFT_UNARY, floating, WEFT_OP_SINH},
    {"cosh", WEFT_UNARY, floating, WEFT_OP_COSH},
    {"tanh", WEFT_UNARY, floating, WEFT_OP_TANH},
    {"sigmoid", WEFT_UNARY, floating, WEFT_OP_SIGMOID},
    {"erf", WEFT_UNARY, floating, WEFT_OP_ERF},
    {"erfc", WEFT_UNARY, floating, WEFT_OP_ERFC},
    {"ndtri", WEFT_UNARY, floating, WEFT_OP_NDTRI},
    {"lgamma", WEFT_UNARY, floating, WEFT_OP_LGAMMA},
    {"digamma", WEFT_UNARY, floating, WEFT_OP_DIGAMMA},
    {"arcsin", WEFT_UNARY, floating, WEFT_OP_ASIN},
    {"asin", WEFT_UNARY, floating, WEFT_OP_ASIN},
    {"arccos", WEFT_UNARY, floating, WEFT_OP_ACOS},
    {"acos", WEFT_UNARY, floating, WEFT_OP_ACOS},
    {"arctan", WEFT_UNARY, floating, WEFT_OP_ATAN},
    {"atan", WEFT_UNARY, floating, WEFT_OP_ATAN},
    {"arcsinh", WEFT_UNARY, floating, WEFT_OP_ASINH},
    {"asinh", WEFT_UNARY, floating, WEFT_OP_ASINH},
    {"arccosh", WEFT_UNARY, floating, WEFT_OP_ACOSH},
    {"acosh", WEFT_UNARY, floating, WEFT_OP_ACOSH},
    {"arctanh", WEFT_UNARY, floating, WEFT_OP_ATANH},
    {"atanh", WEFT_UNARY, floating, WEFT_OP_ATANH},
    {0},
};
