/* Questions about values and nests, and their verification. */
#ifndef WEFT_KERNEL_SURVEY_H
#define WEFT_KERNEL_SURVEY_H

#include "kernel/ir.h"

/* Every value that the roots reach, operands first. */
weft_values weft_values_in_order(weft_arena *arena, int count, const weft_ir *const *roots);
/* The stored values themselves. */
weft_values weft_stores_roots(weft_arena *arena, weft_stores stores);
weft_values weft_stores_values(weft_arena *arena, weft_stores stores);
/* Those, and the values of its sweep. */
weft_values weft_nest_values(weft_arena *arena, const weft_nest *nest);
/* The CALL values that a block computes, at any depth. */
weft_values weft_block_calls(weft_arena *arena, const weft_block *block);

/* Into the order of the graph. Finishing each of its nodes before the next keeps far fewer values
 * alive than finishing each store does, when there are many stores. */
void weft_values_sort_by_rank(weft_values values);
/* The stores that have the same loops as each other, those with none first. */
typedef WEFT_LIST(weft_stores) weft_store_groups;
weft_store_groups weft_stores_group(weft_arena *arena, weft_stores stores);

/* How much code an op is, in units of a plain one. It is what compile time follows. */
int weft_op_weight(weft_op op);
int64_t weft_values_weight(weft_values values);
/* The largest step in memory that a load takes when the variable at `position` grows by one.
 * Loads inside folds that hide the variable do not count. */
double weft_values_stride(weft_arena *arena, int count, const weft_ir *const *roots, int position);

/* Whether a fold of several ways lies inside the loops over these variables. It needs the lanes
 * and work-items for itself, so those loops cannot have them. */
bool weft_values_hold_wide_fold(weft_arena *arena, int count, const weft_ir *const *roots,
                                uint64_t variables);

/* The most turns that a loop takes. */
int64_t weft_loop_length(const weft_loop *loop);
bool weft_loops_equal(const weft_loops *a, const weft_loops *b);
int64_t weft_loops_size(const weft_loops *loops);
uint64_t weft_loops_variables(const weft_loops *loops);
/* The arguments that a nest needs: what it reads, and then what it writes. */
weft_parameters weft_nest_parameters(weft_arena *arena, const weft_nest *nest);
/* Fills in the work, flops and bytes, with the work as if in one lane. */
void weft_nest_measure(weft_arena *arena, const weft_nest *nest, weft_launch *launch);

/* Raises a user's error if the kernel needs float64. */
void weft_kernel_refuse_doubles(weft_arena *arena, const weft_kernel *kernel);

/* Each raises an internal error if a rule of the IR is broken. */
void weft_nest_verify(weft_arena *arena, const weft_nest *nest);
void weft_kernel_verify(weft_arena *arena, const weft_kernel *kernel);

#endif
