/* The command's error messages and exit statuses. */
#include "stop.h"
#include "launch.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_WRONG_INPUT = 2 };

/* The first rank prints before MPI ends, since the launcher may then stop it. */
static _Noreturn void leave(weft_status status, const char *before, const char *message)
{
    status = weft_launch_agree(status, &message);
    if (weft_launch_is_first())
        fprintf(stderr, "weft: %s%s\n", before, message);
    weft_launch_end();
    exit(status == WEFT_ERROR_INPUT ? EXIT_WRONG_INPUT : EXIT_FAILURE);
}

static _Noreturn void leave_formatted(weft_status status, const char *format, va_list arguments)
{
    static char *message;
    leave(status, "", vasprintf(&message, format, arguments) < 0 ? "out of memory" : message);
}

void weft_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    leave_formatted(WEFT_ERROR_INPUT, format, arguments);
}

void weft_fail_with(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    leave_formatted(WEFT_ERROR_SYSTEM, format, arguments);
}

void weft_stop(weft_context *context)
{
    weft_stop_about(context, "");
}

void weft_stop_about(weft_context *context, const char *subject)
{
    leave(weft_error_status(context), subject, weft_error(context));
}

void weft_stop_errno(const char *action)
{
    weft_fail_with("cannot %s: %s", action, strerror(errno));
}

void weft_stop_unless_all_agree(void)
{
    const char *message = NULL;
    weft_status status = weft_launch_agree(WEFT_OK, &message);
    if (status)
        leave(status, "", message);
}

void *weft_need(void *memory)
{
    if (!memory)
        leave(WEFT_ERROR_MEMORY, "", "out of memory");
    return memory;
}
