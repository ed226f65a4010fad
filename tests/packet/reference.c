/* The scalar ops as base/op.h words them, sharing no code with the packets. */
#include "packet/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide;

static double decode_float(uint64_t bits, int exponent_bits, int fraction_bits)
{
    int top = (1 << exponent_bits) - 1, field = (int)(bits >> fraction_bits) & top;
    double fraction = ldexp((double)(bits % (1ULL << fraction_bits)), -fraction_bits);
    double size = field ? ldexp(1 + fraction, field - top / 2) : ldexp(fraction, 1 - top / 2);
    if (field == top)
        size = fraction == 0 ? INFINITY : NAN;
    return bits >> (exponent_bits + fraction_bits) ? -size : size;
}

weft_number reference_read(const void *memory, weft_type type)
{
    union {
        weft_number number;
        uint64_t bits;
        float single;
    } raw = {.bits = 0};
    memcpy(&raw, memory, weft_type_size(type));
    switch (type) {
    case WEFT_F16: return (weft_number){.real = decode_float(raw.bits, 5, 10)};
    case WEFT_BF16: return (weft_number){.real = decode_float(raw.bits, 8, 7)};
    case WEFT_F32: return (weft_number){.real = raw.single};
    case WEFT_F64: return raw.number;
    default: return weft_number_cast(raw.number, WEFT_I64, type);
    }
}

static wide integer_power(wide base, wide exponent)
{
    if (exponent < 0)
        return base == 1 || base == -1 ? (exponent % 2 ? base : 1) : 0;
    if (exponent == 0)
        return 1;
    uint64_t root = (uint64_t)integer_power(base, exponent / 2);
    return root * root * (exponent % 2 ? (uint64_t)base : 1);
}

static wide floor_quotient(wide a, wide b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static wide apply_to_integers(weft_op op, weft_type type, wide a, wide b)
{
    bool shifts_out = b < 0 || b >= 8 * (wide)weft_type_size(type);
    switch (op) {
    case WEFT_OP_EQ: return a == b;
    case WEFT_OP_NE: return a != b;
    case WEFT_OP_LT: return a < b;
    case WEFT_OP_LE: return a <= b;
    case WEFT_OP_NOT: return type == WEFT_BOOL ? !a : ~a;
    case WEFT_OP_AND: return a & b;
    case WEFT_OP_OR: return a | b;
    case WEFT_OP_XOR: return a ^ b;
    case WEFT_OP_SHL: return shifts_out ? 0 : a * ((wide)1 << b);
    case WEFT_OP_SHR: return shifts_out ? -(a < 0) : floor_quotient(a, (wide)1 << b);
    case WEFT_OP_NEG: return -a;
    case WEFT_OP_ABS: return a < 0 ? -a : a;
    case WEFT_OP_ADD: return a + b;
    case WEFT_OP_SUB: return a - b;
    case WEFT_OP_MUL: return (int64_t)((uint64_t)a * (uint64_t)b);
    case WEFT_OP_MUL_HIGH: return a * b >> 32;
    case WEFT_OP_MIN: return a < b ? a : b;
    case WEFT_OP_MAX: return a > b ? a : b;
    case WEFT_OP_FLOOR_DIVIDE: return b ? floor_quotient(a, b) : 0;
    case WEFT_OP_REMAINDER: return b ? a - b * floor_quotient(a, b) : 0;
    case WEFT_OP_FMOD: return b ? a % b : 0;
    case WEFT_OP_POW: return integer_power(a, b);
    default: abort();
    }
}

static double minimum(double a, double b)
{
    if (isnan(a) || isnan(b))
        return NAN;
    return a < b || (a == b && signbit(a)) ? a : b;
}

/* A double has digits enough that rounding its + - * / or root again to a float is harmless. */
static double apply_to_floats(weft_op op, weft_type type, double a, double b, double c)
{
    switch (op) {
    case WEFT_OP_EQ: return a == b;
    case WEFT_OP_NE: return a != b;
    case WEFT_OP_LT: return a < b;
    case WEFT_OP_LE: return a <= b;
    case WEFT_OP_NEG: return -a;
    case WEFT_OP_ABS: return fabs(a);
    case WEFT_OP_ADD: return a + b;
    case WEFT_OP_SUB: return a - b;
    case WEFT_OP_MUL: return a * b;
    case WEFT_OP_DIV: return a / b;
    case WEFT_OP_FMA: return type == WEFT_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    case WEFT_OP_MIN: return minimum(a, b);
    case WEFT_OP_MAX: return -minimum(-a, -b);
    case WEFT_OP_COPYSIGN: return copysign(a, b);
    case WEFT_OP_FLOOR: return floor(a);
    case WEFT_OP_CEIL: return ceil(a);
    case WEFT_OP_TRUNC: return trunc(a);
    case WEFT_OP_RINT: return rint(a);
    case WEFT_OP_ROUND_AWAY: return round(a);
    case WEFT_OP_SQRT: return sqrt(a);
    default: abort();
    }
}

static wide widen(weft_number number, weft_type type)
{
    return type == WEFT_U64 ? (wide)(uint64_t)number.integer : (wide)number.integer;
}

weft_number reference_apply(weft_op op, weft_type type, weft_type result, const weft_number x[3])
{
    if (op == WEFT_OP_CAST)
        return weft_number_cast(x[0], type, result);
    if (weft_type_is(type, WEFT_KIND_FLOAT)) {
        double real = apply_to_floats(op, type, x[0].real, x[1].real, x[2].real);
        return weft_number_cast((weft_number){.real = real}, WEFT_F64, result);
    }
    wide integer = apply_to_integers(op, type, widen(x[0], type), widen(x[1], type));
    return weft_number_cast((weft_number){.integer = (int64_t)integer}, WEFT_I64, result);
}
