/* Putting a graph's traffic in an order that its structure alone decides. */
#include "graph/traffic.h"

#include <stdlib.h>

typedef struct entry {
    const weft_node *outcome;
    int round, number;
} entry;

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int kinds = (int)a->outcome->operands[0]->bulk->kind - (int)b->outcome->operands[0]->bulk->kind;
    return a->round != b->round ? a->round - b->round : kinds ? kinds : a->number - b->number;
}

weft_nodes weft_traffic_in_order(weft_arena *arena, int count, const weft_node *const *roots)
{
    weft_nodes all = weft_nodes_in_order(arena, count, roots), ordered = {0};
    int *rounds = WEFT_ALLOCATE(arena, int, all.count);
    weft_map round_of = {0};
    WEFT_LIST(entry) found = {0};
    for (int k = 0; k < all.count; k++) {
        const weft_node *node = all.items[k];
        for (int j = 0; j < node->count; j++) {
            const int *earlier = weft_map_find(&round_of, node->operands[j]);
            rounds[k] = *earlier > rounds[k] ? *earlier : rounds[k];
        }
        weft_map_put(arena, &round_of, node, &rounds[k]);
        if (node->kind == WEFT_NODE_OUTCOME && weft_node_is_traffic(node->operands[0]))
            WEFT_PUSH(arena, found, (entry){node, rounds[k]++, k});
    }
    if (found.count)
        qsort(found.items, (size_t)found.count, sizeof(entry), compare_entries);
    WEFT_EACH (each, found)
        WEFT_PUSH(arena, ordered, each->outcome);
    return ordered;
}
