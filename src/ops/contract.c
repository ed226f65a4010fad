/* A contraction is a fold over its factors, each viewed in the space of all the labels. One with a
 * small constant factor is written out term by term instead, without the constant's zeros. */
#include "ops/contract.h"

#include "ops/compose.h"
#include "ops/known.h"
#include "ops/promote.h"

/* Terms that are written out are added one after another, so their error grows with their number.
 */
enum { MOST_TERMS = 32 };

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

/* An aligned factor at one position, in C order, of the summed axes. */
static term at_position(weft_scope *s, const space *joint, term a, int64_t position)
{
    weft_shape shape = weft_shape_between(a->shape, 0, joint->kept);
    const weft_index *map[WEFT_MAX_AXES];
    for (int axis = 0; axis < joint->kept; axis++)
        map[axis] = weft_dag_axis(&s->dag, &shape, axis);
    for (int axis = joint->shape.rank - 1; axis >= joint->kept; axis--) {
        map[axis] = weft_index_constant(&s->dag.pool, position % a->shape->extents[axis]);
        position /= joint->shape.extents[axis];
    }
    return weft_node_view(&s->dag, a, &shape, map);
}

/* sum + weight * x, for real terms. A NULL sum has no terms yet. */
static term add_product(weft_scope *s, term sum, term weight, term x)
{
    term is_dropped = is_zero(s, weight);
    if (weft_known_is_everywhere(s, is_dropped, true))
        return sum;
    if (weft_known_is_everywhere(s, equal(s, weight, like(s, weight, 1)), true))
        return sum ? plus(s, sum, x) : x;
    if (weft_known_is_everywhere(s, equal(s, weight, like(s, weight, -1)), true))
        return sum ? minus(s, sum, x) : negated(s, x);
    if (!weft_known_is_everywhere(s, is_dropped, false))
        x = choose(s, weft_known_table(s, is_dropped), like(s, x, 0), x);
    weight = weft_known_table(s, weight);
    return sum ? fused(s, weight, x, sum) : times(s, weight, x);
}

static term write_out(weft_scope *s, const space *joint, term weights, term values)
{
    term real = NULL, imaginary = NULL;
    bool is_complex = weft_type_is_complex(values->type);
    for (int64_t i = 0; i < weft_shape_count(&joint->shape, summed_axes(joint)); i++) {
        term w = at_position(s, joint, weights, i), x = at_position(s, joint, values, i);
        real = add_product(s, real, weft_array_real(w), weft_array_real(x));
        if (is_complex) {
            real = add_product(s, real, negated(s, im(w)), im(x));
            imaginary = add_product(s, add_product(s, imaginary, re(w), im(x)), im(w), re(x));
        }
    }
    weft_shape shape = weft_shape_between(&joint->shape, 0, joint->kept);
    term zero = weft_array_full(s, weft_types[values->type].part, &shape, 0);
    real = real ? weft_array_broadcast(s, real, &shape) : zero;
    imaginary = imaginary ? weft_array_broadcast(s, imaginary, &shape) : zero;
    return is_complex ? pair(s, real, imaginary) : real;
}

static term sum_products(weft_scope *s, const space *joint, term a, term b)
{
    weft_axes summed = summed_axes(joint);
    if (summed && !weft_type_is(a->type, WEFT_KIND_BITS) && weft_shape_size(&joint->shape) &&
        weft_shape_count(&joint->shape, summed) <= MOST_TERMS) {
        term weights = weft_known_table(s, b);
        if (weights)
            return write_out(s, joint, weights, a);
        weights = weft_known_table(s, a);
        if (weights)
            return write_out(s, joint, weights, b);
    }
    return weft_array_fold_products(s, weft_array_broadcast(s, a, &joint->shape),
                                    weft_array_broadcast(s, b, &joint->shape), summed);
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
