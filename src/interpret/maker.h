/* The machinery for making a tape.
 *
 * Each loop of the nest runs a window at a time, and a window's positions form an *axis*. A *shape*
 * is a set of axes, whose lanes lie in the order of their numbers, the lowest fastest. A value is
 * computed only on the axes that it depends on, and in the outermost scope that decides it.
 *
 * An inner loop's axis is slower than those around it. So each turn of a fold, each half of its
 * tree and its short last turn are all plain runs of lanes. Only the slowest axis in use may have a
 * length that is known no sooner than the tape runs. */
#ifndef WEFT_INTERPRET_MAKER_H
#define WEFT_INTERPRET_MAKER_H

#include "base/integer.h"
#include "interpret/tape.h"
#include "kernel/survey.h"

/* The position of the variable that counts a shape's lanes. */
enum { WEFT_LANE = WEFT_MAX_VARIABLES - 1 };

typedef struct weft_draft weft_draft;

/* A piece of the scratch memory, which has no address until the tape is assembled. */
typedef struct weft_cell {
    int64_t bytes;
    bool is_word; /* it lies in the image, and starts as `contents` */
    int64_t contents;
    weft_draft *writer; /* if it has only one */
    int readers;
    int depth;       /* of the body that it belongs to */
    int first, last; /* of the instructions that need it, counting from 1 */
    int32_t offset;
    struct weft_cell *next;
} weft_cell;

/* The body of a loop, or the tape's opening. */
typedef struct weft_body {
    WEFT_LIST(weft_draft *) drafts;
    weft_draft *loop;
    int depth, first_variable;
    bool is_closed;
} weft_body;

/* A value: elements of a cell or an argument, at an index over the tape's variables. */
typedef struct weft_tile {
    weft_type type;
    int argument;
    weft_cell *cell; /* or NULL for the argument */
    const weft_index *index;
    weft_body *body; /* in which it can first be read */
} weft_tile;

/* A tile seen along the lanes of one shape. Its own index is then that of lane 0. */
typedef struct weft_strip {
    weft_tile tile;
    int64_t stride;
    weft_cell *route;
} weft_strip;

/* An instruction, with cells in place of addresses. */
struct weft_draft {
    weft_tape_instruction instruction;
    struct {
        weft_cell *cell, *shift, *route;
    } places[4]; /* the result and the operands */
    weft_cell *count, *turns;
    weft_cell **words; /* for each term */
    weft_tape_term *terms;
    weft_body *body;  /* in which it runs */
    weft_body *inner; /* LOOP */
    bool may_merge;   /* a COPY that the writer of its source may do instead */
};

/* A word that changes as the tape runs, or an axis. */
typedef struct weft_variable {
    weft_cell *word;
    weft_body *body;
    int64_t length;           /* of an axis, at most */
    const weft_index *in_use; /* how much of it */
} weft_variable;

typedef struct weft_maker {
    weft_arena *arena;
    weft_pool *pool;
    const weft_kernel *kernel;
    int64_t block; /* the most lanes in a shape */
    int64_t tasks, lanes;
    weft_cell zero, task;
    weft_body opening, *task_body, *body;

    weft_variable variables[WEFT_MAX_VARIABLES];
    int variable_count;
    uint64_t axes;
    const weft_index *bindings[WEFT_MAX_VARIABLES]; /* of the nest's variables */
    weft_map values, copies, words, routes, constants;
} weft_maker;

/* A shape with this many lanes is not worth making longer at the price of copying its operands. */
enum { WEFT_AMPLE_LANES = 192 };

/* ---- draft.c: instructions */

weft_body *weft_body_deeper(weft_body *a, weft_body *b);
/* The outermost body in which an index is known. */
weft_body *weft_maker_home(weft_maker *m, const weft_index *index);
/* The position of a new variable. Resetting `variable_count` frees the latest ones. */
int weft_maker_reserve(weft_maker *m);
/* A new variable of the open body, which reads a word. */
const weft_index *weft_maker_variable(weft_maker *m, weft_cell *word, int64_t low, int64_t high);
weft_cell *weft_maker_word(weft_maker *m, const weft_index *index);
weft_tile weft_maker_constant(weft_maker *m, weft_type type, weft_number number);
/* Fresh scratch memory. */
weft_strip weft_maker_strip(weft_maker *m, weft_body *body, weft_type type, int64_t lanes);
weft_strip weft_strip_advance(weft_maker *m, weft_strip strip, const weft_index *lanes);

/* Appends an instruction. `strips` holds the result, and then `operands` more. */
weft_draft *weft_maker_add(weft_maker *m, weft_body *body, weft_tape_kind kind, weft_op op,
                           const weft_index *count, int operands, const weft_strip *strips);
weft_draft *weft_maker_copy(weft_maker *m, weft_body *body, const weft_index *count, weft_strip to,
                            weft_strip from);
/* An INDEX or a ROUTE. */
void weft_maker_evaluate(weft_maker *m, weft_body *body, weft_tape_kind kind,
                         const weft_index *count, weft_strip to, const weft_index *index);
/* Opens a loop of `turns` turns, which are at most `most`, and returns the turn. */
const weft_index *weft_maker_open(weft_maker *m, const weft_index *turns, int64_t most);
void weft_maker_close(weft_maker *m);

/* ---- tiles.c: shapes, and moving between them */

uint64_t weft_tile_shape(const weft_maker *m, weft_tile tile);
int64_t weft_maker_lanes(const weft_maker *m, uint64_t shape);
/* The lanes that are in use. */
const weft_index *weft_maker_count(weft_maker *m, uint64_t shape);
/* The tile that a strip of consecutive elements holds. */
weft_tile weft_strip_tile(weft_maker *m, weft_strip strip, uint64_t shape);
/* Where the tile lies, however scattered that is. */
weft_strip weft_tile_locate(weft_maker *m, weft_tile tile, uint64_t shape);
/* The tile as an operand: where it lies if that has a stride of 0 or 1, and otherwise a copy. */
weft_strip weft_tile_fetch(weft_maker *m, weft_tile tile, uint64_t shape);
weft_tile weft_tile_apply(weft_maker *m, weft_op op, weft_type type, const weft_tile *operands);
weft_tile weft_tile_of_index(weft_maker *m, weft_type type, const weft_index *index);
/* The tile and offsets into it, as a strip with no route and an operand. */
void weft_tile_displace(weft_maker *m, weft_tile tile, weft_tile offsets, uint64_t shape,
                        weft_strip *base, weft_strip *displacement);
weft_tile weft_tile_gather(weft_maker *m, weft_tile tile, weft_tile offsets);

/* ---- values.c: the nest's values, under the present bindings */

const weft_index *weft_maker_bound(weft_maker *m, const weft_index *index);
/* The axes that these variables of the nest run along. */
uint64_t weft_maker_shape(const weft_maker *m, uint64_t variables);
weft_tile weft_maker_memory(weft_maker *m, const weft_memory *memory, const weft_index *index);
weft_tile weft_maker_value(weft_maker *m, const weft_ir *value);
/* The same, fit to be stored. */
weft_tile weft_maker_stored(weft_maker *m, const weft_ir *value);
/* Computes values in the order of the graph, which keeps few alive. */
void weft_maker_compute(weft_maker *m, weft_values roots);
void weft_maker_record(weft_maker *m, const weft_ir *value, int count, const weft_tile *members);
/* Runs each fold within the roots that the bound variables decide. */
void weft_maker_run_folds(weft_maker *m, weft_values roots);
/* Stores the tiles, or the stores' own values if `tiles` is NULL. */
void weft_maker_store(weft_maker *m, weft_stores stores, const weft_tile *tiles);

/* ---- windows.c */

typedef struct weft_windows {
    const weft_loop *loop;
    int64_t length;
    int axis;      /* a reserved position, if the length is more than 1 */
    bool is_fixed; /* the body needs to know each window's length, so a short one is apart */
    const weft_index *only; /* the one window to run, as a variable; or NULL for all in turn */
    /* Called with the loop's variable bound, and the number of positions in the window. */
    void (*body)(weft_maker *m, void *data, const weft_index *count);
    void *data;
} weft_windows;

void weft_maker_windows(weft_maker *m, const weft_windows *windows);
/* The lanes that a row of this length wants for itself. */
int64_t weft_maker_row(const weft_maker *m, int64_t length);
/* The lanes that the folds within the roots want, for each position of this variable. */
int64_t weft_maker_wanted(weft_maker *m, weft_values roots, int position);
/* The longest window that a loop may have within this shape. */
int64_t weft_maker_room(weft_maker *m, const weft_loop *loop, uint64_t shape, int64_t wanted);

/* ---- folds.c */

/* A combiner's step or merge on `count` lanes, of which there are at most `lanes`. */
typedef struct weft_combining {
    const weft_combiner *combiner;
    bool merges;
    int64_t lanes;
    const weft_index *count;
    bool keeps_rest; /* the results' lanes past the count still matter */
} weft_combining;

/* Whether a FOLD can do each member's step, or its merge. */
bool weft_combiner_is_simple(const weft_combiner *combiner, bool merges);
void weft_maker_combine(weft_maker *m, const weft_combining *how, const weft_strip *results,
                        const weft_strip *state, const weft_strip *more);
/* Takes in `turns` strips, one after another, from each of `more`, which are followed by zeros.
 * Unless `trail` is NULL, it gets the state after each turn. */
void weft_maker_accumulate(weft_maker *m, const weft_combining *how, const weft_strip *state,
                           const weft_strip *more, const weft_index *turns,
                           const weft_strip *trail);
/* The folds have the same loop, ways and shape. */
void weft_maker_fold(weft_maker *m, weft_values folds);

/* ---- products.c */

/* How many columns a block should have if the nest is a product over these loops, or else 0. */
int64_t weft_maker_product_columns(weft_maker *m, const weft_loop *rows, const weft_loop *columns);
/* Runs the fold if it is a product over the open axes, and says whether it was. */
bool weft_maker_multiply(weft_maker *m, const weft_ir *fold);

/* ---- sweeps.c */

int64_t weft_maker_sweep_wanted(const weft_maker *m);
void weft_maker_sweep(weft_maker *m);

/* ---- assemble.c */

const weft_tape *weft_maker_assemble(weft_maker *m);

#endif
