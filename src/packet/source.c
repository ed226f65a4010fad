/* Choosing the definitions that a kernel needs, and putting each after those that it uses.
 *
 * A name says which instance it belongs to. C defines a name before using it, so its definition is
 * the first one in that instance's text to mention it. */
#include "packet/packet.h"

#include "packet/template.h"

#include <stdlib.h>
#include <string.h>

typedef struct expanded {
    weft_instance instance;
    const char *text; /* definitions, each followed by a blank line */
} expanded;

typedef struct assembly {
    weft_text *text;
    WEFT_LIST(expanded) types, expansions;
    WEFT_LIST(const char *) pasted; /* where each such definition starts */
} assembly;

/* The `from` of an instance that has one type only. */
static const weft_type no_type = WEFT_C128;

static bool same_instance(weft_instance a, weft_instance b)
{
    return a.type == b.type && a.lanes == b.lanes && a.from == b.from;
}

/* Reads a real type's tag and moves past it, or gives no_type. */
static weft_type read_tag(const char **at)
{
    for (weft_type type = WEFT_BOOL; type <= WEFT_F64; type++) {
        const char *tag = weft_types[type].tag;
        if (**at == *tag && !strncmp(*at, tag, strlen(tag))) {
            *at += strlen(tag);
            return type;
        }
    }
    return no_type;
}

/* Reads the end of a name: "f32x16", "f32x16_from_i32" or "f32x16_by_i32". */
static bool read_instance(const char *at, const char *end, weft_instance *instance)
{
    *instance = (weft_instance){.type = read_tag(&at), .from = no_type};
    if (instance->type == no_type || at[0] != 'x' || at[1] < '1' || at[1] > '9')
        return false;
    char *rest;
    long lanes = strtol(at + 1, &rest, 10);
    if (lanes > 64 || (lanes & (lanes - 1)))
        return false;
    instance->lanes = (int)lanes;
    if (strncmp(rest, "_from_", 6) != 0 && strncmp(rest, "_by_", 4) != 0)
        return rest == end;
    at = strchr(rest + 1, '_') + 1;
    instance->from = read_tag(&at);
    return instance->from != no_type && at == end;
}

/* A float32 function may mention float64 ones in a branch that a GPU never takes, and the GPU may
 * have no doubles. */
static void paste(assembly *a, weft_instance instance, const char *start, size_t length)
{
    bool is_double =
        instance.lanes == 1 && (instance.type == WEFT_F64 || instance.from == WEFT_F64);
    weft_text_add(a->text, is_double ? "#if PACKET_HAS_DOUBLES\n" : "");
    weft_text_append(a->text, start, length);
    weft_text_add(a->text, is_double ? "#endif\n" : "");
}

/* Pastes a type whole, since macros make up the names of its parts. Returns that text. */
static const char *declare_type(assembly *a, weft_type type, int lanes)
{
    weft_instance instance = {type, lanes, no_type};
    WEFT_EACH (known, a->types)
        if (same_instance(known->instance, instance))
            return known->text;
    weft_text text = {.arena = a->text->arena};
    weft_template_expand(&text, "packet/vocabulary/type.h", instance);
    WEFT_PUSH(text.arena, a->types, (expanded){instance, text.bytes});
    paste(a, instance, text.bytes, text.length);
    return text.bytes;
}

static const char *text_of(assembly *a, weft_instance instance)
{
    WEFT_EACH (known, a->expansions)
        if (same_instance(known->instance, instance))
            return known->text;
    weft_text text = {.arena = a->text->arena};
    if (instance.from == no_type && instance.type == WEFT_BOOL)
        weft_template_expand(&text, "packet/vocabulary/mask.h", instance);
    weft_template_expand(&text, instance.from == no_type ? "packet/instance.h" : "packet/pair.h",
                         instance);
    WEFT_PUSH(text.arena, a->expansions, (expanded){instance, weft_text_string(&text)});
    return weft_text_string(&text);
}

/* The start of the first definition in `text` that mentions a name, or NULL. */
static const char *find_definition(const char *text, const char *name, size_t length)
{
    const char *end = text + strlen(text), *at = text;
    for (; (at = memmem(at, (size_t)(end - at), name, length)); at++)
        if (weft_word_length(at) == length && (at == text || !weft_word_length(at - 1)))
            break;
    while (at && at > text && !(at - text >= 2 && at[-1] == '\n' && at[-2] == '\n'))
        at--;
    return at;
}

static void define_mentioned(assembly *a, const char *code, const char *end);

static void define(assembly *a, const char *name, size_t length, weft_instance instance)
{
    const char *start = find_definition(text_of(a, instance), name, length);
    if (!start)
        return;
    WEFT_EACH (known, a->pasted)
        if (*known == start)
            return;
    WEFT_PUSH(a->text->arena, a->pasted, start);
    const char *end = strstr(start, "\n\n") + 2;
    define_mentioned(a, start, end);
    paste(a, instance, start, (size_t)(end - start));
}

static void define_mentioned(assembly *a, const char *code, const char *end)
{
    for (size_t length; code < end; code += length ? length : 1) {
        length = weft_word_length(code);
        for (size_t i = 0; i < length; i++) {
            weft_instance instance;
            if ((i && code[i - 1] != '_') || !read_instance(code + i, code + length, &instance))
                continue;
            if (!find_definition(declare_type(a, instance.type, instance.lanes), code, length))
                define(a, code, length, instance);
            break;
        }
    }
}

void weft_packet_source_for(weft_text *text, const char *code)
{
    assembly a = {.text = text};
    weft_template_expand(text, "packet/vocabulary/prelude.h", (weft_instance){.lanes = 1});
    define_mentioned(&a, code, code + strlen(code));
}

/* The names that a need stands for. Those that its type lacks will find no definition. */
static const char *names_of(weft_arena *arena, weft_packet_need need)
{
    static const char *const basics[] = {"broadcast",  "iota",       "lane",        "set_lane",
                                         "shuffle",    "first",      "any",         "all",
                                         "reduce_add", "reduce_min", "reduce_max",  "load",
                                         "store",      "load_first", "store_first", "stream"};
    const char *tag = weft_types[need.type].tag;
    if (need.op == WEFT_OP_CAST || need.op == WEFT_OP_BITCAST)
        return weft_format(arena, "%s_%sx%d_from_%s ", weft_ops[need.op].name,
                           weft_types[need.result].tag, need.lanes, tag);
    const char *packet = weft_format(arena, "%sx%d", tag, need.lanes);
    if (need.op != WEFT_OP_COUNT)
        return weft_format(arena, "%s_%s ", weft_ops[need.op].name, packet);
    weft_text names = {.arena = arena};
    for (size_t i = 0; i < sizeof basics / sizeof *basics; i++)
        weft_text_print(&names, "%s_%s ", basics[i], packet);
    weft_text_print(&names, "gather_%s_by_i32 gather_%s_by_i64 ", packet, packet);
    return names.bytes;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void weft_packet_source(weft_text *text, int count, const weft_packet_need *needs)
{
    const char **names = WEFT_ALLOCATE(text->arena, const char *, (size_t)count);
    for (int i = 0; i < count; i++)
        names[i] = names_of(text->arena, needs[i]);
    qsort((void *)names, (size_t)count, sizeof *names, compare_strings);
    weft_text code = {.arena = text->arena};
    for (int i = 0; i < count; i++)
        weft_text_add(&code, names[i]);
    weft_packet_source_for(text, weft_text_string(&code));
}
