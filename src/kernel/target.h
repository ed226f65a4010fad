/* A target: the plain data that scheduling and emitting need to know about a device. */
#ifndef WEFT_KERNEL_TARGET_H
#define WEFT_KERNEL_TARGET_H

#include <stdbool.h>
#include <stdint.h>

typedef enum weft_dialect { WEFT_DIALECT_C, WEFT_DIALECT_CUDA, WEFT_DIALECT_OPENCL } weft_dialect;

/* How the work-items of an OpenCL device read each other's registers. */
typedef enum weft_shuffles {
    WEFT_SHUFFLES_NONE,
    WEFT_SHUFFLES_KHRONOS,
    WEFT_SHUFFLES_INTEL,
    WEFT_SHUFFLES_PTX
} weft_shuffles;

typedef struct weft_target {
    const char *name; /* "avx512", "sm_90" */
    weft_dialect dialect;
    bool is_gpu;      /* the device class, which is all that a reduction's order depends on */
    int vector_bytes; /* of one register or one widest access; 0 for one lane everywhere */
    int vector_registers;
    int processor_bytes; /* CPUs: of its widest register, whichever are in use */
    bool has_streaming_stores;
    int64_t cache_bytes; /* of the last level */
    /* GPUs: work-items that are sure to exchange registers, or 1. An exchange with one further off
     * may go through shared memory, and then the whole group must reach it. */
    int subgroup_size;
    int max_group_size; /* GPUs: a power of two, from 64 to 1024 */
    int most_arguments; /* of a kernel: at least 64, or 0 for no limit */
    /* GPUs, for hand-built kernels. Each is 0 where it is unknown or cannot be chosen. */
    unsigned subgroup_sizes; /* the sum of the powers of two that a kernel can ask for */
    int register_bytes, register_count;
    int64_t local_bytes;
    bool has_matrix_units;
    int compute_capability; /* CUDA: 90 for sm_90 */
    weft_shuffles shuffles;
    bool is_on_cpu; /* GPUs: the driver runs the work-items on a CPU */
    bool lacks_doubles, lacks_wide_atomics;
    bool has_one_address_space; /* OpenCL: a private pointer can hold a buffer's address */
} weft_target;

#endif
