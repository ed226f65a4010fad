/* Making values, reading them as C values, and describing them. */
#include "ops/value.h"

#include "ops/builtin.h"
#include "ops/known.h"
#include "ops/loose.h"

static const weft_value *keep(weft_scope *scope, weft_value value)
{
    return WEFT_DUPLICATE(scope->arena, weft_value, &value, 1);
}

void weft_scope_start(weft_scope *scope, weft_arena *arena)
{
    *scope = (weft_scope){.arena = arena};
    weft_dag_start(&scope->dag, arena);
}

const weft_value *weft_scope_add_input(weft_scope *scope, const weft_input *input)
{
    int number = scope->inputs.count;
    weft_input added = *input;
    added.is_pinned = false;
    added.low = INT64_MIN;
    added.high = INT64_MAX;
    WEFT_PUSH(scope->arena, scope->inputs, added);
    if (!input->is_scalar)
        return weft_value_array(scope,
                                weft_node_input(&scope->dag, number, input->type, &input->shape));
    weft_value scalar = *weft_value_of_number(scope, input->type, input->value);
    scalar.node = weft_node_scalar(&scope->dag, number, input->type);
    return keep(scope, scalar);
}

const weft_value *weft_value_none(void)
{
    static const weft_value none = {.kind = WEFT_VALUE_NONE};
    return &none;
}

const weft_value *weft_value_ellipsis(void)
{
    static const weft_value ellipsis = {.kind = WEFT_VALUE_ELLIPSIS};
    return &ellipsis;
}

const weft_value *weft_value_bool(bool truth)
{
    static const weft_value truths[] = {{.kind = WEFT_VALUE_BOOL},
                                        {.kind = WEFT_VALUE_BOOL, .integer = 1}};
    return &truths[truth];
}

const weft_value *weft_value_int(weft_scope *scope, weft_integer integer)
{
    return keep(scope, (weft_value){.kind = WEFT_VALUE_INT, .integer = integer});
}

const weft_value *weft_value_float(weft_scope *scope, double real)
{
    return keep(scope, (weft_value){.kind = WEFT_VALUE_FLOAT, .real = real});
}

const weft_value *weft_value_complex(weft_scope *scope, double real, double imaginary)
{
    return keep(scope,
                (weft_value){.kind = WEFT_VALUE_COMPLEX, .real = real, .imaginary = imaginary});
}

const weft_value *weft_value_string(weft_scope *scope, const char *string)
{
    return keep(scope, (weft_value){.kind = WEFT_VALUE_STRING, .string = string});
}

const weft_value *weft_value_type(weft_scope *scope, weft_type type)
{
    return keep(scope, (weft_value){.kind = WEFT_VALUE_TYPE, .type = type});
}

const weft_value *weft_value_array(weft_scope *scope, const weft_node *node)
{
    if (node->shape->rank > WEFT_MAX_RANK)
        WEFT_REFUSE(scope->arena, "the result would have %d axes, and the limit is %d",
                    node->shape->rank, WEFT_MAX_RANK);
    return keep(scope, (weft_value){.kind = WEFT_VALUE_ARRAY, .node = node});
}

const weft_value *weft_value_sequence(weft_scope *scope, weft_value_kind kind, int count,
                                      const weft_value *const *items)
{
    items = WEFT_DUPLICATE(scope->arena, const weft_value *, items, count);
    return keep(scope, (weft_value){.kind = kind, .count = count, .items = items});
}

static _Noreturn void refuse_kind(weft_scope *scope, const weft_value *value, const char *role,
                                  const char *wanted)
{
    WEFT_REFUSE(scope->arena, "%s must be %s, not %s", role, wanted,
                weft_value_describe(scope, value));
}

/* The Python number that `value` is when planning, which every run must then share. */
static const weft_value *as_number(weft_scope *scope, const weft_value *value, const char *role,
                                   const char *wanted)
{
    if (value->kind == WEFT_VALUE_ARRAY && !value->mask && !value->node->shape->rank) {
        const weft_value *known =
            value->loose ? weft_loose_known(scope, value) : weft_known_scalar(scope, value->node);
        if (!known)
            WEFT_REFUSE(scope->arena,
                        "%s must be known when planning, but this %s is computed in the run; "
                        "bind it as a scalar, or choose between values with where()",
                        role, weft_type_name(value->node->type));
        return known;
    }
    if (!weft_value_is_number(value))
        refuse_kind(scope, value, role, wanted);
    return weft_known_pin(scope, value);
}

int64_t weft_value_as_int(weft_scope *scope, const weft_value *value, const char *role)
{
    const weft_value *number = as_number(scope, value, role, "an integer");
    if (number->kind == WEFT_VALUE_FLOAT)
        WEFT_REFUSE(scope->arena,
                    "%s must be an integer, not the float %g; divide with //, or use int()", role,
                    number->real);
    if (!weft_value_is_integer(number))
        refuse_kind(scope, value, role, "an integer");
    if (number->integer < -INT64_MAX || number->integer > INT64_MAX)
        WEFT_REFUSE(scope->arena, "%s is too large: it does not fit in 64 bits", role);
    return (int64_t)number->integer;
}

double weft_value_as_real(weft_scope *scope, const weft_value *value, const char *role)
{
    const weft_value *number = as_number(scope, value, role, "a real number");
    if (number->kind == WEFT_VALUE_COMPLEX)
        refuse_kind(scope, value, role, "a real number");
    return weft_value_real_part(number);
}

const char *weft_value_as_string(weft_scope *scope, const weft_value *value, const char *role)
{
    if (value->kind != WEFT_VALUE_STRING)
        refuse_kind(scope, value, role, "a string");
    return value->string;
}

bool weft_value_as_truth(weft_scope *scope, const weft_value *value, const char *role)
{
    if (weft_value_is_sequence(value))
        return value->count;
    if (value->kind == WEFT_VALUE_STRING)
        return value->string[0];
    if (value->kind == WEFT_VALUE_ARRAY) {
        const weft_node *node = weft_value_as_node(scope, value);
        if (weft_shape_size(node->shape) != 1)
            WEFT_REFUSE(scope->arena,
                        "%s is %s, which has no single truth value; use where(), or & and | "
                        "between masks",
                        role, weft_value_describe(scope, value));
        value = weft_value_array(scope, weft_array_reshape(scope, node, &(weft_shape){0}));
    } else if (!weft_value_is_number(value)) {
        return !weft_value_is_none(value);
    }
    const weft_value *number = as_number(scope, value, role, "a truth value");
    return weft_value_real_part(number) != 0 || number->imaginary != 0;
}

static const char *describe_array(weft_arena *arena, const weft_value *value)
{
    const char *type = weft_type_name(value->node->type), *article = *type == 'i' ? "an" : "a";
    if (value->mask)
        return weft_format(arena, "%s %s array chosen by a mask", article, type);
    if (value->node->sites)
        return weft_format(arena, "%s %s field of local shape %s on %s", article, type,
                           weft_shape_format(arena, value->node->shape),
                           weft_sites_describe(arena, value->node->sites));
    return weft_format(arena, "%s %s array of shape %s", article, type,
                       weft_shape_format(arena, value->node->shape));
}

const char *weft_value_describe(weft_scope *scope, const weft_value *value)
{
    weft_arena *arena = scope->arena;
    switch (value->kind) {
    case WEFT_VALUE_NONE: return "None";
    case WEFT_VALUE_ELLIPSIS: return "an ellipsis";
    case WEFT_VALUE_BOOL: return "a bool";
    case WEFT_VALUE_INT: return "an int";
    case WEFT_VALUE_FLOAT: return "a float";
    case WEFT_VALUE_COMPLEX: return "a complex number";
    case WEFT_VALUE_STRING: return "a string";
    case WEFT_VALUE_TYPE: return weft_format(arena, "the type %s", weft_type_name(value->type));
    case WEFT_VALUE_TUPLE: return weft_format(arena, "a tuple of length %d", value->count);
    case WEFT_VALUE_LIST: return weft_format(arena, "a list of length %d", value->count);
    case WEFT_VALUE_SLICE: return "a slice";
    case WEFT_VALUE_ARRAY: return describe_array(arena, value);
    case WEFT_VALUE_BUILTIN: return weft_format(arena, "the function %s", value->builtin->name);
    case WEFT_VALUE_LIMITS:
        return weft_format(arena, "the limits of %s", weft_type_name(value->type));
    default: return value->string;
    }
}
