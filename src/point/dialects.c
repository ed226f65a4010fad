/* The passes over a source's text, in order. */
#include "point/dialects.h"

#include <string.h>

#include "point/branches.h"
#include "point/hoist.h"
#include "point/pointers.h"
#include "point/portable.h"
#include "point/recursion.h"
#include "point/straighten.h"
#include "point/tables.h"

/* Conditionals may open one bracket twice. */
static bool is_balanced(const weft_outline *outline)
{
    int depth = 0;
    WEFT_EACH (t, outline->tokens)
        depth += weft_c_is_among(t, " ( [ { ") - weft_c_is_among(t, " ) ] } ");
    return !depth;
}

/* Moves an outline on to a text that was made from it. The unit takes what is new in that. */
static void advance(weft_arena *arena, weft_unit *unit, weft_outline *outline, const char *text)
{
    if (!strcmp(text, outline->text))
        return;
    weft_outline next = weft_outline_of(arena, text);
    WEFT_EACH (name, next.names)
        if (!weft_map_get(&outline->named, *name, strlen(*name)))
            WEFT_PUSH(arena, unit->names, *name);
    WEFT_EACH (name, next.macro_names)
        if (!weft_map_get(&outline->macros, *name, strlen(*name)))
            WEFT_PUSH(arena, unit->macros, *name);
    *outline = next;
}

/* NVIDIA's compiler is left to decide for itself. */
static const char *refuse_recursion(weft_arena *arena, const weft_outline *o,
                                    const weft_c_token *name)
{
    const weft_c_item *entry = weft_c_find(&o->functions, name);
    const weft_c_item *function = entry ? weft_find_recursion(arena, o, entry) : NULL;
    if (!function)
        return "";
    return weft_format(arena,
                       "#ifndef __NV_CL_C_VERSION\n#line %d %s\n#error %.*s() is recursive, which "
                       "OpenCL and SYCL cannot run; write it as a loop\n#endif\n",
                       function->name->line, function->file, function->name->length,
                       function->name->text);
}

/* OpenCL's compilers only warn of a pointer to another type, so the function checks its fields. */
static const char *checked_text(weft_arena *arena, const weft_outline *o, const weft_c_token *name)
{
    weft_map changes = {0};
    for (const weft_c_item *item = weft_c_find(&o->functions, name); item; item = item->earlier) {
        int count;
        const weft_c_token *out =
            weft_c_takes_context(item) ? weft_c_parameter(item, 3, &count) : NULL;
        if (out)
            weft_map_put(arena, &changes, item->body->text,
                         weft_format(arena, "{ WEFT_CHECK_FIELDS(%.*s);", out->length, out->text));
    }
    return weft_c_rewrite(arena, o->text, &changes);
}

static const char *opencl_text(weft_arena *arena, weft_unit *unit, weft_outline o,
                               const weft_c_token *name)
{
    const char *checked = checked_text(arena, &o, name);
    unit->checks_fields = strcmp(checked, o.text) != 0;
    advance(arena, unit, &o, checked);
    advance(arena, unit, &o, weft_narrowed_text(arena, &o));
    advance(arena, unit, &o, weft_numbered_text(arena, &o));
    advance(arena, unit, &o, weft_hoisted_text(arena, &o));
    advance(arena, unit, &o, weft_portable_text(arena, &o));
    advance(arena, unit, &o, weft_tabled_text(arena, &o, name));
    return o.text;
}

/* Branches that are never compiled are dropped only where they would mislead. */
void weft_write_texts(weft_arena *arena, weft_unit *unit, const weft_outline *whole,
                      const weft_outline *live, const weft_c_token *name, bool is_named_cxx)
{
    weft_outline o = *whole;
    unit->text = weft_straightened_text(arena, &o);
    if (!is_balanced(&o))
        advance(arena, unit, &o, weft_live_text(arena, o.text, false));
    o.is_cxx |= is_named_cxx;
    unit->portable_text = weft_portable_text(arena, &o);
    if (o.is_cxx && !is_named_cxx)
        advance(arena, unit, &o, weft_live_text(arena, o.text, true));
    unit->needs_cxx = o.is_cxx;
    unit->opencl_text = o.is_cxx ? ""
                                 : weft_format(arena, "%s%s", refuse_recursion(arena, live, name),
                                               opencl_text(arena, unit, o, name));
}
