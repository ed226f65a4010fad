/* What stands behind a kernel that a user holds. */
#ifndef WEFT_API_KERNEL_H
#define WEFT_API_KERNEL_H

#include "api/context.h"
#include "draft/state.h"
#include "emit/emit.h"

/* A context holds the kernels that are registered on it, so the count keeps only the arena. The
 * context and the code go with the user's own release. */
typedef struct weft_kernel_owner {
    weft_counted counted;
    weft_arena arena;
    weft_pool pool;
    weft_context *context;
    weft_kernel *kernel;
    bool is_compiled;
    weft_source source;
    weft_code *code; /* NULL for a target with no compiler */
    const char *settings;
    bool is_scalar[WEFT_MAX_DECLARATIONS];
    weft_access access[WEFT_MAX_DECLARATIONS];
} weft_kernel_owner;

static inline weft_kernel_owner *weft_kernel_owner_of(const weft_kernel *kernel)
{
    return (weft_kernel_owner *)((char *)weft_draft_of(kernel)->arena -
                                 offsetof(weft_kernel_owner, arena));
}

/* Frees a context's list of default handlers. */
void weft_handlers_release(const struct weft_default_handler *handlers);

#endif
