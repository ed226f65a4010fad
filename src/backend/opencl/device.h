/* An open OpenCL device. Its memory goes by stand-in addresses, and its streams are
 * cl_command_queues. */
#ifndef WEFT_BACKEND_OPENCL_DEVICE_H
#define WEFT_BACKEND_OPENCL_DEVICE_H

#include "backend/opencl/hardware.h"
#include "runtime/device.h"

enum { WEFT_CL_IDLE_BLOCKS = 32 };

/* Memory that the work on a queue may still be using, and that only later work there can take. */
typedef struct weft_cl_block {
    void *memory, *queue; /* both held */
    size_t bytes;
} weft_cl_block;

typedef struct weft_cl_device {
    weft_device base;
    weft_cl cl;
    weft_cl_hardware hardware;
    void *context; /* which its queues hold */
    /* Under weft_lock(), the oldest first. */
    weft_cl_block idle[WEFT_CL_IDLE_BLOCKS];
    int idle_count;
} weft_cl_device;

/* Starts a device whose table, hardware and context are filled in. `queue` is a caller's, or NULL.
 */
weft_status weft_cl_device_start(weft_cl_device *device, void *queue, weft_failure *failure);
/* NULL if it is a device of another kind. */
weft_cl_device *weft_cl_device_of(weft_device *device);

#endif
