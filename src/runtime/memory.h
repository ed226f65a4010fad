/* Host memory for tensors. */
#ifndef WEFT_RUNTIME_MEMORY_H
#define WEFT_RUNTIME_MEMORY_H

#include "base/failure.h"

/* Aligned to WEFT_BUFFER_ALIGNMENT, and on huge pages if it is large. */
weft_status weft_host_allocate(size_t bytes, void **memory, weft_failure *failure);
void weft_host_free(void *memory, size_t bytes);

/* Reports that a small allocation failed. */
static inline weft_status weft_out_of_memory(weft_failure *failure)
{
    weft_fail(failure, WEFT_ERROR_MEMORY, "out of memory");
    return WEFT_ERROR_MEMORY;
}

#endif
