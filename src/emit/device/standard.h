/* The parts of C's standard headers that a GPU's compiler lacks. */

typedef i8 int8_t;
typedef i16 int16_t;
typedef i32 int32_t;
typedef i64 int64_t;
typedef u8 uint8_t;
typedef u16 uint16_t;
typedef u32 uint32_t;
typedef u64 uint64_t;

#define INT8_MAX 127
#define INT8_MIN (-128)
#define INT16_MAX 32767
#define INT16_MIN (-32768)
#define INT32_MAX 2147483647
#define INT32_MIN (-INT32_MAX - 1)
#define INT64_MAX 9223372036854775807L
#define INT64_MIN (-INT64_MAX - 1)
#define UINT8_MAX 255
#define UINT16_MAX 65535
#define UINT32_MAX 4294967295U
#define UINT64_MAX 18446744073709551615UL
#define LLONG_MAX INT64_MAX
#define LLONG_MIN INT64_MIN
#define ULLONG_MAX UINT64_MAX
#define SIZE_MAX UINT64_MAX
#define INT32_C(number) number
#define INT64_C(number) number##L
#define UINT32_C(number) number##U
#define UINT64_C(number) number##UL

#undef assert
#if PACKET_OPENCL
#define assert(truth) ((void)0)
#else
#define assert(...) ((void)0)
#endif
#undef offsetof
#define offsetof(type, member) ((size_t) & ((type *)0)->member)
#ifndef NULL
#define NULL 0
#endif

#if PACKET_CUDA
#pragma nv_diag_suppress 2361, 2362 /* C lets a value narrow in braces */
typedef long ptrdiff_t, intptr_t;
typedef unsigned long uintptr_t;
#define CHAR_BIT 8
#define INT_MAX INT32_MAX
#define INT_MIN INT32_MIN
#define UINT_MAX UINT32_MAX
#define LONG_MAX INT64_MAX
#define LONG_MIN INT64_MIN
#define FLT_EPSILON 0x1p-23f
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define INFINITY ((float)(1e300 * 1e300))
#define NAN (__int_as_float(0x7fc00000))
#define HUGE_VAL ((double)INFINITY)
#define HUGE_VALF INFINITY
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI 0.3183098861837907
#define M_2_PI (2 * M_1_PI)
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 (M_SQRT2 / 2)

/* CUDA overloads these for floats and doubles alone, so that an integer would be ambiguous. */
#define WEFT_UNARY(name)                                                                           \
    template <class X> double name(X x)                                                            \
    {                                                                                              \
        return name((double)x);                                                                    \
    }
#define WEFT_BINARY(name, second)                                                                  \
    template <class X, class Y> double name(X x, Y y)                                              \
    {                                                                                              \
        return name((double)x, (second)y);                                                         \
    }
WEFT_UNARY(logb)
WEFT_UNARY(tgamma)
WEFT_BINARY(fdim, double)
WEFT_BINARY(ldexp, int)
WEFT_BINARY(nextafter, double)
WEFT_BINARY(remainder, double)
WEFT_BINARY(scalbn, int)

namespace std
{
using ::abs;
using ::int32_t;
using ::int64_t;
using ::isfinite;
using ::isinf;
using ::isnan;
using ::ptrdiff_t;
using ::size_t;
using ::uint32_t;
using ::uint64_t;
template <class T> constexpr const T &min(const T &a, const T &b)
{
    return b < a ? b : a;
}
template <class T> constexpr const T &max(const T &a, const T &b)
{
    return a < b ? b : a;
}
} // namespace std
#else
PACKET_INLINE void *weft_memcpy(void *to, const void *from, size_t bytes)
{
    return __builtin_memcpy(to, from, bytes), to;
}

PACKET_INLINE void *weft_memset(void *to, int byte, size_t bytes)
{
    return __builtin_memset(to, byte, bytes), to;
}

PACKET_INLINE int weft_abs(int x)
{
    return x < 0 ? -x : x;
}

PACKET_INLINE long weft_labs(long x)
{
    return x < 0 ? -x : x;
}

/* OpenCL C overloads these, so that an integer is ambiguous and no name ends in f. */
#ifdef cl_khr_fp64
#define WEFT_FOR_DOUBLES(definition) definition
#else
#define WEFT_FOR_DOUBLES(definition)
#endif
#define WEFT_UNARY(name)                                                                           \
    PACKET_INLINE float weft_##name##f(float x)                                                    \
    {                                                                                              \
        return name(x);                                                                            \
    }                                                                                              \
    WEFT_FOR_DOUBLES(PACKET_INLINE double weft_##name(double x) { return name(x); })
#define WEFT_BINARY(name, single, twice)                                                           \
    PACKET_INLINE float weft_##name##f(float x, single y)                                          \
    {                                                                                              \
        return name(x, y);                                                                         \
    }                                                                                              \
    WEFT_FOR_DOUBLES(PACKET_INLINE double weft_##name(double x, twice y) { return name(x, y); })
WEFT_UNARY(logb)
WEFT_UNARY(tgamma)
WEFT_BINARY(fdim, float, double)
WEFT_BINARY(frexp, int *, int *)
WEFT_BINARY(ldexp, int, int)
WEFT_BINARY(modf, float *, double *)
WEFT_BINARY(nextafter, float, double)
WEFT_BINARY(remainder, float, double)

#undef fdim
#define fdim weft_fdim
#define fdimf weft_fdimf
#undef frexp
#define frexp weft_frexp
#define frexpf weft_frexpf
#undef ldexp
#define ldexp weft_ldexp
#define ldexpf weft_ldexpf
#undef logb
#define logb weft_logb
#define logbf weft_logbf
#undef modf
#define modf weft_modf
#define modff weft_modff
#undef nextafter
#define nextafter weft_nextafter
#define nextafterf weft_nextafterf
#undef remainder
#define remainder weft_remainder
#define remainderf weft_remainderf
#undef tgamma
#define tgamma weft_tgamma
#define tgammaf weft_tgammaf
#define scalbn weft_ldexp
#define scalbnf weft_ldexpf
#define labs weft_labs
#define llabs weft_labs
#undef abs
#define abs weft_abs
#define memcpy weft_memcpy
#define memset weft_memset
#define static_assert _Static_assert
#define register
#define lround(x) ((long)round(x))
#define lrint(x) ((long)rint(x))
#define llround lround
#define llrint lrint
#endif
