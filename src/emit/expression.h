/* Indices and values as expressions in a dialect of C. */
#ifndef WEFT_EMIT_EXPRESSION_H
#define WEFT_EMIT_EXPRESSION_H

#include "kernel/ir.h"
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

typedef struct weft_emitter {
    weft_arena *arena;
    const weft_target *target;
    const weft_dialect_words *words;
    weft_map names; /* of values, memory, and the atoms that have been computed */
} weft_emitter;

const char *weft_emit_type(const weft_emitter *e, weft_type type, int lanes);
/* The type in which an index, or a variable that runs up to it, is computed. */
const char *weft_emit_index_type(const weft_emitter *e, const weft_index *index);
const char *weft_emit_atom(const weft_emitter *e, const weft_atom *atom);
const char *weft_emit_index(const weft_emitter *e, const weft_index *index);
/* The address of an element of a buffer. */
const char *weft_emit_address(const weft_emitter *e, const weft_memory *memory,
                              const weft_index *index);
/* The same, `offset` elements further on unless that is NULL. */
const char *weft_emit_address_at(const weft_emitter *e, const weft_memory *memory,
                                 const weft_index *index, const weft_ir *offset);
/* A packet of private or shared memory. */
const char *weft_emit_packet(const weft_emitter *e, const weft_memory *memory,
                             const weft_index *index);
/* The expression that computes a value from the names of its operands. */
const char *weft_emit_value(const weft_emitter *e, const weft_ir *value);

#endif
