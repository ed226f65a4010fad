/* Recording a failure. */
#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

weft_status weft_fail(weft_failure *failure, weft_status status, const char *format, ...)
{
    weft_failure made = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *failure = made;
    return status;
}
