/* Lattice fields in programs: their functions, and their way in from storage and out to it. */
#ifndef WEFT_LATTICE_LATTICE_H
#define WEFT_LATTICE_LATTICE_H

#include "graph/sites.h"
#include "ops/ops.h"

/* weft_ops_find() and weft_ops_name(), with the functions on fields too. */
const weft_value *weft_library_find(weft_scope *scope, const char *name);
const char *weft_library_name(int position);

/* The same value of one site, with as little as can be passing between ranks. */
const weft_node *weft_field_narrow(weft_scope *scope, const weft_node *value);

/* How a field lies in memory: as a real tensor whose axes are a whole node's, and then, if the
 * field is complex, one for the two parts. */
typedef struct weft_storage {
    weft_sites sites;
    weft_type type;
    weft_shape local;
    int64_t begin[WEFT_MAX_DIMENSIONS], end[WEFT_MAX_DIMENSIONS]; /* of all ranks' sites, x first */
} weft_storage;

/* Storage for all of `sites`. */
weft_storage weft_storage_of(const weft_sites *sites, weft_type type, const weft_shape *local);
/* The coordinates along a direction that this rank holds of it, which may be none. */
weft_interval weft_storage_held(const weft_storage *storage, int direction);
/* The shape of this rank's values in natural order, and that of all ranks' together. */
weft_shape weft_storage_shape(const weft_storage *storage);
weft_shape weft_storage_undivided_shape(const weft_storage *storage);
/* The real tensor for this rank's sites, with the strides that suit a class of device. */
weft_layout weft_storage_layout(weft_arena *arena, const weft_storage *storage, bool is_gpu);

/* weft_scope_add_input(), for fields too. */
const weft_value *weft_storage_add_input(weft_scope *scope, const weft_input *input);
/* The node to store in the real tensor, from a whole node on `sites`, or from a plain one if that
 * is NULL. The node may belong to another scope. */
const weft_node *weft_storage_arrange(weft_scope *scope, const weft_storage *storage,
                                      const weft_node *value, const weft_sites *sites);

#endif
