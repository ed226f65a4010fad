/* Finding a call's context and status word, and choosing among its results. */
#include "lower/call.h"

#include "base/integer.h"
#include "lower/strided.h"

const weft_node *weft_call_context(weft_buffers *buffers, const weft_node *call, weft_home *home)
{
    const weft_node *stored = call->operands[call->callee->input_count];
    weft_peeled peeled = weft_peeled_start(buffers, stored->operands[0]);
    while (weft_peeled_next(buffers, &peeled))
        continue;
    const weft_node *leaf = weft_peeled_leaf(buffers, &peeled);
    if (!leaf)
        return stored;
    *home = weft_buffers_leaf(buffers, leaf);
    int word = weft_context_word(call->callee);
    bool is_in_order = weft_peeled_view(buffers, &peeled, home) &&
                       (home->layout->strides[0] == 1 || stored->shape->extents[0] == 1) &&
                       home->memory->alignment >= word &&
                       home->offset * weft_types[stored->type].size % word == 0;
    return is_in_order ? leaf : stored;
}

/* A load that stands for its address, and so must not become a table's constant. */
static const weft_ir *first_element(weft_builder *builder, weft_home home)
{
    if (home.memory->table) {
        weft_memory *opaque = WEFT_DUPLICATE(builder->arena, weft_memory, home.memory, 1);
        opaque->table = NULL;
        home.memory = opaque;
    }
    return weft_ir_load(builder, home.memory, weft_index_constant(builder->pool, home.offset));
}

const weft_ir *weft_call_make(weft_buffers *buffers, weft_builder *builder,
                              const weft_callee *callee, const weft_ir **operands,
                              weft_home context)
{
    int count = callee->input_total;
    if (callee->has_context_operand)
        operands[count++] = first_element(builder, context);
    if (!callee->is_plain) {
        weft_node status = {WEFT_NODE_INPUT, .number = buffers->request->status_input};
        operands[count++] = first_element(builder, weft_buffers_leaf(buffers, &status));
    }
    return weft_ir_call(builder, callee, count, operands);
}

static const weft_ir *pick_between(weft_builder *builder, const weft_ir *call,
                                   const weft_index *component, int64_t low, int64_t high)
{
    if (low == high)
        return weft_ir_result(builder, call, (int)low);
    int64_t middle = (low + high) / 2;
    const weft_index *is_above = weft_index_clamp(
        builder->pool, weft_index_affine(builder->pool, component, 1, -middle), 0, 1);
    const weft_ir *lower = pick_between(builder, call, component, low, middle);
    const weft_ir *upper = pick_between(builder, call, component, middle + 1, high);
    return weft_ir_select(builder, weft_ir_index(builder, WEFT_BOOL, is_above), upper, lower);
}

const weft_ir *weft_call_pick(weft_builder *builder, const weft_ir *call,
                              const weft_index *component)
{
    return pick_between(builder, call, component, weft_greatest(component->low, 0),
                        weft_least(component->high, call->callee->output_total - 1));
}
