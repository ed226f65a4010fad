/* Guards narrow each index to its loop, and the schedules' own machinery does the rest. */
#include "schedule/epilogue.h"

#include "schedule/scheduler.h"

/* The guard's variable stands for the index from here on, so it is computed once. */
static const weft_index *narrow(weft_builder *builder, const weft_index *index, int64_t low,
                                int64_t high)
{
    if (weft_index_is_constant(index))
        return index;
    return weft_build_guard(builder, index, weft_greatest(low, index->low),
                            weft_least(high, index->high));
}

static void close_guards(weft_builder *builder, const weft_block *outer)
{
    while (builder->block != outer)
        weft_build_end(builder);
}

/* For the packets from `first` up to `past`, which hold `count` elements each. */
static void store_packets(weft_scheduler *s, const weft_index *packet, int64_t first, int64_t past,
                          int count, const weft_ir *const *arguments)
{
    if (weft_greatest(first, packet->low) >= weft_least(past, packet->high + 1))
        return;
    const weft_block *outer = s->builder.block;
    const weft_loops *loops = &s->nest->loops;
    packet = narrow(&s->builder, packet, first, past - 1);
    weft_bind_variable(s, (int)loops->items[loops->count - 1].position,
                       weft_index_affine(s->pool, packet, s->lanes, 0), count);
    s->instances = (weft_map){0};
    weft_values values = weft_nest_values(s->arena, s->nest);
    WEFT_EACH (value, values)
        if ((*value)->kind == WEFT_IR_PARAMETER)
            weft_record_instance(s, *value, arguments[(*value)->number]);
    weft_store_in_lanes(s, s->nest->stores);
    close_guards(&s->builder, outer);
}

void weft_schedule_epilogue(weft_builder *builder, const weft_target *target, const weft_nest *nest,
                            const weft_index *const *at, const weft_ir *const *arguments)
{
    weft_scheduler s = {*builder,
                        builder->arena,
                        builder->pool,
                        target,
                        nest,
                        .lanes = arguments[0]->lanes,
                        .lane_position = -1};
    const weft_loop *loop = nest->loops.items;
    for (; loop < nest->loops.items + nest->loops.count - 1; loop++, at++)
        weft_bind_variable(&s, (int)loop->position, narrow(&s.builder, *at, 0, loop->extent - 1),
                           0);
    const weft_index *packet = weft_index_divide(s.pool, *at, s.lanes);
    int64_t whole = loop->extent / s.lanes;
    store_packets(&s, packet, 0, whole, s.lanes, arguments);
    store_packets(&s, packet, whole, weft_ceil_divide(loop->extent, s.lanes),
                  (int)(loop->extent % s.lanes), arguments);
    close_guards(&s.builder, builder->block);
    *builder = s.builder;
}
