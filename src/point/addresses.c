/* Guessing from tokens where an address may be taken or handed on. */
#include "point/addresses.h"

#include "point/names.h"

bool weft_c_is_table(const weft_outline *o, const weft_c_token *first, const weft_c_token *last)
{
    const weft_c_token *equals = weft_c_first(first, last, " = ");
    if (weft_c_hold_strings(equals, last) || weft_c_hold_directive(first, last))
        return false;
    if (weft_c_first(equals, last, " { ") || weft_c_first(first, equals, " * [ "))
        return true;
    for (const weft_c_token *name = first; (name = weft_c_next_variable(name));)
        WEFT_EACH (t, o->tokens)
            if (weft_c_same(t, name) && weft_c_is(t - 1, "&") && !weft_c_is(t - 2, "&"))
                return true;
    return false;
}

bool weft_c_may_return_address(const weft_outline *o, const weft_c_item *function)
{
    for (const weft_c_token *t = function->first; t < function->body; t++) {
        const weft_c_item *type = weft_c_find(&o->types, t);
        if (weft_c_is(t, "*") &&
            (t < function->name || weft_c_is(t + 1, "*") || weft_c_is(t + 2, "[")))
            return true;
        for (; type; type = type->earlier)
            for (const weft_c_token *word = type->first; word < type->last; word++)
                if (weft_c_is(word, "*") ||
                    (weft_c_is(word - 1, "struct") && !weft_c_is(word, "{")))
                    return true;
    }
    return false;
}
