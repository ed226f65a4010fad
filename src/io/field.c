/* Fields in files, by way of a host tensor in natural order: of each rank's box where the file
 * allows that, and otherwise of the whole field. */
#include <stdio.h>
#include <sys/stat.h>

#include "base/standard_mode.h"
#include "io/format.h"

/* Looking into a pipe would take its bytes. */
static bool is_regular(const char *path)
{
    struct stat about;
    return path && !stat(path, &about) && S_ISREG(about.st_mode);
}

bool weft_file_is_gauge(const char *path)
{
    FILE *file = is_regular(path) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    unsigned char start[16] = {0};
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return weft_gauge_recognise(start, size);
}

/* ---- Loading */

static weft_field *load_whole(weft_context *context, const char *path, int dimensions,
                              unsigned flags)
{
    weft_tensor *tensor = weft_file_load(context, path, flags);
    weft_status status = weft_context_agree(context, tensor ? WEFT_OK : weft_error_status(context));
    weft_field *field = status ? NULL : weft_field_from_tensor(context, tensor, dimensions);
    weft_tensor_release(tensor);
    return field;
}

static weft_field *new_field_for(weft_context *context, const weft_survey *file, int dimensions)
{
    const weft_npy_header *npy = &file->npy;
    int64_t extents[WEFT_MAX_RANK];
    int64_t link[] = {WEFT_GAUGE_DIRECTIONS, file->gauge.colours, file->gauge.colours};
    for (int direction = 0; direction < dimensions; direction++)
        extents[direction] =
            file->is_npy ? npy->shape[dimensions - 1 - direction] : file->gauge.extents[direction];
    weft_lattice *lattice = weft_lattice_new(context, dimensions, extents);
    weft_field *field = file->is_npy
                            ? weft_field_new(lattice, WEFT_ALL_SITES, npy->type,
                                             npy->rank - dimensions, npy->shape + dimensions)
                            : weft_field_new(lattice, WEFT_ALL_SITES, WEFT_C128, 3, link);
    weft_lattice_release(lattice);
    return field;
}

static weft_status read_box(const weft_origin *origin, const weft_survey *file, bool verify,
                            weft_field *field)
{
    weft_context *context = origin->context;
    weft_box box = weft_box_of_field(field);
    weft_tensor *own = weft_box_allocate(origin, &box, file->is_npy && file->npy.fortran_order);
    weft_status status = weft_context_agree(context, own ? WEFT_OK : weft_error_status(context));
    weft_host_mode mode = weft_standard_mode_enter();
    if (!status && file->is_npy)
        status = weft_npy_read_box(origin, &file->npy, &box, weft_tensor_data(own));
    else if (!status)
        status = weft_gauge_read_box(origin, &file->gauge, &box, verify, weft_tensor_data(own));
    weft_standard_mode_leave(mode);
    if (!status)
        status = weft_field_write_local(field, own);
    weft_tensor_release(own);
    return weft_context_agree(context, status);
}

weft_field *weft_field_load(weft_context *context, const char *path, int dimensions, unsigned flags)
{
    if (!weft_context_ranks(context))
        return load_whole(context, path, dimensions, flags);
    weft_survey file = {0};
    if (weft_context_agree(context, is_regular(path) ? weft_file_survey(context, path, flags, &file)
                                                     : WEFT_OK))
        return NULL;
    if (file.is_npy ? dimensions < 1 || dimensions > file.npy.rank
                    : !file.is_gauge || dimensions != WEFT_GAUGE_DIRECTIONS)
        return load_whole(context, path, dimensions, flags);
    weft_field *field = new_field_for(context, &file, dimensions);
    if (field &&
        !read_box(&(weft_origin){context, path}, &file, !(flags & WEFT_FILE_UNVERIFIED), field))
        return field;
    weft_field_release(field);
    return NULL;
}

/* ---- Saving. The first rank alone opens and renames the file. */

typedef struct saving {
    weft_origin origin;
    unsigned flags;
    weft_file_format format;
    const weft_field *field;
    weft_context *own; /* the field's context */
    bool is_first;
} saving;

/* A failure of the field's own context, on the caller's. */
static weft_status pass_on(const saving *s)
{
    weft_status status = weft_error_status(s->own);
    return s->own == s->origin.context
               ? status
               : weft_error_set(s->origin.context, status, weft_error(s->own));
}

/* Into an output that the first rank has opened, or else by the file's name. */
static weft_status write_whole(const saving *s, weft_output *output)
{
    weft_tensor *tensor = weft_field_to_tensor(s->field);
    weft_status status = tensor ? WEFT_OK : pass_on(s);
    if (tensor && s->is_first)
        status = output ? weft_output_write(output, s->format, tensor)
                        : weft_file_save(s->origin.context, s->origin.name, tensor, s->flags);
    weft_tensor_release(tensor);
    return status;
}

static weft_status write_box(const saving *s, const weft_box *box, weft_shared_output *output)
{
    weft_tensor *own = weft_box_allocate(&s->origin, box, false);
    weft_status status = weft_context_agree(s->own, own ? weft_field_read_local(s->field, own)
                                                        : weft_error_status(s->own));
    weft_host_mode mode = weft_standard_mode_enter();
    if (!status && s->format == WEFT_FORMAT_NPY)
        status = weft_npy_write_box(&s->origin, output, box, weft_tensor_data(own));
    else if (!status)
        status = weft_gauge_write_box(&s->origin, output, weft_gauge_format_of(s->format), box,
                                      weft_tensor_data(own));
    weft_standard_mode_leave(mode);
    weft_tensor_release(own);
    return status;
}

/* What is written in place, such as a pipe, has no temporary file for the others to open. */
static weft_status save_boxes(const saving *s, const weft_box *box)
{
    weft_output output = {0};
    weft_status status = s->is_first ? weft_output_open(&output, s->own, s->origin.name) : WEFT_OK;
    weft_shared_output shared = {.stream = output.stream};
    if (output.temporary)
        snprintf(shared.path, sizeof shared.path, "%s", output.temporary);
    status = weft_box_merge(&s->origin, status, box, shared.path, sizeof shared.path, NULL);
    if (!status)
        status = *shared.path ? write_box(s, box, &shared) : write_whole(s, &output);
    status = weft_context_agree(s->own, status);
    return s->is_first ? weft_output_close(&output, status) : status;
}

weft_status weft_field_save(weft_context *context, const char *path, const weft_field *field,
                            unsigned flags)
{
    if (!field)
        return weft_origin_refuse_null(&(weft_origin){context, path ? path : ""}, "field");
    weft_context *own = weft_lattice_context(weft_field_lattice(field));
    if (weft_context_ranks(own) != weft_context_ranks(context))
        return weft_error_set(context, WEFT_ERROR_INPUT,
                              "a field on several ranks is saved by its own context alone");
    saving s = {{context, path},
                flags,
                .field = field,
                .own = own,
                .is_first = weft_context_rank(context) == 0};
    weft_status status =
        weft_context_agree(context, weft_file_format_for(context, path, flags, &s.format));
    if (status)
        return status;
    if (weft_field_subset(field) && weft_format_is_gauge(s.format))
        return weft_origin_refuse(&s.origin, "a gauge file holds all sites, and this is a half "
                                             "field: save it as .npy, or merge() the halves");
    weft_box box = weft_box_of_field(field);
    bool is_in_boxes = box.ranks && s.format != WEFT_FORMAT_NPZ && !weft_field_is_range(field);
    return weft_context_agree(context, is_in_boxes ? save_boxes(&s, &box) : write_whole(&s, NULL));
}
