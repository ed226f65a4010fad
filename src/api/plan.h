/* A plan's state, and making one from a graph. */
#ifndef WEFT_API_PLAN_H
#define WEFT_API_PLAN_H

#include "api/argument.h"
#include "point/uses.h"

typedef struct weft_plan_output {
    const char *name;
    const weft_node *node;   /* of a field, its whole node */
    const weft_sites *sites; /* NULL unless it is a field */
} weft_plan_output;

weft_plan_output weft_plan_output_of(weft_scope *scope, const char *name, const weft_value *value);

/* The argument that a position in a run's list most likely holds. */
typedef struct weft_expected {
    const char *name;
    bool is_output;
    int port;
} weft_expected;

enum { WEFT_RESIDENT_VARIANTS = 4 };

/* Its ports are its inputs and then its outputs. Only its variants change once it is made. */
struct weft_plan {
    weft_entry entry;
    weft_context *context;
    bool holds_context;
    bool has_lattice;    /* so that on several ranks its runs are collective */
    weft_counted *owner; /* of the graph; NULL if that is in `arena` */
    weft_arena arena;
    const char *program; /* NULL if it came from the builder */
    weft_target target;
    int threads;
    const struct weft_custom *customs; /* that were registered when it was made */

    int input_count, output_count;
    const weft_input *inputs;
    weft_plan_output *outputs;
    weft_tensor *sketches;              /* for each output, the tensor that WEFT_NEW would make */
    weft_map input_ports, output_ports; /* from a name to its int */
    int result_port;                    /* what a NULL name binds, or -1 */
    bool result_is_tuple;
    WEFT_LIST(weft_expected) expected;
    const weft_node *check;     /* for the hidden port of watch.h, or NULL if there is none */
    struct weft_places *places; /* that its failures name; NULL unless its runs are watched */
    weft_point_uses points;
    const struct weft_host_scalars *host_scalars; /* or NULL; see host_scalars.h */

    /* The first few variants stay for the plan's life, so a run finds them with no lock. */
    struct weft_variant *_Atomic residents[WEFT_RESIDENT_VARIANTS];
    weft_recent variants;
};

/* The plan's inputs are all that `scope` has now, with their present assumptions. It copies those
 * and the names, and retains `owner`, which must keep the nodes alive. The scope may go on growing.
 * A run may bind a sole output with a NULL name. A failure gives NULL, and sets weft_error(). */
weft_plan *weft_plan_from_scope(weft_context *context, weft_scope *scope, weft_counted *owner,
                                int count, const weft_plan_output *outputs);

/* Makes a plan by calling `define`, which works in the plan's arena and calls
 * weft_plan_set_ports(). The plan does not hold its context until weft_plan_hand_out(), which
 * accepts NULL. */
weft_plan *weft_plan_make(weft_context *context, void (*define)(weft_plan *plan, const void *data),
                          const void *data);
void weft_plan_set_ports(weft_plan *plan, const weft_scope *scope, int count,
                         const weft_plan_output *outputs);
/* Follows that. `takes_all` is as for weft_watch_add_checks(). */
void weft_plan_complete(weft_plan *plan, weft_scope *scope, bool takes_all);
weft_plan *weft_plan_hand_out(weft_plan *plan);

/* The port that an argument names, or -1. */
int weft_plan_find_port(const weft_plan *plan, const weft_argument *argument);
const char *weft_plan_port_name(const weft_plan *plan, int port);
/* Raises the reason why an output cannot be stored in a tensor, if there is one. */
void weft_plan_check_output(weft_arena *arena, const weft_plan *plan, int output,
                            const weft_tensor *tensor);
/* The context's target, under its present options. */
weft_target weft_plan_target(const weft_context *context);

#endif
