/* Giving a finished kernel's arguments their values and shapes, for a launch or a plan. */
#ifndef WEFT_DRAFT_BINDING_H
#define WEFT_DRAFT_BINDING_H

#include "draft/state.h"
#include "index/layout.h"

/* Start one as `{arena, draft}`. The kernel is only read. */
typedef struct weft_bound {
    weft_arena *arena;
    const weft_draft *draft;
    uint64_t known; /* the scalars that have values, by position */
    weft_number scalars[WEFT_MAX_DECLARATIONS];
    const char *givers[WEFT_MAX_DECLARATIONS]; /* the buffer whose shape gave a scalar, or NULL */
} weft_bound;

/* `type` is bool, int64, uint64 or float64. An integer must fit, and keep to what is assumed. */
void weft_bind_scalar(weft_bound *bound, int position, weft_type type, weft_number number);
/* Checks a buffer's type and shape, and takes the scalars that are still unknown from it. */
void weft_bind_buffer(weft_bound *bound, int position, weft_type type, const weft_shape *shape);
/* A buffer's declared shape, whose scalars must be known. */
weft_shape weft_bound_shape(const weft_bound *bound, int position);
/* The launch, once the scalars that count the groups are known. */
weft_launch weft_bound_launch(const weft_bound *bound);

/* The scalars that a plan must fix: those in shapes, the user's assumptions and the number of
 * groups. */
uint64_t weft_draft_fixed_scalars(const weft_draft *d);
/* The kernel with no scalar arguments. Known ones become constants, and the others are read from
 * buffers of one element, which take their places. */
weft_kernel *weft_bound_kernel(const weft_bound *bound, weft_pool *pool);

#endif
