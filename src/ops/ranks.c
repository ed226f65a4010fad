/* All-reduces in the graph. To gather, each rank puts its values among zeros, and the bits of all
 * are ored. */
#include "ops/ranks.h"

#include "ops/compose.h"
#include "ops/promote.h"

weft_axes weft_site_axes(const weft_sites *sites, int kept)
{
    weft_axes all = weft_axes_below(sites->dimensions);
    return kept < 0 ? all : all & ~weft_axes_of(weft_sites_axis(sites, kept));
}

static void all_reduce(weft_scope *s, const weft_all_reduce_details *details, int count,
                       term *arrays)
{
    weft_shape each = *arrays[0]->shape, shape = each;
    weft_shape_append(s, &shape, count);
    weft_bulk bulk = {WEFT_BULK_ALL_REDUCE, 1, "all-reduce", {arrays[0]->type}, {&shape}, details,
                      sizeof *details};
    term merged = weft_node_outcome(&s->dag, weft_node_bulk(&s->dag, &bulk, count, arrays), 0);
    for (int k = 0; k < count; k++)
        arrays[k] = weft_array_reshape(s, weft_array_slice(s, merged, each.rank, k, 1, 1), &each);
}

void weft_ranks_merge(weft_scope *scope, int count, const weft_node **arrays, weft_merge *merge,
                      int record_length)
{
    all_reduce(scope, &(weft_all_reduce_details){arrays[0], merge, record_length}, count, arrays);
}

/* Each rank's `a`, laid into one array from its own `starts`. */
static term overlay(weft_scope *s, term source, term a, const weft_shape *shape,
                    const int64_t *starts)
{
    term zeros = weft_array_full(s, a->type, shape, 0);
    if (!weft_shape_size(shape))
        return zeros;
    term placed = weft_array_place(s, a, starts, NULL, zeros);
    bool is_complex = weft_type_is_complex(a->type);
    term parts[] = {weft_array_real(placed), is_complex ? im(placed) : NULL};
    all_reduce(s, &(weft_all_reduce_details){source, NULL, 1}, 1 + is_complex, parts);
    return is_complex ? pair(s, parts[0], parts[1]) : parts[0];
}

/* Gives an axis the undivided extent of a direction, and says where this rank's part starts. */
static int64_t widen(weft_shape *shape, int axis, const weft_sites *sites, int direction)
{
    shape->extents[axis] = weft_sites_position(sites, direction, sites->extents[direction]);
    return weft_sites_position(sites, direction, weft_sites_box(sites, direction).begin);
}

const weft_node *weft_ranks_gather(weft_scope *scope, const weft_node *whole,
                                   const weft_sites *sites)
{
    if (!weft_sites_are_divided(sites))
        return whole;
    weft_shape shape = *whole->shape;
    int64_t starts[WEFT_MAX_AXES] = {0};
    for (int direction = 0; direction < sites->dimensions; direction++) {
        int axis = weft_sites_axis(sites, direction);
        starts[axis] = widen(&shape, axis, sites, direction);
    }
    return overlay(scope, whole, whole, &shape, starts);
}

const weft_node *weft_ranks_pad(weft_scope *scope, const weft_node *a, const weft_sites *sites,
                                int kept)
{
    if (kept < 0 || sites->division.parts[kept] == 1)
        return a;
    weft_shape shape = *a->shape;
    int64_t starts[WEFT_MAX_AXES] = {widen(&shape, 0, sites, kept)};
    return weft_array_place(scope, weft_node_materialize(&scope->dag, a), starts, NULL,
                            weft_array_full(scope, a->type, &shape, 0));
}

/* Every rank gets every rank's own result, along a new first axis, and folds that. */
const weft_node *weft_ranks_fold(weft_scope *scope, weft_op op, const weft_node *whole,
                                 const weft_sites *sites, int kept)
{
    term own = weft_array_fold(scope, op, whole, weft_site_axes(sites, kept));
    if (!weft_sites_are_divided(sites))
        return own;
    own = weft_array_expand(scope, weft_node_materialize(&scope->dag, own), weft_axes_of(0));
    weft_shape shape = *own->shape;
    int64_t starts[WEFT_MAX_AXES] = {0};
    for (int direction = 0; direction < sites->dimensions; direction++) {
        if (direction == kept) {
            starts[1] = widen(&shape, 1, sites, kept);
            continue;
        }
        starts[0] += shape.extents[0] * sites->division.place[direction];
        shape.extents[0] *= sites->division.parts[direction];
    }
    return weft_array_fold(scope, op, overlay(scope, own, own, &shape, starts), weft_axes_of(0));
}
