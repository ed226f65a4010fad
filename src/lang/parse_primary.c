/* Parsing names, literals and brackets, and the calls, subscripts and attributes after them. */
#include "lang/parser.h"

/* Adjacent strings are one string. */
static weft_syntax *parse_literal(weft_parser *parser)
{
    weft_syntax *literal = weft_parser_literal(parser, parser->token.value);
    if (literal->value->kind != WEFT_VALUE_STRING) {
        weft_parser_take(parser);
        return literal;
    }
    weft_text joined = {.arena = parser->source->arena};
    while (parser->token.value && parser->token.value->kind == WEFT_VALUE_STRING)
        weft_text_add(&joined, weft_parser_take(parser).value->string);
    literal->value = weft_value_string(parser->source->scope, weft_text_string(&joined));
    return literal;
}

/* Parses a tuple, a list, a comprehension or an expression in brackets. */
static weft_syntax *parse_brackets(weft_parser *parser)
{
    bool is_round = weft_parser_sees(parser, "(");
    const char *closing = is_round ? ")" : "]";
    weft_syntax *node =
        weft_parser_node(parser, is_round ? WEFT_SYNTAX_TUPLE : WEFT_SYNTAX_LIST, NULL);
    int opening = weft_parser_take(parser).position;
    if (weft_parser_accept(parser, closing))
        return node;

    weft_syntax *first = weft_parse_item(parser);
    if (weft_parser_sees(parser, "for")) {
        node = weft_parse_comprehension(
            parser, is_round ? WEFT_SYNTAX_GENERATOR : WEFT_SYNTAX_COMPREHENSION, first);
    } else if (is_round && !weft_parser_sees(parser, ",")) {
        if (first->kind == WEFT_SYNTAX_STARRED)
            weft_parser_refuse(parser, "',' to make a tuple of the starred values");
        node = first;
    } else {
        weft_parser_add(parser, node, first);
        while (weft_parser_accept(parser, ",") && !weft_parser_sees(parser, closing))
            weft_parser_add(parser, node, weft_parse_item(parser));
    }
    weft_parser_close(parser, opening);
    return node;
}

static const weft_value *keyword_value(const weft_parser *parser)
{
    if (weft_parser_sees(parser, "None"))
        return weft_value_none();
    if (weft_parser_sees(parser, "..."))
        return weft_value_ellipsis();
    if (weft_parser_sees(parser, "True"))
        return weft_value_bool(true);
    return weft_parser_sees(parser, "False") ? weft_value_bool(false) : NULL;
}

static weft_syntax *parse_atom(weft_parser *parser)
{
    if (parser->token.kind == WEFT_TOKEN_NAME)
        return weft_parser_name(parser, WEFT_SYNTAX_NAME);
    if (parser->token.kind == WEFT_TOKEN_LITERAL)
        return parse_literal(parser);
    if (weft_parser_sees(parser, "(") || weft_parser_sees(parser, "["))
        return parse_brackets(parser);
    weft_syntax *literal = weft_parser_literal(parser, keyword_value(parser));
    if (!literal->value)
        weft_parser_refuse(parser, "an expression");
    weft_parser_take(parser);
    return literal;
}

static weft_syntax *parse_argument(weft_parser *parser)
{
    weft_syntax *argument = weft_parse_item(parser);
    if (weft_parser_sees(parser, "for"))
        return weft_parse_comprehension(parser, WEFT_SYNTAX_GENERATOR, argument);
    if (argument->kind == WEFT_SYNTAX_NAME && weft_parser_accept(parser, "=")) {
        argument->kind = WEFT_SYNTAX_KEYWORD;
        weft_parser_add(parser, argument, weft_parse_expression(parser));
    }
    return argument;
}

/* Keeps every keyword argument after every positional one, and each keyword to one use. */
static void check_arguments(weft_source *source, const weft_syntax *call)
{
    weft_locals keywords = {0};
    WEFT_EACH (each, call->children) {
        const weft_syntax *argument = *each;
        if (argument->kind != WEFT_SYNTAX_KEYWORD && keywords.names.count)
            WEFT_REFUSE_AT(source, argument->position,
                           "a positional argument follows a keyword argument; move it forward");
        if (argument->kind != WEFT_SYNTAX_KEYWORD)
            continue;
        if (weft_locals_find(&keywords, argument->text) >= 0)
            WEFT_REFUSE_AT(source, argument->position, "the argument '%s' is given twice",
                           argument->text);
        weft_locals_add(source->arena, &keywords, argument->text);
    }
}

static weft_syntax *parse_call(weft_parser *parser)
{
    weft_syntax *call = weft_parser_node(parser, WEFT_SYNTAX_CALL, NULL);
    int opening = weft_parser_take(parser).position;
    while (!weft_parser_sees(parser, ")")) {
        weft_parser_add(parser, call, parse_argument(parser));
        if (!weft_parser_accept(parser, ","))
            break;
    }
    weft_parser_close(parser, opening);
    check_arguments(parser->source, call);
    return call;
}

static weft_syntax *parse_bound(weft_parser *parser)
{
    return weft_parser_sees_expression(parser) ? weft_parse_expression(parser)
                                               : weft_parser_literal(parser, weft_value_none());
}

static weft_syntax *parse_index(weft_parser *parser)
{
    weft_syntax *start =
        weft_parser_sees(parser, ":") ? parse_bound(parser) : weft_parse_item(parser);
    if (!weft_parser_sees(parser, ":"))
        return start;
    weft_syntax *slice = weft_parser_node(parser, WEFT_SYNTAX_SLICE, start);
    for (int bound = 1; bound < 3; bound++)
        weft_parser_add(parser, slice,
                        weft_parser_accept(parser, ":")
                            ? parse_bound(parser)
                            : weft_parser_literal(parser, weft_value_none()));
    return slice;
}

static weft_syntax *parse_subscript(weft_parser *parser)
{
    weft_syntax *subscript = weft_parser_node(parser, WEFT_SYNTAX_SUBSCRIPT, NULL);
    int opening = weft_parser_take(parser).position;
    weft_syntax *key = parse_index(parser);
    if (weft_parser_sees(parser, ",") || key->kind == WEFT_SYNTAX_STARRED) {
        key = weft_parser_node(parser, WEFT_SYNTAX_TUPLE, key);
        while (weft_parser_accept(parser, ",") && !weft_parser_sees(parser, "]"))
            weft_parser_add(parser, key, parse_index(parser));
    }
    weft_parser_close(parser, opening);
    weft_parser_add(parser, subscript, key);
    return subscript;
}

/* Returns NULL if there is none. A call's errors point at what it calls, which is `previous`. */
static weft_syntax *parse_suffix(weft_parser *parser, const weft_syntax *previous)
{
    if (weft_parser_accept(parser, "."))
        return weft_parser_name(parser, WEFT_SYNTAX_ATTRIBUTE);
    if (weft_parser_sees(parser, "["))
        return parse_subscript(parser);
    if (!weft_parser_sees(parser, "("))
        return NULL;
    weft_syntax *call = parse_call(parser);
    if (previous->kind == WEFT_SYNTAX_NAME || previous->kind == WEFT_SYNTAX_ATTRIBUTE)
        call->position = previous->position;
    return call;
}

weft_syntax *weft_parse_primary(weft_parser *parser)
{
    weft_syntax *atom = parse_atom(parser), *suffix = parse_suffix(parser, atom);
    if (!suffix)
        return atom;
    weft_syntax *chain = weft_parser_node(parser, WEFT_SYNTAX_POSTFIX, atom);
    chain->position = atom->position;
    for (; suffix; suffix = parse_suffix(parser, suffix))
        weft_parser_add(parser, chain, suffix);
    return chain;
}
