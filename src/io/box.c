/* Finding a field's box, and passing its bytes to files and to other ranks. */
#include "io/box.h"

#include "base/integer.h"

weft_box weft_box_of_tensor(const weft_tensor *tensor)
{
    weft_box box = {.type = weft_tensor_type(tensor), .rank = weft_tensor_rank(tensor)};
    for (int axis = 0; axis < box.rank; axis++)
        box.shape[axis] = box.counts[axis] = weft_tensor_shape(tensor)[axis];
    return box;
}

weft_box weft_box_of_field(const weft_field *field)
{
    const weft_lattice *lattice = weft_field_lattice(field);
    const weft_context *context = weft_lattice_context(lattice);
    int dimensions = weft_lattice_dimensions(lattice), rest = weft_context_rank(context);
    weft_box box = {.type = weft_field_type(field), .rank = dimensions + weft_field_rank(field)};
    int64_t begin[WEFT_MAX_DIMENSIONS], end[WEFT_MAX_DIMENSIONS];
    weft_lattice_local_box(lattice, begin, end);
    weft_lattice_grid(lattice, box.division.parts);
    for (int direction = 0; direction < dimensions; direction++) {
        int axis = dimensions - 1 - direction, parts = box.division.parts[direction];
        int unit = weft_field_subset(field) && direction == 0 ? 2 : 1;
        box.shape[axis] = weft_lattice_extents(lattice)[direction] / unit;
        box.begin[axis] = begin[direction] / unit;
        box.counts[axis] = (end[direction] - begin[direction]) / unit;
        box.division.place[direction] = rest % parts;
        rest /= parts;
        box.ranks = parts > 1 ? weft_context_ranks(context) : box.ranks;
    }
    for (int axis = dimensions; axis < box.rank; axis++)
        box.shape[axis] = box.counts[axis] = weft_field_shape(field)[axis - dimensions];
    return box;
}

weft_tensor *weft_box_allocate(const weft_origin *origin, const weft_box *box, bool fortran_order)
{
    int64_t strides[WEFT_MAX_RANK] = {0}, size = 1;
    for (int axis = 0; axis < box->rank; axis++) {
        strides[axis] = size;
        size *= box->counts[axis];
    }
    if (weft_origin_check_memory(origin, size * (int64_t)weft_type_size(box->type)))
        return NULL;
    return weft_tensor_new(origin->context, WEFT_HOST, box->type, box->rank, box->counts,
                           fortran_order && size ? strides : NULL);
}

weft_file_region weft_box_region(const weft_box *box, int rank, int64_t offset, int element_bytes,
                                 bool fortran_order)
{
    weft_file_region region = {offset, element_bytes, .rank = rank};
    int64_t stride = element_bytes;
    for (int k = rank - 1; k >= 0; k--) {
        int axis = fortran_order ? rank - 1 - k : k;
        region.counts[k] = box->counts[axis];
        region.strides[k] = stride;
        region.offset += box->begin[axis] * stride;
        stride *= box->shape[axis];
    }
    return region;
}

/* Takes what a call of the table returned. */
static weft_status conclude(const weft_origin *origin, const char *reason)
{
    weft_failure failure;
    if (reason)
        weft_fail(&failure, WEFT_ERROR_SYSTEM, "%s: %s", origin->name, reason);
    return weft_context_agree(
        origin->context,
        reason ? weft_error_set(origin->context, failure.status, failure.message) : WEFT_OK);
}

weft_status weft_box_transfer(const weft_origin *origin, weft_status status, const char *path,
                              bool is_write, const weft_file_region *region, void *data)
{
    status = weft_context_agree(origin->context, status);
    bool is_empty = false;
    for (int axis = 0; axis < region->rank; axis++)
        is_empty |= !region->counts[axis];
    if (status || is_empty)
        return status;
    weft_ranks *ranks = weft_context_ranks(origin->context);
    return conclude(origin, ranks->calls->transfer(ranks, path, is_write, region, data));
}

weft_status weft_box_merge(const weft_origin *origin, weft_status status, const weft_box *box,
                           void *record, int bytes, weft_merge *merge)
{
    if (!box->ranks)
        return status;
    return weft_context_agree(origin->context, status)
               ?: conclude(origin, box->ranks->calls->reduce(box->ranks, record, 1, bytes, merge));
}

weft_status weft_box_pass_back(const weft_origin *origin, weft_status status, const weft_box *box,
                               int direction, void *sent, void *received, int64_t bytes)
{
    weft_ranks *ranks = box->ranks;
    status = weft_context_agree(origin->context, status)
                 ?: conclude(origin, ranks->calls->reserve(ranks, 2));
    if (status)
        return status;
    int parts = box->division.parts[direction], place = box->division.place[direction];
    int before = weft_division_peer(&box->division, direction, (place + parts - 1) % parts);
    int after = weft_division_peer(&box->division, direction, (place + 1) % parts);
    const char *reason = NULL;
    for (int64_t done = 0; done < bytes && !reason; done += WEFT_MOST_MESSAGE_BYTES) {
        int size = (int)weft_least(bytes - done, WEFT_MOST_MESSAGE_BYTES);
        reason = ranks->calls->post(ranks, false, after, (char *)received + done, size)
                     ?: ranks->calls->post(ranks, true, before, (char *)sent + done, size)
                     ?: ranks->calls->wait(ranks);
    }
    return conclude(origin, reason);
}

weft_status weft_shared_output_append(const weft_origin *origin, weft_shared_output *output,
                                      const weft_box *box, weft_file_region region, void *data)
{
    FILE *stream = output->stream;
    int64_t start = stream ? ftello(stream) : 0;
    weft_status status = stream && fflush(stream) ? weft_origin_errno(origin, "write it") : WEFT_OK;
    status = weft_box_merge(origin, status, box, &start, sizeof start, NULL);
    region.offset += start;
    status = weft_box_transfer(origin, status, output->path, true, &region, data);
    if (!status && stream && fseeko(stream, 0, SEEK_END))
        return weft_origin_errno(origin, "seek in it");
    return status;
}
