/* Finding the functions on fields, and reading their arguments. */
#include "lattice/field.h"

#include <string.h>

static const weft_builtin *const groups[] = {weft_geometry_builtins, weft_shift_builtins,
                                             weft_site_reduction_builtins, weft_matrix_builtins};

const weft_value *weft_library_find(weft_scope *scope, const char *name)
{
    for (int group = 0; group < WEFT_LENGTH(groups); group++) {
        for (const weft_builtin *row = groups[group]; row->name; row++) {
            if (*row->name == *name && !strcmp(row->name, name)) {
                weft_value function = {WEFT_VALUE_BUILTIN, .builtin = row};
                return WEFT_DUPLICATE(scope->arena, weft_value, &function, 1);
            }
        }
    }
    return weft_ops_find(scope, name);
}

const char *weft_library_name(int position)
{
    for (int group = 0; group < WEFT_LENGTH(groups); group++)
        for (const weft_builtin *row = groups[group]; row->name; row++)
            if (!position--)
                return row->name;
    return weft_ops_name(position);
}

void weft_field_note_lattice(weft_scope *scope, const weft_sites *sites)
{
    WEFT_EACH (known, scope->lattices)
        if (weft_sites_share_lattice(known, sites))
            return;
    WEFT_PUSH(scope->arena, scope->lattices, weft_sites_subset(sites, WEFT_ALL_SITES));
}

static weft_sites only_lattice(const weft_op_call *call, const char *fix)
{
    weft_arena *arena = call->scope->arena;
    const weft_sites *lattices = call->scope->lattices.items;
    if (!call->scope->lattices.count)
        weft_call_refuse(call, "the program has no lattice: bind a field or a lattice, as with "
                               "--field or --lattice, or make a field with as_field()");
    if (call->scope->lattices.count > 1)
        weft_call_refuse(call, "the program has both %s and %s; %s",
                         weft_sites_describe(arena, &lattices[0]),
                         weft_sites_describe(arena, &lattices[1]), fix);
    return lattices[0];
}

weft_sites weft_call_lattice(const weft_op_call *call)
{
    if (!weft_call_has(call, "like"))
        return only_lattice(call, "choose one with like=f");
    return weft_sites_subset(weft_call_like(call), WEFT_ALL_SITES);
}

weft_whole weft_call_whole(const weft_op_call *call, int position)
{
    term node = weft_field_narrow(call->scope, weft_call_array(call, position));
    weft_sites sites = node->sites ? *node->sites : only_lattice(call, "give it a field");
    return (weft_whole){weft_node_whole(&call->scope->dag, node, &sites), sites,
                        node->has_field_data};
}

int weft_call_direction(const weft_op_call *call, const char *name, const weft_sites *sites)
{
    int64_t direction = weft_call_int(call, name);
    if (direction < 0 || direction >= sites->dimensions)
        weft_call_refuse(call, "direction %lld is out of range for %s; use 0 to %d",
                         (long long)direction, weft_sites_describe(call->scope->arena, sites),
                         sites->dimensions - 1);
    return (int)direction;
}

term weft_field_of_index(weft_scope *scope, const weft_sites *sites, weft_type type,
                         const weft_index *index)
{
    weft_sites all = weft_sites_undivided(sites);
    weft_shape shape = weft_sites_shape(scope->arena, &all, &(weft_shape){0});
    term everywhere = weft_node_index(&scope->dag, type, &shape, index);
    return weft_node_site(&scope->dag, weft_node_own_box(&scope->dag, everywhere, sites), sites,
                          false);
}

term weft_field_stack(weft_scope *scope, int count, const term *arrays, int axis)
{
    term *pieces = WEFT_ALLOCATE(scope->arena, term, count);
    for (int k = 0; k < count; k++)
        pieces[k] = weft_array_expand(scope, arrays[k], weft_axes_of(axis));
    return weft_array_concatenate(scope, count, pieces, axis);
}
