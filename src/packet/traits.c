/* What each instruction set offers, and which of them this machine runs. */
#include "packet/packet.h"

#include <string.h>

#define FLAGS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* Packets need no vectoriser, and gcc 12.2's fuses products into sums even with contraction off. */
#define CPU_FLAGS "-ffp-contract=off", "-fno-tree-vectorize", "-fno-math-errno", "-Wno-psabi"
#define AVX2_FLAGS CPU_FLAGS, "-mavx2", "-mfma", "-mf16c", "-mbmi2"

static const weft_packet_traits all_traits[] = {
    {.name = "scalar", .vector_registers = 16, .flags = FLAGS(CPU_FLAGS)},
    {.name = "sse2",
     .vector_bytes = 16,
     .vector_registers = 16,
     .has_streaming_stores = true,
     .flags = FLAGS(CPU_FLAGS, "-msse2")},
    {.name = "avx2",
     .vector_bytes = 32,
     .vector_registers = 16,
     .has_fma = true,
     .has_gather = true,
     .has_streaming_stores = true,
     .flags = FLAGS(AVX2_FLAGS)},
    {.name = "avx512",
     .vector_bytes = 64,
     .vector_registers = 32,
     .has_fma = true,
     .has_masks = true,
     .has_gather = true,
     .has_streaming_stores = true,
     .flags = FLAGS(AVX2_FLAGS, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl",
                    "-mprefer-vector-width=512")},
    {.name = "neon",
     .vector_bytes = 16,
     .vector_registers = 32,
     .has_fma = true,
     .flags = FLAGS(CPU_FLAGS)},
    {.name = "cuda",
     .vector_registers = 255,
     .has_fma = true,
     .flags = FLAGS("--fmad=false", "--ftz=false", "--prec-div=true", "--prec-sqrt=true")},
};

const weft_packet_traits *weft_packet_traits_named(const char *name)
{
    for (size_t i = 0; i < sizeof all_traits / sizeof *all_traits; i++)
        if (!strcmp(all_traits[i].name, name))
            return &all_traits[i];
    return NULL;
}

static const char *host_name(void)
{
#if defined(__x86_64__)
    /* clang cannot ask for F16C, which every processor with these three has. */
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return "sse2";
    bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return has_avx512 ? "avx512" : "avx2";
#elif defined(__aarch64__)
    return "neon";
#else
    return "scalar";
#endif
}

const weft_packet_traits *weft_packet_traits_of_host(void)
{
    return weft_packet_traits_named(host_name());
}
