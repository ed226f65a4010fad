/* Naming a program's result and its members, and finding outputs by name. */
#include "lang/outcome.h"

#include <string.h>

static const char bare_result[] = "result";

static const weft_named *global_named(const weft_outcome *outcome, const char *name)
{
    WEFT_EACH (global, outcome->globals)
        if (!strcmp(global->name, name))
            return global;
    return NULL;
}

/* The name that stood in that place of the result, if it still has the value. */
static const weft_named *written_as(const weft_outcome *outcome, int place, const weft_value *value)
{
    const char *name = place < outcome->written.count ? outcome->written.items[place] : NULL;
    const weft_named *global = name ? global_named(outcome, name) : NULL;
    return global && global->value == value ? global : NULL;
}

static bool has_result(const weft_outcome *outcome)
{
    return outcome->result.value && outcome->result.value->kind != WEFT_VALUE_NONE;
}

weft_named weft_outcome_result(weft_arena *arena, const weft_outcome *outcome)
{
    weft_named result = outcome->result;
    if (!result.value)
        WEFT_REFUSE(arena, "the program has no result: end it with an expression or an assignment");
    if (!has_result(outcome))
        WEFT_REFUSE(arena,
                    "the program needs a result, but got None, as from a function with no return");
    if (result.name)
        return result;
    const weft_named *global = written_as(outcome, 0, result.value);
    if (global)
        return *global;
    result.name = bare_result;
    while ((global = global_named(outcome, result.name)) && global->value != result.value)
        result.name = weft_format(arena, "%s_", result.name);
    return result;
}

static const char *claim(weft_arena *arena, weft_map *taken, const weft_named *global)
{
    if (!global || weft_map_find(taken, global))
        return NULL;
    weft_map_put(arena, taken, global, global);
    return global->name;
}

/* Each has the name that it was written as, or else any free one that has its value. */
weft_named_list weft_outcome_members(weft_arena *arena, const weft_outcome *outcome,
                                     weft_named result)
{
    weft_named_list members = {0};
    weft_map taken = {0};
    for (int k = 0; result.value->kind == WEFT_VALUE_TUPLE && k < result.value->count; k++) {
        const weft_value *value = result.value->items[k];
        WEFT_PUSH(arena, members,
                  (weft_named){claim(arena, &taken, written_as(outcome, k, value)), value});
    }
    WEFT_EACH (member, members) {
        WEFT_EACH (global, outcome->globals)
            if (!member->name && global->value == member->value)
                member->name = claim(arena, &taken, global);
        if (!member->name)
            member->name = weft_format(arena, "%s[%td]", result.name, member - members.items);
    }
    return members;
}

weft_named weft_outcome_find(weft_arena *arena, const weft_outcome *outcome, const char *name)
{
    const weft_named *found = global_named(outcome, name);
    if (found)
        return *found;
    if (weft_outcome_is_result(arena, outcome, name))
        return (weft_named){weft_format(arena, "%s", name), outcome->result.value};
    if (has_result(outcome)) {
        weft_named_list members =
            weft_outcome_members(arena, outcome, weft_outcome_result(arena, outcome));
        WEFT_EACH (member, members)
            if (!strcmp(member->name, name))
                return *member;
    }
    weft_text names = {.arena = arena};
    WEFT_EACH (global, outcome->globals)
        weft_text_print(&names, "%s%s", names.length ? ", " : "; it has ", global->name);
    WEFT_REFUSE(arena, "output '%s' is not a name in the program%s", name,
                weft_text_string(&names));
}

bool weft_outcome_is_result(weft_arena *arena, const weft_outcome *outcome, const char *name)
{
    if (!strcmp(name, bare_result) && !global_named(outcome, name))
        return outcome->result.value;
    return has_result(outcome) && !strcmp(name, weft_outcome_result(arena, outcome).name);
}
