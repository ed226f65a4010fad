/* Software prefetch on a CPU. A loop with much arithmetic holds too few loads in flight to keep
 * memory busy, and one that passes over a row several times would leave it idle in between. */
#include "schedule/cpu.h"

enum {
    LINE_BYTES = 64,
    SHORT_ROW_PACKETS = 8,
    AHEAD_BYTES = 4096,
    CACHED_BYTES = 4 << 20, /* a smaller buffer is likely to be near already */
    MAX_STREAMS = 8,        /* with more, only short rows are prefetched */
    LONGEST_ROW_BYTES = 1 << 15,
};

static bool is_large(const weft_ir *load)
{
    return (load->memory->end - load->memory->begin) * weft_types[load->type].size >= CACHED_BYTES;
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
    weft_values values = weft_values_in_order(s->arena, roots.count, roots.items), streams = {0};
    uint64_t bound = weft_bound_variables(s);
    WEFT_EACH (each, values) {
        const weft_ir *load = *each;
        if (load->kind != WEFT_IR_LOAD || load->variables & ~bound || streams.count > MAX_STREAMS)
            continue;
        if (is_large(load) && weft_index_coefficient(load->index, s->lane_position) == 1)
            add_stream(s, &streams, load);
    }
    streams.count = streams.count > MAX_STREAMS ? 0 : streams.count;
    return streams;
}

void weft_cpu_prefetch(weft_scheduler *s, weft_values roots, bool is_row_pass)
{
    if (s->lane_position < 0 || s->lane_count < s->lanes || s->lanes == 1 || s->ahead.count)
        return;
    const weft_loops *rows = &s->nest->loops;
    weft_values streams = find_streams(s, roots);
    WEFT_EACH (each, streams) {
        const weft_ir *load = *each;
        int size = weft_types[load->type].size;
        int64_t ahead = AHEAD_BYTES / size;
        if (is_row_pass && rows->count) {
            int64_t row =
                weft_index_coefficient(load->index, (int)rows->items[rows->count - 1].position);
            if (row * size <= LONGEST_ROW_BYTES)
                ahead = weft_greatest(ahead, row);
        }
        const weft_index *first = weft_first_lane(s, weft_bound(s, load->index));
        for (int offset = 0; offset < s->lanes; offset += LINE_BYTES / size)
            weft_build_statement(
                &s->builder,
                (weft_statement){WEFT_STATEMENT_PREFETCH, .memory = load->memory,
                                 .index = weft_index_affine(s->pool, first, 1, ahead + offset)});
    }
}

/* The index without its terms in some variables. */
static const weft_index *without(weft_pool *pool, const weft_index *index, uint64_t variables)
{
    const weft_index *rest = index;
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++)
        if (term->atom->variables & variables)
            rest = weft_index_add_scaled(pool, rest, -term->coefficient,
                                         weft_index_of_atom(pool, term->atom));
    return rest;
}

void weft_cpu_prefetch_rows(weft_scheduler *s, const weft_loops *loops)
{
    if (loops->count < 2 || loops->items[loops->count - 1].extent > SHORT_ROW_PACKETS * s->lanes)
        return;
    int row = (int)loops->items[loops->count - 2].position;
    uint64_t near = weft_bit(row) | weft_bit((int)loops->items[loops->count - 1].position);
    weft_values values = weft_stores_values(s->arena, s->nest->stores), loads = {0};
    weft_map seen = {0};
    WEFT_EACH (each, values) {
        const weft_ir *load = *each;
        if (load->kind != WEFT_IR_LOAD || load->count || !is_large(load))
            continue;
        const void *key[] = {load->memory, without(s->pool, load->index, near)};
        void **place = weft_map_at(s->arena, &seen, key, sizeof key);
        if (!*place)
            WEFT_PUSH(s->arena, loads, load);
        *place = s;
    }
    if (loads.count <= MAX_STREAMS)
        return;
    WEFT_EACH (load, loads)
        weft_map_put(s->arena, &s->ahead, *load,
                     weft_index_constant(s->pool, (int64_t)weft_index_slope((*load)->index, row)));
}
