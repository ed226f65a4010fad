/* Checking an exported function's name. */
#ifndef WEFT_EXPORT_NAME_H
#define WEFT_EXPORT_NAME_H

#include "base/arena.h"

#define WEFT_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WEFT_DIGITS "0123456789"

/* Refuses what is no name in C, or is taken by the language or its library. */
void weft_export_check_name(weft_arena *arena, const char *name);
/* Refuses a name that `source`, which shares the function's file, declares too. */
void weft_export_check_beside(weft_arena *arena, const char *name, const char *source);

#endif
