/* Writing the cases of packet/cases.h: every function of the vocabulary, on every type. */
#ifndef WEFT_TESTS_PACKET_GENERATE_H
#define WEFT_TESTS_PACKET_GENERATE_H

#include "base/text.h"

/* A translation unit for one lane count. The table is left out of device code. */
const char *generate_cases(weft_arena *arena, int lanes, bool is_device);

#endif
