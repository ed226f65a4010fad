/* What NumPy's ops need to know of lattice fields. */
#ifndef WEFT_OPS_FIELDS_H
#define WEFT_OPS_FIELDS_H

#include "ops/value.h"

/* The sites of a value that is a field; otherwise NULL. */
static inline const weft_sites *weft_value_sites(const weft_value *value)
{
    return value->node ? value->node->sites : NULL;
}

/* An op on fields gives a field, even where it reads none of their values, as in zeros_like().
 * The operands and the result may be lists or tuples. */
const weft_value *weft_value_keep_sites(weft_scope *scope, const weft_value *result, int count,
                                        const weft_value *const *operands);

#endif
