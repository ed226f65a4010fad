/* The indices of groups and work-items, and what work-items do together. */
#include <math.h>

#include "draft/state.h"

/* ---- Indices. A launch is a line of groups, each a line of work-items. */

/* A group's index along an axis is below that axis's count, which is how a mask can vanish. */
static const weft_symbol *index_below(weft_draft *d, const weft_symbol *index,
                                      const weft_index *count)
{
    int64_t high = weft_clamp(count->high - 1, 0, d->group->high);
    const weft_index *result = index->index;
    if (!result || result->high > high)
        result = weft_draft_bind(d, weft_symbol_ir(index), 0, high);
    const weft_index *room = weft_draft_add_scaled(d, count, -1, result);
    if (room)
        weft_fact_add(d, room, 1);
    return weft_draft_index(d, WEFT_I64, result);
}

static const weft_symbol *make_groups(weft_draft *d, const weft_call_data *call)
{
    if (call->count < 1 || call->count > WEFT_AXES)
        WEFT_REFUSE(d->arena, "groups have from 1 to %d axes, not %zu", WEFT_AXES, call->count);
    if (d->axes || d->has_used_groups || d->open.count)
        WEFT_REFUSE(d->arena, "weft_kernel_groups() comes once, outside any block, and before a "
                              "group's index is used");
    const weft_index *counts[WEFT_AXES];
    double most = 1;
    for (; d->axes < (int)call->count; d->axes++) {
        const weft_symbol *count = call->operands[d->axes];
        if (count->type == WEFT_U64 && count->lanes == 1 && !count->index)
            count =
                weft_draft_with(d, WEFT_OP_MIN, count, WEFT_MOST_SIZE); /* not to turn negative */
        count = weft_draft_size(d, count, "a number of groups");
        weft_grid_check(d, d->group_counts[d->axes] = weft_symbol_ir(count));
        counts[d->axes] = weft_symbol_index(count);
        most *= fmax((double)counts[d->axes]->high, 1);
    }
    d->group = weft_build_variable(&d->builder, 0, (int64_t)fmin(most, INT32_MAX) - 1);
    const weft_symbol *rest = weft_draft_index(d, WEFT_I64, d->group);
    for (int axis = 0; axis < d->axes; axis++) {
        const weft_symbol *count = weft_draft_index(
            d, WEFT_I64, weft_index_clamp(d->builder.pool, counts[axis], 1, INT32_MAX));
        bool is_last = axis == d->axes - 1;
        d->group_indices[axis] = index_below(
            d, is_last ? rest : weft_draft_binary(d, WEFT_OP_REMAINDER, rest, count), counts[axis]);
        rest = weft_draft_binary(d, WEFT_OP_FLOOR_DIVIDE, rest, count);
    }
    return NULL;
}

void weft_kernel_groups(weft_kernel *kernel, const weft_symbol *const *counts, size_t axes)
{
    weft_draft_call(kernel, make_groups, (weft_call_data){counts, .count = axes});
}

enum { OF_GROUP = 1, OF_ITEM = 2 };

static const weft_symbol *make_index(weft_draft *d, const weft_call_data *call)
{
    weft_pool *pool = d->builder.pool;
    int axis = (int)call->numbers[0], parts = (int)call->numbers[1];
    if (axis < 0 || axis >= WEFT_AXES)
        WEFT_REFUSE(d->arena, "there is no axis %d: the axes are 0, 1 and 2", axis);
    const weft_index *item = d->item;
    for (int faster = 0; faster < axis; faster++)
        item = weft_index_divide(pool, item, d->group_size[faster]);
    item = weft_index_modulo(pool, item, d->group_size[axis]);
    if (!(parts & OF_GROUP))
        return weft_draft_index(d, WEFT_I64, item);
    d->has_used_groups = true;
    const weft_symbol *group = axis < d->axes ? d->group_indices[axis] : weft_draft_integer(d, 0);
    if (!(parts & OF_ITEM))
        return group;
    return weft_draft_index(d, WEFT_I64,
                            weft_index_add_scaled(pool, item, d->group_size[axis], group->index));
}

const weft_symbol *weft_kernel_group_index(weft_kernel *kernel, int axis)
{
    return weft_draft_call(kernel, make_index, (weft_call_data){.numbers = {axis, OF_GROUP}});
}

const weft_symbol *weft_kernel_item_index(weft_kernel *kernel, int axis)
{
    return weft_draft_call(kernel, make_index, (weft_call_data){.numbers = {axis, OF_ITEM}});
}

const weft_symbol *weft_kernel_global_index(weft_kernel *kernel, int axis)
{
    return weft_draft_call(kernel, make_index,
                           (weft_call_data){.numbers = {axis, OF_GROUP | OF_ITEM}});
}

static const weft_symbol *split_item(weft_draft *d, weft_op op)
{
    return weft_draft_with(d, op, weft_draft_index(d, WEFT_I64, d->item),
                           weft_draft_subgroup_size(d));
}

static const weft_symbol *make_subgroup_index(weft_draft *d, const weft_call_data *call)
{
    return split_item(d, (weft_op)call->numbers[0]);
}

const weft_symbol *weft_kernel_subgroup_index(weft_kernel *kernel)
{
    return weft_draft_call(kernel, make_subgroup_index,
                           (weft_call_data){.numbers = {WEFT_OP_FLOOR_DIVIDE}});
}

const weft_symbol *weft_kernel_member_index(weft_kernel *kernel)
{
    return weft_draft_call(kernel, make_subgroup_index,
                           (weft_call_data){.numbers = {WEFT_OP_REMAINDER}});
}

/* ---- Meetings */

void weft_draft_meet(weft_draft *d, const char *what, weft_spread spread)
{
    WEFT_PUSH(d->arena, d->meetings,
              (weft_meeting){what, spread, d->builder.block, d->builder.line});
}

void weft_draft_barrier(weft_draft *d, const char *what)
{
    if (weft_draft_items(d) == 1)
        return;
    weft_draft_meet(d, what, WEFT_PER_GROUP);
    weft_build_statement(&d->builder, (weft_statement){.kind = WEFT_STATEMENT_BARRIER});
}

static const weft_symbol *make_barrier(weft_draft *d,
                                       __attribute__((unused)) const weft_call_data *call)
{
    weft_draft_barrier(d, "a barrier");
    return NULL;
}

void weft_kernel_barrier(weft_kernel *kernel)
{
    weft_draft_call(kernel, make_barrier, (weft_call_data){0});
}

/* Hardware moves words of 32 or 64 bits. */
static const weft_ir *shuffle_scalar(weft_draft *d, const weft_ir *a, const weft_ir *member)
{
    weft_builder *builder = &d->builder;
    weft_type type = a->type;
    bool is_half = weft_types[type].computed != type;
    if (is_half)
        a = weft_ir_op(builder, WEFT_OP_BITCAST, WEFT_U16, (const weft_ir *[3]){a});
    weft_type plain = a->type;
    a = weft_ir_cast(builder, a, weft_types[type].size < 4 ? WEFT_U32 : type);
    a = weft_ir_unshared(builder, &(weft_ir){WEFT_IR_FROM_MEMBER, a->type, 1, 2,
                                             (const weft_ir *[]){a, member},
                                             .number = weft_draft_subgroup_size(d)});
    a = weft_ir_cast(builder, a, plain);
    return is_half ? weft_ir_op(builder, WEFT_OP_BITCAST, type, (const weft_ir *[3]){a}) : a;
}

static const weft_symbol *shuffle(weft_draft *d, const weft_symbol *a, const weft_symbol *member)
{
    int size = weft_draft_subgroup_size(d);
    if (size == 1)
        return a;
    d->has_shuffles = true;
    const weft_ir *from = weft_symbol_ir(
        weft_draft_cast(d, weft_draft_with(d, WEFT_OP_AND, member, size - 1), WEFT_I32));
    const weft_symbol *scalars[WEFT_MAX_LANES] = {0};
    for (int lane = 0; lane < a->lanes; lane++)
        scalars[lane] = weft_symbol_of_ir(
            &d->kernel, shuffle_scalar(d, weft_symbol_ir(weft_draft_lane(d, a, lane)), from));
    return weft_draft_pack(d, a->lanes, scalars);
}

static const weft_symbol *make_shuffle(weft_draft *d, const weft_call_data *call)
{
    weft_draft_meet(d, "a shuffle", WEFT_PER_SUBGROUP);
    const weft_symbol *a = weft_draft_value(d, call->operands[0]);
    return shuffle(d, a, weft_draft_wide(d, call->operands[1], "the member of a shuffle"));
}

const weft_symbol *weft_kernel_shuffle(weft_kernel *kernel, const weft_symbol *a,
                                       const weft_symbol *member)
{
    return weft_draft_call(kernel, make_shuffle,
                           (weft_call_data){WEFT_SYMBOLS(a, member), .name = NULL});
}

/* The ops commute, so a butterfly leaves every member with the same bits. */
static const weft_symbol *make_reduction(weft_draft *d, const weft_call_data *call)
{
    weft_draft_meet(d, "a sub-group reduction", WEFT_PER_SUBGROUP);
    weft_op op = weft_draft_reducer(d, call->name);
    const weft_symbol *a = weft_draft_value(d, call->operands[0]);
    const weft_symbol *member = weft_draft_cast(d, split_item(d, WEFT_OP_REMAINDER), WEFT_I32);
    for (int bit = weft_draft_subgroup_size(d) / 2; bit; bit /= 2)
        a = weft_draft_binary(d, op, a,
                              shuffle(d, a, weft_draft_with(d, WEFT_OP_XOR, member, bit)));
    weft_map_put(d->arena, &d->agreed, weft_symbol_ir(a), a);
    return a;
}

const weft_symbol *weft_kernel_subgroup_reduce(weft_kernel *kernel, const char *function,
                                               const weft_symbol *a)
{
    return weft_draft_call(kernel, make_reduction, (weft_call_data){&a, 1, .name = function});
}
