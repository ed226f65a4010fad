/* Recursion, which OpenCL C lacks. */
#ifndef WEFT_POINT_RECURSION_H
#define WEFT_POINT_RECURSION_H

#include "point/outline.h"

/* The function or a helper that comes back to itself where no compiler makes a loop; or NULL. */
const weft_c_item *weft_find_recursion(weft_arena *arena, const weft_outline *outline,
                                       const weft_c_item *function);

#endif
