/* Subscripts of arrays, read and assigned: integers, slices, None, an ellipsis, or one mask.
 * Index arrays look elements up in what the rest of their subscript picks. */
#include <string.h>

#include "graph/details.h"
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/fields.h"
#include "ops/lookup.h"
#include "ops/promote.h"
#include "ops/python.h"

/* A smaller array is rewritten whole in less time than one more launch takes. */
enum { SMALLEST_UPDATED = 4096 };

/* The box of elements that a subscript picks. */
typedef struct selection {
    int64_t starts[WEFT_MAX_AXES], steps[WEFT_MAX_AXES];
    weft_shape box;   /* with an axis for each of the array's */
    weft_shape shape; /* as the user sees it: without integers' axes, and with None's */
} selection;

static void pick(selection *chosen, weft_range range)
{
    int axis = chosen->box.rank++;
    chosen->starts[axis] = range.start;
    chosen->steps[axis] = range.count > 1 ? range.step : 1;
    chosen->box.extents[axis] = range.count;
}

static void pick_range(weft_scope *s, selection *chosen, weft_range range)
{
    pick(chosen, range);
    weft_shape_append(s, &chosen->shape, range.count);
}

static void pick_whole_axes(weft_scope *s, selection *chosen, const weft_shape *shape, int count)
{
    for (; count > 0; count--)
        pick_range(s, chosen, (weft_range){0, 1, shape->extents[chosen->box.rank]});
}

static bool is_mask(weft_scope *s, const weft_value *key)
{
    bool is_array_like = key->kind == WEFT_VALUE_BOOL || key->kind == WEFT_VALUE_ARRAY ||
                         key->kind == WEFT_VALUE_LIST;
    return is_array_like && weft_value_natural_type(s, key) == WEFT_BOOL;
}

static void pick_element(weft_scope *s, selection *chosen, const weft_shape *shape,
                         const weft_value *key)
{
    if (is_mask(s, key))
        WEFT_REFUSE(s->arena, "a mask must be the whole subscript, as in x[mask] = 0; otherwise "
                              "use where()");
    int axis = chosen->box.rank;
    int64_t at = weft_value_as_int(s, key, "an index"), extent = shape->extents[axis];
    if (at < -extent || at >= extent)
        WEFT_REFUSE(s->arena, "index %lld is out of range for axis %d of shape %s", (long long)at,
                    axis, weft_shape_format(s->arena, shape));
    pick(chosen, (weft_range){at < 0 ? at + extent : at, 1, 1});
}

static selection select_box(weft_scope *s, const weft_shape *shape, const weft_value *key)
{
    int count = key->kind == WEFT_VALUE_TUPLE ? key->count : 1, named = 0, ellipses = 0;
    const weft_value *const *keys = key->kind == WEFT_VALUE_TUPLE ? key->items : &key;
    for (int i = 0; i < count; i++) {
        ellipses += keys[i]->kind == WEFT_VALUE_ELLIPSIS;
        named += keys[i]->kind != WEFT_VALUE_ELLIPSIS && !weft_value_is_none(keys[i]);
    }
    if (ellipses > 1)
        WEFT_REFUSE(s->arena, "a subscript can have only one ellipsis");
    if (named > shape->rank)
        WEFT_REFUSE(s->arena, "too many indices: %d for an array of shape %s", named,
                    weft_shape_format(s->arena, shape));
    selection chosen = {0};
    for (int i = 0; i < count; i++) {
        if (weft_value_is_none(keys[i]))
            weft_shape_append(s, &chosen.shape, 1);
        else if (keys[i]->kind == WEFT_VALUE_ELLIPSIS)
            pick_whole_axes(s, &chosen, shape, shape->rank - named);
        else if (keys[i]->kind == WEFT_VALUE_SLICE)
            pick_range(s, &chosen, weft_python_slice(s, keys[i], shape->extents[chosen.box.rank]));
        else
            pick_element(s, &chosen, shape, keys[i]);
    }
    pick_whole_axes(s, &chosen, shape, shape->rank - chosen.box.rank);
    return chosen;
}

static term read_mask(weft_scope *s, term a, const weft_value *key)
{
    term mask = weft_value_as_node(s, key);
    weft_shape leading = weft_shape_between(a->shape, 0, mask->shape->rank);
    if (!weft_shape_equal(mask->shape, &leading))
        WEFT_REFUSE(s->arena, "a mask of shape %s does not match the leading axes of shape %s",
                    weft_shape_format(s->arena, mask->shape),
                    weft_shape_format(s->arena, a->shape));
    return mask;
}

static term subscripted_array(weft_scope *s, const weft_value *self)
{
    if (self->kind != WEFT_VALUE_ARRAY)
        WEFT_REFUSE(s->arena, "%s cannot take a subscript", weft_value_describe(s, self));
    return weft_value_as_node(s, self);
}

/* t[i[mask]] is t[i] under that mask, where the indices that it leaves out need not be valid. */
static const weft_value *look_up_under_mask(weft_scope *s, const weft_value *self,
                                            const weft_value *key)
{
    int rank = key->node->shape->rank, covered = key->mask->shape->rank;
    term mask = weft_array_expand(s, key->mask, weft_axes_below(rank) & ~weft_axes_below(covered));
    term index = choose(s, mask, key->node, like(s, key->node, 0));
    const weft_value *picked = weft_ops_get_item(s, self, weft_value_array(s, index));
    weft_value masked = {WEFT_VALUE_ARRAY, .node = picked->node, .mask = key->mask};
    return WEFT_DUPLICATE(s->arena, weft_value, &masked, 1);
}

const weft_value *weft_ops_get_item(weft_scope *scope, const weft_value *self,
                                    const weft_value *key)
{
    if (weft_value_is_sequence(self))
        return weft_python_get_item(scope, self, key);
    term a = subscripted_array(scope, self);
    if (key->mask && weft_type_is(key->node->type, WEFT_KIND_INTEGER))
        return look_up_under_mask(scope, self, key);
    if (is_mask(scope, key)) {
        weft_value masked = {WEFT_VALUE_ARRAY, .node = a, .mask = read_mask(scope, a, key)};
        return WEFT_DUPLICATE(scope->arena, weft_value, &masked, 1);
    }
    if (weft_key_has_arrays(scope, key)) {
        const weft_value *operands[] = {self, key};
        weft_lookup lookup = weft_key_split(scope, self, key, &key);
        term picked = weft_lookup_read(scope, &lookup);
        return weft_value_keep_sites(scope, weft_value_array(scope, picked), 2, operands);
    }
    selection chosen = select_box(scope, a->shape, key);
    const weft_index *map[WEFT_MAX_AXES];
    for (int axis = 0; axis < chosen.box.rank; axis++)
        map[axis] =
            weft_index_affine(&scope->dag.pool, weft_dag_axis(&scope->dag, &chosen.box, axis),
                              chosen.steps[axis], chosen.starts[axis]);
    a = weft_node_view(&scope->dag, a, &chosen.box, map);
    a = weft_array_reshape(scope, a, &chosen.shape);
    return weft_value_keep_sites(scope, weft_value_array(scope, a), 1, &self);
}

/* What is assigned, in the target's type. As in NumPy, it may have spare leading axes of extent 1.
 */
static term assigned(weft_scope *s, const weft_value *item, weft_type type, const weft_shape *shape)
{
    term value = weft_value_convert(s, item, type);
    int spare = 0;
    while (value->shape->rank - spare > shape->rank && value->shape->extents[spare] == 1)
        spare++;
    weft_shape trimmed = weft_shape_between(value->shape, spare, value->shape->rank);
    return weft_array_broadcast(s, weft_array_reshape(s, value, &trimmed), shape);
}

static term assign_masked(weft_scope *s, term a, term mask, const weft_value *item)
{
    int rank = a->shape->rank, covered = mask->shape->rank;
    weft_shape row = weft_shape_between(a->shape, covered, rank);
    term value = item->mask ? item->node : weft_value_convert(s, item, a->type);
    bool fits = item->mask ? item->mask == mask && value->shape->rank == rank
                           : value->shape->rank <= row.rank || value->shape->extents[0] == 1;
    if (!fits)
        WEFT_REFUSE(s->arena,
                    "x[mask] takes a scalar, a row, or a function of y[mask] with the same mask, "
                    "not %s; use where(mask, y, x)",
                    weft_value_describe(s, item));
    value = assigned(s, weft_value_array(s, value), a->type, item->mask ? a->shape : &row);
    mask = weft_array_expand(s, mask, weft_axes_below(rank) & ~weft_axes_below(covered));
    return choose(s, mask, value, a);
}

static term assign_box(weft_scope *s, term a, const selection *chosen, term value)
{
    term fused = weft_array_place(s, value, chosen->starts, chosen->steps, a);
    int64_t size = weft_shape_size(a->shape), changed = weft_shape_size(&chosen->box);
    if (size < SMALLEST_UPDATED || !changed || changed > size / 2 || fused->sites)
        return fused;
    if (!weft_node_is_rounded(a) || !weft_node_is_rounded(value)) {
        term wide = assign_box(s, weft_node_retype(&s->dag, a, WEFT_F32), chosen,
                               weft_node_retype(&s->dag, value, WEFT_F32));
        return weft_node_retype(&s->dag, wide, a->type);
    }
    weft_update_details details;
    memcpy(details.starts, chosen->starts, sizeof details.starts);
    memcpy(details.steps, chosen->steps, sizeof details.steps);
    weft_bulk update = {WEFT_BULK_UPDATE, 1,        "update",      {a->type},
                        {a->shape},       &details, sizeof details};
    term bulk = weft_node_bulk(&s->dag, &update, 2, (term[]){a, value});
    return weft_node_either(&s->dag, fused, weft_node_outcome(&s->dag, bulk, 0));
}

const weft_value *weft_ops_set_item(weft_scope *scope, const weft_value *self,
                                    const weft_value *key, const weft_value *item)
{
    if (self->kind == WEFT_VALUE_LIST)
        return weft_python_set_item(scope, self, key, item);
    if (self->kind == WEFT_VALUE_TUPLE)
        WEFT_REFUSE(scope->arena, "a tuple's members cannot be assigned; use a list");
    term a = subscripted_array(scope, self);
    const weft_value *operands[] = {self, key, item};
    if (is_mask(scope, key)) {
        term chosen = assign_masked(scope, a, read_mask(scope, a, key), item);
        return weft_value_keep_sites(scope, weft_value_array(scope, chosen), 3, operands);
    }
    if (weft_key_has_arrays(scope, key)) {
        weft_lookup lookup = weft_key_split(scope, self, key, &key);
        weft_shape shape = weft_lookup_shape(scope, &lookup);
        term values = assigned(scope, item, a->type, &shape);
        item = weft_value_array(scope, weft_lookup_write(scope, &lookup, values, false));
    }
    selection chosen = select_box(scope, a->shape, key);
    term value =
        weft_array_reshape(scope, assigned(scope, item, a->type, &chosen.shape), &chosen.box);
    term placed = assign_box(scope, a, &chosen, value);
    return weft_value_keep_sites(scope, weft_value_array(scope, placed), 3, operands);
}
