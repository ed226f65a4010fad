/* How the work-items that share a row meet. The whole group must reach each of these. */
#ifndef WEFT_SCHEDULE_TEAM_H
#define WEFT_SCHEDULE_TEAM_H

#include "schedule/scheduler.h"

void weft_build_barrier(weft_scheduler *s);
/* Merges the accumulators of each `members` neighbouring work-items, and records the folds' results
 * in all of them. `shared_bytes` counts what the kernel has taken so far to hold whole states. */
void weft_merge_team(weft_scheduler *s, const weft_accumulators *a, int members,
                     int64_t *shared_bytes);

#endif
