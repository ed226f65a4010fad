/* Calls of a user's function: the statement in a kernel, and all that must come before the kernel.
 */
#ifndef WEFT_EMIT_CALL_H
#define WEFT_EMIT_CALL_H

#include "emit/statement.h"

/* One CALL value for each callee and number of lanes. */
typedef weft_values weft_calls;

/* A translation unit is these in order, with the packets after `opening` and the kernels last. The
 * packets must have what `library` and `wrappers` mention. All are empty if there is no call. */
typedef struct weft_call_texts {
    const char *opening, *library, *sources, *wrappers;
    bool is_cxx;
} weft_call_texts;

/* Adds the calls within a block. */
void weft_calls_gather(weft_arena *arena, weft_calls *calls, const weft_block *block);
/* `suffix` ends the names that the sources define, for a unit that is linked with others. */
weft_call_texts weft_emit_calls(weft_arena *arena, weft_calls calls, const weft_target *target,
                                const char *suffix);

/* Writes a CALL, whose name is then that of an array of its results. */
void weft_write_call(weft_writer *w, int depth, const weft_ir *call);

/* ---- call_wrapper.c: the function that a kernel calls, which calls the user's on each lane. */

void weft_write_wrapper(weft_text *text, const weft_ir *call, const weft_target *target);

/* ---- call_math.c */

/* Defines the functions of math.h that the calls' sources mention. */
void weft_write_math(weft_text *text, weft_calls calls, const weft_target *target, bool has_lanes);
/* Has a unit's names of math.h mean those functions, or frees the names again. */
void weft_write_math_names(weft_text *text, const weft_unit *unit, bool defines);

#endif
