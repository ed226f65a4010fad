/* The standard floating-point mode: round to nearest, keep subnormals, and trap nothing.
 *
 * weft_float_mode_enter() sets it for the calling thread, and returns the mode that
 * weft_float_mode_leave() puts back. The control register is written only if it must change. */
#ifndef WEFT_RUNTIME_FLOAT_MODE_H
#define WEFT_RUNTIME_FLOAT_MODE_H

#include <fenv.h>
#include <stdint.h>

#if defined(__x86_64__)

typedef unsigned weft_float_mode;
enum { WEFT_MXCSR_STANDARD = 0x1f80, WEFT_MXCSR_FLAGS = 0x3f };

static inline weft_float_mode weft_float_mode_enter(void)
{
    weft_float_mode mode = __builtin_ia32_stmxcsr();
    if ((mode & ~WEFT_MXCSR_FLAGS) != WEFT_MXCSR_STANDARD)
        __builtin_ia32_ldmxcsr(WEFT_MXCSR_STANDARD);
    return mode;
}

static inline void weft_float_mode_leave(weft_float_mode mode)
{
    if ((mode & ~WEFT_MXCSR_FLAGS) != WEFT_MXCSR_STANDARD)
        __builtin_ia32_ldmxcsr(mode);
}

#elif defined(__aarch64__)

typedef uint64_t weft_float_mode;

static inline weft_float_mode weft_float_mode_enter(void)
{
    weft_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    if (mode)
        __asm__ volatile("msr fpcr, xzr" : : : "memory");
    return mode;
}

static inline void weft_float_mode_leave(weft_float_mode mode)
{
    if (mode)
        __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else

typedef fenv_t weft_float_mode;

static inline weft_float_mode weft_float_mode_enter(void)
{
    weft_float_mode mode;
    fegetenv(&mode);
    fesetenv(FE_DFL_ENV);
    return mode;
}

static inline void weft_float_mode_leave(weft_float_mode mode)
{
    fesetenv(&mode);
}

#endif
#endif
