/* What only a run can check: indices, each of which is held within its axis so that no access
 * strays, and other conditions. A plan computes one more word that says whether any failed. */
#ifndef WEFT_OPS_CHECKS_H
#define WEFT_OPS_CHECKS_H

#include "ops/value.h"

typedef struct weft_check {
    const weft_node *index;   /* as it was given, as int32 or int64; NULL for a condition */
    const weft_node *is_good; /* for each element */
    const weft_node *held;    /* counted from the start of the axis, and within it */
    const char *place;        /* "axis 0 of shape (5,)", or a condition's whole message */
} weft_check;

/* Checks an array of integers against an axis of `extent` elements, which is not empty. */
weft_check weft_check_index(weft_scope *scope, const weft_node *index, int64_t extent,
                            const char *place);
/* Fails a run with the message unless the condition holds everywhere. Returns `guarded`, the value
 * that counts on it. */
const weft_node *weft_check_condition(weft_scope *scope, const weft_node *is_good,
                                      const weft_node *guarded, const char *message);

typedef struct weft_checks {
    const weft_node *word; /* an int64 scalar: 0 if all is well; NULL if there are no checks */
    WEFT_LIST(const char *) places;
} weft_checks;

/* The checks that `count` outputs depend on, or all of them if `outputs` is NULL. The word keeps a
 * failure that it finds in input number `earlier`. */
weft_checks weft_checks_gather(weft_scope *scope, int count, const weft_node *const *outputs,
                               int earlier);
/* The failure that a word other than 0 stands for. */
weft_status weft_checks_fail(int64_t word, const char *const *places, weft_failure *failure);

#endif
