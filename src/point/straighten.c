/* gcc vectorises a loop only once its inner loops are unrolled and its branches are selections. It
 * must be told to unroll a triangular nest, and it makes no selections of a switch. */
#include "point/straighten.h"

#include <string.h>

#include "point/edit.h"

typedef struct straightener {
    weft_edit edit;
    const weft_outline *outline;
    weft_map ends; /* from the first token of a case's label to its colon */
} straightener;

/* Whether the variable of the loop at `t` bounds one that follows, before it is set again. */
static bool bounds_another(const weft_c_token *t, const weft_c_token *last)
{
    const weft_c_token *close = weft_c_closing(t + 1), *equals = weft_c_first(t, close, " = ");
    for (t = close; equals && (t = weft_c_first(t, last, " for "));) {
        for (close = weft_c_closing(++t); t < close; t++)
            if (weft_c_same(t, equals - 1))
                return !weft_c_is(t + 1, "=");
    }
    return false;
}

/* Whether a pragma, bare or in a macro, says already how to unroll the loop at `t`. */
static bool has_unrolling(const straightener *s, const weft_c_token *t)
{
    const weft_c_token *before = t - 1;
    before = weft_c_is(before, ")") ? weft_c_enclosing(before) - 1 : before;
    const weft_c_item *macro = weft_c_find(&s->outline->macros, before);
    if (macro &&
        memmem(macro->name->text, (size_t)(macro->last[1].text - macro->name->text), "unroll", 6))
        return true;
    const char *from = macro || weft_c_is(before, "_Pragma") ? before->text : t[-1].text;
    return memmem(from, (size_t)(t->text - from), "GCC unroll", 10);
}

static const char *name_after(const straightener *s, const weft_c_token *t)
{
    return weft_format(s->edit.text.arena, "weft_case_%td", t - s->outline->tokens.items);
}

/* The next `case` or `default` of a switch's own, or NULL. */
static const weft_c_token *next_label(const weft_c_token *t, const weft_c_token *close)
{
    while ((t = weft_c_first(t, close, " case default switch ")) && weft_c_is(t, "switch"))
        t = weft_c_closing(weft_c_closing(t + 1) + 1);
    return t;
}

/* A label's colon, or NULL if it has a range or a condition, or is not a label. */
static const weft_c_token *end_of_label(const weft_c_token *t, const weft_c_token *close)
{
    while ((t = weft_c_first(t, close, " : . ? ; ")) && t->text[0] == ':' && t->text[1] == ':')
        t += 2;
    return t && *t->text == ':' ? t : NULL;
}

/* Every label must be in sight, and certain to be compiled. */
static bool is_plain_switch(const straightener *s, const weft_c_token *t)
{
    const weft_c_token *open = weft_c_closing(t + 1) + 1, *close = weft_c_closing(open);
    if (s->outline->has_labels_in_macros || !weft_c_is(open, "{") ||
        weft_c_first(t, open, " ; = ") || weft_c_hold_directive(t, close))
        return false;
    for (t = open; (t = weft_c_first(t + 1, close, " switch "));)
        if (!weft_c_is(weft_c_closing(t + 1) + 1, "{"))
            return false;
    for (t = open; (t = next_label(t + 1, close));)
        if (!end_of_label(t, close))
            return false;
    return true;
}

/* The jumps that take the place of the opening brace. */
static const char *dispatch(straightener *s, const char *value, const weft_c_token *open)
{
    weft_text text = {.arena = s->edit.text.arena};
    const weft_c_token *close = weft_c_closing(open);
    const char *otherwise = "break";
    for (const weft_c_token *t = open; (t = next_label(t + 1, close));) {
        const weft_c_token *end = end_of_label(t, close);
        weft_map_put(text.arena, &s->ends, t, end);
        if (weft_c_is(t, "default")) {
            otherwise = weft_format(text.arena, "goto %s", name_after(s, t));
            continue;
        }
        weft_text_print(&text, "; if (%s == (", value);
        weft_c_add_tokens(&text, t + 1, end - 1);
        weft_text_print(&text, ")) goto %s", name_after(s, t));
    }
    weft_text_print(&text, "; %s;", otherwise);
    return text.bytes;
}

/* A switch with one way remains, for each `break` to leave. */
static const weft_c_token *rewrite_switch(straightener *s, const weft_c_token *t)
{
    const char *value = name_after(s, t);
    const weft_c_token *open = weft_c_closing(t + 1) + 1;
    weft_edit_replace(
        &s->edit, t,
        weft_format(s->edit.text.arena, "switch (0) { default:; WEFT_SWITCHED(%s)", value));
    weft_edit_replace(&s->edit, open, dispatch(s, value, open));
    return open;
}

static void rewrite_body(straightener *s, const weft_c_item *function)
{
    for (const weft_c_token *t = function->body; t < function->last; t++) {
        const weft_c_token *end = weft_map_find(&s->ends, t);
        if (end) {
            weft_edit_replace(&s->edit, t, name_after(s, t));
            while (++t < end)
                weft_edit_replace(&s->edit, t, "");
            weft_edit_replace(&s->edit, end, ":;");
        } else if (weft_c_is(t, "for") && bounds_another(t, function->last) &&
                   !has_unrolling(s, t)) {
            weft_edit_insert(&s->edit, t->text, " WEFT_TRIANGLE ");
        } else if (weft_c_is(t, "switch") && is_plain_switch(s, t)) {
            t = rewrite_switch(s, t);
        }
    }
}

const char *weft_straightened_text(weft_arena *arena, const weft_outline *outline)
{
    straightener s = {{{.arena = arena}, outline->text}, .outline = outline};
    /* C++ allows no jumps in a function that it may evaluate when compiling. */
    WEFT_EACH (item, outline->items)
        if (item->body && !weft_c_first(item->first, item->body, " constexpr "))
            rewrite_body(&s, item);
    return weft_edit_finish(&s.edit);
}
