/* Sets of sites: comparing them, and their shapes and coordinates. */
#include "graph/sites.h"

#include <inttypes.h>
#include <string.h>

weft_interval weft_sites_box(const weft_sites *sites, int direction)
{
    return weft_division_interval(&sites->division, direction, sites->extents[direction],
                                  sites->division.place[direction]);
}

bool weft_sites_share_lattice(const weft_sites *a, const weft_sites *b)
{
    return !memcmp(a->extents, b->extents, sizeof a->extents);
}

const char *weft_sites_describe(weft_arena *arena, const weft_sites *sites)
{
    static const char *const prefixes[] = {"", "the even sites of ", "the odd sites of "};
    weft_text text = {.arena = arena};
    weft_text_print(&text, "%sthe lattice ", prefixes[sites->subset]);
    for (int direction = 0; direction < sites->dimensions; direction++)
        weft_text_print(&text, "%s%" PRId64, direction ? "x" : "", sites->extents[direction]);
    return weft_text_string(&text);
}

void weft_sites_check(weft_arena *arena, const weft_sites *sites)
{
    weft_sites all = weft_sites_subset(sites, WEFT_ALL_SITES);
    for (int direction = 0; sites->subset && direction < sites->dimensions; direction++)
        if (sites->extents[direction] % 2)
            WEFT_REFUSE(arena,
                        "even and odd sites need even extents, but %s has the odd extent %" PRId64
                        " in direction %d",
                        weft_sites_describe(arena, &all), sites->extents[direction], direction);
    if (sites->subset)
        weft_division_check_pairs(arena, &sites->division, sites->dimensions, sites->extents);
}

const weft_sites *weft_sites_join(weft_arena *arena, const weft_sites *a, const weft_sites *b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    bool is_same = weft_sites_share_lattice(a, b);
    if (!is_same || (a->subset && b->subset && a->subset != b->subset))
        WEFT_REFUSE(arena, "a field on %s cannot meet one on %s%s", weft_sites_describe(arena, a),
                    weft_sites_describe(arena, b),
                    is_same ? "; shift one by an odd distance, or join them with merge()" : "");
    return a->subset ? a : b;
}

static int64_t axis_extent(const weft_sites *sites, int direction)
{
    weft_interval box = weft_sites_box(sites, direction);
    return weft_sites_position(sites, direction, box.end - box.begin);
}

weft_shape weft_sites_shape(weft_arena *arena, const weft_sites *sites, const weft_shape *local)
{
    weft_shape shape = {.rank = sites->dimensions + local->rank};
    if (shape.rank > WEFT_MAX_AXES)
        WEFT_REFUSE(arena, "the local shape %s has too many axes for a field on %s",
                    weft_shape_format(arena, local), weft_sites_describe(arena, sites));
    for (int direction = 0; direction < sites->dimensions; direction++)
        shape.extents[weft_sites_axis(sites, direction)] = axis_extent(sites, direction);
    memcpy(shape.extents + sites->dimensions, local->extents,
           (size_t)local->rank * sizeof *local->extents);
    return shape;
}

static const weft_index *axis_variable(weft_pool *pool, const weft_sites *sites, int direction)
{
    return weft_index_axis(pool, weft_sites_axis(sites, direction),
                           weft_sites_position(sites, direction, sites->extents[direction]));
}

/* The sum of the coordinates other than x. */
static const weft_index *row_sum(weft_pool *pool, const weft_sites *sites)
{
    const weft_index *sum = weft_index_constant(pool, 0);
    for (int direction = 1; direction < sites->dimensions; direction++)
        sum = weft_index_add(pool, sum, axis_variable(pool, sites, direction));
    return sum;
}

const weft_index *weft_sites_coordinate(weft_pool *pool, const weft_sites *sites, int direction)
{
    const weft_index *variable = axis_variable(pool, sites, direction);
    if (direction || !sites->subset)
        return variable;
    const weft_index *first =
        weft_index_affine(pool, row_sum(pool, sites), 1, sites->subset == WEFT_ODD_SITES);
    return weft_index_add_scaled(pool, weft_index_modulo(pool, first, 2), 2, variable);
}

const weft_index *weft_sites_coordinate_sum(weft_pool *pool, const weft_sites *sites)
{
    return weft_index_add(pool, row_sum(pool, sites), weft_sites_coordinate(pool, sites, 0));
}

/* Writes where a site of this rank's box lies along each undivided axis. */
static void place_box(weft_pool *pool, const weft_sites *sites, const weft_index **at)
{
    for (int direction = 0; direction < sites->dimensions; direction++) {
        int axis = weft_sites_axis(sites, direction);
        int64_t first =
            weft_sites_position(sites, direction, weft_sites_box(sites, direction).begin);
        at[axis] = weft_index_affine(
            pool, weft_index_axis(pool, axis, axis_extent(sites, direction)), 1, first);
    }
}

const weft_index *weft_sites_localize(weft_pool *pool, const weft_sites *sites,
                                      const weft_index *index)
{
    const weft_index *at[WEFT_MAX_DIMENSIONS];
    place_box(pool, sites, at);
    return weft_index_substitute(pool, index, at);
}

const weft_index *weft_sites_local_x(weft_pool *pool, const weft_sites *sites)
{
    const weft_index *x = weft_sites_localize(pool, sites, weft_sites_coordinate(pool, sites, 0));
    return weft_index_affine(pool, x, 1, -weft_sites_box(sites, 0).begin);
}

const weft_node *weft_node_own_box(weft_dag *dag, const weft_node *a, const weft_sites *sites)
{
    if (!weft_sites_are_divided(sites))
        return a;
    if (a->kind == WEFT_NODE_INDEX && !a->whole)
        a = weft_node_lasting_index(dag, a->type, a->shape, a->map[0], a);
    weft_shape shape = *a->shape;
    const weft_index *map[WEFT_MAX_AXES];
    for (int axis = sites->dimensions; axis < shape.rank; axis++)
        map[axis] = weft_dag_axis(dag, &shape, axis);
    for (int direction = 0; direction < sites->dimensions; direction++)
        shape.extents[weft_sites_axis(sites, direction)] = axis_extent(sites, direction);
    place_box(&dag->pool, sites, map);
    return weft_node_view(dag, a, &shape, map);
}
