/* Following names through macros, calls and scopes. */
#include "point/names.h"

#include <string.h>

/* Whether a function has a variable with that name, and no other use for it. */
static bool is_own(const weft_outline *o, const weft_c_item *item, const weft_c_token *name)
{
    return item->parameters && name > item->parameters && !weft_c_is(name + 1, "(") &&
           !weft_c_next_use(o, name, item->parameters, item->last);
}

weft_c_items weft_c_reach(weft_arena *arena, const weft_outline *outline, const weft_c_item *item,
                          const weft_map *through)
{
    weft_c_items items = {0};
    weft_map seen = {0};
    WEFT_PUSH(arena, items, item);
    weft_map_put(arena, &seen, item, item);
    for (int k = 0; k < items.count; k++) {
        for (const weft_c_token *t = items.items[k]->first; t <= items.items[k]->last; t++) {
            const weft_c_item *other = weft_c_find(&outline->macros, t);
            if (!other && (other = weft_c_find(through, t)) && other->body &&
                is_own(outline, items.items[k], t))
                continue;
            for (; other && !weft_c_is_member(t); other = other->earlier) {
                if (!weft_map_find(&seen, other))
                    WEFT_PUSH(arena, items, other);
                weft_map_put(arena, &seen, other, other);
            }
        }
    }
    return items;
}

bool weft_c_is_member(const weft_c_token *name)
{
    return weft_c_is(name - 1, ".") || weft_c_starts(name - 2, "->");
}

int weft_c_rank(const weft_outline *outline, const weft_c_token *name)
{
    int rank = 0;
    for (const weft_c_token *t = name + 1; weft_c_is(t, "["); t = weft_c_closing(t) + 1)
        rank++;
    for (name--; weft_c_is_among(name, " * const "); name--)
        rank += weft_c_is(name, "*");
    const weft_c_item *type = weft_c_find(&outline->types, name);
    return rank + (type && type->name < name ? weft_c_rank(outline, type->name) : 0);
}

/* The next of the signs that is outside any brackets, or else the last token. */
static const weft_c_token *skip_to(const weft_c_token *t, const char *signs)
{
    for (; t[1].kind != WEFT_C_END && !weft_c_is_among(t, signs); t++)
        if (weft_c_is_among(t, " ( [ { ") && (t = weft_c_closing(t))[1].kind == WEFT_C_END)
            break;
    return t;
}

const weft_c_token *weft_c_semicolon(const weft_c_token *t)
{
    return skip_to(t, " ; ");
}

const weft_c_token *weft_c_next_variable(const weft_c_token *t)
{
    if (weft_c_is_among(t + 1, " [ = , ; "))
        t = skip_to(t, " , ; ");
    for (; t->kind != WEFT_C_END && !weft_c_is(t, ";"); t++) {
        if (t->kind == WEFT_C_WORD && weft_c_is_among(t + 1, " [ = , ; "))
            return t;
        t = weft_c_is_among(t, " ( { ") ? weft_c_closing(t) : t;
    }
    return NULL;
}

static bool starts_declaration(const weft_outline *o, const weft_c_token *t)
{
    bool is_being_defined = t[-1].kind == WEFT_C_END && weft_c_find(&o->macros, t);
    return t->kind == WEFT_C_WORD && !is_being_defined &&
           !weft_c_is_among(t, " case do else goto return sizeof ") &&
           (t[1].kind == WEFT_C_WORD || weft_c_find(&o->types, t) ||
            weft_c_is_among(t, " auto char const double float int long short unsigned void ") ||
            (t->length > 2 && !strncmp(t->text + t->length - 2, "_t", 2)));
}

static bool is_declared(const weft_outline *o, const weft_c_token *name)
{
    const weft_c_token *t = name - 1;
    while (weft_c_is_among(t, " * & ") || (weft_c_is(t, "(") && weft_c_is(t + 1, "*")))
        t--;
    if (!weft_c_is(t, ","))
        return starts_declaration(o, t);
    for (; t->kind != WEFT_C_END && !weft_c_is_among(t, " ; ( [ { "); t--) {
        if (weft_c_is(t, "}") && !weft_c_is(t + 1, ","))
            break;
        t = weft_c_is_among(t, " ) ] } ") ? weft_c_enclosing(t) : t;
    }
    return starts_declaration(o, t + 1);
}

const weft_c_token *weft_c_next_use(const weft_outline *outline, const weft_c_token *name,
                                    const weft_c_token *t, const weft_c_token *last)
{
    while (++t <= last) {
        if (!weft_c_same(t, name) || weft_c_is_member(t))
            continue;
        if (!is_declared(outline, t))
            return t;
        const weft_c_token *scope = weft_c_enclosing(t);
        while (weft_c_is(scope, "(") && weft_c_is(scope + 1, "*"))
            scope = weft_c_enclosing(scope);
        if (scope->kind == WEFT_C_END)
            return NULL;
        t = weft_c_closing(scope);
        if (weft_c_is(scope, "(")) /* a function's parameters, or a loop's head */
            t = weft_c_is(t + 1, "{") ? weft_c_closing(t + 1) : weft_c_semicolon(t);
    }
    return NULL;
}

const weft_c_token *weft_c_next_in_macro(const weft_outline *outline, const weft_c_token *name,
                                         const weft_c_item *macro, const weft_c_token *t)
{
    for (const weft_c_token *own = macro->name; own < macro->body; own++)
        if (weft_c_same(own, name))
            return NULL;
    return weft_c_next_use(outline, name, t, macro->last);
}

bool weft_c_is_in_macro(weft_arena *arena, const weft_outline *outline, const weft_c_item *function,
                        const weft_c_token *name)
{
    weft_c_items items = weft_c_reach(arena, outline, function, &(weft_map){0});
    for (int k = 1; k < items.count; k++)
        if (weft_c_next_in_macro(outline, name, items.items[k], items.items[k]->body - 1))
            return true;
    return false;
}
