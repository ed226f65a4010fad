/* A field's storage, and the views between it and a field's node. */
#include <string.h>

#include "lattice/field.h"

weft_storage weft_storage_of(const weft_sites *sites, weft_type type, const weft_shape *local)
{
    weft_storage storage = {*sites, type, .local = *local};
    memcpy(storage.end, sites->extents, sizeof storage.end);
    return storage;
}

weft_interval weft_storage_held(const weft_storage *storage, int direction)
{
    weft_interval box = weft_sites_box(&storage->sites, direction);
    return (weft_interval){weft_clamp(storage->begin[direction], box.begin, box.end),
                           weft_clamp(storage->end[direction], box.begin, box.end)};
}

weft_shape weft_storage_shape(const weft_storage *storage)
{
    const weft_sites *sites = &storage->sites;
    weft_shape shape = {.rank = sites->dimensions};
    for (int direction = 0; direction < sites->dimensions; direction++) {
        weft_interval held = weft_storage_held(storage, direction);
        shape.extents[weft_sites_axis(sites, direction)] =
            weft_sites_position(sites, direction, held.end - held.begin);
    }
    for (int axis = 0; axis < storage->local.rank; axis++)
        shape.extents[shape.rank++] = storage->local.extents[axis];
    return shape;
}

weft_shape weft_storage_undivided_shape(const weft_storage *storage)
{
    weft_storage all = *storage;
    all.sites = weft_sites_undivided(&storage->sites);
    return weft_storage_shape(&all);
}

static weft_shape real_shape(const weft_storage *storage)
{
    weft_shape shape = weft_storage_shape(storage);
    if (weft_type_is_complex(storage->type))
        shape.extents[shape.rank++] = 2;
    return shape;
}

/* On a CPU a row along x fills the lanes, and a row's components lie together: (t, z, y, local...,
 * part, x). On a GPU neighbouring work-items take neighbouring sites: (local..., part, t, z, y, x).
 */
weft_layout weft_storage_layout(weft_arena *arena, const weft_storage *storage, bool is_gpu)
{
    weft_layout layout = {weft_types[storage->type].part, .shape = real_shape(storage)};
    int dimensions = storage->sites.dimensions, outer = is_gpu ? 0 : dimensions - 1;
    const int runs[][2] = {{outer, dimensions}, {dimensions, layout.shape.rank}, {0, outer}};
    int64_t stride = 1;
    for (int run = 0; run < WEFT_LENGTH(runs); run++) {
        for (int axis = runs[run][1] - 1; axis >= runs[run][0]; axis--) {
            layout.strides[axis] = stride;
            stride = weft_checked_multiply(arena, stride, layout.shape.extents[axis]);
        }
    }
    return layout;
}

const weft_value *weft_storage_add_input(weft_scope *scope, const weft_input *input)
{
    int number = scope->inputs.count;
    const weft_value *plain = weft_scope_add_input(scope, input);
    if (!input->sites.dimensions)
        return plain;
    weft_storage storage = weft_storage_of(&input->sites, input->type, &input->shape);
    weft_shape shape = weft_storage_shape(&storage), stored = real_shape(&storage);
    term whole = weft_node_input(&scope->dag, number, weft_types[input->type].part, &stored);
    if (weft_type_is_complex(input->type)) {
        term parts[2];
        for (int part = 0; part < 2; part++)
            parts[part] = weft_array_reshape(
                scope, weft_array_slice(scope, whole, shape.rank, part, 1, 1), &shape);
        whole = pair(scope, parts[0], parts[1]);
    }
    weft_field_note_lattice(scope, &input->sites);
    return weft_value_array(scope, weft_node_site(&scope->dag, whole, &input->sites, true));
}

const weft_node *weft_storage_arrange(weft_scope *scope, const weft_storage *storage,
                                      const weft_node *value, const weft_sites *sites)
{
    const weft_sites *held = &storage->sites;
    term site = sites ? weft_node_site(&scope->dag, value, sites, true) : value;
    term whole = weft_node_whole(&scope->dag, site, held);
    weft_shape shape = weft_storage_shape(storage);
    for (int direction = 0; direction < held->dimensions; direction++) {
        int axis = weft_sites_axis(held, direction);
        int64_t skipped =
            weft_storage_held(storage, direction).begin - weft_sites_box(held, direction).begin;
        whole = weft_array_slice(scope, whole, axis, weft_sites_position(held, direction, skipped),
                                 1, shape.extents[axis]);
    }
    if (!weft_type_is_complex(storage->type))
        return whole;
    term parts[] = {weft_array_real(whole), weft_array_imaginary(scope, whole)};
    return weft_field_stack(scope, 2, parts, shape.rank);
}
