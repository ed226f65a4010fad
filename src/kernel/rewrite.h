/* Rebuilding the values of a nest with some of their parts replaced. */
#ifndef WEFT_KERNEL_REWRITE_H
#define WEFT_KERNEL_REWRITE_H

#include "kernel/build.h"

typedef struct weft_rewriter weft_rewriter;

/* A pass embeds this as its first member. Any of the functions may be NULL. */
struct weft_rewriter {
    weft_builder *builder;
    uint64_t needed; /* if not 0, values that depend on none of these variables are kept */
    const weft_index *(*index)(weft_rewriter *rewriter, const weft_index *index);
    /* Makes what replaces a FOLD, given its new operands. */
    const weft_ir *(*fold)(weft_rewriter *rewriter, const weft_ir *fold,
                           const weft_ir *const *operands);
    weft_map done; /* from old values to new; a pass may put replacements here first */
};

const weft_ir *weft_rewrite(weft_rewriter *rewriter, const weft_ir *value);
weft_store weft_rewrite_store(weft_rewriter *rewriter, weft_store store);

#endif
