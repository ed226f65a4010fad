/* The rules by which the builder replaces an op with something simpler. */
#ifndef WEFT_KERNEL_SIMPLIFY_H
#define WEFT_KERNEL_SIMPLIFY_H

#include "kernel/build.h"

/* A simpler value with the same bits, the sign of a NaN aside; or NULL. */
const weft_ir *weft_ir_simplify(weft_builder *builder, weft_op op, weft_type type,
                                const weft_ir *const *operands);
/* The op exactly as given, with scalars broadcast. */
const weft_ir *weft_ir_plain_op(weft_builder *builder, weft_op op, weft_type type, bool is_relaxed,
                                const weft_ir *const *operands);
/* Whether it is 0 + x or 0 - x, which differ from x and -x only in never being -0. */
bool weft_ir_starts_from_zero(const weft_ir *a);

#endif
