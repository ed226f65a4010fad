/* The public calls on files: each finds the format, and hands over to it. */
#include "io/format.h"

#include <stdlib.h>
#include <string.h>

#include "base/standard_mode.h"

/* What to take from a file: a survey, a description, or else a tensor. */
typedef struct request {
    const char *member;
    unsigned flags;
    weft_survey *survey;
    FILE *description;
    weft_tensor *tensor;
} request;

static weft_status check_call(weft_context *context, const char *path, unsigned flags)
{
    weft_status status = weft_context_status(context);
    if (status)
        return status;
    if (!path || !*path)
        return weft_error_set(context, WEFT_ERROR_INPUT, "the file's name is empty");
    if (flags & ~(unsigned)(WEFT_FILE_UNVERIFIED | WEFT_FILE_COMPRESS))
        return weft_origin_refuse(&(weft_origin){context, path}, "unknown flags 0x%x", flags);
    return WEFT_OK;
}

static weft_status survey_gauge(weft_input *input, weft_gauge_header_reader *read_header,
                                const request *wanted)
{
    weft_gauge_header *header = &wanted->survey->gauge;
    wanted->survey->is_gauge = true;
    return read_header(input, header)
               ?: weft_gauge_verify_size(input, header, !(wanted->flags & WEFT_FILE_UNVERIFIED));
}

static weft_status read_seekable(weft_input *input, request *wanted)
{
    const weft_origin *origin = &input->origin;
    unsigned char start[16] = {0};
    size_t size = input->size < (int64_t)sizeof start ? (size_t)input->size : sizeof start;
    weft_status status = weft_input_read_at(input, 0, start, size);
    if (status)
        return status;
    weft_gauge_header_reader *read_header = weft_gauge_recognise(start, size);
    if (wanted->survey)
        return read_header ? survey_gauge(input, read_header, wanted) : WEFT_OK;
    if (memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "PK\5\6", 4) == 0)
        return wanted->description ? weft_npz_describe(origin, wanted->description)
                                   : weft_npz_load(origin, wanted->member, &wanted->tensor);
    if (wanted->member)
        return weft_origin_refuse(origin, "this is not a .npz file, so it has no member '%s'",
                                  wanted->member);
    if (read_header)
        return weft_gauge_load(input, read_header, !(wanted->flags & WEFT_FILE_UNVERIFIED),
                               &wanted->tensor, wanted->description);
    if (start[0] == 0x1f && start[1] == 0x8b)
        return weft_origin_refuse(origin, "the file is compressed with gzip: unpack it first");
    return weft_origin_refuse(origin, "this is not a .npy, .npz, NERSC, ILDG, SciDAC or MILC file");
}

/* A .npy file is told by one byte, which can be put back even into a pipe. */
static weft_status read_any(weft_input *input, request *wanted)
{
    int first = ungetc(getc(input->handle), input->handle);
    if (ferror(input->handle))
        return weft_origin_errno(&input->origin, "read it");
    if (first == EOF)
        return weft_origin_refuse(&input->origin, "the file is empty");
    bool is_npy = first == (unsigned char)WEFT_NPY_MAGIC[0] && !wanted->member;
    if (is_npy && wanted->survey) {
        wanted->survey->is_npy = true;
        return weft_npy_numeric_header_read(input, &wanted->survey->npy);
    }
    if (is_npy)
        return wanted->description ? weft_npy_describe(input, wanted->description)
                                   : weft_npy_load(input, &wanted->tensor);
    if (input->size < 0)
        return weft_origin_refuse(&input->origin, "only a .npy file can be read from a pipe");
    return read_seekable(input, wanted);
}

static weft_status read_path(weft_context *context, const char *path, request *wanted)
{
    weft_status status = check_call(context, path, wanted->flags);
    if (status)
        return status;
    weft_host_mode mode = weft_standard_mode_enter();
    weft_input input;
    status = weft_input_open(&input, context, path);
    if (!status)
        status = read_any(&input, wanted);
    weft_input_close(&input);
    weft_standard_mode_leave(mode);
    if (status || wanted->description) {
        weft_tensor_release(wanted->tensor);
        wanted->tensor = NULL;
    }
    return status;
}

weft_status weft_file_survey(weft_context *context, const char *path, unsigned flags,
                             weft_survey *survey)
{
    return read_path(context, path, &(request){.flags = flags, .survey = survey});
}

weft_tensor *weft_file_load(weft_context *context, const char *path, unsigned flags)
{
    request wanted = {.flags = flags};
    read_path(context, path, &wanted);
    return wanted.tensor;
}

weft_tensor *weft_archive_load(weft_context *context, const char *path, const char *member)
{
    request wanted = {.member = member};
    read_path(context, path, &wanted);
    return wanted.tensor;
}

char *weft_file_describe(weft_context *context, const char *path, unsigned flags)
{
    char *text = NULL;
    size_t size;
    request wanted = {.flags = flags, .description = open_memstream(&text, &size)};
    weft_status status = wanted.description ? read_path(context, path, &wanted) : WEFT_OK;
    bool complete = wanted.description && !ferror(wanted.description);
    if (wanted.description && fclose(wanted.description))
        complete = false;
    if (!status && (!complete || !text))
        status = weft_error_set(context, WEFT_ERROR_MEMORY, "out of memory");
    if (!status)
        return text;
    free(text);
    return NULL;
}

weft_status weft_archive_save(weft_context *context, const char *path, const char *const *names,
                              const weft_tensor *const *tensors, size_t count, unsigned flags)
{
    weft_status status = check_call(context, path, flags);
    if (status)
        return status;
    weft_origin origin = {context, path};
    if (!count || !names || !tensors)
        return weft_origin_refuse(&origin, "there is nothing to save");
    for (size_t i = 0; i < count; i++)
        if (!names[i] || !*names[i] || !tensors[i])
            return weft_origin_refuse(&origin, "member %zu lacks a name or a tensor", i);
    weft_output output;
    status = weft_output_open(&output, context, path);
    if (!status)
        status = weft_npz_save(&output, names, tensors, count, flags & WEFT_FILE_COMPRESS);
    return weft_output_close(&output, status);
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

weft_status weft_file_format_for(weft_context *context, const char *path, unsigned flags,
                                 weft_file_format *format)
{
    static const struct {
        const char *extension;
        weft_file_format format;
    } formats[] = {{"", WEFT_FORMAT_NPY},       {".npy", WEFT_FORMAT_NPY},
                   {".npz", WEFT_FORMAT_NPZ},   {".nersc", WEFT_FORMAT_NERSC},
                   {".ildg", WEFT_FORMAT_ILDG}, {".lime", WEFT_FORMAT_ILDG}};
    weft_status status = check_call(context, path, flags);
    if (status)
        return status;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        *format = formats[i].format;
        if (strcasecmp(extension_of(path), formats[i].extension) == 0)
            return WEFT_OK;
    }
    return weft_origin_refuse(&(weft_origin){context, path},
                              "the extension picks the format, and '%s' is none of .npy, .npz, "
                              ".nersc, .ildg and .lime",
                              extension_of(path));
}

weft_status weft_output_write(weft_output *output, weft_file_format format,
                              const weft_tensor *tensor)
{
    weft_host_mode mode = weft_standard_mode_enter();
    weft_status status = format == WEFT_FORMAT_NPY
                             ? weft_npy_save(output, tensor)
                             : weft_gauge_save(output, weft_gauge_format_of(format), tensor);
    weft_standard_mode_leave(mode);
    return status;
}

weft_status weft_file_save(weft_context *context, const char *path, const weft_tensor *tensor,
                           unsigned flags)
{
    weft_file_format format;
    weft_status status = weft_file_format_for(context, path, flags, &format);
    if (status)
        return status;
    if (!tensor)
        return weft_origin_refuse_null(&(weft_origin){context, path}, "tensor");
    if (format == WEFT_FORMAT_NPZ)
        return weft_archive_save(context, path, &(const char *){"arr_0"}, &tensor, 1, flags);
    weft_output output;
    status = weft_output_open(&output, context, path);
    if (!status)
        status = weft_output_write(&output, format, tensor);
    return weft_output_close(&output, status);
}

weft_status weft_file_check_save(weft_context *context, const char *path, weft_type type, int rank,
                                 const int64_t *shape)
{
    weft_file_format format;
    weft_status status = weft_file_format_for(context, path, 0, &format);
    if (status)
        return status;
    weft_tensor *hollow = weft_wrap_device(context, NULL, type, rank, shape, NULL);
    if (!hollow)
        return weft_error_status(context);
    weft_box box = weft_box_of_tensor(hollow);
    weft_tensor_release(hollow);
    weft_gauge_header header = {.format = weft_gauge_format_of(format)};
    if (weft_format_is_gauge(format))
        status = weft_gauge_header_for(&(weft_origin){context, path}, &box, &header);
    return status ?: weft_output_try(context, path);
}
