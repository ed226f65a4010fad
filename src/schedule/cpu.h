/* The CPU schedule's state, shared by its files. */
#ifndef WEFT_SCHEDULE_CPU_H
#define WEFT_SCHEDULE_CPU_H

#include "schedule/scheduler.h"

enum {
    WEFT_LINE_BYTES = 64,
    WEFT_MAX_STREAMS = 8 /* of loads that the hardware follows, or of stores that it combines */
};

/* ---- cpu_folds.c */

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

/* ---- prefetch.c, prefetch_rows.c */

/* The loads within `roots` that run along the lanes here, over a span too large to be near. */
weft_values weft_cpu_large_loads(weft_scheduler *s, weft_values roots);
void weft_cpu_prefetch_run(weft_scheduler *s, const weft_memory *memory, const weft_index *first,
                           int64_t count);
/* Asks for what those loads will want soon: further along the lanes, or in the next row. */
void weft_cpu_prefetch(weft_scheduler *s, weft_values roots, bool is_row_pass);
/* The same, some turns further along another variable, for the short rows of a tile. */
void weft_cpu_prefetch_across(weft_scheduler *s, weft_values roots, int position, int turns);
/* The same if they are many, and the lanes' loop has a short `extent`. Returns whether it did. */
bool weft_cpu_prefetch_rows(weft_scheduler *s, weft_values roots, int64_t extent);
/* Shares out the many prefetches of a finished block among its arithmetic. */
void weft_cpu_spread_prefetches(weft_scheduler *s, weft_block *block);

/* ---- stream.c */

typedef WEFT_LIST(weft_statement) weft_flushes;

/* `along` is the lanes' loop, or NULL if the stores have loops of their own. */
void weft_cpu_choose_streaming(weft_scheduler *s, const weft_loop *along);
/* The turns of that loop that a task should take so that its stores can be staged, or 0 for any. */
int64_t weft_cpu_stage_length(weft_scheduler *s, const weft_loop *along);
/* Sends to stages those of the stores that gain by it, before their last loop. Returns the
 * statements that must follow the loop. */
weft_flushes weft_cpu_stage(weft_scheduler *s, weft_stores *stores, const weft_loop *along);

#endif
