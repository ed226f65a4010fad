/* The nest's values and stores, as tiles under the present bindings. */
#include "interpret/maker.h"

const weft_index *weft_maker_bound(weft_maker *m, const weft_index *index)
{
    return weft_index_substitute(m->pool, index, m->bindings);
}

uint64_t weft_maker_shape(const weft_maker *m, uint64_t variables)
{
    uint64_t shape = 0;
    for (; variables; variables &= variables - 1) {
        const weft_index *binding = m->bindings[__builtin_ctzll(variables)];
        shape |= binding ? binding->variables & m->axes : 0;
    }
    return shape;
}

weft_tile weft_maker_memory(weft_maker *m, const weft_memory *memory, const weft_index *index)
{
    const weft_parameters *parameters = &m->kernel->parameters;
    int argument = 0;
    while (argument < parameters->count && parameters->items[argument].memory != memory)
        argument++;
    WEFT_CHECK(m->arena, argument < parameters->count);
    index = weft_maker_bound(m, index);
    return (weft_tile){memory->type, argument, NULL, index, weft_maker_home(m, index)};
}

/* A value's tile, or those of a fold's members. They last while the body is open that decides every
 * binding, since another loop may then make the same bindings mean something else. */
typedef struct instance {
    const weft_body *body;
    weft_tile members[];
} instance;

static instance **place_of(weft_maker *m, const weft_ir *value)
{
    const void *key[2 + WEFT_MAX_VARIABLES];
    size_t count = 0;
    key[count++] = value;
    key[count++] = weft_maker_count(m, weft_maker_shape(m, value->variables));
    for (uint64_t rest = value->variables; rest; rest &= rest - 1)
        key[count++] = m->bindings[__builtin_ctzll(rest)];
    return (instance **)weft_map_at(m->arena, &m->values, key, count * sizeof *key);
}

static const weft_tile *recall(instance *const *place)
{
    return *place && !(*place)->body->is_closed ? (*place)->members : NULL;
}

static void record_at(weft_maker *m, instance **place, int count, const weft_tile *members)
{
    *place = weft_allocate(m->arena, 1, sizeof(instance) + (size_t)count * sizeof *members);
    (*place)->body = members[0].body;
    for (int k = 0; k < count; k++)
        (*place)->members[k] = members[k];
}

void weft_maker_record(weft_maker *m, const weft_ir *value, int count, const weft_tile *members)
{
    record_at(m, place_of(m, value), count, members);
}

static weft_tile compute(weft_maker *m, const weft_ir *value)
{
    weft_tile operands[3];
    switch (value->kind) {
    case WEFT_IR_CONSTANT: return weft_maker_constant(m, value->type, value->constant);
    case WEFT_IR_INDEX:
        return weft_tile_of_index(m, value->type, weft_maker_bound(m, value->index));
    case WEFT_IR_LOAD: return weft_maker_memory(m, value->memory, value->index);
    case WEFT_IR_GATHER:
        return weft_tile_gather(m, weft_maker_memory(m, value->memory, value->index),
                                weft_maker_value(m, value->operands[0]));
    case WEFT_IR_MEMBER:
        weft_maker_run_folds(m, (weft_values){&value, 1, 1});
        return recall(place_of(m, value->operands[0]))[value->number];
    default:
        WEFT_CHECK(m->arena, value->kind == WEFT_IR_OP);
        for (int k = 0; k < value->count; k++)
            operands[k] = weft_maker_value(m, value->operands[k]);
        return weft_tile_apply(m, value->op, value->type, operands);
    }
}

weft_tile weft_maker_value(weft_maker *m, const weft_ir *value)
{
    instance **place = place_of(m, value);
    if (!recall(place)) {
        weft_tile made = compute(m, value);
        record_at(m, place, 1, &made);
    }
    return (*place)->members[0];
}

static void collect_ops(weft_maker *m, weft_map *seen, const weft_ir *value, weft_values *ops)
{
    if (value->kind != WEFT_IR_OP || weft_map_find(seen, value))
        return;
    weft_map_put(m->arena, seen, value, value);
    for (int k = 0; k < value->count; k++)
        collect_ops(m, seen, value->operands[k], ops);
    if (value->count > 1)
        WEFT_PUSH(m->arena, *ops, value);
}

void weft_maker_compute(weft_maker *m, weft_values roots)
{
    weft_maker_run_folds(m, roots);
    weft_values ops = {0};
    weft_map seen = {0};
    WEFT_EACH (root, roots)
        collect_ops(m, &seen, *root, &ops);
    weft_values_sort_by_rank(ops);
    WEFT_EACH (op, ops)
        weft_maker_value(m, *op);
}

/* A walk that finds the folds that are decided, have not run, and wait for no other such fold. */
typedef struct search {
    weft_maker *m;
    weft_map seen;
    weft_values ready;
} search;

/* Returns whether a fold within the value has yet to run. */
static bool find_ready(search *q, const weft_ir *value, uint64_t bound)
{
    if (!value->has_folds)
        return false;
    const uint64_t key[] = {(uintptr_t)value, bound};
    bool **seen = (bool **)weft_map_at(q->m->arena, &q->seen, key, sizeof key);
    if (*seen)
        return **seen;
    bool *waits = *seen = WEFT_ALLOCATE(q->m->arena, bool, 1);
    bool is_decided = value->fold && !(value->variables & ~bound);
    if (is_decided && recall(place_of(q->m, value)))
        return false;
    if (value->fold)
        bound &= ~weft_loops_variables(&value->fold->loops);
    for (int k = 0; k < value->count; k++)
        *waits |= find_ready(q, value->operands[k], bound);
    if (is_decided && !*waits)
        WEFT_PUSH(q->m->arena, q->ready, value);
    return *waits |= is_decided;
}

static bool can_share_loop(const weft_maker *m, const weft_ir *a, const weft_ir *b)
{
    return a->fold->ways == b->fold->ways && weft_loops_equal(&a->fold->loops, &b->fold->loops) &&
           weft_maker_shape(m, a->variables) == weft_maker_shape(m, b->variables);
}

void weft_maker_run_folds(weft_maker *m, weft_values roots)
{
    uint64_t bound = 0;
    for (int position = 0; position < WEFT_MAX_VARIABLES; position++)
        bound |= m->bindings[position] ? weft_bit(position) : 0;
    for (;;) {
        search q = {.m = m};
        WEFT_EACH (root, roots)
            find_ready(&q, *root, bound);
        if (!q.ready.count)
            return;
        weft_values group = {0};
        weft_map taken = {0};
        WEFT_EACH (fold, q.ready) {
            if (can_share_loop(m, q.ready.items[0], *fold) && !weft_map_find(&taken, *fold))
                WEFT_PUSH(m->arena, group, *fold);
            weft_map_put(m->arena, &taken, *fold, *fold);
        }
        if (!weft_maker_multiply(m, group.items[0]))
            weft_maker_fold(m, group);
    }
}

/* A stored bool is 0 or 1, whatever was loaded. */
weft_tile weft_maker_stored(weft_maker *m, const weft_ir *value)
{
    weft_tile tile = weft_maker_value(m, value);
    if (tile.type != WEFT_BOOL || (tile.cell && value->kind != WEFT_IR_GATHER))
        return tile;
    return weft_tile_apply(m, WEFT_OP_OR, WEFT_BOOL, (weft_tile[]){tile, tile});
}

/* Where one store may overwrite what another reads, every value waits in a cell until all are
 * known. */
void weft_maker_store(weft_maker *m, weft_stores stores, const weft_tile *tiles)
{
    bool must_wait = false;
    weft_strip *to = WEFT_ALLOCATE(m->arena, weft_strip, stores.count);
    weft_strip *from = WEFT_ALLOCATE(m->arena, weft_strip, stores.count);
    uint64_t shape = weft_maker_shape(m, weft_loops_variables(&m->kernel->nest->loops) |
                                             weft_loops_variables(stores.items[0].loops));
    const weft_index *count = weft_maker_count(m, shape);
    for (int k = 0; k < stores.count; k++) {
        const weft_store *store = &stores.items[k];
        must_wait |= store->memory->may_alias && stores.count > 1;
        to[k] = weft_tile_locate(m, weft_maker_memory(m, store->memory, store->index), shape);
        const weft_index *first = to[k].tile.index;
        weft_maker_word(m, weft_index_affine(m->pool, first, 1, -first->constant));
    }
    if (!tiles)
        weft_maker_compute(m, weft_stores_roots(m->arena, stores));
    for (int k = 0; k < stores.count; k++) {
        weft_tile tile = tiles ? tiles[k] : weft_maker_stored(m, stores.items[k].value);
        from[k] = weft_tile_fetch(m, tile, shape);
        if (must_wait && !from[k].tile.cell) {
            weft_strip held = weft_maker_strip(m, m->body, tile.type, weft_maker_lanes(m, shape));
            weft_maker_copy(m, m->body, count, held, from[k]);
            from[k] = held;
        }
    }
    for (int k = 0; k < stores.count; k++)
        weft_maker_copy(m, m->body, count, to[k], from[k])->may_merge = !must_wait && !tiles;
}
