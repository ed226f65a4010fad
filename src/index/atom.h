/* Interning of atoms, shared by the files of the index algebra. */
#ifndef WEFT_INDEX_ATOM_H
#define WEFT_INDEX_ATOM_H

#include "index/index.h"

/* The index that is exactly the described atom, which must not simplify any further. */
const weft_index *weft_index_intern_atom(weft_pool *pool, const weft_atom *description);
/* A total order that depends on structure alone. */
int weft_atom_compare(const weft_atom *a, const weft_atom *b);

#endif
