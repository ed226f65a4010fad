/* Reading files, and wording the failures of all file work. */
#include "io/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 2048, NAME_SHOWN = 1000 };

weft_status weft_origin_refuse(const weft_origin *origin, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    int length = snprintf(message, sizeof message, "%.*s: ", NAME_SHOWN, origin->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
    va_end(arguments);
    return weft_error_set(origin->context, WEFT_ERROR_INPUT, message);
}

weft_status weft_origin_refuse_null(const weft_origin *origin, const char *what)
{
    if (!weft_error_status(origin->context))
        return weft_origin_refuse(origin, "cannot save a NULL %s", what);
    return weft_origin_refuse(origin, "cannot save a NULL %s; the latest failure was: %s", what,
                              weft_error(origin->context));
}

static weft_status status_of_errno(int number)
{
    switch (number) {
    case EACCES:
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOENT:
    case ENOTDIR: return WEFT_ERROR_INPUT;
    case ENOMEM: return WEFT_ERROR_MEMORY;
    default: return WEFT_ERROR_SYSTEM;
    }
}

weft_status weft_origin_errno(const weft_origin *origin, const char *action)
{
    int number = errno;
    char message[MESSAGE_SIZE], reason[128];
    snprintf(message, sizeof message, "%.*s: cannot %s: %s", NAME_SHOWN, origin->name, action,
             strerror_r(number, reason, sizeof reason));
    return weft_error_set(origin->context, status_of_errno(number), message);
}

weft_status weft_origin_check_memory(const weft_origin *origin, int64_t bytes)
{
    int64_t memory = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    if (memory <= 0 || bytes <= memory)
        return WEFT_OK;
    return weft_origin_refuse(
        origin, "its data take %" PRId64 " bytes, and the limit is this machine's memory, %" PRId64,
        bytes, memory);
}

static weft_status read_file(weft_input *input, void *to, size_t size)
{
    if (size == 0 || fread(to, 1, size, input->handle) == size)
        return WEFT_OK;
    if (ferror(input->handle))
        return weft_origin_errno(&input->origin, "read it");
    return weft_origin_refuse(&input->origin, "the file is cut short");
}

weft_status weft_input_open(weft_input *input, weft_context *context, const char *path)
{
    *input = (weft_input){.origin = {context, path}, .size = -1, .read = read_file};
    input->handle = fopen(path, "rbe");
    struct stat about;
    if (!input->handle || fstat(fileno(input->handle), &about))
        return weft_origin_errno(&input->origin, "open it");
    if (S_ISDIR(about.st_mode))
        return weft_origin_refuse(&input->origin, "this is a folder, not a file");
    if (S_ISREG(about.st_mode))
        input->size = about.st_size;
    return WEFT_OK;
}

void weft_input_close(weft_input *input)
{
    if (input->handle)
        fclose(input->handle);
    input->handle = NULL;
}

weft_status weft_input_read_at(weft_input *input, int64_t offset, void *to, size_t size)
{
    if (fseeko(input->handle, offset, SEEK_SET))
        return weft_origin_errno(&input->origin, "seek in it");
    return read_file(input, to, size);
}
