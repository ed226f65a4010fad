/* The machinery that the CPU and GPU schedules share.
 *
 * A schedule opens loops, binds each of the nest's variables to an index over the kernel's own, and
 * asks for instances of the nest's values. A binding may hold the lane variable, and whatever
 * depends on that becomes a vector. */
#ifndef WEFT_SCHEDULE_SCHEDULER_H
#define WEFT_SCHEDULE_SCHEDULER_H

#include "base/integer.h"
#include "kernel/build.h"
#include "kernel/survey.h"
#include "kernel/target.h"

/* Of the kernel's own variables: a GPU's work-item within its group, and the lane. */
enum { WEFT_ITEM_POSITION = 1, WEFT_LANE_POSITION = WEFT_MAX_VARIABLES - 1 };

typedef struct weft_scheduler weft_scheduler;

/* Runs folds that have the same loop and ways, and records their results. */
typedef void weft_fold_runner(weft_scheduler *s, weft_values folds);

/* Private memory that holds a value, or a fold's members, for many packets of one variable. */
typedef struct weft_stash {
    const weft_ir *value;
    const weft_memory *memories[WEFT_MAX_MEMBERS];
    const weft_index *slot; /* over the nest's variables */
    int position;           /* of the variable that runs along the lanes */
    uint64_t fixed;         /* variables that no fold may bind anew while it is used */
    int hidden;             /* by that many folds */
} weft_stash;

struct weft_scheduler {
    weft_builder builder;
    weft_arena *arena;
    weft_pool *pool;
    const weft_target *target;
    const weft_nest *nest;
    weft_launch *launch;
    weft_fold_runner *run_folds;

    int lanes;
    int lane_position; /* the nest's variable that runs along the lanes, or -1 */
    int lane_count;    /* the lanes that hold elements */
    const weft_index *bindings[WEFT_MAX_VARIABLES];
    weft_map instances;
    WEFT_LIST(weft_stash) stashes;
    int64_t copies;   /* of the code being built, that cutting the open loops has made */
    int stream_bytes; /* the least alignment at which large outputs go past the cache, or 0 */
    bool has_streamed;
};

void weft_schedule_cpu(weft_scheduler *s);
void weft_schedule_gpu(weft_scheduler *s);

/* ---- instance.c */

/* An index over the nest's variables, as one over the kernel's. */
const weft_index *weft_bound(weft_scheduler *s, const weft_index *index);
const weft_index *weft_first_lane(weft_scheduler *s, const weft_index *index);
uint64_t weft_bound_variables(const weft_scheduler *s);
/* Binds a variable to `count` lanes from `base`, or to `base` alone if `count` is 0. */
void weft_bind_variable(weft_scheduler *s, int position, const weft_index *base, int count);
void weft_unbind_variable(weft_scheduler *s, int position);
/* Whether the value depends on the variable that runs along the lanes. */
bool weft_is_in_lanes(const weft_scheduler *s, const weft_ir *value);
/* Frees a position for a fold's loop, and gives it back. */
const weft_index *weft_hide(weft_scheduler *s, int position);
void weft_reveal(weft_scheduler *s, int position, const weft_index *binding);

const weft_ir *weft_instance(weft_scheduler *s, const weft_ir *value);
/* Computes here all within `roots` that the bound variables decide, outside the loops to come. */
void weft_hoist(weft_scheduler *s, weft_values roots);
/* The next folds to run, among those within `roots` that `variables` decide. They share a loop. */
weft_values weft_next_folds(weft_scheduler *s, weft_values roots, uint64_t variables);
/* Gives a value its instance, until the open block ends. */
void weft_record_instance(weft_scheduler *s, const weft_ir *value, const weft_ir *made);
void weft_record_fold(weft_scheduler *s, const weft_ir *fold, const weft_ir *const *members);
/* The packet of a stash that the bindings name. */
const weft_index *weft_stash_slot(weft_scheduler *s, const weft_stash *stash);

/* ---- lanes.c */

const weft_ir *weft_index_in_lanes(weft_scheduler *s, weft_type type, const weft_index *index);
const weft_ir *weft_load_in_lanes(weft_scheduler *s, const weft_memory *memory,
                                  const weft_index *index);
/* Computes the values of all the stores, and only then stores them. */
void weft_store_in_lanes(weft_scheduler *s, weft_stores stores);
/* Stores other values in their places. */
void weft_store_values(weft_scheduler *s, weft_stores stores, const weft_ir *const *values);
/* The largest power of two that is known to divide the address of an element. */
int weft_alignment_at(const weft_memory *memory, const weft_index *index);
/* Whether `count` elements from `first` can be loaded or stored as one packet. */
bool weft_can_move(const weft_scheduler *s, const weft_memory *memory, const weft_index *first,
                   int count);

/* ---- stream.c */

/* Whether a whole packet from `first` should go past the cache. */
bool weft_can_stream(const weft_scheduler *s, const weft_memory *memory, const weft_index *first);

/* ---- gather.c */

/* CPUs: the gather instruction itself. */
const weft_ir *weft_vector_gather(weft_scheduler *s, const weft_memory *memory,
                                  const weft_index *base, const weft_ir *offsets);
/* A load at `index` plus an offset from data. */
const weft_ir *weft_gather_in_lanes(weft_scheduler *s, const weft_memory *memory,
                                    const weft_index *index, const weft_ir *offset);

/* ---- call.c */

/* The results of a CALL. */
const weft_ir *const *weft_call_in_lanes(weft_scheduler *s, const weft_ir *call);

/* ---- blocks.c */

/* The code for `count` positions from `base`. */
typedef void weft_block_body(weft_scheduler *s, void *data, const weft_index *base, int count);

typedef struct weft_blocks {
    weft_loop loop;     /* with bounds over the kernel's variables, at multiples of the step */
    int step;           /* positions in a block */
    int unroll;         /* a run of at most this many blocks needs no loop */
    weft_values values; /* cut the loop where their indices wrap, clamp or choose */
} weft_blocks;

/* A loop of the nest, with its bounds over the kernel's variables. */
weft_loop weft_bound_loop(weft_scheduler *s, const weft_loop *loop);
/* The part of a loop that starts at `begin` and takes at most `length` turns. */
weft_loop weft_window(weft_scheduler *s, const weft_loop *loop, const weft_index *begin,
                      int64_t length);
void weft_for_blocks(weft_scheduler *s, const weft_blocks *blocks, weft_block_body *body,
                     void *data);

/* ---- folds.c */

/* The accumulators of folds that share a loop. */
typedef struct weft_accumulators {
    weft_values folds;
    weft_values operands; /* of them all */
    const weft_memory *(*memories)[WEFT_MAX_MEMBERS];
    const weft_loop *loop;
} weft_accumulators;

/* Declares them. weft_accumulators_reset() gives one packet of each the identity. */
weft_accumulators weft_accumulators_new(weft_scheduler *s, weft_values folds, int lanes,
                                        int64_t packets);
void weft_accumulators_reset(weft_scheduler *s, const weft_accumulators *a, const weft_index *slot);
/* Folds the operands at the present bindings into the first `count` lanes of one packet. */
void weft_accumulate(weft_scheduler *s, const weft_accumulators *a, const weft_index *slot,
                     int count);
void weft_accumulators_read(weft_scheduler *s, const weft_accumulators *a, int fold,
                            const weft_index *slot, const weft_ir **state);
/* A weft_fold_runner for folds of one way: a plain loop, in as many lanes as their operands have.
 */
void weft_run_folds_in_turn(weft_scheduler *s, weft_values folds);

/* ---- choose.c */

/* The one of the nest's `loops` that should have the lanes, or NULL if inner loops need them. */
const weft_loop *weft_choose_lane_loop(weft_scheduler *s, const weft_loops *loops);
/* The variables that will run along the lanes, with the last of `own`. It raises `longest` to the
 * longest of their loops, and lowers `most` to the lanes that all of them can take. */
uint64_t weft_lane_variables(weft_scheduler *s, const weft_loops *own, int64_t *longest,
                             int64_t *most);
/* A stencil reads each plane in several turns of the outermost loop. Where planes are much larger
 * than `bytes`, it pays to go through all of them one band at a time. Returns how many turns of the
 * second loop make a band, or 0 for none. */
int64_t weft_choose_band(weft_scheduler *s, const weft_loops *loops, int64_t bytes);

#endif
