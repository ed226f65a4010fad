/* Intel's GPUs: what their compiler needs to be told, and targets that need no GPU. */
#ifndef WEFT_BACKEND_OPENCL_INTEL_H
#define WEFT_BACKEND_OPENCL_INTEL_H

#include "runtime/device.h"

/* What Intel's compilers need for this source's registers and lines, after a space; or "". Others
 * get no -g: with it PoCL 3.1 makes invalid code, and prints that. */
const char *weft_intel_options(const char *source);

/* Describes the matrix units and registers of a GPU whose narrowest sub-group is 16. */
void weft_intel_add_matrix_units(weft_target *target);

/* Compiles for Ponte Vecchio with the offline compiler. */
weft_status weft_intel_open_target(weft_device **device, weft_failure *failure);

#endif
