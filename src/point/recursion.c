/* Finding a cycle of calls that needs a stack. */
#include "point/recursion.h"

#include "point/names.h"
#include "point/signature.h"

static bool is_in_loop(const weft_c_item *caller, const weft_c_token *name)
{
    for (const weft_c_token *t = caller->body; (t = weft_c_first(t + 1, name, " do for while "));) {
        const weft_c_token *body = weft_c_is(t, "do") ? t + 1 : weft_c_closing(t + 1) + 1;
        if (name < (weft_c_is(body, "{") ? weft_c_closing(body) : weft_c_semicolon(body)))
            return true;
    }
    return false;
}

/* Whether nothing follows the call but, at most, one sum or product of integers. */
static bool is_tail_call(const weft_outline *o, const weft_c_item *caller, const weft_c_token *name)
{
    const weft_c_token *before = name - 1, *after = weft_c_closing(name + 1) + 1;
    int type = weft_c_type(o, caller->first, caller->name);
    if (type != WEFT_UNTYPED && !weft_type_is((weft_type)type, WEFT_KIND_FLOAT)) {
        if (weft_c_is_among(before, " + * "))
            before = weft_c_is(before - 1, ")") ? weft_c_enclosing(before - 1) - 1 : before - 2;
        else if (weft_c_is_among(after, " + * "))
            after += 2;
    }
    const weft_c_token *start = before;
    while (start > caller->body && !weft_c_is_among(start, " return ; { } "))
        start--;
    if (weft_c_is(start, "return"))
        return weft_c_is_among(before, " return ? : ") && weft_c_is_among(after, " ; : ") &&
               weft_c_is(weft_c_enclosing(name), "{");
    if (!weft_c_is(after, ";") || !weft_c_is_among(before, " ; { } ) else ") ||
        is_in_loop(caller, name))
        return false;
    while (++after < caller->last && weft_c_is(after, "}"))
        continue;
    return weft_c_is_among(after, " } return else ");
}

static bool leads_to(weft_arena *arena, const weft_outline *o, const weft_c_item *from,
                     const weft_c_item *to)
{
    weft_c_items items = weft_c_reach(arena, o, from, &o->functions);
    WEFT_EACH (item, items)
        for (const weft_c_token *t = (*item)->body; t < (*item)->last; t++)
            if (weft_c_same(t, to->name) && weft_c_is(t + 1, "(") && !weft_c_is_member(t))
                return true;
    return false;
}

const weft_c_item *weft_find_recursion(weft_arena *arena, const weft_outline *outline,
                                       const weft_c_item *function)
{
    weft_c_items items = weft_c_reach(arena, outline, function, &outline->functions);
    WEFT_EACH (item, items) {
        const weft_c_item *caller = *item;
        if (weft_c_find(&outline->macros, caller->name) ||
            !leads_to(arena, outline, caller, caller))
            continue;
        for (const weft_c_token *t = caller->body; t < caller->last; t++) {
            const weft_c_item *callee = weft_c_find(&outline->macros, t);
            callee = callee ? callee : weft_c_find(&outline->functions, t);
            if (callee && weft_c_is(t + 1, "(") && !is_tail_call(outline, caller, t) &&
                leads_to(arena, outline, callee, caller))
                return caller;
        }
    }
    return NULL;
}
