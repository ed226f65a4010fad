/* Python's arithmetic on numbers that are known when planning. */
#include <math.h>

#include "ops/python.h"

/* Integers stay well inside their 128 bits, so that a sum or a negation cannot overflow. */
enum { INTEGER_BITS = 125 };

typedef struct operation {
    weft_arena *arena;
    weft_op op;
    bool is_strict;
} operation;

static weft_value truth(bool value)
{
    return *weft_value_bool(value);
}

static weft_value real_number(double value)
{
    return (weft_value){WEFT_VALUE_FLOAT, .real = value};
}

static weft_value complex_number(double real, double imaginary)
{
    return (weft_value){WEFT_VALUE_COMPLEX, .real = real, .imaginary = imaginary};
}

static _Noreturn void refuse_overflow(const operation *o)
{
    WEFT_REFUSE(o->arena, "an integer has grown past the limit of %d bits; use a float",
                INTEGER_BITS);
}

static _Noreturn void refuse_operands(const operation *o, const char *numbers)
{
    WEFT_REFUSE(o->arena, "the operation '%s' is not defined for %s", weft_ops[o->op].name,
                numbers);
}

static void check_divisor(const operation *o, bool is_zero)
{
    if (is_zero && o->is_strict)
        WEFT_REFUSE(o->arena, "division by zero; for an infinity, write inf");
}

static weft_integer product(const operation *o, weft_integer a, weft_integer b)
{
    if (fabs((double)a * (double)b) > ldexp(1, INTEGER_BITS))
        refuse_overflow(o);
    return a * b;
}

static weft_integer integer_power(const operation *o, weft_integer base, weft_integer exponent)
{
    weft_integer result = 1;
    for (; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            result = product(o, result, base);
        if (exponent > 1)
            base = product(o, base, base);
    }
    return result;
}

static weft_integer shifted(const operation *o, weft_integer a, weft_integer count)
{
    if (count < 0 && o->is_strict)
        WEFT_REFUSE(o->arena, "a shift count cannot be negative");
    if (o->op == WEFT_OP_SHR)
        return a >> (count < 0 || count > 127 ? 127 : (int)count);
    return a && count >= 0 ? product(o, a, integer_power(o, 2, count)) : 0;
}

static weft_integer divided(const operation *o, weft_integer a, weft_integer b)
{
    check_divisor(o, !b);
    if (!b)
        return 0;
    bool rounds_down = a % b && (a < 0) != (b < 0);
    return o->op == WEFT_OP_REMAINDER ? a % b + (rounds_down ? b : 0) : a / b - rounds_down;
}

static weft_integer integer_result(const operation *o, weft_integer a, weft_integer b)
{
    switch (o->op) {
    case WEFT_OP_NEG: return -a;
    case WEFT_OP_ABS: return a < 0 ? -a : a;
    case WEFT_OP_NOT: return ~a;
    case WEFT_OP_ADD: return product(o, a + b, 1);
    case WEFT_OP_SUB: return product(o, a - b, 1);
    case WEFT_OP_MUL: return product(o, a, b);
    case WEFT_OP_FLOOR_DIVIDE:
    case WEFT_OP_REMAINDER: return divided(o, a, b);
    case WEFT_OP_POW: return integer_power(o, a, b);
    case WEFT_OP_SHL:
    case WEFT_OP_SHR: return shifted(o, a, b);
    case WEFT_OP_AND: return a & b;
    case WEFT_OP_OR: return a | b;
    case WEFT_OP_XOR: return a ^ b;
    case WEFT_OP_MIN: return a < b ? a : b;
    case WEFT_OP_MAX: return a > b ? a : b;
    default: refuse_operands(o, "integers");
    }
}

/* The exact remainder comes first, so that the quotient agrees with it. */
static double real_divided(const operation *o, double a, double b)
{
    check_divisor(o, b == 0);
    double rest = fmod(a, b), quotient = b == 0 ? a / b : (a - rest) / b;
    if (b != 0 && rest != 0 && (rest < 0) != (b < 0)) {
        rest += b;
        quotient--;
    }
    if (o->op == WEFT_OP_REMAINDER)
        return rest == 0 ? copysign(0, b) : rest;
    return quotient == 0 ? copysign(0, a / b) : rint(quotient);
}

static double real_result(const operation *o, double a, double b)
{
    switch (o->op) {
    case WEFT_OP_NEG: return -a;
    case WEFT_OP_ABS: return fabs(a);
    case WEFT_OP_ADD: return a + b;
    case WEFT_OP_SUB: return a - b;
    case WEFT_OP_MUL: return a * b;
    case WEFT_OP_DIV: check_divisor(o, b == 0); return a / b;
    case WEFT_OP_FLOOR_DIVIDE:
    case WEFT_OP_REMAINDER: return real_divided(o, a, b);
    case WEFT_OP_POW: check_divisor(o, a == 0 && b < 0); return pow(a, b);
    case WEFT_OP_MIN: return isnan(a) || a < b || (a == b && signbit(a)) ? a : b;
    case WEFT_OP_MAX: return isnan(a) || a > b || (a == b && !signbit(a)) ? a : b;
    case WEFT_OP_RINT: return rint(a);
    default: refuse_operands(o, "floats");
    }
}

static weft_value complex_product(weft_value a, weft_value b)
{
    return complex_number(a.real * b.real - a.imaginary * b.imaginary,
                          a.real * b.imaginary + a.imaginary * b.real);
}

/* Smith's method. */
static weft_value complex_quotient(const operation *o, weft_value a, weft_value b)
{
    check_divisor(o, b.real == 0 && b.imaginary == 0);
    bool is_flat = fabs(b.real) >= fabs(b.imaginary);
    weft_value turn = is_flat ? complex_number(1, -b.imaginary / b.real)
                              : complex_number(b.real / b.imaginary, -1);
    double divisor = complex_product(b, turn).real;
    a = complex_product(a, turn);
    return complex_number(a.real / divisor, a.imaginary / divisor);
}

static weft_value complex_power(const operation *o, weft_value a, weft_value b)
{
    if (b.imaginary == 0 && b.real == floor(b.real) && fabs(b.real) <= 100) {
        weft_value result = complex_number(1, 0);
        for (int n = (int)fabs(b.real); n; n /= 2, a = complex_product(a, a))
            result = n % 2 ? complex_product(result, a) : result;
        return b.real < 0 ? complex_quotient(o, complex_number(1, 0), result) : result;
    }
    double modulus = hypot(a.real, a.imaginary), angle = atan2(a.imaginary, a.real);
    check_divisor(o, modulus == 0 && (b.real < 0 || b.imaginary != 0));
    double length = pow(modulus, b.real) / exp(angle * b.imaginary);
    double phase = angle * b.real + (b.imaginary != 0 ? b.imaginary * log(modulus) : 0);
    return complex_number(length * cos(phase), length * sin(phase));
}

static weft_value complex_result(const operation *o, weft_value a, weft_value b)
{
    switch (o->op) {
    case WEFT_OP_NEG: return complex_number(-a.real, -a.imaginary);
    case WEFT_OP_ABS: return real_number(hypot(a.real, a.imaginary));
    case WEFT_OP_ADD: return complex_number(a.real + b.real, a.imaginary + b.imaginary);
    case WEFT_OP_SUB: return complex_number(a.real - b.real, a.imaginary - b.imaginary);
    case WEFT_OP_MUL: return complex_product(a, b);
    case WEFT_OP_DIV: return complex_quotient(o, a, b);
    case WEFT_OP_POW: return complex_power(o, a, b);
    default: refuse_operands(o, "complex numbers");
    }
}

/* Negative, zero, positive or NaN as a - b is, even where an integer has no exact float. */
static double order(const weft_value *a, const weft_value *b)
{
    double x = weft_value_real_part(a), y = weft_value_real_part(b);
    if (x != y)
        return x - y;
    if (!weft_value_is_integer(a) && !weft_value_is_integer(b))
        return 0;
    return (double)((weft_value_is_integer(a) ? a->integer : (weft_integer)x) -
                    (weft_value_is_integer(b) ? b->integer : (weft_integer)y));
}

static weft_value compare(const operation *o, const weft_value *a, const weft_value *b)
{
    if (o->op == WEFT_OP_EQ || o->op == WEFT_OP_NE)
        return truth((order(a, b) == 0 && a->imaginary == b->imaginary) == (o->op == WEFT_OP_EQ));
    if (a->kind == WEFT_VALUE_COMPLEX || b->kind == WEFT_VALUE_COMPLEX)
        WEFT_REFUSE(o->arena, "complex numbers have no order; compare their abs() or .real");
    return truth(o->op == WEFT_OP_LT ? order(a, b) < 0 : order(a, b) <= 0);
}

weft_value weft_literal_apply(weft_scope *scope, weft_op op, const weft_value *a,
                              const weft_value *b, bool is_strict)
{
    const operation *o = &(operation){scope->arena, op, is_strict};
    b = b ? b : a;
    if (weft_ops[op].result == WEFT_RESULT_BOOL)
        return compare(o, a, b);
    weft_value_kind kind = a->kind > b->kind ? a->kind : b->kind;
    double x = weft_value_real_part(a), y = weft_value_real_part(b);
    bool is_root = op == WEFT_OP_POW && is_strict && x < 0 && isfinite(x + y) && y != floor(y);
    if (kind == WEFT_VALUE_COMPLEX || is_root)
        return complex_result(o, complex_number(x, a->imaginary), complex_number(y, b->imaginary));
    if (kind == WEFT_VALUE_FLOAT || op == WEFT_OP_DIV || (op == WEFT_OP_POW && y < 0))
        return real_number(real_result(o, x, y));
    bool keeps_bool = op == WEFT_OP_AND || op == WEFT_OP_OR || op == WEFT_OP_XOR ||
                      op == WEFT_OP_MIN || op == WEFT_OP_MAX;
    return (weft_value){keeps_bool ? kind : WEFT_VALUE_INT,
                        .integer = integer_result(o, a->integer, b->integer)};
}
