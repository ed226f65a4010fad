/* What running a kernel needs to know of it: its arguments, its launch and its cost. */
#ifndef WEFT_KERNEL_LAUNCH_H
#define WEFT_KERNEL_LAUNCH_H

#include "base/text.h"

typedef struct weft_kernel weft_kernel;

/* Every kernel's entry point is named `kernel`.
 *
 * On a CPU it is a weft_cpu_entry. arguments[k] is a buffer's address, or the address of a scalar's
 * value. Tasks are independent and about equally long, and a call runs those in [begin, end).
 *
 * On a GPU it takes its arguments in order, buffers as pointers and scalars by value. It runs as a
 * one-dimensional grid of `tasks` groups, always fewer than 2^31. */
typedef void weft_cpu_entry(void *const *arguments, int64_t begin, int64_t end);

/* The line of a source after which the kernel's own text starts. That text alone picks its place in
 * the cache, so a kernel that is not there can be ruled out without making the rest. */
#define WEFT_KERNEL_FOLLOWS "/* ---- The kernel */\n"

typedef struct weft_launch {
    int64_t tasks;
    int group_size; /* GPUs: work-items in a group */
    int lanes;      /* in its vectors */
    double work;    /* roughly, vector instructions in all the tasks together */
    double flops;
    double bytes;      /* that it reads plus those that it writes, each counted once */
    int dynamic_bytes; /* CUDA: all its shared memory, if that is more than it can declare */
} weft_launch;

enum { WEFT_MOST_STATIC_BYTES = 48 << 10 };

const weft_launch *weft_kernel_launch(const weft_kernel *kernel);
void weft_kernel_print(weft_text *text, const weft_kernel *kernel);

#endif
