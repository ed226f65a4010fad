/* A tensor's state, with all that a run asks of it worked out beforehand. */
#ifndef WEFT_API_TENSOR_H
#define WEFT_API_TENSOR_H

#include <weft/lattice.h>

#include "api/context.h"
#include "runtime/copy.h"

enum { WEFT_MAX_FORM = 1 + 2 * WEFT_MAX_RANK + 2 * WEFT_MAX_DIMENSIONS };

struct weft_tensor {
    char *data;
    uintptr_t begin, end; /* the addresses that it spans */
    weft_context *context;
    bool is_hollow; /* it has elements but no memory, and serves only for planning */
    bool in_host_memory;
    int alignment; /* that kernels may assume */
    /* All that a variant depends on, in words: the type, rank, alignment and kind of memory in the
     * first, then the extents, then the strides, with 0 where they do not matter. A field adds
     * its kind to the first word, and its lattice and first site at the end. */
    int form_length;
    int64_t form[WEFT_MAX_FORM];
    weft_place place;
    weft_layout layout;
    void *allocation;        /* NULL if the memory is borrowed */
    const weft_field *field; /* whose storage this is, if any */
};

/* Fills in a hollow tensor in C order, with the form of one that weft_tensor_new() makes on the
 * host. It does not hold the context. */
weft_status weft_tensor_sketch(weft_tensor *tensor, weft_context *context, weft_type type,
                               const weft_shape *shape, weft_failure *failure);
/* A tensor over other memory of the same kind as `model`'s. It holds nothing, and is not released.
 */
weft_tensor weft_tensor_view(const weft_tensor *model, char *data, const weft_layout *layout);
/* Its layout, with the strides of its form. */
weft_layout weft_tensor_plain_layout(const weft_tensor *tensor);

/* Holds a caller's buffer until the device's `free`, and gives the address and number of its bytes.
 */
typedef weft_status weft_holder(weft_device *device, void *buffer, void **memory, size_t *bytes,
                                weft_failure *failure);
/* Gives a hollow tensor a buffer as if it had allocated it, or else releases the tensor and records
 * why. Accepts NULL. */
weft_tensor *weft_tensor_place_in(weft_tensor *tensor, weft_holder *hold, void *buffer,
                                  size_t offset);

static inline weft_region weft_tensor_region(const weft_tensor *tensor)
{
    return (weft_region){tensor->data, &tensor->layout};
}

/* Whether its memory is the host's, or that of the context's device. */
bool weft_tensor_is_within_reach(const weft_tensor *tensor, const weft_context *context);

#endif
