/* NumPy 2.3's default rules for the notation, digits and padding of real numbers. */
#include "real_format.h"
#include "decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PRECISION = 8, WIDEST_RATIO = 1000 };
static const double least_positional = 1e-4;

/* A finite number's text, around its point and its "e". */
typedef struct pieces {
    char whole[WEFT_DECIMAL_MAX_DIGITS + 2], fraction[WEFT_DECIMAL_MAX_DIGITS + 5];
    int exponent;
} pieces;

static const char *sign_of(double value, bool plus)
{
    return signbit(value) && !isnan(value) ? "-" : plus ? "+" : "";
}

static const char *name_of_nonfinite(double value)
{
    return isnan(value) ? "nan" : "inf";
}

/* Where scientific notation starts, which is sooner in arrays than alone for float64. */
static double positional_limit(weft_type type, double for_double)
{
    return type == WEFT_F16 ? 1e3 : type == WEFT_F32 ? 1e6 : for_double;
}

/* Gives the fraction at least `fraction_width` digits. */
static pieces split(const char *sign, weft_decimal decimal, bool scientific, int fraction_width)
{
    pieces text = {.exponent = decimal.exponent};
    int count = (int)strlen(decimal.digits), point = scientific ? 1 : decimal.exponent + 1;
    char *to = stpcpy(text.whole, sign);
    if (point <= 0)
        *to = '0';
    for (int i = 0; i < point; i++)
        *to++ = (char)(i < count ? decimal.digits[i] : '0');
    to = text.fraction;
    for (int i = point; i < count || i < point + fraction_width; i++)
        *to++ = (char)(i >= 0 && i < count ? decimal.digits[i] : '0');
    return text;
}

/* In scientific notation, a number with short digits goes on with its exact ones. */
static pieces split_element(const weft_real_format *format, double value, int fraction_width)
{
    int most = (format->scientific ? 1 : weft_decimal_exponent(value) + 1) + PRECISION;
    weft_decimal decimal = weft_decimal_shortest(value, format->type, fraction_width + 1, most);
    return split(sign_of(value, format->plus), decimal, format->scientific, fraction_width);
}

/* NumPy makes these comparisons in the elements' own type. */
static bool needs_scientific(const double *values, size_t count, weft_type type)
{
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]) && values[i] != 0) {
            least = fmin(least, fabs(values[i]));
            greatest = fmax(greatest, fabs(values[i]));
        }
    return greatest >= positional_limit(type, 1e8) ||
           least < weft_decimal_round_to_type(least_positional, type) ||
           weft_decimal_round_to_type(greatest / least, type) > WIDEST_RATIO;
}

static void widen(int *width, int needed)
{
    if (needed > *width)
        *width = needed;
}

/* From the point on. */
static int tail_width(const weft_real_format *format)
{
    return 1 + format->fraction_width + (format->scientific ? 2 + format->exponent_width : 0);
}

weft_real_format weft_real_format_fit(const double *values, size_t count, weft_type type, bool plus)
{
    weft_real_format format = {type, plus, needs_scientific(values, count, type), 0, 0, 2};
    int nonfinite_width = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            widen(&nonfinite_width, (int)(strlen(sign_of(values[i], plus)) + strlen("inf")));
            continue;
        }
        pieces text = split_element(&format, values[i], 0);
        widen(&format.whole_width, (int)strlen(text.whole));
        widen(&format.fraction_width, (int)strlen(text.fraction));
        widen(&format.exponent_width, abs(text.exponent) >= 100 ? 3 : 2);
    }
    widen(&format.whole_width, nonfinite_width - tail_width(&format));
    return format;
}

void weft_real_format_element(char to[WEFT_REAL_TEXT_SIZE], const weft_real_format *format,
                              double value)
{
    if (!isfinite(value)) {
        int before = format->whole_width + tail_width(format) - (int)strlen("inf");
        snprintf(to, WEFT_REAL_TEXT_SIZE, "%*s%s", before, sign_of(value, format->plus),
                 name_of_nonfinite(value));
    } else if (format->scientific) {
        pieces text = split_element(format, value, format->fraction_width);
        snprintf(to, WEFT_REAL_TEXT_SIZE, "%*s.%se%+0*d", format->whole_width, text.whole,
                 text.fraction, format->exponent_width + 1, text.exponent);
    } else {
        pieces text = split_element(format, value, 0);
        snprintf(to, WEFT_REAL_TEXT_SIZE, "%*s.%-*s", format->whole_width, text.whole,
                 format->fraction_width, text.fraction);
    }
}

void weft_real_format_scalar(char to[WEFT_REAL_TEXT_SIZE], double value, weft_type type, bool plus,
                             bool is_part)
{
    if (!isfinite(value)) {
        snprintf(to, WEFT_REAL_TEXT_SIZE, "%s%s", sign_of(value, plus), name_of_nonfinite(value));
        return;
    }
    bool scientific = value != 0 && (fabs(value) < least_positional ||
                                     fabs(value) >= positional_limit(type, 1e16));
    weft_decimal decimal = weft_decimal_shortest(value, type, 1, WEFT_DECIMAL_MAX_DIGITS);
    pieces text = split(sign_of(value, plus), decimal, scientific, !scientific && !is_part);
    int length = snprintf(to, WEFT_REAL_TEXT_SIZE, "%s%s%s", text.whole, *text.fraction ? "." : "",
                          text.fraction);
    if (scientific)
        snprintf(to + length, WEFT_REAL_TEXT_SIZE - (size_t)length, "e%+03d", text.exponent);
}
