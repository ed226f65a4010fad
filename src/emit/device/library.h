/* The words that a call of a user's function is written in, for every dialect. */

#define CEED_RUNNING_JIT_PASS
#if PACKET_CPU && !defined(__clang__)
#define WEFT_GCC 1
#else
#define WEFT_GCC 0
#endif

/* ---- In the user's text, as src/point rewrites it */

#if WEFT_GCC
#define WEFT_TRIANGLE _Pragma("GCC unroll 10")
#else
#define WEFT_TRIANGLE
#endif

#if PACKET_OPENCL /* whose older compilers have no variadic macros */
#define WEFT_TAG(keyword, name) typedef keyword name name
#define WEFT_DECLARED(symbol) symbol
#else
#define WEFT_TAG(keyword, name)
#define WEFT_DECLARED(...) (__VA_ARGS__)
#endif

#ifdef __cplusplus
struct weft_any {
    void *pointer;
    template <class T> operator T *() const
    {
        return (T *)pointer;
    }
};
#define WEFT_ANY(pointer) (weft_any{(void *)pointer})
template <class T> using weft_same = T;
#define WEFT_LITERAL(...) weft_same<__VA_ARGS__>
#define WEFT_SWITCHED(name) auto name =
#define WEFT_LINKAGE extern "C"
#define WEFT_NOEXCEPT noexcept
#define restrict __restrict__
#define _Static_assert static_assert
#define _Alignas alignas
#if PACKET_CUDA
#define _Bool bool
#endif
#else
#define WEFT_ANY(pointer) pointer
#if PACKET_OPENCL /* where an array literal is in no address space until it is given one */
#define WEFT_LITERAL(type) (__private type)
#else
#define WEFT_LITERAL(...) (__VA_ARGS__)
#endif
#define WEFT_SWITCHED(name) __auto_type name = +/* which promotes a bit-field */
#define WEFT_LINKAGE
#define WEFT_NOEXCEPT
#endif

/* Its helpers are all inlined. Fields of another type than the kernel's are an error. */
#if WEFT_GCC && defined(__cplusplus)
#define WEFT_BEGIN_SOURCE _Pragma("GCC visibility push(hidden)")
#define WEFT_END_SOURCE _Pragma("GCC visibility pop")
#define WEFT_END_ENTRY
#elif WEFT_GCC
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#define WEFT_BEGIN_SOURCE _Pragma("GCC visibility push(hidden)")
#define WEFT_END_SOURCE                                                                            \
    _Pragma("GCC visibility pop") _Pragma("GCC diagnostic push")                                   \
        _Pragma("GCC diagnostic error \"-Wincompatible-pointer-types\"")
#define WEFT_END_ENTRY _Pragma("GCC diagnostic pop")
#elif __clang_major__ >= 8 &&                                                                      \
    !defined(__NV_CL_C_VERSION) /* NVIDIA's OpenCL refuses the attribute */
#pragma clang diagnostic error "-Wimplicit-function-declaration"
#define WEFT_BEGIN_SOURCE                                                                          \
    _Pragma("clang attribute push(__attribute__((always_inline)), apply_to = function)")
#define WEFT_END_SOURCE                                                                            \
    _Pragma("clang attribute pop") _Pragma("clang diagnostic push")                                \
        _Pragma("clang diagnostic error \"-Wincompatible-pointer-types\"")
#define WEFT_END_ENTRY _Pragma("clang diagnostic pop")
#else
#define WEFT_BEGIN_SOURCE
#define WEFT_END_SOURCE
#define WEFT_END_ENTRY
#endif

/* Whether a type keeps every bit of a value. A sum's size tells a float from an integer, and a
 * complex number cannot be compared. */
#define WEFT_IS_FLOAT(value) (sizeof((value) + 0L) == 4)
#define WEFT_IS_DOUBLE(value) (sizeof((value) + 0.0f) > 4)
#define WEFT_IS_REAL(value) (WEFT_IS_FLOAT(value) || WEFT_IS_DOUBLE(value))
#define WEFT_HOLDS(type, value)                                                                    \
    (sizeof((value) < 0) &&                                                                        \
     (WEFT_IS_REAL(value)                                                                          \
          ? WEFT_IS_DOUBLE((type)0) || (WEFT_IS_FLOAT((type)0) && WEFT_IS_FLOAT(value))            \
          : sizeof(value) + WEFT_IS_REAL((type)0) <= sizeof(type)))

#define WEFT_CHECK_FIELDS(out)                                                                     \
    _Static_assert(                                                                                \
        sizeof **out != (sizeof(WEFT_FIELD) == 4 ? 8 : 4),                                         \
        "Weft took these fields for another type; write theirs in the function's definition")

/* ---- Around it. Every array is indexed by constants once the loops are unrolled, so the slack and
 * the guards behind a field cost nothing unless the function reaches them. */

#if PACKET_CPU
#define WEFT_EACH(k, count) _Pragma("GCC unroll 2048") for (int k = 0; k < count; k++)
#define WEFT_FLATTEN __attribute__((flatten))
#define WEFT_RARE PACKET_OUTLINE
#define WEFT_SELDOM(truth) __builtin_expect(!!(truth), 0)
#define WEFT_SLACK 256
#else
#define WEFT_EACH(k, count) _Pragma("unroll") for (int k = 0; k < count; k++)
#define WEFT_FLATTEN
#define WEFT_RARE PACKET_INLINE
#define WEFT_SELDOM(truth) (truth)
#define WEFT_SLACK 64
#endif
#define WEFT_GUARD 16
#define WEFT_CANARY 0x1.5eedp-100f

#if WEFT_GCC
#define WEFT_ACROSS_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#elif PACKET_CPU
#define WEFT_ACROSS_LANES _Pragma("clang loop vectorize(enable) interleave_count(1)")
#endif

#if PACKET_CUDA
#define WEFT_PUNNED
#else
#define WEFT_PUNNED __attribute__((may_alias))
#endif
typedef u8 WEFT_PUNNED weft_word8;
typedef u16 WEFT_PUNNED weft_word16;
typedef u32 WEFT_PUNNED weft_word32;
typedef u64 WEFT_PUNNED weft_word64;

/* A step of a checksum. It is one to one, so a change to a single word always shows. */
#define WEFT_MIX(sum) (((sum) ^ (sum) >> 32) * 0x9e3779b97f4a7c15UL)

/* A mark is a NaN whose payload names a fault. Arithmetic carries it to the outputs. */
#define WEFT_MARK_32(fault) (0x7fd57700U | (fault))
#define WEFT_MARK_64(fault) (0x7ff0000000000000UL | (u64)(WEFT_MARK_32(fault) & 0x7fffff) << 29)

/* The fault that the first mark among some floats of `bytes` each names, or 0. */
WEFT_RARE int weft_find_mark(const void *values, int count, int bytes)
{
    int fault = 0;
    for (int k = count - 1; k >= 0; k--) {
        u64 bits = bytes == 4 ? ((const weft_word32 *)values)[k] : ((const weft_word64 *)values)[k];
        u64 first = bytes == 4 ? WEFT_MARK_32(0) : WEFT_MARK_64(0);
        u64 step = ((bits & ~((u64)1 << (8 * bytes - 1))) - first) >> (bytes == 4 ? 0 : 29);
        fault = step < 64 ? (int)step : fault;
    }
    return fault;
}

/* ---- Math. WEFT_MATH(name, T, arity, one, W, wide, zero) defines weft_math_name() from the packet
 * function `one`. `wide` is the same for the packet W. */

/* For tgmath.h: the function for floats if every argument is one. */
#define WEFT_GENERIC(name, sum) _Generic(sum, float : name##f, default : name)
#define WEFT_SAMPLE(x) _Generic((x) < 0 ? (x) : (x), float : 0.0f, default : 0.0)

#define WEFT_PARAMETERS_1(T) T x
#define WEFT_PARAMETERS_2(T) T x, T y
#define WEFT_ARGUMENTS_1(after) x after
#define WEFT_ARGUMENTS_2(after) x after, y after

#if WEFT_GCC && PACKET_X86 && WEFT_HAS_LANES
/* gcc vectorises a call under a condition only if it is a built-in function. So each keeps its own
 * name, and is linked to Weft's code and to that code's variants in the vector ABI. Adding a zero
 * that gcc cannot see through stops it from folding calls, or joining sin and cos, in other bits.
 */
static __attribute__((used)) f32 weft_zeros[2] = {-0.0f, -0.0f};
#define WEFT_LINKED(symbol) __asm__(symbol) __attribute__((weak, visibility("hidden")))

#define WEFT_VARIANT(isa, bytes, lanes, name, T, arity, W)                                         \
    typedef T weft_##isa##_##name PACKET_VECTOR(bytes);                                            \
    weft_##isa##_##name weft_##name##_##isa(WEFT_PARAMETERS_##arity(weft_##isa##_##name))          \
        WEFT_LINKED("_ZGV" #isa "N" PACKET_STRING(lanes) WEFT_LETTERS_##arity "_weft_" #name);     \
    weft_##isa##_##name weft_##name##_##isa(WEFT_PARAMETERS_##arity(weft_##isa##_##name))          \
    {                                                                                              \
        weft_##isa##_##name given[] = {WEFT_ARGUMENTS_##arity()};                                  \
        union {                                                                                    \
            weft_##isa##_##name copies[64 / bytes];                                                \
            W packets[64 / sizeof(W)];                                                             \
        } spread[2], result;                                                                       \
        PACKET_EACH (k, 64 / bytes * arity)                                                        \
            spread[k % arity].copies[k / arity] = given[k % arity];                                \
        PACKET_EACH (k, (bytes - 1) / sizeof(W) + 1)                                               \
            result.packets[k] = weft_wide_##name(WEFT_SPREAD_##arity);                             \
        return result.copies[0];                                                                   \
    }
#define WEFT_LETTERS_1 "v"
#define WEFT_LETTERS_2 "vv"
#define WEFT_SPREAD_1 spread[0].packets[k]
#define WEFT_SPREAD_2 spread[0].packets[k], spread[1].packets[k]
#define WEFT_LANES_f32(narrow, wide) narrow
#define WEFT_LANES_f64(narrow, wide) wide

#if defined(__AVX2__)
#define WEFT_VARIANT_32(...) WEFT_VARIANT(d, 32, __VA_ARGS__)
#elif defined(__AVX__)
#define WEFT_VARIANT_32(...) WEFT_VARIANT(c, 32, __VA_ARGS__)
#else
#define WEFT_VARIANT_32(...)
#endif
#if defined(__AVX512F__)
#define WEFT_VARIANT_64(...) WEFT_VARIANT(e, 64, __VA_ARGS__)
#else
#define WEFT_VARIANT_64(...)
#endif

#define WEFT_MATH(name, T, arity, one, W, wide, zero)                                              \
    WEFT_LINKAGE T name(WEFT_PARAMETERS_##arity(T)) WEFT_NOEXCEPT __asm__("weft_" #name)           \
        __attribute__((simd("notinbranch"), const));                                               \
    T weft_one_##name(WEFT_PARAMETERS_##arity(T)) WEFT_LINKED("weft_" #name);                      \
    T weft_one_##name(WEFT_PARAMETERS_##arity(T))                                                  \
    {                                                                                              \
        return one(WEFT_ARGUMENTS_##arity());                                                      \
    }                                                                                              \
    PACKET_OUTLINE W weft_wide_##name(WEFT_PARAMETERS_##arity(W))                                  \
    {                                                                                              \
        return wide(WEFT_ARGUMENTS_##arity());                                                     \
    }                                                                                              \
    WEFT_VARIANT(b, 16, WEFT_LANES_##T(4, 2), name, T, arity, W)                                   \
    WEFT_VARIANT_32(WEFT_LANES_##T(8, 4), name, T, arity, W)                                       \
    WEFT_VARIANT_64(WEFT_LANES_##T(16, 8), name, T, arity, W)                                      \
    PACKET_INLINE T weft_math_##name(WEFT_PARAMETERS_##arity(T))                                   \
    {                                                                                              \
        return name(WEFT_ARGUMENTS_##arity(+weft_zeros[zero]));                                    \
    }
#else
#if PACKET_CPU
#define WEFT_MATH_KIND PACKET_OUTLINE __attribute__((const))
#else
#define WEFT_MATH_KIND PACKET_INLINE
#endif
#define WEFT_MATH(name, T, arity, one, W, wide, zero)                                              \
    WEFT_MATH_KIND T weft_math_##name(WEFT_PARAMETERS_##arity(T))                                  \
    {                                                                                              \
        return one(WEFT_ARGUMENTS_##arity());                                                      \
    }
#endif
