/* Copying a tensor between two layouts of one type and shape. Only its elements are touched. */
#ifndef WEFT_RUNTIME_COPY_H
#define WEFT_RUNTIME_COPY_H

#include "runtime/device.h"

/* A tensor in memory. `data` is element (0, ..., 0). */
typedef struct weft_region {
    char *data;
    const weft_layout *layout;
} weft_region;

/* The bytes that a layout spans, and how many of them lie before element 0. */
size_t weft_span_bytes(const weft_layout *layout, size_t *before);

/* Whether the same strides make both dense, so that one block of bytes is the whole copy. */
bool weft_copy_is_one_block(const weft_layout *a, const weft_layout *b);

/* Both are in host memory, and may overlap. */
weft_status weft_copy_on_host(weft_region to, weft_region from, weft_failure *failure);

/* Has finished when it returns. A side on the device is dense. Within the device the copy is one
 * block, and the sides do not overlap. */
weft_status weft_copy_with_device(weft_device *device, const weft_queue *queue,
                                  weft_direction direction, weft_region to, weft_region from,
                                  weft_failure *failure);

#endif
