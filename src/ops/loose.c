/* Computing a loose int both as an int64 and as a float64, and choosing between them. */
#include "ops/loose.h"

#include "ops/checks.h"
#include "ops/compose.h"
#include "ops/known.h"
#include "ops/promote.h"

static bool is_cast(term a)
{
    return a->kind == WEFT_NODE_MAP && a->op == WEFT_OP_CAST;
}

static term is_in_range(weft_scope *s, term real)
{
    return is_under(s, apply(s, WEFT_OP_ABS, real), 0x1p63);
}

static term is_not_negative(weft_scope *s, term a)
{
    return at_most(s, like(s, a, 0), a);
}

static const weft_value *make(weft_scope *s, const weft_value *model, term node, weft_loose loose)
{
    weft_value *value = WEFT_DUPLICATE(s->arena, weft_value, model, 1);
    value->node = node;
    value->loose = WEFT_DUPLICATE(s->arena, weft_loose, &loose, 1);
    return value;
}

const weft_value *weft_loose_from(weft_scope *scope, const weft_value *model, const weft_node *a)
{
    term whole = weft_array_cast(scope, a, WEFT_I64);
    if (a->type == WEFT_U64)
        return make(
            scope, model, whole,
            (weft_loose){is_not_negative(scope, whole), weft_array_cast(scope, a, WEFT_F64)});
    term real = plus(scope, like(scope, a, 0), apply(scope, WEFT_OP_TRUNC, a));
    return make(scope, model, whole, (weft_loose){is_in_range(scope, a), real});
}

static bool is_loose(const weft_value *value)
{
    return value && value->node && value->loose;
}

static bool is_int(weft_scope *s, const weft_value *value)
{
    return !value || weft_value_natural_type(s, value) == WEFT_I64;
}

const weft_value *weft_loose_apply(weft_scope *scope, const weft_value *model, weft_op op,
                                   const weft_value *a, const weft_value *b)
{
    bool carries = op == WEFT_OP_ADD || op == WEFT_OP_SUB || op == WEFT_OP_MUL ||
                   op == WEFT_OP_NEG || op == WEFT_OP_ABS || op == WEFT_OP_MIN || op == WEFT_OP_MAX;
    bool is_power = op == WEFT_OP_POW && model->is_weak;
    if (!(is_power || ((carries || op == WEFT_OP_POW) && (is_loose(a) || is_loose(b)))) ||
        !is_int(scope, a) || !is_int(scope, b))
        return NULL;
    const weft_value *operands[] = {a, b};
    term wholes[2] = {0}, reals[2] = {0};
    for (int k = 0; k < 2 && operands[k]; k++) {
        const weft_value *each = operands[k];
        wholes[k] = is_loose(each) ? each->node : weft_value_convert(scope, each, WEFT_I64);
        reals[k] = weft_value_convert(scope, each, WEFT_F64);
    }
    term whole = combine(scope, op, wholes[0], wholes[1]);
    term real = combine(scope, op, reals[0], reals[1]), fits = is_in_range(scope, real);
    /* Rounding may bring the float back into range, but the int has wrapped to the other sign. */
    term nearest = weft_array_cast(scope, whole, WEFT_F64);
    fits = combine(scope, WEFT_OP_AND, fits, is_in_range(scope, minus(scope, nearest, real)));
    if (op == WEFT_OP_POW)
        fits = combine(scope, WEFT_OP_AND, fits, is_not_negative(scope, wholes[1]));
    for (int k = 0; k < 2; k++)
        if (is_loose(operands[k]))
            fits = combine(scope, WEFT_OP_AND, fits, operands[k]->loose->fits);
    return make(scope, model, whole, (weft_loose){fits, choose(scope, fits, nearest, real)});
}

const weft_node *weft_loose_narrow(weft_scope *scope, const weft_node *a, weft_type type)
{
    term narrow = weft_array_cast(scope, a, type);
    weft_type first = is_cast(a) ? a->operands[0]->type : a->type;
    if (type == WEFT_I64 || (first != WEFT_U64 && weft_promote_types(first, type) == type))
        return narrow;
    term fits = type == WEFT_U64 ? is_not_negative(scope, a)
                                 : equal(scope, weft_array_cast(scope, narrow, WEFT_I64), a);
    return weft_check_condition(
        scope, fits, narrow,
        weft_format(scope->arena,
                    "a Python integer is out of bounds for %s; use a wider type, as with astype()",
                    weft_type_name(type)));
}

const weft_node *weft_loose_convert(weft_scope *scope, const weft_value *value, weft_type type)
{
    term a = value->node;
    if (!weft_type_is(type, WEFT_KIND_INTEGER))
        return weft_array_cast(scope, value->loose->real, type);
    if (!value->is_weak)
        return weft_value_convert(scope, weft_known_pin(scope, value), type);
    if (type == WEFT_U64 && is_cast(a) && a->operands[0]->type == WEFT_U64)
        return a->operands[0];
    weft_check_condition(scope, value->loose->fits, a,
                         "a Python integer that the run computed is too large for int64, or is a "
                         "fraction or a NaN; compute it as a float, as in 2.0 ** k");
    return weft_loose_narrow(scope, a, type);
}
