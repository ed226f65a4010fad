/* Moving a function's static tables out of it, under names of their own. */
#include "point/hoist.h"

#include "point/addresses.h"
#include "point/changes.h"
#include "point/names.h"

typedef struct rewriter {
    weft_arena *arena;
    const weft_outline *outline;
    weft_c_changes changes;
} rewriter;

/* Whether a declaration needs nothing that its function has before it, but for other tables. */
static bool can_move(const rewriter *r, const weft_c_item *function, const weft_c_token *first,
                     const weft_c_token *last)
{
    for (const weft_c_token *t = first; t < last; t++) {
        if (t->kind != WEFT_C_WORD || weft_c_is_member(t) ||
            weft_map_find(&r->changes.map, t->text) || weft_c_find(&r->outline->macros, t) ||
            weft_c_find(&r->outline->named, t) ||
            (t < weft_c_first(first, last, " = ") && weft_c_is_among(t + 1, " [ = ")))
            continue;
        for (const weft_c_token *other = function->parameters; other < first; other++)
            if (weft_c_same(other, t) && weft_c_is_among(other + 1, " = , ; [ { } "))
                return false;
    }
    for (const weft_c_token *name = first; (name = weft_c_next_variable(name));)
        if (weft_c_is_in_macro(r->arena, r->outline, function, name))
            return false;
    return !weft_c_hold_directive(function->first, first);
}

static void hoist(rewriter *r, weft_text *moved, const weft_c_token *first,
                  const weft_c_token *last)
{
    const weft_c_token *end = weft_c_closing(weft_c_enclosing(first));
    const char *prefix = weft_format(r->arena, "weft_%td_", first - r->outline->tokens.items);
    for (const weft_c_token *name = first; (name = weft_c_next_variable(name));)
        for (const weft_c_token *t = name; t; t = weft_c_next_use(r->outline, name, t, end))
            weft_c_surround(&r->changes, t, prefix, "");
    for (const weft_c_token *t = first; t <= last; t++) {
        const char *changed = weft_map_find(&r->changes.map, t->text);
        if (changed)
            weft_text_print(moved, " %s", changed);
        else
            weft_c_add_tokens(moved, t, t);
    }
    weft_c_erase(&r->changes, first, last - 1);
}

/* A table that can neither move nor be automatic stays static, for its compiler to refuse. */
static void hoist_tables(rewriter *r, const weft_c_item *function)
{
    weft_text moved = {.arena = r->arena};
    for (const weft_c_token *t = function->body;
         (t = weft_c_first(t + 1, function->last, " static "));) {
        const weft_c_token *first = t - weft_c_is(t - 1, "const"), *last = weft_c_semicolon(t);
        if (!weft_c_first(t, last, " = "))
            continue;
        bool has_address = weft_c_is_table(r->outline, first, last);
        if (has_address && can_move(r, function, first, last))
            hoist(r, &moved, first, last);
        else if (!has_address || !weft_c_may_return_address(r->outline, function))
            weft_c_erase(&r->changes, t, t);
    }
    if (moved.length)
        weft_c_surround(&r->changes, function->first, weft_format(r->arena, "%s ", moved.bytes),
                        "");
}

const char *weft_hoisted_text(weft_arena *arena, const weft_outline *outline)
{
    rewriter r = {arena, outline, .changes = {.arena = arena}};
    WEFT_EACH (item, outline->items)
        if (item->body && item->parameters)
            hoist_tables(&r, item);
    return weft_c_rewrite(arena, outline->text, &r.changes.map);
}
