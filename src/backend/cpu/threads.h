/* Sharing a kernel's tasks among threads. */
#ifndef WEFT_BACKEND_CPU_THREADS_H
#define WEFT_BACKEND_CPU_THREADS_H

#include "kernel/launch.h"

/* The threads that a limit allows; 0 means OpenMP's default. A forked child has one. */
int weft_threads_allowed(int limit);
/* The threads that a launch has enough work for. */
int64_t weft_threads_wanted(const weft_launch *launch);

/* Runs every task in the standard floating-point mode, on as many threads as the work is worth. */
void weft_threads_run(weft_cpu_entry *entry, void *const *arguments, const weft_launch *launch,
                      int limit);

#endif
