/* A stack of idle blocks, each of which grows to the largest size that is asked of it. */
#include "backend/cpu/scratch.h"

#include "program/program.h"
#include "runtime/memory.h"
#include "runtime/process.h"

/* The head of a block, WEFT_BUFFER_ALIGNMENT bytes before its memory. */
typedef struct weft_scratch_block {
    struct weft_scratch_block *next;
    size_t bytes;
} block;

static block *pop(weft_scratch *pool)
{
    weft_lock();
    block *top = pool->idle;
    if (top)
        pool->idle = top->next;
    weft_unlock();
    return top;
}

weft_status weft_scratch_borrow(weft_scratch *pool, size_t bytes, void **memory,
                                weft_failure *failure)
{
    bytes += WEFT_BUFFER_ALIGNMENT;
    block *taken = pop(pool);
    if (!taken || taken->bytes < bytes) {
        if (taken)
            weft_host_free(taken, taken->bytes);
        void *fresh;
        if (weft_host_allocate(bytes, &fresh, failure))
            return failure->status;
        taken = fresh;
        taken->bytes = bytes;
    }
    *memory = (char *)taken + WEFT_BUFFER_ALIGNMENT;
    return WEFT_OK;
}

void weft_scratch_give_back(weft_scratch *pool, void *memory)
{
    block *given = (block *)((char *)memory - WEFT_BUFFER_ALIGNMENT);
    weft_lock();
    given->next = pool->idle;
    pool->idle = given;
    weft_unlock();
}

void weft_scratch_finish(weft_scratch *pool)
{
    for (block *idle; (idle = pop(pool));)
        weft_host_free(idle, idle->bytes);
}
