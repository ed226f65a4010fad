/* Literals, casts, and making IR of a value's other forms. */
#include <math.h>

#include "draft/state.h"

const weft_symbol *weft_symbol_of_ir(weft_kernel *kernel, const weft_ir *value)
{
    return weft_symbol_new(weft_draft_of(kernel), (weft_symbol){WEFT_SYMBOL_VALUE, value->type,
                                                                value->lanes, .ir = value});
}

/* ---- Literals */

static const weft_symbol *make_literal(weft_draft *d, const weft_call_data *call)
{
    return weft_symbol_new(
        d, (weft_symbol){WEFT_SYMBOL_LITERAL, call->type, 1, .number = {call->numbers[0]}});
}

const weft_symbol *weft_kernel_int(weft_kernel *kernel, int64_t value)
{
    return weft_draft_call(kernel, make_literal,
                           (weft_call_data){.type = WEFT_I64, .numbers = {value}});
}

const weft_symbol *weft_kernel_real(weft_kernel *kernel, double value)
{
    weft_number number = {.real = value};
    return weft_draft_call(kernel, make_literal,
                           (weft_call_data){.type = WEFT_F64, .numbers = {number.integer}});
}

static const weft_symbol *constant(weft_draft *d, const weft_symbol *literal, weft_type type)
{
    weft_number number = weft_number_cast(literal->number, literal->type, type);
    if (weft_type_is(type, WEFT_KIND_INTEGER) && fabs((double)number.integer) < WEFT_MOST_INDEX &&
        (type != WEFT_U64 || number.integer >= 0))
        return weft_draft_index(d, type, weft_index_constant(d->builder.pool, number.integer));
    const weft_ir *value = weft_ir_constant(&d->builder, weft_types[type].computed, number);
    return weft_symbol_of_ir(&d->kernel, weft_ir_cast(&d->builder, value, type));
}

bool weft_symbol_is_weak(const weft_symbol *a)
{
    return a->kind == WEFT_SYMBOL_LITERAL || a->weak_types;
}

static bool can_take(const weft_symbol *a, weft_type type)
{
    if (a->kind != WEFT_SYMBOL_LITERAL)
        return a->weak_types & weft_bit(type);
    return weft_type_is(type, WEFT_KIND_FLOAT) ||
           (a->type == WEFT_I64 &&
            weft_number_cast(a->number, WEFT_I64, type).integer == a->number.integer);
}

const weft_symbol *weft_draft_weak_as(weft_draft *d, const weft_symbol *weak, weft_type type)
{
    return can_take(weak, type) ? weft_draft_cast(d, weak, type) : NULL;
}

/* It is computed in 64 bits. An integer that may be anything can become only a float. */
const weft_symbol *weft_draft_weaken(weft_draft *d, const weft_symbol *result,
                                     const weft_symbol *const *sources, int count, bool is_choice)
{
    weft_symbol weak = {WEFT_SYMBOL_VALUE, result->type, result->lanes, .draft = d};
    for (weft_type type = 0; weft_type_is(type, WEFT_KIND_REAL); type++) {
        bool fits = type == result->type || weft_type_is(type, WEFT_KIND_FLOAT) ||
                    (is_choice && result->type == WEFT_I64);
        for (int k = 0; k < count; k++)
            fits = fits && can_take(sources[k], type);
        weak.weak_types |= fits ? weft_bit(type) : 0;
    }
    if (!weak.weak_types || result->type == WEFT_BOOL)
        return result;
    weak.ir = weft_symbol_ir(result);
    if (weak.ir->kind == WEFT_IR_CONSTANT && weak.lanes == 1)
        weak = (weft_symbol){WEFT_SYMBOL_LITERAL, result->type, 1, .number = weak.ir->constant};
    return weft_symbol_new(d, weak);
}

const weft_symbol *weft_draft_bool(weft_draft *d, bool truth, int lanes)
{
    const weft_ir *value = weft_ir_integer(&d->builder, WEFT_BOOL, truth);
    return weft_symbol_of_ir(&d->kernel, weft_ir_broadcast(&d->builder, value, lanes));
}

bool weft_symbol_is_always(const weft_symbol *a, bool truth)
{
    if (a->limit)
        return truth ? weft_facts_prove_at_least(a->draft, a->limit->index, a->lanes)
                     : weft_facts_prove_at_most(a->draft, a->limit->index, 0);
    const weft_ir *value = a->ir->kind == WEFT_IR_BROADCAST ? a->ir->operands[0] : a->ir;
    return value->kind == WEFT_IR_CONSTANT && value->constant.integer == truth;
}

/* ---- Values */

const weft_symbol *weft_draft_value(weft_draft *d, const weft_symbol *a)
{
    if (a->kind == WEFT_SYMBOL_LITERAL)
        return constant(d, a, a->type);
    if (a->weak_types)
        return weft_symbol_of_ir(&d->kernel, a->ir);
    if (a->kind == WEFT_SYMBOL_VALUE)
        return a;
    if (a->kind != WEFT_SYMBOL_VARIABLE)
        WEFT_REFUSE(d->arena, "%s stands where a value is needed", weft_symbol_describe(a));
    const weft_ir *value =
        weft_ir_load(&d->builder, a->memory, weft_index_constant(d->builder.pool, 0));
    return weft_symbol_new(
        d, (weft_symbol){WEFT_SYMBOL_VALUE, a->type, a->lanes, .name = a->name, .ir = value});
}

const weft_symbol *weft_draft_fit(weft_draft *d, const weft_symbol *a, weft_type type, int lanes,
                                  const char *place)
{
    const weft_symbol *value =
        weft_symbol_is_weak(a) ? weft_draft_weak_as(d, a, type) : weft_draft_value(d, a);
    if (!value || value->type != type)
        WEFT_REFUSE(d->arena, "type mismatch: %s takes %s, not %s", place, weft_type_name(type),
                    weft_symbol_describe(a));
    if (value->lanes != 1 && value->lanes != lanes)
        WEFT_REFUSE(d->arena, "%s takes %d lane%s, not %s", place, lanes, lanes > 1 ? "s" : "",
                    weft_symbol_describe(a));
    if (value->lanes == lanes)
        return value;
    return weft_symbol_of_ir(&d->kernel,
                             weft_ir_broadcast(&d->builder, weft_symbol_ir(value), lanes));
}

/* 0 < limit is the form that the uniformity analysis knows. */
static const weft_ir *limit_ir(weft_draft *d, const weft_index *limit, int lanes)
{
    weft_builder *builder = &d->builder;
    if (lanes > 1)
        limit = weft_index_clamp(builder->pool, limit, 0, lanes);
    weft_type type = limit->low >= INT32_MIN && limit->high <= INT32_MAX ? WEFT_I32 : WEFT_I64;
    const weft_ir *lane =
        lanes > 1 ? weft_ir_iota(builder, type, lanes) : weft_ir_integer(builder, type, 0);
    return weft_ir_binary(builder, WEFT_OP_LT, lane, weft_ir_index(builder, type, limit));
}

const weft_ir *weft_symbol_ir(const weft_symbol *symbol)
{
    weft_draft *d = symbol->draft;
    weft_builder *builder = weft_draft_builder(&d->kernel);
    symbol = weft_draft_value(d, symbol);
    if (weft_symbol_sure_index(symbol))
        return weft_ir_index(builder, symbol->type, symbol->index);
    if (symbol->limit)
        return limit_ir(d, symbol->limit->index, symbol->lanes);
    if (!symbol->first)
        return symbol->ir;
    const weft_ir *first = weft_symbol_ir(symbol->first);
    return weft_ir_binary(builder, WEFT_OP_ADD, first,
                          weft_ir_iota(builder, symbol->type, symbol->lanes));
}

/* ---- Casts */

static bool is_half(weft_type type)
{
    return weft_types[type].computed != type;
}

const weft_symbol *weft_draft_cast(weft_draft *d, const weft_symbol *a, weft_type type)
{
    if (a->kind == WEFT_SYMBOL_LITERAL)
        return constant(d, a, type);
    a = weft_draft_value(d, a);
    if (a->type == type)
        return a;
    bool is_integer = weft_type_is(a->type, WEFT_KIND_INTEGER);
    const weft_symbol *index = is_integer && a->lanes == 1 && weft_type_is(type, WEFT_KIND_INTEGER)
                                   ? weft_integer_cast(d, a, type)
                                   : NULL;
    if (index)
        return index;
    const weft_ir *value = weft_symbol_ir(a);
    /* A float32 would round a wide integer once too often. */
    if (is_half(type) && is_integer && weft_types[a->type].size >= 4 && !d->target.lacks_doubles)
        value = weft_ir_cast(&d->builder, value, WEFT_F64);
    if (is_half(value->type) || (is_half(type) && value->type != WEFT_F64))
        value = weft_ir_cast(&d->builder, value, WEFT_F32);
    return weft_symbol_of_ir(&d->kernel, weft_ir_cast(&d->builder, value, type));
}

static const weft_symbol *make_cast(weft_draft *d, const weft_call_data *call)
{
    weft_draft_check_type(d, call->type);
    return weft_draft_cast(d, call->operands[0], call->type);
}

const weft_symbol *weft_kernel_cast(weft_kernel *kernel, const weft_symbol *a, weft_type type)
{
    return weft_draft_call(kernel, make_cast, (weft_call_data){&a, 1, .type = type});
}

static const weft_symbol *make_bitcast(weft_draft *d, const weft_call_data *call)
{
    weft_draft_check_type(d, call->type);
    const weft_symbol *a = weft_draft_value(d, call->operands[0]);
    if (a->type == call->type)
        return a;
    if (weft_types[a->type].size != weft_types[call->type].size || a->type == WEFT_BOOL ||
        call->type == WEFT_BOOL)
        WEFT_REFUSE(d->arena, "type mismatch: a bitcast joins numbers of one size, not %s and %s",
                    weft_symbol_describe(a), weft_type_name(call->type));
    const weft_ir *operands[3] = {weft_symbol_ir(a)};
    return weft_symbol_of_ir(&d->kernel,
                             weft_ir_op(&d->builder, WEFT_OP_BITCAST, call->type, operands));
}

const weft_symbol *weft_kernel_bitcast(weft_kernel *kernel, const weft_symbol *a, weft_type type)
{
    return weft_draft_call(kernel, make_bitcast, (weft_call_data){&a, 1, .type = type});
}
