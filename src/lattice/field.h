/* What the functions on fields share. */
#ifndef WEFT_LATTICE_FIELD_H
#define WEFT_LATTICE_FIELD_H

#include "lattice/lattice.h"
#include "ops/builtin.h"
#include "ops/compose.h"
#include "ops/fields.h"
#include "ops/promote.h"
#include "ops/ranks.h"

/* The groups of functions. Each ends with an empty row. */
extern const weft_builtin weft_geometry_builtins[], weft_shift_builtins[],
    weft_site_reduction_builtins[], weft_matrix_builtins[];

/* A field with its site axes showing. */
typedef struct weft_whole {
    term node;
    weft_sites sites;
    bool has_field_data;
} weft_whole;

/* Adds a lattice to those that the program is known to have. */
void weft_field_note_lattice(weft_scope *scope, const weft_sites *sites);
/* The lattice of the call's `like`, or else the program's only one. */
weft_sites weft_call_lattice(const weft_op_call *call);
/* The argument at a position, on its own sites, or if it is plain, on the program's lattice. */
weft_whole weft_call_whole(const weft_op_call *call, int position);
/* Refuses a direction that the lattice lacks. */
int weft_call_direction(const weft_op_call *call, const char *name, const weft_sites *sites);

static inline term weft_whole_site(weft_scope *scope, const weft_whole *whole)
{
    return weft_node_site(&scope->dag, whole->node, &whole->sites, whole->has_field_data);
}

/* An index in the variables of the undivided site axes, as a field of an integer type, or of bool
 * for "is not zero". */
term weft_field_of_index(weft_scope *scope, const weft_sites *sites, weft_type type,
                         const weft_index *index);
/* The whole lattice's node from those of its even and its odd half. */
term weft_field_merge(weft_scope *scope, const weft_sites *lattice, term even, term odd);
/* Joins arrays of one type and shape along a new axis. */
term weft_field_stack(weft_scope *scope, int count, const term *arrays, int axis);

/* A sum whose bits do not depend on the order of its terms, of a float64 or complex128 whole node.
 * It is over the sites of every rank, but for the direction `kept`, which may be -1. */
term weft_binned_sum(weft_scope *scope, term a, const weft_sites *sites, int kept);

#endif
