/* What the parsers of statements, expressions and bindings share. */
#ifndef WEFT_LANG_PARSER_H
#define WEFT_LANG_PARSER_H

#include "lang/lexer.h"
#include "lang/syntax.h"

typedef struct weft_parser {
    weft_source *source;
    weft_lexer lexer;
    weft_token token; /* the next one */
    int nesting;
    weft_locals *locals; /* of the function being parsed, or of the program */
    bool is_in_function, is_in_loop;
} weft_parser;

/* parser.c. Symbols are given by their spelling. */

weft_token weft_parser_take(weft_parser *parser);
bool weft_parser_sees(const weft_parser *parser, const char *symbol);
/* `symbols` ends with NULL. */
bool weft_parser_sees_any(const weft_parser *parser, const char *const *symbols);
bool weft_parser_accept(weft_parser *parser, const char *symbol);
void weft_parser_expect(weft_parser *parser, const char *symbol);
/* Expects the bracket that closes the one at `opening`. */
void weft_parser_close(weft_parser *parser, int opening);
/* Refuses the next token, where the grammar needs what `expected` describes. */
_Noreturn void weft_parser_refuse(weft_parser *parser, const char *expected);
/* Goes one level deeper, within the limit. The caller comes back with `nesting--`. */
void weft_parser_descend(weft_parser *parser);

/* A node at the next token, with `first` as its child unless that is NULL. */
weft_syntax *weft_parser_node(weft_parser *parser, weft_syntax_kind kind, weft_syntax *first);
void weft_parser_add(weft_parser *parser, weft_syntax *node, weft_syntax *child);
weft_syntax *weft_parser_literal(weft_parser *parser, const weft_value *value);
/* Takes a name, as a node of the given kind. */
weft_syntax *weft_parser_name(weft_parser *parser, weft_syntax_kind kind);

/* parse_expression.c, from the loosest form to the tightest */

/* One expression, or a tuple without brackets. */
weft_syntax *weft_parse_expressions(weft_parser *parser);
/* An expression that may have a star before it. */
weft_syntax *weft_parse_item(weft_parser *parser);
weft_syntax *weft_parse_expression(weft_parser *parser);
/* An expression that stops at `if`. */
weft_syntax *weft_parse_disjunction(weft_parser *parser);
/* Parses `parse_one`, or several with commas, which make a tuple. */
weft_syntax *weft_parse_commas(weft_parser *parser, weft_syntax *(*parse_one)(weft_parser *));
bool weft_parser_sees_expression(const weft_parser *parser);

/* parse_primary.c */

/* A name, a literal or a bracket, with its calls, subscripts and attributes. */
weft_syntax *weft_parse_primary(weft_parser *parser);

/* parse_binding.c */

/* Checks that `target` can be assigned to, and adds the names that it binds to `locals`. */
void weft_parser_bind(weft_parser *parser, weft_locals *locals, const weft_syntax *target);
/* Parses `for TARGET in`, and returns the target. */
weft_syntax *weft_parse_loop_head(weft_parser *parser, weft_locals *locals);
/* Parses the clauses that follow a comprehension's element. */
weft_syntax *weft_parse_comprehension(weft_parser *parser, weft_syntax_kind kind,
                                      weft_syntax *element);
/* Parses parameters up to `closing`, into a FUNCTION that lacks only its body. */
weft_syntax *weft_parse_parameters(weft_parser *parser, const char *name, const char *closing);

#endif
