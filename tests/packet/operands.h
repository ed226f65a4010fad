/* Random elements that favour the values at which arithmetic goes wrong. */
#ifndef WEFT_TESTS_PACKET_OPERANDS_H
#define WEFT_TESTS_PACKET_OPERANDS_H

#include "base/type.h"

/* The sequence is the same in every run of one build. */
uint64_t random_bits(void);
void random_element(void *memory, weft_type type);

#endif
