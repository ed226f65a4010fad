/* Folding constants and neutral operands, and moving signs outwards, so that values which differ
 * only in sign are computed once. */
#include "kernel/simplify.h"

#include <math.h>

/* Whether `a op b` has the bits of `b`, whatever that is. */
static bool is_neutral(weft_op op, const weft_ir *a)
{
    if (a->kind != WEFT_IR_CONSTANT)
        return false;
    int64_t bits = a->constant.integer;
    bool is_float = weft_type_is(a->type, WEFT_KIND_FLOAT);
    switch (op) {
    case WEFT_OP_ADD: return bits == (is_float ? (weft_number){.real = -0.0}.integer : 0);
    case WEFT_OP_MUL: return is_float ? a->constant.real == 1 : bits == 1;
    case WEFT_OP_MAX: return bits == weft_number_lowest(a->type).integer;
    case WEFT_OP_MIN: return bits == weft_number_highest(a->type).integer;
    case WEFT_OP_AND: return a->type == WEFT_BOOL && bits;
    case WEFT_OP_OR:
    case WEFT_OP_XOR: return bits == 0;
    default: return false;
    }
}

static const weft_ir *fold_cast(weft_builder *builder, const weft_ir *a, weft_type type)
{
    if (a->type == type)
        return a;
    if (a->kind == WEFT_IR_CONSTANT && weft_types[type].computed == type)
        return weft_ir_constant(builder, type, weft_number_cast(a->constant, a->type, type));
    bool widened_half = a->kind == WEFT_IR_OP && a->op == WEFT_OP_CAST &&
                        a->operands[0]->type == type && weft_types[type].computed == a->type;
    return widened_half ? a->operands[0] : NULL;
}

static double real_result(weft_op op, double a, double b)
{
    return op == WEFT_OP_ADD ? a + b : op == WEFT_OP_SUB ? a - b : op == WEFT_OP_MUL ? a * b : -a;
}

static uint64_t integer_result(weft_op op, uint64_t a, uint64_t b)
{
    return op == WEFT_OP_ADD ? a + b : op == WEFT_OP_SUB ? a - b : op == WEFT_OP_MUL ? a * b : -a;
}

/* Zero, or of a size at which nothing underflows, whatever the host does with subnormals. */
static bool is_moderate(weft_number x)
{
    return !(x.integer & INT64_MAX) || (fabs(x.real) > 0x1p-60 && fabs(x.real) < 0x1p60);
}

/* The arithmetic that small constant matrices are made with. A double holds a float32 sum or
 * product well enough that rounding it again gives the right float32. */
static const weft_ir *fold_constants(weft_builder *builder, weft_op op, const weft_ir *a,
                                     const weft_ir *b)
{
    weft_number x = a->constant, y = b->constant;
    bool is_float = weft_type_is(a->type, WEFT_KIND_FLOAT);
    if (is_float && !(is_moderate(x) && is_moderate(y)))
        return NULL;
    if (op == WEFT_OP_EQ || op == WEFT_OP_NE)
        return weft_ir_integer(builder, WEFT_BOOL,
                               (is_float ? x.real == y.real : x.integer == y.integer) ==
                                   (op == WEFT_OP_EQ));
    if (op != WEFT_OP_ADD && op != WEFT_OP_SUB && op != WEFT_OP_MUL && op != WEFT_OP_NEG)
        return NULL;
    if (!is_float)
        return weft_ir_integer(
            builder, a->type,
            (int64_t)integer_result(op, (uint64_t)x.integer, (uint64_t)y.integer));
    weft_number result = {.real = real_result(op, x.real, y.real)};
    return weft_ir_constant(builder, a->type, weft_number_cast(result, WEFT_F64, a->type));
}

static bool is_number(const weft_ir *a, double real)
{
    return a->kind == WEFT_IR_CONSTANT && weft_type_is(a->type, WEFT_KIND_FLOAT) &&
           a->constant.real == real;
}

static bool is_negation(const weft_ir *a)
{
    return a->kind == WEFT_IR_OP && a->op == WEFT_OP_NEG;
}

static const weft_ir *negated_if(weft_builder *builder, bool negate, const weft_ir *a)
{
    return negate ? weft_ir_op(builder, WEFT_OP_NEG, a->type, (const weft_ir *[3]){a}) : a;
}

/* `a` without its sign, which flips `*is_negative`. */
static const weft_ir *without_sign(weft_builder *builder, const weft_ir *a, bool *is_negative)
{
    bool has_sign =
        is_negation(a) || (a->kind == WEFT_IR_CONSTANT && weft_type_is(a->type, WEFT_KIND_FLOAT) &&
                           a->constant.real < 0);
    *is_negative ^= has_sign;
    if (has_sign && a->kind == WEFT_IR_CONSTANT)
        return weft_ir_constant(builder, a->type, (weft_number){.real = -a->constant.real});
    return has_sign ? a->operands[0] : a;
}

static bool is_plus_zero(const weft_ir *a)
{
    return is_number(a, 0) && !a->constant.integer;
}

bool weft_ir_starts_from_zero(const weft_ir *a)
{
    return a->kind == WEFT_IR_OP && (a->op == WEFT_OP_ADD || a->op == WEFT_OP_SUB) &&
           is_plus_zero(a->operands[0]);
}

static const weft_ir *without_zero(weft_builder *builder, const weft_ir *a)
{
    return weft_ir_starts_from_zero(a) ? negated_if(builder, a->op == WEFT_OP_SUB, a->operands[1])
                                       : a;
}

/* (0 + a) + b is 0 + (a + b), so a sum of contractions adds its zero once. */
static const weft_ir *move_zero(weft_builder *builder, weft_op op, const weft_ir *a,
                                const weft_ir *b)
{
    if ((op == WEFT_OP_ADD || op == WEFT_OP_SUB) && is_plus_zero(a) && weft_ir_starts_from_zero(b))
        return weft_ir_binary(builder, op, a, without_zero(builder, b));
    bool moves =
        (op == WEFT_OP_ADD || op == WEFT_OP_SUB) &&
        (weft_ir_starts_from_zero(a) || (op == WEFT_OP_ADD && weft_ir_starts_from_zero(b)));
    if (!moves)
        return NULL;
    const weft_ir *zero = (weft_ir_starts_from_zero(a) ? a : b)->operands[0];
    const weft_ir *left = without_zero(builder, a), *right = without_zero(builder, b);
    return weft_ir_binary(builder, WEFT_OP_ADD, zero, weft_ir_binary(builder, op, left, right));
}

static const weft_ir *move_signs(weft_builder *builder, weft_op op, const weft_ir *a,
                                 const weft_ir *b)
{
    if (op == WEFT_OP_NEG && is_negation(a))
        return a->operands[0];
    if ((op == WEFT_OP_ADD || op == WEFT_OP_SUB) && is_negation(b))
        return weft_ir_binary(builder, op == WEFT_OP_ADD ? WEFT_OP_SUB : WEFT_OP_ADD, a,
                              b->operands[0]);
    if (op == WEFT_OP_MUL &&
        (is_negation(a) || is_negation(b) || is_number(a, -1) || is_number(b, -1))) {
        bool is_negative = false;
        a = without_sign(builder, a, &is_negative);
        b = without_sign(builder, b, &is_negative);
        return negated_if(builder, is_negative, weft_ir_binary(builder, op, a, b));
    }
    if (op == WEFT_OP_ADD && is_negation(a))
        return weft_ir_binary(builder, WEFT_OP_SUB, b, a->operands[0]);
    return NULL;
}

const weft_ir *weft_ir_simplify(weft_builder *builder, weft_op op, weft_type type,
                                const weft_ir *const *operands)
{
    int arity = weft_ops[op].arity;
    const weft_ir *a = operands[0], *b = operands[arity - 1];
    if (op == WEFT_OP_CAST)
        return fold_cast(builder, a, type);
    if (op == WEFT_OP_SELECT && a->kind == WEFT_IR_CONSTANT)
        return operands[a->constant.integer ? 1 : 2];
    if (arity == 3)
        return op == WEFT_OP_SELECT && operands[1] == b ? b : NULL;
    if (op == WEFT_OP_NOT && a->kind == WEFT_IR_CONSTANT && type == WEFT_BOOL)
        return weft_ir_integer(builder, type, !a->constant.integer);
    for (int k = 0; arity == 2 && k < 2; k++) {
        if (is_neutral(op, operands[k]))
            return operands[1 - k];
        bool is_logic = type == WEFT_BOOL && (op == WEFT_OP_AND || op == WEFT_OP_OR);
        if (is_logic && operands[k]->kind == WEFT_IR_CONSTANT)
            return operands[k];
    }
    if (a->kind == WEFT_IR_CONSTANT && b->kind == WEFT_IR_CONSTANT)
        return fold_constants(builder, op, a, b);
    return move_zero(builder, op, a, b) ?: move_signs(builder, op, a, b);
}

const weft_ir *weft_ir_add_product(weft_builder *builder, const weft_ir *a, const weft_ir *b,
                                   const weft_ir *sum)
{
    bool product_sign = false, sum_sign = false;
    a = without_sign(builder, without_zero(builder, without_sign(builder, a, &product_sign)),
                     &product_sign);
    b = without_sign(builder, without_zero(builder, without_sign(builder, b, &product_sign)),
                     &product_sign);
    sum = without_sign(builder, sum, &sum_sign);
    if (is_number(sum, 0))
        return negated_if(builder, product_sign, weft_ir_binary(builder, WEFT_OP_MUL, a, b));
    bool subtracts = product_sign != sum_sign;
    if (!is_number(a, 1) && !is_number(b, 1)) {
        const weft_ir *operands[] = {negated_if(builder, subtracts, a), b, sum};
        return negated_if(builder, sum_sign,
                          weft_ir_plain_op(builder, WEFT_OP_FMA, sum->type, true, operands));
    }
    const weft_ir *term = is_number(a, 1) ? b : a;
    bool swaps = term->serial < sum->serial;
    return negated_if(builder, swaps ? product_sign : sum_sign,
                      weft_ir_binary(builder, subtracts ? WEFT_OP_SUB : WEFT_OP_ADD,
                                     swaps ? term : sum, swaps ? sum : term));
}
