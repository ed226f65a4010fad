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

/* A part of complex numbers, from two packets that overlap so as to end where the lanes do. */
static const weft_ir *load_alternate(weft_scheduler *s, const weft_memory *memory,
                                     const weft_index *first, const weft_ir *offset)
{
    uint8_t pattern[WEFT_MAX_LANES];
    for (int lane = 0; lane < s->lanes; lane++)
        pattern[lane] = (uint8_t)(2 * lane + (2 * lane >= s->lanes));
    const weft_index *second = weft_index_affine(s->pool, first, 1, s->lanes - 1);
    const weft_ir *a = weft_ir_load_at(&s->builder, memory, first, offset, s->lanes, s->lanes);
    const weft_ir *b = weft_ir_load_at(&s->builder, memory, second, offset, s->lanes, s->lanes);
    return weft_ir_shuffle(&s->builder, a, b, pattern);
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
    const weft_index *lanes = weft_index_axis(s->pool, WEFT_LANE_POSITION, s->lanes);
    if (!s->target->is_gpu && memory->is_dense && offset->lanes == 1 &&
        steps == weft_index_affine(s->pool, lanes, 2, 0))
        return load_alternate(s, memory, first, offset);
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
