/* Streaming stores on a CPU. Stores that miss the cache anyway should not read each line first. But
 * a line that goes out in part costs many times more, and few can be held open until they are
 * whole. So stores that would straddle lines, or open many, go through a stage on the stack. */
#include <stdlib.h>

#include "schedule/cpu.h"

enum {
    STREAMED_BYTES = 4 << 20, /* an output goes past the cache only if it alone is this large */
    SHORTEST_STAGE = 1 << 11, /* bytes, for its ends not to matter */
    USUAL_STAGE = 1 << 12,
    LONGEST_STAGE = 1 << 15,
    MOST_STAGES = 4,
};

/* Vector operations for each byte, above which memory is not what a kernel waits for. */
static const double light_work = 0.35;

static bool is_large_output(const weft_scheduler *s, const weft_memory *memory)
{
    return s->stream_bytes && memory->space == WEFT_SPACE_BUFFER && !memory->may_alias &&
           (memory->end - memory->begin) * weft_types[memory->type].size >= STREAMED_BYTES;
}

bool weft_can_stream(const weft_scheduler *s, const weft_memory *memory, const weft_index *first)
{
    return is_large_output(s, memory) && memory->alignment >= WEFT_LINE_BYTES &&
           s->lanes * weft_types[memory->type].size >= s->stream_bytes &&
           weft_alignment_at(memory, first) >= s->stream_bytes;
}

void weft_cpu_choose_streaming(weft_scheduler *s, const weft_loop *along)
{
    if (!s->target->has_streaming_stores || s->lanes == 1 ||
        s->launch->bytes < (double)s->target->cache_bytes)
        return;
    int streams = 0;
    WEFT_EACH (store, s->nest->stores)
        streams += along && weft_index_slope(store->index, (int)along->position) <= 1;
    s->stream_bytes = streams > WEFT_MAX_STREAMS ? WEFT_LINE_BYTES : s->target->vector_bytes;
}

/* Where a store's row starts, if it runs straight along the loop and cannot stream as it is. */
static const weft_index *unstreamed_row(weft_scheduler *s, const weft_store *store,
                                        const weft_loop *along)
{
    const weft_index *x = weft_index_axis(s->pool, (int)along->position, along->extent);
    const weft_index *row = weft_index_add_scaled(s->pool, store->index, -1, x);
    return is_large_output(s, store->memory) && !(row->variables & x->variables) &&
                   !weft_can_stream(s, store->memory, row)
               ? row
               : NULL;
}

static bool is_light(const weft_scheduler *s)
{
    return s->launch->work / s->lanes < light_work * s->launch->bytes;
}

int64_t weft_cpu_stage_length(weft_scheduler *s, const weft_loop *along)
{
    WEFT_EACH (store, s->nest->stores) {
        int size = weft_types[store->memory->type].size;
        if (is_light(s) && along->extent * size > LONGEST_STAGE / 2 &&
            unstreamed_row(s, store, along))
            return USUAL_STAGE / size;
    }
    return 0;
}

static int compare_stores(const void *left, const void *right)
{
    const weft_store *a = left, *b = right;
    int64_t gap = a->index->constant - b->index->constant;
    return a->memory != b->memory ? a->memory->slot - b->memory->slot : (gap > 0) - (gap < 0);
}

/* Stages one output's stores, if they write one run of it in the course of the loop. */
static weft_statement stage_output(weft_scheduler *s, weft_stores stores, const weft_loop *along)
{
    const weft_store first = stores.items[0];
    const weft_index *row = unstreamed_row(s, &stores.items[stores.count - 1], along);
    int64_t length = weft_least(weft_loop_length(along), along->extent);
    int64_t bytes = stores.count * length * weft_types[first.memory->type].size;
    bool pays = stores.count > WEFT_MAX_STREAMS || (is_light(s) && bytes >= SHORTEST_STAGE);
    if (!row || !pays || bytes > LONGEST_STAGE || (stores.count > 1 && length < along->extent))
        return (weft_statement){0};
    WEFT_EACH (store, stores)
        if (store->index !=
            weft_index_affine(s->pool, first.index, 1, (store - stores.items) * length))
            return (weft_statement){0};

    weft_memory *room = WEFT_ALLOCATE(s->arena, weft_memory, 1);
    *room = (weft_memory){WEFT_SPACE_PRIVATE, first.memory->type, "staged",
                          .end = stores.count * length, .alignment = WEFT_LINE_BYTES};
    weft_build_statement(&s->builder, (weft_statement){WEFT_STATEMENT_DECLARE, .memory = room});
    const weft_index *x = weft_index_axis(s->pool, (int)along->position, along->extent);
    WEFT_EACH (store, stores) {
        store->memory = room;
        store->index = weft_index_affine(s->pool, weft_index_modulo(s->pool, x, length), 1,
                                         (store - stores.items) * length);
    }
    int64_t others = room->end - length;
    const weft_index *start = weft_index_add(s->pool, weft_bound(s, row), along->begin);
    const weft_index *turns = weft_index_add_scaled(s->pool, along->end, -1, along->begin);
    return (weft_statement){WEFT_STATEMENT_STREAM, .memory = first.memory, .source = room,
                            .index = weft_index_affine(s->pool, start, 1, -others),
                            .end = weft_index_affine(s->pool, turns, 1, others)};
}

weft_flushes weft_cpu_stage(weft_scheduler *s, weft_stores *stores, const weft_loop *along)
{
    weft_flushes stages = {0};
    if (!s->stream_bytes || !stores->count)
        return stages;
    weft_store *sorted = WEFT_DUPLICATE(s->arena, weft_store, stores->items, stores->count);
    qsort(sorted, (size_t)stores->count, sizeof *sorted, compare_stores);
    for (int first = 0, end; first < stores->count && stages.count < MOST_STAGES; first = end) {
        for (end = first; end < stores->count && sorted[end].memory == sorted[first].memory;)
            end++;
        weft_statement stage =
            stage_output(s, (weft_stores){sorted + first, end - first, 0}, along);
        if (stage.source)
            WEFT_PUSH(s->arena, stages, stage);
    }
    if (stages.count)
        *stores = (weft_stores){sorted, stores->count, stores->count};
    s->has_streamed |= stages.count;
    return stages;
}
