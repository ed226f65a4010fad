/* The table of dialects. */
#include "emit/dialect.h"

static const weft_dialect_words dialects[] = {
    [WEFT_DIALECT_C] = {.preamble = "", .unroll = "#pragma GCC unroll %d"},
    [WEFT_DIALECT_CUDA] =
        {.preamble =
             "template <class T, int N>\n"
             "struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) packet { T lane[N]; };\n\n",
         .shared = "__shared__ ",
         .barrier = "__syncthreads();",
         .exchange = "__shfl_xor_sync(~0u, %s, %d)",
         .atomic_add = "atomicAdd((u%d *)(%s), %s);",
         .atomic_max = "atomicMax((i%d *)(%s), %s);",
         .unroll = "#pragma unroll %d"},
};

const weft_dialect_words *weft_dialect_words_of(const weft_target *target)
{
    return &dialects[target->dialect];
}
