/* The table of scalar ops. */
#include "base/op.h"

#define ROW(NAME, name, arity, kinds, result, cost)                                                \
    {#name, arity, WEFT_KIND_##kinds, WEFT_RESULT_##result, cost},

const weft_op_traits weft_ops[WEFT_OP_COUNT] = {WEFT_OPS(ROW)};
