/* Loads and stores, in as few moves as the index, the mask and the alignment allow. */
#include "draft/state.h"

typedef struct transfer {
    weft_draft *d;
    const weft_symbol *array, *index;
    const weft_symbol *value; /* to store, or NULL to load */
} transfer;

/* A run of `lanes` elements, of which only the first `count` are touched unless that is NULL. */
static const weft_symbol *move(const transfer *t, const weft_symbol *first, int lanes,
                               const weft_index *count, const weft_symbol *value)
{
    weft_builder *builder = &t->d->builder;
    const weft_memory *memory = t->array->memory;
    const weft_index *at = weft_symbol_index(first);
    if (value) {
        const weft_ir *stored = weft_ir_cast(builder, weft_symbol_ir(value), memory->type);
        weft_build_statement(builder, (weft_statement){WEFT_STATEMENT_STORE, stored, memory, at,
                                                       count, .count = lanes});
        return NULL;
    }
    weft_ir load = {WEFT_IR_LOAD,    memory->type, lanes,
                    .number = lanes, .index = at,  .memory = memory};
    const weft_ir *number = count ? weft_ir_index(builder, WEFT_I32, count) : NULL, *loaded;
    if (count) {
        load.kind = WEFT_IR_LOAD_FIRST;
        load.count = 1;
        load.operands = &number;
    }
    if (t->array->access == WEFT_READ && !memory->may_alias && !count)
        loaded = weft_ir_load_lanes(builder, memory, at, lanes, lanes);
    else
        loaded = weft_ir_unshared(builder, &load);
    return weft_symbol_of_ir(&t->d->kernel, weft_ir_cast(builder, loaded, t->array->type));
}

/* The lanes that can move as one. A GPU's vectors must be aligned. */
static int lanes_at_once(const transfer *t)
{
    const weft_draft *d = t->d;
    const weft_memory *memory = t->array->memory;
    if (!t->index->first)
        return 1;
    int64_t lanes = t->index->lanes;
    if (d->target.is_gpu || d->options[WEFT_OPTION_VECTOR_BYTES] < d->target.vector_bytes)
        lanes = weft_least(lanes, weft_kernel_lanes(&d->kernel, memory->type));
    if (d->target.is_gpu)
        lanes = weft_least(lanes, weft_least(weft_symbol_multiple(t->index->first),
                                             memory->alignment / weft_types[memory->type].size));
    return (int)weft_greatest(lanes, 1);
}

static const weft_symbol *move_all(const transfer *t)
{
    weft_draft *d = t->d;
    int lanes = t->index->lanes, step = lanes_at_once(t);
    if (step == lanes)
        return move(t, weft_draft_lane(d, t->index, 0), lanes, NULL, t->value);
    const weft_symbol *scalars[WEFT_MAX_LANES];
    for (int lane = 0; lane < lanes; lane += step) {
        for (int k = lane; t->value && k < lane + step; k++)
            scalars[k] = weft_draft_lane(d, t->value, k);
        const weft_symbol *stored = t->value ? weft_draft_pack(d, step, scalars + lane) : NULL;
        const weft_symbol *loaded = move(t, weft_draft_lane(d, t->index, lane), step, NULL, stored);
        for (int k = 0; loaded && k < step; k++)
            scalars[lane + k] = weft_draft_lane(d, loaded, k);
    }
    return t->value ? NULL : weft_draft_pack(d, lanes, scalars);
}

/* ---- Masks. A load that depends on a condition goes through a variable, which starts as zero. */

static const weft_symbol *move_masked(const transfer *t, const weft_symbol *mask);

static const weft_symbol *zeros(const transfer *t)
{
    const weft_symbol zero = {WEFT_SYMBOL_LITERAL, WEFT_I64, 1, .draft = t->d};
    return t->value ? NULL : weft_draft_fit(t->d, &zero, t->array->type, t->index->lanes, "");
}

static const weft_symbol *move_each_lane(const transfer *t, const weft_symbol *mask)
{
    weft_draft *d = t->d;
    const weft_symbol *scalars[WEFT_MAX_LANES];
    for (int lane = 0; lane < t->index->lanes; lane++) {
        transfer one = {d, t->array, weft_draft_lane(d, t->index, lane), NULL};
        one.value = t->value ? weft_draft_lane(d, t->value, lane) : NULL;
        scalars[lane] = move_masked(&one, weft_draft_lane(d, mask, lane));
    }
    return t->value ? NULL : weft_draft_pack(d, t->index->lanes, scalars);
}

static const weft_symbol *move_tail(const transfer *t, const weft_symbol *mask)
{
    int lanes = t->index->lanes;
    if (weft_symbol_is_always(mask, false))
        return zeros(t);
    if (t->d->target.is_gpu || lanes_at_once(t) < lanes)
        return move_each_lane(t, mask);
    return move(t, t->index->first, lanes,
                weft_index_clamp(t->d->builder.pool, mask->limit->index, 0, lanes), t->value);
}

static void keep(const transfer *t, const weft_symbol *variable, const weft_symbol *loaded)
{
    if (variable)
        weft_draft_assign(t->d, variable, loaded);
}

static const weft_symbol *move_masked(const transfer *t, const weft_symbol *mask)
{
    weft_draft *d = t->d;
    if (!mask || weft_symbol_is_always(mask, true))
        return move_all(t);
    if (weft_symbol_is_always(mask, false))
        return zeros(t);
    bool has_tail = mask->lanes > 1 && mask->limit && lanes_at_once(t) > 1;
    if (mask->lanes > 1 && !mask->both[0] && !has_tail)
        return move_each_lane(t, mask);
    const weft_symbol *variable = t->value ? NULL : weft_draft_variable(d, "masked", zeros(t));
    if (has_tail) {
        weft_draft_if(d, weft_draft_lane(d, mask, mask->lanes - 1));
        keep(t, variable, move_all(t));
        weft_draft_else(d);
        keep(t, variable, move_tail(t, mask));
    } else {
        weft_draft_if(d, mask->lanes > 1 ? mask->both[0] : mask);
        keep(t, variable, move_masked(t, mask->lanes > 1 ? mask->both[1] : NULL));
    }
    weft_draft_end(d);
    return variable ? weft_draft_value(d, variable) : NULL;
}

/* ---- Public calls */

static void check_access(weft_draft *d, const weft_symbol *array, weft_access access)
{
    const char *verb = access == WEFT_READ ? "load from" : "store to";
    if (array->kind != WEFT_SYMBOL_ARRAY)
        WEFT_REFUSE(d->arena, "cannot %s %s, which is no buffer or array", verb,
                    weft_symbol_describe(array));
    if (!(array->access & access))
        WEFT_REFUSE(d->arena, "cannot %s '%s', which is %s-only", verb, array->name,
                    access == WEFT_READ ? "write" : "read");
}

static const weft_symbol *check_index(weft_draft *d, const weft_symbol *array,
                                      const weft_symbol *index)
{
    index = weft_draft_value(d, index);
    if (!weft_type_is(index->type, WEFT_KIND_INTEGER))
        WEFT_REFUSE(d->arena, "type mismatch: an index into '%s' must be an integer, not %s",
                    array->name, weft_symbol_describe(index));
    return index->lanes > 1 ? index : weft_draft_size(d, index, "an index");
}

/* The operands are the array, the index, the value if it stores, and any mask. */
static const weft_symbol *make_transfer(weft_draft *d, const weft_call_data *call)
{
    weft_access access = (weft_access)call->numbers[0];
    const weft_symbol *array = call->operands[0], *mask = NULL;
    check_access(d, array, access);
    transfer t = {d, array, check_index(d, array, call->operands[1]), NULL};
    size_t next = 2;
    if (access == WEFT_WRITE)
        t.value = weft_draft_fit(d, call->operands[next++], array->type, t.index->lanes,
                                 weft_format(d->arena, "this store to '%s'", array->name));
    if (next < call->count) {
        mask = call->operands[next];
        mask = weft_draft_fit(d, mask, WEFT_BOOL, mask->lanes > 1 ? t.index->lanes : 1,
                              weft_format(d->arena, "the mask on '%s'", array->name));
    }
    return move_masked(&t, mask);
}

const weft_symbol *weft_kernel_load(weft_kernel *kernel, const weft_symbol *array,
                                    const weft_symbol *index)
{
    return weft_draft_call(kernel, make_transfer,
                           (weft_call_data){WEFT_SYMBOLS(array, index), .numbers = {WEFT_READ}});
}

const weft_symbol *weft_kernel_load_masked(weft_kernel *kernel, const weft_symbol *array,
                                           const weft_symbol *index, const weft_symbol *mask)
{
    return weft_draft_call(
        kernel, make_transfer,
        (weft_call_data){WEFT_SYMBOLS(array, index, mask), .numbers = {WEFT_READ}});
}

void weft_kernel_store(weft_kernel *kernel, const weft_symbol *array, const weft_symbol *index,
                       const weft_symbol *value)
{
    weft_draft_call(kernel, make_transfer,
                    (weft_call_data){WEFT_SYMBOLS(array, index, value), .numbers = {WEFT_WRITE}});
}

void weft_kernel_store_masked(weft_kernel *kernel, const weft_symbol *array,
                              const weft_symbol *index, const weft_symbol *value,
                              const weft_symbol *mask)
{
    weft_draft_call(
        kernel, make_transfer,
        (weft_call_data){WEFT_SYMBOLS(array, index, value, mask), .numbers = {WEFT_WRITE}});
}

static const weft_symbol *make_prefetch(weft_draft *d, const weft_call_data *call)
{
    const weft_symbol *array = call->operands[0];
    if (array->kind != WEFT_SYMBOL_ARRAY || array->memory->space != WEFT_SPACE_BUFFER)
        WEFT_REFUSE(d->arena, "cannot prefetch %s, which is no buffer",
                    weft_symbol_describe(array));
    const weft_index *at =
        weft_symbol_index(weft_draft_lane(d, check_index(d, array, call->operands[1]), 0));
    weft_build_statement(&d->builder, (weft_statement){WEFT_STATEMENT_PREFETCH,
                                                       .memory = array->memory, .index = at});
    return NULL;
}

void weft_kernel_prefetch(weft_kernel *kernel, const weft_symbol *buffer, const weft_symbol *index)
{
    weft_draft_call(kernel, make_prefetch,
                    (weft_call_data){WEFT_SYMBOLS(buffer, index), .name = NULL});
}
