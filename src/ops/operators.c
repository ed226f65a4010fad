/* Python's operators: on arrays each is a function of the op table, and elsewhere Python's own. */
#include <string.h>

#include "ops/builtin.h"
#include "ops/loose.h"
#include "ops/promote.h"
#include "ops/python.h"

typedef struct operator_row {
    const char *symbol, *function;
    weft_op op; /* on Python's numbers; WEFT_OP_COUNT if they lack it */
    bool is_swapped;
} operator_row;

static const operator_row unary_operators[] = {
    {"-", "negative", WEFT_OP_NEG, false},
    {"+", "positive", WEFT_OP_ADD, false},
    {"~", "invert", WEFT_OP_NOT, false},
    {0},
};

static const operator_row binary_operators[] = {
    {"+", "add", WEFT_OP_ADD, false},
    {"-", "subtract", WEFT_OP_SUB, false},
    {"*", "multiply", WEFT_OP_MUL, false},
    {"/", "divide", WEFT_OP_DIV, false},
    {"//", "floor_divide", WEFT_OP_FLOOR_DIVIDE, false},
    {"%", "remainder", WEFT_OP_REMAINDER, false},
    {"**", "power", WEFT_OP_POW, false},
    {"@", "matmul", WEFT_OP_COUNT, false},
    {"&", "bitwise_and", WEFT_OP_AND, false},
    {"|", "bitwise_or", WEFT_OP_OR, false},
    {"^", "bitwise_xor", WEFT_OP_XOR, false},
    {"<<", "left_shift", WEFT_OP_SHL, false},
    {">>", "right_shift", WEFT_OP_SHR, false},
    {"==", "equal", WEFT_OP_EQ, false},
    {"!=", "not_equal", WEFT_OP_NE, false},
    {"<", "less", WEFT_OP_LT, false},
    {"<=", "less_equal", WEFT_OP_LE, false},
    {">", "greater", WEFT_OP_LT, true},
    {">=", "greater_equal", WEFT_OP_LE, true},
    {0},
};

static const operator_row *find_operator(weft_scope *scope, const operator_row *row,
                                         const char *symbol)
{
    for (; row->symbol; row++)
        if (!strcmp(row->symbol, symbol))
            return row;
    WEFT_REFUSE(scope->arena, "there is no operator '%s'", symbol);
}

/* Python counts a bool as an int, except in logic. */
static const weft_value *as_operand(weft_scope *scope, weft_op op, const weft_value *value)
{
    bool is_logic = op == WEFT_OP_AND || op == WEFT_OP_OR || op == WEFT_OP_XOR;
    return value && !is_logic && weft_value_natural_type(scope, value) == WEFT_BOOL
               ? weft_python_cast(scope, value, WEFT_I64)
               : value;
}

/* Between weak operands the rules are Python's, and the result is weak too. */
static const weft_value *on_arrays(weft_scope *scope, const operator_row *row, const weft_value *a,
                                   const weft_value *b)
{
    int count = b ? 2 : 1;
    if (!weft_value_is_weak(a) || (b && !weft_value_is_weak(b)))
        return weft_builtin_run(scope, row->function, count, (const weft_value *[]){a, b});
    a = as_operand(scope, row->op, a);
    b = as_operand(scope, row->op, b);
    if (!b && row->op == WEFT_OP_ADD)
        return a;
    if (b && row->op == WEFT_OP_POW && weft_value_is_literal(b) && b->integer < 0 &&
        weft_value_natural_type(scope, a) == WEFT_I64)
        a = weft_python_cast(scope, a, WEFT_F64);
    return weft_loose_apply(scope, a->is_weak ? a : b, row->op, a, b)
               ?: weft_python_item(scope, weft_builtin_run(scope, row->function, count,
                                                           (const weft_value *[]){a, b}));
}

/* Whether `value` makes an operator NumPy's. A weak one beside a list is only a Python number. */
static bool is_array_beside(const weft_value *value, const weft_value *other)
{
    return value->kind == WEFT_VALUE_ARRAY && !(value->is_weak && weft_value_is_sequence(other));
}

static const char *list_hint(const weft_value *a, const weft_value *b)
{
    bool has_list = weft_value_is_sequence(a) || weft_value_is_sequence(b);
    return has_list ? "; for arithmetic on a list's members, make it an array with array()" : "";
}

const weft_value *weft_ops_unary(weft_scope *scope, const char *symbol, const weft_value *a)
{
    const operator_row *row = find_operator(scope, unary_operators, symbol);
    if (a->kind == WEFT_VALUE_ARRAY)
        return on_arrays(scope, row, a, NULL);
    if (!weft_value_is_number(a))
        WEFT_REFUSE(scope->arena, "cannot apply %s to %s%s", symbol, weft_value_describe(scope, a),
                    list_hint(a, a));
    if (row->op != WEFT_OP_ADD)
        return weft_python_apply(scope, row->op, a, NULL);
    return a->kind == WEFT_VALUE_BOOL ? weft_python_cast(scope, a, WEFT_I64) : a;
}

static bool is_literal_two(const weft_value *value)
{
    return value->kind == WEFT_VALUE_INT && !value->node && value->integer == 2;
}

/* A computed integer, such as prod(x.shape), is a NumPy scalar: times a list, it makes copies. */
static const weft_value *as_count(weft_scope *scope, const weft_value *value,
                                  const weft_value *other)
{
    const weft_node *node = value->node;
    bool is_count = weft_value_is_sequence(other) && node && !node->shape->rank &&
                    node->kind != WEFT_NODE_INPUT && weft_type_is(node->type, WEFT_KIND_INTEGER);
    return is_count ? weft_value_int(
                          scope, weft_value_as_int(scope, value, "the number of copies of a list"))
                    : value;
}

const weft_value *weft_ops_binary(weft_scope *scope, const char *symbol, const weft_value *a,
                                  const weft_value *b)
{
    const operator_row *row = find_operator(scope, binary_operators, symbol);
    if (row->op == WEFT_OP_MUL) {
        a = as_count(scope, a, b);
        b = as_count(scope, b, a);
    }
    if (row->op == WEFT_OP_POW && !weft_value_is_weak(a) && a->node && is_literal_two(b))
        return weft_builtin_run(scope, "square", 1, &a);
    if (is_array_beside(a, b) || is_array_beside(b, a) || row->op == WEFT_OP_COUNT)
        return on_arrays(scope, row, a, b);
    const weft_value *left = row->is_swapped ? b : a, *right = row->is_swapped ? a : b;
    const weft_value *result = weft_value_is_number(a) && weft_value_is_number(b)
                                   ? weft_python_apply(scope, row->op, left, right)
                                   : weft_python_combine(scope, row->op, left, right);
    if (!result)
        WEFT_REFUSE(scope->arena, "cannot apply %s to %s and %s%s", symbol,
                    weft_value_describe(scope, a), weft_value_describe(scope, b), list_hint(a, b));
    return result;
}

static const weft_value *as_type(weft_scope *scope, const weft_value *array, weft_type type)
{
    if (array->node->type == type)
        return array;
    return weft_builtin_run(scope, "astype", 2,
                            (const weft_value *[]){array, weft_value_type(scope, type)});
}

const weft_value *weft_ops_update(weft_scope *scope, const char *symbol, const weft_value *a,
                                  const weft_value *b)
{
    if (a->kind == WEFT_VALUE_LIST && b->kind == WEFT_VALUE_TUPLE)
        b = weft_value_sequence(scope, WEFT_VALUE_LIST, b->count, b->items);
    /* NumPy's scalars, like Python's numbers, are replaced and not updated. */
    if (a->kind != WEFT_VALUE_ARRAY || !a->node->shape->rank)
        return weft_ops_binary(scope, symbol, a, b);
    weft_type type = a->node->type;
    /* A plain tensor that keeps its type does not take a field's precision either. */
    if (b->node && b->node->has_field_data && !a->node->has_field_data)
        b = as_type(scope, b, weft_promote_types(type, b->node->type));
    const weft_value *result = weft_ops_binary(scope, symbol, a, b);
    if (result->node->shape != a->node->shape || !weft_ops_can_cast(result->node->type, type))
        WEFT_REFUSE(
            scope->arena, "%s= cannot turn %s into %s; write x = x %s y to get a new type or shape",
            symbol, weft_value_describe(scope, a), weft_value_describe(scope, result), symbol);
    return as_type(scope, result, type);
}
