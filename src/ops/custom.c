/* Calling a registered function: its shape rule, and the node that stands for it. */
#include "ops/custom.h"

#include <string.h>

#include "graph/details.h"

_Static_assert(WEFT_MAX_CUSTOM_OUTPUTS <= (int)WEFT_MAX_RESULTS, "each output is a result");

static weft_buffer describe_input(const weft_op_call *call, const weft_node *input)
{
    if (input->shape->rank > WEFT_MAX_RANK)
        weft_call_refuse(call, "an argument has more than %d axes", WEFT_MAX_RANK);
    weft_buffer buffer = {.type = input->type, .rank = input->shape->rank};
    memcpy(buffer.shape, input->shape->extents, sizeof buffer.shape);
    return buffer;
}

static weft_shape read_output(const weft_op_call *call, const weft_buffer *output, int number)
{
    if (!weft_type_name(output->type))
        weft_call_refuse(call, "its shape rule gave output %d the unknown type %d", number,
                         (int)output->type);
    if (output->rank < 0 || output->rank > WEFT_MAX_RANK)
        weft_call_refuse(call,
                         "its shape rule gave output %d the rank %d, which is not from 0 to %d",
                         number, output->rank, WEFT_MAX_RANK);
    weft_shape shape = {0};
    for (int axis = 0; axis < output->rank; axis++) {
        if (output->shape[axis] < 0)
            weft_call_refuse(call, "its shape rule gave output %d the shape %s", number,
                             weft_format_shape(call->scope->arena, output->rank, output->shape));
        weft_shape_append(call->scope, &shape, output->shape[axis]);
    }
    return shape;
}

static _Noreturn void refuse_inputs(const weft_op_call *call, const char *message)
{
    weft_text given = {.arena = call->scope->arena};
    for (int k = 0; k < call->values[0]->count; k++)
        weft_text_print(&given, "%s%s", k ? " and " : "",
                        weft_value_describe(call->scope, call->values[0]->items[k]));
    weft_call_refuse(call, "%s; it was given %s", message, weft_text_string(&given));
}

const weft_custom *weft_custom_named(const weft_scope *scope, const char *name)
{
    const weft_custom *custom = scope->customs;
    while (custom && strcmp(custom->name, name) != 0)
        custom = custom->next;
    return custom;
}

static const weft_value *call_custom(const weft_op_call *call)
{
    weft_scope *s = call->scope;
    const weft_custom *custom = weft_custom_named(s, call->name);
    const weft_custom_op *op = &custom->op;
    const weft_value *given = call->values[0];
    if (given->count != op->input_count)
        weft_call_refuse(call, "it takes %d argument%s, but got %d", op->input_count,
                         op->input_count == 1 ? "" : "s", given->count);
    const weft_node *operands[WEFT_MAX_CUSTOM_INPUTS], *results[WEFT_MAX_CUSTOM_OUTPUTS];
    weft_buffer inputs[WEFT_MAX_CUSTOM_INPUTS] = {0}, outputs[WEFT_MAX_CUSTOM_OUTPUTS];
    for (int k = 0; k < op->input_count; k++) {
        operands[k] = weft_value_as_node(s, given->items[k]);
        inputs[k] = describe_input(call, operands[k]);
    }
    for (int k = 0; k < op->output_count; k++)
        outputs[k] = inputs[0];
    const char *message = op->describe ? op->describe(op->data, inputs, outputs) : NULL;
    if (message)
        refuse_inputs(call, message);

    weft_shape shapes[WEFT_MAX_CUSTOM_OUTPUTS];
    weft_bulk bulk = {WEFT_BULK_CUSTOM, op->output_count, custom->name,
                      .details = &(weft_custom_details){op},
                      .detail_bytes = sizeof(weft_custom_details)};
    for (int k = 0; k < op->output_count; k++) {
        shapes[k] = read_output(call, &outputs[k], k);
        bulk.types[k] = outputs[k].type;
        bulk.shapes[k] = &shapes[k];
    }
    const weft_node *node = weft_node_bulk(&s->dag, &bulk, op->input_count, operands);
    for (int k = 0; k < op->output_count; k++)
        results[k] = weft_node_outcome(&s->dag, node, k);
    return op->output_count == 1
               ? weft_call_return(call, weft_node_outcome(&s->dag, node, 0))
               : weft_value_of_arrays(s, WEFT_VALUE_TUPLE, op->output_count, results);
}

void weft_custom_start(weft_custom *custom)
{
    custom->builtin = (weft_builtin){custom->name, "*tensors", call_custom, 0};
}

const weft_value *weft_custom_find(weft_scope *scope, const char *name)
{
    const weft_custom *custom = weft_custom_named(scope, name);
    if (!custom)
        return NULL;
    weft_value function = {WEFT_VALUE_BUILTIN, .builtin = &custom->builtin};
    return WEFT_DUPLICATE(scope->arena, weft_value, &function, 1);
}

void weft_custom_suggest(const weft_scope *scope, weft_spelling *spelling)
{
    for (const weft_custom *custom = scope->customs; custom; custom = custom->next)
        weft_spelling_consider(spelling, custom->name);
}
