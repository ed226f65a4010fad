/* Software prefetch for many loads over short rows, as on a lattice, which make no stream that the
 * hardware can follow. Each packet asks for its share of a later row, in the order of memory. */
#include <stdlib.h>

#include "schedule/cpu.h"

enum {
    SHORT_ROW = 128,      /* elements */
    NEAREST = 1 << 12,    /* bytes, to the row that is asked for */
    FARTHEST = 1 << 17,   /* bytes, to the next row */
    ROWS_KEPT = 2,        /* a load finds in the cache what another read this many rows before */
    FEWEST_TO_SPREAD = 16 /* prefetches in a block, which would otherwise fill the queue */
};

/* One load's elements along the lanes' loop. */
typedef struct row {
    const weft_memory *memory;
    const weft_index *first;
    int64_t sample, step; /* `first` at a point away from the edges, and how far it moves next */
} row;

typedef WEFT_LIST(row) rows;

typedef struct point {
    weft_pool *pool;
    int moved; /* the position of a variable that is one further on, or -1 */
} point;

static const weft_index *value_at(void *data, const weft_atom *variable)
{
    const point *p = data;
    return weft_index_constant(p->pool, (2 * variable->low + variable->high) / 3 +
                                            (variable->position == p->moved));
}

static int64_t sample(weft_pool *pool, const weft_index *index, int moved)
{
    return weft_index_rewrite(pool, index, value_at, &(point){pool, moved})->constant;
}

/* The next row is along the variable that moves the load least. */
static row row_of(weft_scheduler *s, const weft_ir *load)
{
    const weft_index *along =
        weft_index_terms_with(s->pool, load->index, weft_bit(s->lane_position));
    row r = {load->memory, .first = weft_index_add_scaled(s->pool, load->index, -1, along)};
    r.sample = sample(s->pool, r.first, -1);
    for (uint64_t rest = r.first->variables; rest; rest &= rest - 1) {
        int64_t step = sample(s->pool, r.first, __builtin_ctzll(rest)) - r.sample;
        if (step > 0 && (!r.step || step < r.step))
            r.step = step;
    }
    return r;
}

static int compare_rows(const void *left, const void *right)
{
    const row *a = left, *b = right;
    return a->memory != b->memory ? a->memory->slot - b->memory->slot
                                  : (a->sample > b->sample) - (a->sample < b->sample);
}

static void **place_of(weft_scheduler *s, weft_map *map, const row *r, int further)
{
    const int64_t key[] = {r->memory->slot, r->sample + further * r->step};
    return weft_map_at(s->arena, map, key, sizeof key);
}

/* In the order of memory, and without those that follow just behind another. */
static rows find_leading_rows(weft_scheduler *s, weft_values roots)
{
    weft_values loads = weft_cpu_large_loads(s, roots);
    rows all = {0}, leading = {0};
    weft_map seen = {0};
    WEFT_EACH (load, loads) {
        row r = row_of(s, *load);
        void **place = place_of(s, &seen, &r, 0);
        if (!*place && r.step && r.step * weft_types[r.memory->type].size <= FARTHEST &&
            weft_index_slope((*load)->index, s->lane_position) <= 1)
            WEFT_PUSH(s->arena, all, r);
        *place = s;
    }
    WEFT_EACH (r, all) {
        bool follows = false;
        for (int further = 1; further <= ROWS_KEPT; further++)
            follows |= *place_of(s, &seen, r, further) != NULL;
        if (!follows)
            WEFT_PUSH(s->arena, leading, *r);
    }
    if (leading.count)
        qsort(leading.items, (size_t)leading.count, sizeof(row), compare_rows);
    return leading;
}

static bool adjoins(weft_scheduler *s, const row *r, int64_t extent)
{
    return r[1].memory == r->memory && r[1].sample - r->sample < 2 * extent &&
           weft_index_is_constant(weft_index_add_scaled(s->pool, r[1].first, -1, r->first));
}

bool weft_cpu_prefetch_rows(weft_scheduler *s, weft_values roots, int64_t extent)
{
    if (s->lane_position < 0 || s->lanes == 1 || extent > SHORT_ROW)
        return false;
    rows all = find_leading_rows(s, roots);
    if (all.count <= WEFT_MAX_STREAMS)
        return false;
    const weft_index *packet = weft_first_lane(s, s->bindings[s->lane_position]);
    for (const row *r = all.items, *end = r + all.count, *last; r < end; r = last + 1) {
        for (last = r; last + 1 < end && adjoins(s, last, extent);)
            last++;
        int64_t share = weft_ceil_divide(last->sample - r->sample + extent, extent);
        const weft_index *first =
            weft_index_add_scaled(s->pool, weft_bound(s, r->first), share, packet);
        int64_t ahead = weft_round_up(NEAREST / weft_types[r->memory->type].size, r->step);
        weft_cpu_prefetch_run(s, r->memory, weft_index_affine(s->pool, first, 1, ahead),
                              share * s->lane_count);
    }
    return true;
}

/* ---- Spreading. A prefetch is tied to a value, since a compiler would gather them again. */

static bool can_be_tied(const weft_scheduler *s, const weft_statement *statement)
{
    const weft_ir *value = statement->value;
    return statement->kind == WEFT_STATEMENT_DEFINE && value->kind == WEFT_IR_OP &&
           value->op != WEFT_OP_NEG && weft_type_is(value->type, WEFT_KIND_FLOAT) &&
           value->lanes * weft_types[value->type].size == s->target->vector_bytes;
}

void weft_cpu_spread_prefetches(weft_scheduler *s, weft_block *block)
{
    int64_t prefetches = 0, ties = 0;
    WEFT_EACH (statement, block->statements) {
        if (statement->body)
            weft_cpu_spread_prefetches(s, (weft_block *)statement->body);
        prefetches += statement->kind == WEFT_STATEMENT_PREFETCH;
        ties += prefetches && can_be_tied(s, statement);
    }
    if (prefetches < FEWEST_TO_SPREAD)
        return;
    WEFT_LIST(weft_statement) held = {0};
    weft_block spread = {0};
    int64_t placed = 0, passed = 0;
    WEFT_EACH (statement, block->statements) {
        if (statement->kind == WEFT_STATEMENT_PREFETCH && passed < ties) {
            WEFT_PUSH(s->arena, held, *statement);
            continue;
        }
        WEFT_PUSH(s->arena, spread.statements, *statement);
        if (!held.count || !can_be_tied(s, statement))
            continue;
        for (passed++; placed < held.count && placed * ties < passed * prefetches; placed++) {
            held.items[placed].value = statement->value;
            WEFT_PUSH(s->arena, spread.statements, held.items[placed]);
        }
    }
    block->statements = spread.statements;
}
