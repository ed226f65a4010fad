/* The words of each dialect of C. */
#ifndef WEFT_EMIT_DIALECT_H
#define WEFT_EMIT_DIALECT_H

#include "kernel/target.h"

/* What differs between dialects. Those of GPUs have no vector arithmetic: a packet is a struct of
 * lanes that moves as one, and each op is written for every lane. */
typedef struct weft_dialect_words {
    const char *preamble;
    const char *shared, *barrier;
    const char *exchange;                /* a format, of the value and the bit */
    const char *atomic_add, *atomic_max; /* formats, of the bits, the address and the value */
    const char *unroll;                  /* a format, of the factor */
} weft_dialect_words;

const weft_dialect_words *weft_dialect_words_of(const weft_target *target);

#endif
