/* Calling a user's function or a built-in. */
#include "base/spelling.h"
#include "lang/evaluator.h"

typedef struct function {
    weft_object object;
    const weft_syntax *syntax;
    weft_frame *closure;
    int count;                   /* of parameters */
    const weft_value **defaults; /* NULL for each parameter without one */
} function;

const weft_value *weft_function_new(weft_evaluator *evaluator, weft_frame *frame,
                                    const weft_syntax *syntax)
{
    int count = syntax->children.count - 1;
    function *made = WEFT_ALLOCATE(evaluator->arena, function, 1);
    *made = (function){WEFT_OBJECT_FUNCTION, syntax, frame, count,
                       WEFT_ALLOCATE(evaluator->arena, const weft_value *, (size_t)count)};
    for (int slot = 0; slot < count; slot++) {
        const weft_syntax *parameter = weft_syntax_child(syntax, slot);
        if (parameter->children.count)
            made->defaults[slot] = weft_evaluate(evaluator, frame, weft_syntax_child(parameter, 0));
    }
    return weft_object_value(evaluator->arena, &made->object, "a function");
}

static bool has_parameter(const function *callee, int slot, weft_syntax_kind kind)
{
    return slot < callee->count && weft_syntax_child(callee->syntax, slot)->kind == kind;
}

static void bind_positional(weft_evaluator *evaluator, const function *callee, weft_frame *frame,
                            int count, const weft_value *const *values)
{
    int slot = 0;
    for (; has_parameter(callee, slot, WEFT_SYNTAX_PARAMETER); slot++)
        frame->variables[slot].value = slot < count ? values[slot] : NULL;
    int extra = count > slot ? count - slot : 0;
    if (has_parameter(callee, slot, WEFT_SYNTAX_REST_PARAMETER))
        frame->variables[slot].value = weft_value_sequence(evaluator->scope, WEFT_VALUE_TUPLE,
                                                           extra, extra ? values + slot : NULL);
    else if (extra)
        WEFT_REFUSE(evaluator->arena, "%s() takes at most %d positional argument%s, but got %d",
                    callee->syntax->text, slot, slot == 1 ? "" : "s", count);
}

static void bind_keyword(weft_arena *arena, const function *callee, weft_frame *frame,
                         const char *keyword, const weft_value *value)
{
    int slot = weft_locals_find(frame->locals, keyword);
    if (slot < 0 || slot >= callee->count) {
        weft_spelling spelling = {.word = keyword};
        for (slot = 0; slot < callee->count; slot++)
            weft_spelling_consider(&spelling, frame->variables[slot].name);
        WEFT_REFUSE(arena, "%s() has no parameter '%s'%s", callee->syntax->text, keyword,
                    weft_spelling_hint(arena, &spelling));
    }
    if (frame->variables[slot].value)
        WEFT_REFUSE(arena, "%s() got two values for '%s'", callee->syntax->text, keyword);
    frame->variables[slot].value = value;
}

static weft_frame *bind_arguments(weft_evaluator *evaluator, const function *callee,
                                  const weft_arguments *arguments)
{
    weft_frame *frame = weft_frame_new(evaluator->arena, callee->closure, callee->syntax->locals);
    int positional = 0;
    while (positional < arguments->count && !arguments->keywords[positional])
        positional++;
    bind_positional(evaluator, callee, frame, positional, arguments->values);
    for (int at = positional; at < arguments->count; at++)
        bind_keyword(evaluator->arena, callee, frame, arguments->keywords[at],
                     arguments->values[at]);

    for (int slot = 0; slot < callee->count; slot++) {
        weft_variable *parameter = &frame->variables[slot];
        parameter->holds_argument = true;
        if (!parameter->value)
            parameter->value = callee->defaults[slot];
        if (!parameter->value)
            WEFT_REFUSE(evaluator->arena, "%s() is missing the argument '%s'", callee->syntax->text,
                        parameter->name);
    }
    return frame;
}

static const weft_value *call_function(weft_evaluator *evaluator, const function *callee,
                                       const weft_arguments *arguments)
{
    if (evaluator->calls.count == WEFT_MAX_CALL_DEPTH)
        WEFT_REFUSE(evaluator->arena,
                    "calls nest deeper than the limit of %d; does the recursion of %s() end?",
                    WEFT_MAX_CALL_DEPTH, callee->syntax->text);
    weft_frame *frame = bind_arguments(evaluator, callee, arguments);
    frame->returned = weft_value_none();
    WEFT_PUSH(evaluator->arena, evaluator->calls, evaluator->source->position);
    weft_execute(evaluator, frame, weft_syntax_last(callee->syntax));
    if (frame->changed_argument && frame->returned->kind == WEFT_VALUE_NONE)
        WEFT_REFUSE_AT(evaluator->source, frame->change_position,
                       "%s() assigns into its parameter '%s' and returns nothing, so the change "
                       "would be lost: values are immutable; return '%s' and assign the result",
                       callee->syntax->text, frame->changed_argument->name,
                       frame->changed_argument->name);
    evaluator->calls.count--;
    return frame->returned;
}

/* ops/ knows no iterators, so it gets each as a list. */
static const weft_value *call_builtin(weft_evaluator *evaluator, const weft_value *callee,
                                      const weft_arguments *arguments)
{
    if (arguments->count && weft_object_of(arguments->values[0]) == WEFT_OBJECT_ITERATOR &&
        callee->builtin == weft_ops_find(evaluator->scope, "sum")->builtin)
        return weft_python_sum(evaluator, arguments);

    const weft_value **values = WEFT_DUPLICATE(evaluator->arena, const weft_value *,
                                               arguments->values, (size_t)arguments->count);
    for (int at = 0; at < arguments->count; at++)
        if (weft_object_of(values[at]) == WEFT_OBJECT_ITERATOR)
            values[at] = weft_collect_as(evaluator, WEFT_VALUE_LIST, values[at]);
    return weft_ops_call(evaluator->scope, callee,
                         &(weft_arguments){arguments->count, values, arguments->keywords});
}

const weft_value *weft_call(weft_evaluator *evaluator, const weft_value *callee,
                            const weft_arguments *arguments)
{
    if (callee->kind == WEFT_VALUE_BUILTIN || callee->kind == WEFT_VALUE_TYPE)
        return call_builtin(evaluator, callee, arguments);
    if (weft_object_of(callee) == WEFT_OBJECT_FUNCTION)
        return call_function(evaluator, callee->opaque, arguments);
    if (weft_object_of(callee) == WEFT_OBJECT_PYTHON_BUILTIN)
        return weft_python_call(evaluator, callee, arguments);
    WEFT_REFUSE(evaluator->arena,
                "%s cannot be called; index with square brackets, multiply with '*', and reach a "
                "built-in that a name hides as np.name",
                weft_value_describe(evaluator->scope, callee));
}
