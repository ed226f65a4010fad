/* Parsing the forms that bind names: targets, loop heads, comprehensions and parameters. */
#include "lang/parser.h"

static void check_subscripted(weft_source *source, const weft_syntax *target)
{
    if (weft_syntax_child(target, 0)->kind != WEFT_SYNTAX_NAME)
        WEFT_REFUSE_AT(source, target->position,
                       "cannot assign into an expression; give it a name first");
    for (int child = 1; child < target->children.count; child++) {
        const weft_syntax *suffix = weft_syntax_child(target, child);
        if (suffix->kind == WEFT_SYNTAX_ATTRIBUTE)
            WEFT_REFUSE_AT(source, suffix->position,
                           "cannot assign through the attribute '%s'; make a new value instead",
                           suffix->text);
        if (suffix->kind == WEFT_SYNTAX_CALL)
            WEFT_REFUSE_AT(source, suffix->position,
                           "cannot assign to a call; define a function with 'def', or index with "
                           "square brackets");
    }
}

static void bind_each(weft_parser *parser, weft_locals *locals, const weft_syntax *targets)
{
    int stars = 0;
    WEFT_EACH (each, targets->children) {
        const weft_syntax *target = *each;
        if (target->kind == WEFT_SYNTAX_STARRED) {
            if (stars++)
                WEFT_REFUSE_AT(parser->source, target->position, "only one target may have a star");
            target = weft_syntax_child(target, 0);
        }
        weft_parser_bind(parser, locals, target);
    }
}

void weft_parser_bind(weft_parser *parser, weft_locals *locals, const weft_syntax *target)
{
    switch (target->kind) {
    case WEFT_SYNTAX_NAME: weft_locals_add(parser->source->arena, locals, target->text); break;
    case WEFT_SYNTAX_POSTFIX: check_subscripted(parser->source, target); break;
    case WEFT_SYNTAX_TUPLE:
    case WEFT_SYNTAX_LIST: bind_each(parser, locals, target); break;
    default:
        WEFT_REFUSE_AT(parser->source, target->position,
                       "only a name, a subscript or a tuple of them can be assigned to; use '==' "
                       "to compare");
    }
}

/* A whole expression would swallow the `in` that follows. */
static weft_syntax *parse_loop_target(weft_parser *parser)
{
    if (!weft_parser_sees(parser, "*"))
        return weft_parse_primary(parser);
    weft_syntax *starred = weft_parser_node(parser, WEFT_SYNTAX_STARRED, NULL);
    weft_parser_take(parser);
    weft_parser_add(parser, starred, weft_parse_primary(parser));
    return starred;
}

weft_syntax *weft_parse_loop_head(weft_parser *parser, weft_locals *locals)
{
    weft_parser_expect(parser, "for");
    weft_syntax *target = weft_parse_commas(parser, parse_loop_target);
    weft_parser_bind(parser, locals, target);
    weft_parser_expect(parser, "in");
    return target;
}

weft_syntax *weft_parse_comprehension(weft_parser *parser, weft_syntax_kind kind,
                                      weft_syntax *element)
{
    weft_syntax *node = weft_parser_node(parser, kind, element);
    node->locals = WEFT_ALLOCATE(parser->source->arena, weft_locals, 1);
    weft_parser_descend(parser);
    while (weft_parser_sees(parser, "for")) {
        weft_syntax *clause = weft_parser_node(parser, WEFT_SYNTAX_CLAUSE, NULL);
        weft_parser_add(parser, clause, weft_parse_loop_head(parser, node->locals));
        do
            weft_parser_add(parser, clause, weft_parse_disjunction(parser));
        while (weft_parser_accept(parser, "if"));
        weft_parser_add(parser, node, clause);
    }
    if (weft_parser_sees(parser, "else"))
        WEFT_REFUSE_AT(parser->source, parser->token.position,
                       "a filter has no 'else'; write [a if condition else b for ...]");
    parser->nesting--;
    return node;
}

/* Annotations are read and ignored. A lambda has none, since a colon ends its parameters. */
static void parse_parameter(weft_parser *parser, weft_syntax *function, weft_syntax_kind kind,
                            bool allows_annotation)
{
    weft_source *source = parser->source;
    weft_syntax *parameter = weft_parser_name(parser, kind);
    if (weft_locals_find(function->locals, parameter->text) >= 0)
        WEFT_REFUSE_AT(source, parameter->position, "two parameters are named '%s'",
                       parameter->text);
    if (allows_annotation && weft_parser_accept(parser, ":"))
        weft_parse_expression(parser);
    if (kind != WEFT_SYNTAX_REST_PARAMETER && weft_parser_accept(parser, "="))
        weft_parser_add(parser, parameter, weft_parse_expression(parser));
    else if (kind == WEFT_SYNTAX_PARAMETER && function->children.count &&
             weft_syntax_last(function)->children.count)
        WEFT_REFUSE_AT(source, parameter->position,
                       "'%s' has no default, but follows a parameter that has one; move it forward",
                       parameter->text);
    weft_locals_add(source->arena, function->locals, parameter->text);
    weft_parser_add(parser, function, parameter);
}

weft_syntax *weft_parse_parameters(weft_parser *parser, const char *name, const char *closing)
{
    weft_syntax *function = weft_parser_node(parser, WEFT_SYNTAX_FUNCTION, NULL);
    function->text = name;
    function->locals = WEFT_ALLOCATE(parser->source->arena, weft_locals, 1);
    bool allows_annotation = *closing == ')';
    weft_syntax_kind kind = WEFT_SYNTAX_PARAMETER;
    while (!weft_parser_sees(parser, closing)) {
        if (weft_parser_sees(parser, "**") || weft_parser_sees(parser, "/"))
            WEFT_REFUSE_AT(parser->source, parser->token.position,
                           "'%s' is not supported among parameters; name each parameter",
                           parser->token.text);
        if (kind == WEFT_SYNTAX_PARAMETER && weft_parser_accept(parser, "*")) {
            kind = WEFT_SYNTAX_KEYWORD_PARAMETER;
            if (!weft_parser_sees(parser, ","))
                parse_parameter(parser, function, WEFT_SYNTAX_REST_PARAMETER, allows_annotation);
        } else {
            parse_parameter(parser, function, kind, allows_annotation);
        }
        if (!weft_parser_accept(parser, ","))
            break;
    }
    return function;
}
