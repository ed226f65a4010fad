/* Shortest digits, found by trying each length with the C library's exact conversions. */
#include "decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* significand * 10^scale */
typedef struct candidate {
    uint64_t significand;
    int scale;
} candidate;

double weft_decimal_round_to_type(double value, weft_type type)
{
    enum { HALF_FRACTION_BITS = 10, HALF_LEAST_EXPONENT = -14, HALF_LARGEST = 65504 };
    if (type != WEFT_F16 || value == 0 || !isfinite(value))
        return type == WEFT_F32 ? (float)value : value;
    int exponent = ilogb(value) < HALF_LEAST_EXPONENT ? HALF_LEAST_EXPONENT : ilogb(value);
    double spacing = ldexp(1, exponent - HALF_FRACTION_BITS);
    double rounded = nearbyint(value / spacing) * spacing;
    return fabs(rounded) > HALF_LARGEST ? copysign(INFINITY, value) : rounded;
}

int weft_decimal_exponent(double value)
{
    char text[64];
    snprintf(text, sizeof text, "%.24e",
             value); /* too many digits for a carry to reach the first */
    return (int)strtol(strchr(text, 'e') + 1, NULL, 10);
}

static candidate nearest(double magnitude, int digits)
{
    char text[64];
    snprintf(text, sizeof text, "%.*e", digits - 1, magnitude);
    candidate found = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
        if (*at != '.')
            found.significand = found.significand * 10 + (uint64_t)(*at - '0');
    found.scale = (int)strtol(at + 1, NULL, 10) - (digits - 1);
    return found;
}

static double read_back(candidate number, weft_type type)
{
    char text[64];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", number.significand, number.scale);
    if (type == WEFT_F32)
        return strtof(text, NULL);
    return weft_decimal_round_to_type(strtod(text, NULL), type);
}

static weft_decimal spell(candidate number)
{
    weft_decimal decimal;
    int length = snprintf(decimal.digits, sizeof decimal.digits, "%" PRIu64, number.significand);
    decimal.exponent = number.significand ? number.scale + length - 1 : 0;
    while (length > 1 && decimal.digits[length - 1] == '0')
        decimal.digits[--length] = '\0';
    return decimal;
}

weft_decimal weft_decimal_shortest(double value, weft_type type, int fewest, int most)
{
    double magnitude = fabs(value);
    for (int digits = fewest;; digits++) {
        candidate near = nearest(magnitude, digits);
        double back = read_back(near, type);
        if (back == magnitude)
            return spell(near);
        /* A power of two has twice the room above it, so the next candidate up may serve. */
        candidate above = {near.significand + 1, near.scale};
        if (back < magnitude && read_back(above, type) == magnitude)
            return spell(above);
        if (digits >= most)
            return spell(near);
    }
}
