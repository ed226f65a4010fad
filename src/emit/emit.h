/* Emitting a scheduled kernel as source code. */
#ifndef WEFT_EMIT_EMIT_H
#define WEFT_EMIT_EMIT_H

#include "kernel/launch.h"
#include "kernel/target.h"

/* In OpenCL C `kernel` is a keyword, so the entry point has this name. Each buffer is two arguments
 * there: a cl_mem or a pointer, and a cl_ulong of bytes past it. Each scalar is a cl_ulong, with
 * the value in its low bytes. */
#define WEFT_OPENCL_ENTRY "weft_kernel"

/* How a source tells its compiler of a register budget, where the dialect has no word for one. */
#define WEFT_REGISTERS_LINE "#define REGISTER_BUDGET "

/* Whether a source names the lines that it came from, which its compiler should then keep. */
bool weft_source_has_lines(const char *source);

/* The first line of a source that holds a user's function, which needs other flags. */
#define WEFT_CALLS_C "/* With C functions */\n"
#define WEFT_CALLS_CXX "/* With C++ functions */\n"

typedef struct weft_source {
    const char *kernel;
    const char *opening, *library; /* what goes before the packet functions, and after them */
    const char *mentions;          /* the code that calls those */
    const char *unit;              /* once weft_source_unit() has made it */
} weft_source;

weft_source weft_emit_kernel(weft_arena *arena, const weft_kernel *kernel,
                             const weft_target *target);
/* The whole translation unit, which takes far longer to make than the kernel does. It includes no
 * header, but for the standard ones that a user's function needs on a CPU. */
const char *weft_source_unit(weft_arena *arena, weft_source *source);
/* A CPU's kernel alone, as a static weft_cpu_entry, for a file that holds several. */
const char *weft_emit_static_kernel(weft_arena *arena, const weft_kernel *kernel,
                                    const weft_target *target, const char *name);

#endif
