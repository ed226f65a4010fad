/* The state of lattices and fields, and how a field meets a plan's ports. */
#ifndef WEFT_API_FIELD_H
#define WEFT_API_FIELD_H

#include "api/plan.h"
#include "lattice/lattice.h"

struct weft_field {
    weft_counted counted;
    weft_lattice *lattice;
    weft_storage storage;
    weft_tensor tensor;  /* what a run binds: a view of `memory`, or of the parent's */
    weft_tensor *memory; /* NULL for a range */
    weft_field *parent;  /* of a range */
};

struct weft_lattice {
    weft_counted counted;
    weft_context *context;
    weft_field empty; /* with no elements; it is the lattice as an argument */
};

static inline const weft_sites *weft_lattice_sites(const weft_lattice *lattice)
{
    return &lattice->empty.storage.sites;
}

/* Runs `body` in an arena of its own, and records on the context what it raises. */
weft_status weft_field_try(weft_context *context, void (*body)(weft_arena *arena, void *data),
                           void *data);
/* The address in the field's memory of a site that this rank holds. */
char *weft_field_address(const weft_field *field, const int64_t *coordinates);

/* The shape of the tensor that an output fills. A field's has the sites of all ranks. */
weft_shape weft_plan_output_natural_shape(weft_arena *arena, const weft_plan_output *output);
/* Raises the reason why an output cannot be stored in a field, if there is one. */
void weft_field_check_output(weft_arena *arena, const weft_plan_output *output,
                             const weft_field *field);

#endif
