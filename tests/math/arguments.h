/* Arguments for a math function: the values at which its kind goes wrong, and seeded samples. */
#ifndef WEFT_TESTS_MATH_ARGUMENTS_H
#define WEFT_TESTS_MATH_ARGUMENTS_H

#include "base/arena.h"
#include "math/functions.h"

/* Each value is one that the type holds. A function of one operand ignores y. */
typedef struct arguments {
    weft_type type;
    int count;
    double *x, *y;
} arguments;

arguments new_arguments(weft_arena *arena, weft_type type, int count);
/* For a function of two operands, every pair of a shorter list. */
arguments edge_arguments(weft_arena *arena, const math_function *f, weft_type type);
/* Neighbours are of different kinds, so that packets mix ordinary lanes with unusual ones. */
arguments sampled_arguments(weft_arena *arena, const math_function *f, weft_type type, int count,
                            uint64_t seed);

#endif
