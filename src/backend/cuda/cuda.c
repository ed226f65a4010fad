/* Opening an NVIDIA GPU, or a target that stands for one, and listing them. */
#include "backend/cuda/cuda.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/cuda/gpu.h"
#include "backend/cuda/nvrtc.h"
#include "base/integer.h"
#include "runtime/memory.h"

typedef struct properties {
    int architecture; /* 90 for sm_90 */
    int cache_bytes, warp_size, shared_bytes;
} properties;

/* What a target with no device is taken to have: an H100's. */
static const properties typical = {90, 50 << 20, 32, 227 << 10};

enum { FIRST_WITH_MATRIX_UNITS = 80 }; /* that take both 16-bit floats */

/* The shared memory that one group can have. */
static int shared_bytes_of(int architecture)
{
    if (architecture < FIRST_WITH_MATRIX_UNITS)
        return 64 << 10;
    if (architecture == 80 || architecture == 87)
        return 163 << 10;
    return architecture >= 90 && architecture < 120 ? typical.shared_bytes : 99 << 10;
}

static weft_status set_target(weft_device *device, const properties *p, int driver_version,
                              weft_failure *failure)
{
    if (weft_nvrtc_new(p->architecture, driver_version, &device->compiler, failure))
        return failure->status;
    device->has_own_memory = true;
    device->target = (weft_target){.name = weft_nvrtc_target(device->compiler),
                                   .dialect = WEFT_DIALECT_CUDA,
                                   .is_gpu = true,
                                   .vector_bytes = 16,
                                   .vector_registers = 255 / 4,
                                   .cache_bytes = p->cache_bytes,
                                   .subgroup_size = p->warp_size,
                                   .max_group_size = 1024,
                                   .subgroup_sizes = 2 * (unsigned)p->warp_size - 1,
                                   .register_bytes = 4,
                                   .register_count = 255,
                                   .local_bytes = p->shared_bytes,
                                   .has_matrix_units = p->architecture >= FIRST_WITH_MATRIX_UNITS,
                                   .compute_capability = p->architecture};
    return WEFT_OK;
}

static weft_status examine(const weft_driver *driver, int number, int *handle, properties *p,
                           weft_failure *failure)
{
    int major = 0, minor = 0, result = driver->device_get(handle, number);
    const struct {
        int attribute, *value;
    } wanted[] = {{WEFT_CU_CAPABILITY_MAJOR, &major},
                  {WEFT_CU_CAPABILITY_MINOR, &minor},
                  {WEFT_CU_L2_CACHE_SIZE, &p->cache_bytes},
                  {WEFT_CU_WARP_SIZE, &p->warp_size},
                  {WEFT_CU_MOST_SHARED_BYTES, &p->shared_bytes}};
    for (int k = 0; !result && k < WEFT_LENGTH(wanted); k++)
        result = driver->device_attribute(wanted[k].value, wanted[k].attribute, *handle);
    p->architecture = 10 * major + minor;
    return weft_driver_check(driver, result, "examine the device", failure);
}

static weft_status open_gpu(const char *detail, weft_device **device, weft_failure *failure)
{
    int number = detail ? weft_device_number(detail) : 0;
    if (number < 0)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "unknown device \"cuda:%s\"; a GPU goes by its number, as in cuda:0",
                         detail);
    weft_gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return weft_out_of_memory(failure);
    *device = &gpu->base;
    gpu->number = number;
    snprintf(gpu->base.name, sizeof gpu->base.name, "cuda:%d", number);
    if (weft_driver_start(&gpu->driver, failure))
        return failure->status;
    if (number >= gpu->driver.count)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "there is no cuda:%d: this machine has %d NVIDIA GPU%s, numbered from 0",
                         number, gpu->driver.count, gpu->driver.count == 1 ? "" : "s");
    properties p = {0};
    if (examine(&gpu->driver, number, &gpu->handle, &p, failure) ||
        set_target(&gpu->base, &p, gpu->driver.version, failure))
        return failure->status;
    return weft_gpu_start(gpu, failure);
}

int weft_cuda_count(void)
{
    weft_driver driver;
    weft_failure failure;
    return weft_driver_start(&driver, &failure) ? 0 : driver.count;
}

static const char target_prefix[] = "sm_";

static weft_status open_target(const char *target, weft_device **device, weft_failure *failure)
{
    properties p = typical;
    p.architecture = weft_device_number(target + strlen(target_prefix));
    p.shared_bytes = shared_bytes_of(p.architecture);
    if (p.architecture < 0)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "unknown target \"%s\"; a CUDA target is sm_ and a number, such as sm_90",
                         target);
    *device = malloc(sizeof **device);
    if (!*device)
        return weft_out_of_memory(failure);
    **device = (weft_device){.name = "cuda"};
    return set_target(*device, &p, 0, failure);
}

/* Makes no context, which would take memory on the GPU. */
static void describe_gpu(weft_text *text, const weft_driver *driver, int number)
{
    properties p = {0};
    weft_compiler *compiler = NULL;
    weft_failure line;
    char name[128] = "";
    size_t bytes = 0;
    int handle = 0;
    bool is_usable = !examine(driver, number, &handle, &p, &line) &&
                     !weft_nvrtc_new(p.architecture, driver->version, &compiler, &line);
    if (is_usable) {
        driver->device_name(name, sizeof name, handle);
        driver->device_memory(&bytes, handle);
        snprintf(line.message, sizeof line.message, "%s, sm_%d, %zu MiB, compiling with %s", name,
                 p.architecture, bytes >> 20, weft_nvrtc_name(compiler));
        compiler->release(compiler);
    }
    weft_text_print(text, "cuda:%-3d %s%s\n", number,
                    is_usable ? "" : "unavailable: ", line.message);
}

static void describe(weft_text *text)
{
    weft_driver driver;
    weft_failure failure;
    if (weft_driver_start(&driver, &failure)) {
        weft_text_print(text, "cuda     unavailable: %s\n", failure.message);
        return;
    }
    for (int number = 0; number < driver.count; number++)
        describe_gpu(text, &driver, number);
}

const weft_backend weft_cuda_backend = {.name = "cuda",
                                        .open = open_gpu,
                                        .target_prefix = target_prefix,
                                        .open_target = open_target,
                                        .describe = describe};
