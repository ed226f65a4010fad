/* Offsets in memory that depend on data. */
#ifndef WEFT_LOWER_GATHER_H
#define WEFT_LOWER_GATHER_H

#include "lower/buffers.h"

/* The position of the variable that stands for a value computed from data. */
enum { WEFT_LOOKUP_POSITION = WEFT_MAX_VARIABLES - 2 };

/* The terms of `index` that hold that variable. */
const weft_index *weft_lookup_terms(weft_pool *pool, const weft_index *index);
/* Those terms as an integer, where the variable has the value `position`. */
const weft_ir *weft_lookup_offset(weft_builder *builder, const weft_index *index,
                                  const weft_ir *position);
/* weft_home_load(), where `at` holds that variable. */
const weft_ir *weft_home_gather(weft_builder *builder, weft_home home, const weft_index *const *at,
                                const weft_ir *position);
/* Writes where the source of a GATHER node is read, for the element at `at`. */
void weft_gather_source(weft_pool *pool, const weft_node *gather, const weft_index *const *at,
                        const weft_index **source);

#endif
