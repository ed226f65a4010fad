/* A variant: a plan compiled for one set of types, strides, alignments, places and overlaps. */
#ifndef WEFT_API_VARIANT_H
#define WEFT_API_VARIANT_H

#include "api/path.h"

typedef struct weft_variant {
    weft_entry entry;
    _Atomic(weft_executable *) executable;
    weft_executable *first; /* which other threads may still be running, once it is replaced */
    atomic_int_fast64_t patience; /* the runs until it is compiled, with that one; 0 for never */
    _Atomic weft_history history;
    int overlap_count;
    weft_overlap *overlaps;
    int64_t forms[]; /* of its tensors, by port */
} weft_variant;

bool weft_variant_fits(const void *variant, const void *frame);

/* One of the plan's resident variants that fits, or NULL. It lives as long as the plan. */
weft_variant *weft_variant_resident(const weft_frame *frame);
/* Finds or compiles the variant that fits, retained for the caller; or gives NULL. */
weft_variant *weft_variant_get(const weft_frame *frame, weft_failure *failure);
/* Counts a run of a variant that has patience left, and compiles it when that runs out, or at once
 * if `is_urgent`. One thread does so while the others go on, and a failure changes nothing. */
void weft_variant_count_run(weft_variant *variant, const weft_frame *frame, bool is_urgent);
weft_history weft_variant_history(const weft_frame *frame);

#endif
