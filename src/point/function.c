/* Finding a symbol's definition, and reading its form, its type and its size. */
#include "point/function.h"

#include <string.h>

#include "base/integer.h"
#include "base/spelling.h"
#include "point/branches.h"
#include "point/dialects.h"
#include "point/statics.h"

enum { LEAST_COST = 8, MOST_COST = 1000, LIBRARY_COST = 30 };

/* The name in a symbol such as "space::apply<3>". */
static weft_c_token name_in(const char *symbol)
{
    weft_c_lexer lexer = {symbol, .line = 1};
    weft_c_token name = weft_c_next(&lexer);
    for (weft_c_token t = name; t.kind != WEFT_C_END && *t.text != '<'; t = weft_c_next(&lexer))
        name = t.kind == WEFT_C_WORD ? t : name;
    return name;
}

static _Noreturn void refuse_symbol(weft_arena *arena, const weft_function *f,
                                    const weft_outline *outline, const char *symbol)
{
    weft_spelling spelling = {.word = symbol};
    WEFT_EACH (item, outline->items)
        if (item->body && item->name)
            weft_spelling_consider(&spelling, weft_c_spell(arena, item->name));
    WEFT_REFUSE(arena, "%s defines no function named '%s'%s", f->loaded.name, symbol,
                weft_spelling_hint(arena, &spelling));
}

static void read_signature(weft_arena *arena, weft_function *f, const weft_outline *outline,
                           const weft_c_item *item, const char *symbol)
{
    int count;
    const weft_c_token *points = weft_c_parameter(item, 1, &count);
    const weft_c_token *close = weft_c_closing(item->parameters);
    if (count == 4 && points && weft_c_takes_context(item)) {
        f->form = WEFT_FORM_FIELDS;
        f->field_type = weft_c_type(outline, points + 1, close);
        return;
    }
    const char *place = weft_format(arena, "%s:%d: '%.*s'", weft_c_file(arena, item),
                                    item->name->line, item->name->length, item->name->text);
    for (const weft_c_token *t = item->first; t < close; t++)
        if (weft_c_is_among(t, " * [ ") || (t < item->name && weft_c_is(t, "void")))
            WEFT_REFUSE(arena,
                        "%s must take and return numbers, or else have the form "
                        "int f(void *ctx, CeedInt Q, const CeedScalar *const *in, "
                        "CeedScalar *const *out)",
                        place);
    f->form = WEFT_FORM_PLAIN;
    for (; item && item->parameters; item = outline->is_cxx ? item->earlier : NULL)
        WEFT_PUSH(arena, f->overloads, weft_c_signature_of(outline, item, symbol));
}

/* Whether a function takes its context for a pointer to something, and never asks if it is NULL. */
static bool needs_context(const weft_c_item *item)
{
    int count;
    const weft_c_token *name =
        weft_c_takes_context(item) ? weft_c_parameter(item, 0, &count) : NULL;
    bool is_converted = false;
    for (const weft_c_token *t = item->body; name && t < item->last; t++) {
        if (!weft_c_same(t, name))
            continue;
        if (weft_c_is_among(t + 1, " ? = ! & ") || weft_c_is(t - 1, "!") || weft_c_is(t - 2, "if"))
            return false;
        is_converted |=
            (weft_c_is_among(t - 1, " ) = ") && !weft_c_is(t - 2, "void")) || weft_c_is(t - 2, ">");
    }
    return is_converted;
}

/* Reads the function, and each one that it mentions. */
static void read_bodies(weft_arena *arena, weft_function *f, const weft_outline *outline,
                        const weft_c_item *first)
{
    WEFT_LIST(const weft_c_item *) items = {0};
    weft_map seen = {0};
    WEFT_PUSH(arena, items, first);
    weft_map_put(arena, &seen, first, first);
    int64_t cost = 0;
    for (int k = 0; k < items.count; k++) {
        const weft_c_item *item = items.items[k];
        f->needs_context |= needs_context(item);
        for (const weft_c_token *t = item->body; t < item->last; t++) {
            const weft_c_item *other = weft_c_find(&outline->functions, t);
            cost += weft_c_is_among(t, " * / - + ");
            if (t->kind == WEFT_C_WORD && weft_c_is(t + 1, "(") &&
                !weft_c_is_among(t, " for if while switch return sizeof CeedScalar "))
                cost += LIBRARY_COST;
            if (other && !weft_map_find(&seen, other)) {
                weft_map_put(arena, &seen, other, other);
                WEFT_PUSH(arena, items, other);
            }
        }
    }
    f->cost = (int)weft_clamp(cost, LEAST_COST, MOST_COST);
}

static bool names_cxx(const weft_description *description, const weft_loaded *loaded)
{
    const char *dot = description->path ? strrchr(description->path, '.') : NULL;
    bool is_cxx = strpbrk(description->symbol, ":<") ||
                  (dot && weft_c_is_among(&(weft_c_token){.length = (int)strlen(dot), .text = dot},
                                          " .cc .cpp .cu .cuh .cxx .hh .hpp .hxx "));
    WEFT_EACH (header, loaded->headers)
        is_cxx |= !strchr(*header, '.') && !strstr(loaded->text, "__cplusplus");
    return is_cxx;
}

const weft_function *weft_function_load(weft_arena *arena, const weft_description *description)
{
    weft_function *f = WEFT_ALLOCATE(arena, weft_function, 1);
    *f = (weft_function){weft_point_load(arena, description), .field_type = WEFT_UNTYPED,
                         .cost = MOST_COST / 2};
    bool is_named_cxx = names_cxx(description, &f->loaded);
    weft_outline whole = weft_outline_of(arena, f->loaded.text);
    weft_outline live = weft_outline_of(arena, weft_live_text(arena, whole.text, false));
    whole.is_cxx |= is_named_cxx;
    live.is_cxx = whole.is_cxx;
    weft_c_token name = name_in(description->symbol);
    if (!whole.pastes_tokens && !weft_c_find(&whole.words, &name))
        refuse_symbol(arena, f, &whole, description->symbol);
    const weft_outline *outline = weft_c_find(&live.functions, &name) ? &live : &whole;
    const weft_c_item *item = weft_c_find(&outline->functions, &name);
    const weft_c_item *place = item                ? item
                               : whole.items.count ? &whole.items.items[whole.items.count - 1]
                                                   : NULL;
    f->unit = (weft_unit){
        .place = place ? weft_format(arena, "#line %d %s", place->first->line, place->file) : "",
        .is_cxx = whole.is_cxx || whole.bare_tags.count,
        .words = whole.words,
        .names = whole.names,
        .macros = whole.macro_names,
        .headers = f->loaded.headers};
    if (item && item->parameters) {
        read_signature(arena, f, outline, item, description->symbol);
        read_bodies(arena, f, outline, item);
    }
    const char *refusal = weft_check_statics(arena, outline, &name);
    if (refusal && !description->writes_context)
        WEFT_REFUSE(arena, "%s", refusal);
    weft_write_texts(arena, &f->unit, &whole, outline, &name, is_named_cxx);
    if (refusal) /* Its points run one at a time, but OpenCL has no static that lasts. */
        f->unit.opencl_text = weft_format(
            arena,
            "%s\n#error OpenCL and SYCL cannot write a static variable; keep it in the context\n",
            f->unit.place);
    return f;
}
