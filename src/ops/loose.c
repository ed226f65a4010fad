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
        return make(scope, model, whole,
                    (weft_loose){is_not_negative(scope, whole),
                                 .real = weft_array_cast(scope, a, WEFT_F64)});
    term real = plus(scope, like(scope, a, 0), apply(scope, WEFT_OP_TRUNC, a));
    return make(scope, model, whole, (weft_loose){is_in_range(scope, a), .real = real});
}

const weft_value *weft_loose_round(weft_scope *scope, const weft_value *value, weft_op op)
{
    const weft_loose *old = value->loose;
    if (!old->is_float)
        return value;
    const weft_value *rounded = weft_loose_from(scope, value, apply(scope, op, old->real));
    term fits = choose(scope, old->is_float, rounded->loose->fits, old->fits);
    return make(scope, value, choose(scope, old->fits, value->node, rounded->node),
                (weft_loose){fits, .real = rounded->loose->real});
}

static bool is_loose(const weft_value *value)
{
    return value->node && value->loose;
}

static term whole_of(weft_scope *s, const weft_value *value)
{
    return is_loose(value) ? value->node : weft_value_convert(s, value, WEFT_I64);
}

static term and_fits(weft_scope *s, term condition, const weft_value *value)
{
    return is_loose(value) ? combine(s, WEFT_OP_AND, condition, value->loose->fits) : condition;
}

/* Either may be NULL, for false. */
static term or_is_float(weft_scope *s, term condition, const weft_value *value)
{
    term own = is_loose(value) ? value->loose->is_float : NULL;
    return condition && own ? combine(s, WEFT_OP_OR, condition, own) : condition ?: own;
}

/* A power of bound ints alone is confined or pinned instead. */
static bool gives_loose(const weft_value *model, weft_op op, bool has_loose)
{
    switch (op) {
    case WEFT_OP_POW: return has_loose || model->is_weak;
    case WEFT_OP_ADD:
    case WEFT_OP_SUB:
    case WEFT_OP_MUL:
    case WEFT_OP_NEG:
    case WEFT_OP_ABS:
    case WEFT_OP_MIN:
    case WEFT_OP_MAX: return has_loose;
    default: return false;
    }
}

const weft_value *weft_loose_apply(weft_scope *scope, const weft_value *model, weft_op op,
                                   const weft_value *a, const weft_value *b)
{
    const weft_value *last = b ? b : a;
    if (!gives_loose(model, op, is_loose(a) || is_loose(last)) ||
        weft_value_natural_type(scope, a) != WEFT_I64 ||
        weft_value_natural_type(scope, last) != WEFT_I64)
        return NULL;
    term whole = combine(scope, op, whole_of(scope, a), b ? whole_of(scope, b) : NULL);
    term real = combine(scope, op, weft_value_convert(scope, a, WEFT_F64),
                        b ? weft_value_convert(scope, b, WEFT_F64) : NULL);
    /* Rounding may keep the float in range where the int has wrapped, to the other sign. */
    term nearest = weft_array_cast(scope, whole, WEFT_F64);
    term fits = combine(scope, WEFT_OP_AND, is_in_range(scope, real),
                        is_in_range(scope, minus(scope, nearest, real)));
    term is_float = NULL;
    if (op == WEFT_OP_POW) {
        is_float = is_under(scope, whole_of(scope, last), 0);
        fits = combine(scope, WEFT_OP_AND, fits, is_not_negative(scope, whole_of(scope, last)));
    }
    is_float = or_is_float(scope, or_is_float(scope, is_float, a), last);
    fits = and_fits(scope, and_fits(scope, fits, a), last);
    return make(scope, model, whole,
                (weft_loose){fits, choose(scope, fits, nearest, real), is_float});
}

const weft_value *weft_loose_known(weft_scope *scope, const weft_value *value)
{
    const weft_value *fits = weft_known_scalar(scope, value->loose->fits);
    if (!fits)
        return NULL;
    const weft_value *known =
        weft_known_scalar(scope, fits->integer ? value->node : value->loose->real);
    if (known && !isfinite(known->real))
        WEFT_REFUSE(scope->arena, "the float %g cannot become an integer", known->real);
    return known;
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
