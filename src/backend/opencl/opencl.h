/* The OpenCL back end: any device that the ICD loader finds. */
#ifndef WEFT_BACKEND_OPENCL_OPENCL_H
#define WEFT_BACKEND_OPENCL_OPENCL_H

#include "runtime/device.h"

extern const weft_backend weft_opencl_backend;

/* Opens the device of a caller's cl_command_queue, in that queue's context. */
weft_status weft_cl_adopt(void *queue, weft_device **device, weft_failure *failure);

#endif
