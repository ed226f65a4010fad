/* Values that differ from site to site of a lattice.
 *
 * A program is written for one site, so a field's node has the local shape alone, and every op
 * works on it unchanged. Its leaves are SITE nodes, each of which wraps a whole node: a plain one
 * with the site axes in front, slowest first. A half's x axis is half as long, and holds a site at
 * x / 2. Only whole nodes reach lowering.
 *
 * On a lattice that is divided among ranks, a whole node holds this rank's box alone. The ranks'
 * graphs still have one structure, or they would not agree on their messages. */
#ifndef WEFT_GRAPH_SITES_H
#define WEFT_GRAPH_SITES_H

#include <weft/lattice.h>

#include "graph/graph.h"
#include "ranks/grid.h"

/* Extents past the dimensions are zero. */
struct weft_sites {
    int dimensions;
    weft_subset subset;
    int64_t extents[WEFT_MAX_DIMENSIONS]; /* of the whole lattice, x first */
    weft_division division;
};

static inline int weft_sites_axis(const weft_sites *sites, int direction)
{
    return sites->dimensions - 1 - direction;
}

static inline weft_sites weft_sites_subset(const weft_sites *sites, weft_subset subset)
{
    weft_sites chosen = *sites;
    chosen.subset = subset;
    return chosen;
}

static inline bool weft_sites_are_divided(const weft_sites *sites)
{
    return sites->division.parts[0];
}

/* The same sites, as if one rank held them all. */
static inline weft_sites weft_sites_undivided(const weft_sites *sites)
{
    weft_sites all = *sites;
    all.division = (weft_division){0};
    return all;
}

/* Where a coordinate lies along its axis. */
static inline int64_t weft_sites_position(const weft_sites *sites, int direction,
                                          int64_t coordinate)
{
    return sites->subset && direction == 0 ? coordinate / 2 : coordinate;
}

/* The coordinates along a direction that this rank holds. */
weft_interval weft_sites_box(const weft_sites *sites, int direction);

bool weft_sites_share_lattice(const weft_sites *a, const weft_sites *b);
/* For messages: "the lattice 4x4x4x8", "the odd sites of the lattice 4x4". */
const char *weft_sites_describe(weft_arena *arena, const weft_sites *sites);
/* Refuses a half of a lattice that has an odd extent, or is divided too finely along x. */
void weft_sites_check(weft_arena *arena, const weft_sites *sites);
/* The sites that two values have in common, or a refusal. NULL stands for a plain tensor. */
const weft_sites *weft_sites_join(weft_arena *arena, const weft_sites *a, const weft_sites *b);

/* The shape of a whole node. */
weft_shape weft_sites_shape(weft_arena *arena, const weft_sites *sites, const weft_shape *local);
/* A site's coordinate, and the sum of all of them, in the variables of the undivided axes. */
const weft_index *weft_sites_coordinate(weft_pool *pool, const weft_sites *sites, int direction);
const weft_index *weft_sites_coordinate_sum(weft_pool *pool, const weft_sites *sites);
/* Such an index, in the variables of this rank's whole nodes. */
const weft_index *weft_sites_localize(weft_pool *pool, const weft_sites *sites,
                                      const weft_index *index);
/* The x coordinate within this rank's box, in those variables. */
const weft_index *weft_sites_local_x(weft_pool *pool, const weft_sites *sites);

/* This rank's box of a node that has the undivided site axes. */
const weft_node *weft_node_own_box(weft_dag *dag, const weft_node *a, const weft_sites *sites);
/* One site of a whole node, which may be complex. */
const weft_node *weft_node_site(weft_dag *dag, const weft_node *whole, const weft_sites *sites,
                                bool has_field_data);
/* The whole node that holds a field's or a plain tensor's value at each of `sites`. */
const weft_node *weft_node_whole(weft_dag *dag, const weft_node *node, const weft_sites *sites);

#endif
