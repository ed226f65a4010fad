/* Composing views, and reading strides off the offsets that they give. */
#include "lower/strided.h"

#include <string.h>

#include "lower/fuse.h"
#include "lower/places.h"

/* An index heavier than this will not simplify to strides. */
enum { HEAVIEST_INDEX = 64 };

weft_peeled weft_peeled_start(weft_buffers *buffers, const weft_node *value)
{
    weft_peeled peeled = {.value = value};
    bool is_complex = value->kind == WEFT_NODE_COMPLEX;
    for (int part = 0; part <= is_complex; part++)
        peeled.parts[part] =
            weft_buffers_resolve(buffers, is_complex ? value->operands[part] : value);
    for (int axis = 0; axis < value->shape->rank; axis++)
        peeled.at[axis] =
            weft_index_axis(buffers->builder->pool, axis, value->shape->extents[axis]);
    return peeled;
}

bool weft_peeled_next(weft_buffers *buffers, weft_peeled *peeled)
{
    const weft_node *real = peeled->parts[0], *imaginary = peeled->parts[1];
    if (imaginary && imaginary->kind == WEFT_NODE_MAP && imaginary->op == WEFT_OP_NEG) {
        peeled->parts[1] = weft_buffers_resolve(buffers, imaginary->operands[0]);
        peeled->is_conjugate = !peeled->is_conjugate;
        return true;
    }
    if (real->kind != WEFT_NODE_VIEW ||
        (imaginary && (imaginary->kind != WEFT_NODE_VIEW || imaginary->map != real->map ||
                       imaginary->operands[0]->shape != real->operands[0]->shape)))
        return false;
    const weft_index *source[WEFT_MAX_AXES] = {0};
    weft_view_source(buffers->builder->pool, real, peeled->at, source);
    for (int axis = 0; axis < real->operands[0]->shape->rank; axis++)
        if (source[axis]->weight > HEAVIEST_INDEX)
            return false;
    memcpy((void *)peeled->at, (const void *)source, sizeof source);
    for (int part = 0; part < 2 && peeled->parts[part]; part++)
        peeled->parts[part] = weft_buffers_resolve(buffers, peeled->parts[part]->operands[0]);
    return true;
}

const weft_node *weft_peeled_leaf(weft_buffers *buffers, const weft_peeled *peeled)
{
    const weft_node *real = peeled->parts[0], *imaginary = peeled->parts[1];
    weft_type type = weft_types[real->type].computed;
    if (real->kind == WEFT_NODE_INPUT)
        type = buffers->request->inputs[real->number].layout.type;
    else if (real->kind == WEFT_NODE_OUTCOME)
        type = real->operands[0]->bulk->types[real->number];
    else if (real->kind != WEFT_NODE_TABLE)
        return NULL;
    bool is_pair =
        !imaginary || (imaginary->kind == real->kind && imaginary->part == 1 &&
                       imaginary->number == real->number && imaginary->operands == real->operands);
    return type == peeled->value->type && real->part == 0 && is_pair ? real : NULL;
}

bool weft_peeled_view(weft_buffers *buffers, const weft_peeled *peeled, weft_home *home)
{
    const weft_index *offset = weft_layout_offset(buffers->builder->pool, home->layout, peeled->at);
    weft_layout layout = {home->layout->type, *peeled->value->shape, {0}};
    for (int k = 0; k < offset->count; k++) {
        if (offset->terms[k].atom->kind != WEFT_ATOM_VARIABLE)
            return false;
        layout.strides[offset->terms[k].atom->position] = offset->terms[k].coefficient;
    }
    home->layout = WEFT_DUPLICATE(buffers->builder->arena, weft_layout, &layout, 1);
    home->offset += offset->constant;
    return true;
}

/* Whether the value lies at `home` when the base has this layout there. */
static bool gives(weft_buffers *buffers, const weft_peeled *peeled, const weft_layout *base,
                  weft_home home)
{
    weft_home seen = {.layout = base};
    return weft_peeled_view(buffers, peeled, &seen) && !seen.offset &&
           weft_layout_equal(seen.layout, home.layout);
}

bool weft_peeled_invert(weft_buffers *buffers, const weft_peeled *peeled, weft_home *home)
{
    const weft_shape *shape = peeled->parts[0]->shape;
    if (peeled->is_conjugate || weft_shape_size(shape) != weft_shape_size(peeled->value->shape))
        return false;
    weft_layout layout = weft_layout_contiguous(home->layout->type, shape), permuted = layout;
    bool is_permutation = true;
    for (int axis = 0; axis < shape->rank; axis++) {
        const weft_atom *variable = weft_index_as_variable(peeled->at[axis]);
        is_permutation &= shape->extents[axis] == (variable ? variable->high + 1 : 1);
        permuted.strides[axis] = variable ? home->layout->strides[variable->position] : 0;
    }
    layout = is_permutation ? permuted : layout;
    if (!gives(buffers, peeled, &layout, *home))
        return false;
    home->layout = WEFT_DUPLICATE(buffers->builder->arena, weft_layout, &layout, 1);
    return true;
}
