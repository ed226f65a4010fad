/* Reading number and string literals. */
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "lang/lexer.h"

/* Past this, no program has enough digits to bring a number back into a double's range. */
enum { LARGEST_EXPONENT = 100000000 };

static char lower_case(char letter)
{
    return (char)(letter | 0x20);
}

/* What a digit is worth in any base up to 16, and 16 for any other character. */
static int digit_value(char c)
{
    if (weft_is_digit(c))
        return c - '0';
    return lower_case(c) >= 'a' && lower_case(c) <= 'f' ? lower_case(c) - 'a' + 10 : 16;
}

/* Copies a run of digits without the underscores between them, and returns its end. */
static const char *copy_digits(const char *at, int base, weft_text *digits)
{
    while (digit_value(*at) < base) {
        weft_text_append(digits, at++, 1);
        at += at[0] == '_' && digit_value(at[1]) < base;
    }
    return at;
}

static const weft_value *make_integer(weft_source *source, const char *digits, int base)
{
    weft_integer integer = 0;
    for (; *digits; digits++)
        if (__builtin_mul_overflow(integer, base, &integer) ||
            __builtin_add_overflow(integer, digit_value(*digits), &integer))
            WEFT_REFUSE(source->arena, "this integer is too large; write it as a float");
    return weft_value_int(source->scope, integer);
}

/* Adds an exponent such as "e-3", if one is there, to `*exponent`, and returns its end. */
static const char *read_exponent(weft_arena *arena, const char *at, int64_t *exponent)
{
    if (lower_case(*at) != 'e')
        return at;
    const char *first = at + 1 + (at[1] == '+' || at[1] == '-');
    if (!weft_is_digit(*first))
        return at;
    weft_text digits = {.arena = arena};
    const char *end = copy_digits(first, 10, &digits);
    int64_t size = weft_least(strtoll(weft_text_string(&digits), NULL, 10), LARGEST_EXPONENT);
    *exponent += at[1] == '-' ? -size : size;
    return end;
}

static const weft_value *read_decimal(weft_source *source, const char **at)
{
    weft_text digits = {.arena = source->arena};
    const char *whole_end = copy_digits(*at, 10, &digits), *end = whole_end;
    size_t whole_digits = digits.length;
    if (*end == '.')
        end = copy_digits(end + 1, 10, &digits);
    int64_t exponent = -(int64_t)(digits.length - whole_digits);
    end = read_exponent(source->arena, end, &exponent);
    bool is_imaginary = lower_case(*end) == 'j';
    *at = end + is_imaginary;

    if (*at == whole_end) {
        const char *text = weft_text_string(&digits);
        if (*text == '0' && text[strspn(text, "0")])
            WEFT_REFUSE(source->arena, "an integer cannot start with 0; octal starts with 0o");
        return make_integer(source, text, 10);
    }
    /* The point has moved into the exponent, so the locale has no say in what strtod() reads. */
    weft_text_print(&digits, "e%lld", (long long)exponent);
    double real = strtod(weft_text_string(&digits), NULL);
    return is_imaginary ? weft_value_complex(source->scope, 0, real)
                        : weft_value_float(source->scope, real);
}

static int prefixed_base(const char *at)
{
    switch (at[0] == '0' ? lower_case(at[1]) : 0) {
    case 'b': return 2;
    case 'o': return 8;
    case 'x': return 16;
    default: return 0;
    }
}

const weft_value *weft_read_number(weft_source *source, int *next)
{
    const char *at = source->text + *next;
    const weft_value *number;
    source->position = *next;
    int base = prefixed_base(at);
    if (base) {
        weft_text digits = {.arena = source->arena};
        at = copy_digits(at + 2 + (at[2] == '_'), base, &digits);
        if (!digits.length || weft_is_digit(*at))
            WEFT_REFUSE(source->arena, "this is not a number in base %d", base);
        number = make_integer(source, weft_text_string(&digits), base);
    } else {
        number = read_decimal(source, &at);
    }
    *next = (int)(at - source->text);
    if (weft_is_letter(*at))
        WEFT_REFUSE_AT(source, *next, "unexpected '%c' after a number; %s", *at,
                       *at == 'i' ? "an imaginary number is written as 2j"
                                  : "a product needs '*', and a number takes no suffix");
    return number;
}

/* Adds what the backslash at `at` stands for. As in Python, an unknown escape stays as it is. */
static void add_escape(weft_text *text, const char *at, bool is_raw)
{
    static const char escapes[] = "nt\\'\"", meanings[] = "\n\t\\'\"";
    const char *escape = strchr(escapes, at[1]);
    if (!is_raw && escape)
        weft_text_append(text, &meanings[escape - escapes], 1);
    else if (is_raw || at[1] != '\n')
        weft_text_append(text, at, 2);
}

const weft_value *weft_read_string(weft_source *source, int *next, bool is_raw)
{
    const char *opening = source->text + *next;
    size_t quotes = opening[1] == *opening && opening[2] == *opening ? 3 : 1;
    weft_text text = {.arena = source->arena};
    const char *at = opening + quotes;
    while (strncmp(at, opening, quotes) != 0) {
        if (!*at || (*at == '\n' && quotes == 1))
            WEFT_REFUSE_AT(source, *next, "this string is never closed");
        if (*at == '\\') {
            add_escape(&text, at, is_raw);
            at += 2;
        } else {
            weft_text_append(&text, at++, 1);
        }
    }
    *next = (int)(at + quotes - source->text);
    return weft_value_string(source->scope, weft_text_string(&text));
}
