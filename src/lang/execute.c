/* Running statements. Loops are unrolled, and branches are taken, while planning. */
#include <string.h>

#include "base/integer.h"
#include "lang/evaluator.h"

static weft_flow execute_block(weft_evaluator *evaluator, weft_frame *frame,
                               const weft_syntax *block)
{
    WEFT_EACH (statement, block->children) {
        weft_flow flow = weft_execute(evaluator, frame, *statement);
        if (flow != WEFT_FLOW_NEXT)
            return flow;
    }
    return WEFT_FLOW_NEXT;
}

/* A docstring, or a call that returns nothing but adds to a list, is not a result. */
static void execute_expression(weft_evaluator *evaluator, weft_frame *frame,
                               const weft_syntax *statement)
{
    int appends = evaluator->appends;
    const weft_value *value = weft_evaluate(evaluator, frame, weft_syntax_child(statement, 0));
    if (frame->parent || value->kind == WEFT_VALUE_STRING ||
        (value->kind == WEFT_VALUE_NONE && evaluator->appends != appends))
        return;
    evaluator->result = (weft_named){.value = value};
    evaluator->result_syntax = weft_syntax_child(statement, 0);
}

static bool is_view_method(const weft_syntax *method)
{
    static const char *const views[] = {"ravel", "reshape", "squeeze", "swapaxes", "transpose"};
    for (int k = 0; method->kind == WEFT_SYNTAX_ATTRIBUTE && k < WEFT_LENGTH(views); k++)
        if (!strcmp(method->text, views[k]))
            return true;
    return false;
}

/* Such as `u[1:]`, `z.real` or `u.ravel()`, or a tuple of those. */
static bool is_part(const weft_syntax *expression)
{
    int count = expression->children.count;
    if (expression->kind == WEFT_SYNTAX_TUPLE) {
        while (count && is_part(weft_syntax_child(expression, count - 1)))
            count--;
        return !count;
    }
    if (expression->kind != WEFT_SYNTAX_POSTFIX)
        return false;
    return weft_syntax_last(expression)->kind != WEFT_SYNTAX_CALL ||
           is_view_method(weft_syntax_child(expression, count - 2));
}

/* A name at the top may be an output, so no change to it is in vain. */
static void execute_assignment(weft_evaluator *evaluator, weft_frame *frame,
                               const weft_syntax *statement)
{
    const weft_syntax *expression = weft_syntax_last(statement);
    const weft_value *value = weft_evaluate(evaluator, frame, expression);
    unsigned flags = (statement->kind == WEFT_SYNTAX_ASSIGN ? WEFT_BIND_RESULT : 0) |
                     (frame->parent && is_part(expression) ? WEFT_BIND_PART : 0);
    for (int target = 0; target < statement->children.count - 1; target++)
        weft_bind(evaluator, frame, weft_syntax_child(statement, target), value, flags);
    if (!frame->parent && evaluator->result.value == value)
        evaluator->result_syntax = expression;
}

/* Runs the else block, which is child `child` if there is one. */
static weft_flow execute_else(weft_evaluator *evaluator, weft_frame *frame,
                              const weft_syntax *statement, int child)
{
    return child < statement->children.count
               ? execute_block(evaluator, frame, weft_syntax_child(statement, child))
               : WEFT_FLOW_NEXT;
}

static weft_flow execute_if(weft_evaluator *evaluator, weft_frame *frame,
                            const weft_syntax *statement)
{
    int child = 0;
    for (; child + 1 < statement->children.count; child += 2)
        if (weft_evaluate_condition(evaluator, frame, weft_syntax_child(statement, child)))
            return execute_block(evaluator, frame, weft_syntax_child(statement, child + 1));
    return execute_else(evaluator, frame, statement, child);
}

static weft_flow execute_for(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *loop)
{
    const weft_value *iterable = weft_evaluate(evaluator, frame, weft_syntax_child(loop, 1));
    weft_point_at(evaluator, weft_syntax_child(loop, 1));
    weft_iterator *iterator = weft_iterate(evaluator, iterable);
    for (const weft_value *item; (item = weft_iterator_next(evaluator, iterator));) {
        evaluator->loops++;
        weft_bind(evaluator, frame, weft_syntax_child(loop, 0), item, WEFT_BIND_PART);
        weft_flow flow = execute_block(evaluator, frame, weft_syntax_child(loop, 2));
        evaluator->loops--;
        if (flow == WEFT_FLOW_BREAK)
            return WEFT_FLOW_NEXT;
        if (flow == WEFT_FLOW_RETURN)
            return flow;
    }
    return execute_else(evaluator, frame, loop, 3);
}

/* The `x` of `x += 1` or `x[0] = 1`, and otherwise NULL. */
static const weft_variable *changed_by(weft_frame *frame, const weft_syntax *statement)
{
    bool is_update = statement->kind == WEFT_SYNTAX_UPDATE;
    if (!is_update && (statement->kind != WEFT_SYNTAX_ASSIGN || statement->children.count > 2))
        return NULL;
    const weft_syntax *target = weft_syntax_child(statement, 0);
    if (target->kind == WEFT_SYNTAX_POSTFIX)
        return weft_frame_find(frame, weft_syntax_child(target, 0)->text);
    return is_update ? weft_frame_find(frame, target->text) : NULL;
}

weft_flow weft_execute(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *statement)
{
    weft_flow flow = WEFT_FLOW_NEXT;
    const weft_variable *outer = evaluator->changing;
    evaluator->changing = changed_by(frame, statement);
    weft_evaluator_descend(evaluator, statement);
    switch (statement->kind) {
    case WEFT_SYNTAX_BLOCK: flow = execute_block(evaluator, frame, statement); break;
    case WEFT_SYNTAX_IF: flow = execute_if(evaluator, frame, statement); break;
    case WEFT_SYNTAX_FOR: flow = execute_for(evaluator, frame, statement); break;
    case WEFT_SYNTAX_BREAK: flow = WEFT_FLOW_BREAK; break;
    case WEFT_SYNTAX_CONTINUE: flow = WEFT_FLOW_CONTINUE; break;
    case WEFT_SYNTAX_RETURN:
        frame->returned = weft_evaluate(evaluator, frame, weft_syntax_child(statement, 0));
        flow = WEFT_FLOW_RETURN;
        break;
    case WEFT_SYNTAX_ASSIGN:
    case WEFT_SYNTAX_DEFINE: execute_assignment(evaluator, frame, statement); break;
    case WEFT_SYNTAX_UPDATE: weft_update(evaluator, frame, statement); break;
    default: execute_expression(evaluator, frame, statement); break;
    }
    evaluator->changing = outer;
    evaluator->depth--;
    return flow;
}
