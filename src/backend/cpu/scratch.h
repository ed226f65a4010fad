/* A pool of scratch memory, so that a repeated run neither allocates nor faults pages in. */
#ifndef WEFT_BACKEND_CPU_SCRATCH_H
#define WEFT_BACKEND_CPU_SCRATCH_H

#include "base/failure.h"

/* A zeroed pool is empty. It holds at most as many blocks as were ever in use at once. */
typedef struct weft_scratch {
    struct weft_scratch_block *idle;
} weft_scratch;

weft_status weft_scratch_borrow(weft_scratch *pool, size_t bytes, void **memory,
                                weft_failure *failure);
void weft_scratch_give_back(weft_scratch *pool, void *memory);
void weft_scratch_finish(weft_scratch *pool);

#endif
