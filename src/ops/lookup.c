/* Lookups as views, gathers and scatters. The indices that only a run knows are joined into one
 * position, in C order over their axes. */
#include "ops/lookup.h"

#include <inttypes.h>

#include "graph/details.h"
#include "graph/sites.h"
#include "ops/checks.h"
#include "ops/compose.h"
#include "ops/known.h"
#include "ops/promote.h"

/* A list this short becomes a view, whatever its numbers. */
enum { SHORT_LIST = 8 };

const char *weft_axis_place(weft_scope *scope, const weft_shape *shape, int axis)
{
    return weft_format(scope->arena, "axis %d of shape %s", axis,
                       weft_shape_format(scope->arena, shape));
}

weft_lookup weft_lookup_along(weft_scope *scope, const weft_node *array, int axis,
                              const weft_value *key)
{
    weft_lookup lookup = {array, .first = axis};
    lookup.keys[axis] = key;
    lookup.places[axis] = weft_axis_place(scope, array->shape, axis);
    return lookup;
}

const weft_node *weft_value_as_indices(weft_scope *scope, const weft_value *key)
{
    term index = weft_value_as_node(scope, key);
    if (weft_value_is_sequence(key) && !weft_shape_size(index->shape))
        return weft_array_full(scope, WEFT_I64, index->shape, 0);
    if (!weft_type_is(index->type, WEFT_KIND_INTEGER))
        WEFT_REFUSE(scope->arena, "indices must be integers, not %s; use astype(int64)",
                    weft_value_describe(scope, weft_value_array(scope, index)));
    return index;
}

/* ---- Indices known when planning */

/* A table of valid indices as a function of the position, if it is a line or short; or NULL. */
static const weft_index *as_formula(weft_scope *s, const weft_shape *shape,
                                    const weft_number *table, int64_t extent)
{
    weft_pool *pool = &s->dag.pool;
    int64_t size = weft_shape_size(shape),
            step = size > 1 ? table[1].integer - table[0].integer : 0;
    const weft_index *at = weft_shape_position(s, shape, weft_axes_below(shape->rank));
    bool is_line = true;
    for (int64_t k = 1; k < size; k++)
        is_line &= table[k].integer - table[k - 1].integer == step;
    if (!is_line && size > SHORT_LIST)
        return NULL;
    const weft_index *sum = weft_index_affine(pool, at, is_line ? step : 0, table[0].integer);
    for (int64_t k = 1; !is_line && k < size; k++)
        sum = weft_index_add_scaled(pool, sum, table[k].integer - table[k - 1].integer,
                                    weft_index_at_least(pool, at, k));
    return weft_index_clamp(pool, sum, 0, extent - 1);
}

/* The indices counted from the start of the axis, if planning can tell that they are valid. */
static term settle(weft_scope *s, term index, int64_t extent, const char *place)
{
    if (index->kind == WEFT_NODE_INDEX && index->map[0]->low >= 0 && index->map[0]->high < extent)
        return index;
    bool is_listed = index->kind == WEFT_NODE_TABLE || index->kind == WEFT_NODE_CONSTANT;
    term known = is_listed ? index : weft_known_table(s, index);
    if (!known)
        return NULL;
    int64_t size = known->table ? weft_shape_size(known->shape) : 1;
    weft_number *table = WEFT_ALLOCATE(s->arena, weft_number, size);
    for (int64_t k = 0; k < size; k++) {
        int64_t at = (known->table ? known->table[k] : known->constant).integer;
        if (at < -extent || at >= extent)
            WEFT_REFUSE(s->arena, "index %" PRId64 " is out of range for %s", at, place);
        table[k].integer = at < 0 ? at + extent : at;
    }
    if (!known->table)
        return weft_node_constant(&s->dag, WEFT_I64, known->shape, table[0]);
    const weft_index *formula = as_formula(s, known->shape, table, extent);
    return formula ? weft_node_index(&s->dag, WEFT_I64, known->shape, formula)
                   : weft_node_table(&s->dag, WEFT_I64, known->shape, table);
}

/* ---- Positions */

/* Where each element of a lookup lies in its array. */
typedef struct route {
    weft_shape shape;
    const weft_index *map[WEFT_MAX_AXES]; /* over that shape's axes, and then the position */
    term position, is_good;               /* with the indices' shape, or NULL */
    int64_t count;                        /* of positions */
} route;

static weft_shape index_shape(weft_scope *s, const weft_lookup *lookup)
{
    weft_shape shape = {0};
    for (int axis = 0; axis < lookup->array->shape->rank; axis++) {
        if (!lookup->keys[axis])
            continue;
        const weft_shape *own = weft_value_as_indices(s, lookup->keys[axis])->shape;
        shape = weft_shape_broadcast(s, &shape, own);
    }
    return shape;
}

static weft_shape shape_around(weft_scope *s, const weft_lookup *lookup, const weft_shape *indices)
{
    weft_axes looked_up = 0;
    for (int axis = 0; axis < lookup->array->shape->rank; axis++)
        looked_up |= lookup->keys[axis] ? weft_axes_of(axis) : 0;
    weft_shape others = weft_shape_without(lookup->array->shape, looked_up);
    weft_shape shape = weft_shape_between(&others, 0, lookup->first);
    weft_shape after = weft_shape_between(&others, lookup->first, others.rank);
    weft_shape_extend(s, &shape, indices);
    weft_shape_extend(s, &shape, &after);
    return shape;
}

weft_shape weft_lookup_shape(weft_scope *scope, const weft_lookup *lookup)
{
    weft_shape indices = index_shape(scope, lookup);
    return shape_around(scope, lookup, &indices);
}

static term valid_indices(weft_scope *s, const weft_lookup *lookup, int axis, route *r)
{
    term index = weft_value_as_indices(s, lookup->keys[axis]);
    int64_t extent = lookup->array->shape->extents[axis];
    term settled = settle(s, index, extent, lookup->places[axis]);
    if (settled)
        return settled;
    if (!extent)
        WEFT_REFUSE(s->arena, "every index is out of range for %s", lookup->places[axis]);
    weft_check check = weft_check_index(s, index, extent, lookup->places[axis]);
    r->is_good = r->is_good ? both(s, r->is_good, check.is_good) : check.is_good;
    return check.held;
}

/* An array of the indices' shape, as one of the lookup's. */
static term spread(weft_scope *s, const route *r, int first, term index)
{
    int rank = index->shape->rank;
    weft_axes after = weft_axes_below(r->shape.rank - first) & ~weft_axes_below(rank);
    return weft_array_broadcast(s, weft_array_expand(s, index, after), &r->shape);
}

static void add_digit(weft_scope *s, route *r, term index, int64_t extent)
{
    r->count *= extent;
    weft_type type = r->count <= INT32_MAX ? WEFT_I32 : WEFT_I64;
    index = weft_array_cast(s, index, type);
    if (r->position) {
        term radix = weft_node_constant(&s->dag, type, index->shape, (weft_number){extent});
        index = plus(s, times(s, weft_array_cast(s, r->position, type), radix), index);
    }
    r->position = index;
}

/* For writing, the indices are flattened, and only constants among them join the map: all that can
 * repeat an element is then in the position. */
static route find_route(weft_scope *s, const weft_lookup *lookup, bool is_writing)
{
    weft_pool *pool = &s->dag.pool;
    const weft_shape *whole = lookup->array->shape;
    weft_shape given = index_shape(s, lookup);
    weft_shape indices = is_writing ? (weft_shape){1, {weft_shape_size(&given)}} : given;
    route r = {shape_around(s, lookup, &indices), .count = 1};
    for (int axis = 0, other = 0; axis < whole->rank; axis++) {
        if (!lookup->keys[axis]) {
            int own = other < lookup->first ? other : other + indices.rank;
            r.map[axis] = weft_dag_axis(&s->dag, &r.shape, own);
            other++;
            continue;
        }
        term index = weft_array_broadcast(s, valid_indices(s, lookup, axis, &r), &given);
        term formula = is_writing ? index : spread(s, &r, lookup->first, index);
        if (index->kind == WEFT_NODE_CONSTANT)
            r.map[axis] = weft_index_constant(pool, index->constant.integer);
        else if (!is_writing && formula->kind == WEFT_NODE_INDEX)
            r.map[axis] = formula->map[0];
        else
            add_digit(s, &r, index, whole->extents[axis]);
    }
    const weft_index *rest = weft_index_axis(pool, r.shape.rank, r.count);
    for (int axis = whole->rank - 1; axis >= 0 && weft_shape_size(whole); axis--) {
        if (!r.map[axis]) {
            r.map[axis] = weft_index_modulo(pool, rest, whole->extents[axis]);
            rest = weft_index_divide(pool, rest, whole->extents[axis]);
        }
    }
    return r;
}

const weft_node *weft_lookup_read(weft_scope *scope, const weft_lookup *lookup)
{
    term a = lookup->array;
    weft_shape indices = index_shape(scope, lookup), shape = weft_lookup_shape(scope, lookup);
    route r = weft_shape_size(&indices) ? find_route(scope, lookup, false) : (route){.count = 0};
    if (!weft_shape_size(&shape))
        return weft_array_full(scope, a->type, &shape, 0);
    if (!r.position)
        return weft_node_view(&scope->dag, a, &shape, r.map);
    return weft_node_gather(&scope->dag, a, spread(scope, &r, lookup->first, r.position), r.count,
                            r.map);
}

/* A constant is stored once, and not for each element. */
static term compactly(weft_scope *s, term values)
{
    if (values->kind == WEFT_NODE_COMPLEX)
        return re(values)->kind == im(values)->kind
                   ? pair(s, compactly(s, re(values)), compactly(s, im(values)))
                   : values;
    if (values->kind != WEFT_NODE_CONSTANT)
        return values;
    term one = weft_node_constant(&s->dag, values->type, &(weft_shape){0}, values->constant);
    return weft_array_broadcast(s, weft_node_materialize(&s->dag, one), values->shape);
}

/* The same elements of every site, as a lookup in the whole field. */
static term write_field(weft_scope *s, const weft_lookup *lookup, term values, bool adds)
{
    term a = lookup->array;
    const weft_sites *sites = weft_sites_join(s->arena, a->sites, values->sites);
    weft_lookup whole = {weft_node_whole(&s->dag, a, sites),
                         .first = lookup->first + sites->dimensions};
    for (int axis = 0; axis < a->shape->rank; axis++) {
        whole.keys[sites->dimensions + axis] = lookup->keys[axis];
        whole.places[sites->dimensions + axis] = lookup->places[axis];
    }
    term written = weft_lookup_write(s, &whole, weft_node_whole(&s->dag, values, sites), adds);
    return weft_node_site(&s->dag, written, sites, a->has_field_data || values->has_field_data);
}

const weft_node *weft_lookup_write(weft_scope *scope, const weft_lookup *lookup,
                                   const weft_node *values, bool adds)
{
    term a = lookup->array;
    weft_shape indices = index_shape(scope, lookup);
    if (!weft_shape_size(&indices))
        return a;
    if (a->sites || values->sites)
        return write_field(scope, lookup, values, adds);
    route r = find_route(scope, lookup, true);
    if (!weft_shape_size(a->shape))
        return a;
    term position = r.position ? r.position : weft_array_full(scope, WEFT_I32, &indices, 0);
    if (position->sites)
        WEFT_REFUSE(scope->arena, "indices that are written through must be the same at every "
                                  "site, not a field; use where(), or as_tensor()");
    if (r.is_good)
        position = choose(scope, r.is_good, position, like(scope, position, -1));
    weft_scatter_details details = {adds, lookup->first, .count = r.count};
    for (int axis = 0; axis < a->shape->rank; axis++)
        details.map[axis] = r.map[axis];
    term operands[] = {a, compactly(scope, weft_array_reshape(scope, values, &r.shape)),
                       weft_array_ravel(scope, position)};
    weft_bulk scatter = {
        WEFT_BULK_SCATTER, 1,          adds ? "scatter_add" : "assignment by index",
        {a->type},         {a->shape}, &details,
        sizeof details};
    return weft_node_outcome(&scope->dag, weft_node_bulk(&scope->dag, &scatter, 3, operands), 0);
}
