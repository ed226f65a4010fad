/* Python's tokens, read one at a time. */
#ifndef WEFT_LANG_LEXER_H
#define WEFT_LANG_LEXER_H

#include "lang/source.h"

typedef enum weft_token_kind {
    WEFT_TOKEN_END,
    WEFT_TOKEN_NEWLINE,
    WEFT_TOKEN_INDENT,
    WEFT_TOKEN_DEDENT,
    WEFT_TOKEN_NAME,
    WEFT_TOKEN_LITERAL, /* a number or a string */
    WEFT_TOKEN_SYMBOL   /* an operator, punctuation or a keyword */
} weft_token_kind;

typedef struct weft_token {
    weft_token_kind kind;
    int position;
    const char *text;        /* NAME, SYMBOL */
    const weft_value *value; /* LITERAL */
} weft_token;

/* Measured in two ways, which must agree on every comparison, whatever a tab's width. */
typedef struct weft_indent {
    int columns, characters;
} weft_indent;

/* Start one as `weft_lexer lexer = {.source = source}`. */
typedef struct weft_lexer {
    weft_source *source;
    int next; /* the offset of the first byte not yet read */
    bool is_within_line;
    int pending_dedents;
    WEFT_LIST(weft_indent) indents; /* of the open blocks; the first is the program's own */
    WEFT_LIST(int) brackets;        /* the positions of the open ones */
} weft_lexer;

weft_token weft_lexer_next(weft_lexer *lexer);

/* These read the literal at `*next`, and move past it. */
const weft_value *weft_read_number(weft_source *source, int *next);
const weft_value *weft_read_string(weft_source *source, int *next, bool is_raw);

/* Unlike <ctype.h>, these two ignore the locale. */
static inline bool weft_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool weft_is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

#endif
