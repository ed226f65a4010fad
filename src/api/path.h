/* Choosing, for each kernel, between a tape and compiled code. */
#ifndef WEFT_API_PATH_H
#define WEFT_API_PATH_H

#include "api/translation.h"

/* What has become of a variant on a device that has both. */
typedef enum weft_history {
    WEFT_HISTORY_NEW,
    WEFT_HISTORY_REPAID, /* its runs have repaid compiling it */
    WEFT_HISTORY_FAILED  /* the compiler could not build it */
} weft_history;

/* Translates a frame, with tapes for the kernels that are not to be compiled now. `shows_source`
 * asks for every kernel's source even so. */
weft_translation weft_translate_by_path(weft_arena *arena, const weft_frame *frame,
                                        weft_history history, bool shows_source);

#endif
