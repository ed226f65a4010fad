/* Integer scalars in the index algebra, for as long as their ranges show that nothing wraps. */
#include <math.h>

#include "draft/state.h"

enum { MOST_WEIGHT = 40, MOST_MULTIPLE = 1 << 12 };

const weft_symbol *weft_draft_index(weft_draft *d, weft_type type, const weft_index *index)
{
    return weft_symbol_new(d, (weft_symbol){WEFT_SYMBOL_VALUE, type, 1, .index = index});
}

const weft_symbol *weft_draft_integer(weft_draft *d, int64_t integer)
{
    return weft_draft_index(d, WEFT_I64, weft_index_constant(d->builder.pool, integer));
}

typedef struct binding {
    const weft_ir *value;
    const weft_index *variable;
    const weft_block *block;
} binding;

const weft_index *weft_draft_bind(weft_draft *d, const weft_ir *value, int64_t low, int64_t high)
{
    const binding *known = weft_map_find(&d->bindings, value);
    if (known && !known->block->is_closed && known->variable->low == low &&
        known->variable->high == high)
        return known->variable;
    binding *made = WEFT_ALLOCATE(d->arena, binding, 1);
    *made = (binding){value, weft_build_variable(&d->builder, low, high), d->builder.block};
    if (made->variable->count) {
        weft_build_bind(&d->builder, made->variable, value);
        weft_map_put(d->arena, &d->bindings, value, made);
        weft_map_put(d->arena, &d->bindings, made->variable->terms[0].atom, made);
    }
    return made->variable;
}

const weft_ir *weft_draft_bound(const weft_draft *d, const weft_atom *atom)
{
    const binding *known = weft_map_find(&d->bindings, atom);
    return known ? known->value : NULL;
}

const weft_index *weft_symbol_sure_index(const weft_symbol *symbol)
{
    return symbol->sizes & ~symbol->draft->sizes ? NULL : symbol->index;
}

int64_t weft_symbol_multiple(const weft_symbol *symbol)
{
    const weft_index *index = weft_symbol_sure_index(symbol);
    int64_t multiple = index ? weft_index_multiple(index) : weft_greatest(symbol->multiple, 1);
    return weft_gcd(multiple, MOST_MULTIPLE);
}

const weft_symbol *weft_draft_wide(weft_draft *d, const weft_symbol *a, const char *what)
{
    a = weft_draft_value(d, a);
    if (a->lanes != 1 || !weft_type_is(a->type, WEFT_KIND_INTEGER))
        WEFT_REFUSE(d->arena, "%s must be an integer scalar, not %s", what,
                    weft_symbol_describe(a));
    return a->type == WEFT_U64 ? a : weft_draft_cast(d, a, WEFT_I64);
}

const weft_symbol *weft_draft_size(weft_draft *d, const weft_symbol *a, const char *what)
{
    a = weft_draft_wide(d, a, what);
    d->sizes |= a->sizes;
    return weft_draft_cast(d, a, WEFT_I64);
}

/* The range of an integer that comes from data is taken from its use, and serves no proof. */
const weft_index *weft_symbol_index(const weft_symbol *symbol)
{
    weft_draft *d = symbol->draft;
    weft_draft_builder(&d->kernel);
    symbol = weft_draft_size(d, symbol, "an index");
    return symbol->index ? symbol->index
                         : weft_draft_bind(d, symbol->ir, -WEFT_MOST_SIZE, WEFT_MOST_SIZE);
}

/* The most that any partial sum of an index can be. */
static double reach(const weft_index *index)
{
    double total = fabs((double)index->constant);
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++)
        total += fabs((double)term->coefficient) *
                 fmax(fabs((double)term->atom->low), fabs((double)term->atom->high));
    return total;
}

const weft_index *weft_draft_add_scaled(weft_draft *d, const weft_index *a, int64_t factor,
                                        const weft_index *b)
{
    if (reach(a) + fabs((double)factor) * reach(b) > WEFT_MOST_INDEX ||
        a->weight + b->weight > MOST_WEIGHT)
        return NULL;
    return weft_index_add_scaled(d->builder.pool, a, factor, b);
}

static bool fits(const weft_index *index, weft_type type)
{
    return index->low >= weft_number_lowest(type).integer &&
           (type == WEFT_U64 || index->high <= weft_number_highest(type).integer);
}

/* ---- Ops on indices. Each gives NULL if the result is no index. */

/* An op that the algebra lacks, as a variable with a known range. */
static const weft_index *bind_op(weft_draft *d, weft_op op, const weft_index *a,
                                 const weft_index *b, int64_t low, int64_t high)
{
    weft_builder *builder = &d->builder;
    bool is_narrow = fits(a, WEFT_U32) && fits(b, WEFT_U32) && high <= UINT32_MAX;
    weft_type type = is_narrow ? WEFT_U32 : WEFT_I64;
    const weft_ir *x = weft_ir_index(builder, type, a), *y = weft_ir_index(builder, type, b);
    return weft_draft_bind(d, weft_ir_binary(builder, op, x, y), low, high);
}

static const weft_index *multiply(weft_draft *d, const weft_index *a, const weft_index *b)
{
    weft_pool *pool = d->builder.pool;
    const weft_index *zero = weft_index_constant(pool, 0);
    if (!a->count || !b->count)
        return weft_draft_add_scaled(d, zero, a->count ? b->constant : a->constant,
                                     a->count ? a : b);
    if (reach(a) * reach(b) > WEFT_MOST_INDEX)
        return NULL;
    int64_t first = weft_index_multiple(a), second = weft_index_multiple(b);
    a = weft_index_divide(pool, a, first);
    b = weft_index_divide(pool, b, second);
    int64_t corners[] = {a->low * b->low, a->low * b->high, a->high * b->low, a->high * b->high};
    int64_t low = corners[0], high = corners[0];
    for (int k = 1; k < WEFT_LENGTH(corners); k++) {
        low = weft_least(low, corners[k]);
        high = weft_greatest(high, corners[k]);
    }
    return weft_draft_add_scaled(d, zero, first * second, bind_op(d, WEFT_OP_MUL, a, b, low, high));
}

static const weft_index *divide(weft_draft *d, weft_op op, const weft_index *a, const weft_index *b)
{
    bool is_quotient = op == WEFT_OP_FLOOR_DIVIDE;
    if (!b->count && b->constant > 0 && b->constant <= WEFT_MOST_SIZE && a->weight < MOST_WEIGHT)
        return (is_quotient ? weft_index_divide : weft_index_modulo)(d->builder.pool, a,
                                                                     b->constant);
    if (a->low < 0 || b->low < 0)
        return NULL;
    return bind_op(d, op, a, b, 0, is_quotient ? a->high : weft_clamp(b->high - 1, 0, a->high));
}

static const weft_index *extreme(weft_draft *d, weft_op op, const weft_index *a,
                                 const weft_index *b)
{
    bool is_least = op == WEFT_OP_MIN;
    const weft_index *gap = weft_draft_add_scaled(d, b, -1, a);
    if (!gap)
        return NULL;
    if (weft_facts_prove_at_least(d, gap, 0))
        return is_least ? a : b;
    if (weft_facts_prove_at_most(d, gap, 0))
        return is_least ? b : a;
    int64_t (*pick)(int64_t, int64_t) = is_least ? weft_least : weft_greatest;
    int64_t low = pick(a->low, b->low), high = pick(a->high, b->high);
    if (!a->count || !b->count)
        return weft_index_clamp(d->builder.pool, a->count ? a : b, low, high);
    const weft_index *result = bind_op(d, op, a, b, low, high);
    for (int k = 0; k < 2; k++) {
        const weft_index *either = k ? b : a;
        gap = weft_draft_add_scaled(d, is_least ? either : result, -1, is_least ? result : either);
        if (gap)
            weft_fact_add(d, gap, 0);
    }
    return result;
}

static const weft_index *index_op(weft_draft *d, weft_op op, const weft_index *a,
                                  const weft_index *b)
{
    weft_pool *pool = d->builder.pool;
    bool is_count = !b->count && b->constant >= 0 && b->constant < (a->count ? 32 : 63);
    switch (op) {
    case WEFT_OP_ADD: return weft_draft_add_scaled(d, a, 1, b);
    case WEFT_OP_SUB: return weft_draft_add_scaled(d, a, -1, b);
    case WEFT_OP_NEG: return weft_index_affine(pool, a, -1, 0);
    case WEFT_OP_MUL: return multiply(d, a, b);
    case WEFT_OP_FLOOR_DIVIDE:
    case WEFT_OP_REMAINDER: return divide(d, op, a, b);
    case WEFT_OP_MIN:
    case WEFT_OP_MAX: return extreme(d, op, a, b);
    case WEFT_OP_SHL:
    case WEFT_OP_SHR:
        return is_count ? index_op(d, op == WEFT_OP_SHL ? WEFT_OP_MUL : WEFT_OP_FLOOR_DIVIDE, a,
                                   weft_index_constant(pool, (int64_t)1 << b->constant))
                        : NULL;
    case WEFT_OP_AND:
        return !b->count && b->constant >= 0 && !(b->constant & (b->constant + 1))
                   ? divide(d, WEFT_OP_REMAINDER, a, weft_index_affine(pool, b, 1, 1))
                   : NULL;
    default: return NULL;
    }
}

/* ---- Ops on symbols */

static bool are_sure(const weft_symbol *a, const weft_symbol *b)
{
    return weft_symbol_sure_index(a) && weft_symbol_sure_index(b);
}

/* An argument that ends a moving ramp is a size, so that its mask lets whole vectors move. */
static void take_as_tail(weft_draft *d, const weft_symbol *first, const weft_symbol *end)
{
    const weft_index *x = weft_symbol_sure_index(first), *y = weft_symbol_sure_index(end);
    if (first->index && end->index && ((x && x->count) || (y && y->count)))
        d->sizes |= first->sizes | end->sizes;
}

static const weft_symbol *compare(weft_draft *d, weft_op op, const weft_symbol *a,
                                  const weft_symbol *b)
{
    int lanes = a->lanes;
    if (a->first && (op == WEFT_OP_LT || op == WEFT_OP_LE))
        take_as_tail(d, a->first, b);
    a = a->first ? a->first : a;
    const weft_index *gap =
        are_sure(a, b) ? weft_draft_add_scaled(d, b->index, -1, a->index) : NULL;
    if (!gap)
        return NULL;
    if (op == WEFT_OP_EQ || op == WEFT_OP_NE) {
        bool differ =
            weft_facts_prove_at_least(d, gap, lanes) || weft_facts_prove_at_most(d, gap, -1);
        bool agree = lanes == 1 && !gap->count && !gap->constant;
        return differ || agree ? weft_draft_bool(d, agree == (op == WEFT_OP_EQ), lanes) : NULL;
    }
    gap = weft_index_affine(d->builder.pool, gap, 1, op == WEFT_OP_LE);
    const weft_symbol *mask =
        weft_symbol_new(d, (weft_symbol){WEFT_SYMBOL_VALUE, WEFT_BOOL, lanes,
                                         .limit = weft_draft_index(d, WEFT_I64, gap)});
    for (int truth = 0; truth < 2; truth++)
        if (weft_symbol_is_always(mask, truth))
            return weft_draft_bool(d, truth, lanes);
    return mask;
}

static const weft_symbol *ramp_op(weft_draft *d, weft_op op, const weft_symbol *a,
                                  const weft_symbol *b)
{
    if (b->first && (op == WEFT_OP_ADD || op == WEFT_OP_MUL))
        return a->first ? NULL : ramp_op(d, op, b, a);
    if (!a->first || b->lanes > 1)
        return NULL;
    if (op == WEFT_OP_ADD || op == WEFT_OP_SUB)
        return weft_draft_ramp(d, weft_draft_binary(d, op, a->first, b), a->lanes);
    const weft_index *factor = weft_symbol_sure_index(b);
    return op == WEFT_OP_MUL && factor && !factor->count && factor->constant == 1 ? a : NULL;
}

/* A remainder or a mask of a large argument is small, and so does not make the argument a size. */
static const weft_symbol *cut_down(weft_draft *d, weft_op op, const weft_symbol *a,
                                   const weft_symbol *b)
{
    const weft_index *bound = weft_symbol_sure_index(b);
    const weft_symbol *result = weft_draft_plain_op(d, op, (const weft_symbol *[]){a, b});
    if (!bound || bound->low < 0)
        return result;
    int64_t factor =
        weft_gcd(weft_symbol_multiple(a), op == WEFT_OP_AND ? 0 : weft_symbol_multiple(b));
    int64_t high = weft_greatest(bound->high - (op == WEFT_OP_REMAINDER), 0);
    result = weft_draft_with(d, WEFT_OP_FLOOR_DIVIDE, result, factor);
    const weft_index *quotient = weft_draft_bind(d, weft_symbol_ir(result), 0, high / factor);
    return weft_draft_index(d, a->type, weft_index_affine(d->builder.pool, quotient, factor, 0));
}

const weft_symbol *weft_integer_op(weft_draft *d, weft_op op, const weft_symbol *a,
                                   const weft_symbol *b)
{
    if (weft_ops[op].result == WEFT_RESULT_BOOL)
        return compare(d, op, a, b);
    if (a->lanes > 1 || b->lanes > 1)
        return ramp_op(d, op, a, b);
    if ((op == WEFT_OP_REMAINDER || op == WEFT_OP_AND) && a->index && !are_sure(a, b))
        return cut_down(d, op, a, b);
    bool is_extreme = op == WEFT_OP_MIN || op == WEFT_OP_MAX;
    bool has_indices = is_extreme ? are_sure(a, b) : a->index && b->index;
    const weft_index *index = has_indices ? index_op(d, op, a->index, b->index) : NULL;
    weft_symbol result = {WEFT_SYMBOL_VALUE, a->type, 1, .draft = d,
                          .index = index && fits(index, a->type) ? index : NULL};
    result.sizes = result.index ? a->sizes | b->sizes : 0;
    if (!weft_symbol_sure_index(&result)) {
        int64_t x = weft_symbol_multiple(a), y = weft_symbol_multiple(b);
        result.ir = weft_draft_plain_op(d, op, (const weft_symbol *[]){a, b})->ir;
        if (op == WEFT_OP_ADD || op == WEFT_OP_SUB || op == WEFT_OP_MUL)
            result.multiple = op == WEFT_OP_MUL ? weft_gcd(x * y, MOST_MULTIPLE) : weft_gcd(x, y);
    }
    return weft_symbol_new(d, result);
}

const weft_symbol *weft_integer_cast(weft_draft *d, const weft_symbol *a, weft_type type)
{
    const weft_index *index = weft_symbol_sure_index(a);
    if (!index && weft_types[a->type].size < 8 && type == WEFT_I64)
        index = weft_draft_bind(d, a->ir, weft_number_lowest(a->type).integer,
                                weft_number_highest(a->type).integer);
    return index && fits(index, type) ? weft_draft_index(d, type, index) : NULL;
}
