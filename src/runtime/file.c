/* Whole files and temporary folders. */
#include "runtime/file.h"

#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/integer.h"
#include "runtime/process.h"

char *weft_file_read(int file, size_t *size)
{
    struct stat facts;
    char *bytes = fstat(file, &facts) ? NULL : malloc((size_t)facts.st_size + 1);
    if (!bytes)
        return NULL;
    for (*size = 0;;) {
        size_t left = (size_t)facts.st_size - *size;
        ssize_t got = left ? TEMP_FAILURE_RETRY(pread(file, bytes + *size, left, (off_t)*size)) : 0;
        if (got < 0) {
            free(bytes);
            return NULL;
        }
        if (got == 0)
            break;
        *size += (size_t)got;
    }
    bytes[*size] = '\0';
    return bytes;
}

bool weft_file_write(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = TEMP_FAILURE_RETRY(write(file, (const char *)bytes + done, size - done));
        if (put < 0)
            return false;
        done += (size_t)put;
    }
    return true;
}

bool weft_path_format(char path[PATH_MAX], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool fits = vsnprintf(path, PATH_MAX, format, arguments) < PATH_MAX;
    va_end(arguments);
    if (!fits)
        errno = ENAMETOOLONG;
    return fits;
}

bool weft_temporary_folder_make(char path[PATH_MAX])
{
    const char *places[] = {weft_setting("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    for (int k = 0; k < WEFT_LENGTH(places); k++) {
        /* A relative path starts with "./", so that no program takes it for an option. */
        if (places[k] &&
            weft_path_format(path, "%s%s/weft-XXXXXX", *places[k] == '/' ? "" : "./", places[k]) &&
            mkdtemp(path))
            return true;
    }
    return false;
}

void weft_temporary_folder_remove(const char *path)
{
    DIR *folder = opendir(path);
    if (folder) {
        for (const struct dirent *file; (file = readdir(folder));)
            unlinkat(dirfd(folder), file->d_name, 0);
        closedir(folder);
    }
    rmdir(path);
}
