/* Making lattices, fields and ranges of sites. */
#include "api/field.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/ranks.h"
#include "base/integer.h"
#include "runtime/memory.h"

static const int64_t most_sites = (int64_t)1 << 48;

typedef struct attempt {
    weft_arena arena;
    void (*body)(weft_arena *arena, void *data);
    void *data;
} attempt;

static void run_attempt(void *data)
{
    attempt *a = data;
    a->body(&a->arena, a->data);
}

weft_status weft_field_try(weft_context *context, void (*body)(weft_arena *arena, void *data),
                           void *data)
{
    attempt a = {.body = body, .data = data};
    weft_failure failure;
    weft_status status = weft_try(&a.arena, &failure, run_attempt, &a);
    weft_arena_release(&a.arena);
    if (status)
        weft_errors_record(&context->errors, &failure, true);
    return status;
}

/* A copy on the heap of a counted object, or NULL with the failure recorded. */
static void *keep(weft_context *context, const void *object, size_t size)
{
    void *copy = malloc(size);
    if (copy)
        return memcpy(copy, object, size);
    weft_failure failure;
    weft_out_of_memory(&failure);
    weft_errors_record(&context->errors, &failure, true);
    return NULL;
}

/* Makes the tensor that runs bind. Its form tells it from any other field's. */
static void set_tensor(weft_field *field, const weft_tensor *model, char *data,
                       const weft_layout *layout)
{
    weft_tensor *tensor = &field->tensor;
    const weft_storage *storage = &field->storage;
    const weft_sites *sites = &storage->sites;
    *tensor = weft_tensor_view(model, data, layout);
    tensor->field = field;
    tensor->form[0] |= (int64_t)(sites->dimensions | sites->subset << 8 | storage->type << 16)
                       << 32;
    for (int direction = 0; direction < sites->dimensions; direction++) {
        tensor->form[tensor->form_length++] = sites->extents[direction];
        tensor->form[tensor->form_length++] = storage->begin[direction];
    }
}

/* ---- Lattices */

typedef struct lattice_order {
    weft_grid *grid;
    int dimensions;
    const int64_t *extents;
    weft_sites sites; /* the answer */
} lattice_order;

static void check_lattice(weft_arena *arena, void *data)
{
    lattice_order *order = data;
    if (order->dimensions < 1 || order->dimensions > WEFT_MAX_DIMENSIONS)
        WEFT_REFUSE(arena, "a lattice has 1 to %d dimensions, not %d", WEFT_MAX_DIMENSIONS,
                    order->dimensions);
    if (!order->extents)
        WEFT_REFUSE(arena, "a lattice needs its extents, not NULL");
    int64_t volume = 1;
    for (int direction = 0; direction < order->dimensions; direction++) {
        int64_t extent = order->extents[direction];
        if (extent < 1)
            WEFT_REFUSE(arena, "a lattice's extents are at least 1, and direction %d has %" PRId64,
                        direction, extent);
        if (__builtin_mul_overflow(volume, extent, &volume) || volume > most_sites)
            WEFT_REFUSE(arena, "a lattice is too large: it has more than 2^48 sites");
        order->sites.extents[direction] = extent;
    }
    order->sites.dimensions = order->dimensions;
    order->sites.division = weft_grid_divide(arena, order->grid, order->dimensions, order->extents);
}

static void destroy_lattice(void *object)
{
    weft_lattice *lattice = object;
    weft_context_release(lattice->context);
    free(lattice);
}

static weft_lattice *make_lattice(weft_context *context, const weft_sites *sites)
{
    weft_lattice *lattice = keep(context, &(weft_lattice){{1, destroy_lattice}, .context = context},
                                 sizeof(weft_lattice));
    if (!lattice)
        return NULL;
    weft_retain(context);
    weft_field *empty = &lattice->empty;
    empty->storage = weft_storage_of(sites, WEFT_BOOL, &(weft_shape){.rank = 1});
    weft_layout layout = {WEFT_BOOL, .shape = weft_storage_shape(&empty->storage)};
    weft_tensor model = {.context = context,
                         .place = WEFT_DEVICE,
                         .in_host_memory = !context->device->has_own_memory};
    set_tensor(empty, &model, NULL, &layout);
    return lattice;
}

weft_lattice *weft_lattice_new(weft_context *context, int dimensions, const int64_t *extents)
{
    if (weft_context_status(context))
        return NULL;
    lattice_order order = {&context->grid, dimensions, .extents = extents};
    weft_status status = weft_field_try(context, check_lattice, &order);
    const weft_sites *sites = &order.sites;
    return weft_on_every_rank(context, status ? NULL : make_lattice(context, sites),
                              weft_hash(sites->extents, sizeof sites->extents) +
                                  weft_hash(sites->division.parts, sizeof sites->division.parts));
}

void weft_lattice_release(weft_lattice *lattice)
{
    weft_release(lattice);
}

weft_context *weft_lattice_context(const weft_lattice *lattice)
{
    return lattice ? lattice->context : NULL;
}

int weft_lattice_dimensions(const weft_lattice *lattice)
{
    return lattice ? weft_lattice_sites(lattice)->dimensions : 0;
}

const int64_t *weft_lattice_extents(const weft_lattice *lattice)
{
    return lattice ? weft_lattice_sites(lattice)->extents : NULL;
}

void weft_lattice_grid(const weft_lattice *lattice, int *grid)
{
    for (int direction = 0; grid && direction < weft_lattice_dimensions(lattice); direction++)
        grid[direction] =
            (int)weft_greatest(weft_lattice_sites(lattice)->division.parts[direction], 1);
}

void weft_lattice_local_box(const weft_lattice *lattice, int64_t *begin, int64_t *end)
{
    for (int direction = 0; begin && end && direction < weft_lattice_dimensions(lattice);
         direction++) {
        weft_interval box = weft_sites_box(weft_lattice_sites(lattice), direction);
        begin[direction] = box.begin;
        end[direction] = box.end;
    }
}

/* ---- Fields */

typedef struct field_order {
    const weft_lattice *lattice;
    weft_subset subset;
    weft_type type;
    int rank;
    const int64_t *shape;
    weft_storage storage; /* the answer */
    weft_layout layout;
} field_order;

static void lay_out(weft_arena *arena, void *data)
{
    field_order *order = data;
    if ((unsigned)order->subset > WEFT_ODD_SITES)
        WEFT_REFUSE(arena, "%d is not a weft_subset", (int)order->subset);
    if (!weft_type_name(order->type))
        WEFT_REFUSE(arena, "%d is not a weft_type", (int)order->type);
    weft_sites sites = weft_sites_subset(weft_lattice_sites(order->lattice), order->subset);
    weft_sites_check(arena, &sites);
    int most = WEFT_MAX_RANK - sites.dimensions - 1;
    if (order->rank < 0 || order->rank > most)
        WEFT_REFUSE(arena, "a field on %s has 0 to %d local axes, not %d",
                    weft_sites_describe(arena, &sites), most, order->rank);
    if (order->rank && !order->shape)
        WEFT_REFUSE(arena, "a field of rank %d needs a shape, not NULL", order->rank);
    weft_shape local = {.rank = order->rank};
    for (int axis = 0; axis < local.rank; axis++)
        if ((local.extents[axis] = order->shape[axis]) < 0)
            WEFT_REFUSE(arena, "local axis %d of a field has the negative extent %" PRId64, axis,
                        order->shape[axis]);
    order->storage = weft_storage_of(&sites, order->type, &local);
    order->layout =
        weft_storage_layout(arena, &order->storage, order->lattice->context->device->target.is_gpu);
}

static void destroy_field(void *object)
{
    weft_field *field = object;
    weft_tensor_release(field->memory);
    weft_release(field->parent);
    weft_release(field->lattice);
    free(field);
}

static weft_field *start_field(weft_lattice *lattice, const weft_storage *storage)
{
    weft_field *field =
        keep(lattice->context, &(weft_field){{1, destroy_field}, lattice, .storage = *storage},
             sizeof(weft_field));
    if (field)
        weft_retain(lattice);
    return field;
}

static weft_field *make_field(weft_lattice *lattice, field_order *order)
{
    if (weft_field_try(lattice->context, lay_out, order))
        return NULL;
    const weft_layout *layout = &order->layout;
    weft_tensor *memory =
        weft_tensor_new(lattice->context, WEFT_DEVICE, layout->type, layout->shape.rank,
                        layout->shape.extents, layout->strides);
    weft_field *field = memory ? start_field(lattice, &order->storage) : NULL;
    if (!field) {
        weft_tensor_release(memory);
        return NULL;
    }
    field->memory = memory;
    set_tensor(field, memory, memory->data, layout);
    return field;
}

weft_field *weft_field_new(weft_lattice *lattice, weft_subset subset, weft_type type, int rank,
                           const int64_t *shape)
{
    field_order order = {lattice, subset, type, rank, .shape = shape};
    return lattice ? weft_on_every_rank(lattice->context, make_field(lattice, &order), 0) : NULL;
}

void weft_field_release(weft_field *field)
{
    weft_release(field);
}

/* ---- Ranges */

char *weft_field_address(const weft_field *field, const int64_t *coordinates)
{
    const weft_storage *storage = &field->storage;
    const weft_layout *layout = &field->tensor.layout;
    int64_t offset = 0;
    for (int direction = 0; direction < storage->sites.dimensions; direction++) {
        int64_t steps = coordinates[direction] - weft_storage_held(storage, direction).begin;
        steps /= storage->sites.subset && direction == 0 ? 2 : 1;
        offset += steps * layout->strides[weft_sites_axis(&storage->sites, direction)];
    }
    return field->tensor.data ? field->tensor.data + offset * weft_types[layout->type].size : NULL;
}

typedef struct range_order {
    weft_storage storage;
    const int64_t *begin, *end;
} range_order;

static void narrow(weft_arena *arena, void *data)
{
    range_order *order = data;
    weft_storage *storage = &order->storage;
    if (!order->begin || !order->end)
        WEFT_REFUSE(arena, "a range of sites needs both of its ends, not NULL");
    for (int direction = 0; direction < storage->sites.dimensions; direction++) {
        int64_t begin = order->begin[direction], end = order->end[direction];
        if (begin < storage->begin[direction] || begin > end || end > storage->end[direction])
            WEFT_REFUSE(arena,
                        "the range from %" PRId64 " to %" PRId64 " in direction %d does not lie "
                        "within the field's, from %" PRId64 " to %" PRId64,
                        begin, end, direction, storage->begin[direction], storage->end[direction]);
        if (storage->sites.subset && direction == 0 && (begin | end) % 2)
            WEFT_REFUSE(arena,
                        "a range of %s needs even ends along x, not %" PRId64 " and %" PRId64,
                        weft_sites_describe(arena, &storage->sites), begin, end);
        storage->begin[direction] = begin;
        storage->end[direction] = end;
    }
}

static weft_field *make_range(weft_field *field, const int64_t *begin, const int64_t *end)
{
    range_order order = {field->storage, begin, end};
    if (weft_field_try(field->lattice->context, narrow, &order))
        return NULL;
    weft_field *range = start_field(field->lattice, &order.storage);
    if (!range)
        return NULL;
    range->parent = weft_retain(field->parent ? field->parent : field);
    weft_layout layout = field->tensor.layout;
    weft_shape shape = weft_storage_shape(&order.storage);
    memcpy(layout.shape.extents, shape.extents, (size_t)shape.rank * sizeof *shape.extents);
    int64_t first[WEFT_MAX_DIMENSIONS] = {0};
    for (int direction = 0; direction < order.storage.sites.dimensions; direction++)
        first[direction] = weft_storage_held(&order.storage, direction).begin;
    set_tensor(range, &field->tensor,
               weft_shape_size(&shape) ? weft_field_address(field, first) : NULL, &layout);
    return range;
}

weft_field *weft_field_range(weft_field *field, const int64_t *begin, const int64_t *end)
{
    return field ? weft_on_every_rank(field->lattice->context, make_range(field, begin, end), 0)
                 : NULL;
}

/* ---- Properties */

bool weft_field_is_range(const weft_field *field)
{
    return field->parent;
}

weft_lattice *weft_field_lattice(const weft_field *field)
{
    return field ? field->lattice : NULL;
}

weft_subset weft_field_subset(const weft_field *field)
{
    return field ? field->storage.sites.subset : WEFT_ALL_SITES;
}

weft_type weft_field_type(const weft_field *field)
{
    return field ? field->storage.type : WEFT_BOOL;
}

int weft_field_rank(const weft_field *field)
{
    return field ? field->storage.local.rank : 0;
}

const int64_t *weft_field_shape(const weft_field *field)
{
    return field ? field->storage.local.extents : NULL;
}
