/* What an OpenCL device is, and can do. */
#ifndef WEFT_BACKEND_OPENCL_HARDWARE_H
#define WEFT_BACKEND_OPENCL_HARDWARE_H

#include "backend/opencl/loader.h"
#include "base/text.h"
#include "kernel/target.h"

typedef struct weft_cl_hardware {
    void *id; /* its cl_device_id */
    weft_target target;
    char name[128], platform[128], version[128], driver[128];
    unsigned units;
    uint64_t global_bytes, largest_buffer, local_bytes;
    bool has_subnormals, has_exact_division; /* in float32; the second with the square root */
    char options[128];                       /* for clBuildProgram() */
} weft_cl_hardware;

/* The least that OpenCL 1.2 devices with doubles have in common. */
extern const weft_target weft_cl_plain_target;

/* Refuses a device that cannot run Weft's kernels. */
weft_status weft_cl_examine(const weft_cl *cl, void *id, weft_cl_hardware *hardware,
                            weft_failure *failure);
/* Its name and then its limits, on lines that each end in a newline. */
void weft_cl_hardware_describe(weft_text *text, const weft_cl_hardware *hardware);

#endif
