/* The scalar ops: all the arithmetic that a graph or a kernel can hold.
 *
 * Operands are real and share one type, except that SELECT's first is a bool. Each op is the packet
 * function of the same name, and gives the same bits on every target, NaN payloads aside.
 *
 * - Integers wrap. FLOOR_DIVIDE and REMAINDER follow Python, FMOD follows C, and on integers each
 *   gives 0 for a zero divisor.
 * - An integer POW with a negative exponent gives the truncated quotient: 0, unless the base is ±1.
 * - A shift by a negative count, or by the width or more, shifts every bit out.
 * - MIN and MAX give NaN if either operand is NaN, and take -0 to be less than +0.
 * - CAST is described at weft_number_cast(). BITCAST joins types of one size.
 * - MUL_HIGH is the upper half of the product of two uint32. */
#ifndef WEFT_BASE_OP_H
#define WEFT_BASE_OP_H

#include "base/type.h"

/* X(NAME, name, operands, the operands' kinds, result, rough cost in vector instructions) */
#define WEFT_OPS(X)                                                                                \
    X(CAST, cast, 1, REAL, GIVEN, 1)                                                               \
    X(BITCAST, bitcast, 1, NUMBER, GIVEN, 0)                                                       \
    X(SELECT, select, 3, REAL, SAME, 1)                                                            \
    X(EQ, eq, 2, REAL, BOOL, 1)                                                                    \
    X(NE, ne, 2, REAL, BOOL, 1)                                                                    \
    X(LT, lt, 2, NUMBER, BOOL, 1)                                                                  \
    X(LE, le, 2, NUMBER, BOOL, 1)                                                                  \
    X(NOT, not, 1, BITS, SAME, 1)                                                                  \
    X(AND, and, 2, BITS, SAME, 1)                                                                  \
    X(OR, or, 2, BITS, SAME, 1)                                                                    \
    X(XOR, xor, 2, BITS, SAME, 1)                                                                  \
    X(SHL, shl, 2, INTEGER, SAME, 2)                                                               \
    X(SHR, shr, 2, INTEGER, SAME, 2)                                                               \
    X(NEG, neg, 1, NUMBER, SAME, 1)                                                                \
    X(ABS, abs, 1, NUMBER, SAME, 1)                                                                \
    X(ADD, add, 2, NUMBER, SAME, 1)                                                                \
    X(SUB, sub, 2, NUMBER, SAME, 1)                                                                \
    X(MUL, mul, 2, NUMBER, SAME, 1)                                                                \
    X(MUL_HIGH, mul_high, 2, UNSIGNED, SAME, 4)                                                    \
    X(DIV, div, 2, FLOAT, SAME, 8)                                                                 \
    X(FMA, fma, 3, FLOAT, SAME, 1)                                                                 \
    X(MIN, min, 2, NUMBER, SAME, 2)                                                                \
    X(MAX, max, 2, NUMBER, SAME, 2)                                                                \
    X(COPYSIGN, copysign, 2, FLOAT, SAME, 1)                                                       \
    X(FLOOR, floor, 1, FLOAT, SAME, 2)                                                             \
    X(CEIL, ceil, 1, FLOAT, SAME, 2)                                                               \
    X(TRUNC, trunc, 1, FLOAT, SAME, 2)                                                             \
    X(RINT, rint, 1, FLOAT, SAME, 2)                                                               \
    X(ROUND_AWAY, round_away, 1, FLOAT, SAME, 4)                                                   \
    X(SQRT, sqrt, 1, FLOAT, SAME, 12)                                                              \
    X(FLOOR_DIVIDE, floor_divide, 2, NUMBER, SAME, 50)                                             \
    X(REMAINDER, remainder, 2, NUMBER, SAME, 40)                                                   \
    X(FMOD, fmod, 2, NUMBER, SAME, 40)                                                             \
    X(POW, pow, 2, NUMBER, SAME, 100)                                                              \
    X(CBRT, cbrt, 1, FLOAT, SAME, 40)                                                              \
    X(HYPOT, hypot, 2, FLOAT, SAME, 30)                                                            \
    X(EXP, exp, 1, FLOAT, SAME, 20)                                                                \
    X(EXP2, exp2, 1, FLOAT, SAME, 20)                                                              \
    X(EXPM1, expm1, 1, FLOAT, SAME, 25)                                                            \
    X(LOG, log, 1, FLOAT, SAME, 30)                                                                \
    X(LOG2, log2, 1, FLOAT, SAME, 30)                                                              \
    X(LOG10, log10, 1, FLOAT, SAME, 30)                                                            \
    X(LOG1P, log1p, 1, FLOAT, SAME, 35)                                                            \
    X(SIN, sin, 1, FLOAT, SAME, 30)                                                                \
    X(COS, cos, 1, FLOAT, SAME, 30)                                                                \
    X(TAN, tan, 1, FLOAT, SAME, 45)                                                                \
    X(ASIN, asin, 1, FLOAT, SAME, 40)                                                              \
    X(ACOS, acos, 1, FLOAT, SAME, 40)                                                              \
    X(ATAN, atan, 1, FLOAT, SAME, 35)                                                              \
    X(ATAN2, atan2, 2, FLOAT, SAME, 50)                                                            \
    X(SINH, sinh, 1, FLOAT, SAME, 40)                                                              \
    X(COSH, cosh, 1, FLOAT, SAME, 35)                                                              \
    X(TANH, tanh, 1, FLOAT, SAME, 35)                                                              \
    X(ASINH, asinh, 1, FLOAT, SAME, 60)                                                            \
    X(ACOSH, acosh, 1, FLOAT, SAME, 60)                                                            \
    X(ATANH, atanh, 1, FLOAT, SAME, 50)                                                            \
    X(SIGMOID, sigmoid, 1, FLOAT, SAME, 35)                                                        \
    X(ERF, erf, 1, FLOAT, SAME, 50)                                                                \
    X(ERFC, erfc, 1, FLOAT, SAME, 70)                                                              \
    X(NDTRI, ndtri, 1, FLOAT, SAME, 60)                                                            \
    X(LGAMMA, lgamma, 1, FLOAT, SAME, 110)                                                         \
    X(DIGAMMA, digamma, 1, FLOAT, SAME, 80)

typedef enum weft_op {
#define WEFT_OP_ENUMERATOR(NAME, ...) WEFT_OP_##NAME,
    WEFT_OPS(WEFT_OP_ENUMERATOR) WEFT_OP_COUNT
} weft_op;

typedef enum weft_op_result {
    WEFT_RESULT_SAME, /* the type of the last operand */
    WEFT_RESULT_BOOL,
    WEFT_RESULT_GIVEN
} weft_op_result;

typedef struct weft_op_traits {
    const char *name;
    int arity;
    weft_kind kinds;
    weft_op_result result;
    int cost;
} weft_op_traits;

extern const weft_op_traits weft_ops[WEFT_OP_COUNT];

#endif
