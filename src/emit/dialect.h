/* The words of each dialect of C. */
#ifndef WEFT_EMIT_DIALECT_H
#define WEFT_EMIT_DIALECT_H

#include "kernel/target.h"

/* What differs between dialects. Those of GPUs have no vector arithmetic: a packet is a struct of
 * lanes that moves as one, and each op is written for every lane. */
typedef struct weft_dialect_words {
    const char *preamble;
    const char *global, *shared; /* address spaces */
    const char *barrier;
    const char *packet_type;      /* a format, of the element's tag and the lanes */
    const char *lane;             /* a format, of the packet and the lane */
    const char *packet;           /* a format, of the type and the list of lanes */
    const char *exchange, *relay; /* formats, of the type, the value and the bit: within a
                                     sub-group, and beyond one */
    const char *from_member;      /* a format, of the value, the member and the sub-group's size */
    const char *prefetch;         /* a format, of the address */
    const char *atomic_add, *atomic_max; /* formats, of the bits, the address and the value */
    const char *unroll;                  /* a format, of the factor */
} weft_dialect_words;

const weft_dialect_words *weft_dialect_words_of(const weft_target *target);

#endif
