/* How element-wise functions choose the type that they compute in. */
#ifndef WEFT_OPS_UFUNC_H
#define WEFT_OPS_UFUNC_H

#include "ops/builtin.h"

#define WEFT_UNARY "x, out=None, *, dtype=None"
#define WEFT_BINARY "x1, x2, out=None, *, dtype=None"

/* The common type of a call's first `count` arguments, unless `dtype` overrides it. */
weft_type weft_ufunc_type(const weft_op_call *call, int count);
/* The same, for a function that computes in floating point. */
weft_type weft_ufunc_float_type(const weft_op_call *call, int count);
const weft_node *weft_ufunc_operand(const weft_op_call *call, int position, weft_type type);
/* Refuses a type that is not among `kinds`. */
void weft_ufunc_require(const weft_op_call *call, weft_type type, weft_kind kinds);

#endif
