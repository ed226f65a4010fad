/* Rewriting the habits of C that OpenCL C and C++ refuse. */
#ifndef WEFT_POINT_PORTABLE_H
#define WEFT_POINT_PORTABLE_H

#include "point/outline.h"

/* The outline's text with the same line numbers, in the macros of emit/device/library.h. */
const char *weft_portable_text(weft_arena *arena, const weft_outline *outline);
/* The same lines with `long` for `long long`, which has 128 bits in OpenCL C. */
const char *weft_narrowed_text(weft_arena *arena, const weft_outline *outline);

#endif
