/* Parsing literals. Running them as programs would cost a compilation, and a device to run on. */
#include "literal.h"
#include "stop.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool accept(const char **at, const char *token)
{
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, token, strlen(token)) != 0)
        return false;
    *at += strlen(token);
    return true;
}

/* The letters, digits and points of one number, less the underscores between its digits. */
static char *take_token(const char **at)
{
    const char *start = *at, *end = start;
    for (; isalnum((unsigned char)*end) || *end == '.' || *end == '_'; end++)
        if (strchr("eEpP", *end) && (end[1] == '+' || end[1] == '-'))
            end++;
    char *token = weft_need(calloc((size_t)(end - start) + 1, 1)), *to = token;
    for (const char *c = start; c < end; c++)
        if (*c != '_' || c == start || !isxdigit((unsigned char)c[-1]) ||
            !isxdigit((unsigned char)c[1]))
            *to++ = *c;
    *at = end;
    return token;
}

static bool convert_integer(const char *token, bool negative, weft_number *number)
{
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(token, &end, strncasecmp(token, "0x", 2) == 0 ? 16 : 10);
    if (end == token || *end)
        return false;
    bool is_signed = magnitude <= (uint64_t)INT64_MAX + negative;
    *number = (weft_number){.type = is_signed ? WEFT_I64 : WEFT_U64,
                            .too_large = errno || (negative && !is_signed),
                            .integer = (int64_t)(negative ? -magnitude : magnitude)};
    number->parts[0] = is_signed ? (double)number->integer : (double)magnitude;
    return true;
}

static bool convert_floating(const char *token, bool negative, weft_number *number)
{
    char *end;
    double value = strtod(token, &end);
    bool imaginary = *end == 'j' || *end == 'J';
    *number = (weft_number){.type = imaginary ? WEFT_C128 : WEFT_F64};
    number->parts[imaginary] = negative ? -value : value;
    return end != token && !end[imaginary];
}

/* A real or an imaginary number, with its sign. */
static bool parse_term(const char **at, weft_number *number)
{
    bool negative = !accept(at, "+") && accept(at, "-");
    accept(at, "");
    char *token = take_token(at);
    bool parsed =
        convert_integer(token, negative, number) || convert_floating(token, negative, number);
    free(token);
    return parsed;
}

static bool parse_number(const char **at, weft_number *number)
{
    bool truth = accept(at, "True");
    if (truth || accept(at, "False")) {
        *number = (weft_number){.type = WEFT_BOOL, .integer = truth, .parts = {truth}};
        return true;
    }
    bool bracketed = accept(at, "(");
    if (!parse_term(at, number))
        return false;
    accept(at, "");
    if (number->type != WEFT_C128 && (**at == '+' || **at == '-')) {
        weft_number second;
        if (!parse_term(at, &second) || second.type != WEFT_C128)
            return false;
        number->type = WEFT_C128;
        number->parts[1] = second.parts[1];
    }
    return !bracketed || accept(at, ")");
}

bool weft_literal_number(const char *text, weft_number *number)
{
    return parse_number(&text, number) && accept(&text, "") && !*text;
}

typedef struct list_parser {
    const char *word, *at;
    int rank;                     /* -1 until the first number or empty list */
    int64_t shape[WEFT_MAX_RANK]; /* -1 until an axis's first list ends */
    weft_number *numbers;
    size_t count;
} list_parser;

static _Noreturn void refuse_at(const list_parser *parser, const char *reason)
{
    enum { SHOWN = 60 };
    const char *more = strlen(parser->word) > SHOWN ? "..." : "";
    if (*parser->at)
        weft_refuse("%.*s%s: %s, at '%.20s'", SHOWN, parser->word, more, reason, parser->at);
    weft_refuse("%.*s%s: the list is not closed; put it in quotes if it has spaces", SHOWN,
                parser->word, more);
}

static void set_rank(list_parser *parser, int rank)
{
    if (parser->rank >= 0 && parser->rank != rank)
        refuse_at(parser, "the list mixes numbers and lists at one depth");
    parser->rank = rank;
}

static void parse_element(list_parser *parser, int depth)
{
    const char *end = parser->at;
    weft_number *number = &parser->numbers[parser->count++];
    if (!parse_number(&end, number))
        refuse_at(parser, "expected a number or a list");
    if (number->too_large)
        refuse_at(parser, "an integer must fit in 64 bits; add a point to make it a float");
    set_rank(parser, depth);
    parser->at = end;
}

static void parse_item(list_parser *parser, int depth)
{
    if (!accept(&parser->at, "[")) {
        parse_element(parser, depth);
        return;
    }
    if (depth == WEFT_MAX_RANK)
        refuse_at(parser, "the list is nested more deeply than the limit on rank, 16");
    int64_t length = 0;
    for (bool more = true; !accept(&parser->at, "]"); more = accept(&parser->at, ","), length++) {
        if (!more)
            refuse_at(parser, "expected ',' or ']'");
        parse_item(parser, depth + 1);
    }
    if (length == 0)
        set_rank(parser, depth + 1);
    if (parser->shape[depth] >= 0 && parser->shape[depth] != length)
        weft_refuse("%.60s: the list is ragged: it has rows of %" PRId64 " and of %" PRId64
                    " items",
                    parser->word, parser->shape[depth], length);
    parser->shape[depth] = length;
}

/* These five types are declared in order of promotion, and int64 with uint64 gives float64. */
static weft_type common_type(const list_parser *parser)
{
    weft_type type = parser->count ? WEFT_BOOL : WEFT_F64;
    bool has_signed = false;
    for (size_t i = 0; i < parser->count; i++) {
        has_signed |= parser->numbers[i].type == WEFT_I64;
        type = parser->numbers[i].type > type ? parser->numbers[i].type : type;
    }
    return type == WEFT_U64 && has_signed ? WEFT_F64 : type;
}

weft_tensor *weft_literal_tensor(weft_context *context, const char *word, const char *text)
{
    list_parser parser = {.word = word, .at = text, .rank = -1};
    memset(parser.shape, -1, sizeof parser.shape);
    parser.numbers = weft_need(calloc(strlen(text) / 2 + 1, sizeof *parser.numbers));
    parse_item(&parser, 0);
    if (accept(&parser.at, "") && *parser.at)
        refuse_at(&parser, "expected nothing after the list");

    weft_type type = common_type(&parser);
    weft_tensor *tensor =
        weft_tensor_new(context, WEFT_HOST, type, parser.rank, parser.shape, NULL);
    if (!tensor)
        weft_stop(context);
    char *data = weft_tensor_data(tensor);
    size_t size = weft_type_size(type);
    for (size_t i = 0; i < parser.count; i++) {
        const weft_number *number = &parser.numbers[i];
        if (type == WEFT_BOOL)
            data[i] = (char)number->integer;
        else if (type == WEFT_I64 || type == WEFT_U64)
            memcpy(data + i * size, &number->integer, size);
        else
            memcpy(data + i * size, number->parts, size);
    }
    free(parser.numbers);
    return tensor;
}
