/* Recording a failure. */
#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Thread_local uint64_t weft_recorded_count;

static const char ellipsis[] = "...";

/* Steps back over at most three bytes of UTF-8, so that no character is cut in two. */
static void mark_cut(char *end)
{
    for (int back = 0; back < 3 && (*end & 0xc0) == 0x80; back++)
        end--;
    memcpy(end, ellipsis, sizeof ellipsis);
}

weft_status weft_fail(weft_failure *failure, weft_status status, const char *format, ...)
{
    weft_failure made = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(made.message, sizeof made.message, format, arguments) >= (int)sizeof made.message)
        mark_cut(made.message + sizeof made.message - sizeof ellipsis);
    va_end(arguments);
    *failure = made;
    return status;
}
