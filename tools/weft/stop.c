/* The command's error messages and exit statuses. */
#include "stop.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_WRONG_INPUT = 2 };

void weft_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("weft: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_WRONG_INPUT);
}

void weft_stop(weft_context *context)
{
    fprintf(stderr, "weft: %s\n", weft_error(context));
    exit(weft_error_status(context) == WEFT_ERROR_INPUT ? EXIT_WRONG_INPUT : EXIT_FAILURE);
}

void weft_stop_errno(const char *action)
{
    fprintf(stderr, "weft: cannot %s: %s\n", action, strerror(errno));
    exit(EXIT_FAILURE);
}

void *weft_need(void *memory)
{
    if (memory)
        return memory;
    fputs("weft: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}
