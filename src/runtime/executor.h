/* The executor: a step program made ready on a device, and then run. */
#ifndef WEFT_RUNTIME_EXECUTOR_H
#define WEFT_RUNTIME_EXECUTOR_H

#include "runtime/cache.h"

/* It keeps nothing of the program, never changes, and may run on several threads at once. */
typedef struct weft_executable weft_executable;

/* Each kernel step has a tape in `tapes`, or else a source in `sources`. Where the target has no
 * device, the kernels are compiled, and the result cannot run. */
weft_status weft_executable_new(weft_cache *cache, const weft_program *program, int input_count,
                                const char *const *sources, const weft_tape *const *tapes,
                                weft_executable **executable, weft_failure *failure);
/* Accepts NULL. */
void weft_executable_release(weft_executable *executable);

/* What the compiler says that a step's kernel needs. */
weft_usage weft_executable_usage(const weft_executable *executable, int step);

/* The addresses that a run binds: WEFT_FIRST_INPUT places for the executor's own use, then the
 * inputs, then the outputs. A scalar's address leads to two parts of eight bytes. */
enum { WEFT_SCRATCH_ADDRESS, WEFT_CONSTANTS_ADDRESS, WEFT_FIRST_INPUT };

/* Puts the steps on the queue, and waits only for copies to and from the host. */
weft_status weft_executable_run(const weft_executable *executable, const weft_queue *queue,
                                char **addresses, weft_failure *failure);

#endif
