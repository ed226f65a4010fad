/* Complex arithmetic and functions, as compositions of real ops. Operands have one shape. */
#ifndef WEFT_OPS_COMPLEX_H
#define WEFT_OPS_COMPLEX_H

#include "ops/compose.h"

typedef term weft_complex_unary(weft_scope *s, term z);
typedef term weft_complex_binary(weft_scope *s, term a, term b);

/* Each gives NULL for an op that it does not hold. */
weft_complex_binary *weft_complex_operator(weft_op op);
weft_complex_unary *weft_complex_function(weft_op op);

/* a * b + c */
term weft_complex_fused(weft_scope *s, term a, term b, term c);

#endif
