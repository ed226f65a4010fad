/* What the calls that write NVIDIA's instructions share. */
#ifndef WEFT_DRAFT_PTX_H
#define WEFT_DRAFT_PTX_H

#include "draft/state.h"

/* In the code of a node: the 32-bit address of an element of a local array. */
#define WEFT_LOCAL_ADDRESS(array, index)                                                           \
    "(u32)__cvta_generic_to_shared(" array ") + (u32)sizeof *" array " * " index

/* Instructions with no operands, which no access to memory may pass. */
static inline void weft_draft_ptx(weft_draft *d, const char *name, const char *instructions)
{
    const char *code = weft_format(d->arena, "asm volatile(\"%s\" ::: \"memory\");", instructions);
    weft_draft_code(&d->kernel, name, code, WEFT_I32, 0, NULL, 0);
}

/* Adds a product of 16 x 16 by 16 x 8 to two variables, the upper pair of sums and the lower. */
void weft_mma(weft_kernel *k, weft_type factors, const weft_symbol *a, const weft_symbol *b,
              const weft_symbol *const sums[2]);
/* Where a member's pair lies, in the square of 8 x 8 that starts at `top` and `left`. */
void weft_mma_locate(weft_kernel *k, const weft_symbol *member, int top, int left,
                     const weft_symbol **row, const weft_symbol **column);

#endif
