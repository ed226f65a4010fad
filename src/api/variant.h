/* A variant: a plan compiled for one set of types, strides, alignments, places and overlaps. */
#ifndef WEFT_API_VARIANT_H
#define WEFT_API_VARIANT_H

#include "api/frame.h"

typedef struct weft_variant {
    weft_entry entry;
    weft_executable *executable;
    int overlap_count;
    weft_overlap *overlaps;
    int64_t forms[]; /* of its tensors, by port */
} weft_variant;

bool weft_variant_fits(const void *variant, const void *frame);

/* One of the plan's resident variants that fits, or NULL. It lives as long as the plan. */
const weft_variant *weft_variant_resident(const weft_frame *frame);
/* Finds or compiles the variant that fits, retained for the caller; or gives NULL. */
weft_variant *weft_variant_get(const weft_frame *frame, weft_failure *failure);

#endif
