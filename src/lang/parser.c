/* Taking tokens, making nodes, and saying why a token is refused. */
#include "lang/parser.h"

#include <string.h>

#include "base/integer.h"

/* Python that is left out, and habits from other languages. */
static const struct {
    const char *symbol, *advice;
} unsupported[] = {
    {"while", "loops are unrolled when planning, so use 'for' over a range, with 'break'"},
    {"class", "use functions and tuples"},
    {"try", "an error always ends the program"},
    {"except", "an error always ends the program"},
    {"finally", "an error always ends the program"},
    {"raise", "check the arguments before running the program"},
    {"assert", "check the arguments before running the program"},
    {"with", "write the block's statements on their own"},
    {"del", "values need no freeing, so leave it out"},
    {"global", "return the value instead"},
    {"nonlocal", "return the value instead"},
    {"yield", "return a list, or a generator expression"},
    {"async", "use a plain 'def'"},
    {"await", "call the function directly"},
    {":=", "assign in a statement of its own"},
    {"{", "there are no dictionaries or sets, so use a list or a tuple"},
    {"&&", "use '&' on arrays, or 'and' on values known when planning"},
    {"||", "use '|' on arrays, or 'or' on values known when planning"},
    {"!", "use '~' on arrays, or 'not' on values known when planning"},
    {"?", "use where(condition, a, b), or 'a if condition else b'"},
};

weft_token weft_parser_take(weft_parser *parser)
{
    weft_token taken = parser->token;
    parser->token = weft_lexer_next(&parser->lexer);
    return taken;
}

bool weft_parser_sees(const weft_parser *parser, const char *symbol)
{
    const weft_token *token = &parser->token;
    return token->kind == WEFT_TOKEN_SYMBOL && *token->text == *symbol &&
           !strcmp(token->text, symbol);
}

bool weft_parser_sees_any(const weft_parser *parser, const char *const *symbols)
{
    while (*symbols && !weft_parser_sees(parser, *symbols))
        symbols++;
    return *symbols;
}

bool weft_parser_accept(weft_parser *parser, const char *symbol)
{
    bool is_there = weft_parser_sees(parser, symbol);
    if (is_there)
        weft_parser_take(parser);
    return is_there;
}

static const char *describe(weft_arena *arena, const weft_token *token)
{
    switch (token->kind) {
    case WEFT_TOKEN_NEWLINE: return "the end of the line";
    case WEFT_TOKEN_INDENT: return "an indented line";
    case WEFT_TOKEN_DEDENT: return "the end of the block";
    case WEFT_TOKEN_END: return "the end of the program";
    case WEFT_TOKEN_LITERAL:
        return token->value->kind == WEFT_VALUE_STRING ? "a string" : "a number";
    default: return weft_format(arena, "'%.80s'", token->text);
    }
}

static const char *likely_fix(const weft_parser *parser, const char *expected)
{
    bool wants_operand = !strcmp(expected, "an expression");
    if (weft_parser_sees(parser, "=") && !wants_operand)
        return "; use '==' to compare";
    if (wants_operand && (weft_parser_sees(parser, "//") || weft_parser_sees(parser, "/")))
        return "; if this is a comment, start it with '#'";
    if (wants_operand && weft_parser_sees(parser, "@"))
        return "; decorators are not supported";
    if (wants_operand && weft_parser_sees(parser, "**"))
        return "; unpacking with '**' is not supported";
    if (wants_operand && parser->token.kind == WEFT_TOKEN_NEWLINE)
        return "; to go on in the next line, put the expression in brackets";
    return "";
}

void weft_parser_refuse(weft_parser *parser, const char *expected)
{
    weft_source *source = parser->source;
    for (int row = 0; row < WEFT_LENGTH(unsupported); row++)
        if (weft_parser_sees(parser, unsupported[row].symbol))
            WEFT_REFUSE_AT(source, parser->token.position, "'%s' is not supported: %s",
                           unsupported[row].symbol, unsupported[row].advice);
    WEFT_REFUSE_AT(source, parser->token.position, "expected %s, but found %s%s", expected,
                   describe(source->arena, &parser->token), likely_fix(parser, expected));
}

void weft_parser_expect(weft_parser *parser, const char *symbol)
{
    if (!weft_parser_accept(parser, symbol))
        weft_parser_refuse(parser, weft_format(parser->source->arena, "'%s'", symbol));
}

void weft_parser_close(weft_parser *parser, int opening)
{
    const weft_source *source = parser->source;
    char bracket = source->text[opening];
    const char *closing = bracket == '(' ? ")" : "]";
    if (!weft_parser_accept(parser, closing))
        weft_parser_refuse(
            parser, weft_format(source->arena, "a comma, or '%s' to close the '%c' of line %d",
                                closing, bracket, weft_source_line(source, opening)));
}

void weft_parser_descend(weft_parser *parser)
{
    if (++parser->nesting > WEFT_MAX_NESTING)
        WEFT_REFUSE_AT(parser->source, parser->token.position,
                       "the nesting is deeper than the limit of %d; give inner parts names",
                       WEFT_MAX_NESTING);
}

weft_syntax *weft_parser_node(weft_parser *parser, weft_syntax_kind kind, weft_syntax *first)
{
    weft_syntax *node = WEFT_ALLOCATE(parser->source->arena, weft_syntax, 1);
    node->kind = kind;
    node->position = parser->token.position;
    node->text = parser->token.text;
    if (first)
        weft_parser_add(parser, node, first);
    return node;
}

void weft_parser_add(weft_parser *parser, weft_syntax *node, weft_syntax *child)
{
    WEFT_PUSH(parser->source->arena, node->children, child);
}

weft_syntax *weft_parser_literal(weft_parser *parser, const weft_value *value)
{
    weft_syntax *literal = weft_parser_node(parser, WEFT_SYNTAX_LITERAL, NULL);
    literal->value = value;
    return literal;
}

weft_syntax *weft_parser_name(weft_parser *parser, weft_syntax_kind kind)
{
    if (parser->token.kind != WEFT_TOKEN_NAME)
        weft_parser_refuse(parser, "a name");
    weft_syntax *name = weft_parser_node(parser, kind, NULL);
    weft_parser_take(parser);
    return name;
}
