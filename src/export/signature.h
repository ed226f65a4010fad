/* The signature of an exported function, and the text that documents it. */
#ifndef WEFT_EXPORT_SIGNATURE_H
#define WEFT_EXPORT_SIGNATURE_H

#include "api/plan.h"

typedef struct weft_export_port {
    const char *name; /* in C; NULL for a lattice, which has no data */
    weft_type type;
    weft_shape shape;        /* of a field, with its site axes */
    const weft_input *input; /* NULL for an output */
} weft_export_port;

typedef struct weft_signature {
    const weft_plan *plan;
    const char *name;
    int count;
    weft_export_port *ports; /* the plan's: its inputs, and then its outputs */
} weft_signature;

static inline bool weft_export_port_is_array(const weft_export_port *port)
{
    return port->name && !(port->input && port->input->is_scalar);
}

/* Refuses a `name` that a C function cannot have. */
weft_signature weft_signature_of(weft_arena *arena, const weft_plan *plan, const char *name);
/* A C expression that is true if the plan does not hold for a scalar's value, or NULL. */
const char *weft_export_port_misfit(weft_arena *arena, const weft_export_port *port);

/* `int name(...)`, with nothing after it. */
void weft_signature_write(weft_text *text, const weft_signature *signature);
/* A comment with the program, the arguments and the results. */
void weft_signature_describe(weft_text *text, const weft_signature *signature);
void weft_signature_write_header(weft_text *text, const weft_signature *signature);

#endif
