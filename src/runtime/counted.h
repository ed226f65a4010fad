/* Objects that live until their last holder lets go. Any thread may retain or release one. */
#ifndef WEFT_RUNTIME_COUNTED_H
#define WEFT_RUNTIME_COUNTED_H

#include <stdatomic.h>

/* The first member of a counted object. Start it as `{.holders = 1, .destroy = function}`. */
typedef struct weft_counted {
    atomic_long holders;
    void (*destroy)(void *object);
} weft_counted;

static inline void *weft_retain(void *object)
{
    atomic_fetch_add_explicit(&((weft_counted *)object)->holders, 1, memory_order_relaxed);
    return object;
}

/* Accepts NULL. */
void weft_release(void *object);

#endif
