/* Lowering: from a graph, and the buffers that one run binds, to a step program. */
#ifndef WEFT_LOWER_LOWER_H
#define WEFT_LOWER_LOWER_H

#include "graph/graph.h"
#include "kernel/target.h"
#include "program/program.h"

/* What a program may assume of one input or output. For a scalar only the name counts. */
typedef struct weft_binding {
    const char *name;
    weft_layout layout; /* axes of extent 1 have stride 0 */
    int alignment;      /* a power of two, at most 64, that divides element 0's address */
    bool on_host;       /* in memory that the device cannot reach */
} weft_binding;

/* An output that may share memory with an input. No two outputs share any. */
typedef struct weft_overlap {
    int output, input;
    bool is_exact; /* element for element: the same address, element size, shape and strides */
} weft_overlap;

typedef struct weft_request {
    const weft_target *target;
    int input_count, output_count, overlap_count;
    const weft_binding *inputs; /* by the numbers in the graph */
    const weft_binding *outputs;
    const weft_node *const *values; /* for each output; cast to its type when stored */
    const weft_overlap *overlaps;
    int status_input; /* the int64 that point functions report a failure in */
    bool has_lattice;
    weft_nodes traffic; /* from weft_traffic_in_order(); it runs even if no output needs it here */
    /* Whether the device has a library for matrix products. Finding out is slow, so it is asked
     * only when there is a large one. NULL means no. */
    bool (*has_library)(void *data);
    void *library_data;
    bool prefers_library; /* even where Weft's own product is faster */
    bool is_unscheduled;  /* kernels that have a nest need no body */
} weft_request;

/* The program and its scheduled kernels live in `arena`. The graph is only read, so several threads
 * may lower it at once. */
const weft_program *weft_lower(weft_arena *arena, const weft_request *request);

#endif
