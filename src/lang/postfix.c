/* Evaluating the calls, subscripts and attributes that follow a value. */
#include <string.h>

#include "lang/evaluator.h"

/* Leaves errors pointing at the call. */
static weft_arguments evaluate_arguments(weft_evaluator *evaluator, weft_frame *frame,
                                         const weft_syntax *call)
{
    weft_value_list values = {0};
    WEFT_LIST(const char *) keywords = {0};
    WEFT_EACH (each, call->children) {
        bool is_keyword = (*each)->kind == WEFT_SYNTAX_KEYWORD;
        weft_evaluate_item(evaluator, frame, is_keyword ? weft_syntax_child(*each, 0) : *each,
                           &values);
        while (keywords.count < values.count)
            WEFT_PUSH(evaluator->arena, keywords, is_keyword ? (*each)->text : NULL);
    }
    weft_point_at(evaluator, call);
    return (weft_arguments){values.count, values.items, keywords.items};
}

/* `list` is the variable, or the part of one, that holds the list. */
static const weft_value *call_list_method(weft_evaluator *evaluator, const weft_lvalue *list,
                                          const char *name, const weft_arguments *arguments)
{
    bool is_append = !strcmp(name, "append");
    if (!is_append && strcmp(name, "extend") != 0)
        WEFT_REFUSE(evaluator->arena,
                    "a list's only methods are append() and extend(); for an array's, such as "
                    "%s(), call array() on it first",
                    name);
    if (arguments->count != 1 || arguments->keywords[0])
        WEFT_REFUSE(evaluator->arena, "%s() takes one positional argument", name);
    if (!list->variable)
        WEFT_REFUSE(evaluator->arena, "%s() would change a list that has no name", name);
    const weft_value *argument = arguments->values[0];
    weft_lvalue_extend(evaluator, list,
                       is_append ? (weft_value_list){&argument, 1, 1}
                                 : weft_collect(evaluator, argument));
    evaluator->appends++;
    return weft_value_none();
}

static const weft_value *call_method(weft_evaluator *evaluator, weft_frame *frame,
                                     const weft_lvalue *holder, const weft_value *self,
                                     const char *name, const weft_syntax *call)
{
    weft_arguments arguments = evaluate_arguments(evaluator, frame, call);
    if (self->kind == WEFT_VALUE_LIST && !weft_python_is_range(self))
        return call_list_method(evaluator, holder, name, &arguments);
    return weft_ops_call_method(evaluator->scope, self, name, &arguments);
}

const weft_value *weft_evaluate_postfix(weft_evaluator *evaluator, weft_frame *frame,
                                        const weft_syntax *node)
{
    const weft_syntax *first = weft_syntax_child(node, 0);
    /* Where `value` is held, for as long as it is a variable or a part of one. */
    weft_lvalue holder = {.syntax = node};
    if (first->kind == WEFT_SYNTAX_NAME)
        holder.variable = weft_frame_find(frame, first->text);
    bool lends_only_items = holder.variable && holder.variable->owns_list &&
                            weft_syntax_child(node, 1)->kind == WEFT_SYNTAX_SUBSCRIPT;
    const weft_value *value = weft_evaluate(evaluator, frame, first);
    if (lends_only_items)
        holder.variable->owns_list = true;

    for (int child = 1, count = node->children.count; child < count; child++) {
        const weft_syntax *suffix = weft_syntax_child(node, child);
        weft_evaluator_spend(evaluator, 1);
        if (suffix->kind == WEFT_SYNTAX_SUBSCRIPT) {
            const weft_value *key = weft_evaluate(evaluator, frame, weft_syntax_child(suffix, 0));
            WEFT_PUSH(evaluator->arena, holder.keys, key);
            value = weft_ops_get_item(weft_point_at(evaluator, suffix), value, key);
            continue;
        }
        if (suffix->kind == WEFT_SYNTAX_CALL) {
            weft_arguments arguments = evaluate_arguments(evaluator, frame, suffix);
            value = weft_call(evaluator, value, &arguments);
        } else if (weft_object_of(value) == WEFT_OBJECT_NUMPY) {
            value = weft_look_up_numpy(evaluator, suffix);
        } else if (child + 1 < count &&
                   weft_syntax_child(node, child + 1)->kind == WEFT_SYNTAX_CALL) {
            value = call_method(evaluator, frame, &holder, value, suffix->text,
                                weft_syntax_child(node, ++child));
        } else {
            value = weft_ops_attribute(weft_point_at(evaluator, suffix), value, suffix->text);
        }
        holder.variable = NULL;
    }
    return value;
}
