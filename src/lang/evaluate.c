/* Evaluating expressions. */
#include <string.h>

#include "lang/evaluator.h"

static bool is_true(weft_evaluator *evaluator, const weft_syntax *node, const weft_value *value,
                    const char *role)
{
    return weft_value_as_truth(weft_point_at(evaluator, node), value, role);
}

bool weft_evaluate_condition(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *node)
{
    return is_true(evaluator, node, weft_evaluate(evaluator, frame, node), "a condition");
}

static const weft_value *evaluate_operand(weft_evaluator *evaluator, weft_frame *frame,
                                          const weft_syntax *node)
{
    return weft_evaluate(evaluator, frame, weft_syntax_child(node, 0));
}

void weft_evaluate_item(weft_evaluator *evaluator, weft_frame *frame, const weft_syntax *item,
                        weft_value_list *values)
{
    if (item->kind != WEFT_SYNTAX_STARRED) {
        WEFT_PUSH(evaluator->arena, *values, weft_evaluate(evaluator, frame, item));
        return;
    }
    const weft_value *iterable = evaluate_operand(evaluator, frame, item);
    weft_point_at(evaluator, item);
    weft_value_list members = weft_collect(evaluator, iterable);
    WEFT_EACH (member, members)
        WEFT_PUSH(evaluator->arena, *values, *member);
}

static const weft_value *evaluate_sequence(weft_evaluator *evaluator, weft_frame *frame,
                                           const weft_syntax *node, weft_value_kind kind)
{
    weft_value_list values = {0};
    WEFT_EACH (item, node->children) {
        if (kind == WEFT_VALUE_SLICE)
            WEFT_PUSH(evaluator->arena, values, weft_evaluate(evaluator, frame, *item));
        else
            weft_evaluate_item(evaluator, frame, *item, &values);
    }
    return weft_value_sequence(weft_point_at(evaluator, node), kind, values.count, values.items);
}

static const weft_value *evaluate_unary(weft_evaluator *evaluator, weft_frame *frame,
                                        const weft_syntax *node)
{
    const weft_value *operand = evaluate_operand(evaluator, frame, node);
    if (!strcmp(node->text, "not"))
        return weft_value_bool(!is_true(evaluator, node, operand, "the operand of 'not'"));
    return weft_ops_unary(weft_point_at(evaluator, node), node->text, operand);
}

static const weft_value *evaluate_binary(weft_evaluator *evaluator, weft_frame *frame,
                                         const weft_syntax *node)
{
    const weft_value *left = evaluate_operand(evaluator, frame, node);
    for (int child = 1; child < node->children.count; child++) {
        const weft_syntax *operand = weft_syntax_child(node, child);
        const weft_value *right = evaluate_operand(evaluator, frame, operand);
        weft_scope *scope = weft_point_at(evaluator, operand);
        if ((weft_python_is_range(left) || weft_python_is_range(right)) &&
            left->kind != WEFT_VALUE_ARRAY && right->kind != WEFT_VALUE_ARRAY)
            WEFT_REFUSE(evaluator->arena,
                        "'%s' does not work on a range; use arange() for an array, or list()",
                        operand->text);
        left = weft_ops_binary(scope, operand->text, left, right);
    }
    return left;
}

/* A weak bool that a run computes is one of Python's two. */
static weft_value_kind kind_to_python(const weft_value *value)
{
    return value->is_weak && value->node->type == WEFT_BOOL ? WEFT_VALUE_BOOL : value->kind;
}

static bool is_identical(weft_scope *scope, const weft_value *a, const weft_value *b)
{
    if (kind_to_python(a) != kind_to_python(b))
        return false;
    switch (kind_to_python(a)) {
    case WEFT_VALUE_NONE:
    case WEFT_VALUE_ELLIPSIS: return true;
    case WEFT_VALUE_BOOL:
    case WEFT_VALUE_INT:
        return weft_value_as_truth(scope, weft_ops_binary(scope, "==", a, b), "'is'");
    case WEFT_VALUE_TYPE: return a->type == b->type;
    case WEFT_VALUE_BUILTIN: return a->builtin == b->builtin;
    case WEFT_VALUE_OPAQUE: return a->opaque == b->opaque;
    default: return a == b;
    }
}

static bool contains(weft_evaluator *evaluator, const weft_value *container, const weft_value *item)
{
    weft_scope *scope = evaluator->scope;
    if (container->kind == WEFT_VALUE_STRING && item->kind == WEFT_VALUE_STRING)
        return strstr(container->string, item->string);
    weft_iterator *iterator = weft_iterate(evaluator, container);
    for (const weft_value *member; (member = weft_iterator_next(evaluator, iterator));)
        if (member == item || weft_value_as_truth(scope, weft_ops_binary(scope, "==", member, item),
                                                  "each comparison that 'in' makes"))
            return true;
    return false;
}

static const weft_value *compare(weft_evaluator *evaluator, const weft_syntax *operand,
                                 const weft_value *left, const weft_value *right)
{
    weft_scope *scope = weft_point_at(evaluator, operand);
    const char *symbol = operand->text;
    bool is_negated = strstr(symbol, "not");
    if (strstr(symbol, "is"))
        return weft_value_bool(is_identical(scope, left, right) != is_negated);
    if (strstr(symbol, "in"))
        return weft_value_bool(contains(evaluator, right, left) != is_negated);
    return weft_ops_binary(scope, symbol, left, right);
}

static const weft_value *evaluate_comparison(weft_evaluator *evaluator, weft_frame *frame,
                                             const weft_syntax *node)
{
    const weft_value *left = evaluate_operand(evaluator, frame, node);
    for (int child = 1;; child++) {
        const weft_syntax *operand = weft_syntax_child(node, child);
        const weft_value *right = evaluate_operand(evaluator, frame, operand);
        const weft_value *outcome = compare(evaluator, operand, left, right);
        if (child == node->children.count - 1)
            return outcome;
        if (outcome->kind == WEFT_VALUE_ARRAY && outcome->node->shape->rank)
            WEFT_REFUSE(evaluator->arena,
                        "comparisons of arrays cannot be chained; write (a < b) & (b < c), with "
                        "the brackets");
        if (!is_true(evaluator, operand, outcome, "a chained comparison"))
            return outcome;
        left = right;
    }
}

static const weft_value *evaluate_logic(weft_evaluator *evaluator, weft_frame *frame,
                                        const weft_syntax *node)
{
    bool is_or = !strcmp(node->text, "or");
    for (int child = 0; child < node->children.count - 1; child++) {
        const weft_value *value = weft_evaluate(evaluator, frame, weft_syntax_child(node, child));
        if (is_true(evaluator, node, value, is_or ? "an operand of 'or'" : "an operand of 'and'") ==
            is_or)
            return value;
    }
    return weft_evaluate(evaluator, frame, weft_syntax_last(node));
}

static const weft_value *evaluate_conditional(weft_evaluator *evaluator, weft_frame *frame,
                                              const weft_syntax *node)
{
    bool holds = weft_evaluate_condition(evaluator, frame, weft_syntax_child(node, 1));
    return weft_evaluate(evaluator, frame, weft_syntax_child(node, holds ? 0 : 2));
}

static const weft_value *dispatch(weft_evaluator *evaluator, weft_frame *frame,
                                  const weft_syntax *node)
{
    switch (node->kind) {
    case WEFT_SYNTAX_LITERAL: return node->value;
    case WEFT_SYNTAX_NAME: return weft_look_up(evaluator, frame, node);
    case WEFT_SYNTAX_NUMPY: return &weft_numpy_module;
    case WEFT_SYNTAX_TUPLE: return evaluate_sequence(evaluator, frame, node, WEFT_VALUE_TUPLE);
    case WEFT_SYNTAX_LIST: return evaluate_sequence(evaluator, frame, node, WEFT_VALUE_LIST);
    case WEFT_SYNTAX_SLICE: return evaluate_sequence(evaluator, frame, node, WEFT_VALUE_SLICE);
    case WEFT_SYNTAX_UNARY: return evaluate_unary(evaluator, frame, node);
    case WEFT_SYNTAX_BINARY: return evaluate_binary(evaluator, frame, node);
    case WEFT_SYNTAX_COMPARISON: return evaluate_comparison(evaluator, frame, node);
    case WEFT_SYNTAX_LOGIC: return evaluate_logic(evaluator, frame, node);
    case WEFT_SYNTAX_CONDITIONAL: return evaluate_conditional(evaluator, frame, node);
    case WEFT_SYNTAX_POSTFIX: return weft_evaluate_postfix(evaluator, frame, node);
    case WEFT_SYNTAX_FUNCTION: return weft_function_new(evaluator, frame, node);
    case WEFT_SYNTAX_GENERATOR: return weft_generator_new(evaluator, frame, node);
    case WEFT_SYNTAX_COMPREHENSION:
        return weft_collect_as(evaluator, WEFT_VALUE_LIST,
                               weft_generator_new(evaluator, frame, node));
    default:
        WEFT_CHECK(evaluator->arena, node->kind == WEFT_SYNTAX_STARRED);
        WEFT_REFUSE(evaluator->arena, "a star unpacks only into a call, a list or a tuple");
    }
}

const weft_value *weft_evaluate(weft_evaluator *evaluator, weft_frame *frame,
                                const weft_syntax *node)
{
    weft_evaluator_descend(evaluator, node);
    const weft_value *value = dispatch(evaluator, frame, node);
    evaluator->depth--;
    return value;
}
