/* Rewriting the control flow that would keep gcc from putting points across lanes. */
#ifndef WEFT_POINT_STRAIGHTEN_H
#define WEFT_POINT_STRAIGHTEN_H

#include "point/outline.h"

/* The outline's text with the same line numbers, in the macros of emit/device/library.h. */
const char *weft_straightened_text(weft_arena *arena, const weft_outline *outline);

#endif
