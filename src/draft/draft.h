/* Building a kernel by hand from inside the compiler, where there is a target but no context.
 *
 * A draft is the state behind the calls of weft/kernel.h, which all work on a kernel that starts
 * here, apart from those that need a context. */
#ifndef WEFT_DRAFT_DRAFT_H
#define WEFT_DRAFT_DRAFT_H

#define WEFT_NO_LINES
#include <weft/kernel.h>

#include "kernel/build.h"
#include "kernel/target.h"

/* The kernel lives in the pool's arena, and has no arguments yet. */
weft_kernel *weft_draft_start(weft_pool *pool, const weft_target *target, const char *name);
/* Makes a buffer or a scalar an argument, if it is not one yet, and adds to its access. */
const weft_symbol *weft_draft_adopt(weft_kernel *kernel, const weft_memory *memory,
                                    weft_access access);
/* Runs the passes, or raises the first mistake. The launch is complete if the groups are constant.
 */
void weft_draft_finish(weft_kernel *kernel);

/* ---- Mixing in plain IR. These raise their errors. */

/* What it makes goes at the end of the open block. */
weft_builder *weft_draft_builder(weft_kernel *kernel);
const weft_symbol *weft_symbol_of_ir(weft_kernel *kernel, const weft_ir *value);
const weft_ir *weft_symbol_ir(const weft_symbol *symbol);
/* Of an integer scalar that is an address or a count. */
const weft_index *weft_symbol_index(const weft_symbol *symbol);
/* An extension node whose code is known already. */
const weft_symbol *weft_draft_code(weft_kernel *kernel, const char *name, const char *code,
                                   weft_type type, int lanes, const weft_symbol *const *operands,
                                   size_t count);

#endif
