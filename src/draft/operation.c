/* Scalar ops and math functions, by name, on operands of one type. */
#include <inttypes.h>
#include <string.h>

#include "base/spelling.h"
#include "draft/state.h"

typedef struct named_op {
    const char *name;
    weft_op op;
    bool swaps;
} named_op;

/* Beside the op table's own names. */
static const named_op other_names[] = {
    {"+", WEFT_OP_ADD, false},         {"-", WEFT_OP_SUB, false},
    {"-", WEFT_OP_NEG, false},         {"*", WEFT_OP_MUL, false},
    {"/", WEFT_OP_DIV, false},         {"//", WEFT_OP_FLOOR_DIVIDE, false},
    {"%", WEFT_OP_REMAINDER, false},   {"**", WEFT_OP_POW, false},
    {"==", WEFT_OP_EQ, false},         {"!=", WEFT_OP_NE, false},
    {"<", WEFT_OP_LT, false},          {"<=", WEFT_OP_LE, false},
    {">", WEFT_OP_LT, true},           {">=", WEFT_OP_LE, true},
    {"gt", WEFT_OP_LT, true},          {"ge", WEFT_OP_LE, true},
    {"~", WEFT_OP_NOT, false},         {"&", WEFT_OP_AND, false},
    {"|", WEFT_OP_OR, false},          {"^", WEFT_OP_XOR, false},
    {"<<", WEFT_OP_SHL, false},        {">>", WEFT_OP_SHR, false},
    {"where", WEFT_OP_SELECT, false},  {"minimum", WEFT_OP_MIN, false},
    {"maximum", WEFT_OP_MAX, false},   {"arcsin", WEFT_OP_ASIN, false},
    {"arccos", WEFT_OP_ACOS, false},   {"arctan", WEFT_OP_ATAN, false},
    {"arctan2", WEFT_OP_ATAN2, false}, {"arcsinh", WEFT_OP_ASINH, false},
    {"arccosh", WEFT_OP_ACOSH, false}, {"arctanh", WEFT_OP_ATANH, false}};

static named_op find_op(weft_draft *d, const char *name, size_t count)
{
    if (!name)
        WEFT_REFUSE(d->arena, "the name of a function is NULL");
    weft_spelling spelling = {.word = name};
    int arity = 0;
    for (int k = WEFT_OP_SELECT; k < WEFT_OP_COUNT + WEFT_LENGTH(other_names); k++) {
        named_op each = k < WEFT_OP_COUNT ? (named_op){weft_ops[k].name, k, false}
                                          : other_names[k - WEFT_OP_COUNT];
        if (strcmp(each.name, name) != 0)
            continue;
        arity = weft_ops[each.op].arity;
        if ((size_t)arity == count)
            return each;
    }
    if (arity)
        WEFT_REFUSE(d->arena, "'%s' takes %d operand%s, not %zu", name, arity, arity > 1 ? "s" : "",
                    count);
    for (int k = WEFT_OP_SELECT; k < WEFT_OP_COUNT; k++)
        weft_spelling_consider(&spelling, weft_ops[k].name);
    WEFT_REFUSE(d->arena, "there is no function named '%s'%s", name,
                weft_spelling_hint(d->arena, &spelling));
}

weft_op weft_draft_reducer(weft_draft *d, const char *name)
{
    weft_op op = find_op(d, name, 2).op;
    if (op != WEFT_OP_ADD && op != WEFT_OP_MUL && op != WEFT_OP_MIN && op != WEFT_OP_MAX &&
        op != WEFT_OP_AND && op != WEFT_OP_OR && op != WEFT_OP_XOR)
        WEFT_REFUSE(d->arena, "'%s' cannot reduce: use add, mul, min, max, and, or or xor", name);
    return op;
}

/* A 16-bit float is computed in float32, and rounded back. */
const weft_symbol *weft_draft_plain_op(weft_draft *d, weft_op op,
                                       const weft_symbol *const *operands)
{
    weft_builder *builder = &d->builder;
    const weft_ir *values[3] = {0};
    int lanes = 1, arity = weft_ops[op].arity;
    for (int k = 0; k < arity; k++) {
        values[k] = weft_symbol_ir(operands[k]);
        values[k] = weft_ir_cast(builder, values[k], weft_types[values[k]->type].computed);
        lanes = (int)weft_greatest(lanes, values[k]->lanes);
    }
    weft_type type =
        weft_ops[op].result == WEFT_RESULT_BOOL ? WEFT_BOOL : operands[arity - 1]->type;
    const weft_ir *result = weft_ir_cast(builder, weft_ir_op(builder, op, type, values), type);
    return weft_symbol_of_ir(&d->kernel, weft_ir_broadcast(builder, result, lanes));
}

/* Keeps the parts of a condition, which masks and `if` can use one at a time. */
static const weft_symbol *conjoin(weft_draft *d, const weft_symbol *a, const weft_symbol *b)
{
    if (a->lanes > b->lanes)
        return conjoin(d, b, a);
    if (weft_symbol_is_always(a, true) || weft_symbol_is_always(b, false))
        return b;
    if (a->lanes == b->lanes && weft_symbol_is_always(b, true))
        return a;
    if (a->lanes > 1 && a->limit && b->limit) {
        const weft_symbol *limit = weft_draft_binary(d, WEFT_OP_MIN, a->limit, b->limit);
        if (limit->index)
            return weft_symbol_new(
                d, (weft_symbol){WEFT_SYMBOL_VALUE, WEFT_BOOL, a->lanes, .limit = limit});
    }
    weft_symbol result = *weft_draft_plain_op(d, WEFT_OP_AND, (const weft_symbol *[]){a, b});
    if (a->lanes == 1) {
        result.both[0] = a;
        result.both[1] = b;
    }
    return weft_symbol_new(d, result);
}

/* The operand whose type the others must have, or NULL if all are weak. */
static const weft_symbol *model_of(const weft_symbol *const *operands, int count)
{
    const weft_symbol *model = NULL;
    for (int k = 0; k < count; k++)
        if (!weft_symbol_is_weak(operands[k]) && (!model || operands[k]->type == WEFT_I64))
            model = operands[k];
    return model;
}

/* A weak value takes the type, and a narrower integer scalar widens to int64. NULL if neither fits.
 */
static const weft_symbol *convert(weft_draft *d, const weft_symbol *a, weft_type type)
{
    if (weft_symbol_is_weak(a))
        return weft_draft_weak_as(d, a, type);
    a = weft_draft_value(d, a);
    if (type == WEFT_I64 && a->lanes == 1 && weft_type_is(a->type, WEFT_KIND_INTEGER) &&
        a->type != WEFT_U64)
        return weft_draft_cast(d, a, type);
    return a->type == type ? a : NULL;
}

static void unify(weft_draft *d, const char *name, weft_op op, const weft_symbol **operands,
                  int count)
{
    const weft_symbol *model = model_of(operands, count);
    weft_type type = model                                   ? model->type
                     : weft_ops[op].kinds == WEFT_KIND_FLOAT ? WEFT_F64
                                                             : WEFT_I64;
    for (int k = 0; !model && k < count; k++)
        type = operands[k]->type == WEFT_F64 ? WEFT_F64 : type;
    for (int k = 0; k < count; k++) {
        const weft_symbol *converted = convert(d, operands[k], type);
        if (!converted)
            WEFT_REFUSE(d->arena, "type mismatch: '%s' is given %s and %s", name,
                        weft_symbol_describe(model ? model : operands[0]),
                        weft_symbol_describe(operands[k]));
        operands[k] = converted;
    }
    if (!weft_type_is(type, weft_ops[op].kinds) || (op == WEFT_OP_MUL_HIGH && type != WEFT_U32))
        WEFT_REFUSE(d->arena, "type mismatch: '%s' does not take %s", name,
                    weft_symbol_describe(operands[0]));
}

static const weft_symbol *apply(weft_draft *d, named_op named, const weft_symbol *const *given)
{
    weft_op op = named.op;
    int count = weft_ops[op].arity, lanes = 1, first = op == WEFT_OP_SELECT;
    const weft_symbol *operands[3] = {0};
    for (int k = 0; k < count; k++) {
        operands[k] = given[named.swaps ? 1 - k : k];
        if (operands[k]->lanes > 1 && lanes > 1 && operands[k]->lanes != lanes)
            WEFT_REFUSE(d->arena, "'%s' is given vectors of %d and %d lanes", named.name, lanes,
                        operands[k]->lanes);
        lanes = (int)weft_greatest(lanes, operands[k]->lanes);
    }
    if (first)
        operands[0] =
            weft_draft_fit(d, given[0], WEFT_BOOL, given[0]->lanes, "the condition of 'select'");
    unify(d, named.name, op, operands + first, count - first);
    const weft_symbol *a = operands[0], *b = operands[count - 1], *result = NULL;
    if (op == WEFT_OP_AND && a->type == WEFT_BOOL)
        return conjoin(d, a, b);
    if (weft_type_is(a->type, WEFT_KIND_INTEGER))
        result = weft_integer_op(d, op, a, b);
    return result ? result : weft_draft_plain_op(d, op, operands);
}

const weft_symbol *weft_draft_binary(weft_draft *d, weft_op op, const weft_symbol *a,
                                     const weft_symbol *b)
{
    return apply(d, (named_op){weft_ops[op].name, op, false}, (const weft_symbol *[3]){a, b});
}

const weft_symbol *weft_draft_with(weft_draft *d, weft_op op, const weft_symbol *a, int64_t b)
{
    return weft_draft_binary(d, op, a,
                             &(weft_symbol){WEFT_SYMBOL_LITERAL, WEFT_I64, 1, d, .number = {b}});
}

/* ---- Public calls */

static const weft_symbol *make_call(weft_draft *d, const weft_call_data *call)
{
    named_op named = find_op(d, call->name, call->count);
    bool is_choice = named.op == WEFT_OP_SELECT;
    return weft_draft_weaken(d, apply(d, named, call->operands), call->operands + is_choice,
                             (int)call->count - is_choice, is_choice);
}

const weft_symbol *weft_kernel_call(weft_kernel *kernel, const char *function,
                                    const weft_symbol *const *operands, size_t count)
{
    return weft_draft_call(kernel, make_call, (weft_call_data){operands, count, .name = function});
}

const weft_symbol *weft_kernel_unary(weft_kernel *kernel, const char *function,
                                     const weft_symbol *a)
{
    return weft_kernel_call(kernel, function, WEFT_SYMBOLS(a));
}

const weft_symbol *weft_kernel_binary(weft_kernel *kernel, const char *function,
                                      const weft_symbol *a, const weft_symbol *b)
{
    return weft_kernel_call(kernel, function, WEFT_SYMBOLS(a, b));
}

const weft_symbol *weft_kernel_add(weft_kernel *kernel, const weft_symbol *a, const weft_symbol *b)
{
    return weft_kernel_binary(kernel, "add", a, b);
}

const weft_symbol *weft_kernel_sub(weft_kernel *kernel, const weft_symbol *a, const weft_symbol *b)
{
    return weft_kernel_binary(kernel, "sub", a, b);
}

const weft_symbol *weft_kernel_mul(weft_kernel *kernel, const weft_symbol *a, const weft_symbol *b)
{
    return weft_kernel_binary(kernel, "mul", a, b);
}

const weft_symbol *weft_kernel_fma(weft_kernel *kernel, const weft_symbol *a, const weft_symbol *b,
                                   const weft_symbol *c)
{
    return weft_kernel_call(kernel, "fma", WEFT_SYMBOLS(a, b, c));
}

static const weft_symbol *make_ceil_divide(weft_draft *d, const weft_call_data *call)
{
    int64_t size = call->numbers[0];
    if (size < 1 || size > WEFT_MOST_SIZE)
        WEFT_REFUSE(d->arena, "ceil_divide cannot divide by %" PRId64, size);
    const weft_symbol *a = weft_draft_wide(d, call->operands[0], "the operand of ceil_divide");
    const weft_symbol *usual = weft_draft_with(d, WEFT_OP_FLOOR_DIVIDE,
                                               weft_draft_with(d, WEFT_OP_ADD, a, size - 1), size);
    if (weft_symbol_sure_index(usual))
        return weft_draft_cast(d, usual, WEFT_I64);
    /* That sum may wrap, so it serves only once its arguments turn out to be sizes. */
    const weft_symbol *whole = weft_draft_with(d, WEFT_OP_FLOOR_DIVIDE, a, size);
    const weft_symbol *has_rest =
        weft_draft_with(d, WEFT_OP_NE, weft_draft_with(d, WEFT_OP_REMAINDER, a, size), 0);
    const weft_symbol *exact =
        weft_draft_binary(d, WEFT_OP_ADD, weft_draft_cast(d, whole, WEFT_I64),
                          weft_draft_cast(d, has_rest, WEFT_I64));
    return weft_symbol_new(d, (weft_symbol){WEFT_SYMBOL_VALUE, WEFT_I64, 1,
                                            .ir = weft_symbol_ir(exact), .index = usual->index,
                                            .sizes = usual->sizes});
}

const weft_symbol *weft_kernel_ceil_divide(weft_kernel *kernel, const weft_symbol *a, int64_t size)
{
    return weft_draft_call(kernel, make_ceil_divide, (weft_call_data){&a, 1, .numbers = {size}});
}
