/* The types in a function's definition, as its tokens spell them through typedefs and macros. */
#ifndef WEFT_POINT_SIGNATURE_H
#define WEFT_POINT_SIGNATURE_H

#include "point/outline.h"

/* In place of a weft_type: CeedScalar, or what only a compiler can tell. */
enum { WEFT_UNTYPED = -1 };

typedef struct weft_c_signature {
    int arity;
    int result, parameters[WEFT_MAX_POINT_FIELDS];
    int model; /* the parameter whose template type the result has, counted from 1; or 0 */
} weft_c_signature;

/* The type that the tokens before `end` spell. Any complex one is WEFT_C128. */
int weft_c_type(const weft_outline *outline, const weft_c_token *t, const weft_c_token *end);
/* `symbol` has a template's arguments. */
weft_c_signature weft_c_signature_of(const weft_outline *outline, const weft_c_item *function,
                                     const char *symbol);
/* How well arguments suit one of several overloads. More is better. */
int weft_c_signature_fit(const weft_c_signature *signature, int count, const weft_type *arguments);

#endif
