/* A context's state, and how the public calls report through it. */
#ifndef WEFT_API_CONTEXT_H
#define WEFT_API_CONTEXT_H

#include "api/errors.h"
#include "ranks/grid.h"
#include "runtime/cache.h"
#include "runtime/traffic.h"

struct weft_context {
    weft_counted counted;
    weft_failure opening; /* why there is no device, if there is none */
    weft_device *device;
    weft_cache cache;
    weft_recent plans; /* weft_eval()'s, which do not hold the context */
    weft_errors errors;
    struct weft_watch *watches; /* under weft_lock() */
    weft_grid grid;
    weft_link link;    /* with no ranks, in a context of one process */
    int usual_threads; /* what 0 stands for */
    atomic_int threads;
    atomic_bool vectorize;
    bool may_use_blas, prefers_blas;
    const struct weft_custom *_Atomic customs;
    const struct weft_default_handler *_Atomic handlers;
};

/* As a back end's `open`, but of anything that leads to a device. */
typedef weft_status weft_opener(void *data, weft_device **device, weft_failure *failure);
weft_context *weft_context_open(weft_opener *open, void *data);
/* Closes the device of a context that is new, so that every call fails with this reason. */
void weft_context_spoil(weft_context *context, const weft_failure *failure);

/* Keeps a context alive until a matching weft_context_release(). Accepts NULL. */
weft_context *weft_context_retain(weft_context *context);
/* Records the calling thread's failure, and returns its status. */
weft_status weft_context_fail(weft_context *context, const weft_failure *failure);
/* Records a message about a NULL tensor, with the failure that may have given it. */
weft_status weft_context_refuse_null(weft_context *context, const char *message);
/* Runs `write` in the standard mode, and returns a copy of its text, or NULL with a failure. */
char *weft_text_compose(void (*write)(weft_text *text, void *data), void *data,
                        weft_failure *failure);

#endif
