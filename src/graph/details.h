/* What each kind of operation on whole tensors means, and the details that its node holds. */
#ifndef WEFT_GRAPH_DETAILS_H
#define WEFT_GRAPH_DETAILS_H

#include "graph/graph.h"

/* UPDATE: the first operand, with the second laid over it from `starts` by `steps`. */
typedef struct weft_update_details {
    int64_t starts[WEFT_MAX_AXES], steps[WEFT_MAX_AXES];
} weft_update_details;

#endif
