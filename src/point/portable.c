/* Edits to variables, parameters and bodies, each of which keeps the meaning that C gives them. */
#include "point/portable.h"

#include "point/edit.h"

typedef struct rewriter {
    weft_edit edit;
    const weft_outline *outline;
    weft_map tables; /* the names of the file's constant arrays and structs so far */
    weft_strings *macros;
} rewriter;

/* A `long long` has 128 bits in OpenCL C. */
static void rewrite_word(rewriter *r, const weft_c_token *t)
{
    if (weft_c_is(t, "long") && weft_c_is(t - 1, "long"))
        weft_edit_replace(&r->edit, t, "WEFT_LONG");
}

/* ---- Variables at file scope, which OpenCL keeps in an address space that a helper's pointer
 * cannot reach. So each function that uses a table declares a private one, by a macro. */

static void define_table(rewriter *r, const weft_c_item *item)
{
    weft_arena *arena = r->edit.text.arena;
    const char *macro = weft_format(arena, "WEFT_TABLE_%s", weft_c_spell(arena, item->name));
    WEFT_PUSH(arena, *r->macros, macro);
    for (const weft_c_token *t = item->name; t < item->last; t++) {
        if (weft_c_is(t, "{"))
            t = weft_c_closing(t);
        if (t->kind == WEFT_C_WORD && weft_c_is_among(t + 1, " [ = "))
            *weft_map_at(arena, &r->tables, t->text, (size_t)t->length) = (void *)macro;
    }
    weft_edit_insert(&r->edit, item->last->text + 1, "");
    weft_text_print(&r->edit.text, "\n#if PACKET_OPENCL\n#undef %s\n#define %s ", macro, macro);
    weft_c_add_tokens(&r->edit.text, item->first + weft_c_is(item->first, "static"), item->last);
    weft_text_print(&r->edit.text, "\n#endif\n#line %d\n", item->last->line);
}

static void rewrite_variable(rewriter *r, const weft_c_item *item)
{
    bool has_strings = false;
    for (const weft_c_token *t = item->equals; t < item->last; t++)
        has_strings |= *t->text == '"';
    if (has_strings) { /* which are for the host's messages */
        weft_edit_insert(&r->edit, item->first->text, "WEFT_STRINGS((");
        weft_edit_insert(&r->edit, item->last->text + 1, "))");
        return;
    }
    weft_edit_insert(&r->edit, item->first->text, "WEFT_CONSTANT ");
    for (const weft_c_token *t = item->first; t < item->last; t++)
        rewrite_word(r, t);
    if (item->name && weft_c_first(item->equals, item->last, " { ") &&
        !weft_c_hold_directive(item->first, item->last))
        define_table(r, item);
}

static void declare_tables(rewriter *r, const weft_c_item *item)
{
    weft_map seen = {0};
    for (const weft_c_token *t = item->parameters; t < item->last; t++) {
        const char *macro = weft_c_find(&r->tables, t);
        if (!macro || weft_map_find(&seen, macro))
            continue;
        weft_map_put(r->edit.text.arena, &seen, macro, macro);
        if (t > item->body)
            weft_text_print(&r->edit.text, "%s ", macro);
    }
}

/* ---- Functions */

/* Whether the token is a bound in `(*name)[a][b]` or `(*)[a][b]`. */
static bool bounds_pointer(const weft_c_token *t)
{
    if (!weft_c_is(t - 1, "[") || !weft_c_is(t + 1, "]"))
        return false;
    for (t -= 2; weft_c_is(t, "]") && weft_c_is(t - 2, "["); t -= 3)
        continue;
    return weft_c_is(t, ")") && (weft_c_is(t - 1, "*") || weft_c_is(t - 2, "*"));
}

/* Whether a compound literal starts here, that C++ can have as a temporary: not an array that a
 * pointer is to keep. */
static bool starts_literal(const weft_c_token *t)
{
    if (!weft_c_is(t, "(") || weft_c_is_among(t - 1, " ) ] ") ||
        (t[-1].kind == WEFT_C_WORD && !weft_c_is(t - 1, "return")))
        return false;
    const weft_c_token *close = weft_c_closing(t);
    return weft_c_is(close + 1, "{") && !(weft_c_is(close - 1, "]") && weft_c_is(t - 1, "="));
}

/* Whether a pointer to void is assigned or passed on as it stands, which in C converts it. */
static bool is_converted(const rewriter *r, const weft_c_token *t)
{
    if (weft_c_is(t - 1, "="))
        return !weft_c_is_among(t - 2, " = ! ") && weft_c_is_among(t + 1, " ; , ");
    bool is_first = weft_c_is(t - 1, "(") && weft_c_find(&r->outline->functions, t - 2);
    return (is_first || weft_c_is(t - 1, ",")) && weft_c_is_among(t + 1, " , ) ");
}

/* The first bound of an array parameter means nothing, and only C lets it vary. */
static void rewrite_parameters(rewriter *r, const weft_c_item *item)
{
    const weft_c_token *close = weft_c_closing(item->parameters);
    for (const weft_c_token *t = item->first; t < close; t++) {
        rewrite_word(r, t);
        if (t < item->parameters || !weft_c_is(t, "[") || t[-1].kind != WEFT_C_WORD)
            continue;
        for (const weft_c_token *end = weft_c_closing(t++); t < end; t++)
            weft_edit_replace(&r->edit, t, "");
    }
}

static void rewrite_body(rewriter *r, const weft_c_item *item)
{
    int count;
    const weft_c_token *context = NULL, *points = NULL;
    if (weft_c_takes_context(item)) {
        context = weft_c_parameter(item, 0, &count);
        points = count >= 4 ? weft_c_parameter(item, 1, &count) : NULL;
    }
    weft_edit_insert(&r->edit, item->body->text + 1, "");
    declare_tables(r, item);
    weft_text_add(&r->edit.text, "{");
    for (const weft_c_token *t = item->body; t < item->last; t++) {
        rewrite_word(r, t);
        if (weft_c_is(t, "static") && (weft_c_is(t + 1, "const") || weft_c_is(t - 1, "const")))
            weft_edit_replace(&r->edit, t, "WEFT_STATIC");
        else if (starts_literal(t))
            weft_edit_insert(&r->edit, t->text, " WEFT_LITERAL");
        else if (weft_c_same(points, t) && bounds_pointer(t))
            weft_edit_replace(&r->edit, t, "1");
        else if (weft_c_same(context, t) && is_converted(r, t))
            weft_edit_replace(
                &r->edit, t, weft_format(r->edit.text.arena, "WEFT_ANY(%.*s)", t->length, t->text));
    }
    weft_edit_insert(&r->edit, item->last->text, "}");
}

const char *weft_portable_text(weft_arena *arena, const weft_outline *outline, weft_strings *macros)
{
    rewriter r = {{{.arena = arena}, outline->text}, outline, .macros = macros};
    int first = macros->count;
    WEFT_EACH (item, outline->items) {
        if (item->parameters && !outline->is_cxx)
            rewrite_parameters(&r, item);
        if (item->parameters && item->body && !outline->is_cxx)
            rewrite_body(&r, item);
        else if (item->equals && !item->parameters &&
                 weft_c_first(item->first, item->equals, " const "))
            rewrite_variable(&r, item);
        else if (!item->parameters)
            for (const weft_c_token *t = item->first; t < item->last; t++)
                rewrite_word(&r, t);
        if (weft_c_is_among(item->first, " struct union enum ") && !item->body &&
            weft_c_find(&outline->bare_tags, item->first + 1) && weft_c_is(item->first + 2, "{"))
            weft_edit_insert(&r.edit, item->last->text + 1,
                             weft_format(arena, " WEFT_TAG(%s, %s)",
                                         weft_c_spell(arena, item->first),
                                         weft_c_spell(arena, item->first + 1)));
    }
    weft_text whole = {.arena = arena};
    for (int k = first; k < macros->count; k++)
        weft_text_print(&whole, "#define %s\n", macros->items[k]);
    weft_text_add(&whole, weft_edit_finish(&r.edit));
    return weft_text_string(&whole);
}
