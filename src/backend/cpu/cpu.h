/* The CPU back end: kernels built by the machine's C compiler, and run on OpenMP's threads. */
#ifndef WEFT_BACKEND_CPU_CPU_H
#define WEFT_BACKEND_CPU_CPU_H

#include "runtime/device.h"

extern const weft_backend weft_cpu_backend;

#endif
