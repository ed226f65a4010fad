/* The names that a QFunction expects of libCEED. Define WEFT_CEED_FLOAT for single precision. */
#ifndef WEFT_COMPAT_CEED_TYPES_H
#define WEFT_COMPAT_CEED_TYPES_H

#ifdef CEED_RUNNING_JIT_PASS
/* A kernel calls the function on one point at a time, and puts the calls across its lanes. */
#define CEED_Q_VLA 1
#define CEED_QFUNCTION(name) static int name
#define CeedPragmaSIMD
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define CEED_Q_VLA Q
#define CEED_QFUNCTION(name) __attribute__((flatten, unused)) static int name
#ifdef __clang__
#define CeedPragmaSIMD _Pragma("clang loop vectorize(assume_safety)")
#else
#define CeedPragmaSIMD _Pragma("GCC ivdep")
#endif
#endif

#define CEED_QFUNCTION_HELPER static inline
#define CEED_QFUNCTION_ATTR
#define CEED_QFUNCTION_HELPER_ATTR
#define CeedPragmaOMP(directive)
#define CeedPragmaOptimizeOff
#define CeedPragmaOptimizeOn

typedef enum { CEED_SCALAR_FP32, CEED_SCALAR_FP64 } CeedScalarType;
#ifdef WEFT_CEED_FLOAT
typedef float CeedScalar;
#define CEED_SCALAR_IS_FP32
#define CEED_SCALAR_TYPE CEED_SCALAR_FP32
#define CEED_EPSILON 6e-8
#else
typedef double CeedScalar;
#define CEED_SCALAR_IS_FP64
#define CEED_SCALAR_TYPE CEED_SCALAR_FP64
#define CEED_EPSILON 1e-16
#endif

typedef int32_t CeedInt;
typedef signed char CeedInt8;
typedef ptrdiff_t CeedSize;
#define CeedInt_FMT "d"
#define CeedInt8_FMT "d"
#define CeedSize_FMT "td"

typedef enum { CEED_NOTRANSPOSE, CEED_TRANSPOSE } CeedTransposeMode;

typedef enum {
    CEED_EVAL_NONE = 0,
    CEED_EVAL_INTERP = 1,
    CEED_EVAL_GRAD = 2,
    CEED_EVAL_DIV = 4,
    CEED_EVAL_CURL = 8,
    CEED_EVAL_WEIGHT = 16
} CeedEvalMode;

typedef enum {
    CEED_ERROR_UNSUPPORTED = -3,
    CEED_ERROR_BACKEND,
    CEED_ERROR_MAJOR,
    CEED_ERROR_SUCCESS,
    CEED_ERROR_MINOR,
    CEED_ERROR_DIMENSION,
    CEED_ERROR_INCOMPLETE,
    CEED_ERROR_INCOMPATIBLE,
    CEED_ERROR_ACCESS
} CeedErrorType;

/* Passes on a failure. */
#define CeedCall(call)                                                                             \
    do {                                                                                           \
        const int weft_code = (call);                                                              \
        if (weft_code)                                                                             \
            return weft_code;                                                                      \
    } while (0)

static inline CeedInt CeedIntMin(CeedInt x, CeedInt y)
{
    return y < x ? y : x;
}

static inline CeedInt CeedIntMax(CeedInt x, CeedInt y)
{
    return y > x ? y : x;
}

static inline CeedInt CeedIntPow(CeedInt x, CeedInt exponent)
{
    CeedInt product = 1;
    for (CeedInt k = 0; k < exponent; k++)
        product *= x;
    return product;
}

#endif
