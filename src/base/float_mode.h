/* The standard floating-point mode: round to nearest, keep subnormals, and trap nothing.
 *
 * weft_float_mode_enter() sets it for the calling thread, and returns the mode that
 * weft_float_mode_leave() puts back. A control register is written only if it must change. */
#ifndef WEFT_BASE_FLOAT_MODE_H
#define WEFT_BASE_FLOAT_MODE_H

#include <fenv.h>
#include <stdint.h>

#if defined(__x86_64__)

/* The C library rounds as the x87 unit would, even where it reads or prints a double. */
typedef struct weft_float_mode {
    unsigned sse;
    uint16_t x87;
} weft_float_mode;

enum { WEFT_MXCSR_STANDARD = 0x1f80, WEFT_MXCSR_FLAGS = 0x3f, WEFT_X87_STANDARD = 0x37f };

/* Flags are cleared first, since one that is raised would trap once it is unmasked. */
static inline void weft_x87_set(uint16_t control)
{
    __asm__ volatile("fnclex\n\tfldcw %0" : : "m"(control) : "memory");
}

static inline weft_float_mode weft_float_mode_enter(void)
{
    uint16_t x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    weft_float_mode mode = {__builtin_ia32_stmxcsr(), x87};
    if ((mode.sse & ~WEFT_MXCSR_FLAGS) != WEFT_MXCSR_STANDARD)
        __builtin_ia32_ldmxcsr(WEFT_MXCSR_STANDARD);
    if (mode.x87 != WEFT_X87_STANDARD)
        weft_x87_set(WEFT_X87_STANDARD);
    return mode;
}

static inline void weft_float_mode_leave(weft_float_mode mode)
{
    if ((mode.sse & ~WEFT_MXCSR_FLAGS) != WEFT_MXCSR_STANDARD)
        __builtin_ia32_ldmxcsr(mode.sse);
    if (mode.x87 != WEFT_X87_STANDARD)
        weft_x87_set(mode.x87);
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
