/* Statements in a dialect of C. */
#ifndef WEFT_EMIT_STATEMENT_H
#define WEFT_EMIT_STATEMENT_H

#include "emit/expression.h"

typedef struct weft_writer {
    weft_emitter e;
    weft_text text;
    weft_map used;
    WEFT_LIST(const weft_atom *) atoms; /* that have names in the open blocks */
    int values, memories;
    const char *dynamic;   /* the bytes that shared memory is cut from, if the launch gives it */
    int64_t dynamic_bytes; /* that are taken so far */
    const weft_line *line; /* of the statement being written, or NULL */
} weft_writer;

/* Gives memory the name by which the statements will know it. */
const char *weft_name_memory(weft_writer *w, const weft_memory *memory);
/* Finds the values that are needed. Only those are written. */
void weft_mark_used(weft_writer *w, const weft_block *block);
/* Declares all the shared memory within a block. OpenCL allows it only at the top of a kernel. */
void weft_write_shared(weft_writer *w, const weft_block *block);
/* The statements of a block, and its closing brace. */
void weft_write_block(weft_writer *w, int depth, const weft_block *block);

#endif
