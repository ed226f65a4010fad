/* The CPU schedule's state, shared by its files. */
#ifndef WEFT_SCHEDULE_CPU_H
#define WEFT_SCHEDULE_CPU_H

#include "schedule/scheduler.h"

/* A weft_fold_runner. A fold of several ways takes the lanes for itself. */
void weft_cpu_run_folds(weft_scheduler *s, weft_values folds);
/* Whether the folds read memory in rows along the variable at `position`, so that each should run
 * over a whole tile of it at once. */
bool weft_cpu_folds_want_tiles(weft_scheduler *s, int position);
/* Runs and stashes the folds within `roots` that depend on the tile's variable. The tile starts at
 * a multiple of `length`. */
void weft_cpu_run_tile_folds(weft_scheduler *s, weft_values roots, const weft_loop *tile,
                             int64_t length);
/* Stashes what both the folds and these stores compute along a row, if that is costly. */
void weft_cpu_stash_row(weft_scheduler *s, weft_stores stores);

/* Asks for what the loads within `roots` will want soon: further along the lanes, or in the next
 * row.
 */
void weft_cpu_prefetch(weft_scheduler *s, weft_values roots, bool is_row_pass);

/* Many loads over short rows, as on a lattice, make no stream that the hardware can follow.
 * Arranges for each to ask for its place in the next turn of the last loop but one. */
void weft_cpu_prefetch_rows(weft_scheduler *s, const weft_loops *loops);

#endif
