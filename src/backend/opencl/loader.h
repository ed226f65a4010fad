/* The part of OpenCL 1.2 that Weft calls, declared here so that building needs no OpenCL headers.
 * Every handle is a pointer. */
#ifndef WEFT_BACKEND_OPENCL_LOADER_H
#define WEFT_BACKEND_OPENCL_LOADER_H

#include "base/failure.h"

enum {
    WEFT_CL_DEVICE_NOT_FOUND = -1,
    WEFT_CL_ALLOCATION_FAILURE = -4,
    WEFT_CL_OUT_OF_HOST_MEMORY = -6,
    WEFT_CL_PLATFORM_NOT_FOUND = -1001,

    WEFT_CL_PLATFORM_NAME = 0x902,

    WEFT_CL_DEVICE_TYPE = 0x1000,
    WEFT_CL_DEVICE_UNITS = 0x1002,
    WEFT_CL_DEVICE_GROUP_SIZE = 0x1004,
    WEFT_CL_DEVICE_GROUP_EXTENTS = 0x1005,
    WEFT_CL_DEVICE_LARGEST_BUFFER = 0x1010,
    WEFT_CL_DEVICE_ARGUMENT_BYTES = 0x1017,
    WEFT_CL_DEVICE_SINGLE_FEATURES = 0x101b,
    WEFT_CL_DEVICE_CACHE_BYTES = 0x101e,
    WEFT_CL_DEVICE_GLOBAL_BYTES = 0x101f,
    WEFT_CL_DEVICE_LOCAL_BYTES = 0x1023,
    WEFT_CL_DEVICE_IS_LITTLE_ENDIAN = 0x1026,
    WEFT_CL_DEVICE_HAS_COMPILER = 0x1028,
    WEFT_CL_DEVICE_NAME = 0x102b,
    WEFT_CL_DEVICE_DRIVER_VERSION = 0x102d,
    WEFT_CL_DEVICE_VERSION = 0x102f,
    WEFT_CL_DEVICE_EXTENSIONS = 0x1030,
    WEFT_CL_DEVICE_PLATFORM = 0x1031,
    WEFT_CL_DEVICE_INTEL_SUBGROUP_SIZES = 0x4108,

    WEFT_CL_TYPE_CPU = 2,
    WEFT_CL_TYPE_GPU = 4,
    WEFT_CL_TYPE_ACCELERATOR = 8,

    WEFT_CL_HAS_SUBNORMALS = 1,
    WEFT_CL_HAS_EXACT_DIVISION = 1 << 7,

    WEFT_CL_QUEUE_CONTEXT = 0x1090,
    WEFT_CL_QUEUE_DEVICE = 0x1091,
    WEFT_CL_QUEUE_PROPERTIES = 0x1093,
    WEFT_CL_OUT_OF_ORDER = 1,

    WEFT_CL_READ_WRITE = 1,
    WEFT_CL_MEMORY_TYPE = 0x1100,
    WEFT_CL_MEMORY_BYTES = 0x1102,
    WEFT_CL_MEMORY_HOST_ADDRESS = 0x1103,
    WEFT_CL_MEMORY_CONTEXT = 0x1106,
    WEFT_CL_MEMORY_PARENT = 0x1107,
    WEFT_CL_MEMORY_OFFSET = 0x1108,
    WEFT_CL_BUFFER = 0x10f0,

    WEFT_CL_PROGRAM_DEVICE_COUNT = 0x1162,
    WEFT_CL_PROGRAM_DEVICES = 0x1163,
    WEFT_CL_PROGRAM_BINARY_SIZES = 0x1165,
    WEFT_CL_PROGRAM_BINARIES = 0x1166,
    WEFT_CL_PROGRAM_LOG = 0x1183,
    WEFT_CL_KERNEL_LOCAL_BYTES = 0x11b2
};

/* How every question ends, and every command. */
#define WEFT_CL_QUESTION unsigned name, size_t size, void *value, size_t *needed
#define WEFT_CL_EVENTS unsigned awaited_count, void *const *awaited, void **event

/* X(member, symbol, result, parameters...). An int result is 0 for success. */
#define WEFT_CL_FUNCTIONS(X)                                                                       \
    X(platforms, clGetPlatformIDs, int, unsigned most, void **platforms, unsigned *count)          \
    X(platform_info, clGetPlatformInfo, int, void *platform, WEFT_CL_QUESTION)                     \
    X(devices, clGetDeviceIDs, int, void *platform, uint64_t types, unsigned most, void **devices, \
      unsigned *count)                                                                             \
    X(device_info, clGetDeviceInfo, int, void *device, WEFT_CL_QUESTION)                           \
    X(context_new, clCreateContext, void *, const intptr_t *properties, unsigned count,            \
      void *const *devices, void *notify, void *data, int *result)                                 \
    X(context_release, clReleaseContext, int, void *context)                                       \
    X(queue_new, clCreateCommandQueue, void *, void *context, void *device, uint64_t properties,   \
      int *result)                                                                                 \
    X(queue_info, clGetCommandQueueInfo, int, void *queue, WEFT_CL_QUESTION)                       \
    X(queue_retain, clRetainCommandQueue, int, void *queue)                                        \
    X(queue_release, clReleaseCommandQueue, int, void *queue)                                      \
    X(finish, clFinish, int, void *queue)                                                          \
    X(barrier, clEnqueueBarrierWithWaitList, int, void *queue, WEFT_CL_EVENTS)                     \
    X(buffer_new, clCreateBuffer, void *, void *context, uint64_t flags, size_t bytes, void *host, \
      int *result)                                                                                 \
    X(buffer_info, clGetMemObjectInfo, int, void *buffer, WEFT_CL_QUESTION)                        \
    X(buffer_retain, clRetainMemObject, int, void *buffer)                                         \
    X(buffer_release, clReleaseMemObject, int, void *buffer)                                       \
    X(read, clEnqueueReadBuffer, int, void *queue, void *buffer, unsigned blocks, size_t offset,   \
      size_t bytes, void *to, WEFT_CL_EVENTS)                                                      \
    X(write, clEnqueueWriteBuffer, int, void *queue, void *buffer, unsigned blocks, size_t offset, \
      size_t bytes, const void *from, WEFT_CL_EVENTS)                                              \
    X(copy, clEnqueueCopyBuffer, int, void *queue, void *from, void *to, size_t from_offset,       \
      size_t to_offset, size_t bytes, WEFT_CL_EVENTS)                                              \
    X(program_of_source, clCreateProgramWithSource, void *, void *context, unsigned count,         \
      const char *const *sources, const size_t *lengths, int *result)                              \
    X(program_of_binary, clCreateProgramWithBinary, void *, void *context, unsigned count,         \
      void *const *devices, const size_t *sizes, void *const *binaries, int *results, int *result) \
    X(build, clBuildProgram, int, void *program, unsigned count, void *const *devices,             \
      const char *options, void *notify, void *data)                                               \
    X(build_info, clGetProgramBuildInfo, int, void *program, void *device, WEFT_CL_QUESTION)       \
    X(program_info, clGetProgramInfo, int, void *program, WEFT_CL_QUESTION)                        \
    X(program_release, clReleaseProgram, int, void *program)                                       \
    X(kernel_new, clCreateKernel, void *, void *program, const char *name, int *result)            \
    X(kernel_info, clGetKernelWorkGroupInfo, int, void *kernel, void *device, WEFT_CL_QUESTION)    \
    X(kernel_release, clReleaseKernel, int, void *kernel)                                          \
    X(set_argument, clSetKernelArg, int, void *kernel, unsigned number, size_t size,               \
      const void *value)                                                                           \
    X(launch, clEnqueueNDRangeKernel, int, void *queue, void *kernel, unsigned dimensions,         \
      const size_t *first, const size_t *items, const size_t *group, WEFT_CL_EVENTS)

typedef struct weft_cl {
#define WEFT_CL_MEMBER(member, symbol, result, ...) result (*member)(__VA_ARGS__);
    WEFT_CL_FUNCTIONS(WEFT_CL_MEMBER)
} weft_cl;

/* Fills the table from the OpenCL that the process has already, or else from the ICD loader. */
weft_status weft_cl_load(weft_cl *cl, weft_failure *failure);
/* Fills it from a library that is open. */
weft_status weft_cl_bind(weft_cl *cl, void *library, weft_failure *failure);
/* Passes a result of 0, and otherwise fails with "OpenCL could not `action`" and the cause. */
weft_status weft_cl_check(int result, const char *action, weft_failure *failure);

#endif
