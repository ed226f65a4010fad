/* Edits to integers, parameters and bodies, each of which keeps the meaning that C gives them. */
#include "point/portable.h"

#include <strings.h>

#include "point/edit.h"

typedef struct rewriter {
    weft_edit edit;
    const weft_outline *outline;
} rewriter;

/* ---- Integers */

static void narrow(weft_arena *arena, weft_map *changes, const weft_c_token *t)
{
    const weft_c_token *before = t - 1;
    while (weft_c_is(t, "long") && weft_c_is_among(before, " const int signed unsigned "))
        before--;
    if (weft_c_is(t, "long") && weft_c_is(before, "long"))
        weft_map_put(arena, changes, t->text, "");
    if (t->kind != WEFT_C_NUMBER && !weft_c_is_among(t, " LL ULL LLU ll ull llu "))
        return;
    if (t->kind == WEFT_C_WORD && !weft_c_starts(t - 2, "##"))
        return;
    for (int k = 0; k + 1 < t->length; k++)
        if (!strncasecmp(t->text + k, "ll", 2))
            weft_map_put(
                arena, changes, t->text,
                weft_format(arena, "%.*s%.*s", k, t->text, t->length - k - 1, t->text + k + 1));
}

const char *weft_narrowed_text(weft_arena *arena, const weft_outline *outline)
{
    weft_map changes = {0};
    WEFT_EACH (t, outline->tokens)
        if (t->kind != WEFT_C_END)
            narrow(arena, &changes, t);
    WEFT_EACH (macro, outline->definitions)
        for (const weft_c_token *t = (*macro)->body; t <= (*macro)->last; t++)
            narrow(arena, &changes, t);
    return weft_c_rewrite(arena, outline->text, &changes);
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
    for (const weft_c_token *t = item->parameters; t < close; t++) {
        if (!weft_c_is(t, "[") || t[-1].kind != WEFT_C_WORD)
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
    for (const weft_c_token *t = item->body; t < item->last; t++) {
        if (starts_literal(t))
            weft_edit_insert(&r->edit, t->text, " WEFT_LITERAL");
        else if (weft_c_same(points, t) && bounds_pointer(t))
            weft_edit_replace(&r->edit, t, "1");
        else if (weft_c_same(context, t) && is_converted(r, t))
            weft_edit_replace(
                &r->edit, t, weft_format(r->edit.text.arena, "WEFT_ANY(%.*s)", t->length, t->text));
    }
}

const char *weft_portable_text(weft_arena *arena, const weft_outline *outline)
{
    rewriter r = {{{.arena = arena}, outline->text}, .outline = outline};
    WEFT_EACH (item, outline->items) {
        if (item->parameters && !outline->is_cxx)
            rewrite_parameters(&r, item);
        if (item->parameters && item->body && !outline->is_cxx)
            rewrite_body(&r, item);
        if (weft_c_is_among(item->first, " struct union enum ") && !item->body &&
            weft_c_find(&outline->bare_tags, item->first + 1) && weft_c_is(item->first + 2, "{"))
            weft_edit_insert(&r.edit, item->last->text + 1,
                             weft_format(arena, " WEFT_TAG(%s, %s);",
                                         weft_c_spell(arena, item->first),
                                         weft_c_spell(arena, item->first + 1)));
    }
    return weft_edit_finish(&r.edit);
}
