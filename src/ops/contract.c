/* A contraction as a fold over its factors, each viewed in the space of all the labels. */
#include "ops/contract.h"

typedef struct space {
    weft_shape shape;
    int axes[WEFT_MAX_LABELS]; /* for each label, one more than its axis; 0 if it has none */
} space;

static void add_labels(weft_scope *scope, space *joint, const weft_labels *labels,
                       const int64_t *extents)
{
    for (int i = 0; i < labels->count; i++) {
        int label = labels->items[i];
        if (!joint->axes[label]) {
            weft_shape_append(scope, &joint->shape, extents[label]);
            joint->axes[label] = joint->shape.rank;
        }
    }
}

static const weft_node *view_in(weft_scope *scope, const space *joint, const weft_factor *factor)
{
    const weft_index *map[WEFT_MAX_AXES];
    for (int i = 0; i < factor->labels.count; i++) {
        int axis = joint->axes[factor->labels.items[i]] - 1;
        map[i] = weft_index_axis(&scope->dag.pool, axis, factor->node->shape->extents[i]);
    }
    return weft_node_view(&scope->dag, factor->node, &joint->shape, map);
}

const weft_node *weft_contract(weft_scope *scope, int count, const weft_factor *factors,
                               const weft_labels *result)
{
    int64_t extents[WEFT_MAX_LABELS];
    for (int label = 0; label < WEFT_MAX_LABELS; label++)
        extents[label] = 1;
    for (const weft_factor *factor = factors; factor < factors + count; factor++)
        for (int i = 0; i < factor->labels.count; i++)
            if (factor->node->shape->extents[i] != 1)
                extents[factor->labels.items[i]] = factor->node->shape->extents[i];

    space joint = {0};
    add_labels(scope, &joint, result, extents);
    for (int i = 0; i < count; i++)
        add_labels(scope, &joint, &factors[i].labels, extents);
    weft_axes summed = weft_axes_below(joint.shape.rank) & ~weft_axes_below(result->count);
    const weft_node *first = view_in(scope, &joint, factors);
    if (count == 2)
        return weft_array_fold_products(scope, first, view_in(scope, &joint, factors + 1), summed);
    return summed ? weft_array_fold(scope, WEFT_OP_ADD, first, summed) : first;
}
