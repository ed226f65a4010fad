/* Pointers to functions, which OpenCL C lacks. */
#ifndef WEFT_POINT_POINTERS_H
#define WEFT_POINT_POINTERS_H

#include "point/outline.h"

/* The outline's text with the same line numbers, in which each typedef of a pointer to a function
 * is an integer, and a call through one chooses among the functions that the text points to. */
const char *weft_numbered_text(weft_arena *arena, const weft_outline *outline);

#endif
