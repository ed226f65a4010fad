/* A target: the plain data that scheduling and emitting need to know about a device. */
#ifndef WEFT_KERNEL_TARGET_H
#define WEFT_KERNEL_TARGET_H

#include <stdbool.h>
#include <stdint.h>

typedef enum weft_dialect { WEFT_DIALECT_C, WEFT_DIALECT_CUDA, WEFT_DIALECT_OPENCL } weft_dialect;

typedef struct weft_target {
    const char *name; /* "avx512", "sm_90" */
    weft_dialect dialect;
    bool is_gpu;      /* the device class, which is all that a reduction's order depends on */
    int vector_bytes; /* of one register or one widest access; 0 for one lane everywhere */
    int vector_registers;
    bool has_streaming_stores;
    int64_t cache_bytes; /* of the last level */
    int subgroup_size;   /* GPUs: work-items that can exchange registers */
} weft_target;

#endif
