/* Philox4x32-10, from Salmon and others' "Parallel Random Numbers: As Easy as 1, 2, 3". */
#ifndef WEFT_OPS_RANDOM_H
#define WEFT_OPS_RANDOM_H

#include "ops/value.h"

/* Turns four uint32 arrays from a counter into its random words, under a key of two. */
void weft_philox(weft_scope *scope, const weft_node *words[4], const weft_node *const key[2]);

#endif
