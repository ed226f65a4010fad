/* Text that grows in an arena. */
#ifndef WEFT_BASE_TEXT_H
#define WEFT_BASE_TEXT_H

#include "base/arena.h"

/* Start one as `weft_text text = {.arena = arena}`. */
typedef struct weft_text {
    weft_arena *arena;
    char *bytes;
    size_t length, capacity;
} weft_text;

void weft_text_append(weft_text *text, const char *bytes, size_t length);
void weft_text_add(weft_text *text, const char *string);
WEFT_PRINTF(2) void weft_text_print(weft_text *text, const char *format, ...);
/* The text so far, never NULL. */
const char *weft_text_string(const weft_text *text);

WEFT_PRINTF(2) const char *weft_format(weft_arena *arena, const char *format, ...);
/* A shape as Python writes it: "()", "(3,)" or "(2, 3)". */
const char *weft_format_shape(weft_arena *arena, int rank, const int64_t *extents);

#endif
