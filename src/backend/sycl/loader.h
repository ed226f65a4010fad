/* Finding the SYCL plug-in. */
#ifndef WEFT_BACKEND_SYCL_LOADER_H
#define WEFT_BACKEND_SYCL_LOADER_H

#include "backend/sycl/plugin.h"

/* Both last as long as the process. */
typedef struct weft_sycl_library {
    const weft_sycl_plugin *calls;
    void *handle; /* through which the plug-in's own OpenCL loader is found too */
} weft_sycl_library;

weft_status weft_sycl_load(weft_sycl_library *library, weft_failure *failure);

#endif
