/* The math functions under test, and how far a result is from the truth. */
#ifndef WEFT_TESTS_MATH_FUNCTIONS_H
#define WEFT_TESTS_MATH_FUNCTIONS_H

#include "base/op.h"

#include <math.h>
#include <mpfr.h>

typedef struct math_function {
    weft_op op;
    bool reflects;    /* below 0, a last place is no less than that of 1 or of f(1 - x) */
    double low, high; /* where most uses lie */
    double bound;     /* in last places; 0 where the result is defined to the bit */
    /* One of these gives the truth. */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    double (*exact)(double, double, weft_type);
    /* The C library's version, if it has one, in types wider than f32 and f64. */
    double (*screen32)(double);
    long double (*screen64)(long double);
} math_function;

/* Ends with a row whose range is empty. */
extern const math_function math_functions[];

#define EACH_FUNCTION(f) for (const math_function *f = math_functions; f->low < f->high; f++)

/* The error in units of the true value's last place. It is infinite for a wrong sign, and for a
 * NaN, an infinity or an exact zero that is out of place. */
double error_of(const math_function *f, weft_type type, double x, double y, double result);
/* The same, given the truth, which it overwrites. */
double error_from(const math_function *f, weft_type type, double x, mpfr_ptr truth, double result);

/* False only if the error is surely below `threshold`. It is much faster than error_of(). */
bool may_exceed(const math_function *f, weft_type type, double x, double result, double threshold);

/* Zeros differ by their signs, and all NaNs are alike. */
static inline bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* Rounds to f32, or leaves an f64 alone. */
static inline double in_type(double value, weft_type type)
{
    return type == WEFT_F32 ? (float)value : value;
}

#endif
