/* Pasting users' sources so that they meet neither each other's names nor a dialect's.
 *
 * Macros give each unit's names a suffix of its own, and all its macros end where it does. */
#include "emit/call.h"

#include <string.h>

#include "emit/emit.h"
#include "kernel/survey.h"

extern const char *const weft_call_templates[][2];
enum { OPENING, STANDARD, LIBRARY };

/* Words that C leaves to its users, and a dialect does not. */
static const char cxx_words[] =
    "and bitand bitor catch class compl concept decltype delete explicit export friend mutable "
    "namespace new not operator or private protected public requires template this throw try "
    "typeid using virtual xor ";
static const char opencl_words[] =
    "constant generic global half kernel local pipe private read_only read_write uniform vec_step "
    "write_only ";

void weft_calls_gather(weft_arena *arena, weft_calls *calls, const weft_block *block)
{
    weft_values all = weft_block_calls(arena, block);
    WEFT_EACH (call, all) {
        bool is_new = true;
        WEFT_EACH (known, *calls)
            is_new &= (*known)->callee != (*call)->callee || (*known)->lanes != (*call)->lanes;
        if (is_new)
            WEFT_PUSH(arena, *calls, *call);
    }
}

void weft_write_call(weft_writer *w, int depth, const weft_ir *call)
{
    const weft_callee *callee = call->callee;
    const weft_emitter *e = &w->e;
    const char *name = weft_format(e->arena, "v%d", w->values++);
    weft_text arguments = {.arena = e->arena};
    int at = 0;
    for (int field = 0; field < callee->input_count; field++) {
        weft_text_print(&w->text, "%*sconst %s %s_%d[] = {", 4 * depth, "",
                        weft_emit_type(e, callee->input_types[field], call->lanes), name, field);
        for (int k = 0; k < callee->input_sizes[field]; k++)
            weft_text_print(&w->text, "%s%s", k ? ", " : "",
                            (const char *)weft_map_find(&e->names, call->operands[at++]));
        weft_text_add(&w->text, "};\n");
        weft_text_print(&arguments, ", %s_%d", name, field);
    }
    for (; at < call->count; at++)
        weft_text_print(
            &arguments, ", %s",
            weft_emit_address(e, call->operands[at]->memory, call->operands[at]->index));
    weft_text_print(&w->text, "%*s%s %s[%d];\n%*sweft_%s_%dx%d(%s%s);\n", 4 * depth, "",
                    weft_emit_type(e, call->type, call->lanes), name, callee->output_total,
                    4 * depth, "", callee->name, callee->number, call->lanes, name,
                    weft_text_string(&arguments));
    weft_map_put(e->arena, &w->e.names, call, name);
}

/* ---- Sources */

typedef struct pasting {
    weft_text text;
    const weft_target *target;
    const char *suffix;
    bool is_cxx; /* the whole translation unit */
} pasting;

static weft_strings hidden_names(const pasting *p, const weft_unit *unit)
{
    weft_arena *arena = p->text.arena;
    weft_strings names = {0};
    WEFT_EACH (name, unit->names)
        WEFT_PUSH(arena, names, *name);
    const char *words = p->target->dialect == WEFT_DIALECT_OPENCL ? opencl_words
                        : p->is_cxx && !unit->is_cxx              ? cxx_words
                                                                  : "";
    for (size_t length; (length = strcspn(words, " ")); words += length + 1)
        if (weft_map_get(&unit->words, words, length))
            WEFT_PUSH(arena, names, weft_format(arena, "%.*s", (int)length, words));
    return names;
}

/* The entry is the one place that names the user's function. Its types are declared ahead, where
 * the user's names do not yet hide Weft's. */
static void write_entry_types(weft_text *text, const weft_callee *callee)
{
    weft_text_print(text, "typedef %s weft_result_%d;\n", weft_types[callee->type].tag,
                    callee->number);
    weft_text_print(text, "#undef WEFT_FIELD\n#define WEFT_FIELD weft_result_%d\n", callee->number);
    for (int k = 0; callee->is_plain && k < callee->input_count; k++)
        weft_text_print(text, "typedef %s weft_argument_%d_%d;\n",
                        weft_types[callee->input_types[k]].tag, callee->number, k);
}

/* Whether the entry holds the unit's tables, as src/point/tables.c has it do for OpenCL. */
static bool lends_tables(const weft_unit *unit)
{
    WEFT_EACH (name, unit->macros)
        if (!strcmp(*name, "WEFT_LEND"))
            return true;
    return false;
}

static void write_entry(weft_text *text, const weft_callee *callee, const weft_target *target)
{
    int n = callee->number;
    bool lends = target->dialect == WEFT_DIALECT_OPENCL && lends_tables(callee->unit);
    const char *opening = lends ? "{ WEFT_LEND" : "{";
    weft_text call = {.arena = text->arena};
    weft_text_print(&call, "WEFT_DECLARED(%s)(%s", callee->symbol, lends ? "weft_lent, " : "");
    weft_text_print(text, "%s\nPACKET_INLINE WEFT_FLATTEN ", callee->unit->place);
    if (!callee->is_plain) {
        /* Where macros hide the parameters, a declaration conflicts with fields of another type. */
        if (target->dialect == WEFT_DIALECT_OPENCL && !callee->unit->checks_fields)
            opening = weft_format(text->arena,
                                  "%s int %s(%svoid *, int, const WEFT_FIELD *const *, WEFT_FIELD "
                                  "*const *);",
                                  opening, callee->symbol, lends ? "const void **, " : "");
        weft_text_print(text,
                        "int weft_function_%d(void *weft_context, const weft_result_%d **weft_in, "
                        "weft_result_%d **weft_out) %s return %sweft_context, 1, weft_in, "
                        "weft_out); }\n",
                        n, n, n, opening, call.bytes);
        return;
    }
    weft_text_print(text, "weft_result_%d weft_function_%d(", n, n);
    for (int k = 0; k < callee->input_count; k++) {
        weft_text_print(text, "%sweft_argument_%d_%d weft_%d", k ? ", " : "", n, k, k);
        weft_text_print(&call, "%sweft_%d", k ? ", " : "", k);
    }
    weft_text_print(
        text,
        ") %s _Static_assert(WEFT_HOLDS(weft_result_%d, %s)), \"Weft took the result of %s() "
        "for %s, which cannot hold it; write its type in the function's "
        "definition\"); return %s); }\n",
        opening, n, call.bytes, callee->symbol, weft_types[callee->type].name, call.bytes);
}

static void write_source(pasting *p, const weft_callee *callee)
{
    const weft_unit *unit = callee->unit;
    weft_text *text = &p->text;
    weft_strings hidden = hidden_names(p, unit);
    weft_text_print(text, "/* ---- The source of %s() */\n", callee->name);
    write_entry_types(text, callee);
    weft_write_math_names(text, unit, true);
    WEFT_EACH (name, hidden)
        weft_text_print(text, "#undef %s\n#define %s %s_u%d%s\n", *name, *name, *name,
                        callee->number, p->suffix);
    weft_text_add(text, callee->scalar_type == WEFT_F32 ? "#define WEFT_CEED_FLOAT\n" : "");
    bool is_native = !p->target->is_gpu && p->is_cxx == unit->is_cxx;
    weft_text_print(text, "WEFT_BEGIN_SOURCE\n%sWEFT_END_SOURCE\n",
                    p->target->dialect == WEFT_DIALECT_OPENCL ? unit->opencl_text
                    : is_native                               ? unit->text
                                                              : unit->portable_text);
    write_entry(text, callee, p->target);
    weft_text_add(text, "#line 1 \"<generated>\"\nWEFT_END_ENTRY\n#undef WEFT_CEED_FLOAT\n");
    weft_write_math_names(text, unit, false);
    WEFT_EACH (name, hidden)
        weft_text_print(text, "#undef %s\n", *name);
    WEFT_EACH (name, unit->macros)
        if (strncmp(*name, "M_", 2) != 0) /* the next unit may want math.h's */
            weft_text_print(text, "#undef %s\n", *name);
    weft_text_add(text, "\n");
}

static const char *write_opening(const pasting *p, weft_calls calls, bool has_lanes)
{
    weft_text text = {.arena = p->text.arena};
    weft_text_print(&text, "%s#define WEFT_HAS_LANES %d\n",
                    p->is_cxx ? WEFT_CALLS_CXX : WEFT_CALLS_C, has_lanes);
    if (p->target->is_gpu)
        return text.bytes;
    weft_text_add(&text, weft_call_templates[OPENING][1]);
    WEFT_EACH (call, calls) {
        WEFT_EACH (header, (*call)->callee->unit->headers)
            if (strcmp(*header, "tgmath.h") != 0) /* which call_math.c stands in for */
                weft_text_print(&text, "#if %s\n#include <%s>\n#endif\n",
                                strchr(*header, '.') ? "1" : "defined(__cplusplus)", *header);
    }
    return text.bytes;
}

weft_call_texts weft_emit_calls(weft_arena *arena, weft_calls calls, const weft_target *target,
                                const char *suffix)
{
    if (!calls.count)
        return (weft_call_texts){"", "", "", "", false};
    pasting p = {{.arena = arena}, target, suffix, target->dialect == WEFT_DIALECT_CUDA};
    bool has_lanes = false;
    WEFT_EACH (call, calls) {
        const weft_callee *callee = (*call)->callee;
        if (callee->unit->needs_cxx && target->dialect == WEFT_DIALECT_OPENCL)
            WEFT_REFUSE(arena, "%s() is C++, which only the cpu and cuda devices compile",
                        callee->name);
        p.is_cxx |= callee->unit->is_cxx && !target->is_gpu;
        has_lanes |= (*call)->lanes > 1;
    }
    weft_text library = {.arena = arena}, wrappers = library;
    weft_text_add(&library, target->is_gpu ? weft_call_templates[STANDARD][1] : "");
    weft_text_add(&library, weft_call_templates[LIBRARY][1]);
    weft_write_math(&library, calls, target, has_lanes);
    weft_map pasted = {0};
    WEFT_EACH (call, calls) {
        if (!weft_map_find(&pasted, (*call)->callee))
            write_source(&p, (*call)->callee);
        weft_map_put(arena, &pasted, (*call)->callee, call);
        weft_write_wrapper(&wrappers, *call, target);
    }
    return (weft_call_texts){write_opening(&p, calls, has_lanes), library.bytes, p.text.bytes,
                             wrappers.bytes, p.is_cxx};
}
