/* Splitting a program into tokens, with Python's rules for lines and indentation. */
#include "lang/lexer.h"

#include <string.h>

#include "base/integer.h"
#include "lang/lang.h"

enum { TAB_WIDTH = 8 };

static const char *const keywords[] = {
    "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
    "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
    "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
    "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};

/* A symbol comes before any that it starts with. Some are known only to be refused by name. */
static const char *const symbols[] = {
    ",",  "(",  ")",  "[",  "]",  "**=", "//=", "<<=", ">>=", "...", "**", "//", "<<",
    ">>", "<=", ">=", "==", "!=", "+=",  "-=",  "*=",  "/=",  "%=",  "@=", "&=", "|=",
    "^=", "->", ":=", "&&", "||", "+",   "-",   "*",   "/",   "%",   "@",  "&",  "|",
    "^",  "~",  "<",  ">",  "=",  ".",   ":",   ";",   "{",   "}",   "!",  "?"};

/* Punctuation and mathematical signs, which arrive by pasting from a paper or a web page. */
static const struct {
    uint32_t first, last;
} signs[] = {{0x80, 0xb4},     {0xb6, 0xbf},     {0xd7, 0xd7},     {0xf7, 0xf7},
             {0x2000, 0x20ff}, {0x2150, 0x2bff}, {0x3000, 0x303f}, {0xfe00, 0xff20}};

/* The length in bytes of the character at `at` if a name may hold it, and 0 for other ASCII. */
static int name_character(weft_source *source, int at)
{
    const unsigned char *bytes = (const unsigned char *)source->text + at;
    if (bytes[0] < 0x80)
        return weft_is_letter((char)bytes[0]) || weft_is_digit((char)bytes[0]);

    int length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    bool is_valid = bytes[0] >= 0xc2 && bytes[0] <= 0xf4;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (int byte = 1; is_valid && byte < length; byte++) {
        is_valid = (bytes[byte] & 0xc0) == 0x80;
        code = code << 6 | (bytes[byte] & 0x3fU);
    }
    if (!is_valid)
        WEFT_REFUSE_AT(source, at, "the byte 0x%02x is not valid UTF-8; save the program as UTF-8",
                       bytes[0]);
    for (int range = 0; range < WEFT_LENGTH(signs); range++)
        if (code >= signs[range].first && code <= signs[range].last)
            WEFT_REFUSE_AT(source, at, "unexpected character '%.*s' (U+%04X); retype it in ASCII",
                           length, (const char *)bytes, code);
    return length;
}

static bool is_quote(char c)
{
    return c == '"' || c == '\'';
}

bool weft_is_keyword(const char *word)
{
    for (int keyword = 0; keyword < WEFT_LENGTH(keywords); keyword++)
        if (*word == *keywords[keyword] && !strcmp(word, keywords[keyword]))
            return true;
    return false;
}

/* Reads a name, a keyword, or a string with a prefix. */
static void read_word(weft_lexer *lexer, weft_token *token)
{
    weft_source *source = lexer->source;
    for (int length; (length = name_character(source, lexer->next));)
        lexer->next += length;
    size_t length = (size_t)(lexer->next - token->position);
    char *word = WEFT_ALLOCATE(source->arena, char, length + 1);
    memcpy(word, source->text + token->position, length);

    if (is_quote(source->text[lexer->next]) && length <= 2 && strspn(word, "rRbBfFuU") == length) {
        if (strpbrk(word, "bBfF"))
            WEFT_REFUSE_AT(source, token->position, "%s are not supported; use a plain string",
                           strpbrk(word, "fF") ? "f-strings" : "bytes");
        token->kind = WEFT_TOKEN_LITERAL;
        token->value = weft_read_string(source, &lexer->next, strpbrk(word, "rR"));
        return;
    }
    token->kind = weft_is_keyword(word) ? WEFT_TOKEN_SYMBOL : WEFT_TOKEN_NAME;
    token->text = word;
}

static void track_bracket(weft_lexer *lexer, int position)
{
    weft_source *source = lexer->source;
    char bracket = source->text[position];
    if (strchr("([{", bracket)) {
        WEFT_PUSH(source->arena, lexer->brackets, position);
    } else if (strchr(")]}", bracket)) {
        if (!lexer->brackets.count)
            WEFT_REFUSE_AT(source, position, "this '%c' closes nothing", bracket);
        lexer->brackets.count--;
    }
}

static void read_symbol(weft_lexer *lexer, weft_token *token)
{
    weft_source *source = lexer->source;
    const char *at = source->text + lexer->next;
    for (int symbol = 0; symbol < WEFT_LENGTH(symbols); symbol++) {
        const char *text = symbols[symbol];
        if (*at == *text && !strncmp(at, text, strlen(text))) {
            token->kind = WEFT_TOKEN_SYMBOL;
            token->text = text;
            track_bracket(lexer, lexer->next);
            lexer->next += (int)strlen(text);
            return;
        }
    }
    if (!strcmp(at, "\\\n"))
        WEFT_REFUSE_AT(source, lexer->next, "the program ends in the middle of a continued line");
    if (*at == '\\')
        WEFT_REFUSE_AT(source, lexer->next,
                       "a backslash must end its line; part statements with ';' or a line break");
    if (*at < ' ' || *at > '~')
        WEFT_REFUSE_AT(source, lexer->next, "unexpected control character 0x%02x", *at);
    WEFT_REFUSE_AT(source, lexer->next, "unexpected character '%c'", *at);
}

/* Skips spaces, comments, and the line breaks that do not end a statement. */
static void skip_blanks(weft_lexer *lexer)
{
    for (;;) {
        const char *at = lexer->source->text + lexer->next;
        if (*at == ' ' || *at == '\t' || *at == '\f' || (*at == '\n' && lexer->brackets.count))
            lexer->next++;
        else if (*at == '#')
            lexer->next += (int)strcspn(at, "\n");
        else if (at[0] == '\\' && at[1] == '\n' && at[2])
            lexer->next += 2;
        else
            return;
    }
}

/* Moves to the first token of the next line that has one, or to the end. */
static weft_indent measure_indent(weft_lexer *lexer)
{
    for (weft_indent indent = {0};; lexer->next++) {
        const char *at = lexer->source->text + lexer->next;
        if (*at == ' ' || *at == '\t') {
            indent.columns += *at == ' ' ? 1 : TAB_WIDTH - indent.columns % TAB_WIDTH;
            indent.characters++;
        } else if (*at == '#') {
            lexer->next += (int)strcspn(at, "\n") - 1;
        } else if (*at == '\n' || *at == '\f') {
            indent = (weft_indent){0};
        } else {
            return indent;
        }
    }
}

/* Starts a line. Returns whether it opens a block, and counts the blocks that it closes. */
static bool start_line(weft_lexer *lexer)
{
    weft_source *source = lexer->source;
    weft_indent indent = measure_indent(lexer);
    if (!lexer->indents.count)
        WEFT_PUSH(source->arena, lexer->indents, indent);
    if (source->text[lexer->next])
        lexer->is_within_line = true;
    else
        indent = lexer->indents.items[0];

    const weft_indent *open = &lexer->indents.items[lexer->indents.count - 1];
    bool opens = indent.columns > open->columns;
    for (; lexer->indents.count > 1 && indent.columns < open->columns; open--) {
        lexer->indents.count--;
        lexer->pending_dedents++;
    }
    if (!opens && indent.columns != open->columns)
        WEFT_REFUSE_AT(source, lexer->next, "this line's indentation matches no enclosing block");
    if (opens ? indent.characters <= open->characters : indent.characters != open->characters)
        WEFT_REFUSE_AT(source, lexer->next, "the indentation mixes tabs and spaces; use one kind");
    if (opens)
        WEFT_PUSH(source->arena, lexer->indents, indent);
    return opens;
}

/* The end of the text counts as the end of its last line. */
static weft_token mark(const weft_lexer *lexer, weft_token_kind kind)
{
    return (weft_token){.kind = kind, .position = lexer->next - !lexer->source->text[lexer->next]};
}

weft_token weft_lexer_next(weft_lexer *lexer)
{
    weft_source *source = lexer->source;
    if (!lexer->is_within_line && start_line(lexer))
        return mark(lexer, WEFT_TOKEN_INDENT);
    if (lexer->pending_dedents) {
        lexer->pending_dedents--;
        return mark(lexer, WEFT_TOKEN_DEDENT);
    }

    skip_blanks(lexer);
    const char *at = source->text + lexer->next;
    weft_token token = mark(lexer, WEFT_TOKEN_LITERAL);
    if (!*at && lexer->brackets.count) {
        int opening = lexer->brackets.items[lexer->brackets.count - 1];
        WEFT_REFUSE_AT(source, opening, "this '%c' is never closed", source->text[opening]);
    } else if (!*at) {
        token.kind = WEFT_TOKEN_END;
    } else if (*at == '\n') {
        token.kind = WEFT_TOKEN_NEWLINE;
        lexer->is_within_line = false;
        lexer->next++;
    } else if (weft_is_digit(at[0]) || (at[0] == '.' && weft_is_digit(at[1]))) {
        token.value = weft_read_number(source, &lexer->next);
    } else if (is_quote(*at)) {
        token.value = weft_read_string(source, &lexer->next, false);
    } else if (name_character(source, lexer->next)) {
        read_word(lexer, &token);
    } else {
        read_symbol(lexer, &token);
    }
    return token;
}
