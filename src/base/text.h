/* Text that grows in an arena. */
#ifndef WEFT_BASE_TEXT_H
#define WEFT_BASE_TEXT_H

#include "base/arena.h"
#include "base/type.h"

/* Start one as `weft_text text = {.arena = arena}`. */
typedef struct weft_text {
    weft_arena *arena;
    char *bytes;
    size_t length, capacity;
} weft_text;

void weft_text_append(weft_text *text, const char *bytes, size_t length);
void weft_text_add(weft_text *text, const char *string);
WEFT_PRINTF(2) void weft_text_print(weft_text *text, const char *format, ...);
/* An integer in decimal, or a float exactly, in C's hexadecimal form whatever the locale. */
void weft_text_add_number(weft_text *text, weft_number number, weft_type type);
/* A file's name as a C string, for #line. Compilers copy it into their assembly with no escapes, so
 * whatever could end the string there becomes an underscore, as does a byte that is not UTF-8. */
void weft_text_add_file_name(weft_text *text, const char *name);
/* The text so far, never NULL. */
const char *weft_text_string(const weft_text *text);

WEFT_PRINTF(2) const char *weft_format(weft_arena *arena, const char *format, ...);
/* A shape as Python writes it: "()", "(3,)" or "(2, 3)". */
const char *weft_format_shape(weft_arena *arena, int rank, const int64_t *extents);
/* The length of the UTF-8 character that a string starts with, or 0 if there is none. */
int weft_character_length(const char *string);

#endif
