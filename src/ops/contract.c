/* A contraction is a fold over its factors, each viewed in the space of all the labels. A large one
 * is a batch of matrix products instead. */
#include "ops/contract.h"

#include <limits.h>

#include "graph/details.h"
#include "ops/compose.h"
#include "ops/known.h"
#include "ops/promote.h"

/* The fold is about as fast as a product, and fuses with all its neighbours, unless each product
 * has this many rows and columns, inner positions, and terms in all. */
enum { FEWEST_ROWS = 8, FEWEST_INNER = 16, FEWEST_TERMS = 1 << 15 };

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

/* The joint axes, by their part in a matrix product. */
typedef struct roles {
    weft_axes batch, rows, inner, columns;
} roles;

static weft_axes long_axes(const weft_shape *shape)
{
    weft_axes axes = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        axes |= shape->extents[axis] != 1 ? weft_axes_of(axis) : 0;
    return axes;
}

static bool is_large(const space *joint, roles r, term a, term b)
{
    if (a->type == WEFT_BOOL || a->sites || b->sites ||
        r.inner != (summed_axes(joint) & long_axes(&joint->shape)))
        return false;
    int64_t rows = weft_shape_count(&joint->shape, r.rows),
            inner = weft_shape_count(&joint->shape, r.inner);
    int64_t columns = weft_shape_count(&joint->shape, r.columns),
            batch = weft_shape_count(&joint->shape, r.batch);
    return batch && weft_least(rows, columns) >= FEWEST_ROWS && inner >= FEWEST_INNER &&
           rows * inner * columns >= FEWEST_TERMS &&
           weft_greatest(weft_greatest(rows, columns), weft_greatest(inner, batch)) <= INT_MAX;
}

/* Lists the axes of three groups in turn, and counts them. */
static int list_axes(weft_axes first, weft_axes second, weft_axes third, int *order)
{
    const weft_axes groups[] = {first, second, third};
    int count = 0;
    for (int k = 0; k < WEFT_LENGTH(groups); k++)
        for (weft_axes left = groups[k]; left; left &= left - 1)
            order[count++] = __builtin_ctz(left);
    return count;
}

/* `a` with only the axes of these groups, in turn. Its other axes have extent 1. */
static term grouped(weft_scope *s, term a, weft_axes first, weft_axes second, weft_axes third)
{
    int order[WEFT_MAX_AXES];
    weft_shape shape = {.rank = list_axes(first, second, third, order)};
    const weft_index *map[WEFT_MAX_AXES];
    for (int axis = 0; axis < a->shape->rank; axis++)
        map[axis] = weft_index_constant(&s->dag.pool, 0);
    for (int axis = 0; axis < shape.rank; axis++) {
        shape.extents[axis] = a->shape->extents[order[axis]];
        map[order[axis]] = weft_dag_axis(&s->dag, &shape, axis);
    }
    return weft_node_view(&s->dag, a, &shape, map);
}

static term as_products(weft_scope *s, const space *joint, roles r, term a, term b)
{
    term operands[] = {grouped(s, a, r.batch, r.rows, r.inner),
                       grouped(s, b, r.batch, r.inner, r.columns)};
    int order[WEFT_MAX_AXES];
    weft_shape shape = {.rank = list_axes(r.batch, r.rows, r.columns, order)};
    weft_shape kept = {.rank = joint->kept};
    for (int axis = 0; axis < kept.rank; axis++)
        kept.extents[axis] = joint->shape.extents[axis];
    const weft_index *map[WEFT_MAX_AXES];
    for (int axis = 0; axis < shape.rank; axis++) {
        shape.extents[axis] = kept.extents[order[axis]];
        map[axis] = weft_dag_axis(&s->dag, &kept, order[axis]);
    }
    weft_product_details details = {__builtin_popcount(r.batch), __builtin_popcount(r.rows),
                                    __builtin_popcount(r.inner)};
    weft_bulk product = {WEFT_BULK_PRODUCT, 1,        "product",     {a->type},
                         {&shape},          &details, sizeof details};
    term bulk = weft_node_bulk(&s->dag, &product, 2, operands);
    return weft_node_view(&s->dag, weft_node_outcome(&s->dag, bulk, 0), &kept, map);
}

/* The fold drops a small constant's zeros, which a product would not. */
static term multiply(weft_scope *s, const space *joint, term a, term b)
{
    weft_axes of_a = long_axes(a->shape), of_b = long_axes(b->shape), summed = summed_axes(joint);
    roles r = {of_a & of_b & ~summed, of_a & ~of_b & ~summed, of_a & of_b & summed,
               of_b & ~of_a & ~summed};
    if (is_large(joint, r, a, b) && !weft_known_table(s, a) && !weft_known_table(s, b))
        return as_products(s, joint, r, a, b);
    weft_type wide = weft_types[a->type].computed;
    term sums = sum_products(s, joint, weft_array_cast(s, a, wide), weft_array_cast(s, b, wide));
    return weft_array_cast(s, sums, a->type);
}

const weft_node *weft_contract(weft_scope *scope, int count, const weft_factor *factors,
                               const weft_labels *result)
{
    space joint = space_of(scope, count, factors, result);
    term a = aligned(scope, &joint, factors);
    if (count == 1)
        return summed_axes(&joint) ? weft_array_fold(scope, WEFT_OP_ADD, a, summed_axes(&joint))
                                   : a;
    return multiply(scope, &joint, a, aligned(scope, &joint, factors + 1));
}
