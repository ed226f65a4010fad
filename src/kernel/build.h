/* Building kernel IR. Equal values are shared, and what is plainly constant is folded. */
#ifndef WEFT_KERNEL_BUILD_H
#define WEFT_KERNEL_BUILD_H

#include "kernel/ir.h"

/* With no block it builds the values of nests. With one, each new value is computed there, and is
 * shared for as long as that block is open. */
typedef struct weft_builder {
    weft_arena *arena;
    weft_pool *pool;
    weft_map values, attributes;
    weft_block *block;
    int count;             /* of values made */
    int rank;              /* that new values get */
    const weft_line *line; /* that new statements get */
    int variables;         /* made to be bound */
} weft_builder;

/* A copy of `description`, which is never shared. */
const weft_ir *weft_ir_unshared(weft_builder *builder, const weft_ir *description);
const weft_ir *weft_ir_constant(weft_builder *builder, weft_type type, weft_number number);
const weft_ir *weft_ir_integer(weft_builder *builder, weft_type type, int64_t integer);
const weft_ir *weft_ir_index(weft_builder *builder, weft_type type, const weft_index *index);
/* `type` matters to a CAST or a BITCAST alone. A scalar beside a vector is broadcast. */
const weft_ir *weft_ir_op(weft_builder *builder, weft_op op, weft_type type,
                          const weft_ir *const *operands);
/* a * b + sum as an FMA in a contraction, where a zero result may have either sign. Factors of 1
 * and -1 become additions, and sums that differ only in sign become one. */
const weft_ir *weft_ir_add_product(weft_builder *builder, const weft_ir *a, const weft_ir *b,
                                   const weft_ir *sum);
/* The op that `model` is, on other operands. */
const weft_ir *weft_ir_op_like(weft_builder *builder, const weft_ir *model,
                               const weft_ir *const *operands);
const weft_ir *weft_ir_binary(weft_builder *builder, weft_op op, const weft_ir *a,
                              const weft_ir *b);
const weft_ir *weft_ir_with_integer(weft_builder *builder, weft_op op, const weft_ir *a, int64_t b);
/* The quotient, remainder or clamp that an atom takes of an integer. */
const weft_ir *weft_ir_atom(weft_builder *builder, const weft_atom *atom, const weft_ir *inner);
const weft_ir *weft_ir_select(weft_builder *builder, const weft_ir *condition, const weft_ir *a,
                              const weft_ir *b);
const weft_ir *weft_ir_cast(weft_builder *builder, const weft_ir *a, weft_type type);
/* `count` elements into the first of `lanes` lanes. */
const weft_ir *weft_ir_load_lanes(weft_builder *builder, const weft_memory *memory,
                                  const weft_index *index, int lanes, int count);
/* The same, a scalar `offset` further on. It is never shared, so it sees what was stored before it.
 */
const weft_ir *weft_ir_load_at(weft_builder *builder, const weft_memory *memory,
                               const weft_index *index, const weft_ir *offset, int lanes,
                               int count);
/* One element of an argument, or one packet of other memory. */
const weft_ir *weft_ir_load(weft_builder *builder, const weft_memory *memory,
                            const weft_index *index);

const weft_ir *weft_ir_parameter(weft_builder *builder, int number, weft_type type);
const weft_ir *weft_ir_fold(weft_builder *builder, const weft_fold *fold, int count,
                            const weft_ir *const *operands);
const weft_ir *weft_ir_member(weft_builder *builder, const weft_ir *fold, int member);
/* Replaces `state` by the combiner's step or merge of it with `count` more values. */
void weft_ir_combine(weft_builder *builder, const weft_combiner *combiner, bool merges,
                     const weft_ir **state, int count, const weft_ir *const *more);
void weft_ir_identity(weft_builder *builder, const weft_combiner *combiner, const weft_ir **state);

/* The inputs have one number of lanes. */
const weft_ir *weft_ir_call(weft_builder *builder, const weft_callee *callee, int count,
                            const weft_ir *const *operands);
const weft_ir *weft_ir_result(weft_builder *builder, const weft_ir *call, int number);

const weft_ir *weft_ir_gather(weft_builder *builder, const weft_memory *memory,
                              const weft_index *base, const weft_ir *offsets);
const weft_ir *weft_ir_iota(weft_builder *builder, weft_type type, int lanes);
/* `a` itself if it has that many lanes already. */
const weft_ir *weft_ir_broadcast(weft_builder *builder, const weft_ir *a, int lanes);
const weft_ir *weft_ir_pack(weft_builder *builder, int lanes, const weft_ir *const *scalars);
/* `a` itself if it is a scalar. */
const weft_ir *weft_ir_lane(weft_builder *builder, const weft_ir *a, int lane);
const weft_ir *weft_ir_shuffle(weft_builder *builder, const weft_ir *a, const weft_ir *b,
                               const uint8_t *pattern);
const weft_ir *weft_ir_exchange(weft_builder *builder, const weft_ir *a, int bit);

/* A loop over the whole of a variable. */
weft_loop weft_loop_whole(weft_pool *pool, int position, int64_t extent);
void weft_loops_add(weft_arena *arena, weft_loops *loops, weft_loop loop);
const weft_loops *weft_loops_intern(weft_builder *builder, const weft_loops *loops);

/* ---- Statements, which go at the end of the open block. */

void weft_build_statement(weft_builder *builder, weft_statement statement);
const weft_memory *weft_build_memory(weft_builder *builder, weft_space space, const char *name,
                                     weft_type type, int lanes, int64_t packets);
/* One packet into private or shared memory. */
void weft_build_store(weft_builder *builder, const weft_memory *memory, const weft_index *index,
                      const weft_ir *value);
/* Each opens a block, until weft_build_end(), and returns its variable, which is in low..high. */
const weft_index *weft_build_loop(weft_builder *builder, const weft_index *begin,
                                  const weft_index *end, int64_t low, int64_t high);
const weft_index *weft_build_guard(weft_builder *builder, const weft_index *index, int64_t low,
                                   int64_t high);
/* Opens a block that has no variable, as the statement's body. */
weft_block *weft_build_block(weft_builder *builder, weft_statement statement);
/* A new variable, or the constant `low` if it has one value. A variable is bound before its use. */
const weft_index *weft_build_variable(weft_builder *builder, int64_t low, int64_t high);
void weft_build_bind(weft_builder *builder, const weft_index *variable, const weft_ir *value);
/* Asks the compiler to unroll the open block, if that is a loop. */
void weft_build_unroll(weft_builder *builder, int factor);
void weft_build_end(weft_builder *builder);

#endif
