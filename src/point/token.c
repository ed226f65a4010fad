/* Splitting C into tokens. What is malformed is left for the device's compiler to explain. */
#include "point/token.h"

#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c)
{
    return is_digit(c) || c == '_' || c == '$' || c & 0x80 || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/* Moves past a character, or past a backslash and the one after it. */
static void step(weft_c_lexer *l)
{
    l->at += l->at[0] == '\\' && l->at[1];
    l->line += *l->at++ == '\n';
}

/* Returns false at a comment that never ends. */
static bool skip_space(weft_c_lexer *l)
{
    for (;;) {
        if (!strncmp(l->at, "/*", 2)) {
            const char *end = strstr(l->at + 2, "*/");
            if (!end)
                return false;
            for (; l->at < end + 2; l->at++)
                l->line += *l->at == '\n';
        } else if (!strncmp(l->at, "//", 2)) {
            for (; *l->at && (*l->at != '\n' || l->at[-1] == '\\'); l->at++)
                l->line += *l->at == '\n';
        } else if (*l->at == '\n' && !l->is_in_directive) {
            l->is_in_line = false;
            step(l);
        } else if ((*l->at && strchr(" \t\f\v", *l->at)) || !strncmp(l->at, "\\\n", 2)) {
            step(l);
        } else {
            return true;
        }
    }
}

static weft_c_token_kind read_directive(weft_c_lexer *l)
{
    weft_c_token_kind kind;
    l->is_in_directive = true;
    do
        kind = weft_c_next(l).kind;
    while (kind != WEFT_C_END && kind != WEFT_C_OPEN_COMMENT);
    l->is_in_directive = false;
    return kind == WEFT_C_END ? WEFT_C_DIRECTIVE : kind;
}

static weft_c_token_kind read_token(weft_c_lexer *l)
{
    char first = *l->at;
    if (!first || first == '\n')
        return WEFT_C_END;
    bool starts_line = !l->is_in_line;
    l->is_in_line = true;
    l->at++;
    if (first == '#' && starts_line)
        return read_directive(l);
    if (first == '"' || first == '\'') {
        while (*l->at && *l->at != first && *l->at != '\n')
            step(l);
        l->at += *l->at == first;
        return WEFT_C_QUOTED;
    }
    if (!is_in_word(first))
        return WEFT_C_SIGN;
    while (is_in_word(*l->at) ||
           (is_digit(first) && (*l->at == '.' || (*l->at == '\'' && is_digit(l->at[1])))))
        l->at++;
    return is_digit(first) ? WEFT_C_NUMBER : WEFT_C_WORD;
}

weft_c_token weft_c_next(weft_c_lexer *lexer)
{
    bool is_closed = skip_space(lexer);
    weft_c_token token = {WEFT_C_OPEN_COMMENT, lexer->line, .text = lexer->at};
    if (is_closed)
        token.kind = read_token(lexer);
    token.length = (int)(lexer->at - token.text);
    return token;
}

weft_c_lexer weft_c_enter(const weft_c_token *directive)
{
    return (weft_c_lexer){directive->text + 1, directive->line, true, true};
}

bool weft_c_is(const weft_c_token *token, const char *text)
{
    return !strncmp(token->text, text, (size_t)token->length) && !text[token->length];
}

bool weft_c_is_among(const weft_c_token *token, const char *choices)
{
    for (const char *at = choices; token->length && (at = strchr(at, ' ')) && *++at;)
        if (!strncmp(at, token->text, (size_t)token->length) && at[token->length] == ' ')
            return true;
    return false;
}

bool weft_c_starts(const weft_c_token *token, const char *signs)
{
    return token->kind == WEFT_C_SIGN && !strncmp(token->text, signs, strlen(signs));
}

const char *weft_c_spell(weft_arena *arena, const weft_c_token *token)
{
    return weft_format(arena, "%.*s", token->length, token->text);
}

bool weft_c_same(const weft_c_token *a, const weft_c_token *b)
{
    return a && b && a->length == b->length && !memcmp(a->text, b->text, (size_t)a->length);
}

const char *weft_c_rewrite(weft_arena *arena, const char *text, const weft_map *changes)
{
    weft_text changed = {.arena = arena};
    weft_c_lexer lexer = {text, .line = 1};
    for (weft_c_token t; (t = weft_c_next(&lexer)).length;) {
        const char *replacement = weft_map_find(changes, t.text);
        if (t.kind == WEFT_C_DIRECTIVE)
            lexer.at = t.text + 1;
        if (!replacement)
            continue;
        weft_text_append(&changed, text, (size_t)(t.text - text));
        weft_text_add(&changed, replacement);
        text = lexer.at;
    }
    weft_text_add(&changed, text);
    return weft_text_string(&changed);
}

const weft_c_token *weft_c_first(const weft_c_token *first, const weft_c_token *last,
                                 const char *choices)
{
    for (; first <= last; first++)
        if (weft_c_is_among(first, choices))
            return first;
    return NULL;
}

bool weft_c_hold_directive(const weft_c_token *first, const weft_c_token *last)
{
    weft_c_lexer lexer = {first->text, .is_in_line = true};
    while (lexer.at < last->text)
        if (weft_c_next(&lexer).kind == WEFT_C_DIRECTIVE)
            return true;
    return false;
}

void weft_c_add_tokens(weft_text *text, const weft_c_token *first, const weft_c_token *last)
{
    for (const weft_c_token *t = first; t <= last; t++)
        weft_text_print(text, t[-1].text + t[-1].length < t->text ? " %.*s" : "%.*s", t->length,
                        t->text);
}

bool weft_c_hold_strings(const weft_c_token *first, const weft_c_token *last)
{
    while (first < last && *first->text != '"')
        first++;
    return first < last;
}
