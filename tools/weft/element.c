/* Reading elements of each type, and spelling them. */
#include "element.h"
#include "stop.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_complex(weft_type type)
{
    return type == WEFT_C64 || type == WEFT_C128;
}

/* bfloat16 is not among NumPy's own floats, and prints by a plainer rule. */
static bool is_numpy_float(weft_type type)
{
    return type == WEFT_F16 || type == WEFT_F32 || type == WEFT_F64 || is_complex(type);
}

static weft_type part_type(weft_type type)
{
    return type == WEFT_C64 ? WEFT_F32 : type == WEFT_C128 ? WEFT_F64 : type;
}

/* A 16-bit float with that many bits of fraction. */
static double widen_short(uint16_t bits, int fraction_bits)
{
    int top = (1 << (15 - fraction_bits)) - 1, exponent = bits >> fraction_bits & top;
    int fraction = bits & ((1 << fraction_bits) - 1), shift = top / 2 + fraction_bits;
    double magnitude = exponent == top ? (fraction ? NAN : INFINITY)
                       : exponent      ? ldexp(fraction + (1 << fraction_bits), exponent - shift)
                                       : ldexp(fraction, 1 - shift);
    return bits >> 15 ? -magnitude : magnitude;
}

static double read_part(weft_type type, const void *element, int part)
{
    switch (part_type(type)) {
    case WEFT_F16: return widen_short(*(const uint16_t *)element, 10);
    case WEFT_BF16: return widen_short(*(const uint16_t *)element, 7);
    case WEFT_F32: return ((const float *)element)[part];
    default: return ((const double *)element)[part];
    }
}

/* Spells a boolean, an integer or a bfloat16, and returns the length. */
static int spell_plain(char to[WEFT_ELEMENT_TEXT_SIZE], int width, weft_type type,
                       const void *element)
{
#define SPELL(format, value) snprintf(to, WEFT_ELEMENT_TEXT_SIZE, "%*" format, width, value)
    switch (type) {
    case WEFT_BOOL: return SPELL("s", *(const uint8_t *)element ? "True" : "False");
    case WEFT_I8: return SPELL(PRId8, *(const int8_t *)element);
    case WEFT_I16: return SPELL(PRId16, *(const int16_t *)element);
    case WEFT_I32: return SPELL(PRId32, *(const int32_t *)element);
    case WEFT_I64: return SPELL(PRId64, *(const int64_t *)element);
    case WEFT_U8: return SPELL(PRIu8, *(const uint8_t *)element);
    case WEFT_U16: return SPELL(PRIu16, *(const uint16_t *)element);
    case WEFT_U32: return SPELL(PRIu32, *(const uint32_t *)element);
    case WEFT_U64: return SPELL(PRIu64, *(const uint64_t *)element);
    default: {
        double value = read_part(type, element, 0);
        return SPELL("g", isnan(value) ? NAN : value);
    }
    }
#undef SPELL
}

static int plain_width(weft_type type, const void *const *elements, size_t count)
{
    int width = type == WEFT_BOOL ? (int)strlen("False") : 0;
    for (size_t i = 0; i < count && type != WEFT_BF16; i++) {
        char text[WEFT_ELEMENT_TEXT_SIZE];
        width = spell_plain(text, width, type, elements[i]);
    }
    return width;
}

weft_element_format weft_element_format_fit(weft_type type, const void *const *elements,
                                            size_t count)
{
    weft_element_format format = {.type = type};
    if (!is_numpy_float(type)) {
        format.width = plain_width(type, elements, count);
        return format;
    }
    double *values = weft_need(calloc(count, sizeof *values));
    for (int part = 0; part <= is_complex(type); part++) {
        for (size_t i = 0; i < count; i++)
            values[i] = read_part(type, elements[i], part);
        format.parts[part] = weft_real_format_fit(values, count, part_type(type), part == 1);
    }
    free(values);
    return format;
}

void weft_element_in_array(char to[WEFT_ELEMENT_TEXT_SIZE], const weft_element_format *format,
                           const void *element)
{
    if (!is_numpy_float(format->type)) {
        spell_plain(to, format->width, format->type, element);
        return;
    }
    weft_real_format_element(to, &format->parts[0], read_part(format->type, element, 0));
    if (!is_complex(format->type))
        return;
    char *end = strchr(to, '\0');
    weft_real_format_element(end, &format->parts[1], read_part(format->type, element, 1));
    /* The "j" goes before the padding. */
    end = strchr(end, '\0');
    memcpy(end, " ", sizeof " ");
    while (end[-1] == ' ')
        end--;
    *end = 'j';
}

void weft_element_alone(char to[WEFT_ELEMENT_TEXT_SIZE], weft_type type, const void *element)
{
    if (!is_numpy_float(type)) {
        spell_plain(to, 0, type, element);
        return;
    }
    double real = read_part(type, element, 0);
    if (!is_complex(type)) {
        weft_real_format_scalar(to, real, type, false, false);
        return;
    }
    bool shows_real = real != 0 || signbit(real);
    char parts[2][WEFT_REAL_TEXT_SIZE];
    weft_real_format_scalar(parts[0], real, part_type(type), false, true);
    weft_real_format_scalar(parts[1], read_part(type, element, 1), part_type(type), shows_real,
                            true);
    if (shows_real)
        snprintf(to, WEFT_ELEMENT_TEXT_SIZE, "(%s%sj)", parts[0], parts[1]);
    else
        snprintf(to, WEFT_ELEMENT_TEXT_SIZE, "%sj", parts[1]);
}
