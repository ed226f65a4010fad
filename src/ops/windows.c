/* Sliding windows as views, and the correlations that contract them with a kernel. */
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/contract.h"
#include "ops/known.h"
#include "ops/promote.h"

/* How windows move along one axis. */
typedef struct slide {
    int axis;
    int64_t size, stride, dilation, inflation, before, after;
} slide;

static slide plain_slide(int axis, int64_t size)
{
    return (slide){axis, size, .stride = 1, .dilation = 1, .inflation = 1};
}

/* The length of `count` elements that lie `step` apart. */
static int64_t span(weft_scope *s, int64_t count, int64_t step)
{
    return count ? weft_checked_add(s->arena, weft_checked_multiply(s->arena, count - 1, step), 1)
                 : 0;
}

static term inflate_and_pad(weft_scope *s, term x, int count, const slide *slides, term fill)
{
    weft_shape shape = *x->shape;
    int64_t starts[WEFT_MAX_AXES] = {0}, steps[WEFT_MAX_AXES];
    for (int axis = 0; axis < WEFT_MAX_AXES; axis++)
        steps[axis] = 1;
    for (const slide *w = slides; w < slides + count; w++) {
        int64_t padding = weft_checked_add(s->arena, w->before, w->after);
        int64_t inflated = span(s, shape.extents[w->axis], w->inflation);
        shape = weft_shape_with_extent(s, &shape, w->axis,
                                       weft_checked_add(s->arena, inflated, padding));
        starts[w->axis] = w->before;
        steps[w->axis] = w->inflation;
    }
    return weft_array_place(s, x, starts, steps, weft_array_broadcast(s, fill, &shape));
}

static term windows(const weft_op_call *call, term x, int count, const slide *slides, term fill)
{
    weft_scope *s = call->scope;
    term padded = inflate_and_pad(s, x, count, slides, fill);
    weft_shape shape = *padded->shape;
    for (const slide *w = slides; w < slides + count; w++) {
        int64_t room = shape.extents[w->axis], needed = span(s, w->size, w->dilation);
        /* The formula of patches() can give no positions, where NumPy's functions refuse. */
        if (needed - room > (weft_call_has(call, "padding") ? w->stride : 0))
            weft_call_refuse(call,
                             "a window that spans %lld does not fit in axis %d of shape %s, which "
                             "has %lld with its padding",
                             (long long)needed, w->axis, weft_call_shape_text(call, x),
                             (long long)room);
        shape.extents[w->axis] = weft_floor_divide(room - needed, w->stride) + 1;
        weft_shape_append(s, &shape, w->size);
    }
    if (!weft_shape_size(&shape))
        return weft_array_broadcast(s, fill, &shape);
    weft_pool *pool = &s->dag.pool;
    const weft_index *map[WEFT_MAX_AXES] = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        map[axis] = weft_dag_axis(&s->dag, &shape, axis);
    for (int i = 0; i < count; i++) {
        const slide *w = &slides[i];
        map[w->axis] =
            weft_index_add_scaled(pool, weft_index_affine(pool, map[w->axis], w->stride, 0),
                                  w->dilation, map[x->shape->rank + i]);
    }
    return weft_node_view(&s->dag, padded, &shape, map);
}

/* A positive setting for one of `count` axes, which may be given once for all. */
static int64_t setting(const weft_op_call *call, const char *name, int position, int count)
{
    if (!weft_call_has(call, name))
        return 1;
    weft_ints given = weft_call_ints(call, name);
    if (given.count != 1 && given.count != count)
        weft_call_refuse(call, "%s has %d values, but there are %d axes", name, given.count, count);
    int64_t value = given.items[position % given.count];
    if (value < 1)
        weft_call_refuse(call, "%s must be at least 1, not %lld", name, (long long)value);
    return value;
}

static void read_padding(const weft_op_call *call, slide *w, int64_t extent, int position,
                         int count)
{
    weft_scope *s = call->scope;
    const weft_value *padding = weft_call_value(call, "padding");
    if (padding->kind == WEFT_VALUE_STRING) {
        if (weft_call_choice(call, "padding", (const char *[]){"valid", "same", NULL})) {
            int64_t inflated = span(s, extent, w->inflation);
            int64_t past_last = inflated - (weft_ceil_divide(inflated, w->stride) - 1) * w->stride;
            int64_t needed = weft_greatest(span(s, w->size, w->dilation) - past_last, 0);
            w->before = needed / 2;
            w->after = needed - w->before;
        }
        return;
    }
    const char *role = weft_call_role(call, "padding");
    padding = weft_value_as_sequence(s, padding, role);
    weft_ints ends = {0};
    if (padding->count == count)
        ends = weft_value_as_ints(s, padding->items[position], role);
    if (ends.count != 2 || ends.items[0] < 0 || ends.items[1] < 0)
        weft_call_refuse(call,
                         "padding must be 'valid', 'same', or a list of %d (before, after) "
                         "pairs that are not negative",
                         count);
    w->before = ends.items[0];
    w->after = ends.items[1];
}

/* Serves sliding_window_view() too, so the size and the axes go by position. */
static const weft_value *patches(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = weft_call_array(call, 0);
    weft_ints axes = weft_call_axis_list(call, call->parameters[2], x->shape->rank);
    slide slides[WEFT_MAX_AXES];
    for (int i = 0; i < axes.count; i++) {
        slides[i] = (slide){(int)axes.items[i], setting(call, call->parameters[1], i, axes.count),
                            .stride = setting(call, "stride", i, axes.count),
                            .dilation = setting(call, "dilation", i, axes.count),
                            .inflation = setting(call, "inflation", i, axes.count)};
        if (weft_call_has(call, "padding"))
            read_padding(call, &slides[i], x->shape->extents[slides[i].axis], i, axes.count);
    }
    term fill = weft_call_has(call, "fill")
                    ? weft_value_convert(s, weft_call_value(call, "fill"), x->type)
                    : weft_array_identity(s, WEFT_OP_ADD, x->type);
    if (fill->shape->rank)
        weft_call_refuse(call, "fill must be a scalar, but has shape %s",
                         weft_call_shape_text(call, fill));
    return weft_call_return(call, windows(call, x, axes.count, slides, fill));
}

/* Sums the last `count` axes of the windows against a kernel, which lines up with them at the
 * right. */
static term weigh(weft_scope *s, term windows, term kernel, int count)
{
    weft_factor factors[] = {{.node = windows}, {.node = kernel}};
    int rank = windows->shape->rank;
    for (weft_factor *factor = factors; factor < factors + 2; factor++)
        for (int label = rank - factor->node->shape->rank; label < rank; label++)
            factor->labels.items[factor->labels.count++] = label;
    weft_labels result = factors[0].labels;
    result.count -= count;
    return weft_contract(s, 2, factors, &result);
}

static term backwards(weft_scope *s, term v)
{
    return weft_array_slice(s, v, 0, v->shape->extents[0] - 1, -1, v->shape->extents[0]);
}

static bool is_surely_finite(weft_scope *s, term a)
{
    return weft_type_is(a->type, WEFT_KIND_BITS) ||
           weft_known_is_everywhere(s, is_nan(s, minus(s, a, a)), false);
}

enum { CONVOLVE, CORRELATE };

/* NumPy's one-dimensional forms. The shorter vector slides, reversed, over the longer one. */
static term slide_vectors(const weft_op_call *call, term a, term v, const char *mode_name)
{
    enum { VALID, SAME, FULL };
    weft_scope *s = call->scope;
    a = weft_array_at_least(s, a, 1);
    v = weft_array_at_least(s, v, 1);
    if (a->shape->rank > 1 || v->shape->rank > 1 || !a->shape->extents[0] || !v->shape->extents[0])
        weft_call_refuse(call,
                         "a mode goes with two vectors that are not empty, not shapes %s and %s; "
                         "for more axes, use correlate(x, k, axes)",
                         weft_call_shape_text(call, a), weft_call_shape_text(call, v));
    int mode =
        weft_call_has(call, mode_name)
            ? weft_call_choice(call, mode_name, (const char *[]){"valid", "same", "full", NULL})
            : VALID;
    if (call->variant == CORRELATE)
        v = backwards(s, weft_array_conjugate(s, v));
    bool is_swapped = v->shape->extents[0] > a->shape->extents[0];
    term signal = is_swapped ? v : a, kernel = backwards(s, is_swapped ? a : v);
    slide w = plain_slide(0, kernel->shape->extents[0]);
    if (mode == FULL) {
        w.before = w.after = w.size - 1;
    } else if (mode == SAME) {
        w.before = (w.size - (is_swapped && call->variant == CORRELATE)) / 2;
        w.after = w.size - 1 - w.before;
    }
    /* Past the ends the kernel is zero too, so that an infinity in it meets no padding. */
    term zero = weft_array_identity(s, WEFT_OP_ADD, a->type);
    term is_inside = windows(call, weft_array_full(s, WEFT_BOOL, signal->shape, 1), 1, &w,
                             weft_array_identity(s, WEFT_OP_ADD, WEFT_BOOL));
    return weigh(s, windows(call, signal, 1, &w, zero),
                 mode == VALID || is_surely_finite(s, kernel) ? kernel
                                                              : choose(s, is_inside, kernel, zero),
                 1);
}

/* It may come by NumPy's keyword too. */
static term operand(const weft_op_call *call, int position, const char *keyword)
{
    const weft_value *own = call->values[position], *named = weft_call_value(call, keyword);
    if (own != named && !weft_value_is_none(own) && !weft_value_is_none(named))
        weft_call_refuse(call, "give '%s' or '%s', not both", call->parameters[position], keyword);
    if (weft_value_is_none(own) && weft_value_is_none(named))
        weft_call_refuse(call, "'%s' is missing", call->parameters[position]);
    return weft_value_as_node(call->scope, weft_value_is_none(own) ? named : own);
}

static const weft_value *correlate(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term x = operand(call, 0, "a"), k = operand(call, 1, "v");
    weft_type type = weft_promote_nodes(x, k);
    x = weft_array_cast(s, x, type);
    k = weft_array_cast(s, k, type);
    if (weft_call_value(call, "axes")->kind == WEFT_VALUE_STRING)
        return weft_call_return(call, slide_vectors(call, x, k, "axes"));
    if (!weft_call_has(call, "axes"))
        return weft_call_return(call, slide_vectors(call, x, k, "mode"));
    if (weft_call_has(call, "mode"))
        weft_call_refuse(call, "give axes or a mode, not both; to pad, use pad()");
    weft_ints axes = weft_call_axis_list(call, "axes", x->shape->rank);
    if (axes.count != k->shape->rank || !weft_shape_size(k->shape))
        weft_call_refuse(call,
                         "a kernel of shape %s must have an axis, not empty, for each of the %d "
                         "axes listed",
                         weft_call_shape_text(call, k), axes.count);
    slide slides[WEFT_MAX_AXES];
    for (int i = 0; i < axes.count; i++)
        slides[i] = plain_slide((int)axes.items[i], k->shape->extents[i]);
    term all = windows(call, x, axes.count, slides, weft_array_identity(s, WEFT_OP_ADD, type));
    return weft_call_return(call, weigh(s, all, weft_array_conjugate(s, k), axes.count));
}

const weft_builtin weft_window_builtins[] = {
    {"patches", "x, size, axes, stride=1, dilation=1, inflation=1, padding='valid', fill=0",
     patches, 0},
    {"sliding_window_view", "x, window_shape, axis=None", patches, 0},
    {"correlate", "x=None, k=None, axes=None, *, mode=None, a=None, v=None", correlate, CORRELATE},
    {"convolve", "a, v, mode='full'", correlate, CONVOLVE},
    {0},
};
