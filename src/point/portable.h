/* Rewriting the habits of C that OpenCL C and C++ refuse. */
#ifndef WEFT_POINT_PORTABLE_H
#define WEFT_POINT_PORTABLE_H

#include "point/outline.h"

/* The outline's text with the same line numbers, in the macros of emit/device/library.h. The macros
 * that it defines are added to `macros`. */
const char *weft_portable_text(weft_arena *arena, const weft_outline *outline,
                               weft_strings *macros);

#endif
