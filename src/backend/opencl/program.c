/* Building programs for one device of a context. */
#include "backend/opencl/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/intel.h"
#include "backend/opencl/log.h"
#include "emit/emit.h"
#include "runtime/memory.h"

enum { MOST_DEVICES = 64 };

typedef struct builder {
    weft_compiler base;
    weft_cl cl;
    void *context;
    weft_cl_hardware hardware;
    char identity[768];
} builder;

static weft_status build(const builder *b, void *program, const char *source, weft_failure *failure)
{
    void *device = b->hardware.id;
    char options[2 * sizeof b->hardware.options];
    snprintf(options, sizeof options, "%s%s", b->hardware.options,
             b->hardware.target.shuffles == WEFT_SHUFFLES_INTEL ? weft_intel_options(source) : "");
    int result = b->cl.build(program, 1, &device, options, NULL, NULL);
    if (!weft_cl_check(result, "build a kernel", failure) || failure->status == WEFT_ERROR_MEMORY)
        return result ? failure->status : WEFT_OK;
    size_t size = 0;
    b->cl.build_info(program, device, WEFT_CL_PROGRAM_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        b->cl.build_info(program, device, WEFT_CL_PROGRAM_LOG, size, log, NULL);
    char placed[sizeof failure->message];
    weft_cl_place_log(placed, sizeof placed, log ? log : "", source);
    free(log);
    return weft_fail(failure, WEFT_ERROR_COMPILER, "%s. The log of %s:\n%s", failure->message,
                     b->hardware.name, placed);
}

/* A program has a place for the binary of each of its context's devices. */
static int take_binary(const builder *b, void *program, weft_blob *blob)
{
    void *devices[MOST_DEVICES] = {0}, *binaries[MOST_DEVICES] = {0};
    size_t sizes[MOST_DEVICES] = {0};
    unsigned count = 0, own = 0;
    int result = b->cl.program_info(program, WEFT_CL_PROGRAM_DEVICE_COUNT, sizeof count, &count, NULL)
        ?: b->cl.program_info(program, WEFT_CL_PROGRAM_DEVICES, sizeof devices, (void *)devices, NULL)
        ?: b->cl.program_info(program, WEFT_CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL);
    if (result)
        return result;
    while (own + 1 < count && devices[own] != b->hardware.id)
        own++;
    blob->size = sizes[own];
    blob->bytes = binaries[own] = malloc(blob->size + 1);
    if (!blob->bytes)
        return WEFT_CL_OUT_OF_HOST_MEMORY;
    return b->cl.program_info(program, WEFT_CL_PROGRAM_BINARIES, count * sizeof *binaries,
                              (void *)binaries, NULL);
}

static weft_status compile(const weft_compiler *compiler, const char *source, weft_blob *blob,
                           weft_failure *failure)
{
    const builder *b = (const builder *)compiler;
    int result = 0;
    void *program = b->cl.program_of_source(b->context, 1, &source, NULL, &result);
    if (weft_cl_check(result, "take a kernel's source", failure))
        return failure->status;
    weft_status status = build(b, program, source, failure);
    if (!status)
        status = weft_cl_check(take_binary(b, program, blob), "give a kernel's binary", failure);
    b->cl.program_release(program);
    return status;
}

static void release(weft_compiler *compiler)
{
    free(compiler);
}

weft_status weft_cl_compiler_new(const weft_cl *cl, void *context, const weft_cl_hardware *hardware,
                                 weft_compiler **compiler, weft_failure *failure)
{
    builder *b = malloc(sizeof *b);
    if (!b)
        return weft_out_of_memory(failure);
    *b = (builder){{.identity = b->identity, .compile = compile, .release = release},
                   *cl,
                   context,
                   *hardware,
                   ""};
    snprintf(b->identity, sizeof b->identity, "opencl\n%s\n%s\n%s\n%s\n%s", hardware->platform,
             hardware->name, hardware->version, hardware->driver, hardware->options);
    /* OpenCL allows builds on several threads, but they corrupt Oclgrind's heap. */
    b->base.is_serial = strstr(hardware->platform, "Oclgrind");
    *compiler = &b->base;
    return WEFT_OK;
}

static weft_status make_kernel(const builder *b, void *program, void **kernel,
                               weft_failure *failure)
{
    int result = 0;
    void *made = b->cl.kernel_new(program, WEFT_OPENCL_ENTRY, &result);
    if (weft_cl_check(result, "find a program's kernel", failure))
        return failure->status;
    uint64_t bytes = 0;
    b->cl.kernel_info(made, b->hardware.id, WEFT_CL_KERNEL_LOCAL_BYTES, sizeof bytes, &bytes, NULL);
    if (bytes <= b->hardware.local_bytes) {
        *kernel = made;
        return WEFT_OK;
    }
    b->cl.kernel_release(made);
    return weft_fail(failure, WEFT_ERROR_DEVICE,
                     "a kernel needs %" PRIu64 " bytes of local memory, but %s has %" PRIu64, bytes,
                     b->hardware.name, b->hardware.local_bytes);
}

/* The kernel holds its program. */
weft_status weft_cl_kernel_load(const weft_compiler *compiler, const weft_blob *blob, void **kernel,
                                void **kept, weft_failure *failure)
{
    const builder *b = (const builder *)compiler;
    int result = 0;
    void *program = b->cl.program_of_binary(b->context, 1, &b->hardware.id, &blob->size,
                                            &blob->bytes, NULL, &result);
    if (weft_cl_check(result, "load a kernel's binary", failure))
        return failure->status;
    weft_status status = build(b, program, "", failure);
    if (!status)
        status = make_kernel(b, program, kernel, failure);
    if (!status && kept)
        *kept = program;
    else
        b->cl.program_release(program);
    return status;
}
