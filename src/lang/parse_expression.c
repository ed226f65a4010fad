/* Parsing operators, with Python's precedence. */
#include <string.h>

#include "base/integer.h"
#include "lang/parser.h"

/* The operators that group from the left, loosest first. */
static const char *const levels[][6] = {{"|"},        {"^"},      {"&"},
                                        {"<<", ">>"}, {"+", "-"}, {"*", "/", "//", "%", "@"}};
static const char *const signs[] = {"-", "+", "~", NULL};
static const char *const comparisons[] = {
    "<", "<=", ">", ">=", "==", "!=", "in", "is", "not", NULL};
static const char *const openers[] = {"(",   "[",      "{",    "-",    "+",     "~",   "*",
                                      "not", "lambda", "None", "True", "False", "...", NULL};

typedef weft_syntax *parse_function(weft_parser *parser);

/* Takes an operator, and parses the operand after it one level deeper. */
static weft_syntax *parse_prefixed(weft_parser *parser, weft_syntax_kind kind,
                                   parse_function *parse_operand)
{
    weft_syntax *node = weft_parser_node(parser, kind, NULL);
    weft_parser_take(parser);
    weft_parser_descend(parser);
    weft_parser_add(parser, node, parse_operand(parser));
    parser->nesting--;
    return node;
}

/* `**` binds tighter than a sign on its left, and looser than one on its right. */
static weft_syntax *parse_factor(weft_parser *parser)
{
    if (weft_parser_sees_any(parser, signs))
        return parse_prefixed(parser, WEFT_SYNTAX_UNARY, parse_factor);
    weft_syntax *base = weft_parse_primary(parser);
    if (!weft_parser_sees(parser, "**"))
        return base;
    weft_syntax *power = weft_parser_node(parser, WEFT_SYNTAX_BINARY, base);
    weft_parser_add(parser, power, parse_prefixed(parser, WEFT_SYNTAX_OPERAND, parse_factor));
    return power;
}

/* The level of the next token, or -1 if it is not in `levels`. */
static int next_level(const weft_parser *parser)
{
    int level = WEFT_LENGTH(levels) - 1;
    while (level >= 0 && !weft_parser_sees_any(parser, levels[level]))
        level--;
    return level;
}

/* Each right operand takes the tighter operators, so what is left folds from the left. */
static weft_syntax *parse_binary(weft_parser *parser, int loosest)
{
    weft_syntax *first = parse_factor(parser), *chain = NULL;
    for (int level; (level = next_level(parser)) >= loosest;) {
        if (!chain)
            chain = weft_parser_node(parser, WEFT_SYNTAX_BINARY, first);
        weft_syntax *operand = weft_parser_node(parser, WEFT_SYNTAX_OPERAND, NULL);
        weft_parser_take(parser);
        weft_parser_add(parser, operand, parse_binary(parser, level + 1));
        weft_parser_add(parser, chain, operand);
    }
    return chain ? chain : first;
}

static const char *take_comparison(weft_parser *parser)
{
    const char *symbol = weft_parser_take(parser).text;
    if (!strcmp(symbol, "not")) {
        weft_parser_expect(parser, "in");
        return "not in";
    }
    return !strcmp(symbol, "is") && weft_parser_accept(parser, "not") ? "is not" : symbol;
}

static weft_syntax *parse_comparison(weft_parser *parser)
{
    weft_syntax *first = parse_binary(parser, 0);
    if (!weft_parser_sees_any(parser, comparisons))
        return first;
    weft_syntax *chain = weft_parser_node(parser, WEFT_SYNTAX_COMPARISON, first);
    while (weft_parser_sees_any(parser, comparisons)) {
        weft_syntax *operand = weft_parser_node(parser, WEFT_SYNTAX_OPERAND, NULL);
        operand->text = take_comparison(parser);
        weft_parser_add(parser, operand, parse_binary(parser, 0));
        weft_parser_add(parser, chain, operand);
    }
    return chain;
}

static weft_syntax *parse_inversion(weft_parser *parser)
{
    if (weft_parser_sees(parser, "not"))
        return parse_prefixed(parser, WEFT_SYNTAX_UNARY, parse_inversion);
    return parse_comparison(parser);
}

static weft_syntax *parse_logic(weft_parser *parser, const char *keyword,
                                parse_function *parse_operand)
{
    weft_syntax *first = parse_operand(parser);
    if (!weft_parser_sees(parser, keyword))
        return first;
    weft_syntax *chain = weft_parser_node(parser, WEFT_SYNTAX_LOGIC, first);
    while (weft_parser_accept(parser, keyword))
        weft_parser_add(parser, chain, parse_operand(parser));
    return chain;
}

static weft_syntax *parse_conjunction(weft_parser *parser)
{
    return parse_logic(parser, "and", parse_inversion);
}

weft_syntax *weft_parse_disjunction(weft_parser *parser)
{
    return parse_logic(parser, "or", parse_conjunction);
}

static weft_syntax *parse_lambda(weft_parser *parser)
{
    weft_parser_take(parser);
    weft_syntax *function = weft_parse_parameters(parser, "lambda", ":");
    weft_parser_expect(parser, ":");
    weft_syntax *value = weft_parse_expression(parser);
    weft_syntax *body = weft_parser_node(parser, WEFT_SYNTAX_RETURN, value);
    body->position = value->position;
    weft_parser_add(parser, function, body);
    return function;
}

static weft_syntax *parse_conditional(weft_parser *parser)
{
    weft_syntax *first = weft_parse_disjunction(parser);
    if (!weft_parser_sees(parser, "if"))
        return first;
    weft_syntax *choice = weft_parser_node(parser, WEFT_SYNTAX_CONDITIONAL, first);
    weft_parser_take(parser);
    weft_parser_add(parser, choice, weft_parse_disjunction(parser));
    weft_parser_expect(parser, "else");
    weft_parser_add(parser, choice, weft_parse_expression(parser));
    return choice;
}

weft_syntax *weft_parse_expression(weft_parser *parser)
{
    weft_parser_descend(parser);
    weft_syntax *expression =
        weft_parser_sees(parser, "lambda") ? parse_lambda(parser) : parse_conditional(parser);
    parser->nesting--;
    return expression;
}

weft_syntax *weft_parse_item(weft_parser *parser)
{
    if (weft_parser_sees(parser, "*"))
        return parse_prefixed(parser, WEFT_SYNTAX_STARRED, weft_parse_expression);
    return weft_parse_expression(parser);
}

bool weft_parser_sees_expression(const weft_parser *parser)
{
    return parser->token.kind == WEFT_TOKEN_NAME || parser->token.kind == WEFT_TOKEN_LITERAL ||
           weft_parser_sees_any(parser, openers);
}

weft_syntax *weft_parse_commas(weft_parser *parser, parse_function *parse_one)
{
    weft_syntax *first = parse_one(parser);
    if (!weft_parser_sees(parser, ","))
        return first;
    weft_syntax *tuple = weft_parser_node(parser, WEFT_SYNTAX_TUPLE, first);
    tuple->position = first->position;
    while (weft_parser_accept(parser, ",") && weft_parser_sees_expression(parser))
        weft_parser_add(parser, tuple, parse_one(parser));
    return tuple;
}

weft_syntax *weft_parse_expressions(weft_parser *parser)
{
    return weft_parse_commas(parser, weft_parse_item);
}
