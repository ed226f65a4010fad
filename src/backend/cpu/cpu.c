/* The CPU as a device. */
#include "backend/cpu/cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "backend/cpu/blas.h"
#include "backend/cpu/compiler.h"
#include "backend/cpu/module.h"
#include "backend/cpu/native.h"
#include "backend/cpu/threads.h"
#include "base/integer.h"
#include "runtime/memory.h"
#include "runtime/process.h"

#define UNUSED __attribute__((unused))

typedef struct cpu {
    weft_device base;
    weft_scratch scratch, machines;
    weft_device_calls calls;
} cpu;

/* Compiled code, or else a tape, whose rest follows. */
typedef struct cpu_module {
    weft_module *code;
    weft_tape tape;
} cpu_module;

static void close_cpu(weft_device *device)
{
    weft_scratch_finish(&((cpu *)device)->scratch);
    weft_scratch_finish(&((cpu *)device)->machines);
}

static weft_status allocate(UNUSED weft_device *device, size_t bytes, void **memory,
                            weft_failure *failure)
{
    return weft_host_allocate(bytes, memory, failure);
}

static void free_memory(UNUSED weft_device *device, void *memory, size_t bytes)
{
    weft_host_free(memory, bytes);
}

static weft_status borrow(weft_device *device, UNUSED const weft_queue *queue, size_t bytes,
                          void **memory, weft_failure *failure)
{
    return weft_scratch_borrow(&((cpu *)device)->scratch, bytes, memory, failure);
}

static void give_back(weft_device *device, UNUSED const weft_queue *queue, void *memory,
                      UNUSED size_t bytes)
{
    weft_scratch_give_back(&((cpu *)device)->scratch, memory);
}

static weft_status copy(UNUSED weft_device *device, UNUSED const weft_queue *queue,
                        UNUSED weft_direction direction, void *to, const void *from, size_t bytes,
                        UNUSED weft_failure *failure)
{
    memcpy(to, from, bytes);
    return WEFT_OK;
}

static weft_status load(UNUSED weft_device *device, const weft_blob *blob, void **module,
                        weft_failure *failure)
{
    cpu_module *made = malloc(sizeof *made);
    if (!made)
        return weft_out_of_memory(failure);
    if (weft_module_load(blob, &made->code, failure)) {
        free(made);
        return failure->status;
    }
    *module = made;
    return WEFT_OK;
}

static weft_status load_tape(UNUSED weft_device *device, const weft_tape *tape, void **module,
                             weft_failure *failure)
{
    cpu_module *made = malloc(offsetof(cpu_module, tape) + (size_t)tape->size);
    if (!made)
        return weft_out_of_memory(failure);
    made->code = NULL;
    memcpy((char *)made + offsetof(cpu_module, tape), tape, (size_t)tape->size);
    *module = made;
    return WEFT_OK;
}

static void unload(UNUSED weft_device *device, void *module)
{
    cpu_module *own = module;
    if (own->code)
        weft_module_unload(own->code);
    free(own);
}

static weft_status launch(weft_device *device, const weft_queue *queue, const weft_call *call,
                          void *const *arguments, weft_failure *failure)
{
    const cpu_module *module = call->module;
    if (!module->code)
        return weft_native_launch(&module->tape, &device->target, &((cpu *)device)->machines,
                                  &call->launch, arguments, queue->threads, failure);
    weft_threads_run(module->code->entry, arguments, &call->launch, queue->threads);
    return WEFT_OK;
}

static bool load_library(UNUSED weft_device *device)
{
    return weft_blas_load();
}

static weft_status multiply(UNUSED weft_device *device, const weft_queue *queue,
                            const weft_product *product, void *const matrices[3],
                            UNUSED weft_failure *failure)
{
    weft_blas_multiply(product, matrices, queue->threads);
    return WEFT_OK;
}

static const weft_device_calls calls = {.close = close_cpu,
                                        .allocate = allocate,
                                        .free = free_memory,
                                        .borrow = borrow,
                                        .give_back = give_back,
                                        .copy = copy,
                                        .load = load,
                                        .unload = unload,
                                        .launch = launch,
                                        .load_library = load_library,
                                        .multiply = multiply};

/* The widest instruction set, or the narrower one in $WEFT_ISA. */
static const weft_packet_traits *choose_traits(weft_failure *failure)
{
    const weft_packet_traits *widest = weft_packet_traits_of_host();
    const char *name = weft_setting("WEFT_ISA");
    const weft_packet_traits *chosen = name ? weft_packet_traits_named(name) : widest;
    if (!chosen) {
        weft_fail(failure, WEFT_ERROR_INPUT,
                  "WEFT_ISA is \"%s\"; it can be scalar, sse2, avx2, avx512 or neon", name);
        return NULL;
    }
    const weft_packet_traits *neon = weft_packet_traits_named("neon");
    if (chosen->vector_bytes > widest->vector_bytes ||
        (chosen->vector_bytes && (chosen == neon) != (widest == neon))) {
        weft_fail(failure, WEFT_ERROR_DEVICE,
                  "WEFT_ISA is %s, which this machine does not run; its widest is %s", chosen->name,
                  widest->name);
        return NULL;
    }
    return chosen;
}

/* The C library gives a whole socket's, of which a few cores can count on only a part. */
static int64_t last_cache_bytes(void)
{
    enum { TYPICAL = 16 << 20, LEAST_SHARE = 32 << 20, CORE_SHARE = 4 << 20 };
    long third = sysconf(_SC_LEVEL3_CACHE_SIZE), second = sysconf(_SC_LEVEL2_CACHE_SIZE);
    return weft_least(third > 0    ? third
                      : second > 0 ? second
                                   : TYPICAL,
                      weft_greatest(LEAST_SHARE, CORE_SHARE * sysconf(_SC_NPROCESSORS_ONLN)));
}

static weft_status open_cpu(const char *detail, weft_device **device, weft_failure *failure)
{
    bool only_compiles = detail && !strcmp(detail, "jit");
    bool never_compiles = detail && !strcmp(detail, "native");
    if (detail && !only_compiles && !never_compiles)
        return weft_fail(
            failure, WEFT_ERROR_INPUT,
            "unknown device \"cpu:%s\"; the CPU devices are cpu, cpu:jit and cpu:native", detail);
    const weft_packet_traits *traits = choose_traits(failure);
    if (!traits)
        return failure->status;
    cpu *made = calloc(1, sizeof *made);
    if (!made)
        return weft_out_of_memory(failure);
    made->calls = calls;
    made->calls.load_tape = only_compiles ? NULL : load_tape;
    made->base =
        (weft_device){.calls = &made->calls,
                      .tape_limits = weft_native_limits,
                      .target = {.name = traits->name,
                                 .dialect = WEFT_DIALECT_C,
                                 .vector_bytes = traits->vector_bytes,
                                 .vector_registers = traits->vector_registers,
                                 .processor_bytes = weft_packet_traits_of_host()->vector_bytes,
                                 .has_streaming_stores = traits->has_streaming_stores,
                                 .cache_bytes = last_cache_bytes()}};
    snprintf(made->base.name, sizeof made->base.name, "cpu%s",
             only_compiles    ? ":jit"
             : never_compiles ? ":native"
                              : "");
    *device = &made->base;
    return never_compiles ? WEFT_OK : weft_cc_new(traits, &made->base.compiler, failure);
}

static void describe(weft_text *text)
{
    weft_device *device = NULL;
    weft_failure failure, hardware;
    if (open_cpu("jit", &device, &failure) || !device) {
        weft_device_close(device);
        weft_text_print(text, "cpu  unavailable: %s\n", failure.message);
        return;
    }
    snprintf(hardware.message, sizeof hardware.message, "%s, %d threads", device->target.name,
             weft_threads_allowed(0));
    const char *path = weft_cc_path(device->compiler, &failure);
    if (path)
        weft_fail(&failure, WEFT_OK, "%s, compiling with %s", hardware.message, path);
    weft_device_close(device);
    weft_text_print(text, "cpu  %s\n",
                    path ? "cpu:native at first, and cpu:jit where that repays"
                         : "cpu:native, since there is no C compiler");
    weft_text_print(text, "cpu:jit  %s%s\n", path ? "" : "unavailable: ", failure.message);
    weft_text_print(text, "cpu:native  %s, with no compiler\n", hardware.message);
}

const weft_backend weft_cpu_backend = {.name = "cpu", .open = open_cpu, .describe = describe};
