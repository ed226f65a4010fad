/* The machine that runs tapes on a CPU. */
#ifndef WEFT_BACKEND_NATIVE_MACHINE_H
#define WEFT_BACKEND_NATIVE_MACHINE_H

#include "backend/native/loops.h"
#include "interpret/tape.h"

/* The loops for registers of this many bytes, which the processor must have; 0 for the baseline. */
const weft_loop_set *weft_loop_set_for(int register_bytes);

/* Runs the tasks in [begin, end) on this thread, in scratch memory of the tape's size. */
void weft_machine_run(const weft_loop_set *loops, const weft_tape *tape, char *scratch,
                      void *const *arguments, int64_t begin, int64_t end);

#endif
