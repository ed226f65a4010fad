/* A program that applies the math functions, built from their pasted source for some target. */
#ifndef WEFT_TESTS_MATH_EVALUATOR_H
#define WEFT_TESTS_MATH_EVALUATOR_H

#include "math/arguments.h"

typedef struct evaluator {
    const char *name;            /* of its files, which go in the working folder */
    const char *instruction_set; /* NULL for the host's */
    int bytes;                   /* in a packet; 0 for one lane, and -1 for a register's */
    const char *compiler, *emulator;
} evaluator;

/* Returns what the machine lacks for it, or NULL once it is built. Fails the test otherwise. */
const char *build_evaluator(weft_arena *arena, const evaluator *e);
double *evaluate(weft_arena *arena, const evaluator *e, weft_op op, arguments a);
/* Tries a function of one operand on every f32 whose exponent is within `reach` of zero, and
 * returns those at which it is farthest from its own f64 version. */
arguments suspects_among_f32(weft_arena *arena, const evaluator *e, weft_op op, int reach);

/* A function of (T *x, const T *y, int count) for each math function and type, and all that they
 * need. Each is named like apply_exp_f32, and leaves its results in x. */
const char *math_source(weft_arena *arena, int bytes, const char *qualifier);

#endif
