/* Copying a field, or one site of it, from and to natural order. Both sides are seen as real
 * tensors, so that each copy is an ordinary strided one. */
#include <inttypes.h>
#include <string.h>

#include "api/field.h"
#include "api/ranks.h"

/* A complex tensor's parts become its last axis. */
static weft_tensor as_real(const weft_tensor *model, char *data, weft_layout layout)
{
    if (weft_type_is(layout.type, WEFT_KIND_COMPLEX)) {
        for (int axis = 0; axis < layout.shape.rank; axis++)
            layout.strides[axis] *= layout.shape.extents[axis] > 1 ? 2 : 0;
        layout.type = weft_types[layout.type].part;
        layout.strides[layout.shape.rank] = 1;
        layout.shape.extents[layout.shape.rank++] = 2;
    }
    return weft_tensor_view(model, data, &layout);
}

static weft_status copy(weft_tensor *stored, weft_tensor *natural, bool is_write)
{
    natural->context = natural->in_host_memory ? stored->context : natural->context;
    return is_write ? weft_tensor_copy(stored, natural) : weft_tensor_copy(natural, stored);
}

/* ---- Whole fields */

typedef struct transfer {
    const weft_field *field;
    const weft_tensor *tensor;
    bool is_local; /* the tensor has this rank's sites alone */
} transfer;

static void check_transfer(weft_arena *arena, void *data)
{
    const transfer *t = data;
    if (!t->field || !t->tensor)
        WEFT_REFUSE(arena, "cannot copy between a field and a tensor when the %s is NULL",
                    t->field ? "tensor" : "field");
    const weft_layout *layout = &t->tensor->layout;
    const weft_storage *storage = &t->field->storage;
    weft_shape shape =
        t->is_local ? weft_storage_shape(storage) : weft_storage_undivided_shape(storage);
    if (layout->type != storage->type || !weft_shape_equal(&layout->shape, &shape))
        WEFT_REFUSE(arena, "the field on %s needs a tensor of %s %s, not one of %s %s",
                    weft_sites_describe(arena, &storage->sites), weft_type_name(storage->type),
                    weft_shape_format(arena, &shape), weft_type_name(layout->type),
                    weft_shape_format(arena, &layout->shape));
}

static weft_status check(transfer t)
{
    if (!t.field && !t.tensor)
        return WEFT_ERROR_INPUT;
    return weft_field_try(t.field ? t.field->lattice->context : t.tensor->context, check_transfer,
                          &t);
}

/* Copies the sites that this rank holds. */
static weft_status copy_held(transfer t, bool is_write)
{
    const weft_storage *storage = &t.field->storage;
    weft_layout layout = t.tensor->layout;
    layout.shape = weft_storage_shape(storage);
    int64_t offset = 0;
    for (int direction = 0; !t.is_local && direction < storage->sites.dimensions; direction++) {
        int64_t skipped = weft_storage_held(storage, direction).begin - storage->begin[direction];
        offset += weft_sites_position(&storage->sites, direction, skipped) *
                  layout.strides[weft_sites_axis(&storage->sites, direction)];
    }
    char *data = t.tensor->data;
    if (data && weft_shape_size(&layout.shape))
        data += offset * weft_types[layout.type].size;
    weft_tensor stored = as_real(&t.field->tensor, t.field->tensor.data, t.field->tensor.layout);
    weft_tensor natural = as_real(t.tensor, data, layout);
    return copy(&stored, &natural, is_write);
}

static weft_status copy_checked(transfer t, bool is_write)
{
    weft_status status = check(t);
    return status || !t.field || !t.tensor ? status : copy_held(t, is_write);
}

weft_status weft_field_write_local(weft_field *field, const weft_tensor *from)
{
    return copy_checked((transfer){field, from, true}, true);
}

weft_status weft_field_read_local(const weft_field *field, weft_tensor *to)
{
    return copy_checked((transfer){field, to, true}, false);
}

static weft_status agree(const weft_field *field, weft_status status)
{
    return field ? weft_context_agree_on(field->lattice->context, status, 0) : status;
}

weft_status weft_field_write(weft_field *field, const weft_tensor *from)
{
    return agree(field, copy_checked((transfer){field, from, false}, true));
}

/* Completes bytes of which each rank has read its own, and holds zeros for the rest. */
static weft_status overlay(const weft_field *field, weft_status status, void *bytes, size_t size,
                           uint64_t topic)
{
    weft_context *context = field->lattice->context;
    weft_failure failure;
    status = weft_context_agree_on(context, status, size ^ topic);
    if (!status && weft_sites_are_divided(&field->storage.sites) &&
        weft_ranks_overlay(weft_context_ranks(context), bytes, size, &failure))
        return weft_context_fail(context, &failure);
    return status;
}

weft_tensor *weft_field_to_tensor(const weft_field *field)
{
    if (!field)
        return NULL;
    weft_context *context = field->lattice->context;
    weft_shape shape = weft_storage_undivided_shape(&field->storage);
    weft_tensor *tensor =
        weft_tensor_new(context, WEFT_HOST, field->storage.type, shape.rank, shape.extents, NULL);
    size_t size = (size_t)weft_shape_size(&shape) * weft_type_size(field->storage.type);
    if (tensor && weft_sites_are_divided(&field->storage.sites))
        memset(tensor->data, 0, size);
    weft_status status =
        tensor ? copy_held((transfer){field, tensor, false}, false) : weft_error_status(context);
    if (!overlay(field, status, weft_tensor_data(tensor), size, 0))
        return tensor;
    weft_tensor_release(tensor);
    return NULL;
}

weft_status weft_field_read(const weft_field *field, weft_tensor *to)
{
    transfer t = {field, to, false};
    if (!field || !weft_sites_are_divided(&field->storage.sites))
        return agree(field, copy_checked(t, false));
    weft_status status = check(t);
    if (status)
        return agree(field, status);
    weft_tensor *gathered = weft_field_to_tensor(field);
    if (!gathered)
        return weft_error_status(field->lattice->context);
    weft_tensor natural = weft_tensor_view(to, to->data, &to->layout);
    status = copy(gathered, &natural, false);
    weft_tensor_release(gathered);
    return agree(field, status);
}

typedef struct source {
    const weft_tensor *tensor;
    int dimensions;
} source;

static void check_source(weft_arena *arena, void *data)
{
    const source *s = data;
    if (s->dimensions > s->tensor->layout.shape.rank)
        WEFT_REFUSE(arena, "a field of %d dimensions needs as many axes, but the shape is %s",
                    s->dimensions, weft_shape_format(arena, &s->tensor->layout.shape));
}

/* Where there is no device, or no data, the field serves for planning alone. */
weft_field *weft_field_from_tensor(weft_context *context, const weft_tensor *tensor, int dimensions)
{
    if (weft_context_status(context))
        return NULL;
    weft_status status =
        tensor ? weft_field_try(context, check_source, &(source){tensor, dimensions})
               : weft_context_refuse_null(context, "cannot make a field from a NULL tensor");
    if (weft_context_agree_on(context, status, 0) || !tensor)
        return NULL;
    const weft_shape *shape = &tensor->layout.shape;
    int64_t extents[WEFT_MAX_RANK];
    for (int direction = 0; direction < dimensions; direction++)
        extents[direction] = shape->extents[dimensions - 1 - direction];
    weft_lattice *lattice = weft_lattice_new(context, dimensions, extents);
    if (!lattice)
        return NULL;
    weft_field *field = weft_field_new(lattice, WEFT_ALL_SITES, tensor->layout.type,
                                       shape->rank - dimensions, shape->extents + dimensions);
    weft_lattice_release(lattice);
    if (field && (field->tensor.is_hollow || !weft_field_write(field, tensor)))
        return field;
    weft_field_release(field);
    return NULL;
}

/* ---- Sites */

typedef struct visit {
    const weft_storage *storage;
    const int64_t *coordinates;
    const void *values;
} visit;

static void check_site(weft_arena *arena, void *data)
{
    const visit *v = data;
    const weft_sites *sites = &v->storage->sites;
    if (!v->coordinates || !v->values)
        WEFT_REFUSE(arena, "a site's %s are NULL", v->coordinates ? "values" : "coordinates");
    const char *site = weft_format_shape(arena, sites->dimensions, v->coordinates);
    int64_t sum = 0;
    for (int direction = 0; direction < sites->dimensions; direction++) {
        int64_t at = v->coordinates[direction];
        int64_t begin = v->storage->begin[direction], end = v->storage->end[direction];
        if (at < begin || at >= end)
            WEFT_REFUSE(arena,
                        "the site %s is outside the field, which runs from %" PRId64 " to %" PRId64
                        " in direction %d",
                        site, begin, end - 1, direction);
        sum += at;
    }
    if (sites->subset == (sum % 2 ? WEFT_EVEN_SITES : WEFT_ODD_SITES))
        WEFT_REFUSE(arena, "the site %s is not one of %s", site, weft_sites_describe(arena, sites));
}

static bool holds(const weft_storage *storage, const int64_t *coordinates)
{
    bool is_held = true;
    for (int direction = 0; direction < storage->sites.dimensions; direction++) {
        weft_interval held = weft_storage_held(storage, direction);
        is_held &= coordinates[direction] >= held.begin && coordinates[direction] < held.end;
    }
    return is_held;
}

static size_t site_bytes(const weft_storage *storage)
{
    return (size_t)weft_shape_size(&storage->local) * weft_type_size(storage->type);
}

/* A rank that does not hold the site reads zeros. */
static weft_status copy_site(const weft_field *field, const int64_t *coordinates,
                             const void *values, bool is_write)
{
    const weft_storage *storage = &field->storage;
    weft_status status =
        weft_field_try(field->lattice->context, check_site, &(visit){storage, coordinates, values});
    if (status)
        return status;
    if (!holds(storage, coordinates)) {
        if (!is_write)
            memset((void *)values, 0, site_bytes(storage));
        return WEFT_OK;
    }
    weft_tensor host = {.context = field->lattice->context, .in_host_memory = true};
    weft_tensor natural =
        as_real(&host, (char *)values, weft_layout_contiguous(storage->type, &storage->local));
    weft_layout layout = natural.layout;
    memcpy(layout.strides, field->tensor.layout.strides + storage->sites.dimensions,
           (size_t)layout.shape.rank * sizeof *layout.strides);
    weft_tensor stored = as_real(&field->tensor, weft_field_address(field, coordinates), layout);
    return copy(&stored, &natural, is_write);
}

weft_status weft_field_write_site(weft_field *field, const int64_t *coordinates, const void *values)
{
    return field ? agree(field, copy_site(field, coordinates, values, true)) : WEFT_ERROR_INPUT;
}

weft_status weft_field_read_site(const weft_field *field, const int64_t *coordinates, void *values)
{
    if (!field)
        return WEFT_ERROR_INPUT;
    weft_status status = copy_site(field, coordinates, values, false);
    size_t bytes = (size_t)field->storage.sites.dimensions * sizeof *coordinates;
    return overlay(field, status, values, site_bytes(&field->storage),
                   status ? 0 : weft_hash(coordinates, bytes));
}
