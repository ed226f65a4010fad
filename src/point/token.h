/* The tokens of C, before preprocessing. */
#ifndef WEFT_POINT_TOKEN_H
#define WEFT_POINT_TOKEN_H

#include "base/map.h"
#include "base/text.h"

typedef enum weft_c_token_kind {
    WEFT_C_END,
    WEFT_C_WORD,
    WEFT_C_NUMBER,
    WEFT_C_QUOTED,    /* a string or a character */
    WEFT_C_SIGN,      /* one character of punctuation */
    WEFT_C_DIRECTIVE, /* a whole line that starts with #, and its continuations */
    WEFT_C_OPEN_COMMENT
} weft_c_token_kind;

typedef struct weft_c_token {
    weft_c_token_kind kind;
    int line, length;
    const char *text;
} weft_c_token;

/* Start one as `weft_c_lexer lexer = {text, .line = 1}`. The text has no carriage returns. */
typedef struct weft_c_lexer {
    const char *at;
    int line;
    bool is_in_line;      /* a token stands before it on this line */
    bool is_in_directive; /* the line's end is the text's */
} weft_c_lexer;

weft_c_token weft_c_next(weft_c_lexer *lexer);
/* A lexer for what follows a directive's #. */
weft_c_lexer weft_c_enter(const weft_c_token *directive);

bool weft_c_is(const weft_c_token *token, const char *text);
/* `choices` is a list of texts, each with a space before and after it. */
bool weft_c_is_among(const weft_c_token *token, const char *choices);
/* Whether the token and those that touch it start with the signs, as `+` and `=` do with "+=". */
bool weft_c_starts(const weft_c_token *token, const char *signs);
bool weft_c_same(const weft_c_token *a, const weft_c_token *b);
const char *weft_c_spell(weft_arena *arena, const weft_c_token *token);
/* `changes` leads from the address of a token's text, in a directive too, to what replaces it. */
const char *weft_c_rewrite(weft_arena *arena, const char *text, const weft_map *changes);

/* ---- Runs of tokens in an array, from `first` to `last`. */

/* The first that is among the choices, or NULL. */
const weft_c_token *weft_c_first(const weft_c_token *first, const weft_c_token *last,
                                 const char *choices);
/* Whether a directive may lie between them. */
bool weft_c_hold_directive(const weft_c_token *first, const weft_c_token *last);
bool weft_c_hold_strings(const weft_c_token *first, const weft_c_token *last);
/* Writes them on one line. */
void weft_c_add_tokens(weft_text *text, const weft_c_token *first, const weft_c_token *last);

#endif
