/* How the public calls that are collective end alike on every rank. Each does nothing on a context
 * of one process. */
#ifndef WEFT_API_RANKS_H
#define WEFT_API_RANKS_H

#include "api/argument.h"

/* weft_context_agree(), with a topic as for weft_ranks_agree(). */
weft_status weft_context_agree_on(weft_context *context, weft_status status, uint64_t topic);
/* Gives a counted object that was just made, or NULL after a failure, to every rank or to none. */
void *weft_on_every_rank(weft_context *context, void *made, uint64_t topic);
/* Whether there are other ranks, and a field or a lattice among the arguments. */
bool weft_call_is_collective(const weft_context *context, const weft_argument *arguments,
                             size_t count);

#endif
