/* The shortest decimal digits that identify a floating-point number. */
#ifndef WEFT_COMMAND_DECIMAL_H
#define WEFT_COMMAND_DECIMAL_H

#include <weft/weft.h>

enum { WEFT_DECIMAL_MAX_DIGITS = 17 };

typedef struct weft_decimal {
    char digits[WEFT_DECIMAL_MAX_DIGITS + 4]; /* at least one, and no zeros at the end but for 0 */
    int exponent;                             /* the power of ten of the first */
} weft_decimal;

/* The magnitude of a finite value of a real floating-point type, in as few digits from `fewest` on
 * as read back to it, or else rounded to `most`. */
weft_decimal weft_decimal_shortest(double value, weft_type type, int fewest, int most);
/* The power of ten of a finite value's first digit. */
int weft_decimal_exponent(double value);
/* The nearest value of float16, float32 or float64. */
double weft_decimal_round_to_type(double value, weft_type type);

#endif
