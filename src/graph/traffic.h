/* The operations on whole tensors that pass data between ranks, and the details of their nodes.
 *
 * Each names its source, so that two operations are one node on every rank or on none. */
#ifndef WEFT_GRAPH_TRAFFIC_H
#define WEFT_GRAPH_TRAFFIC_H

#include "graph/graph.h"
#include "ranks/table.h"

/* Some positions along the first axis: of the face if they are sent, and otherwise of the halo. */
typedef struct weft_halo_piece {
    int64_t is_sent, peer, first, count;
} weft_halo_piece;

/* HALO: the operand is this rank's face. The first result is filled from other ranks' faces, and
 * the second holds the face while it travels. */
typedef struct weft_halo_details {
    const weft_node *source;
    int64_t direction, distance, wraps;
    int64_t count;
    weft_halo_piece pieces[];
} weft_halo_details;

/* ALL_REDUCE: the operands, which have one shape, lie side by side along the result's last axis.
 * Each record of that array is merged with every other rank's. */
typedef struct weft_all_reduce_details {
    const weft_node *source;
    weft_merge *merge; /* NULL ors their bits */
    int64_t record_length;
} weft_all_reduce_details;

static inline bool weft_node_is_traffic(const weft_node *node)
{
    return node->bulk &&
           (node->bulk->kind == WEFT_BULK_HALO || node->bulk->kind == WEFT_BULK_ALL_REDUCE);
}

/* The OUTCOME nodes of all the traffic that the roots reach, in the order in which every rank must
 * start it: by the rounds of traffic that it waits for, and in each round the halos first. */
weft_nodes weft_traffic_in_order(weft_arena *arena, int count, const weft_node *const *roots);

#endif
