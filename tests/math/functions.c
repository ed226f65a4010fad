/* The true values, from MPFR. */
#include "math/functions.h"

#include <float.h>
#include <math.h>

enum { PRECISION = 96 };

static int true_sigmoid(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    mpfr_neg(result, x, rounding);
    mpfr_exp(result, result, rounding);
    mpfr_add_ui(result, result, 1, rounding);
    return mpfr_ui_div(result, 1, result, rounding);
}

static double screen_sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static long double screen_sigmoidl(long double x)
{
    return 1 / (1 + expl(-x));
}

static int true_lgamma(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    int sign;
    return mpfr_lgamma(result, &sign, x, rounding);
}

/* Newton's method on log(erfc), which is concave, and so converges from beyond the root. */
static long double screen_ndtril(long double p)
{
    long double tails = 2 * fminl(p, 1 - p), a = sqrtl(-logl(tails));
    for (int i = 0; i < 8 && isfinite(a); i++) {
        long double slope = 2 / sqrtl(M_PIl) * expl(-a * a), rest = erfcl(a);
        a += (tails > 0.5L ? 1 - tails - erfl(a) : logl(rest / tails) * rest) / slope;
    }
    return isnan(p) ? p : copysignl(a * M_SQRT2l, p - 0.5L);
}

/* One more step of Newton's method, on erfc(a) = 2 min(p, 1 - p), doubles the digits. */
static int true_ndtri(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    long double p = mpfr_get_ld(x, rounding), start = screen_ndtril(p), a = fabsl(start) / M_SQRT2l;
    if (!isnormal(start))
        return mpfr_set_ld(result, start, rounding);
    MPFR_DECL_INIT(root, 2 * PRECISION);
    MPFR_DECL_INIT(term, 2 * PRECISION);
    mpfr_set_ld(root, a, rounding);
    mpfr_erfc(term, root, rounding);
    mpfr_sub_d(term, term, (double)(2 * fminl(p, 1 - p)), rounding);
    mpfr_set_ld(term, mpfr_get_ld(term, rounding) * expl(a * a) * sqrtl(M_PIl) / 2, rounding);
    mpfr_add(root, root, term, rounding);
    mpfr_sqrt_ui(term, 2, rounding);
    mpfr_mul(result, root, term, rounding);
    return mpfr_setsign(result, result, start < 0, rounding);
}

static double screen_ndtri(double p)
{
    return (double)screen_ndtril(p);
}

static double exact_fmod(double x, double y, __attribute__((unused)) weft_type type)
{
    return fmod(x, y);
}

static double exact_remainder(double x, double y, weft_type type)
{
    double rest = fmod(x, y);
    if (rest == 0)
        return copysign(0, y);
    return (rest < 0) != (y < 0) ? in_type(rest + y, type) : rest;
}

/* NumPy's definition, with each step rounded to the type. */
static double exact_floor_divide(double x, double y, weft_type type)
{
    if (y == 0)
        return x / y;
    double rest = fmod(x, y), quotient = in_type(in_type(x - rest, type) / y, type);
    if (rest != 0 && (rest < 0) != (y < 0))
        quotient = in_type(quotient - 1, type);
    if (quotient == 0)
        return copysign(0, x / y);
    return floor(quotient) + (quotient - floor(quotient) > 0.5);
}

#define UNARY(NAME, name, from, to)                                                                \
    {                                                                                              \
        WEFT_OP_##NAME, .low = from, to, 2, .unary = mpfr_##name, .screen32 = name,                \
                        .screen64 = name##l                                                        \
    }

const math_function math_functions[] = {
    {WEFT_OP_FLOOR_DIVIDE, .low = -100, 100, 0, .exact = exact_floor_divide},
    {WEFT_OP_REMAINDER, .low = -100, 100, 0, .exact = exact_remainder},
    {WEFT_OP_FMOD, .low = -100, 100, 0, .exact = exact_fmod},
    {WEFT_OP_POW, .low = -1, 16, 2, .binary = mpfr_pow},
    UNARY(CBRT, cbrt, -8, 8),
    {WEFT_OP_HYPOT, .low = -4, 4, 2, .binary = mpfr_hypot},
    UNARY(EXP, exp, -4, 4),
    UNARY(EXP2, exp2, -4, 4),
    UNARY(EXPM1, expm1, -2, 2),
    UNARY(LOG, log, 0.25, 4),
    UNARY(LOG2, log2, 0.25, 4),
    UNARY(LOG10, log10, 0.25, 4),
    UNARY(LOG1P, log1p, -1, 2),
    UNARY(SIN, sin, -7, 7),
    UNARY(COS, cos, -7, 7),
    UNARY(TAN, tan, -7, 7),
    UNARY(ASIN, asin, -1, 1),
    UNARY(ACOS, acos, -1, 1),
    UNARY(ATAN, atan, -3, 3),
    {WEFT_OP_ATAN2, .low = -2, 2, 2, .binary = mpfr_atan2},
    UNARY(SINH, sinh, -3, 3),
    UNARY(COSH, cosh, -3, 3),
    UNARY(TANH, tanh, -2, 2),
    UNARY(ASINH, asinh, -2, 2),
    UNARY(ACOSH, acosh, 1, 2),
    UNARY(ATANH, atanh, -1, 1),
    {WEFT_OP_SIGMOID, .low = -4, 4, 2, .unary = true_sigmoid, .screen32 = screen_sigmoid,
     .screen64 = screen_sigmoidl},
    UNARY(ERF, erf, -3, 3),
    {WEFT_OP_ERFC, .low = -2, 10, 2, .unary = mpfr_erfc, .screen32 = erfc, .screen64 = erfcl},
    {WEFT_OP_NDTRI, .low = 0, 1, 4, .unary = true_ndtri, .screen32 = screen_ndtri,
     .screen64 = screen_ndtril},
    {WEFT_OP_LGAMMA, .low = -3, 6, 4, .unary = true_lgamma, .screen32 = lgamma, .screen64 = lgammal,
     .reflects = true},
    {WEFT_OP_DIGAMMA, .low = -3, 6, 4, .unary = mpfr_digamma, .reflects = true},
    {0},
};

/* The exponent of the last place of a number that is below 2^exponent. */
static long last_place(long exponent, weft_type type)
{
    long lowest = type == WEFT_F32 ? FLT_MIN_EXP : DBL_MIN_EXP;
    return (exponent > lowest ? exponent : lowest) -
           (type == WEFT_F32 ? FLT_MANT_DIG : DBL_MANT_DIG);
}

static double error_unless_same(double result, double expected)
{
    return is_same(result, expected) ? 0 : INFINITY;
}

double error_from(const math_function *f, weft_type type, double x, mpfr_ptr truth, double result)
{
    double nearest = in_type(mpfr_get_d(truth, MPFR_RNDN), type);
    bool cancels = f->unary && f->reflects && x < 0;
    if (!mpfr_regular_p(truth) || !isfinite(nearest) || !isfinite(result) ||
        (!cancels && !signbit(result) != !signbit(nearest)))
        return error_unless_same(result, nearest);
    long place = last_place(mpfr_get_exp(truth), type);
    if (cancels) {
        MPFR_DECL_INIT(mirror, DBL_MANT_DIG);
        mpfr_set_d(mirror, 1 - x, MPFR_RNDN);
        f->unary(mirror, mirror, MPFR_RNDN);
        long mirrored = last_place(1 + ilogb(fmax(1, fabs(mpfr_get_d(mirror, MPFR_RNDN)))), type);
        place = mirrored > place ? mirrored : place;
    }
    mpfr_sub_d(truth, truth, result, MPFR_RNDN);
    mpfr_mul_2si(truth, truth, -place, MPFR_RNDN);
    return fabs(mpfr_get_d(truth, MPFR_RNDN));
}

double error_of(const math_function *f, weft_type type, double x, double y, double result)
{
    if (f->exact)
        return error_unless_same(result, f->exact(x, y, type));
    MPFR_DECL_INIT(a, DBL_MANT_DIG);
    MPFR_DECL_INIT(b, DBL_MANT_DIG);
    MPFR_DECL_INIT(truth, PRECISION);
    mpfr_set_d(a, x, MPFR_RNDN);
    mpfr_set_d(b, y, MPFR_RNDN);
    if (f->unary)
        f->unary(truth, a, MPFR_RNDN);
    else
        f->binary(truth, a, b, MPFR_RNDN);
    return error_from(f, type, x, truth, result);
}

bool may_exceed(const math_function *f, weft_type type, double x, double result, double threshold)
{
    if (!f->screen32 || (type == WEFT_F64 && LDBL_MANT_DIG < 64))
        return true;
    threshold -= 0.01; /* for the C library's own error */
    int exponent;
    if (type == WEFT_F32) {
        double near = f->screen32(x);
        if (!isfinite((float)near) || !isfinite(result) || near == 0 || result == 0)
            return !is_same(result, (float)near);
        frexp(near, &exponent);
        return fabs(near - result) >= ldexp(threshold, (int)last_place(exponent, type));
    }
    long double near = f->screen64(x);
    if (!isfinite((double)near) || !isfinite(result) || near == 0 || result == 0)
        return !is_same(result, (double)near);
    frexpl(near, &exponent);
    return fabsl(near - result) >= ldexpl(threshold, (int)last_place(exponent, type));
}
