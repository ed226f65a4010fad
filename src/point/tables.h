/* Static variables, which OpenCL C keeps in an address space that a helper's pointer cannot reach.
 * The text has the line numbers of the outline's. */
#ifndef WEFT_POINT_TABLES_H
#define WEFT_POINT_TABLES_H

#include "point/outline.h"

/* With private copies of the tables at file scope. `entry` names the function that Weft calls. */
const char *weft_tabled_text(weft_arena *arena, const weft_outline *outline,
                             const weft_c_token *entry);

#endif
