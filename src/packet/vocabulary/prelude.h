/* What every packet needs first: the target, the element types and ways to name an instruction. */

#if defined(__CUDACC__)
#define PACKET_CUDA 1
#define PACKET_OPENCL 0
#define PACKET_CPU 0
#define PACKET_INLINE static __device__ __forceinline__
#define PACKET_OUTLINE static __device__ __noinline__
#define PACKET_TABLE static __device__ const
/* An f64 takes one instruction to fetch from constant memory, and two as a literal. */
#define PACKET_WIDE_CONSTANT static __constant__
#define PACKET_TERMS const
#pragma nv_diag_suppress 177 /* a function is not used */
typedef bool packet_bool;
#elif defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
#pragma OPENCL FP_CONTRACT OFF
#define PACKET_CUDA 0
#define PACKET_OPENCL 1
#define PACKET_CPU 0
#define PACKET_INLINE static inline __attribute__((always_inline))
#define PACKET_OUTLINE static __attribute__((noinline))
#define PACKET_TABLE static __constant
#define PACKET_WIDE_CONSTANT PACKET_TABLE
#define PACKET_TERMS __constant
typedef unsigned char packet_bool; /* a bool can be neither an argument nor a vector's lane */
#else
#define PACKET_CUDA 0
#define PACKET_OPENCL 0
#if defined(SYCL_LANGUAGE_VERSION)
#define PACKET_CPU 0
typedef bool packet_bool;
#else
#define PACKET_CPU 1
typedef _Bool packet_bool;
#endif
#define PACKET_INLINE static inline __attribute__((always_inline, unused))
#define PACKET_OUTLINE static __attribute__((noinline, unused))
#define PACKET_TABLE static __attribute__((unused)) const
#define PACKET_WIDE_CONSTANT PACKET_TABLE
#define PACKET_TERMS const /* what a pointer into a table points to */
#endif

#if PACKET_CUDA || defined(__NV_CL_C_VERSION) || defined(__NVPTX__)
#define PACKET_NVIDIA 1
#else
#define PACKET_NVIDIA 0
#endif

typedef signed char i8;
typedef short i16;
typedef int i32;
typedef unsigned char u8;
typedef unsigned short u16, f16, bf16;
typedef unsigned u32;
typedef float f32;
#if PACKET_OPENCL
typedef long i64;
typedef unsigned long u64;
#else
typedef long long i64;
typedef unsigned long long u64;
#endif
#if PACKET_OPENCL && defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if !PACKET_OPENCL || defined(cl_khr_fp64)
#define PACKET_HAS_DOUBLES 1
typedef double f64;
#else
#define PACKET_HAS_DOUBLES 0
#endif
#if defined(PACKET_WIDE_ATOMICS)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

/* Each x86 level includes the one before. */
#if PACKET_CPU && defined(__x86_64__)
#define PACKET_X86 1
#else
#define PACKET_X86 0
#endif
#if PACKET_X86 && defined(__AVX2__) && defined(__FMA__) && defined(__F16C__)
#define PACKET_AVX2 1
#else
#define PACKET_AVX2 0
#endif
#if PACKET_AVX2 && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)
#define PACKET_AVX512 1
#else
#define PACKET_AVX512 0
#endif
#if PACKET_CPU && defined(__aarch64__)
#define PACKET_NEON 1
#else
#define PACKET_NEON 0
#endif
#if !PACKET_CPU || PACKET_AVX2 || PACKET_NEON || defined(__FP_FAST_FMA)
#define PACKET_HAS_FMA 1
#else
#define PACKET_HAS_FMA 0
#endif
#define PACKET_REGISTER_BYTES (PACKET_AVX512 ? 64 : PACKET_AVX2 ? 32 : 16)

#define PACKET_JOIN_NOW(a, b) a##b
#define PACKET_JOIN(a, b) PACKET_JOIN_NOW(a, b)
#define PACKET_STRING_NOW(a) #a
#define PACKET_STRING(a) PACKET_STRING_NOW(a)

/* The unsigned integer of so many bytes. */
#define PACKET_WORD_2 u16
#define PACKET_WORD_4 u32
#define PACKET_WORD_8 u64
#define PACKET_WORD(bytes) PACKET_JOIN(PACKET_WORD_, bytes)

/* One of two things, by the bits in a float. */
#define PACKET_IF_32(narrow, wide) narrow
#define PACKET_IF_64(narrow, wide) wide
#define PACKET_BY_WIDTH(bits, narrow, wide) PACKET_JOIN(PACKET_IF_, bits)(narrow, wide)

#if PACKET_CPU
#define PACKET_VECTOR(bytes) __attribute__((vector_size(bytes)))
#define PACKET_ANYWHERE __attribute__((aligned(1), may_alias))
#define PACKET_EACH(i, count) _Pragma("GCC unroll 64") for (int i = 0; i < (int)(count); i++)

/* The list 0, step, 2 * step and so on, with one number for each lane. */
#define PACKET_STEPS(lanes, step) PACKET_JOIN(PACKET_STEPS_, lanes)(0, (step))
#define PACKET_STEPS_2(i, step) i, i + step
#define PACKET_STEPS_4(i, step) PACKET_STEPS_2(i, step), PACKET_STEPS_2(i + 2 * step, step)
#define PACKET_STEPS_8(i, step) PACKET_STEPS_4(i, step), PACKET_STEPS_4(i + 4 * step, step)
#define PACKET_STEPS_16(i, step) PACKET_STEPS_8(i, step), PACKET_STEPS_8(i + 8 * step, step)
#define PACKET_STEPS_32(i, step) PACKET_STEPS_16(i, step), PACKET_STEPS_16(i + 16 * step, step)
#define PACKET_STEPS_64(i, step) PACKET_STEPS_32(i, step), PACKET_STEPS_32(i + 32 * step, step)

/* Runs a statement on each register of the packets a and b, called x and y, and gives the packet
 * of what it leaves in x. */
#define PACKET_BY_REGISTER(type, a, b, ...)                                                        \
    ({                                                                                             \
        PACKET_JOIN(register_, type) parts[PACKET_JOIN(parts_, type)];                             \
        PACKET_EACH (i, PACKET_JOIN(parts_, type)) {                                               \
            __attribute__((unused)) PACKET_JOIN(register_, type) x, y;                             \
            x = PACKET_JOIN(part_, type)(a, i);                                                    \
            y = PACKET_JOIN(part_, type)(b, i);                                                    \
            __VA_ARGS__;                                                                           \
            parts[i] = x;                                                                          \
        }                                                                                          \
        PACKET_JOIN(join_, type)(parts);                                                           \
    })
#endif

/* The letter in an instruction for signed or unsigned lanes. */
#define PACKET_SIGN_0 "u"
#define PACKET_SIGN_1 "s"
#define PACKET_SIGN(is_signed) PACKET_JOIN(PACKET_SIGN_, is_signed)

/* An instruction that the vector operators cannot reach is written as assembly. That has one
 * spelling for every register width and for every version of gcc and clang, as builtins do not. */
#if PACKET_X86
#define PACKET_LETTER_8 "b"
#define PACKET_LETTER_16 "w"
#define PACKET_LETTER_32 "d"
#define PACKET_LETTER_64 "q"
#define PACKET_LETTER(bits) PACKET_JOIN(PACKET_LETTER_, bits)
#define PACKET_PS(bits) PACKET_BY_WIDTH(bits, "ps", "pd")
#define PACKET_EXTEND_0 "zx"
#define PACKET_EXTEND_1 "sx"
#define PACKET_EXTEND(is_signed) PACKET_JOIN(PACKET_EXTEND_, is_signed)
#if PACKET_AVX512
#define PACKET_ROUND "rndscale"
#else
#define PACKET_ROUND "round"
#endif
#if defined(__AVX__)
#define PACKET_VEX "v"
#define PACKET_ASM_2(name, x, y) __asm__("v" name " %2, %1, %0" : "=v"(x) : "v"(x), "v"(y))
#else
#define PACKET_VEX ""
#define PACKET_ASM_2(name, x, y) __asm__(name " %1, %0" : "+x"(x) : "x"(y))
#endif
#define PACKET_ASM_1(name, to, x) __asm__(PACKET_VEX name " %1, %0" : "=v"(to) : "v"(x))
#define PACKET_UNARY(type, name, a) PACKET_BY_REGISTER(type, a, a, PACKET_ASM_1(name, x, x))
#define PACKET_BINARY(type, name, a, b) PACKET_BY_REGISTER(type, a, b, PACKET_ASM_2(name, x, y))

/* The AVX-512 comparison for a relation and a type, and the mask that it makes of two packets. */
#define PACKET_COMPARISON(relation, is_float, is_signed, bits)                                     \
    PACKET_JOIN(PACKET_COMPARISON_, PACKET_JOIN(is_float, is_signed))(relation, bits)
#define PACKET_COMPARISON_00(relation, bits) "vpcmp" relation "u" PACKET_LETTER(bits)
#define PACKET_COMPARISON_01(relation, bits) "vpcmp" relation PACKET_LETTER(bits)
#define PACKET_COMPARISON_10(relation, bits) "vcmp" relation PACKET_PS(bits)
#define PACKET_COMPARE(type, mask_type, name, a, b)                                                \
    ({                                                                                             \
        mask_type mask = 0, bits;                                                                  \
        PACKET_EACH (i, PACKET_JOIN(parts_, type)) {                                               \
            __asm__(name " %2, %1, %0"                                                             \
                    : "=k"(bits)                                                                   \
                    : "v"(PACKET_JOIN(part_, type)(a, i)), "v"(PACKET_JOIN(part_, type)(b, i)));   \
            mask |= (mask_type)(bits << i * PACKET_JOIN(part_lanes_, type));                       \
        }                                                                                          \
        mask;                                                                                      \
    })
#elif PACKET_NEON
#define PACKET_SHAPE_8 ".16b"
#define PACKET_SHAPE_16 ".8h"
#define PACKET_SHAPE_32 ".4s"
#define PACKET_SHAPE_64 ".2d"
#define PACKET_V(operand, bits) " %" #operand PACKET_JOIN(PACKET_SHAPE_, bits)
#define PACKET_UNARY(type, bits, name, a)                                                          \
    PACKET_BY_REGISTER(type, a, a,                                                                 \
                       __asm__(name PACKET_V(0, bits) "," PACKET_V(1, bits)                        \
                               : "=w"(x)                                                           \
                               : "w"(x)))
#define PACKET_BINARY(type, bits, name, a, b)                                                      \
    PACKET_BY_REGISTER(type, a, b,                                                                 \
                       __asm__(name PACKET_V(0, bits) "," PACKET_V(1, bits) "," PACKET_V(2, bits)  \
                               : "=w"(x)                                                           \
                               : "w"(x), "w"(y)))
#endif

/* These give `a` in a way that NVIDIA's compiler cannot see through. That keeps it from two forms
 * which its assembler, as of 13.0, gets wrong: a minimum or maximum of three signed integers loses
 * an operand's negation, and a 16-bit negation does not wrap. */
PACKET_INLINE u32 opaque_32(u32 a)
{
#if PACKET_NVIDIA
    asm("" : "+r"(a));
#endif
    return a;
}

PACKET_INLINE u64 opaque_64(u64 a)
{
#if PACKET_NVIDIA
    asm("" : "+l"(a));
#endif
    return a;
}

/* gcc 12 leaves a frame unaligned if it reaches all its arrays through pointers, and then faults on
 * its own aligned moves. One direct use of an aligned place prevents that. */
PACKET_INLINE void align_frame(void)
{
#if PACKET_X86 && !defined(__clang__)
    __attribute__((aligned(64))) u64 place;
    __asm__ volatile("" : "=m"(place));
#endif
}

PACKET_INLINE void stream_fence(void)
{
#if PACKET_X86
    __asm__ volatile("sfence" ::: "memory");
#endif
}

#if !PACKET_OPENCL
PACKET_INLINE void prefetch(__attribute__((unused)) const void *address)
{
#if PACKET_CPU
    __builtin_prefetch(address);
#endif
}
#endif

#if PACKET_CPU
PACKET_INLINE void prefetch_distant(const void *address)
{
    __builtin_prefetch(address, 0, 2);
}
#endif

/* A distant prefetch that stays behind the arithmetic that gives `value`, which fills a register.
 */
#if PACKET_X86
#define PACKET_PREFETCH_AFTER(address, value)                                                      \
    __asm__ volatile("prefetcht1 %0" : : "m"(*(const char *)(address)), "v"(value))
#else
#define PACKET_PREFETCH_AFTER(address, value) prefetch_distant(address)
#endif

#if PACKET_X86
PACKET_OUTLINE void stream_bytes(void *to, const void *from, i64 count)
{
    typedef f32 part PACKET_VECTOR(PACKET_REGISTER_BYTES) PACKET_ANYWHERE;
    i64 head = (i64)(-(u64)to % 64);
    head = head < count ? head : count;
    i64 tail = count - (count - head) % 64;
    if (head)
        __builtin_memcpy(to, from, (u64)head);
    for (i64 at = head; at < tail; at += PACKET_REGISTER_BYTES)
        __asm__(PACKET_VEX "movntps %1, %0"
                : "=m"(*(part *)((char *)to + at))
                : "v"(*(const part *)((const char *)from + at)));
    if (tail < count)
        __builtin_memcpy((char *)to + tail, (const char *)from + tail, (u64)(count - tail));
}
#endif
