/* The names by which a caller asks for what a program has left behind. */
#ifndef WEFT_LANG_OUTCOME_H
#define WEFT_LANG_OUTCOME_H

#include "lang/lang.h"

/* With no name in the program it is "result", with underscores after it if that is taken. A program
 * with no result is refused. */
weft_named weft_outcome_result(weft_arena *arena, const weft_outcome *outcome);
/* None unless the result is a tuple. Their names all differ. */
weft_named_list weft_outcome_members(weft_arena *arena, const weft_outcome *outcome,
                                     weft_named result);
/* A top-level name, the result or one of its members. Any other name is refused. */
weft_named weft_outcome_find(weft_arena *arena, const weft_outcome *outcome, const char *name);
bool weft_outcome_is_result(weft_arena *arena, const weft_outcome *outcome, const char *name);

#endif
