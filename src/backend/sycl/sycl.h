/* The SYCL back end, whose C++ half is the plug-in in plugins/sycl. */
#ifndef WEFT_BACKEND_SYCL_SYCL_H
#define WEFT_BACKEND_SYCL_SYCL_H

#include "runtime/device.h"

extern const weft_backend weft_sycl_backend;

typedef struct weft_sycl_request {
    const void *queue; /* a caller's sycl::queue, or NULL for the device of this number */
    int number;
    bool is_native;
} weft_sycl_request;

weft_status weft_sycl_start(const weft_sycl_request *request, weft_device **device,
                            weft_failure *failure);

#endif
