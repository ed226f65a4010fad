/* Instances of a call. A function may fail or loop on any data, so it sees only real points. */
#include "schedule/scheduler.h"

static void take_results(weft_scheduler *s, const weft_ir *call, const weft_ir *const *operands,
                         const weft_ir **results)
{
    const weft_ir *made = weft_ir_call(&s->builder, call->callee, call->count, operands);
    for (int k = 0; k < call->callee->output_total; k++)
        results[k] = weft_ir_result(&s->builder, made, k);
}

/* Lanes with no element repeat the first. */
static void call_in_vectors(weft_scheduler *s, const weft_ir *call, const weft_ir **operands,
                            const weft_ir **results)
{
    uint8_t pattern[WEFT_MAX_LANES] = {0};
    for (int lane = 0; lane < s->lane_count; lane++)
        pattern[lane] = (uint8_t)lane;
    for (int k = 0; k < call->callee->input_total; k++)
        operands[k] = operands[k]->lanes > 1
                          ? weft_ir_shuffle(&s->builder, operands[k], operands[k], pattern)
                          : weft_ir_broadcast(&s->builder, operands[k], s->lanes);
    take_results(s, call, operands, results);
}

static void call_lane_by_lane(weft_scheduler *s, const weft_ir *call, const weft_ir **operands,
                              const weft_ir **results)
{
    int count = call->callee->output_total;
    const weft_ir **scalars = WEFT_ALLOCATE(s->arena, const weft_ir *, call->count);
    const weft_ir **all = WEFT_ALLOCATE(s->arena, const weft_ir *, (size_t)s->lanes *count);
    for (int64_t lane = 0; lane < s->lane_count; lane++) {
        for (int k = 0; k < call->count; k++)
            scalars[k] = weft_ir_lane(&s->builder, operands[k], (int)lane);
        take_results(s, call, scalars, all + lane * count);
    }
    for (int k = 0; k < count; k++) {
        const weft_ir *packet[WEFT_MAX_LANES];
        for (int lane = 0; lane < s->lanes; lane++)
            packet[lane] = all[(lane < s->lane_count ? lane : 0) * count + k];
        results[k] = weft_ir_pack(&s->builder, s->lanes, packet);
    }
}

const weft_ir *const *weft_call_in_lanes(weft_scheduler *s, const weft_ir *call)
{
    const weft_ir **operands = WEFT_ALLOCATE(s->arena, const weft_ir *, call->count);
    const weft_ir **results = WEFT_ALLOCATE(s->arena, const weft_ir *, call->callee->output_total);
    bool has_lanes = false;
    for (int k = 0; k < call->count; k++) {
        operands[k] = weft_instance(s, call->operands[k]);
        has_lanes |= operands[k]->lanes > 1;
    }
    if (!has_lanes)
        take_results(s, call, operands, results);
    else
        (s->target->is_gpu ? call_lane_by_lane : call_in_vectors)(s, call, operands, results);
    return results;
}
