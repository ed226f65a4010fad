/* The CUDA back end: kernels built by NVRTC, and run through the driver API. Both are loaded when a
 * device is opened, so one build of Weft runs with or without them. */
#ifndef WEFT_BACKEND_CUDA_CUDA_H
#define WEFT_BACKEND_CUDA_CUDA_H

#include "runtime/device.h"

extern const weft_backend weft_cuda_backend;
/* The machine's GPUs; 0 if the driver does not start. */
int weft_cuda_count(void);

#endif
