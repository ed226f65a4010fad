/* Writing .npz files through libzip, straight from the tensors' memory. */
#include "io/bytes.h"
#include "io/npy.h"

#ifdef WEFT_HAVE_LIBZIP
#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <zip.h>

/* zlib's usual level, as in NumPy. libzip's own default is far slower for little gain. */
enum { DEFLATE_LEVEL = 6 };

/* libzip reads these when the archive is closed. */
typedef struct member {
    char header[WEFT_NPY_WRITTEN_HEADER_SIZE];
    weft_packed packed;
} member;

typedef struct sink {
    FILE *stream;
    zip_error_t error;
} sink;

static zip_int64_t sink_result(sink *to, bool succeeded, zip_int64_t result)
{
    if (!succeeded)
        zip_error_set(&to->error, ZIP_ER_WRITE, errno);
    return succeeded ? result : -1;
}

/* Shows libzip an empty archive whose writes go to a stream, so that a .npz file is put in place
 * just as every other file is. */
static zip_int64_t serve_sink(void *state, void *data, zip_uint64_t size, zip_source_cmd_t command)
{
    sink *to = state;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&to->error, data, size);
    case ZIP_SOURCE_STAT:
        zip_stat_init(data);
        ((zip_stat_t *)data)->size = 0;
        ((zip_stat_t *)data)->valid = ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_WRITE:
        return sink_result(to, fwrite(data, 1, size, to->stream) == size, (zip_int64_t)size);
    case ZIP_SOURCE_TELL_WRITE: {
        off_t position = ftello(to->stream);
        return sink_result(to, position >= 0, position);
    }
    case ZIP_SOURCE_SEEK_WRITE: {
        const zip_source_args_seek_t *seek = data;
        return sink_result(to, fseeko(to->stream, seek->offset, seek->whence) == 0, 0);
    }
    default: return 0;
    }
}

static weft_status report(const weft_origin *origin, zip_error_t *error)
{
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        errno = ENOMEM;
    else if (zip_error_system_type(error) == ZIP_ET_SYS)
        errno = zip_error_code_system(error);
    else
        return weft_origin_refuse(origin, "cannot write it: %s", zip_error_strerror(error));
    return weft_origin_errno(origin, "write it");
}

static zip_t *create_archive(sink *to)
{
    zip_source_t *source = zip_source_function_create(serve_sink, to, &to->error);
    if (!source)
        return NULL;
    zip_t *archive = zip_open_from_source(source, ZIP_TRUNCATE, &to->error);
    if (!archive)
        zip_source_free(source);
    return archive;
}

/* The zip format's first day, so that the same tensors always give the same file. */
static time_t fixed_time(void)
{
    struct tm first_day = {.tm_year = 80, .tm_mday = 1, .tm_isdst = -1};
    return mktime(&first_day);
}

static weft_status add_member(const weft_origin *origin, zip_t *archive, const char *name,
                              const weft_tensor *tensor, bool compress, member *held)
{
    weft_status status = weft_bytes_pack(origin->context, tensor, true, &held->packed);
    if (status)
        return status;
    weft_box box = weft_box_of_tensor(tensor);
    zip_buffer_fragment_t parts[] = {
        {(zip_uint8_t *)held->header,
         weft_npy_header_format(held->header, &box, held->packed.fortran_order)},
        {(zip_uint8_t *)held->packed.data, held->packed.size}};
    char *file;
    if (asprintf(&file, "%s.npy", name) < 0)
        return weft_origin_errno(origin, "write it");
    zip_source_t *source = zip_source_buffer_fragment(archive, parts, held->packed.size ? 2 : 1, 0);
    zip_int64_t index = source ? zip_file_add(archive, file, source, ZIP_FL_ENC_GUESS) : -1;
    free(file);
    if (index < 0) {
        zip_source_free(source);
        if (zip_error_code_zip(zip_get_error(archive)) == ZIP_ER_EXISTS)
            return weft_origin_refuse(origin, "two members have the name '%s'", name);
    }
    if (index < 0 || zip_file_set_mtime(archive, (zip_uint64_t)index, fixed_time(), 0) ||
        zip_set_file_compression(archive, (zip_uint64_t)index,
                                 compress ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                 compress ? DEFLATE_LEVEL : 0))
        return report(origin, zip_get_error(archive));
    return WEFT_OK;
}

weft_status weft_npz_save(weft_output *output, const char *const *names,
                          const weft_tensor *const *tensors, size_t count, bool compress)
{
    const weft_origin *origin = &output->origin;
    if (ftello(output->stream) < 0)
        return weft_origin_refuse(origin, "a .npz file cannot be written to a pipe");
    member *members = calloc(count, sizeof *members);
    if (!members)
        return weft_origin_errno(origin, "write it");
    sink to = {.stream = output->stream};
    zip_error_init(&to.error);
    zip_t *archive = create_archive(&to);
    weft_status status = archive ? WEFT_OK : report(origin, &to.error);
    for (size_t i = 0; i < count && !status; i++)
        status = add_member(origin, archive, names[i], tensors[i], compress, &members[i]);
    if (!status && zip_close(archive))
        status = report(origin, zip_get_error(archive));
    if (status && archive)
        zip_discard(archive);
    for (size_t i = 0; i < count; i++)
        weft_tensor_release(members[i].packed.copy);
    free(members);
    zip_error_fini(&to.error);
    return status;
}
#endif
