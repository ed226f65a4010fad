/* Overlap as a bounded integer equation: can a sum of multiples of strides land in a window? */
#include "runtime/overlap.h"

#include "base/integer.h"

enum { MOST_TRIES = 1 << 14 };

/* Any multiple of `step` from 0 to `most` times. */
typedef struct term {
    int64_t step, most;
    int64_t reach, divisor; /* the largest sum, and the gcd, of this term and the later ones */
} term;

typedef struct equation {
    int count;
    term terms[2 * WEFT_MAX_AXES + 1]; /* largest step first, and a zeroed one last */
    int64_t target, slack;             /* the sum must lie in [target - slack, target] */
    int tries;
} equation;

/* Adds `stride` times anything from `low` to `high`, shifted so that it starts at 0. */
static void add_term(equation *e, int64_t stride, int64_t low, int64_t high)
{
    e->target -= stride * (stride < 0 ? high : low);
    term added = {.step = weft_magnitude(stride), .most = high - low};
    if (!added.step || !added.most)
        return;
    for (int k = 0; k < e->count; k++) {
        if (e->terms[k].step == added.step) {
            e->terms[k].most += added.most;
            return;
        }
    }
    int at = e->count++;
    for (; at > 0 && e->terms[at - 1].step < added.step; at--)
        e->terms[at] = e->terms[at - 1];
    e->terms[at] = added;
}

static bool search(equation *e, const term *t, int64_t target)
{
    if (target < 0 || target - e->slack > t->reach)
        return false;
    if (!t->step || ++e->tries > MOST_TRIES)
        return true;
    if (target % t->divisor > e->slack)
        return false;
    int64_t least = weft_greatest(weft_ceil_divide(target - e->slack - t[1].reach, t->step), 0);
    for (int64_t times = weft_least(t->most, target / t->step); times >= least; times--)
        if (search(e, t + 1, target - times * t->step))
            return true;
    return false;
}

static bool may_have_solution(equation *e)
{
    for (int k = e->count - 1; k >= 0; k--) {
        term *t = &e->terms[k];
        t->reach = t->step * t->most + t[1].reach;
        t->divisor = weft_gcd(t->step, t[1].divisor);
    }
    return search(e, e->terms, e->target);
}

static void add_axes(equation *e, const weft_layout *layout, int64_t scale)
{
    for (int axis = 0; axis < layout->shape.rank; axis++)
        if (layout->shape.extents[axis] > 1)
            add_term(e, layout->strides[axis] * scale, 0, layout->shape.extents[axis] - 1);
}

/* Elements overlap when a's address less b's lies in [1 - a's size, b's size - 1]. */
bool weft_may_share_memory(weft_region a, weft_region b)
{
    if (!weft_shape_size(&a.layout->shape) || !weft_shape_size(&b.layout->shape))
        return false;
    int64_t a_size = weft_types[a.layout->type].size, b_size = weft_types[b.layout->type].size;
    equation e = {.target = (int64_t)((uintptr_t)b.data - (uintptr_t)a.data) + b_size - 1,
                  .slack = a_size + b_size - 2};
    add_axes(&e, a.layout, a_size);
    add_axes(&e, b.layout, -b_size);
    return may_have_solution(&e);
}

/* Two indices differ first at some axis, and there one of them is the greater. */
bool weft_may_overlap_itself(const weft_layout *layout)
{
    if (!weft_layout_may_repeat(layout))
        return false;
    const int64_t *extents = layout->shape.extents;
    for (int first = 0; first < layout->shape.rank; first++) {
        if (extents[first] == 1)
            continue;
        equation e = {0};
        add_term(&e, layout->strides[first], 1, extents[first] - 1);
        for (int axis = first + 1; axis < layout->shape.rank; axis++)
            if (extents[axis] > 1)
                add_term(&e, layout->strides[axis], 1 - extents[axis], extents[axis] - 1);
        if (may_have_solution(&e))
            return true;
    }
    return false;
}
