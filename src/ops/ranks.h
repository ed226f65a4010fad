/* Plain tensors, the same on every rank, from the whole nodes of a lattice that may be divided.
 * `kept` is a direction that stays as the leading axis, or -1. */
#ifndef WEFT_OPS_RANKS_H
#define WEFT_OPS_RANKS_H

#include "graph/sites.h"
#include "graph/traffic.h"
#include "ops/array.h"

/* The site axes, but for that of `kept`. */
weft_axes weft_site_axes(const weft_sites *sites, int kept);

/* A field in natural order. */
const weft_node *weft_ranks_gather(weft_scope *scope, const weft_node *whole,
                                   const weft_sites *sites);
/* weft_array_fold() over the sites. The result must not depend on their order. */
const weft_node *weft_ranks_fold(weft_scope *scope, weft_op op, const weft_node *whole,
                                 const weft_sites *sites, int kept);

/* This rank's result of a fold over its sites, among zeros for the rest of `kept`. */
const weft_node *weft_ranks_pad(weft_scope *scope, const weft_node *a, const weft_sites *sites,
                                int kept);
/* Replaces real arrays of one type and shape by their merger with every other rank's. A record is
 * an element of each of `record_length` arrays in a row. */
void weft_ranks_merge(weft_scope *scope, int count, const weft_node **arrays, weft_merge *merge,
                      int record_length);

#endif
