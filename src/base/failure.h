/* A failure: the status and message that a call hands back to its caller. */
#ifndef WEFT_BASE_FAILURE_H
#define WEFT_BASE_FAILURE_H

#include <weft/weft.h>

#define WEFT_PRINTF(format_position)                                                               \
    __attribute__((format(printf, format_position, (format_position) + 1)))

/* The message is held in place, so that running out of memory can be reported. */
typedef struct weft_failure {
    weft_status status;
    char message[2048];
    int code;           /* of WEFT_ERROR_FUNCTION */
    bool is_shared;     /* every rank has it */
    bool has_own_cause; /* a callback recorded a failure before it returned `code` */
} weft_failure;

/* How many failures this thread has recorded for callers, on any context. */
extern _Thread_local uint64_t weft_recorded_count;

/* Fills `failure` and returns `status`. The arguments may include its present message. */
WEFT_PRINTF(3)
weft_status weft_fail(weft_failure *failure, weft_status status, const char *format, ...);

#endif
