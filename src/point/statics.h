/* Static storage, which all the threads and lanes of a kernel would share. */
#ifndef WEFT_POINT_STATICS_H
#define WEFT_POINT_STATICS_H

#include "point/outline.h"

/* Refuses a function that may write a static variable, itself or through its helpers. One that a
 * macro makes is NULL, and may reach anything. */
void weft_check_statics(weft_arena *arena, const weft_outline *outline,
                        const weft_c_item *function);

#endif
