/* Making a tape from a kernel's nest. */
#ifndef WEFT_INTERPRET_MAKE_H
#define WEFT_INTERPRET_MAKE_H

#include "base/text.h"
#include "interpret/tape.h"
#include "kernel/launch.h"

/* What only a compiler can run in the kernel, as a noun phrase; or NULL if it can be a tape. */
const char *weft_tape_obstacle(weft_arena *arena, const weft_kernel *kernel);
/* The tape lives in the arena. Its arguments are the kernel's, and so are the bits that it gives on
 * a CPU. */
const weft_tape *weft_tape_make(weft_arena *arena, const weft_kernel *kernel,
                                weft_tape_limits limits);
weft_launch weft_tape_launch(const weft_tape *tape, const weft_kernel *kernel);
void weft_tape_print(weft_text *text, const weft_tape *tape);

#endif
