/* Sending fewer components. What is computed from one moved value alone can as well be computed
 * before the move, and a row that repeats another need not travel. So shift(U, mu)[nu] sends one
 * link, and a spin projection on either side of a shift sends half a spinor.
 *
 * This works on the nodes of one site, which are the same on every rank. */
#include "lattice/halo.h"

/* The parts of a value, before and after a move. */
typedef struct journey {
    weft_move move;
    term before[2], after[2];
} journey;

static int64_t count_elements(int count, const term *arrays)
{
    int64_t size = 0;
    for (int k = 0; k < count; k++)
        size += weft_shape_size(arrays[k]->shape);
    return size;
}

static int count_distinct(weft_rows rows)
{
    int count = 0;
    for (int k = 0; k < rows.count; k++)
        count += rows.items[k].same == k;
    return count;
}

static term row_of(weft_scope *s, term a, int position)
{
    weft_shape rest = weft_shape_between(a->shape, 1, a->shape->rank);
    return weft_array_reshape(s, weft_array_slice(s, a, 0, position, 1, 1), &rest);
}

/* Replaces the arrays by their moved values, of which only the distinct rows travel. */
static void move_rows(weft_scope *s, const weft_move *move, weft_rows rows, term *arrays)
{
    term *values = WEFT_ALLOCATE(s->arena, term, rows.count);
    int distinct = 0, height = (int)arrays[0]->shape->extents[0];
    for (int k = 0; k < rows.count; k++)
        if (rows.items[k].same == k)
            values[distinct++] = row_of(s, arrays[rows.items[k].array], rows.items[k].position);
    term moved = weft_halo_move(s, move, weft_field_stack(s, distinct, values, 0));
    bool has_negated = false;
    for (int k = 0, next = 0; k < rows.count; k++) {
        weft_row row = rows.items[k];
        term same = row.same == k ? row_of(s, moved, next++) : values[row.same];
        values[k] = row.is_negated ? negated(s, same) : same;
        has_negated |= row.is_negated;
    }
    for (int k = 0; k < rows.count; k += height) {
        term array = weft_field_stack(s, height, values + k, 0);
        arrays[k / height] = has_negated ? plus(s, like(s, array, 0), array) : array;
    }
}

/* Moves the arrays, if fewer than `limit` elements then travel. */
static bool move_fewer(weft_scope *s, const weft_move *move, int count, term *arrays, int64_t limit)
{
    weft_rows rows = weft_rows_compare(s, count, arrays);
    int distinct = count_distinct(rows);
    int64_t size = count_elements(count, arrays);
    if ((rows.count ? size / rows.count * distinct : size) >= limit)
        return false;
    if (distinct < rows.count)
        move_rows(s, move, rows, arrays);
    for (int k = 0; distinct == rows.count && k < count; k++)
        arrays[k] = weft_halo_move(s, move, arrays[k]);
    return true;
}

static int split_parts(term value, term *parts)
{
    parts[0] = weft_array_real(value);
    parts[1] = weft_type_is_complex(value->type) ? im(value) : NULL;
    return parts[1] ? 2 : 1;
}

bool weft_field_repeats_rows(weft_scope *scope, term value)
{
    term parts[2];
    weft_rows rows = weft_rows_compare(scope, split_parts(value, parts), parts);
    return count_distinct(rows) < rows.count;
}

term weft_field_move(weft_scope *scope, const weft_move *move, term value)
{
    journey *j = WEFT_DUPLICATE(scope->arena, journey, &(journey){.move = *move}, 1);
    int count = split_parts(value, j->before);
    split_parts(value, j->after);
    bool is_narrow = move_fewer(scope, move, count, j->after, count_elements(count, j->after));
    for (int k = 0; k < count; k++) {
        /* Either way it is a SITE node, as on one rank, since a contraction's order follows that.
         */
        j->after[k] =
            is_narrow
                ? weft_node_site(&scope->dag, weft_node_whole(&scope->dag, j->after[k], &move->to),
                                 &move->to, move->has_field_data)
                : weft_halo_move(scope, move, j->before[k]);
        if (!is_narrow && j->before[k]->sites)
            weft_map_put(scope->arena, &scope->journeys, j->after[k], j);
    }
    return count == 2 ? pair(scope, j->after[0], j->after[1]) : j->after[0];
}

/* ---- Moving what is computed from a moved value */

/* The largest values that depend on one journey's field and no other. */
typedef struct frontier {
    const journey *journey;
    weft_nodes nodes;
    int64_t travelling; /* elements, as things stand */
} frontier;

typedef struct narrower {
    weft_scope *scope;
    weft_map owners; /* from such a value, of any size, to its frontier */
    weft_map by_journey, listed;
    WEFT_LIST(frontier *) frontiers;
} narrower;

static frontier *frontier_of_site(narrower *n, term site)
{
    weft_arena *arena = n->scope->arena;
    const journey *j = weft_map_find(&n->scope->journeys, site);
    if (!j)
        return NULL;
    frontier *f = weft_map_find(&n->by_journey, j);
    if (!f) {
        f = WEFT_DUPLICATE(arena, frontier, &(frontier){.journey = j}, 1);
        weft_map_put(arena, &n->by_journey, j, f);
        WEFT_PUSH(arena, n->frontiers, f);
    }
    f->travelling += weft_shape_size(site->shape);
    return f;
}

static frontier *find_owner(narrower *n, term node)
{
    if (node->kind == WEFT_NODE_SITE)
        return frontier_of_site(n, node);
    bool is_local = node->kind == WEFT_NODE_VIEW || node->kind == WEFT_NODE_MAP ||
                    node->kind == WEFT_NODE_REDUCE || node->kind == WEFT_NODE_RESULT;
    frontier *owner = NULL;
    for (int k = 0; is_local && k < node->count; k++) {
        frontier *own = weft_map_find(&n->owners, node->operands[k]);
        if (node->operands[k]->sites && (!own || (owner && own != owner)))
            return NULL;
        owner = own ? own : owner;
    }
    return owner;
}

/* A broadcast is left for after the move. */
static void add_to_frontier(narrower *n, term node)
{
    while (node->kind == WEFT_NODE_VIEW &&
           weft_shape_size(node->shape) >= weft_shape_size(node->operands[0]->shape))
        node = node->operands[0];
    frontier *f = weft_map_find(&n->owners, node);
    if (f && !weft_map_find(&n->listed, node)) {
        weft_map_put(n->scope->arena, &n->listed, node, node);
        WEFT_PUSH(n->scope->arena, f->nodes, node);
    }
}

/* Adds to `made` what each of the nodes becomes, given what it says of their operands. */
static void substitute(weft_scope *s, weft_nodes nodes, weft_map *made)
{
    WEFT_EACH (each, nodes) {
        weft_node copy = **each;
        if (!copy.sites || weft_map_find(made, *each))
            continue;
        term *operands = WEFT_ALLOCATE(s->arena, term, copy.count);
        for (int k = 0; k < copy.count; k++)
            operands[k] = weft_map_find(made, copy.operands[k]) ?: copy.operands[k];
        copy.operands = operands;
        weft_map_put(s->arena, made, *each, copy.count ? weft_node_intern(&s->dag, copy) : *each);
    }
}

static void move_frontier(weft_scope *s, const frontier *f, weft_map *moved)
{
    weft_map before = {0};
    for (int k = 0; k < 2 && f->journey->after[k]; k++)
        weft_map_put(s->arena, &before, f->journey->after[k], f->journey->before[k]);
    substitute(s, weft_nodes_in_order(s->arena, f->nodes.count, f->nodes.items), &before);
    term *arrays = WEFT_ALLOCATE(s->arena, term, f->nodes.count);
    for (int k = 0; k < f->nodes.count; k++)
        arrays[k] = weft_map_find(&before, f->nodes.items[k]);
    if (!move_fewer(s, &f->journey->move, f->nodes.count, arrays, f->travelling))
        return;
    for (int k = 0; k < f->nodes.count; k++)
        weft_map_put(s->arena, moved, f->nodes.items[k], arrays[k]);
}

const weft_node *weft_field_narrow(weft_scope *scope, const weft_node *value)
{
    if (!scope->journeys.count || !value->sites)
        return value;
    narrower n = {.scope = scope};
    weft_nodes nodes = weft_nodes_in_order(scope->arena, 1, &value);
    WEFT_EACH (node, nodes) {
        frontier *owner = find_owner(&n, *node);
        if (owner)
            weft_map_put(scope->arena, &n.owners, *node, owner);
        for (int k = 0; !owner && k < (*node)->count; k++)
            add_to_frontier(&n, (*node)->operands[k]);
    }
    add_to_frontier(&n, value);
    weft_map moved = {0};
    WEFT_EACH (f, n.frontiers)
        move_frontier(scope, *f, &moved);
    if (!moved.count)
        return value;
    substitute(scope, nodes, &moved);
    return weft_map_find(&moved, value);
}
