/* Finding the items at file scope, the names that they define, and whether they are C++. */
#include "point/outline.h"

#include <stdlib.h>
#include <string.h>

enum { MARGIN = 6 }; /* END tokens on each side, so that looking around is safe */

static const char keywords[] =
    " alignas asm auto bool char class const constexpr decltype double enum extern float inline int"
    " long noexcept operator restrict return short signed sizeof static static_assert struct"
    " template typedef typename typeof union unsigned using void volatile ";

/* The file that holds the text from `from` on. */
typedef struct place {
    const char *from, *file;
} place;

typedef struct reader {
    weft_arena *arena;
    weft_outline outline;
    WEFT_LIST(place) places;
    int place;
    weft_map typedefs, tags;
} reader;

/* Whether the word is new to the map. */
static bool note(weft_arena *arena, weft_map *map, const weft_c_token *word)
{
    void **known = weft_map_at(arena, map, word->text, (size_t)word->length);
    bool is_new = !*known;
    *known = map;
    return is_new;
}

static void enter(reader *r, weft_map *map, const weft_c_token *name, weft_c_item *item)
{
    void **latest = weft_map_at(r->arena, map, name->text, (size_t)name->length);
    item->earlier = *latest;
    *latest = item;
}

static void read_macro(reader *r, weft_c_token token, weft_c_lexer *inside)
{
    weft_outline *o = &r->outline;
    WEFT_LIST(weft_c_token) tokens = {0};
    for (int k = 0; k < MARGIN; k++)
        WEFT_PUSH(r->arena, tokens, (weft_c_token){WEFT_C_END, .text = token.text});
    for (; token.length; token = weft_c_next(inside)) {
        if (token.kind == WEFT_C_WORD)
            note(r->arena, &o->words, &token);
        o->has_labels_in_macros |= weft_c_is_among(&token, " case default ");
        o->pastes_tokens |= !strncmp(token.text, "##", 2);
        WEFT_PUSH(r->arena, tokens, token);
    }
    for (int k = 0; k < MARGIN; k++)
        WEFT_PUSH(r->arena, tokens, (weft_c_token){WEFT_C_END, .text = token.text});
    const weft_c_token *name = tokens.items + MARGIN;
    const weft_c_token *open = name->text[name->length] == '(' ? name + 1 : NULL;
    weft_c_item *macro = WEFT_ALLOCATE(r->arena, weft_c_item, 1);
    *macro = (weft_c_item){name,
                           tokens.items + tokens.count - MARGIN - 1,
                           name,
                           open,
                           (open ? weft_c_closing(open) : name) + 1,
                           .file = r->places.items[r->places.count - 1].file};
    enter(r, &o->macros, name, macro);
    WEFT_PUSH(r->arena, o->definitions, macro);
    if (!macro->earlier)
        WEFT_PUSH(r->arena, o->macro_names, weft_c_spell(r->arena, name));
}

static void read_directive(reader *r, const weft_c_token *directive, weft_c_lexer *lexer)
{
    weft_c_lexer inside = weft_c_enter(directive);
    weft_c_token word = weft_c_next(&inside), token = weft_c_next(&inside);
    if (weft_c_is(&word, "line") && token.kind == WEFT_C_NUMBER) {
        lexer->line = (int)strtol(token.text, NULL, 10) - 1;
        token = weft_c_next(&inside);
        if (token.kind == WEFT_C_QUOTED)
            WEFT_PUSH(r->arena, r->places, (place){token.text, weft_c_spell(r->arena, &token)});
    }
    if (weft_c_is(&word, "define") && token.kind == WEFT_C_WORD)
        read_macro(r, token, &inside);
}

static void read_tokens(reader *r)
{
    weft_outline *o = &r->outline;
    weft_c_lexer lexer = {o->text, .line = 1};
    weft_c_token token = {WEFT_C_END, .text = o->text};
    for (int k = 0; k < MARGIN; k++)
        WEFT_PUSH(r->arena, o->tokens, token);
    while ((token = weft_c_next(&lexer)).kind != WEFT_C_END && token.kind != WEFT_C_OPEN_COMMENT) {
        if (token.kind == WEFT_C_DIRECTIVE)
            read_directive(r, &token, &lexer);
        else
            WEFT_PUSH(r->arena, o->tokens, token);
        if (token.kind == WEFT_C_WORD)
            note(r->arena, &o->words, &token);
    }
    for (int k = 0; k < MARGIN; k++)
        WEFT_PUSH(r->arena, o->tokens, (weft_c_token){WEFT_C_END, .text = lexer.at});
}

/* All brackets count alike, so that the two searches agree even where the brackets do not match. */
static int opens(const weft_c_token *t)
{
    return t->kind == WEFT_C_SIGN ? !!strchr("([{", *t->text) - !!strchr(")]}", *t->text) : 0;
}

const weft_c_token *weft_c_closing(const weft_c_token *open)
{
    const weft_c_token *t = open;
    for (int depth = 1; depth && t[1].kind != WEFT_C_END;)
        depth += opens(++t);
    return t;
}

const weft_c_token *weft_c_enclosing(const weft_c_token *t)
{
    for (int depth = 1; depth && t->kind != WEFT_C_END;)
        depth -= opens(--t);
    return t;
}

const char *weft_c_file(weft_arena *arena, const weft_c_item *item)
{
    return weft_format(arena, "%.*s", (int)strlen(item->file) - 2, item->file + 1);
}

/* Names that start with an underscore are the compiler's. */
static bool is_name(const reader *r, const weft_c_token *t)
{
    return t->kind == WEFT_C_WORD && strncmp(t->text, "__", 2) != 0 &&
           !weft_c_is_among(t, " _Alignas _Static_assert _Pragma _Bool _Complex ") &&
           !weft_c_is_among(t, keywords) && !weft_c_find(&r->outline.macros, t) &&
           !weft_c_is(t - 1, ":");
}

static void define(reader *r, const weft_c_token *name)
{
    if (is_name(r, name) && note(r->arena, &r->outline.named, name))
        WEFT_PUSH(r->arena, r->outline.names, weft_c_spell(r->arena, name));
}

static void declare(reader *r, weft_c_item *item, const weft_c_token *name)
{
    define(r, name);
    if (!item->name && is_name(r, name))
        item->name = name;
    if (weft_c_is(item->first, "typedef"))
        note(r->arena, &r->typedefs, name);
}

static void read_parentheses(reader *r, weft_c_item *item, const weft_c_token *open)
{
    const weft_c_token *before = open - 1;
    if (item->parameters || item->equals)
        return;
    if (weft_c_is(open + 1, "*")) {
        declare(r, item, open + 2);
    } else if (weft_c_is(before, "CEED_QFUNCTION")) {
        item->name = open + 1;
    } else if (is_name(r, before) || weft_c_is(before, ")")) {
        item->name = is_name(r, before) ? before : item->name;
        item->parameters = open;
    }
}

/* The braces of a struct, a union or an enum. */
static void read_members(reader *r, const weft_c_token *open, const weft_c_token *close)
{
    if (is_name(r, open - 1)) {
        define(r, open - 1);
        note(r->arena, &r->tags, open - 1);
    }
    if (!weft_c_is(open - 1, "enum") && !weft_c_is(open - 2, "enum"))
        return;
    for (const weft_c_token *t = open + 1; t < close; t++)
        if (weft_c_is_among(t - 1, " { , ") && weft_c_is_among(t + 1, " , = } "))
            define(r, t);
}

static void read_item(reader *r, weft_c_item *item)
{
    bool is_in_value = false;
    const weft_c_token *t = item->first;
    for (; t[1].kind != WEFT_C_END && !weft_c_is(t, ";"); t++) {
        if (weft_c_is(t, "template") && weft_c_is(t + 1, "<"))
            while (t[2].kind != WEFT_C_END && !weft_c_is(t, ">"))
                t++;
        if (!is_in_value && !item->parameters && weft_c_is_among(t + 1, " [ = ; , "))
            declare(r, item, t);
        if (weft_c_is_among(t, " = , "))
            is_in_value = *t->text == '=' && !weft_c_is(t - 1, "operator");
        item->equals = is_in_value && !item->equals ? t : item->equals;
        if (!weft_c_is_among(t, " ( [ { "))
            continue;
        const weft_c_token *open = t;
        t = weft_c_closing(open);
        if (*open->text == '(')
            read_parentheses(r, item, open);
        if (*open->text == '{' && !is_in_value && (item->parameters || weft_c_is(open - 1, ")")))
            item->body = open;
        else if (*open->text == '{' && !is_in_value)
            read_members(r, open, t);
        if (item->body || t[1].kind == WEFT_C_END)
            break;
    }
    item->last = t;
}

/* Past `extern "C" {`, `namespace name {` and their ends, whose contents are at file scope. */
static const weft_c_token *skip_wrappers(const weft_c_token *t)
{
    for (;;) {
        bool opens =
            weft_c_is(t, "namespace") ||
            (weft_c_is(t, "extern") && t[1].kind == WEFT_C_QUOTED && weft_c_is(t + 2, "{"));
        if (!opens && !weft_c_is_among(t, " } ; "))
            return t;
        while (t[1].kind != WEFT_C_END && !weft_c_is_among(t, " { } ; "))
            t++;
        t++;
    }
}

static void read_items(reader *r)
{
    weft_outline *o = &r->outline;
    for (const weft_c_token *t = o->tokens.items + MARGIN;
         (t = skip_wrappers(t))->kind != WEFT_C_END;) {
        while (r->place + 1 < r->places.count && r->places.items[r->place + 1].from < t->text)
            r->place++;
        weft_c_item item = {t, .file = r->places.items[r->place].file};
        read_item(r, &item);
        WEFT_PUSH(r->arena, o->items, item);
        t = item.last + 1;
    }
    WEFT_EACH (item, o->items) {
        if (item->body && item->name) {
            define(r, item->name);
            enter(r, &o->functions, item->name, item);
        } else if (item->name && weft_c_is_among(item->first, " typedef using ")) {
            enter(r, &o->types, item->name, item);
        } else if (weft_c_is_among(item->first, " struct union enum ") &&
                   weft_c_is(item->first + 2, "{")) {
            weft_c_item tag = {item->first, item->last, .name = item->first + 1};
            enter(r, &o->types, tag.name, WEFT_DUPLICATE(r->arena, weft_c_item, &tag, 1));
        }
    }
}

static bool is_bare_tag(const reader *r, const weft_c_token *t)
{
    return weft_c_find(&r->tags, t) && !weft_c_find(&r->typedefs, t) &&
           !weft_c_is_among(t - 1, " struct union enum . > ") &&
           (t[1].kind == WEFT_C_WORD || weft_c_is_among(t + 1, " * & ")) &&
           !weft_c_is_among(t - 1, " = + - * / ");
}

/* Whether only C++ could have these tokens. */
static bool shows_cxx(const weft_c_token *t)
{
    bool is_declared = t[1].kind == WEFT_C_WORD && weft_c_is_among(t + 2, " { = ; ");
    return weft_c_is_among(t, " constexpr static_cast reinterpret_cast nullptr typename ") ||
           (weft_c_is(t, "template") && weft_c_is(t + 1, "<")) ||
           (weft_c_is_among(t, " namespace class using auto ") && is_declared) ||
           (!strncmp(t[1].text, "::", 2) && t[3].kind == WEFT_C_WORD) ||
           (weft_c_is_among(t, " CeedScalar CeedInt double float int ") && weft_c_is(t + 1, "&"));
}

weft_outline weft_outline_of(weft_arena *arena, const char *text)
{
    reader r = {arena, .outline = {.text = text}};
    WEFT_PUSH(arena, r.places, (place){text, "\"<generated>\""});
    read_tokens(&r);
    read_items(&r);
    for (const weft_c_token *t = r.outline.tokens.items + MARGIN; t->kind != WEFT_C_END; t++) {
        r.outline.is_cxx |= t->kind == WEFT_C_WORD && shows_cxx(t);
        if (t->kind == WEFT_C_WORD && is_bare_tag(&r, t))
            note(arena, &r.outline.bare_tags, t);
    }
    return r.outline;
}

const weft_c_token *weft_c_parameter(const weft_c_item *function, int number, int *count)
{
    const weft_c_token *open = function->parameters, *close = weft_c_closing(open), *name = NULL;
    *count = close > open + 1 + weft_c_is(open + 1, "void");
    for (const weft_c_token *t = open + 1; t < close; t++) {
        if (weft_c_is(t, "(") && weft_c_is_among(t + 1, " * & ") && !weft_c_is(t - 1, ")"))
            continue;
        if (weft_c_is_among(t, " ( [ "))
            t = weft_c_closing(t);
        *count += weft_c_is(t, ",");
        name = *count == number + 1 && t->kind == WEFT_C_WORD ? t : name;
    }
    return name;
}

bool weft_c_takes_context(const weft_c_item *function)
{
    const weft_c_token *t = function->parameters;
    while (t && t[1].kind != WEFT_C_END && !weft_c_is_among(t, " void , "))
        t++;
    return t && t < weft_c_closing(function->parameters) && weft_c_is(t, "void") &&
           weft_c_is(t + 1, "*");
}
