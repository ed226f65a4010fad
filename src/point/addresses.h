/* Which variables have an address that matters, and which functions may hand one on. */
#ifndef WEFT_POINT_ADDRESSES_H
#define WEFT_POINT_ADDRESSES_H

#include "point/outline.h"

/* Whether a declaration with an initialiser has variables that a pointer may point to or from. */
bool weft_c_is_table(const weft_outline *o, const weft_c_token *first, const weft_c_token *last);
/* Whether the result or a parameter may carry an address out of the function. */
bool weft_c_may_return_address(const weft_outline *o, const weft_c_item *function);

#endif
