/* Coordinates, the even and odd halves, and tensors as fields. */
#include "lattice/field.h"

static const weft_value *coordinate(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_sites sites = weft_call_lattice(call);
    int direction = weft_call_direction(call, "mu", &sites);
    const weft_index *at = weft_sites_coordinate(&s->dag.pool, &sites, direction);
    return weft_call_return(call, weft_field_of_index(s, &sites, WEFT_I64, at));
}

static const weft_index *parity_index(weft_pool *pool, const weft_sites *sites)
{
    return weft_index_modulo(pool, weft_sites_coordinate_sum(pool, sites), 2);
}

static const weft_value *parity(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_sites sites = weft_call_lattice(call);
    return weft_call_return(
        call, weft_field_of_index(s, &sites, WEFT_I64, parity_index(&s->dag.pool, &sites)));
}

static const weft_value *extent(const weft_op_call *call)
{
    weft_sites sites = weft_call_lattice(call);
    return weft_value_int(call->scope, sites.extents[weft_call_direction(call, "mu", &sites)]);
}

/* The whole node of one half of an argument. */
static weft_whole half_of(const weft_op_call *call, int position, term node, weft_sites sites,
                          weft_subset subset)
{
    weft_arena *arena = call->scope->arena;
    if (node->sites && node->sites->subset && node->sites->subset != subset)
        weft_call_refuse(call, "%s is a field on %s, and has no %s ones",
                         call->parameters[position], weft_sites_describe(arena, node->sites),
                         subset == WEFT_EVEN_SITES ? "even" : "odd");
    sites.subset = subset;
    weft_sites_check(arena, &sites);
    node = weft_field_narrow(call->scope, node);
    return (weft_whole){weft_node_whole(&call->scope->dag, node, &sites), sites,
                        node->has_field_data};
}

static const weft_value *half(const weft_op_call *call)
{
    term node = weft_call_array(call, 0);
    weft_sites sites = node->sites ? *node->sites : weft_call_whole(call, 0).sites;
    weft_whole chosen = half_of(call, 0, node, sites, (weft_subset)call->variant);
    return weft_call_return(call, weft_whole_site(call->scope, &chosen));
}

term weft_field_merge(weft_scope *scope, const weft_sites *lattice, term even, term odd)
{
    weft_pool *pool = &scope->dag.pool;
    int axis = weft_sites_axis(lattice, 0);
    const weft_index *at = weft_index_divide(pool, weft_sites_local_x(pool, lattice), 2);
    even = weft_array_reindex(scope, even, axis, 2 * even->shape->extents[axis], at);
    odd = weft_array_reindex(scope, odd, axis, 2 * odd->shape->extents[axis], at);
    term is_odd = weft_node_index(&scope->dag, WEFT_BOOL, even->shape,
                                  weft_sites_localize(pool, lattice, parity_index(pool, lattice)));
    return choose(scope, is_odd, odd, even);
}

static weft_sites common_lattice(const weft_op_call *call, const term *halves)
{
    const weft_sites *even = halves[0]->sites, *odd = halves[1]->sites;
    if (even && odd && !weft_sites_share_lattice(even, odd))
        weft_call_refuse(call, "e is on %s, but o is on %s",
                         weft_sites_describe(call->scope->arena, even),
                         weft_sites_describe(call->scope->arena, odd));
    if (!even && !odd)
        return weft_call_whole(call, 0).sites;
    return weft_sites_subset(even ? even : odd, WEFT_ALL_SITES);
}

static const weft_value *merge(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    weft_type type = weft_promote_values(s, 2, call->values);
    term halves[] = {weft_value_convert(s, call->values[0], type),
                     weft_value_convert(s, call->values[1], type)};
    weft_whole merged = {.sites = common_lattice(call, halves)};
    weft_shape local = weft_shape_broadcast(s, halves[0]->shape, halves[1]->shape);
    for (int k = 0; k < 2; k++) {
        merged.has_field_data |= halves[k]->has_field_data;
        halves[k] = half_of(call, k, weft_array_broadcast(s, halves[k], &local), merged.sites,
                            k ? WEFT_ODD_SITES : WEFT_EVEN_SITES)
                        .node;
    }
    merged.node = weft_field_merge(s, &merged.sites, halves[0], halves[1]);
    return weft_call_return(call, weft_whole_site(s, &merged));
}

static const weft_value *as_field(const weft_op_call *call)
{
    static const char *const subsets[] = {"all", "even", "odd", NULL};
    weft_scope *s = call->scope;
    term x = weft_call_array(call, 0);
    if (x->sites)
        weft_call_refuse(call, "x is %s already", weft_value_describe(s, call->values[0]));
    int64_t dimensions = weft_call_int(call, "dims");
    if (dimensions < 1 || dimensions > WEFT_MAX_DIMENSIONS)
        weft_call_refuse(call, "a lattice has 1 to %d dimensions, not %lld", WEFT_MAX_DIMENSIONS,
                         (long long)dimensions);
    weft_call_array_of_rank(call, 0, (int)dimensions);
    if (!weft_shape_count(x->shape, weft_axes_below((int)dimensions)))
        weft_call_refuse(call, "a lattice needs sites, and x has shape %s",
                         weft_call_shape_text(call, x));
    weft_sites sites = {(int)dimensions, .subset = weft_call_choice(call, "subset", subsets)};
    for (int direction = 0; direction < dimensions; direction++)
        sites.extents[direction] = x->shape->extents[weft_sites_axis(&sites, direction)];
    sites.extents[0] *= sites.subset ? 2 : 1;
    sites.division = weft_grid_divide(s->arena, s->grid, sites.dimensions, sites.extents);
    weft_sites_check(s->arena, &sites);
    weft_field_note_lattice(s, &sites);
    return weft_call_return(
        call, weft_node_site(&s->dag, weft_node_own_box(&s->dag, x, &sites), &sites, true));
}

static const weft_value *as_tensor(const weft_op_call *call)
{
    weft_whole field = weft_call_whole(call, 0);
    term rounded = weft_node_cast(&call->scope->dag, field.node, field.node->type);
    term gathered = weft_ranks_gather(call->scope, rounded, &field.sites);
    return weft_call_return(call, weft_node_settle(&call->scope->dag, gathered));
}

const weft_builtin weft_geometry_builtins[] = {
    {"coordinate", "mu, like=None", coordinate, 0},
    {"parity", "like=None", parity, 0},
    {"extent", "mu, like=None", extent, 0},
    {"even", "f", half, WEFT_EVEN_SITES},
    {"odd", "f", half, WEFT_ODD_SITES},
    {"merge", "e, o", merge, 0},
    {"as_field", "x, dims, subset='all'", as_field, 0},
    {"as_tensor", "f", as_tensor, 0},
    {0},
};
