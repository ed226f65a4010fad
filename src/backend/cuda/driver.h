/* The part of the CUDA driver API that Weft calls, declared here so that building needs no CUDA.
 *
 * Every handle and device address is a pointer, which has the size of a CUdeviceptr. */
#ifndef WEFT_BACKEND_CUDA_DRIVER_H
#define WEFT_BACKEND_CUDA_DRIVER_H

#include "base/failure.h"

_Static_assert(sizeof(void *) == 8, "CUDA needs 64-bit pointers");

enum {
    WEFT_CU_OUT_OF_MEMORY = 2,
    WEFT_CU_NO_DEVICE = 100,

    WEFT_CU_WARP_SIZE = 10,
    WEFT_CU_L2_CACHE_SIZE = 38,
    WEFT_CU_CAPABILITY_MAJOR = 75,
    WEFT_CU_CAPABILITY_MINOR = 76,
    WEFT_CU_MOST_SHARED_BYTES = 97,
    WEFT_CU_HAS_MEMORY_POOLS = 115,

    WEFT_CU_FUNCTION_DYNAMIC_BYTES = 8,

    WEFT_CU_POINTER_MEMORY_TYPE = 2,
    WEFT_CU_POINTER_IS_MANAGED = 8,
    WEFT_CU_POINTER_DEVICE = 9,
    WEFT_CU_POINTER_RANGE_START = 11,
    WEFT_CU_POINTER_RANGE_SIZE = 12,
    WEFT_CU_DEVICE_MEMORY = 2,

    WEFT_CU_ALLOCATION_PINNED = 1,
    WEFT_CU_LOCATION_DEVICE = 1,
    WEFT_CU_POOL_MAY_ADD_DEPENDENCIES = 3,
    WEFT_CU_POOL_RELEASE_THRESHOLD = 4,

    WEFT_CU_STREAM_NON_BLOCKING = 1
};

/* CUmemPoolProps */
typedef struct weft_cu_pool_properties {
    int allocation_type, handle_types;
    int location_type, location;
    void *windows_security;
    unsigned char reserved[64];
} weft_cu_pool_properties;

/* X(member, symbol, parameters...). Each returns a CUresult, which is 0 for success. */
#define WEFT_CUDA_FUNCTIONS(X)                                                                     \
    X(init, cuInit, unsigned flags)                                                                \
    X(get_version, cuDriverGetVersion, int *version)                                               \
    X(error_name, cuGetErrorName, int result, const char **name)                                   \
    X(error_text, cuGetErrorString, int result, const char **text)                                 \
    X(device_count, cuDeviceGetCount, int *count)                                                  \
    X(device_get, cuDeviceGet, int *device, int number)                                            \
    X(device_name, cuDeviceGetName, char *name, int size, int device)                              \
    X(device_attribute, cuDeviceGetAttribute, int *value, int attribute, int device)               \
    X(device_memory, cuDeviceTotalMem_v2, size_t *bytes, int device)                               \
    X(primary_retain, cuDevicePrimaryCtxRetain, void **context, int device)                        \
    X(primary_release, cuDevicePrimaryCtxRelease_v2, int device)                                   \
    X(context_push, cuCtxPushCurrent_v2, void *context)                                            \
    X(context_pop, cuCtxPopCurrent_v2, void **context)                                             \
    X(context_wait, cuCtxSynchronize, void)                                                        \
    X(allocate, cuMemAlloc_v2, void **memory, size_t bytes)                                        \
    X(free, cuMemFree_v2, void *memory)                                                            \
    X(memory_left, cuMemGetInfo_v2, size_t *left, size_t *total)                                   \
    X(pointer_attributes, cuPointerGetAttributes, unsigned count, int *attributes, void **values,  \
      const void *memory)                                                                          \
    X(pool_create, cuMemPoolCreate, void **pool, const weft_cu_pool_properties *properties)        \
    X(pool_destroy, cuMemPoolDestroy, void *pool)                                                  \
    X(pool_set, cuMemPoolSetAttribute, void *pool, int attribute, void *value)                     \
    X(pool_allocate, cuMemAllocFromPoolAsync, void **memory, size_t bytes, void *pool,             \
      void *stream)                                                                                \
    X(pool_free, cuMemFreeAsync, void *memory, void *stream)                                       \
    X(copy_to_device, cuMemcpyHtoDAsync_v2, void *to, const void *from, size_t bytes,              \
      void *stream)                                                                                \
    X(copy_to_host, cuMemcpyDtoHAsync_v2, void *to, const void *from, size_t bytes, void *stream)  \
    X(copy_within, cuMemcpyDtoDAsync_v2, void *to, const void *from, size_t bytes, void *stream)   \
    X(module_load, cuModuleLoadData, void **module, const void *image)                             \
    X(module_unload, cuModuleUnload, void *module)                                                 \
    X(module_function, cuModuleGetFunction, void **function, void *module, const char *name)       \
    X(function_set, cuFuncSetAttribute, void *function, int attribute, int value)                  \
    X(launch, cuLaunchKernel, void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,   \
      unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, void *stream,   \
      void **parameters, void **extra)                                                             \
    X(stream_create, cuStreamCreate, void **stream, unsigned flags)                                \
    X(stream_destroy, cuStreamDestroy_v2, void *stream)                                            \
    X(stream_wait, cuStreamSynchronize, void *stream)

typedef struct weft_driver {
#define WEFT_CUDA_MEMBER(member, symbol, ...) int (*member)(__VA_ARGS__);
    WEFT_CUDA_FUNCTIONS(WEFT_CUDA_MEMBER)
    int version; /* 1000 * major + 10 * minor */
    int count;   /* of devices, at least 1 */
} weft_driver;

/* Loads and starts the driver, and says what is missing if there is no device. */
weft_status weft_driver_start(weft_driver *driver, weft_failure *failure);
/* Passes a result of 0, and otherwise fails with "CUDA could not `action`" and the cause. */
weft_status weft_driver_check(const weft_driver *driver, int result, const char *action,
                              weft_failure *failure);

#endif
