/* Each thread's latest failure on one context. */
#ifndef WEFT_API_ERRORS_H
#define WEFT_API_ERRORS_H

#include <stdatomic.h>

#include "base/failure.h"

/* A zeroed one is empty. */
typedef struct weft_errors {
    struct weft_error_record *records;
    atomic_bool is_incomplete; /* there was no memory to record one */
} weft_errors;

typedef struct weft_latest {
    weft_failure failure;
    bool may_explain_null; /* its call may have given NULL for a tensor, which the next is handed */
    uint64_t number;       /* weft_recorded_count, once it was recorded */
} weft_latest;

/* The calling thread's, or NULL if it has none. */
const weft_latest *weft_errors_latest(weft_errors *errors);
void weft_errors_record(weft_errors *errors, const weft_failure *failure, bool may_explain_null);
/* To a failure about a NULL, adds the one that may have given it. Returns the status. */
weft_status weft_errors_explain_null(weft_errors *errors, weft_failure *failure);
/* To a callback's failure, adds the last that it recorded, if that was on this context. */
void weft_errors_explain_code(weft_errors *errors, weft_failure *failure);
void weft_errors_finish(weft_errors *errors);

#endif
