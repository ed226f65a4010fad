/* NVRTC as a compiler, with cubins as its blobs. It needs no GPU and no driver. */
#ifndef WEFT_BACKEND_CUDA_NVRTC_H
#define WEFT_BACKEND_CUDA_NVRTC_H

#include "runtime/device.h"

/* Finds an NVRTC that compiles for sm_`architecture`, and whose code a driver of `driver_version`
 * can load; 0 stands for any driver. */
weft_status weft_nvrtc_new(int architecture, int driver_version, weft_compiler **compiler,
                           weft_failure *failure);
/* "sm_90", and "NVRTC 13.0". They live as long as the compiler. */
const char *weft_nvrtc_target(const weft_compiler *compiler);
const char *weft_nvrtc_name(const weft_compiler *compiler);

#endif
