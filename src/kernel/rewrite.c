/* The rewriting walk. It goes through the builder, so what becomes constant is folded. */
#include "kernel/rewrite.h"

static const weft_index *rewrite_index(weft_rewriter *rewriter, const weft_index *index)
{
    return rewriter->index ? rewriter->index(rewriter, index) : index;
}

static const weft_ir *rebuild(weft_rewriter *rewriter, const weft_ir *value)
{
    weft_builder *builder = rewriter->builder;
    const weft_ir *few[WEFT_MAX_MEMBERS] = {0};
    const weft_ir **operands =
        value->callee ? WEFT_ALLOCATE(builder->arena, const weft_ir *, value->count) : few;
    for (int k = 0; k < value->count; k++) {
        operands[k] = weft_rewrite(rewriter, value->operands[k]);
        if (value->kind == WEFT_IR_OP && value->op == WEFT_OP_SELECT &&
            operands[0]->kind == WEFT_IR_CONSTANT)
            return weft_rewrite(rewriter, value->operands[operands[0]->constant.integer ? 1 : 2]);
    }
    builder->rank = value->rank;
    switch (value->kind) {
    case WEFT_IR_INDEX:
        return weft_ir_index(builder, value->type, rewrite_index(rewriter, value->index));
    case WEFT_IR_LOAD:
        return weft_ir_load(builder, value->memory, rewrite_index(rewriter, value->index));
    case WEFT_IR_GATHER:
        return weft_ir_gather(builder, value->memory, rewrite_index(rewriter, value->index),
                              operands[0]);
    case WEFT_IR_OP: return weft_ir_op_like(builder, value, operands);
    case WEFT_IR_CALL: return weft_ir_call(builder, value->callee, value->count, operands);
    case WEFT_IR_RESULT: return weft_ir_result(builder, operands[0], value->number);
    case WEFT_IR_MEMBER: return weft_ir_member(builder, operands[0], value->number);
    case WEFT_IR_FOLD:
        return rewriter->fold ? rewriter->fold(rewriter, value, operands)
                              : weft_ir_fold(builder, value->fold, value->count, operands);
    default: return value;
    }
}

const weft_ir *weft_rewrite(weft_rewriter *rewriter, const weft_ir *value)
{
    if (rewriter->needed && !(value->variables & rewriter->needed))
        return value;
    const weft_ir *made = weft_map_find(&rewriter->done, value);
    if (!made) {
        made = rebuild(rewriter, value);
        weft_map_put(rewriter->builder->arena, &rewriter->done, value, made);
    }
    return made;
}

weft_store weft_rewrite_store(weft_rewriter *rewriter, weft_store store)
{
    store.index = rewrite_index(rewriter, store.index);
    store.value = weft_rewrite(rewriter, store.value);
    return store;
}
