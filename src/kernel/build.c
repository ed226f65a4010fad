/* The constructors of values. */
#include "kernel/build.h"

#include <string.h>

#include "base/integer.h"
#include "kernel/simplify.h"

static const void *intern_bytes(weft_builder *builder, const void *bytes, size_t size)
{
    void **place = weft_map_at(builder->arena, &builder->attributes, bytes, size);
    if (!*place)
        *place = weft_duplicate(builder->arena, bytes, 1, size);
    return *place;
}

const weft_ir *weft_ir_unshared(weft_builder *builder, const weft_ir *description)
{
    weft_ir *value = WEFT_DUPLICATE(builder->arena, weft_ir, description, 1);
    value->operands =
        WEFT_DUPLICATE(builder->arena, const weft_ir *, value->operands, value->count);
    value->variables = value->index ? value->index->variables : 0;
    value->has_folds = value->fold;
    for (int k = 0; k < value->count; k++) {
        value->variables |= value->operands[k]->variables;
        value->has_folds |= value->operands[k]->has_folds;
    }
    if (value->fold) {
        WEFT_EACH (loop, value->fold->loops)
            value->variables &= ~weft_bit((int)loop->position);
        WEFT_EACH (loop, value->fold->loops)
            value->variables |= loop->begin->variables | loop->end->variables;
    }
    value->serial = builder->count++;
    value->rank = builder->rank;
    value->block = builder->block;
    if (builder->block)
        weft_build_statement(builder, (weft_statement){WEFT_STATEMENT_DEFINE, .value = value});
    return value;
}

static const weft_ir *intern(weft_builder *builder, weft_ir value)
{
    enum { FIELDS = 4 };
    uint64_t key[FIELDS + WEFT_MAX_LANES] = {
        value.kind | value.type << 8 | value.op << 16 | (uint64_t)value.lanes << 24 |
            (uint64_t)value.number << 32,
        (uint64_t)value.constant.integer,
        (uintptr_t)value.index,
        (uintptr_t)value.memory | (uintptr_t)value.fold | (uintptr_t)value.pattern,
    };
    for (int k = 0; k < value.count; k++)
        key[FIELDS + k] = (uintptr_t)value.operands[k];
    void **place = weft_map_at(builder->arena, &builder->values, key,
                               (size_t)(FIELDS + value.count) * sizeof *key);
    const weft_ir *known = *place;
    if (!known || (known->block && known->block->is_closed))
        *place = (void *)weft_ir_unshared(builder, &value);
    return *place;
}

const weft_ir *weft_ir_constant(weft_builder *builder, weft_type type, weft_number number)
{
    return intern(builder, (weft_ir){WEFT_IR_CONSTANT, type, 1, .constant = number});
}

const weft_ir *weft_ir_integer(weft_builder *builder, weft_type type, int64_t integer)
{
    return weft_ir_constant(builder, type,
                            weft_number_cast((weft_number){integer}, WEFT_I64, type));
}

const weft_ir *weft_ir_index(weft_builder *builder, weft_type type, const weft_index *index)
{
    if (weft_index_is_constant(index) || (type == WEFT_BOOL && index->low > 0))
        return weft_ir_integer(builder, type, index->low);
    return intern(builder, (weft_ir){WEFT_IR_INDEX, type, 1, .index = index});
}

const weft_ir *weft_ir_plain_op(weft_builder *builder, weft_op op, weft_type type, bool is_relaxed,
                                const weft_ir *const *operands)
{
    int arity = weft_ops[op].arity, lanes = 1;
    const weft_ir *spread[3];
    for (int k = 0; k < arity; k++)
        lanes = (int)weft_greatest(lanes, operands[k]->lanes);
    for (int k = 0; k < arity; k++)
        spread[k] = weft_ir_broadcast(builder, operands[k], lanes);
    return intern(builder,
                  (weft_ir){WEFT_IR_OP, type, lanes, arity, spread, op, .number = is_relaxed});
}

const weft_ir *weft_ir_op(weft_builder *builder, weft_op op, weft_type type,
                          const weft_ir *const *operands)
{
    if (weft_ops[op].result != WEFT_RESULT_GIVEN)
        type = weft_ops[op].result == WEFT_RESULT_BOOL ? WEFT_BOOL
                                                       : operands[weft_ops[op].arity - 1]->type;
    const weft_ir *simpler = weft_ir_simplify(builder, op, type, operands);
    return simpler ? simpler : weft_ir_plain_op(builder, op, type, false, operands);
}

const weft_ir *weft_ir_op_like(weft_builder *builder, const weft_ir *model,
                               const weft_ir *const *operands)
{
    /* What a schedule knows of an operand depends on its lanes, and must not decide a zero's sign.
     */
    if (model->number && !builder->block)
        return weft_ir_add_product(builder, operands[0], operands[1], operands[2]);
    return weft_ir_op(builder, model->op, model->type, operands);
}

const weft_ir *weft_ir_binary(weft_builder *builder, weft_op op, const weft_ir *a, const weft_ir *b)
{
    return weft_ir_op(builder, op, a->type, (const weft_ir *[3]){a, b});
}

const weft_ir *weft_ir_with_integer(weft_builder *builder, weft_op op, const weft_ir *a, int64_t b)
{
    return weft_ir_binary(builder, op, a, weft_ir_integer(builder, a->type, b));
}

const weft_ir *weft_ir_atom(weft_builder *builder, const weft_atom *atom, const weft_ir *inner)
{
    if (atom->kind == WEFT_ATOM_CLAMP)
        return weft_ir_with_integer(builder, WEFT_OP_MIN,
                                    weft_ir_with_integer(builder, WEFT_OP_MAX, inner, atom->low),
                                    atom->high);
    bool divides = atom->kind == WEFT_ATOM_DIVIDE;
    if (weft_power_of_two_below(atom->divisor) != atom->divisor)
        return weft_ir_with_integer(builder, divides ? WEFT_OP_FLOOR_DIVIDE : WEFT_OP_REMAINDER,
                                    inner, atom->divisor);
    return divides ? weft_ir_with_integer(builder, WEFT_OP_SHR, inner,
                                          __builtin_ctzll((uint64_t)atom->divisor))
                   : weft_ir_with_integer(builder, WEFT_OP_AND, inner, atom->divisor - 1);
}

const weft_ir *weft_ir_select(weft_builder *builder, const weft_ir *condition, const weft_ir *a,
                              const weft_ir *b)
{
    return weft_ir_op(builder, WEFT_OP_SELECT, a->type, (const weft_ir *[3]){condition, a, b});
}

const weft_ir *weft_ir_cast(weft_builder *builder, const weft_ir *a, weft_type type)
{
    return weft_ir_op(builder, WEFT_OP_CAST, type, (const weft_ir *[3]){a});
}

const weft_ir *weft_ir_load_lanes(weft_builder *builder, const weft_memory *memory,
                                  const weft_index *index, int lanes, int count)
{
    return intern(builder, (weft_ir){WEFT_IR_LOAD, memory->type, lanes, .number = count,
                                     .index = index, .memory = memory});
}

const weft_ir *weft_ir_load_at(weft_builder *builder, const weft_memory *memory,
                               const weft_index *index, const weft_ir *offset, int lanes, int count)
{
    return weft_ir_unshared(builder, &(weft_ir){WEFT_IR_LOAD, memory->type, lanes, 1, &offset,
                                                .number = count, .index = index, .memory = memory});
}

const weft_ir *weft_ir_load(weft_builder *builder, const weft_memory *memory,
                            const weft_index *index)
{
    if (memory->table && weft_index_is_constant(index))
        return weft_ir_constant(builder, memory->type, memory->table[index->constant]);
    if (!memory->lanes)
        return weft_ir_load_lanes(builder, memory, index, 1, 1);
    /* This memory changes, so no two loads of it are the same value. */
    return weft_ir_unshared(builder,
                            &(weft_ir){WEFT_IR_LOAD, memory->type, memory->lanes,
                                       .number = memory->lanes, .index = index, .memory = memory});
}

const weft_ir *weft_ir_parameter(weft_builder *builder, int number, weft_type type)
{
    return intern(builder, (weft_ir){WEFT_IR_PARAMETER, type, 1, .number = number});
}

const weft_ir *weft_ir_fold(weft_builder *builder, const weft_fold *fold, int count,
                            const weft_ir *const *operands)
{
    return intern(builder, (weft_ir){WEFT_IR_FOLD, fold->combiner->identity[0]->type, 1, count,
                                     operands, .fold = intern_bytes(builder, fold, sizeof *fold)});
}

const weft_ir *weft_ir_member(weft_builder *builder, const weft_ir *fold, int member)
{
    weft_type type = fold->fold->combiner->identity[member]->type;
    return intern(builder, (weft_ir){WEFT_IR_MEMBER, type, 1, 1, &fold, .number = member});
}

static const weft_ir *instantiate(weft_builder *builder, weft_map *done, const weft_ir *value,
                                  const weft_ir *const *parameters)
{
    if (value->kind == WEFT_IR_PARAMETER)
        return parameters[value->number];
    if (value->kind == WEFT_IR_CONSTANT)
        return weft_ir_constant(builder, value->type, value->constant);
    const weft_ir *made = weft_map_find(done, value), *operands[3] = {0};
    if (!made) {
        for (int k = 0; k < value->count; k++)
            operands[k] = instantiate(builder, done, value->operands[k], parameters);
        made = weft_ir_op_like(builder, value, operands);
        weft_map_put(builder->arena, done, value, made);
    }
    return made;
}

void weft_ir_combine(weft_builder *builder, const weft_combiner *combiner, bool merges,
                     const weft_ir **state, int count, const weft_ir *const *more)
{
    const weft_ir *parameters[2 * WEFT_MAX_MEMBERS];
    for (int k = 0; k < combiner->count + count; k++)
        parameters[k] = k < combiner->count ? state[k] : more[k - combiner->count];
    weft_map done = {0};
    for (int k = 0; k < combiner->count; k++)
        state[k] = instantiate(builder, &done, merges ? combiner->merge[k] : combiner->step[k],
                               parameters);
}

void weft_ir_identity(weft_builder *builder, const weft_combiner *combiner, const weft_ir **state)
{
    for (int k = 0; k < combiner->count; k++)
        state[k] =
            weft_ir_constant(builder, combiner->identity[k]->type, combiner->identity[k]->constant);
}

const weft_ir *weft_ir_call(weft_builder *builder, const weft_callee *callee, int count,
                            const weft_ir *const *operands)
{
    const void **key = WEFT_ALLOCATE(builder->arena, const void *, count + 1);
    for (int k = 0; k <= count; k++)
        key[k] = k < count ? (const void *)operands[k] : callee;
    void **place = weft_map_at(builder->arena, &builder->values, (const void *)key,
                               (size_t)(count + 1) * sizeof *key);
    const weft_ir *known = *place;
    if (!known || (known->block && known->block->is_closed))
        *place = (void *)weft_ir_unshared(builder,
                                          &(weft_ir){WEFT_IR_CALL, callee->type, operands[0]->lanes,
                                                     count, operands, .callee = callee});
    return *place;
}

const weft_ir *weft_ir_result(weft_builder *builder, const weft_ir *call, int number)
{
    return intern(builder,
                  (weft_ir){WEFT_IR_RESULT, call->type, call->lanes, 1, &call, .number = number});
}

const weft_ir *weft_ir_gather(weft_builder *builder, const weft_memory *memory,
                              const weft_index *base, const weft_ir *offsets)
{
    if (offsets->kind == WEFT_IR_CONSTANT)
        return weft_ir_load(builder, memory,
                            weft_index_affine(builder->pool, base, 1, offsets->constant.integer));
    return intern(builder, (weft_ir){WEFT_IR_GATHER, memory->type, offsets->lanes, 1, &offsets,
                                     .index = base, .memory = memory});
}

const weft_ir *weft_ir_iota(weft_builder *builder, weft_type type, int lanes)
{
    return intern(builder, (weft_ir){WEFT_IR_IOTA, type, .lanes = lanes});
}

const weft_ir *weft_ir_broadcast(weft_builder *builder, const weft_ir *a, int lanes)
{
    if (a->lanes == lanes)
        return a;
    return intern(builder, (weft_ir){WEFT_IR_BROADCAST, a->type, lanes, 1, .operands = &a});
}

const weft_ir *weft_ir_pack(weft_builder *builder, int lanes, const weft_ir *const *scalars)
{
    return intern(builder,
                  (weft_ir){WEFT_IR_PACK, scalars[0]->type, lanes, lanes, .operands = scalars});
}

const weft_ir *weft_ir_lane(weft_builder *builder, const weft_ir *a, int lane)
{
    if (a->lanes == 1)
        return a;
    if (a->kind == WEFT_IR_BROADCAST || a->kind == WEFT_IR_PACK)
        return a->operands[lane % a->count];
    return intern(builder, (weft_ir){WEFT_IR_LANE, a->type, 1, 1, &a, .number = lane});
}

const weft_ir *weft_ir_shuffle(weft_builder *builder, const weft_ir *a, const weft_ir *b,
                               const uint8_t *pattern)
{
    int kept = 0;
    while (kept < a->lanes && pattern[kept] == kept)
        kept++;
    if (kept == a->lanes)
        return a;
    return intern(builder,
                  (weft_ir){WEFT_IR_SHUFFLE, a->type, a->lanes, 2, (const weft_ir *[]){a, b},
                            .pattern = intern_bytes(builder, pattern, (size_t)a->lanes)});
}

const weft_ir *weft_ir_exchange(weft_builder *builder, const weft_ir *a, int bit)
{
    return weft_ir_unshared(builder,
                            &(weft_ir){WEFT_IR_EXCHANGE, a->type, 1, 1, &a, .number = bit});
}

weft_loop weft_loop_whole(weft_pool *pool, int position, int64_t extent)
{
    return (weft_loop){position, extent, weft_index_constant(pool, 0),
                       weft_index_constant(pool, extent)};
}

void weft_loops_add(weft_arena *arena, weft_loops *loops, weft_loop loop)
{
    WEFT_CHECK(arena, loops->count < WEFT_MAX_LOOPS);
    loops->items[loops->count++] = loop;
}

const weft_loops *weft_loops_intern(weft_builder *builder, const weft_loops *loops)
{
    return intern_bytes(builder, loops, sizeof *loops);
}
