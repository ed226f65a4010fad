/* What the evaluator's main program shares with its generated source and with the tests. */
#ifndef WEFT_TESTS_MATH_PROGRAM_H
#define WEFT_TESTS_MATH_PROGRAM_H

enum { SUSPECT_COUNT = 4096 };

/* Leaves the results in x. `size` is an element's, and `count` is a multiple of the lane count. */
void apply(int op, int size, void *x, void *y, int count);

#endif
