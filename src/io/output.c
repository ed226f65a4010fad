/* Writing a file so that it is never seen half written. */
#include "io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 1000 };

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* The descriptor that a link such as /dev/fd/1 stands for, or -1. Renaming over the file behind it
 * would cut off whoever opened that descriptor. */
static int descriptor_named(const char *link)
{
    const char *name = link + folder_length(link);
    char *end;
    long number = strtol(name, &end, 10);
    struct stat named, opened;
    if (end == name || *end || number < 0 || number > INT_MAX || stat(link, &named) ||
        fstat((int)number, &opened))
        return -1;
    return named.st_dev == opened.st_dev && named.st_ino == opened.st_ino ? (int)number : -1;
}

/* Follows links one at a time, since the last may name a file that does not exist yet. */
static bool follow_links(weft_output *output, int *descriptor)
{
    for (int links = 0; links < MAX_LINKS; links++) {
        char content[PATH_MAX], *next;
        ssize_t length = readlink(output->target, content, sizeof content);
        if (length <= 0)
            return true;
        *descriptor = descriptor_named(output->target);
        if (*descriptor >= 0)
            return true;
        int kept = content[0] == '/' ? 0 : folder_length(output->target);
        if (asprintf(&next, "%.*s%.*s", kept, output->target, (int)length, content) < 0)
            return false;
        free(output->target);
        output->target = next;
    }
    errno = ELOOP;
    return false;
}

/* Unlike mkstemp(), this leaves a new file's mode to the umask. */
static int create_temporary(weft_output *output, mode_t mode)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        char *name;
        if (asprintf(&name, "%.*s.weft-%ld-%d.tmp", folder_length(output->target), output->target,
                     (long)getpid(), attempt) < 0)
            return -1;
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0) {
            output->temporary = name;
            return descriptor;
        }
        free(name);
        if (errno != EEXIST)
            break;
    }
    return -1;
}

static int open_descriptor(weft_output *output)
{
    int descriptor = -1;
    if (!follow_links(output, &descriptor))
        return -1;
    if (descriptor >= 0)
        return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    struct stat old;
    if (stat(output->target, &old))
        return errno == ENOENT && *output->target ? create_temporary(output, DEFFILEMODE) : -1;
    if (!S_ISREG(old.st_mode))
        return open(output->target, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    if (access(output->target, W_OK))
        return -1;
    descriptor = create_temporary(output, old.st_mode & ACCESSPERMS);
    if (descriptor >= 0)
        (void)fchmod(descriptor, old.st_mode & ACCESSPERMS); /* some file systems have no modes */
    return descriptor;
}

weft_status weft_output_open(weft_output *output, weft_context *context, const char *path)
{
    *output = (weft_output){.origin = {context, path}, .target = strdup(path)};
    int descriptor = output->target ? open_descriptor(output) : -1;
    if (descriptor >= 0)
        output->stream = fdopen(descriptor, "wb");
    if (output->stream)
        return WEFT_OK;
    weft_status status = weft_origin_errno(&output->origin, "write it");
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

static bool flush(weft_output *output)
{
    if (fflush(output->stream) || ferror(output->stream))
        return false;
    return !output->temporary || fsync(fileno(output->stream)) == 0 || errno == EINVAL;
}

weft_status weft_output_close(weft_output *output, weft_status status)
{
    if (!status && !flush(output))
        status = weft_origin_errno(&output->origin, "write it");
    if (output->stream && fclose(output->stream) && !status)
        status = weft_origin_errno(&output->origin, "write it");
    if (output->temporary && !status && rename(output->temporary, output->target))
        status = weft_origin_errno(&output->origin, "replace it");
    if (output->temporary && status)
        unlink(output->temporary);
    free(output->temporary);
    free(output->target);
    return status;
}

weft_status weft_output_try(weft_context *context, const char *path)
{
    struct stat old;
    if (!stat(path, &old) && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode))
        return WEFT_OK;
    weft_output output;
    weft_status status = weft_output_open(&output, context, path);
    weft_output_close(&output, WEFT_ERROR_INPUT);
    return status;
}
