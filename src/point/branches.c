/* Conditions are evaluated in doubles, where NaN stands for what only a compiler knows. */
#include "point/branches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "point/token.h"

enum { MOST_TERMS = 200 };

static const char unsure[] = "?"; /* the replacement of a macro that may be defined */

typedef struct conditional {
    double outside, taken; /* whether what is around it is compiled, and an earlier branch */
} conditional;

typedef struct evaluator {
    weft_arena *arena;
    weft_map macros; /* from a name to where its replacement starts */
    WEFT_LIST(conditional) open;
    double live; /* whether the present line is compiled */
    int terms;
    bool is_c;
} evaluator;

static double both(double a, double b)
{
    return a == 0 || b == 0 ? 0 : isnan(a + b) ? NAN : 1;
}

static double negate(double a)
{
    return isnan(a) ? a : a == 0;
}

static double either(double a, double b)
{
    return negate(both(negate(a), negate(b)));
}

/* NULL if the name is no macro. A compiler, a standard header or Weft may define these prefixes. */
static const char *replacement_of(const evaluator *e, const weft_c_token *name)
{
    static const char *const prefixes[] = {
        "_",      "CEED_RUNNING", "CHAR_",     "CL_",  "CUDA",    "DBL_",  "FLT_",
        "FP_",    "HUGE_",        "INF",       "INT",  "LDBL_",   "LLONG", "LONG",
        "M_",     "NAN",          "NDEBUG",    "NULL", "PACKET_", "SIZE_", "UINT",
        "ULLONG", "ULONG",        "WEFT_CEED", "cl_",  "linux",   "true",  "unix"};
    const char *replacement = weft_map_get(&e->macros, name->text, (size_t)name->length);
    if (replacement || (e->is_c && weft_c_is(name, "__cplusplus")))
        return replacement;
    for (int k = 0; k < WEFT_LENGTH(prefixes); k++)
        if (!strncmp(name->text, prefixes[k], strlen(prefixes[k])))
            return unsure;
    return NULL;
}

static double read_defined(const evaluator *e, weft_c_lexer *l)
{
    weft_c_token name = weft_c_next(l);
    if (weft_c_is(&name, "(")) {
        name = weft_c_next(l);
        weft_c_next(l);
    }
    const char *replacement = replacement_of(e, &name);
    return replacement == unsure ? NAN : replacement != NULL;
}

static double read_condition(evaluator *e, weft_c_lexer *l, const char *end);

static double read_term(evaluator *e, weft_c_lexer *l)
{
    weft_c_token t = weft_c_next(l);
    if (++e->terms > MOST_TERMS)
        return NAN;
    if (weft_c_is(&t, "!"))
        return negate(read_term(e, l));
    if (weft_c_is(&t, "("))
        return read_condition(e, l, ")");
    if (weft_c_is(&t, "defined"))
        return read_defined(e, l);
    if (t.kind != WEFT_C_WORD)
        return t.kind == WEFT_C_NUMBER ? (double)strtoull(t.text, NULL, 0) : NAN;
    weft_c_lexer inside = {replacement_of(e, &t), .is_in_line = true, true};
    return inside.at ? read_condition(e, &inside, "") : 0;
}

/* Moves past the signs if they are next. */
static bool accept(weft_c_lexer *l, const char *signs)
{
    weft_c_lexer ahead = *l;
    const char *next = weft_c_next(&ahead).text;
    bool is_next = !strncmp(next, signs, strlen(signs));
    l->at = is_next ? next + strlen(signs) : l->at;
    return is_next;
}

static double read_comparison(evaluator *e, weft_c_lexer *l)
{
    static const struct {
        const char *signs;
        bool holds[3]; /* for less, equal and greater */
    } comparisons[] = {{"==", {0, 1, 0}}, {"!=", {1, 0, 1}}, {"<=", {1, 1, 0}},
                       {">=", {0, 1, 1}}, {"<", {1, 0, 0}},  {">", {0, 0, 1}}};
    double a = read_term(e, l);
    for (int k = 0; k < WEFT_LENGTH(comparisons); k++) {
        if (!accept(l, comparisons[k].signs))
            continue;
        double b = read_term(e, l);
        return isnan(a + b) ? NAN : comparisons[k].holds[(a >= b) + (a > b)];
    }
    return a;
}

static double read_conjunction(evaluator *e, weft_c_lexer *l)
{
    double value = read_comparison(e, l);
    while (accept(l, "&&"))
        value = both(value, read_comparison(e, l));
    return value;
}

/* Arithmetic is left to the compiler. */
static double read_condition(evaluator *e, weft_c_lexer *l, const char *end)
{
    double value = read_conjunction(e, l);
    while (accept(l, "||"))
        value = either(value, read_conjunction(e, l));
    weft_c_token next = weft_c_next(l);
    if (weft_c_is(&next, end))
        return value;
    l->at = "";
    return NAN;
}

static void follow_directive(evaluator *e, const weft_c_token *directive)
{
    weft_c_lexer inside = weft_c_enter(directive);
    weft_c_token word = weft_c_next(&inside);
    if (weft_c_is_among(&word, " define undef ") && e->live != 0) {
        weft_c_token name = weft_c_next(&inside);
        const char *replacement = *word.text == 'd' ? inside.at : NULL;
        *weft_map_at(e->arena, &e->macros, name.text, (size_t)name.length) =
            (void *)(isnan(e->live) ? unsure : replacement);
    }
    if (weft_c_is_among(&word, " if ifdef ifndef "))
        WEFT_PUSH(e->arena, e->open, (conditional){e->live, 0});
    if (weft_c_is(&word, "endif") && e->open.count)
        e->live = e->open.items[--e->open.count].outside;
    if (!e->open.count || !weft_c_is_among(&word, " if ifdef ifndef elif elifdef elifndef else "))
        return;
    e->terms = 0;
    double holds = weft_c_is(&word, "else")              ? 1
                   : weft_c_is_among(&word, " if elif ") ? read_condition(e, &inside, "")
                                                         : read_defined(e, &inside);
    holds = weft_c_is_among(&word, " ifndef elifndef ") ? negate(holds) : holds;
    conditional *c = &e->open.items[e->open.count - 1];
    e->live = both(c->outside, both(negate(c->taken), holds));
    c->taken = either(c->taken, holds);
}

const char *weft_live_text(weft_arena *arena, const char *text, bool is_c)
{
    evaluator e = {arena, .live = 1, .is_c = is_c};
    weft_text live = {.arena = arena};
    weft_c_lexer lexer = {text, .line = 1};
    for (weft_c_token t; (t = weft_c_next(&lexer)).kind != WEFT_C_END && t.length;) {
        if (t.kind != WEFT_C_DIRECTIVE)
            continue;
        bool was_dead = e.live == 0;
        follow_directive(&e, &t);
        if (was_dead && e.live != 0) {
            text = t.text;
        } else if (!was_dead && e.live == 0) {
            weft_text_append(&live, text, (size_t)(lexer.at - text));
            weft_text_add(&live, "\n#error Weft took this branch for one that is never compiled\n");
        }
    }
    weft_text_add(&live, text);
    return weft_text_string(&live);
}
