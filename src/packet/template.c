/* The part of the preprocessor's work that an instance alone decides. */
#include "packet/template.h"

#include "packet/condition.h"

#include <string.h>

extern const char *const weft_packet_templates[][2];

enum { MAX_NESTING = 16 };

/* One open #if. */
typedef struct conditional {
    bool is_live;    /* its present branch is copied */
    bool is_settled; /* no later branch can be taken */
    bool is_kept;    /* the compiler sees it too */
} conditional;

typedef struct expansion {
    weft_text *text;
    weft_instance instance;
    conditional conditionals[MAX_NESTING]; /* the first stands for the file as a whole */
    int depth, kept_count, open_braces;
} expansion;

typedef struct word {
    const char *start;
    size_t length;
} word;

static bool is(word w, const char *string)
{
    return *w.start == *string && !strncmp(w.start, string, w.length) && !string[w.length];
}

static bool starts_with(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

static word word_at(const char *text)
{
    return (word){text, weft_word_length(text)};
}

/* Words */

static weft_type same_width(weft_type type, weft_type first_of_family)
{
    return first_of_family + __builtin_ctz((unsigned)weft_types[type].size);
}

/* The packet type that a word stands for; one of no lanes if there is none. */
static weft_instance type_named(word w, weft_instance self)
{
    static const char *const fixed[WEFT_TYPE_COUNT] = {
        [WEFT_BOOL] = "MASK", [WEFT_I8] = "I8",   [WEFT_I16] = "I16", [WEFT_I32] = "I32",
        [WEFT_I64] = "I64",   [WEFT_U8] = "U8",   [WEFT_U16] = "U16", [WEFT_U32] = "U32",
        [WEFT_U64] = "U64",   [WEFT_F32] = "F32", [WEFT_F64] = "F64"};
    if (is(w, "P") || is(w, "ONE"))
        return (weft_instance){.type = self.type, .lanes = is(w, "P") ? self.lanes : 1};
    if (is(w, "FROM"))
        return (weft_instance){.type = self.from, .lanes = self.lanes};
    if (is(w, "INT") || is(w, "UINT"))
        return (weft_instance){.type = same_width(self.type, is(w, "INT") ? WEFT_I8 : WEFT_U8),
                               .lanes = self.lanes};
    for (weft_type type = 0; type < (weft_type)WEFT_TYPE_COUNT; type++)
        if (fixed[type] && is(w, fixed[type]))
            return (weft_instance){.type = type, .lanes = self.lanes};
    return (weft_instance){0};
}

/* The number that a word stands for, or -1. */
static int number_named(word w, weft_instance self)
{
    weft_type type = self.type;
    if (starts_with(w.start, "FROM_")) {
        type = self.from;
        w = word_at(w.start + strlen("FROM_"));
    }
    int size = weft_types[type].size;
    const struct {
        const char *name;
        int value;
    } numbers[] = {
        {"LANES", self.lanes},
        {"BITS", 8 * size},
        {"BYTES", self.lanes * size},
        {"IS_BOOL", type == WEFT_BOOL},
        {"IS_INTEGER", weft_type_is(type, WEFT_KIND_INTEGER)},
        {"IS_SIGNED", weft_type_is(type, WEFT_KIND_SIGNED)},
        {"IS_FLOAT", type == WEFT_F32 || type == WEFT_F64},
        {"IS_HALF", type == WEFT_F16 || type == WEFT_BF16},
        {"IS_BFLOAT", type == WEFT_BF16},
        {"IS_PASTED", 1},
    };
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (is(w, numbers[i].name))
            return numbers[i].value;
    return -1;
}

static void add_number(weft_text *text, int number)
{
    if (number >= 10)
        add_number(text, number / 10);
    weft_text_append(text, &"0123456789"[number % 10], 1);
}

static void add_type(weft_text *text, weft_instance packet)
{
    WEFT_CHECK(text->arena, packet.lanes > 0);
    weft_text_add(text, weft_types[packet.type].tag);
    weft_text_add(text, "x");
    add_number(text, packet.lanes);
}

/* The word after the brackets, commas and spaces that follow `w`. */
static word next_word(word w)
{
    const char *end = w.start + w.length;
    return word_at(end + strspn(end, "(, \n"));
}

/* Writes the function that a form such as INT_(min) or CAST(INT, P) names. Returns the end of the
 * form, or NULL if `w` starts none. */
static const char *add_function(weft_text *text, word w, weft_instance self)
{
    static const char *const pair_forms[][3] = {{"CAST", "cast_", "_from_"},
                                                {"BITCAST", "bitcast_", "_from_"},
                                                {"CONVERT", "convert_", "_from_"},
                                                {"GATHER", "gather_", "_by_"},
                                                {"GATHER_APART", "gather_apart_", "_by_"}};
    word first = next_word(w);
    weft_instance owner = type_named((word){w.start, w.length - 1}, self);
    if (owner.lanes && w.start[w.length - 1] == '_') {
        weft_text_append(text, first.start, first.length);
        weft_text_add(text, "_");
        add_type(text, owner);
        return strchr(first.start, ')') + 1;
    }
    for (size_t i = 0; i < sizeof pair_forms / sizeof *pair_forms; i++) {
        if (!is(w, pair_forms[i][0]))
            continue;
        word second = next_word(first);
        weft_text_add(text, pair_forms[i][1]);
        add_type(text, type_named(first, self));
        weft_text_add(text, pair_forms[i][2]);
        weft_text_add(text, weft_types[type_named(second, self).type].tag);
        return strchr(second.start, ')') + 1;
    }
    return NULL;
}

/* Writes what the word at `at` stands for, and returns where the template goes on. */
static const char *add_word(weft_text *text, const char *at, weft_instance self)
{
    word w = word_at(at);
    bool is_call = at[w.length + strspn(at + w.length, " ")] == '(';
    const char *end = is_call ? add_function(text, w, self) : NULL;
    if (end)
        return end;
    weft_instance packet = type_named(w, self);
    int number = packet.lanes ? -1 : number_named(w, self);
    if (packet.lanes)
        add_type(text, packet);
    else if (number >= 0)
        add_number(text, number);
    else if (is(w, "T"))
        weft_text_add(text, self.type == WEFT_BOOL ? "packet_bool" : weft_types[self.type].tag);
    else
        weft_text_append(text, at, w.length);
    return at + w.length;
}

/* Copies up to `end`, or a little further to finish a form, and returns where it stopped. */
static const char *add_replaced(weft_text *text, const char *at, const char *end,
                                weft_instance self)
{
    while (at < end) {
        const char *plain = at;
        while (at < end && (*at < 'A' || *at > 'Z')) {
            size_t length = weft_word_length(at);
            at += length ? length : 1;
        }
        weft_text_append(text, plain, (size_t)(at - plain));
        if (at < end)
            at = add_word(text, at, self);
    }
    return at;
}

/* Lines */

/* Starts the next branch of the innermost conditional. */
static void start_branch(expansion *e, const char *condition)
{
    conditional *c = &e->conditionals[e->depth];
    weft_verdict verdict = c->is_settled ? WEFT_NEVER : weft_condition_decide(condition);
    c->is_live = verdict != WEFT_NEVER;
    if (verdict == WEFT_ALWAYS) {
        c->is_settled = true;
        weft_text_add(e->text, c->is_kept ? "#else\n" : "");
    } else if (verdict == WEFT_UNDECIDED) {
        weft_text_print(e->text, "#%s %s", c->is_kept ? "elif" : "if", condition);
        e->kept_count += !c->is_kept;
        c->is_kept = true;
    }
}

/* Follows a line of conditional compilation. Returns false for any other line. */
static bool follow_conditional(expansion *e, const char *line, const char *end)
{
    word directive = word_at(line + 1);
    WEFT_CHECK(e->text->arena, !is(directive, "ifdef") && !is(directive, "ifndef"));
    if (is(directive, "if")) {
        WEFT_CHECK(e->text->arena, e->depth + 1 < MAX_NESTING);
        bool is_skipped = !e->conditionals[e->depth].is_live;
        e->conditionals[++e->depth] = (conditional){.is_settled = is_skipped};
    }
    if (is(directive, "if") || is(directive, "elif")) {
        weft_text condition = {.arena = e->text->arena};
        if (!e->conditionals[e->depth].is_settled)
            add_replaced(&condition, directive.start + directive.length + 1, end, e->instance);
        start_branch(e, weft_text_string(&condition));
    } else if (is(directive, "else")) {
        start_branch(e, "1");
    } else if (is(directive, "endif")) {
        WEFT_CHECK(e->text->arena, e->depth > 0);
        if (e->conditionals[e->depth--].is_kept) {
            weft_text_add(e->text, "#endif\n");
            e->kept_count--;
        }
    } else {
        return false;
    }
    return true;
}

static void end_definition(expansion *e)
{
    const weft_text *text = e->text;
    if (!e->open_braces && !e->kept_count && text->length > 1 &&
        text->bytes[text->length - 2] != '\n')
        weft_text_add(e->text, "\n");
}

/* The start of the next line, taking a backslash to continue one. */
static const char *line_end(const char *line)
{
    const char *end = line + strcspn(line, "\n");
    if (!*end)
        return end;
    return end > line && end[-1] == '\\' ? line_end(end + 1) : end + 1;
}

static const char *template_text(weft_arena *arena, const char *path, size_t length)
{
    for (int i = 0; weft_packet_templates[i][0]; i++)
        if (is((word){path, length}, weft_packet_templates[i][0]))
            return weft_packet_templates[i][1];
    weft_raise(arena, WEFT_ERROR_INTERNAL, "internal error: no packet template is named %.*s",
               (int)length, path);
}

static void expand_file(expansion *e, const char *path, size_t length)
{
    const char *line = template_text(e->text->arena, path, length);
    for (const char *end; *line; line = end) {
        end = line_end(line);
        if ((*line == '#' && follow_conditional(e, line, end)) ||
            !e->conditionals[e->depth].is_live)
            continue;
        if (*line == '\n') {
            end_definition(e);
        } else if (starts_with(line + strspn(line, " "), "/*")) {
            end = line_end(strstr(line, "*/"));
        } else if (starts_with(line, "#include \"")) {
            const char *included = strchr(line, '"') + 1;
            expand_file(e, included, strcspn(included, "\""));
        } else {
            end = add_replaced(e->text, line, end, e->instance);
            for (const char *c = line; c < end; c++)
                e->open_braces += (*c == '{') - (*c == '}');
        }
    }
    end_definition(e);
}

void weft_template_expand(weft_text *text, const char *path, weft_instance instance)
{
    expansion e = {.text = text, .instance = instance, .conditionals = {{.is_live = true}}};
    expand_file(&e, path, strlen(path));
}
