/* Software prefetch on a CPU. A loop with much arithmetic holds too few loads in flight to keep
 * memory busy, and one that passes over a row several times would leave it idle in between.
 * Lines come only as far as the second cache: in the first, streams that lie a power of two apart
 * would push each other out before they were used. */
#include "schedule/cpu.h"

enum {
    AHEAD_BYTES = 4096,
    CACHED_BYTES = 4 << 20, /* a smaller span is likely to be near already */
    WIDEST_STEP_BYTES = 32, /* between the lanes of a stream, as with complex numbers or pixels */
    LONGEST_ROW_BYTES = 1 << 15,
};

weft_values weft_cpu_large_loads(weft_scheduler *s, weft_values roots)
{
    weft_values values = weft_values_in_order(s->arena, roots.count, roots.items), loads = {0};
    uint64_t bound = weft_bound_variables(s);
    WEFT_EACH (each, values) {
        const weft_ir *load = *each;
        if (load->kind == WEFT_IR_LOAD && !(load->variables & ~bound) &&
            weft_is_in_lanes(s, load) &&
            (load->index->high - load->index->low + 1) * weft_types[load->type].size >=
                CACHED_BYTES)
            WEFT_PUSH(s->arena, loads, load);
    }
    return loads;
}

void weft_cpu_prefetch_run(weft_scheduler *s, const weft_memory *memory, const weft_index *first,
                           int64_t count)
{
    for (int64_t offset = 0; offset < count;
         offset += WEFT_LINE_BYTES / weft_types[memory->type].size)
        weft_build_statement(
            &s->builder,
            (weft_statement){WEFT_STATEMENT_PREFETCH, .memory = memory, .is_distant = true,
                             .index = weft_index_affine(s->pool, first, 1, offset)});
}

/* The elements from one lane of a load to the next, or 0 if they are too far apart for a stream. */
static int64_t step_of(const weft_scheduler *s, const weft_ir *load)
{
    int64_t step = weft_index_coefficient(load->index, s->lane_position);
    return weft_magnitude(step) * weft_types[load->type].size <= WIDEST_STEP_BYTES ? step : 0;
}

/* Adds a load to `streams` unless one there reads the same buffer at a nearby constant offset. */
static void add_stream(weft_scheduler *s, weft_values *streams, const weft_ir *load)
{
    WEFT_EACH (other, *streams) {
        const weft_index *gap = weft_index_add_scaled(s->pool, load->index, -1, (*other)->index);
        if ((*other)->memory == load->memory && weft_index_is_constant(gap)) {
            *other = gap->constant > 0 ? load : *other;
            return;
        }
    }
    WEFT_PUSH(s->arena, *streams, load);
}

static weft_values find_streams(weft_scheduler *s, weft_values roots)
{
    weft_values loads = weft_cpu_large_loads(s, roots), streams = {0};
    WEFT_EACH (load, loads)
        if (streams.count <= WEFT_MAX_STREAMS && step_of(s, *load))
            add_stream(s, &streams, *load);
    streams.count = streams.count > WEFT_MAX_STREAMS ? 0 : streams.count;
    return streams;
}

void weft_cpu_prefetch(weft_scheduler *s, weft_values roots, bool is_row_pass)
{
    if (s->lane_position < 0 || s->lane_count < s->lanes || s->lanes == 1)
        return;
    const weft_loops *rows = &s->nest->loops;
    weft_values streams = find_streams(s, roots);
    WEFT_EACH (each, streams) {
        const weft_ir *load = *each;
        int size = weft_types[load->type].size;
        int64_t step = step_of(s, load), ahead = AHEAD_BYTES / size;
        if (is_row_pass && rows->count) {
            int64_t row =
                weft_index_coefficient(load->index, (int)rows->items[rows->count - 1].position);
            if (row * size <= LONGEST_ROW_BYTES)
                ahead = weft_greatest(ahead, row);
        }
        const weft_index *first = weft_first_lane(s, weft_bound(s, load->index));
        weft_cpu_prefetch_run(s, load->memory,
                              weft_index_affine(s->pool, first, 1, step < 0 ? -ahead : ahead),
                              s->lanes * weft_magnitude(step));
    }
}

void weft_cpu_prefetch_across(weft_scheduler *s, weft_values roots, int position, int turns)
{
    weft_values streams = find_streams(s, roots);
    WEFT_EACH (load, streams) {
        const weft_index *first = weft_first_lane(s, weft_bound(s, (*load)->index));
        int64_t ahead = turns * weft_index_coefficient((*load)->index, position);
        if (ahead)
            weft_cpu_prefetch_run(s, (*load)->memory, weft_index_affine(s->pool, first, 1, ahead),
                                  s->lane_count * weft_magnitude(step_of(s, *load)));
    }
}
