/* NumPy's forms of lookup: subscripts with index arrays, take() and its kin, and scatter_add(). */
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/known.h"
#include "ops/lookup.h"
#include "ops/promote.h"

/* ---- Subscripts */

static bool is_index_array(weft_scope *s, const weft_value *key)
{
    if (key->kind != WEFT_VALUE_ARRAY && !weft_value_is_sequence(key))
        return false;
    if (weft_value_natural_type(s, key) == WEFT_BOOL)
        return false;
    return !key->node || key->node->shape->rank || !weft_known_scalar(s, key->node);
}

static int list_keys(const weft_value *const *key, const weft_value *const **keys)
{
    bool is_tuple = (*key)->kind == WEFT_VALUE_TUPLE;
    *keys = is_tuple ? (*key)->items : key;
    return is_tuple ? (*key)->count : 1;
}

bool weft_key_has_arrays(weft_scope *scope, const weft_value *key)
{
    const weft_value *const *keys;
    for (int count = list_keys(&key, &keys), i = 0; i < count; i++)
        if (is_index_array(scope, keys[i]))
            return true;
    return false;
}

/* Beside an index array, an integer counts as one too. */
static bool is_looked_up(weft_scope *s, const weft_value *key)
{
    bool is_array = key->kind == WEFT_VALUE_ARRAY || weft_value_is_sequence(key);
    return key->kind == WEFT_VALUE_INT ||
           (is_array && weft_value_natural_type(s, key) != WEFT_BOOL);
}

weft_lookup weft_key_split(weft_scope *scope, const weft_value *self, const weft_value *key,
                           const weft_value **slices)
{
    const weft_value *const *keys, *none = weft_value_none();
    int count = list_keys(&key, &keys), named = 0;
    const weft_value *all =
        weft_value_sequence(scope, WEFT_VALUE_SLICE, 3, (const weft_value *[]){none, none, none});
    const weft_value **plain = WEFT_ALLOCATE(scope->arena, const weft_value *, count);
    for (int i = 0; i < count; i++) {
        plain[i] = is_looked_up(scope, keys[i]) ? all : keys[i];
        named += keys[i]->kind != WEFT_VALUE_ELLIPSIS && !weft_value_is_none(keys[i]);
    }
    *slices = weft_value_sequence(scope, WEFT_VALUE_TUPLE, count, plain);
    weft_lookup lookup = {weft_ops_get_item(scope, self, *slices)->node, .first = -1};
    /* The indices' axes take the place of neighbouring arrays, and otherwise come first. */
    for (int i = 0, axis = 0, added = 0, previous = 0; i < count; i++) {
        if (plain[i] != keys[i]) {
            lookup.first = lookup.first < 0 ? axis : previous == i - 1 ? lookup.first : 0;
            lookup.keys[axis] = keys[i];
            lookup.places[axis] = weft_axis_place(scope, self->node->shape, axis - added);
            previous = i;
        }
        added += weft_value_is_none(keys[i]);
        axis += keys[i]->kind == WEFT_VALUE_ELLIPSIS ? self->node->shape->rank - named : 1;
    }
    return lookup;
}

/* ---- Functions */

/* The first argument, flattened if the axis is None. */
static term array_and_axis(const weft_op_call *call, int *axis)
{
    term a = weft_array_at_least(call->scope, weft_call_array(call, 0), 1);
    bool is_flat = !weft_call_has(call, "axis");
    *axis = is_flat ? 0 : weft_call_axis(call, "axis", a->shape->rank);
    return is_flat ? weft_array_ravel(call->scope, a) : a;
}

static const weft_value *take(const weft_op_call *call)
{
    enum { RAISE, WRAP, CLIP };
    static const char *const modes[] = {"raise", "wrap", "clip", NULL};
    weft_scope *s = call->scope;
    int axis, mode = weft_call_choice(call, "mode", modes);
    term a = array_and_axis(call, &axis), index = weft_value_as_indices(s, call->values[1]);
    int64_t extent = a->shape->extents[axis];
    if (mode != RAISE && extent) {
        index = weft_array_cast(s, index, WEFT_I64);
        term bound = weft_node_constant(&s->dag, WEFT_I64, index->shape,
                                        (weft_number){mode == WRAP ? extent : extent - 1});
        index = mode == WRAP ? combine(s, WEFT_OP_REMAINDER, index, bound)
                             : combine(s, WEFT_OP_MIN, bound,
                                       combine(s, WEFT_OP_MAX, index, like(s, index, 0)));
    }
    weft_lookup lookup = weft_lookup_along(s, a, axis, weft_value_array(s, index));
    return weft_call_return(call, weft_lookup_read(s, &lookup));
}

static const weft_value *take_along_axis(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    int axis;
    term a = array_and_axis(call, &axis), index = weft_value_as_indices(s, call->values[1]);
    bool fits = index->shape->rank == a->shape->rank;
    for (int other = 0; fits && other < a->shape->rank; other++) {
        int64_t own = a->shape->extents[other], given = index->shape->extents[other];
        fits = other == axis || own == given || own == 1 || given == 1;
    }
    if (!fits)
        weft_call_refuse(call,
                         "indices of shape %s must have the rank of shape %s, and broadcast "
                         "against it along every axis but %d",
                         weft_call_shape_text(call, index), weft_call_shape_text(call, a), axis);
    weft_lookup lookup = weft_lookup_along(s, a, axis, weft_value_array(s, index));
    lookup.first = 0;
    for (int other = 0; other < a->shape->rank; other++) {
        if (other == axis)
            continue;
        weft_shape line = {0};
        for (int k = other; k < a->shape->rank; k++)
            weft_shape_append(s, &line, k == other ? a->shape->extents[k] : 1);
        lookup.keys[other] = weft_value_array(
            s, weft_node_index(&s->dag, WEFT_I64, &line, weft_dag_axis(&s->dag, &line, 0)));
        lookup.places[other] = weft_axis_place(s, a->shape, other);
    }
    return weft_call_return(call, weft_lookup_read(s, &lookup));
}

/* Bools are counted, and 16-bit floats are added up as float32. */
static const weft_value *scatter_add(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    term a = weft_call_array_of_rank(call, 0, 1);
    weft_type type = a->type, added = type == WEFT_BOOL ? WEFT_I64 : weft_types[type].computed;
    const weft_value *given = call->values[2];
    weft_type joint =
        weft_promote_values(s, 2, (const weft_value *[]){weft_value_array(s, a), given});
    if (!weft_ops_can_cast(joint, type))
        weft_call_refuse(call, "%s cannot be added to %s, by the same_kind rule; use astype()",
                         weft_value_describe(s, given), weft_type_name(type));
    weft_lookup lookup =
        weft_lookup_along(s, weft_array_cast(s, a, added),
                          weft_call_axis(call, "axis", a->shape->rank), call->values[1]);
    weft_shape shape = weft_lookup_shape(s, &lookup);
    term values = weft_array_cast(s, weft_value_convert(s, given, type), added);
    term sums = weft_lookup_write(s, &lookup, weft_array_broadcast(s, values, &shape), true);
    return weft_call_return(call, weft_array_cast(s, sums, type));
}

const weft_builtin weft_index_array_builtins[] = {
    {"take", "a, indices, axis=None, out=None, mode='raise'", take, 0},
    {"take_along_axis", "arr, indices, axis=-1", take_along_axis, 0},
    {"scatter_add", "x, index, values, axis=0", scatter_add, 0},
    {0},
};
