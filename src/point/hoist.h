/* Static variables within functions, which OpenCL C does not have. */
#ifndef WEFT_POINT_HOIST_H
#define WEFT_POINT_HOIST_H

#include "point/outline.h"

/* With each function's static tables at file scope, and its other static variables automatic. The
 * text has the line numbers of the outline's. */
const char *weft_hoisted_text(weft_arena *arena, const weft_outline *outline);

#endif
