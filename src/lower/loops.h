/* What reshaping loops and choosing which to unroll share. */
#ifndef WEFT_LOWER_LOOPS_H
#define WEFT_LOWER_LOOPS_H

#include "lower/passes.h"

/* Where the loop over the same variable as `wanted` is, or -1. */
int weft_loops_find(const weft_loops *loops, const weft_loop *wanted);
/* The nest with a copy of the stores for each turn of a parallel loop. */
weft_nest weft_nest_unrolled(weft_builder *builder, const weft_nest *nest, const weft_loop *loop);
/* Unrolls one loop if any should be, in a nest that started with so much work. */
bool weft_unroll_a_loop(weft_builder *builder, weft_nest *nest, double work);

#endif
