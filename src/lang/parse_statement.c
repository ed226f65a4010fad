/* Parsing statements and blocks. */
#include <string.h>

#include "lang/parser.h"

static const char *const updates[] = {
    "+=", "-=", "*=", "/=", "//=", "%=", "**=", "<<=", ">>=", "&=", "|=", "^=", "@=", NULL};

static weft_syntax *parse_block(weft_parser *parser);

static weft_syntax *make_definition(weft_parser *parser, weft_syntax *name, weft_syntax *value)
{
    weft_syntax *definition = weft_parser_node(parser, WEFT_SYNTAX_DEFINE, name);
    definition->position = name->position;
    weft_parser_add(parser, definition, value);
    weft_parser_bind(parser, parser->locals, name);
    return definition;
}

/* Takes `import numpy` or `from numpy`, and returns the module's name. */
static weft_syntax *parse_module(weft_parser *parser)
{
    weft_parser_take(parser);
    weft_syntax *module = weft_parser_name(parser, WEFT_SYNTAX_NAME);
    if (strcmp(module->text, "numpy") != 0 || weft_parser_sees(parser, "."))
        WEFT_REFUSE_AT(parser->source, module->position,
                       "a program cannot import anything but numpy, whose functions are in scope "
                       "already");
    return module;
}

static weft_syntax *parse_alias(weft_parser *parser, weft_syntax *name)
{
    return weft_parser_accept(parser, "as") ? weft_parser_name(parser, WEFT_SYNTAX_NAME) : name;
}

static weft_syntax *parse_import(weft_parser *parser)
{
    weft_syntax *numpy = weft_parser_node(parser, WEFT_SYNTAX_NUMPY, NULL);
    return make_definition(parser, parse_alias(parser, parse_module(parser)), numpy);
}

static weft_syntax *parse_import_from(weft_parser *parser)
{
    weft_syntax *block = weft_parser_node(parser, WEFT_SYNTAX_BLOCK, NULL);
    weft_syntax *numpy = weft_parser_node(parser, WEFT_SYNTAX_NUMPY, NULL);
    parse_module(parser);
    weft_parser_expect(parser, "import");
    if (weft_parser_accept(parser, "*"))
        return block;
    bool has_brackets = weft_parser_accept(parser, "(");
    do {
        weft_syntax *member = weft_parser_node(parser, WEFT_SYNTAX_POSTFIX, numpy);
        weft_parser_add(parser, member, weft_parser_node(parser, WEFT_SYNTAX_ATTRIBUTE, NULL));
        weft_syntax *name = parse_alias(parser, weft_parser_name(parser, WEFT_SYNTAX_NAME));
        weft_parser_add(parser, block, make_definition(parser, name, member));
    } while (weft_parser_accept(parser, ",") && !weft_parser_sees(parser, ")"));
    if (has_brackets)
        weft_parser_expect(parser, ")");
    return block;
}

/* Takes a keyword that is allowed only within `enclosure`. */
static weft_syntax *parse_jump(weft_parser *parser, weft_syntax_kind kind, bool is_allowed,
                               const char *enclosure)
{
    weft_syntax *jump = weft_parser_node(parser, kind, NULL);
    if (!is_allowed)
        WEFT_REFUSE_AT(parser->source, jump->position, "'%s' is outside %s", jump->text, enclosure);
    weft_parser_take(parser);
    return jump;
}

static weft_syntax *parse_return(weft_parser *parser)
{
    weft_syntax *node = parse_jump(parser, WEFT_SYNTAX_RETURN, parser->is_in_function,
                                   "a function; a program's result is its last expression");
    weft_parser_add(parser, node,
                    weft_parser_sees_expression(parser)
                        ? weft_parse_expressions(parser)
                        : weft_parser_literal(parser, weft_value_none()));
    return node;
}

static weft_syntax *parse_update(weft_parser *parser, weft_syntax *target)
{
    weft_syntax *update = weft_parser_node(parser, WEFT_SYNTAX_UPDATE, target);
    if (target->kind != WEFT_SYNTAX_NAME && target->kind != WEFT_SYNTAX_POSTFIX)
        WEFT_REFUSE_AT(parser->source, update->position,
                       "'%s' needs one name or subscript on its left", update->text);
    weft_parser_bind(parser, parser->locals, target);
    update->text =
        weft_format(parser->source->arena, "%.*s", (int)strlen(update->text) - 1, update->text);
    weft_parser_take(parser);
    weft_parser_add(parser, update, weft_parse_expressions(parser));
    return update;
}

/* Parses an assignment of any form, or a bare expression. */
static weft_syntax *parse_assignment(weft_parser *parser)
{
    weft_syntax *first = weft_parse_expressions(parser);
    if (weft_parser_sees_any(parser, updates))
        return parse_update(parser, first);
    if (first->kind == WEFT_SYNTAX_NAME && weft_parser_accept(parser, ":")) {
        weft_parse_expression(parser); /* an annotation */
        if (!weft_parser_sees(parser, "="))
            weft_parser_refuse(parser, "'='");
    }
    bool assigns = weft_parser_sees(parser, "=");
    weft_syntax *node =
        weft_parser_node(parser, assigns ? WEFT_SYNTAX_ASSIGN : WEFT_SYNTAX_EXPRESSION, first);
    while (weft_parser_accept(parser, "=")) {
        weft_parser_bind(parser, parser->locals, weft_syntax_last(node));
        weft_parser_add(parser, node, weft_parse_expressions(parser));
    }
    return node;
}

static weft_syntax *parse_simple_statement(weft_parser *parser)
{
    if (weft_parser_accept(parser, "pass"))
        return weft_parser_node(parser, WEFT_SYNTAX_BLOCK, NULL);
    if (weft_parser_sees(parser, "break"))
        return parse_jump(parser, WEFT_SYNTAX_BREAK, parser->is_in_loop, "a loop");
    if (weft_parser_sees(parser, "continue"))
        return parse_jump(parser, WEFT_SYNTAX_CONTINUE, parser->is_in_loop, "a loop");
    if (weft_parser_sees(parser, "return"))
        return parse_return(parser);
    if (weft_parser_sees(parser, "import"))
        return parse_import(parser);
    if (weft_parser_sees(parser, "from"))
        return parse_import_from(parser);
    if (weft_parser_sees(parser, "for") || weft_parser_sees(parser, "if") ||
        weft_parser_sees(parser, "def"))
        WEFT_REFUSE_AT(parser->source, parser->token.position, "'%s' must start a line of its own",
                       parser->token.text);
    return parse_assignment(parser);
}

/* Adds the statements up to the end of the line to `block`. */
static void parse_line(weft_parser *parser, weft_syntax *block)
{
    do
        weft_parser_add(parser, block, parse_simple_statement(parser));
    while (weft_parser_accept(parser, ";") && parser->token.kind != WEFT_TOKEN_NEWLINE);
    if (parser->token.kind != WEFT_TOKEN_NEWLINE)
        weft_parser_refuse(parser, "an operator or the end of the line");
    weft_parser_take(parser);
}

static void parse_else(weft_parser *parser, weft_syntax *statement)
{
    if (!weft_parser_accept(parser, "else"))
        return;
    if (weft_parser_sees(parser, "if"))
        weft_parser_refuse(parser, "':' ('else if' is written 'elif')");
    weft_parser_add(parser, statement, parse_block(parser));
}

static weft_syntax *parse_if(weft_parser *parser)
{
    weft_syntax *node = weft_parser_node(parser, WEFT_SYNTAX_IF, NULL);
    do {
        weft_parser_take(parser);
        weft_parser_add(parser, node, weft_parse_expression(parser));
        weft_parser_add(parser, node, parse_block(parser));
    } while (weft_parser_sees(parser, "elif"));
    parse_else(parser, node);
    return node;
}

static weft_syntax *parse_for(weft_parser *parser)
{
    weft_syntax *loop = weft_parser_node(parser, WEFT_SYNTAX_FOR, NULL);
    weft_parser_add(parser, loop, weft_parse_loop_head(parser, parser->locals));
    weft_parser_add(parser, loop, weft_parse_expressions(parser));
    bool was_in_loop = parser->is_in_loop;
    parser->is_in_loop = true;
    weft_parser_add(parser, loop, parse_block(parser));
    parser->is_in_loop = was_in_loop;
    parse_else(parser, loop);
    return loop;
}

static weft_syntax *parse_def(weft_parser *parser)
{
    weft_parser_take(parser);
    weft_syntax *name = weft_parser_name(parser, WEFT_SYNTAX_NAME);
    int opening = parser->token.position;
    weft_parser_expect(parser, "(");
    weft_syntax *function = weft_parse_parameters(parser, name->text, ")");
    weft_parser_close(parser, opening);
    if (weft_parser_accept(parser, "->"))
        weft_parse_expression(parser); /* an annotation */

    weft_locals *outer = parser->locals;
    bool was_in_function = parser->is_in_function, was_in_loop = parser->is_in_loop;
    parser->locals = function->locals;
    parser->is_in_function = true;
    parser->is_in_loop = false;
    weft_parser_add(parser, function, parse_block(parser));
    parser->locals = outer;
    parser->is_in_function = was_in_function;
    parser->is_in_loop = was_in_loop;
    return make_definition(parser, name, function);
}

/* Adds statements to `block`, and takes the token of kind `end` that follows them. */
static void parse_statements(weft_parser *parser, weft_syntax *block, weft_token_kind end)
{
    while (parser->token.kind != end) {
        if (parser->token.kind == WEFT_TOKEN_INDENT)
            WEFT_REFUSE_AT(parser->source, parser->token.position,
                           "this line is indented, but the line before it opens no block");
        if (weft_parser_sees(parser, "if"))
            weft_parser_add(parser, block, parse_if(parser));
        else if (weft_parser_sees(parser, "for"))
            weft_parser_add(parser, block, parse_for(parser));
        else if (weft_parser_sees(parser, "def"))
            weft_parser_add(parser, block, parse_def(parser));
        else
            parse_line(parser, block);
    }
    weft_parser_take(parser);
}

/* Parses a colon and the statements that belong to it. */
static weft_syntax *parse_block(weft_parser *parser)
{
    weft_syntax *block = weft_parser_node(parser, WEFT_SYNTAX_BLOCK, NULL);
    weft_parser_expect(parser, ":");
    if (parser->token.kind != WEFT_TOKEN_NEWLINE) {
        parse_line(parser, block);
        return block;
    }
    weft_parser_take(parser);
    if (parser->token.kind != WEFT_TOKEN_INDENT)
        weft_parser_refuse(parser, "an indented block");
    weft_parser_descend(parser);
    weft_parser_take(parser);
    parse_statements(parser, block, WEFT_TOKEN_DEDENT);
    parser->nesting--;
    return block;
}

const weft_syntax *weft_parse(weft_source *source, weft_locals *globals)
{
    weft_parser parser = {.source = source, .lexer = {.source = source}, .locals = globals};
    weft_parser_take(&parser);
    weft_syntax *program = weft_parser_node(&parser, WEFT_SYNTAX_BLOCK, NULL);
    parse_statements(&parser, program, WEFT_TOKEN_END);
    return program;
}
