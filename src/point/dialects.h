/* A source's text for each dialect. */
#ifndef WEFT_POINT_DIALECTS_H
#define WEFT_POINT_DIALECTS_H

#include "point/outline.h"

/* Gives a unit its texts, and the names and macros that they add. `whole` has every branch of the
 * source, and `live` those that may be compiled. `name` is that of the function that Weft calls. */
void weft_write_texts(weft_arena *arena, weft_unit *unit, const weft_outline *whole,
                      const weft_outline *live, const weft_c_token *name, bool is_named_cxx);

#endif
