/* The text language: a subset of Python, run while planning, that builds a graph. */
#ifndef WEFT_LANG_LANG_H
#define WEFT_LANG_LANG_H

#include "ops/value.h"

typedef struct weft_named {
    const char *name;
    const weft_value *value;
} weft_named;

typedef WEFT_LIST(weft_named) weft_named_list;

/* What a program leaves behind. */
typedef struct weft_outcome {
    weft_named_list globals; /* its inputs and top-level names, with their last values */
    weft_named result;       /* no name for a bare expression; no value if there is none */
    /* The names that the result or its members were written as, with NULL for other expressions.
     * They may have other values by now. */
    WEFT_LIST(const char *) written;
} weft_outcome;

/* Runs `program` with the given names bound. An error is raised with its line and a caret. */
weft_outcome weft_lang_run(weft_scope *scope, const char *program, int count,
                           const weft_named *inputs);

bool weft_is_keyword(const char *word);

#endif
