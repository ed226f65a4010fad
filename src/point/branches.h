/* Telling which branches of a source's conditionals no device compiles. */
#ifndef WEFT_POINT_BRANCHES_H
#define WEFT_POINT_BRANCHES_H

#include "base/arena.h"

/* A loaded text in which each such branch is an #error, so that a wrong guess cannot compile. Those
 * that depend on a compiler's own macros stay. With `is_c`, __cplusplus is not among these. */
const char *weft_live_text(weft_arena *arena, const char *text, bool is_c);

#endif
