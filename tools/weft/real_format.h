/* Real numbers as NumPy prints them: alone, or aligned with the rest of an array. */
#ifndef WEFT_COMMAND_REAL_FORMAT_H
#define WEFT_COMMAND_REAL_FORMAT_H

#include <weft/weft.h>

enum { WEFT_REAL_TEXT_SIZE = 64 };

/* The form that all of an array's numbers share, or all of their real or imaginary parts. */
typedef struct weft_real_format {
    weft_type type; /* float16, float32 or float64 */
    bool plus, scientific;
    int whole_width, fraction_width, exponent_width;
} weft_real_format;

/* `plus` shows the sign of positive numbers too. */
weft_real_format weft_real_format_fit(const double *values, size_t count, weft_type type,
                                      bool plus);
void weft_real_format_element(char to[WEFT_REAL_TEXT_SIZE], const weft_real_format *format,
                              double value);
/* A part of a complex number has no ".0" after a whole value. */
void weft_real_format_scalar(char to[WEFT_REAL_TEXT_SIZE], double value, weft_type type, bool plus,
                             bool is_part);

#endif
