/* Stand-in addresses, for device memory that is known only by a handle, as a cl_mem is.
 *
 * Each handle gets a range of addresses that no real memory has, so tensors, overlaps and the
 * executor work on it as on any other. One table serves the whole process. */
#ifndef WEFT_RUNTIME_STAND_IN_H
#define WEFT_RUNTIME_STAND_IN_H

#include "base/failure.h"

typedef struct weft_stand_in {
    void *handle;
    const void *owner; /* what the handle belongs to, such as its cl_context */
    size_t bytes;      /* of the whole memory */
    size_t offset;     /* of the address that was asked about */
} weft_stand_in;

/* The address of the memory's first byte. A handle keeps one address until each hold is dropped. */
weft_status weft_stand_in_hold(void *handle, const void *owner, size_t bytes, void **address,
                               weft_failure *failure);
/* Drops one hold on the memory that an address lies in, and returns its handle. */
void *weft_stand_in_drop(const void *address);
/* All zero if the address is not a stand-in that is held. */
weft_stand_in weft_stand_in_find(const void *address);

#endif
