/* Indices and values as expressions in a dialect of C. */
#ifndef WEFT_EMIT_EXPRESSION_H
#define WEFT_EMIT_EXPRESSION_H

#include "emit/dialect.h"
#include "kernel/ir.h"

typedef struct weft_emitter {
    weft_arena *arena;
    const weft_target *target;
    const weft_dialect_words *words;
    weft_map names;   /* of values, memory, and the atoms that have been computed */
    int single_loads; /* the lanes that the kernel gathers one by one */
} weft_emitter;

/* Only AVX-512 gathers with an instruction, and not 8-bit or 16-bit elements. */
static inline bool weft_gathers_singly(const weft_emitter *e, const weft_ir *value)
{
    return value->kind == WEFT_IR_GATHER &&
           (weft_types[value->type].size < 4 || e->target->vector_bytes < 64);
}

const char *weft_emit_type(const weft_emitter *e, weft_type type, int lanes);
/* The type in which an index, or a variable that runs up to it, is computed. */
const char *weft_emit_index_type(const weft_emitter *e, const weft_index *index);
const char *weft_emit_atom(const weft_emitter *e, const weft_atom *atom);
const char *weft_emit_index(const weft_emitter *e, const weft_index *index);
/* The address space of memory that is indexed by element, as a qualifier. */
const char *weft_emit_space(const weft_emitter *e, const weft_memory *memory);
/* The address of one of its elements. */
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
