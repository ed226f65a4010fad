/* Where names are declared and used, as far as an outline's tokens tell. */
#ifndef WEFT_POINT_NAMES_H
#define WEFT_POINT_NAMES_H

#include "point/outline.h"

typedef WEFT_LIST(const weft_c_item *) weft_c_items;

/* An item, the macros and the items of `through` that it mentions, and so on from those. */
weft_c_items weft_c_reach(weft_arena *arena, const weft_outline *outline, const weft_c_item *item,
                          const weft_map *through);
/* Whether the name follows a dot or an arrow. */
bool weft_c_is_member(const weft_c_token *name);
/* The subscripts that it takes to reach a value, from the name in a declaration. */
int weft_c_rank(const weft_outline *outline, const weft_c_token *name);
/* The semicolon that ends a declaration. */
const weft_c_token *weft_c_semicolon(const weft_c_token *t);
/* The next variable that a declaration declares, after its first token or a variable; or NULL. */
const weft_c_token *weft_c_next_variable(const weft_c_token *t);
/* The next use of a name after `t` and up to `last`, where no declaration hides it; or NULL. */
const weft_c_token *weft_c_next_use(const weft_outline *outline, const weft_c_token *name,
                                    const weft_c_token *t, const weft_c_token *last);
/* The same within a macro, whose parameters may hide the name. */
const weft_c_token *weft_c_next_in_macro(const weft_outline *outline, const weft_c_token *name,
                                         const weft_c_item *macro, const weft_c_token *t);
/* Whether a macro that the function uses mentions the name. */
bool weft_c_is_in_macro(weft_arena *arena, const weft_outline *outline, const weft_c_item *function,
                        const weft_c_token *name);

#endif
