/* The state of a graph and its expressions, and the one way in which a builder call makes one. */
#ifndef WEFT_API_BUILDER_H
#define WEFT_API_BUILDER_H

#include <weft/builder.h>

#include "ops/ops.h"
#include "runtime/counted.h"

struct weft_expr {
    weft_graph *graph;
    const weft_value *value; /* NULL for poison */
    const char *keyword;
    weft_status status; /* of poison */
    const char *message;
};

struct weft_graph {
    weft_counted counted;
    weft_context *context;
    weft_arena arena;
    weft_scope scope;
    weft_map input_names;
    weft_expr out_of_memory; /* the poison for when there is no room to make one */
};

/* A builder call. */
typedef struct weft_build weft_build;
struct weft_build {
    weft_graph *graph; /* NULL means the first operand's */
    /* Runs in the graph's arena, on operands that are neither poison nor from another graph. */
    const weft_value *(*make)(const weft_build *build, const weft_arguments *operands);
    const void *data;
    const weft_expr *const *operands;
    size_t count;
    bool takes_keywords;
    const char *keyword; /* for the result */
};

const weft_expr *weft_build_run(weft_build build);

/* Refuses a NULL where the caller owes `what`. */
void weft_build_require(const weft_build *build, const void *pointer, const char *what);

#endif
