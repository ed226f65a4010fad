/* A contraction is a fold over its factors, each viewed in the space of all the labels. */
#include "ops/contract.h"

#include "ops/compose.h"
#include "ops/known.h"
#include "ops/promote.h"

/* The result's axes, and then the summed ones. */
typedef struct space {
    weft_shape shape;
    int kept;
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

static space space_of(weft_scope *scope, int count, const weft_factor *factors,
                      const weft_labels *result)
{
    int64_t extents[WEFT_MAX_LABELS];
    for (int label = 0; label < WEFT_MAX_LABELS; label++)
        extents[label] = 1;
    for (const weft_factor *factor = factors; factor < factors + count; factor++)
        for (int i = 0; i < factor->labels.count; i++)
            if (factor->node->shape->extents[i] != 1)
                extents[factor->labels.items[i]] = factor->node->shape->extents[i];
    space joint = {.kept = result->count};
    add_labels(scope, &joint, result, extents);
    for (int i = 0; i < count; i++)
        add_labels(scope, &joint, &factors[i].labels, extents);
    return joint;
}

static weft_axes summed_axes(const space *joint)
{
    return weft_axes_below(joint->shape.rank) & ~weft_axes_below(joint->kept);
}

/* The factor along the joint axes, with extent 1 where it does not vary. */
static term aligned(weft_scope *s, const space *joint, const weft_factor *factor)
{
    weft_shape shape = {.rank = joint->shape.rank};
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extents[axis] = 1;
    const weft_index *map[WEFT_MAX_AXES];
    for (int i = 0; i < factor->labels.count; i++) {
        int axis = joint->axes[factor->labels.items[i]] - 1;
        shape.extents[axis] = factor->node->shape->extents[i];
        map[i] = weft_dag_axis(&s->dag, &shape, axis);
    }
    return weft_node_view(&s->dag, factor->node, &shape, map);
}

/* A small constant becomes a table, whose zeros the fold drops. */
static term spread(weft_scope *s, const space *joint, term a)
{
    term table = weft_known_table(s, a);
    return weft_array_broadcast(s, table ? table : a, &joint->shape);
}

static term sum_products(weft_scope *s, const space *joint, term a, term b)
{
    return weft_array_fold_products(s, spread(s, joint, a), spread(s, joint, b),
                                    summed_axes(joint));
}

const weft_node *weft_contract(weft_scope *scope, int count, const weft_factor *factors,
                               const weft_labels *result)
{
    space joint = space_of(scope, count, factors, result);
    term a = aligned(scope, &joint, factors);
    if (count == 1)
        return summed_axes(&joint) ? weft_array_fold(scope, WEFT_OP_ADD, a, summed_axes(&joint))
                                   : a;
    weft_type wide = weft_types[a->type].computed;
    term b = weft_array_cast(scope, aligned(scope, &joint, factors + 1), wide);
    return weft_array_cast(scope, sum_products(scope, &joint, weft_array_cast(scope, a, wide), b),
                           a->type);
}
