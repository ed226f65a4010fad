/* The table of dialects. */
#include "emit/dialect.h"

static const weft_dialect_words dialects[] = {
    [WEFT_DIALECT_C] = {.preamble = "",
                        .global = "",
                        .shared = "",
                        .packet_type = "%sx%d",
                        .packet = "(%s){%s}",
                        .prefetch = "prefetch(%s);",
                        .unroll = "#pragma GCC unroll %d"},
    [WEFT_DIALECT_CUDA] =
        {.preamble =
             "template <class T, int N>\n"
             "struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) packet { T lane[N]; };\n\n",
         .global = "",
         .shared = "__shared__ ",
         .barrier = "__syncthreads();",
         .packet_type = "packet<%sx1, %d>",
         .lane = "%s.lane[%d]",
         .packet = "%.0s{{%s}}",
         .exchange = "%.0s__shfl_xor_sync(~0u, %s, %d)",
         .from_member = "__shfl_sync(~0u >> (32 - %3$d) << (i1_ & (32 - %3$d)), %1$s, %2$s, %3$d)",
         .prefetch = "asm volatile(\"prefetch.global.L2 [%%0];\" : : \"l\"(%s));",
         .atomic_add = "atomicAdd((u%d *)(%s), %s);",
         .atomic_max = "atomicMax((i%d *)(%s), %s);",
         .unroll = "#pragma unroll %d"},
    [WEFT_DIALECT_OPENCL] = {.preamble = "",
                             .global = "__global ",
                             .shared = "__local ",
                             .barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
                             .packet_type = "%sx%d",
                             .lane = "%s.s%x",
                             .packet = "(%s)(%s)",
                             .exchange = "swap_%s(%s, %d)",
                             .relay = "relay_%s(%s, %d, relayed)",
                             .from_member = "intel_sub_group_shuffle(%s, %s)",
                             .prefetch = "prefetch((__global const u8 *)(%s), 1);",
                             .atomic_add = "atomic_add_u%dx1(%s, %s);",
                             .atomic_max = "atomic_max_i%dx1(%s, %s);",
                             .unroll = "#pragma unroll %d"},
};

const weft_dialect_words *weft_dialect_words_of(const weft_target *target)
{
    return &dialects[target->dialect];
}
