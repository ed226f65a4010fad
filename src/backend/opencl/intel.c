/* Compiling for an Intel GPU that is not there, through the library behind `ocloc`. */
#include "backend/opencl/intel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/hardware.h"
#include "base/integer.h"
#include "emit/emit.h"
#include "runtime/library.h"
#include "runtime/memory.h"

const char *weft_intel_options(const char *source)
{
    static const char *const options[2][2] = {
        {"", " -g"}, {" -cl-intel-256-GRF-per-thread", " -cl-intel-256-GRF-per-thread -g"}};
    bool wants_registers = strstr(source, "\n" WEFT_REGISTERS_LINE "256\n");
    return options[wants_registers][weft_source_has_lines(source)];
}

typedef struct outputs {
    uint32_t count;
    uint8_t **bytes;
    uint64_t *sizes;
    char **names;
} outputs;

typedef struct ocloc {
    weft_compiler base;
    int (*invoke)(unsigned count, const char **words, uint32_t sources, const uint8_t **bytes,
                  const uint64_t *sizes, const char **names, uint32_t headers,
                  const uint8_t **header_bytes, const uint64_t *header_sizes,
                  const char **header_names, uint32_t *outputs, uint8_t ***output_bytes,
                  uint64_t **output_sizes, char ***output_names);
    int (*free_outputs)(uint32_t *count, uint8_t ***bytes, uint64_t **sizes, char ***names);
} ocloc;

static int find_output(const outputs *made, const char *extension)
{
    for (uint32_t k = 0; k < made->count; k++) {
        const char *dot = strrchr(made->names[k], '.');
        if (dot && !strcmp(dot, extension))
            return (int)k;
    }
    return -1;
}

static weft_status compile(const weft_compiler *compiler, const char *source, weft_blob *blob,
                           weft_failure *failure)
{
    const ocloc *o = (const ocloc *)compiler;
    char options[128];
    snprintf(options, sizeof options, "-w -cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt%s",
             weft_intel_options(source));
    const char *name = "kernel.cl";
    const char *words[] = {"ocloc",   "compile", "-file",    name,
                           "-device", "pvc",     "-options", options};
    uint64_t size = strlen(source) + 1;
    outputs made = {0};
    int result = o->invoke(WEFT_LENGTH(words), words, 1, (const uint8_t **)&source, &size, &name, 0,
                           NULL, NULL, NULL, &made.count, &made.bytes, &made.sizes, &made.names);
    int binary = find_output(&made, ".bin"), log = find_output(&made, ".log");
    weft_status status = WEFT_OK;
    if (result || binary < 0)
        status = weft_fail(failure, WEFT_ERROR_COMPILER, "ocloc failed with code %d:\n%.*s", result,
                           log < 0 ? 0 : (int)made.sizes[log],
                           log < 0 ? "" : (const char *)made.bytes[log]);
    else if ((blob->bytes = malloc(blob->size = made.sizes[binary])))
        memcpy(blob->bytes, made.bytes[binary], blob->size);
    else
        status = weft_out_of_memory(failure);
    o->free_outputs(&made.count, &made.bytes, &made.sizes, &made.names);
    return status;
}

static void release(weft_compiler *compiler)
{
    free(compiler);
}

weft_status weft_intel_open_target(weft_device **device, weft_failure *failure)
{
    static const weft_import imports[] = {{"oclocInvoke", offsetof(ocloc, invoke)},
                                          {"oclocFreeOutput", offsetof(ocloc, free_outputs)}};
    ocloc loaded = {.base = {.identity = "ocloc pvc", .compile = compile, .release = release}};
    void *library = weft_library_open("libocloc.so");
    if (!library || weft_library_bind(library, WEFT_LENGTH(imports), imports, &loaded))
        return weft_fail(
            failure, WEFT_ERROR_COMPILER,
            "the target pvc needs Intel's offline compiler, libocloc.so; install intel-opencl-icd");
    ocloc *compiler = malloc(sizeof *compiler);
    weft_device *made = *device = calloc(1, sizeof *made);
    if (!compiler || !made) {
        free(compiler);
        return weft_out_of_memory(failure);
    }
    *compiler = loaded;
    *made = (weft_device){.name = "pvc",
                          .target = weft_cl_plain_target,
                          .compiler = &compiler->base,
                          .has_own_memory = true};
    made->target.name = made->name;
    made->target.max_group_size = 1024;
    made->target.local_bytes = 128 << 10;
    made->target.shuffles = WEFT_SHUFFLES_INTEL;
    made->target.subgroup_size = 32;
    made->target.subgroup_sizes = 16 | 32;
    weft_intel_add_matrix_units(&made->target);
    return WEFT_OK;
}

void weft_intel_add_matrix_units(weft_target *target)
{
    target->has_matrix_units = true;
    target->register_bytes = 64;
    target->register_count = 256;
}
