/* Nodes that a user defines, and the handlers that write their code. */
#include <string.h>

#include "draft/state.h"

enum { MOST_OPERANDS = 256 };

/* An array goes by its address. A variable goes by its value, unless the code may change it. */
static const weft_ir *pass(weft_draft *d, const weft_symbol *a, bool changes_variables)
{
    if (a->kind != WEFT_SYMBOL_ARRAY && !(a->kind == WEFT_SYMBOL_VARIABLE && changes_variables))
        return weft_symbol_ir(a);
    return weft_ir_unshared(&d->builder,
                            &(weft_ir){WEFT_IR_PLACE, a->memory->type, 1, .number = (int)a->access,
                                       .index = weft_index_constant(d->builder.pool, 0),
                                       .memory = a->memory});
}

/* How these are held differs from one target to the next, or is not as a number. */
static void check_passed(weft_draft *d, const char *name, weft_type type, int lanes)
{
    if (lanes && (weft_types[type].computed != type || (type == WEFT_BOOL && lanes > 1)))
        WEFT_REFUSE(d->arena, "extension '%s' cannot take or give %s; cast it to a wider type",
                    name, type == WEFT_BOOL ? "a vector of bools" : "a 16-bit float");
}

/* `more` is the code, if it is known. */
static const weft_symbol *make_node(weft_draft *d, const weft_call_data *call)
{
    const char *name = weft_identifier(d->arena, "an extension", call->name);
    int lanes = (int)call->numbers[0];
    weft_draft_check_type(d, call->type);
    weft_draft_check_lanes(d, lanes ? lanes : 1);
    if (call->count > MOST_OPERANDS)
        WEFT_REFUSE(d->arena, "extension '%s' has more than %d operands", name, MOST_OPERANDS);
    const weft_ir *operands[MOST_OPERANDS];
    for (size_t k = 0; k < call->count; k++)
        operands[k] = pass(d, call->operands[k], call->more);
    weft_snippet *snippet = WEFT_ALLOCATE(d->arena, weft_snippet, 1);
    *snippet = (weft_snippet){name, call->more};
    if (!call->more) {
        check_passed(d, name, call->type, lanes);
        for (size_t k = 0; k < call->count; k++)
            if (operands[k]->kind != WEFT_IR_PLACE)
                check_passed(d, name, call->operands[k]->type, operands[k]->lanes);
        weft_extension node = {
            name,
            .target = d->target.name,
            .type = call->type,
            .lanes = lanes,
            .operands = WEFT_DUPLICATE(d->arena, const weft_symbol *, call->operands, call->count),
            .count = call->count};
        WEFT_PUSH(d->arena, d->orders, (weft_order){node, snippet, d->builder.line});
    }
    const weft_ir *value =
        weft_ir_unshared(&d->builder, &(weft_ir){WEFT_IR_SNIPPET, call->type, lanes,
                                                 (int)call->count, operands, .snippet = snippet});
    return lanes ? weft_symbol_of_ir(&d->kernel, value) : NULL;
}

const weft_symbol *weft_kernel_extension(weft_kernel *kernel, const char *name, weft_type type,
                                         int lanes, const weft_symbol *const *operands,
                                         size_t count)
{
    return weft_draft_call(kernel, make_node,
                           (weft_call_data){operands, count, name, type, .numbers = {lanes}});
}

const weft_symbol *weft_draft_code(weft_kernel *kernel, const char *name, const char *code,
                                   weft_type type, int lanes, const weft_symbol *const *operands,
                                   size_t count)
{
    return weft_draft_call(kernel, make_node,
                           (weft_call_data){operands, count, name, type, {lanes}, code});
}

static const weft_symbol *set_handler(weft_draft *d, const weft_call_data *call)
{
    weft_handling handling = *(const weft_handling *)call->more;
    handling.name = weft_identifier(d->arena, "an extension", handling.name);
    WEFT_EACH (earlier, d->handlers)
        if (!strcmp(earlier->name, handling.name))
            earlier->handler = NULL;
    WEFT_PUSH(d->arena, d->handlers, handling);
    return NULL;
}

weft_status weft_kernel_set_handler(weft_kernel *kernel, const char *name, weft_handler *handler,
                                    void *data)
{
    return weft_draft_configure(kernel, set_handler,
                                (weft_call_data){.more = &(weft_handling){name, handler, data}});
}

void weft_draft_expand(weft_draft *d)
{
    static const char *const dialects[] = {
        [WEFT_DIALECT_C] = "c", [WEFT_DIALECT_CUDA] = "cuda", [WEFT_DIALECT_OPENCL] = "opencl"};
    WEFT_EACH (order, d->orders) {
        order->node.dialect = dialects[d->target.dialect];
        const char *code = NULL;
        WEFT_EACH (handling, d->handlers)
            if (!code && handling->handler && !strcmp(handling->name, order->node.name))
                code = handling->handler(handling->data, &order->node);
        d->builder.line = order->line;
        if (!code)
            WEFT_REFUSE(d->arena, "extension '%s' has no handler for %s, on %s", order->node.name,
                        order->node.dialect, d->target.name);
        order->snippet->code = weft_format(d->arena, "%s", code);
    }
}
