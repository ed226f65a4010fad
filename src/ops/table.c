/* The op table: finding a name, and calling what it names. */
#include <math.h>
#include <string.h>

#include "ops/builtin.h"
#include "ops/fields.h"
#include "ops/promote.h"
#include "ops/python.h"

/* The element-wise groups come first. */
enum { ELEMENTWISE_GROUPS = 2 };
static const weft_builtin *const groups[] = {
    weft_ufunc_builtins,       weft_elementwise_builtins, weft_making_builtins,
    weft_view_builtins,        weft_joining_builtins,     weft_pad_builtins,
    weft_reduction_builtins,   weft_product_builtins,     weft_einsum_builtins,
    weft_window_builtins,      weft_random_builtins,      weft_type_builtins,
    weft_index_array_builtins, weft_scan_builtins,
};

/* The names beside the functions and the 15 types. */
static const struct {
    const char *name;
    weft_value value;
} constants[] = {
    {"pi", {WEFT_VALUE_FLOAT, .real = M_PI}},
    {"e", {WEFT_VALUE_FLOAT, .real = M_E}},
    {"euler_gamma", {WEFT_VALUE_FLOAT, .real = 0.5772156649015329}},
    {"inf", {WEFT_VALUE_FLOAT, .real = INFINITY}},
    {"nan", {WEFT_VALUE_FLOAT, .real = NAN}},
    {"newaxis", {.kind = WEFT_VALUE_NONE}},
    {"bool_", {WEFT_VALUE_TYPE, .type = WEFT_BOOL}},
    {"intp", {WEFT_VALUE_TYPE, .type = WEFT_I64}},
    {"half", {WEFT_VALUE_TYPE, .type = WEFT_F16}},
    {"single", {WEFT_VALUE_TYPE, .type = WEFT_F32}},
    {"double", {WEFT_VALUE_TYPE, .type = WEFT_F64}},
};

static const weft_builtin *find_among(int group_count, const char *name)
{
    for (int group = 0; group < group_count; group++)
        for (const weft_builtin *row = groups[group]; row->name; row++)
            if (*row->name == *name && !strcmp(row->name, name))
                return row;
    return NULL;
}

const weft_builtin *weft_builtin_find(const char *name)
{
    return find_among(WEFT_LENGTH(groups), name);
}

const weft_value *weft_ops_find(weft_scope *scope, const char *name)
{
    for (weft_type type = 0; type < (weft_type)WEFT_TYPE_COUNT; type++)
        if (!strcmp(name, weft_type_name(type)))
            return weft_value_type(scope, type);
    for (int i = 0; i < WEFT_LENGTH(constants); i++)
        if (!strcmp(name, constants[i].name))
            return &constants[i].value;
    weft_value function = {WEFT_VALUE_BUILTIN, .builtin = weft_builtin_find(name)};
    return function.builtin ? WEFT_DUPLICATE(scope->arena, weft_value, &function, 1) : NULL;
}

const char *weft_ops_name(int position)
{
    for (int group = 0; group < WEFT_LENGTH(groups); group++)
        for (const weft_builtin *row = groups[group]; row->name; row++)
            if (!position--)
                return row->name;
    if (position < WEFT_LENGTH(constants))
        return constants[position].name;
    return weft_type_name((weft_type)(position - WEFT_LENGTH(constants)));
}

/* An element-wise function of y[mask] is that function of all of y, still to be chosen from. */
static const weft_value *call_under_mask(weft_op_call *call, const weft_builtin *builtin,
                                         const weft_value *masked)
{
    weft_scope *scope = call->scope;
    int rank = masked->node->shape->rank, row_rank = rank - masked->mask->shape->rank;
    for (int i = 0; i < call->count; i++) {
        const weft_value *value = call->values[i];
        if (value->mask) {
            if (value->mask != masked->mask || value->node->shape->rank != rank)
                weft_call_refuse(call, "arrays chosen by masks combine only if they have the same "
                                       "mask and rank; use where() instead");
            call->values[i] = weft_value_array(scope, value->node);
        } else if ((value->node || weft_value_is_sequence(value)) && !weft_value_is_weak(value) &&
                   weft_value_as_node(scope, value)->shape->rank > row_rank) {
            weft_call_refuse(call,
                             "%s cannot meet an array chosen by a mask; give it the same mask",
                             weft_value_describe(scope, value));
        }
    }
    weft_value *result = WEFT_DUPLICATE(scope->arena, weft_value, builtin->function(call), 1);
    result->mask = masked->mask;
    return result;
}

static bool keeps_places(const weft_op_call *call, const weft_builtin *builtin)
{
    return find_among(ELEMENTWISE_GROUPS, builtin->name) == builtin ||
           (weft_builtin_find(builtin->name) == builtin && strstr(builtin->name, "_like") &&
            !weft_call_has(call, "shape"));
}

const weft_value *weft_builtin_call(weft_scope *scope, const weft_builtin *builtin,
                                    const weft_arguments *arguments)
{
    weft_op_call call;
    weft_call_bind(&call, scope, builtin, arguments);
    for (int i = 0; i < call.count; i++)
        if (call.values[i]->mask && keeps_places(&call, builtin))
            return call_under_mask(&call, builtin, call.values[i]);
    const weft_value *result = builtin->function(&call);
    if (scope->lattices.count && weft_builtin_find(builtin->name))
        return weft_value_keep_sites(scope, result, call.count, call.values);
    return result;
}

const weft_value *weft_builtin_run(weft_scope *scope, const char *name, int count,
                                   const weft_value *const *values)
{
    const weft_builtin *builtin = weft_builtin_find(name);
    WEFT_CHECK(scope->arena, builtin);
    return weft_builtin_call(scope, builtin, &(weft_arguments){count, values, NULL});
}

static const weft_value *call_type(weft_scope *scope, const weft_value *type,
                                   const weft_arguments *arguments)
{
    const weft_builtin cast = {weft_type_name(type->type), "x=0", NULL, 0};
    weft_op_call call;
    weft_call_bind(&call, scope, &cast, arguments);
    if (type->type == WEFT_BOOL && weft_value_is_number(call.values[0]))
        return weft_python_apply(scope, WEFT_OP_NE, call.values[0], weft_value_int(scope, 0));
    return weft_builtin_run(scope, "astype", 2, (const weft_value *[]){call.values[0], type});
}

const weft_value *weft_ops_call(weft_scope *scope, const weft_value *callee,
                                const weft_arguments *arguments)
{
    if (callee->kind == WEFT_VALUE_TYPE)
        return call_type(scope, callee, arguments);
    if (callee->kind != WEFT_VALUE_BUILTIN)
        WEFT_REFUSE(scope->arena, "%s cannot be called", weft_value_describe(scope, callee));
    const char *name = callee->builtin->name;
    bool is_hidden = scope->customs && weft_builtin_find(name) != callee->builtin;
    const weft_value *number =
        is_hidden || callee->is_prefixed ? NULL : weft_python_shortcut(scope, name, arguments);
    return number ? number : weft_builtin_call(scope, callee->builtin, arguments);
}
