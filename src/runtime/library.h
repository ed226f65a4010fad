/* Functions from libraries that are loaded at run time. */
#ifndef WEFT_RUNTIME_LIBRARY_H
#define WEFT_RUNTIME_LIBRARY_H

#include <stddef.h>

/* A function's name, and the offset of its pointer in a table. */
typedef struct weft_import {
    const char *name;
    size_t offset;
} weft_import;

/* Loads a library for good, since drivers do not bear unloading. NULL leaves the cause in
 * dlerror(). */
void *weft_library_open(const char *name);
/* Fills in a table. Returns the name of the first function that is missing, or NULL. */
const char *weft_library_bind(void *library, int count, const weft_import *symbols, void *table);

#endif
