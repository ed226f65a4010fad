/* Making a plan from a graph that is already built. */
#ifndef WEFT_API_PLAN_H
#define WEFT_API_PLAN_H

#include "ops/value.h"
#include "runtime/counted.h"

typedef struct weft_plan_output {
    const char *name;
    const weft_node *node;
} weft_plan_output;

/* The plan's inputs are all that `scope` has now, with their present assumptions. It copies those
 * and the names, and retains `owner`, which must keep the nodes alive. The scope may go on growing.
 * A run may bind a sole output with a NULL name. A failure gives NULL, and sets weft_error(). */
weft_plan *weft_plan_from_scope(weft_context *context, const weft_scope *scope, weft_counted *owner,
                                int count, const weft_plan_output *outputs);

/* Keeps a context alive until a matching weft_context_release(). Accepts NULL. */
weft_context *weft_context_retain(weft_context *context);

#endif
