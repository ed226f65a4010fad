/* Static variables, which OpenCL C keeps in an address space that a helper's pointer cannot reach.
 * Both texts have the line numbers of their outline's. */
#ifndef WEFT_POINT_TABLES_H
#define WEFT_POINT_TABLES_H

#include "point/outline.h"

/* With each function's static tables at file scope, and its other static variables automatic. */
const char *weft_hoisted_text(weft_arena *arena, const weft_outline *outline);
/* With private copies of the tables at file scope. `entry` names the function that Weft calls. */
const char *weft_tabled_text(weft_arena *arena, const weft_outline *outline,
                             const weft_c_token *entry);

#endif
