/* A program's text, the limits on it, and messages that point into it. */
#ifndef WEFT_LANG_SOURCE_H
#define WEFT_LANG_SOURCE_H

#include "base/text.h"
#include "ops/value.h"

/* The limits that docs/language.md states. Those on depth keep planning within a 512 KB stack. */
enum {
    WEFT_MAX_PROGRAM_BYTES = 16 << 20,
    WEFT_MAX_NESTING = 200,
    WEFT_MAX_CALL_DEPTH = 200,
    WEFT_MAX_EVALUATION_DEPTH = 1200,
    WEFT_MAX_EVALUATION_STEPS = 5000000,
    WEFT_MAX_EVALUATION_MEGABYTES = 2048
};

typedef struct weft_source {
    weft_scope *scope;
    weft_arena *arena;
    const char *text; /* with no byte-order mark, and "\n" after every line */
    int position;     /* the offset of what is being worked on, which an error will point at */
} weft_source;

void weft_source_start(weft_source *source, weft_scope *scope, const char *program);
/* The number of the line that holds `position`, from 1. */
int weft_source_line(const weft_source *source, int position);
/* Adds that line to `text`, with a caret under `position`. A long line is cut down. */
void weft_source_quote(const weft_source *source, int position, weft_text *text);

/* Raises a user's mistake that points at `place`. */
#define WEFT_REFUSE_AT(source, place, ...)                                                         \
    ((source)->position = (place), WEFT_REFUSE((source)->arena, __VA_ARGS__))

#endif
