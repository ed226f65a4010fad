/* Intel's GPUs: what their compiler needs to be told, and targets that need no GPU. */
#ifndef WEFT_BACKEND_OPENCL_INTEL_H
#define WEFT_BACKEND_OPENCL_INTEL_H

#include "runtime/device.h"

/* The build options that this source needs beyond the device's own, after a space; or "". */
const char *weft_cl_source_options(const char *source);

/* Describes the matrix units and registers of a GPU whose narrowest sub-group is 16. */
void weft_intel_add_matrix_units(weft_target *target);

/* Compiles for Ponte Vecchio with the offline compiler. */
weft_status weft_intel_open_target(weft_device **device, weft_failure *failure);

#endif
