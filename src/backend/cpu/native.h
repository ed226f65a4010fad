/* Launching a tape on the CPU's threads. */
#ifndef WEFT_BACKEND_CPU_NATIVE_H
#define WEFT_BACKEND_CPU_NATIVE_H

#include "backend/cpu/scratch.h"
#include "runtime/device.h"

extern const weft_tape_limits weft_native_limits;

/* `pool` serves a tape whose scratch memory is too large for a thread's stack. */
weft_status weft_native_launch(const weft_tape *tape, const weft_target *target, weft_scratch *pool,
                               const weft_launch *launch, void *const *arguments, int threads,
                               weft_failure *failure);

#endif
