/* The functions that name types, ask about them, or make Python's numbers. */
#include <string.h>

#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/promote.h"
#include "ops/python.h"

static const weft_value *python_number(const weft_op_call *call)
{
    weft_scope *scope = call->scope;
    const weft_value *number = weft_python_cast(scope, call->values[0], (weft_type)call->variant);
    if (!weft_call_has(call, "imag"))
        return number;
    /* Built part by part, since 1j * inf would put a NaN in the real part. */
    const weft_value *real = weft_python_cast(scope, call->values[0], WEFT_F64);
    const weft_value *imaginary = weft_python_cast(scope, call->values[1], WEFT_F64);
    weft_value *result = WEFT_DUPLICATE(scope->arena, weft_value, number, 1);
    result->imaginary = imaginary->real;
    if (real->node || imaginary->node)
        result->node =
            pair(scope, weft_value_as_node(scope, real), weft_value_as_node(scope, imaginary));
    if (real->is_weak || imaginary->is_weak)
        return weft_python_item(scope, weft_value_array(scope, result->node));
    return result;
}

/* NumPy's short names, such as "f4". */
static bool is_code_of(const char *name, weft_type type)
{
    static const char *const codes[WEFT_TYPE_COUNT] = {"?",        "i1", "i2", "i4", "i8",
                                                       "u1",       "u2", "u4", "u8", "f2",
                                                       "bfloat16", "f4", "f8", "c8", "c16"};
    return !strcmp(name + (*name == '<'), codes[type]);
}

bool weft_value_names_type(const weft_value *value, weft_type *type)
{
    const weft_builtin *function = value->builtin;
    if (value->kind == WEFT_VALUE_STRING) {
        for (*type = 0; *type < (weft_type)WEFT_TYPE_COUNT; ++*type)
            if (!strcmp(value->string, weft_type_name(*type)) || is_code_of(value->string, *type))
                return true;
        function = weft_builtin_find(value->string);
    }
    bool is_pythons = function && function->function == python_number;
    *type = is_pythons ? (weft_type)function->variant : value->type;
    return is_pythons || value->kind == WEFT_VALUE_TYPE;
}

weft_type weft_value_as_type(weft_scope *scope, const weft_value *value, const char *role)
{
    weft_type type;
    if (!weft_value_names_type(value, &type))
        WEFT_REFUSE(scope->arena, "%s must be a type such as float32 or int64, not %s", role,
                    value->kind == WEFT_VALUE_STRING
                        ? weft_format(scope->arena, "'%s'", value->string)
                        : weft_value_describe(scope, value));
    return type;
}

static const weft_value *dtype(const weft_op_call *call)
{
    return weft_value_type(call->scope, weft_call_type(call, WEFT_F64));
}

static const weft_value *result_type(const weft_op_call *call)
{
    weft_scope *scope = call->scope;
    const weft_value *given = call->values[0];
    if (!given->count)
        weft_call_refuse(call, "it needs at least one array or type");
    const weft_value **values =
        WEFT_DUPLICATE(scope->arena, const weft_value *, given->items, given->count);
    weft_type type;
    for (int i = 0; i < given->count; i++)
        if (weft_value_names_type(values[i], &type))
            values[i] = weft_call_return(call, weft_array_identity(scope, WEFT_OP_ADD, type));
    return weft_value_type(scope, weft_promote_values(scope, given->count, values));
}

static const weft_value *limits(const weft_op_call *call)
{
    weft_type type = weft_types[weft_call_type(call, WEFT_F64)].part;
    if (!weft_type_is(type, (weft_kind)call->variant))
        weft_call_refuse(call,
                         "it does not describe %s; finfo() takes floats, and iinfo() integers",
                         weft_type_name(type));
    weft_value result = {WEFT_VALUE_LIMITS, .type = type};
    return WEFT_DUPLICATE(call->scope->arena, weft_value, &result, 1);
}

static const weft_value *is_complex_object(const weft_op_call *call)
{
    weft_type type = weft_value_natural_type(call->scope, call->values[0]);
    return weft_value_bool(weft_type_is_complex(type) == call->variant);
}

static const weft_value *shape(const weft_op_call *call)
{
    const weft_shape *shape = weft_call_array(call, 0)->shape;
    return weft_value_of_ints(call->scope, shape->rank, shape->extents);
}

static const weft_value *ndim(const weft_op_call *call)
{
    return weft_value_int(call->scope, weft_call_array(call, 0)->shape->rank);
}

static const weft_value *size(const weft_op_call *call)
{
    const weft_shape *shape = weft_call_array(call, 0)->shape;
    return weft_value_int(call->scope,
                          weft_shape_count(shape, weft_call_axes(call, "axis", shape->rank)));
}

const weft_builtin weft_type_builtins[] = {
    {"int", "x=0", python_number, WEFT_I64},
    {"float", "x=0", python_number, WEFT_F64},
    {"complex", "real=0, imag=None", python_number, WEFT_C128},
    {"dtype", "dtype", dtype, 0},
    {"result_type", "*arrays_or_types", result_type, 0},
    {"promote_types", "*types", result_type, 0},
    {"finfo", "dtype", limits, WEFT_KIND_FLOAT},
    {"iinfo", "dtype", limits, WEFT_KIND_INTEGER},
    {"iscomplexobj", "x", is_complex_object, true},
    {"isrealobj", "x", is_complex_object, false},
    {"shape", "a", shape, 0},
    {"ndim", "a", ndim, 0},
    {"size", "a, axis=None", size, 0},
    {0},
};
