/* Loads at offsets that come from data. Where the lanes share their offset and lie side by side, as
 * along a row of a table, they are one plain load. */
#include "schedule/scheduler.h"

/* A number that is sure to divide an offset. */
static int64_t multiple_of(const weft_ir *offset)
{
    if (offset->kind == WEFT_IR_CONSTANT)
        return weft_magnitude(offset->constant.integer);
    if (offset->kind != WEFT_IR_OP)
        return 1;
    const weft_ir *a = offset->operands[0], *b = offset->operands[offset->count - 1];
    if (offset->op == WEFT_OP_MUL && b->kind == WEFT_IR_CONSTANT)
        return multiple_of(b);
    return offset->op == WEFT_OP_MUL && a->kind == WEFT_IR_CONSTANT ? multiple_of(a) : 1;
}

static bool is_one_packet(weft_scheduler *s, const weft_memory *memory, const weft_index *index,
                          const weft_ir *offset)
{
    const weft_index *first = weft_first_lane(s, index);
    if (offset->lanes > 1 || weft_index_add_scaled(s->pool, index, -1, first) !=
                                 weft_index_axis(s->pool, WEFT_LANE_POSITION, s->lane_count))
        return false;
    const weft_index *any = weft_index_axis(s->pool, WEFT_LANE_POSITION, 2);
    return weft_can_move(s, memory, weft_index_add_scaled(s->pool, first, multiple_of(offset), any),
                         s->lane_count);
}

/* On some x86 cores a gather waits for every streaming store before it, which makes a loop with
 * both dozens of times slower. */
const weft_ir *weft_vector_gather(weft_scheduler *s, const weft_memory *memory,
                                  const weft_index *base, const weft_ir *offsets)
{
    s->stream_bytes = 0;
    return weft_ir_gather(&s->builder, memory, base, offsets);
}

const weft_ir *weft_gather_in_lanes(weft_scheduler *s, const weft_memory *memory,
                                    const weft_index *index, const weft_ir *offset)
{
    weft_builder *builder = &s->builder;
    const weft_index *first = weft_first_lane(s, index);
    if (first == index && offset->lanes == 1)
        return weft_ir_load_at(builder, memory, index, offset, 1, 1);
    if (is_one_packet(s, memory, index, offset))
        return weft_ir_load_at(builder, memory, first, offset, s->lanes, s->lane_count);
    const weft_index *steps = weft_index_add_scaled(s->pool, index, -1, first);
    offset =
        weft_ir_binary(builder, WEFT_OP_ADD, offset, weft_index_in_lanes(s, offset->type, steps));
    if (!s->target->is_gpu)
        return weft_vector_gather(s, memory, first, weft_ir_broadcast(builder, offset, s->lanes));
    const weft_ir *scalars[WEFT_MAX_LANES] = {0};
    for (int lane = 0; lane < s->lanes; lane++)
        scalars[lane] = lane >= s->lane_count
                            ? scalars[0]
                            : weft_ir_load_at(builder, memory, first,
                                              weft_ir_lane(builder, offset, lane), 1, 1);
    return weft_ir_pack(builder, s->lanes, scalars);
}
