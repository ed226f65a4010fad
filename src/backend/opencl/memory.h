/* An OpenCL device's buffers: its own, its pool's and a caller's. All but the last two functions
 * are those of weft_device_calls. */
#ifndef WEFT_BACKEND_OPENCL_MEMORY_H
#define WEFT_BACKEND_OPENCL_MEMORY_H

#include "backend/opencl/device.h"

weft_status weft_cl_allocate(weft_device *device, size_t bytes, void **memory,
                             weft_failure *failure);
void weft_cl_free(weft_device *device, void *memory, size_t bytes);
weft_status weft_cl_borrow(weft_device *device, const weft_queue *queue, size_t bytes,
                           void **memory, weft_failure *failure);
void weft_cl_give_back(weft_device *device, const weft_queue *queue, void *memory, size_t bytes);
weft_status weft_cl_check_memory(weft_device *device, const void *memory, size_t bytes,
                                 weft_failure *failure);

/* Holds a caller's cl_mem until weft_cl_free(), and gives the address and number of its bytes. */
weft_status weft_cl_hold(weft_device *device, void *buffer, void **memory, size_t *bytes,
                         weft_failure *failure);
void weft_cl_empty_pool(weft_cl_device *device);

#endif
