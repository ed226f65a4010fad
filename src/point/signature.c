/* What is read here is a guess, which the entry of each call has its compiler check. */
#include "point/signature.h"

#include <string.h>

#include "base/integer.h"

enum { MOST_EXPANSIONS = 200 };

/* An earlier row wins, as in `long double` and `short int`. */
static const struct {
    const char *words;
    int type;
} types[] = {
    {" CeedScalar ", WEFT_UNTYPED},
    {" complex _Complex __complex__ ", WEFT_C128},
    {" double double_t ", WEFT_F64},
    {" float float_t ", WEFT_F32},
    {" bool _Bool ", WEFT_BOOL},
    {" int8_t char ", WEFT_I8},
    {" int16_t short ", WEFT_I16},
    {" int64_t long ptrdiff_t ssize_t intptr_t intmax_t int_fast32_t int_fast64_t"
     " int_least64_t enum ",
     WEFT_I64},
    {" uint8_t ", WEFT_U8},
    {" uint16_t ", WEFT_U16},
    {" uint32_t ", WEFT_U32},
    {" uint64_t size_t uintptr_t uintmax_t uint_fast32_t uint_fast64_t uint_least64_t ", WEFT_U64},
    {" int32_t int signed unsigned ", WEFT_I32}};

enum { NO_ROW = WEFT_LENGTH(types) };

typedef struct spelling {
    int row;
    bool is_unsigned;
} spelling;

static spelling read_words(const weft_outline *o, const weft_c_token *t, const weft_c_token *end,
                           int *expansions);

/* A name that conditionals define in several ways spells nothing. */
static spelling read_word(const weft_outline *o, const weft_c_token *t, int *expansions)
{
    for (int row = 0; row < NO_ROW; row++)
        if (weft_c_is_among(t, types[row].words))
            return (spelling){row, weft_c_is(t, "unsigned")};
    const weft_c_item *macro = weft_c_find(&o->macros, t);
    const weft_c_item *latest = macro ? macro : weft_c_find(&o->types, t);
    spelling agreed = {.row = NO_ROW};
    for (const weft_c_item *d = latest; d && ++*expansions < MOST_EXPANSIONS; d = d->earlier) {
        const weft_c_token *first = macro ? d->body : d->equals ? d->equals : d->first;
        spelling s = read_words(o, first, macro || d->equals ? d->last + 1 : d->name, expansions);
        if (d != latest && (s.row != agreed.row || s.is_unsigned != agreed.is_unsigned))
            return (spelling){.row = NO_ROW};
        agreed = s;
    }
    return agreed;
}

static spelling read_words(const weft_outline *o, const weft_c_token *t, const weft_c_token *end,
                           int *expansions)
{
    spelling best = {.row = NO_ROW};
    for (; t < end; t++) {
        if (weft_c_is(t, "{") || (weft_c_is(t, "(") && weft_c_is(t - 1, "__attribute__")))
            t = weft_c_closing(t);
        if (weft_c_is(t, "<") && !weft_c_is(t - 1, "complex"))
            while (t + 1 < end && !weft_c_is(t, ">"))
                t++;
        spelling s = read_word(o, t, expansions);
        best = (spelling){s.row < best.row ? s.row : best.row, best.is_unsigned || s.is_unsigned};
    }
    return best;
}

static int type_of(spelling s)
{
    return s.row == NO_ROW ? WEFT_UNTYPED
                           : types[s.row].type + (s.is_unsigned ? WEFT_U8 - WEFT_I8 : 0);
}

int weft_c_type(const weft_outline *outline, const weft_c_token *t, const weft_c_token *end)
{
    return type_of(read_words(outline, t, end, &(int){0}));
}

/* A result whose type is a template's parameter has it from the symbol, or from an argument. */
static void read_template(const weft_outline *o, const weft_c_item *function, const char *symbol,
                          weft_c_signature *s)
{
    const weft_c_token *result = function->name - 1, *t = function->first;
    int place = 0;
    for (; t < result && !weft_c_same(t, result); t++)
        place += weft_c_is(t, ",");
    if (!weft_c_is(function->first, "template") || t == result)
        return;
    weft_c_lexer given = {symbol + strcspn(symbol, "<"), .line = 1};
    for (weft_c_token word; (word = weft_c_next(&given)).kind != WEFT_C_END;) {
        place -= weft_c_is(&word, ",");
        if (!place && word.kind == WEFT_C_WORD && s->result == WEFT_UNTYPED)
            s->result = type_of(read_word(o, &word, &(int){0}));
    }
    for (int k = 0, count; s->result == WEFT_UNTYPED && !s->model && k < s->arity; k++) {
        const weft_c_token *name = weft_c_parameter(function, k, &count);
        s->model = name && weft_c_same(name - 1 - weft_c_is(name - 1, "&"), result) ? k + 1 : 0;
    }
}

weft_c_signature weft_c_signature_of(const weft_outline *outline, const weft_c_item *function,
                                     const char *symbol)
{
    const weft_c_token *t = function->parameters, *close = weft_c_closing(t);
    weft_c_signature s = {.result = weft_c_first(close, function->body, " > ")
                                        ? weft_c_type(outline, close, function->body)
                                        : weft_c_type(outline, function->first, function->name)};
    weft_c_parameter(function, 0, &s.arity);
    for (int k = 0; k < WEFT_MAX_POINT_FIELDS; k++) {
        const weft_c_token *comma = weft_c_first(t + 1, close, " , "), *end = comma ? comma : close;
        s.parameters[k] = weft_c_type(outline, t, end);
        t = end;
    }
    read_template(outline, function, symbol, &s);
    return s;
}

int weft_c_signature_fit(const weft_c_signature *signature, int count, const weft_type *arguments)
{
    int fit = signature->arity == count;
    for (int k = 0; fit && k < count; k++) {
        int own = signature->parameters[k], given = (int)arguments[k];
        int promoted = given == WEFT_F32 ? WEFT_F64 : weft_types[given].size < 4 ? WEFT_I32 : given;
        fit += own == given ? 3 : own == WEFT_UNTYPED ? 2 : own == promoted;
    }
    return fit;
}
