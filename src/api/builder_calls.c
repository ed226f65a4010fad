/* The builder's operations, which all go through the op table. */
#include <string.h>

#include "api/builder.h"
#include "api/context.h"
#include "base/spelling.h"
#include "lattice/lattice.h"
#include "ops/custom.h"

static const weft_value *apply_operator(weft_scope *scope, const char *symbol,
                                        const weft_arguments *operands)
{
    const weft_value *const *values = operands->values;
    if (operands->count < 1 || operands->count > 2 || operands->keywords[operands->count - 1])
        WEFT_REFUSE(scope->arena, "the operator '%s' takes one or two operands, and no keywords",
                    symbol);
    return operands->count == 1 ? weft_ops_unary(scope, symbol, values[0])
                                : weft_ops_binary(scope, symbol, values[0], values[1]);
}

static const weft_value *make_call(const weft_build *build, const weft_arguments *arguments)
{
    weft_scope *scope = &build->graph->scope;
    const char *name = build->data;
    weft_build_require(build, name, "a function's name");
    for (int i = 1; i < arguments->count; i++)
        if (arguments->keywords[i - 1] && !arguments->keywords[i])
            WEFT_REFUSE(scope->arena, "%s(): a positional argument follows the keyword '%s'", name,
                        arguments->keywords[i - 1]);
    if (strspn(name, "+-*/%@&|^~<>=!"))
        return apply_operator(scope, name, arguments);
    scope->customs = build->graph->context->customs;
    const weft_value *function = weft_custom_find(scope, name) ?: weft_library_find(scope, name);
    if (function)
        return weft_ops_call(scope, function, arguments);
    weft_spelling spelling = {.word = name};
    weft_custom_suggest(scope, &spelling);
    for (int i = 0; weft_library_name(i); i++)
        weft_spelling_consider(&spelling, weft_library_name(i));
    WEFT_REFUSE(scope->arena, "there is no function '%s'%s", name,
                weft_spelling_hint(scope->arena, &spelling));
}

static const weft_expr *call(weft_graph *graph, const char *function,
                             const weft_expr *const *arguments, size_t count)
{
    return weft_build_run(
        (weft_build){graph, make_call, function, arguments, count, .takes_keywords = true});
}

const weft_expr *weft_graph_call(weft_graph *graph, const char *function,
                                 const weft_expr *const *arguments, size_t count)
{
    return graph ? call(graph, function, arguments, count) : NULL;
}

const weft_expr *weft_unary(const char *function, const weft_expr *a)
{
    return call(NULL, function, WEFT_EXPRS(a));
}

const weft_expr *weft_binary(const char *function, const weft_expr *a, const weft_expr *b)
{
    return call(NULL, function, WEFT_EXPRS(a, b));
}

const weft_expr *weft_add(const weft_expr *a, const weft_expr *b)
{
    return weft_binary("+", a, b);
}

const weft_expr *weft_sub(const weft_expr *a, const weft_expr *b)
{
    return weft_binary("-", a, b);
}

const weft_expr *weft_mul(const weft_expr *a, const weft_expr *b)
{
    return weft_binary("*", a, b);
}

const weft_expr *weft_div(const weft_expr *a, const weft_expr *b)
{
    return weft_binary("/", a, b);
}

const weft_expr *weft_matmul(const weft_expr *a, const weft_expr *b)
{
    return weft_binary("@", a, b);
}

static const weft_value *make_keyword(const weft_build *build, const weft_arguments *operands)
{
    weft_build_require(build, build->keyword, "a keyword's name");
    return operands->values[0];
}

const weft_expr *weft_keyword(const char *name, const weft_expr *value)
{
    return weft_build_run(
        (weft_build){.make = make_keyword, .operands = &value, .count = 1, .keyword = name});
}

static const weft_value *make_subscript(const weft_build *build, const weft_arguments *operands)
{
    weft_scope *scope = &build->graph->scope;
    const weft_value *const *values = operands->values;
    return operands->count == 2 ? weft_ops_get_item(scope, values[0], values[1])
                                : weft_ops_set_item(scope, values[0], values[1], values[2]);
}

const weft_expr *weft_get_item(const weft_expr *a, const weft_expr *key)
{
    const weft_expr *operands[] = {a, key};
    return weft_build_run((weft_build){.make = make_subscript, .operands = operands, .count = 2});
}

const weft_expr *weft_set_item(const weft_expr *a, const weft_expr *key, const weft_expr *value)
{
    const weft_expr *operands[] = {a, key, value};
    return weft_build_run((weft_build){.make = make_subscript, .operands = operands, .count = 3});
}
