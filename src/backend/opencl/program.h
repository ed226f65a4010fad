/* From OpenCL C to a program binary, and from that to a kernel. */
#ifndef WEFT_BACKEND_OPENCL_PROGRAM_H
#define WEFT_BACKEND_OPENCL_PROGRAM_H

#include "backend/opencl/hardware.h"
#include "runtime/device.h"

/* It copies the table and the hardware. The cl_context must outlive its use. */
weft_status weft_cl_compiler_new(const weft_cl *cl, void *context, const weft_cl_hardware *hardware,
                                 weft_compiler **compiler, weft_failure *failure);
/* Makes the cl_kernel of one of that compiler's blobs. The caller releases it, and also its
 * cl_program, unless `kept` is NULL. */
weft_status weft_cl_kernel_load(const weft_compiler *compiler, const weft_blob *blob, void **kernel,
                                void **kept, weft_failure *failure);

#endif
