/* An open SYCL device. Its memory is USM, or a stand-in for a caller's buffer, and its streams are
 * sycl::queues. */
#ifndef WEFT_BACKEND_SYCL_DEVICE_H
#define WEFT_BACKEND_SYCL_DEVICE_H

#include "backend/opencl/loader.h"
#include "backend/sycl/plugin.h"
#include "runtime/device.h"

typedef struct weft_sycl_device {
    weft_device base;
    const weft_sycl_plugin *plugin;
    weft_sycl_opened opened;
    weft_cl cl; /* if it has a compiler */
} weft_sycl_device;

/* For generated kernels, and for tapes. */
extern const weft_device_calls weft_sycl_generated_calls, weft_sycl_native_calls;

bool weft_device_is_sycl(const weft_device *device);
/* Holds a caller's sycl::buffer until the device's `free`, and gives its address and size. */
weft_status weft_sycl_hold(weft_device *device, void *buffer, void **memory, size_t *bytes,
                           weft_failure *failure);
weft_sycl_place weft_sycl_place_of(const void *address);

#endif
