/* What all ranks do together: merging records, and agreeing on a failure. */
#ifndef WEFT_RANKS_COLLECTIVE_H
#define WEFT_RANKS_COLLECTIVE_H

#include "base/failure.h"
#include "ranks/table.h"

/* The API layer defines these two, for files. A context of one process has no ranks. */
weft_ranks *weft_context_ranks(const weft_context *context);
bool weft_field_is_range(const weft_field *field);

/* Turns what one of the table's calls returned into a status. */
weft_status weft_ranks_check(const char *reason, weft_failure *failure);

/* The table's reduction, for any count. */
weft_status weft_ranks_reduce(weft_ranks *ranks, void *records, int64_t count, int record_bytes,
                              weft_merge *merge, weft_failure *failure);
/* Gives every rank the bytes that one of them holds, where the others hold zeros. */
weft_status weft_ranks_overlay(weft_ranks *ranks, void *bytes, size_t size, weft_failure *failure);

/* If `status` is a failure on any rank, leaves the lowest such rank's in `failure` on all of them.
 * A failure that is shared already passes with no message, since every rank has it. So one
 * agreement ends a call wherever the other ranks are in it, provided that they agree before they
 * next communicate. `topic` sums up what is to follow, and must be the same on every rank. With no
 * ranks, this returns `status`. */
weft_status weft_ranks_agree(weft_ranks *ranks, weft_status status, uint64_t topic,
                             weft_failure *failure);

#endif
