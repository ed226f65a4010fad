/* Reading and writing whole files. A failure leaves its cause in errno. */
#ifndef WEFT_RUNTIME_FILE_H
#define WEFT_RUNTIME_FILE_H

#include <limits.h>

#include "base/failure.h"

/* The contents and a final NUL, in memory from malloc; or NULL. */
char *weft_file_read(int file, size_t *size);
bool weft_file_write(int file, const void *bytes, size_t size);

/* Formats a path, unless it is too long. */
WEFT_PRINTF(2) bool weft_path_format(char path[PATH_MAX], const char *format, ...);
/* Makes a folder that only this user can enter, in the first place for temporary files that allows
 * it. weft_temporary_folder_remove() removes it with the files inside. */
bool weft_temporary_folder_make(char path[PATH_MAX]);
void weft_temporary_folder_remove(const char *path);

#endif
