/* Filling a table of functions from a shared library. */
#include "runtime/library.h"

#include <dlfcn.h>
#include <string.h>

void *weft_library_open(const char *name)
{
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
}

const char *weft_library_bind(void *library, int count, const weft_import *symbols, void *table)
{
    for (int k = 0; k < count; k++) {
        void *function = dlsym(library, symbols[k].name);
        if (!function)
            return symbols[k].name;
        memcpy((char *)table + symbols[k].offset, &function, sizeof function);
    }
    return NULL;
}
