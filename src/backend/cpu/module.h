/* Loading a kernel's shared object from memory. */
#ifndef WEFT_BACKEND_CPU_MODULE_H
#define WEFT_BACKEND_CPU_MODULE_H

#include "runtime/device.h"

typedef struct weft_module {
    weft_cpu_entry *entry;
    void *library;
} weft_module;

/* Whether the blob is an ELF file that reaches its own end. Loading half of one would crash. */
bool weft_module_is_whole(const weft_blob *blob);

weft_status weft_module_load(const weft_blob *blob, weft_module **module, weft_failure *failure);
void weft_module_unload(weft_module *module);

#endif
