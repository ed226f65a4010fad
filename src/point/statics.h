/* Static storage, which all the threads and lanes of a kernel would share. */
#ifndef WEFT_POINT_STATICS_H
#define WEFT_POINT_STATICS_H

#include "point/outline.h"

/* A message if the function of that name may write a static or global variable, or else NULL. */
const char *weft_check_statics(weft_arena *arena, const weft_outline *outline,
                               const weft_c_token *name);

#endif
