/* One NVIDIA GPU, used through its primary context, which the runtime API and its users share. */
#ifndef WEFT_BACKEND_CUDA_GPU_H
#define WEFT_BACKEND_CUDA_GPU_H

#include "backend/cuda/cublas.h"
#include "backend/cuda/driver.h"
#include "runtime/device.h"

typedef struct weft_gpu {
    weft_device base;
    weft_driver driver;
    int number, handle;
    void *context;
    void *pool; /* for scratch memory; NULL if the device has no pools */
    weft_cublas cublas;
} weft_gpu;

/* Given the driver, the number and the handle, makes it a device that can run. */
weft_status weft_gpu_start(weft_gpu *gpu, weft_failure *failure);

#endif
