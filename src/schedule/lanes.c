/* Indices, loads and stores that differ from lane to lane.
 *
 * Lanes whose indices differ by constants are served by a few whole packets and shuffles. That one
 * rule covers reversed, interleaved, repeated, wrapped and clamped access. The rest is gathered. */
#include <stdlib.h>

#include "schedule/transpose.h"

/* Up to these lanes, and packets between them, a square of packets costs less than a gather. */
enum { TURNED_LANES = 8, TURNED_PACKETS = 4 };

/* One lane of a vector, or a scalar, and the element that it stands for: base + offset. */
typedef struct element {
    const weft_ir *vector;
    int lane, group;
    const weft_memory *memory;
    const weft_index *base;
    int64_t offset;
} element;

static bool has_lanes(const weft_index *index)
{
    return index->variables & weft_bit(WEFT_LANE_POSITION);
}

static bool is_consecutive(const weft_index *index)
{
    return !(weft_index_nonlinear(index) & weft_bit(WEFT_LANE_POSITION)) &&
           weft_index_coefficient(index, WEFT_LANE_POSITION) == 1;
}

static const weft_index *at_lane(weft_scheduler *s, const weft_index *index, int lane)
{
    const weft_index *values[WEFT_MAX_VARIABLES] = {
        [WEFT_LANE_POSITION] = weft_index_constant(s->pool, weft_least(lane, s->lane_count - 1))};
    return weft_index_substitute(s->pool, index, values);
}

static element element_at(weft_scheduler *s, const weft_memory *memory, const weft_index *index,
                          int lane)
{
    index = at_lane(s, index, lane);
    return (element){.memory = memory,
                     .base = weft_index_affine(s->pool, index, 1, -index->constant),
                     .offset = index->constant};
}

int weft_alignment_at(const weft_memory *memory, const weft_index *index)
{
    int64_t multiple = weft_gcd(weft_index_multiple(index), memory->alignment);
    return (int)weft_gcd(multiple * weft_types[memory->type].size, memory->alignment);
}

/* A GPU moves only whole packets, and only where they are aligned. */
bool weft_can_move(const weft_scheduler *s, const weft_memory *memory, const weft_index *first,
                   int count)
{
    int bytes = (int)weft_least(s->target->vector_bytes, s->lanes * weft_types[memory->type].size);
    return !s->target->is_gpu ||
           (count == s->lanes && bytes && weft_alignment_at(memory, first) >= bytes);
}

static bool fits_32_bits(const weft_index *index)
{
    bool fits = index->low > INT32_MIN && index->high < INT32_MAX;
    for (const weft_term *term = index->terms; term < index->terms + index->count; term++)
        fits &= !term->atom->inner ||
                (term->atom->divisor < INT32_MAX && fits_32_bits(term->atom->inner));
    return fits;
}

/* The terms that differ between lanes. */
static const weft_index *lane_terms(weft_scheduler *s, const weft_index *index)
{
    return weft_index_terms_with(s->pool, index, weft_bit(WEFT_LANE_POSITION));
}

static const weft_ir *compute_index(weft_scheduler *s, weft_type type, const weft_index *index);

/* Lanes past the last element repeat it, so that they too name valid memory. */
static const weft_ir *compute_atom(weft_scheduler *s, weft_type type, const weft_atom *atom)
{
    if (!atom->inner) {
        const weft_ir *iota = weft_ir_iota(&s->builder, type, s->lanes);
        return atom->high + 1 < s->lanes
                   ? weft_ir_with_integer(&s->builder, WEFT_OP_MIN, iota, atom->high)
                   : iota;
    }
    return weft_ir_atom(&s->builder, atom, compute_index(s, type, atom->inner));
}

static const weft_ir *compute_index(weft_scheduler *s, weft_type type, const weft_index *index)
{
    const weft_index *varying = lane_terms(s, index);
    const weft_ir *sum =
        weft_ir_index(&s->builder, type, weft_index_add_scaled(s->pool, index, -1, varying));
    for (const weft_term *term = varying->terms; term < varying->terms + varying->count; term++) {
        const weft_ir *atom = compute_atom(s, type, term->atom);
        sum =
            weft_ir_binary(&s->builder, WEFT_OP_ADD, sum,
                           weft_ir_with_integer(&s->builder, WEFT_OP_MUL, atom, term->coefficient));
    }
    return sum;
}

const weft_ir *weft_index_in_lanes(weft_scheduler *s, weft_type type, const weft_index *index)
{
    if (!has_lanes(index))
        return weft_ir_index(&s->builder, type, index);
    if (!s->target->is_gpu)
        return weft_ir_cast(
            &s->builder, compute_index(s, fits_32_bits(index) ? WEFT_I32 : WEFT_I64, index), type);
    const weft_ir *scalars[WEFT_MAX_LANES];
    for (int lane = 0; lane < s->lanes; lane++)
        scalars[lane] = weft_ir_index(&s->builder, type, at_lane(s, index, lane));
    return weft_ir_pack(&s->builder, s->lanes, scalars);
}

/* A vector whose first `count` lanes are the given elements. */
static const weft_ir *assemble(weft_scheduler *s, const element *elements, int count)
{
    weft_builder *builder = &s->builder;
    if (s->target->is_gpu) {
        const weft_ir *scalars[WEFT_MAX_LANES];
        for (int k = 0; k < s->lanes; k++) {
            const element *e = &elements[weft_least(k, count - 1)];
            scalars[k] = weft_ir_lane(builder, e->vector, e->lane);
        }
        return weft_ir_pack(builder, s->lanes, scalars);
    }
    const weft_ir *first = elements[0].vector, *made = weft_ir_broadcast(builder, first, s->lanes);
    uint8_t pattern[WEFT_MAX_LANES];
    uint64_t placed = 0;
    for (int k = 0; k < s->lanes; k++) {
        bool from_first = k < count && elements[k].vector == first;
        pattern[k] = (uint8_t)(from_first ? elements[k].lane : k);
        placed |= from_first || k >= count ? weft_bit(k) : 0;
    }
    for (int next = 0; next < count; next++) {
        if (placed & weft_bit(next))
            continue;
        const weft_ir *source = elements[next].vector;
        for (int k = next; k < count; k++) {
            if (elements[k].vector == source) {
                pattern[k] = (uint8_t)(s->lanes + elements[k].lane);
                placed |= weft_bit(k);
            }
        }
        made =
            weft_ir_shuffle(builder, made, weft_ir_broadcast(builder, source, s->lanes), pattern);
        for (int k = 0; k < s->lanes; k++)
            pattern[k] = (uint8_t)k;
    }
    return weft_ir_shuffle(builder, made, made, pattern);
}

/* Loads the packet that holds `lowest`, and gives it to every waiting element that it holds. It
 * starts at a multiple of the lanes where that may be read, so that neighbouring loads share it. */
static void serve_from_packet(weft_scheduler *s, element *elements, const element *lowest)
{
    const weft_memory *memory = lowest->memory;
    const weft_index *base = lowest->base;
    int64_t start = weft_floor_divide(lowest->offset, s->lanes) * s->lanes, end = start + s->lanes;
    if (!memory->is_dense || base->low + start < memory->begin || base->high + end > memory->end) {
        start = end = lowest->offset;
        for (const element *e = elements; e < elements + s->lane_count; e++)
            if (e->base == base && e->offset < start + s->lanes)
                end = weft_greatest(end, e->offset + 1);
    }
    const weft_index *first = weft_index_affine(s->pool, base, 1, start);
    int count = (int)(end - start), lanes = s->lanes;
    if (!weft_can_move(s, memory, first, count) || count == 1) {
        first = weft_index_affine(s->pool, base, 1, start = lowest->offset);
        count = lanes = 1;
    }
    const weft_ir *packet = weft_ir_load_lanes(&s->builder, memory, first, lanes, count);
    for (element *e = elements; e < elements + s->lane_count; e++) {
        if (!e->vector && e->base == base && e->offset >= start && e->offset < start + count) {
            e->vector = packet;
            e->lane = (int)(e->offset - start);
        }
    }
}

/* One column of short rows, from a packet of each. The other columns share the work. Returns NULL
 * where that would not pay, or would read outside the buffer. */
static const weft_ir *load_column(weft_scheduler *s, const weft_memory *memory,
                                  const weft_index *index)
{
    int64_t stride = weft_index_coefficient(index, WEFT_LANE_POSITION);
    if (s->target->is_gpu || !memory->is_dense || s->lanes > TURNED_LANES || stride < s->lanes ||
        stride > TURNED_PACKETS * s->lanes ||
        s->lanes * weft_types[memory->type].size > s->target->vector_bytes ||
        weft_index_nonlinear(index) & weft_bit(WEFT_LANE_POSITION))
        return NULL;
    int64_t column = index->constant - weft_floor_divide(index->constant, s->lanes) * s->lanes;
    column = weft_greatest(column, index->high + s->lanes - memory->end);
    if (column >= s->lanes || index->low - column < memory->begin)
        return NULL;
    const weft_ir *packets[TURNED_LANES];
    for (int lane = 0; lane < s->lanes; lane++)
        packets[lane] = weft_ir_load_lanes(
            &s->builder, memory, weft_index_affine(s->pool, at_lane(s, index, lane), 1, -column),
            s->lanes, s->lanes);
    weft_turn_square(s, packets);
    return packets[column];
}

/* One column of rows whose length is a power of two, and no more than a packet. Each round keeps
 * the even or the odd lanes of two packets, and the other columns share the early rounds. */
static const weft_ir *load_unzipped(weft_scheduler *s, const weft_memory *memory,
                                    const weft_index *index)
{
    int64_t stride = weft_index_coefficient(index, WEFT_LANE_POSITION);
    if (s->target->is_gpu || !memory->is_dense || s->lane_count < s->lanes || stride < 4 ||
        stride > s->lanes || stride & (stride - 1) ||
        s->lanes * weft_types[memory->type].size > s->target->vector_bytes ||
        weft_index_nonlinear(index) & weft_bit(WEFT_LANE_POSITION))
        return NULL;
    int64_t column = index->constant & (stride - 1);
    if (index->low - column < memory->begin || index->high - column + stride > memory->end)
        return NULL;
    const weft_ir *packets[WEFT_MAX_LANES];
    for (int k = 0; k < stride; k++)
        packets[k] = weft_ir_load_lanes(
            &s->builder, memory,
            weft_index_affine(s->pool, weft_first_lane(s, index), 1, k * s->lanes - column),
            s->lanes, s->lanes);
    for (int64_t left = stride / 2; left; left /= 2, column /= 2) {
        uint8_t pattern[WEFT_MAX_LANES];
        for (int lane = 0; lane < s->lanes; lane++)
            pattern[lane] = (uint8_t)(2 * lane + column % 2);
        for (int k = 0; k < left; k++)
            packets[k] = weft_ir_shuffle(&s->builder, packets[2 * k], packets[2 * k + 1], pattern);
    }
    return packets[0];
}

const weft_ir *weft_load_in_lanes(weft_scheduler *s, const weft_memory *memory,
                                  const weft_index *index)
{
    if (!has_lanes(index))
        return weft_ir_load(&s->builder, memory, index);
    if (is_consecutive(index) && weft_can_move(s, memory, weft_first_lane(s, index), s->lane_count))
        return weft_ir_load_lanes(&s->builder, memory, weft_first_lane(s, index), s->lanes,
                                  s->lane_count);
    const weft_ir *column = load_column(s, memory, index) ?: load_unzipped(s, memory, index);
    if (column)
        return column;
    element elements[WEFT_MAX_LANES] = {0};
    for (int lane = 0; lane < s->lane_count; lane++)
        elements[lane] = element_at(s, memory, index, lane);
    bool is_scattered = weft_index_slope(index, WEFT_LANE_POSITION) >= s->lanes;
    for (int packets = 0;; packets++) {
        element *lowest = NULL;
        for (element *e = elements; e < elements + s->lane_count; e++)
            if (!e->vector && (!lowest || (e->base == lowest->base && e->offset < lowest->offset)))
                lowest = e;
        if (!lowest)
            return assemble(s, elements, s->lane_count);
        if (s->target->is_gpu && is_scattered)
            lowest->vector = weft_ir_load(
                &s->builder, memory, weft_index_affine(s->pool, lowest->base, 1, lowest->offset));
        else if (s->target->is_gpu || (!is_scattered && packets <= s->lanes / 2))
            serve_from_packet(s, elements, lowest);
        else
            break;
    }
    const weft_index *varying = lane_terms(s, index);
    return weft_vector_gather(
        s, memory, weft_index_add_scaled(s->pool, index, -1, varying),
        compute_index(s, fits_32_bits(varying) ? WEFT_I32 : WEFT_I64, varying));
}

static void store_packet(weft_scheduler *s, const weft_memory *memory, const weft_index *first,
                         const weft_ir *value, int count)
{
    bool streams = count == s->lanes && weft_can_stream(s, memory, first);
    s->has_streamed |= streams;
    weft_build_statement(&s->builder, (weft_statement){WEFT_STATEMENT_STORE, value, memory, first,
                                                       .count = count, .streams = streams});
}

static int compare_elements(const void *left, const void *right)
{
    const element *a = left, *b = right;
    return a->group != b->group ? a->group - b->group
                                : (a->offset > b->offset) - (a->offset < b->offset);
}

/* Stores runs of neighbouring elements as packets, whichever vectors they come from. */
static void store_elements(weft_scheduler *s, element *elements, int count)
{
    weft_map groups = {0};
    for (element *e = elements; e < elements + count; e++) {
        const void *key[] = {e->memory, e->base};
        element **first = (element **)weft_map_at(s->arena, &groups, key, sizeof key);
        *first = *first ? *first : e;
        e->group = (int)(*first - elements);
    }
    qsort(elements, (size_t)count, sizeof *elements, compare_elements);
    for (const element *e = elements; e < elements + count;) {
        int run = 1;
        while (run < s->lanes && e + run < elements + count && e[run].group == e->group &&
               e[run].offset == e->offset + run)
            run++;
        const weft_index *first = weft_index_affine(s->pool, e->base, 1, e->offset);
        run = weft_can_move(s, e->memory, first, run) ? run : 1;
        store_packet(s, e->memory, first,
                     run > 1 ? assemble(s, e, run) : weft_ir_lane(&s->builder, e->vector, e->lane),
                     run);
        e += run;
    }
}

void weft_store_in_lanes(weft_scheduler *s, weft_stores stores)
{
    weft_values values = weft_stores_roots(s->arena, stores);
    weft_hoist(s, values);
    WEFT_EACH (value, values)
        *value = weft_instance(s, *value);
    weft_store_values(s, stores, values.items);
}

void weft_store_values(weft_scheduler *s, weft_stores stores, const weft_ir *const *values)
{
    WEFT_LIST(element) elements = {0};
    WEFT_EACH (store, stores) {
        const weft_ir *value = values[store - stores.items];
        const weft_index *index = weft_bound(s, store->index);
        if (!has_lanes(index)) {
            store_packet(s, store->memory, index, weft_ir_lane(&s->builder, value, 0), 1);
        } else if (is_consecutive(index) &&
                   weft_can_move(s, store->memory, weft_first_lane(s, index), s->lane_count)) {
            store_packet(s, store->memory, weft_first_lane(s, index),
                         weft_ir_broadcast(&s->builder, value, s->lanes), s->lane_count);
        } else {
            for (int lane = 0; lane < s->lane_count; lane++) {
                element e = element_at(s, store->memory, index, lane);
                e.vector = value;
                e.lane = lane;
                WEFT_PUSH(s->arena, elements, e);
            }
        }
    }
    if (elements.count)
        store_elements(s, elements.items, elements.count);
}
