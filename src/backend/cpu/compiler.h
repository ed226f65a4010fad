/* The machine's C compiler, run as a child process, with shared objects as its blobs. */
#ifndef WEFT_BACKEND_CPU_COMPILER_H
#define WEFT_BACKEND_CPU_COMPILER_H

#include "packet/packet.h"
#include "runtime/device.h"

/* A missing compiler shows when a kernel is compiled, since all else works without one. */
weft_status weft_cc_new(const weft_packet_traits *traits, weft_compiler **compiler,
                        weft_failure *failure);
/* The compiler's program, or NULL with the reason. */
const char *weft_cc_path(const weft_compiler *compiler, weft_failure *failure);

#endif
