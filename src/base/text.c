/* Appending and formatting text. */
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Makes room for `length` more bytes and a terminator, and returns where they go. */
static char *extend(weft_text *text, size_t length)
{
    if (text->length + length >= text->capacity) {
        size_t capacity = 2 * text->length + length + 16;
        char *bytes = WEFT_ALLOCATE(text->arena, char, capacity);
        memcpy(bytes, weft_text_string(text), text->length);
        text->bytes = bytes;
        text->capacity = capacity;
    }
    text->length += length;
    return text->bytes + text->length - length;
}

void weft_text_append(weft_text *text, const char *bytes, size_t length)
{
    memcpy(extend(text, length), bytes, length);
}

void weft_text_add(weft_text *text, const char *string)
{
    weft_text_append(text, string, strlen(string));
}

static void print_list(weft_text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    vsnprintf(extend(text, length), length + 1, format, arguments);
}

void weft_text_print(weft_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_list(text, format, arguments);
    va_end(arguments);
}

static void add_real(weft_text *text, double real)
{
    weft_text_add(text, signbit(real) ? "-" : "");
    if (!isfinite(real) || real == 0) {
        weft_text_add(text, isnan(real) ? "nan" : real == 0 ? "0.0" : "inf");
        return;
    }
    int exponent = ilogb(real), digits = 13;
    uint64_t fraction = (uint64_t)ldexp(ldexp(fabs(real), -exponent) - 1, 4 * digits);
    for (; digits > 1 && fraction % 16 == 0; digits--)
        fraction /= 16;
    weft_text_print(text, "0x1.%0*" PRIx64 "p%d", digits, fraction, exponent);
}

void weft_text_add_number(weft_text *text, weft_number number, weft_type type)
{
    if (weft_type_is(type, WEFT_KIND_FLOAT))
        add_real(text, number.real);
    else if (type == WEFT_U64)
        weft_text_print(text, "%" PRIu64, (uint64_t)number.integer);
    else
        weft_text_print(text, "%" PRId64, number.integer);
}

void weft_text_add_file_name(weft_text *text, const char *name)
{
    weft_text_add(text, "\"");
    for (int length; *name; name += length ?: 1) {
        length = weft_character_length(name);
        if (!length || (unsigned char)*name < ' ' || *name == '"' || *name == '\\')
            weft_text_add(text, "_");
        else if (*name == '?')
            weft_text_add(text, "\\?"); /* which forms no trigraph */
        else
            weft_text_append(text, name, (size_t)length);
    }
    weft_text_add(text, "\"");
}

const char *weft_text_string(const weft_text *text)
{
    return text->bytes ? text->bytes : "";
}

const char *weft_format(weft_arena *arena, const char *format, ...)
{
    weft_text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    print_list(&text, format, arguments);
    va_end(arguments);
    return text.bytes;
}

const char *weft_format_shape(weft_arena *arena, int rank, const int64_t *extents)
{
    weft_text text = {.arena = arena};
    weft_text_add(&text, "(");
    for (int axis = 0; axis < rank; axis++)
        weft_text_print(&text, "%s%" PRId64, axis ? ", " : "", extents[axis]);
    weft_text_add(&text, rank == 1 ? ",)" : ")");
    return text.bytes;
}

int weft_character_length(const char *string)
{
    const unsigned char *bytes = (const unsigned char *)string;
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (bytes[0] < 0x80)
        return 1;
    int length = bytes[0] < 0xc0 ? 0 : bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    uint32_t code = bytes[0] & (0xffU >> length);
    for (int k = 1; k < length; k++) {
        if ((bytes[k] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[k] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code < 0xe000;
    return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}
