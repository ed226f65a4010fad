/* Following a source's #line directives. */
#include "backend/opencl/log.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char whole_text[] = "<kernel>:", directive[] = "#line ";

typedef struct place {
    const char *file; /* ends at a quote */
    long line;
} place;

static place place_of(const char *source, long line)
{
    place found = {"<kernel>\"", 1};
    for (const char *end; line > 1 && (end = strchr(source, '\n')); line--, source = end + 1) {
        found.line++;
        if (strncmp(source, directive, strlen(directive)) != 0)
            continue;
        char *rest;
        found.line = strtol(source + strlen(directive), &rest, 10);
        if (rest[0] == ' ' && rest[1] == '"')
            found.file = rest + 2;
    }
    return found;
}

void weft_cl_place_log(char *into, size_t size, const char *log, const char *source)
{
    for (const char *mark; (mark = strstr(log, whole_text));) {
        char *rest;
        place found = place_of(source, strtol(mark + strlen(whole_text), &rest, 10));
        size_t length = (size_t)snprintf(into, size, "%.*s%.*s:%ld", (int)(mark - log), log,
                                         (int)strcspn(found.file, "\""), found.file, found.line);
        if (length >= size)
            return;
        into += length;
        size -= length;
        log = rest;
    }
    snprintf(into, size, "%s", log);
}
