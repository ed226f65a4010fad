/* The device calls, in the driver API. Each leaves the thread's current context as it was. */
#include "backend/cuda/gpu.h"

#include <stdlib.h>

#include "base/integer.h"
#include "runtime/memory.h"

/* Idle memory beyond this share of the device goes back to the driver at the next wait. */
enum { POOLED_SHARE = 8 };

typedef struct module {
    void *handle, *function;
} module;

static int enter(const weft_gpu *gpu)
{
    return gpu->driver.context_push(gpu->context);
}

/* Follows an enter() that succeeded, and passes `result` on. */
static int leave(const weft_gpu *gpu, int result)
{
    void *popped;
    gpu->driver.context_pop(&popped);
    return result;
}

/* Evaluates a driver call with the GPU's context current, and gives a CUresult. */
#define WITHIN(gpu, call) (enter(gpu) ?: leave(gpu, call))

/* ---- Memory */

static weft_status report_allocation(const weft_gpu *gpu, int result, size_t bytes,
                                     weft_failure *failure)
{
    size_t left = 0, total = 0;
    if (result != WEFT_CU_OUT_OF_MEMORY || WITHIN(gpu, gpu->driver.memory_left(&left, &total)))
        return weft_driver_check(&gpu->driver, result, "allocate memory", failure);
    return weft_fail(failure, WEFT_ERROR_MEMORY,
                     "out of memory on %s: cannot allocate %zu bytes, with %zu of %zu free",
                     gpu->base.name, bytes, left, total);
}

/* The pool serves lasting memory too, because the driver's own calls cost more than most kernels.
 * After the wait, any stream may use it. */
static int allocate_now(const weft_gpu *gpu, size_t bytes, void **memory)
{
    void *stream = gpu->base.private_queue.stream;
    int result = gpu->pool ? gpu->driver.pool_allocate(memory, bytes, gpu->pool, stream)
                                 ?: gpu->driver.stream_wait(stream)
                           : gpu->driver.allocate(memory, bytes);
    if (result)
        *memory = NULL;
    return result;
}

static weft_status allocate(weft_device *device, size_t bytes, void **memory, weft_failure *failure)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    return report_allocation(gpu, WITHIN(gpu, allocate_now(gpu, bytes, memory)), bytes, failure);
}

/* Queued kernels may still be using the memory. */
static int free_when_idle(const weft_gpu *gpu, void *memory)
{
    void *stream = gpu->base.private_queue.stream;
    gpu->driver.context_wait();
    if (!gpu->pool)
        return gpu->driver.free(memory);
    return gpu->driver.pool_free(memory, stream) ?: gpu->driver.stream_wait(stream);
}

static void free_memory(weft_device *device, void *memory, __attribute__((unused)) size_t bytes)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    (void)WITHIN(gpu, free_when_idle(gpu, memory));
}

static weft_status borrow(weft_device *device, const weft_queue *queue, size_t bytes, void **memory,
                          weft_failure *failure)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    if (!gpu->pool)
        return allocate(device, bytes, memory, failure);
    int result = WITHIN(gpu, gpu->driver.pool_allocate(memory, bytes, gpu->pool, queue->stream));
    return report_allocation(gpu, result, bytes, failure);
}

static void give_back(weft_device *device, const weft_queue *queue, void *memory, size_t bytes)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    if (gpu->pool)
        (void)WITHIN(gpu, gpu->driver.pool_free(memory, queue->stream));
    else
        free_memory(device, memory, bytes);
}

/* The driver leaves the values at zero for an address that it does not know. */
static weft_status check(weft_device *device, const void *memory, size_t bytes,
                         weft_failure *failure)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    unsigned type = 0, is_managed = 0;
    int owner = 0;
    uintptr_t start = 0;
    size_t size = 0;
    int attributes[] = {WEFT_CU_POINTER_MEMORY_TYPE, WEFT_CU_POINTER_IS_MANAGED,
                        WEFT_CU_POINTER_DEVICE, WEFT_CU_POINTER_RANGE_START,
                        WEFT_CU_POINTER_RANGE_SIZE};
    void *values[] = {&type, &is_managed, &owner, &start, &size};
    int result = WITHIN(
        gpu, gpu->driver.pointer_attributes(WEFT_LENGTH(attributes), attributes, values, memory));
    if (result)
        return weft_driver_check(&gpu->driver, result, "examine a device address", failure);
    if (!is_managed && type != WEFT_CU_DEVICE_MEMORY)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "%p is not device memory; for a host pointer use weft_wrap()", memory);
    if (!is_managed && owner != gpu->number)
        return weft_fail(failure, WEFT_ERROR_INPUT, "%p is memory of cuda:%d, not of %s", memory,
                         owner, device->name);
    size_t room = start + size - (uintptr_t)memory;
    if (size && bytes > room)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the tensor spans %zu bytes from %p, but its allocation ends after %zu",
                         bytes, memory, room);
    return WEFT_OK;
}

static weft_status copy(weft_device *device, const weft_queue *queue, weft_direction direction,
                        void *to, const void *from, size_t bytes, weft_failure *failure)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    int (*const copies[])(void *, const void *, size_t,
                          void *) = {[WEFT_TO_DEVICE] = gpu->driver.copy_to_device,
                                     [WEFT_TO_HOST] = gpu->driver.copy_to_host,
                                     [WEFT_WITHIN_DEVICE] = gpu->driver.copy_within};
    int result = WITHIN(gpu, copies[direction](to, from, bytes, queue->stream));
    return weft_driver_check(&gpu->driver, result, "copy a tensor", failure);
}

/* ---- Kernels */

static int load_function(const weft_driver *driver, const weft_blob *blob, module *loaded)
{
    int result = driver->module_load(&loaded->handle, blob->bytes);
    if (result)
        return result;
    result = driver->module_function(&loaded->function, loaded->handle, "kernel");
    if (result)
        driver->module_unload(loaded->handle);
    return result;
}

static weft_status load(weft_device *device, const weft_blob *blob, void **code,
                        weft_failure *failure)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    module *loaded = malloc(sizeof *loaded);
    if (!loaded)
        return weft_out_of_memory(failure);
    int result = WITHIN(gpu, load_function(&gpu->driver, blob, loaded));
    if (result)
        free(loaded);
    else
        *code = loaded;
    return weft_driver_check(&gpu->driver, result, "load a kernel", failure);
}

static int unload_when_idle(const weft_gpu *gpu, const module *loaded)
{
    gpu->driver.context_wait();
    return gpu->driver.module_unload(loaded->handle);
}

static void unload(weft_device *device, void *code)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    (void)WITHIN(gpu, unload_when_idle(gpu, code));
    free(code);
}

static int start_function(const weft_driver *driver, void *function, const weft_launch *launch,
                          void *stream, void **parameters)
{
    int bytes = launch->dynamic_bytes;
    int result = bytes ? driver->function_set(function, WEFT_CU_FUNCTION_DYNAMIC_BYTES, bytes) : 0;
    return result
               ?: driver->launch(function, (unsigned)launch->tasks, 1, 1,
                                 (unsigned)launch->group_size, 1, 1, (unsigned)bytes, stream,
                                 parameters, NULL);
}

/* The driver takes the address of each parameter, and copies the values before it returns. */
static weft_status launch(weft_device *device, const weft_queue *queue, const weft_call *call,
                          void *const *arguments, weft_failure *failure)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    const module *loaded = call->module;
    void *parameters[WEFT_MAX_KERNEL_ARGUMENTS];
    for (int k = 0; k < call->argument_count; k++)
        parameters[k] = call->is_scalar[k] ? arguments[k] : (void *)&arguments[k];
    int result = WITHIN(gpu, start_function(&gpu->driver, loaded->function, &call->launch,
                                            queue->stream, parameters));
    return weft_driver_check(&gpu->driver, result, "launch a kernel", failure);
}

static weft_status wait_for(weft_device *device, const weft_queue *queue, weft_failure *failure)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    int result = WITHIN(gpu, gpu->driver.stream_wait(queue->stream));
    return weft_driver_check(&gpu->driver, result, "finish the stream's work", failure);
}

/* ---- Calls of other code */

static bool load_library(weft_device *device)
{
    weft_gpu *gpu = (weft_gpu *)device;
    return weft_cublas_load(&gpu->cublas, gpu->driver.version);
}

static weft_status call_host(weft_device *device, void (*function)(void *data), void *data,
                             weft_failure *failure)
{
    const weft_gpu *gpu = (weft_gpu *)device;
    int result = enter(gpu);
    if (result)
        return weft_driver_check(&gpu->driver, result, "make the device current", failure);
    function(data);
    leave(gpu, 0);
    return WEFT_OK;
}

/* Each product has a workspace of its own, so that its bits do not depend on other streams. */
static weft_status multiply(weft_device *device, const weft_queue *queue,
                            const weft_product *product, void *const matrices[3],
                            weft_failure *failure)
{
    weft_gpu *gpu = (weft_gpu *)device;
    void *workspace = NULL;
    if (gpu->pool && borrow(device, queue, WEFT_CUBLAS_WORKSPACE_BYTES, &workspace, failure))
        return failure->status;
    weft_status status =
        weft_driver_check(&gpu->driver, enter(gpu), "make the device current", failure);
    if (!status) {
        status = weft_cublas_multiply(&gpu->cublas, queue->stream, workspace, product, matrices,
                                      failure);
        leave(gpu, 0);
    }
    if (workspace)
        give_back(device, queue, workspace, WEFT_CUBLAS_WORKSPACE_BYTES);
    return status;
}

/* ---- Starting and closing */

static int create_pool(weft_gpu *gpu)
{
    const weft_driver *driver = &gpu->driver;
    int has_pools = 0;
    size_t total = 0;
    int result = driver->device_attribute(&has_pools, WEFT_CU_HAS_MEMORY_POOLS, gpu->handle)
                     ?: driver->device_memory(&total, gpu->handle);
    if (result || !has_pools)
        return result;
    weft_cu_pool_properties properties = {.allocation_type = WEFT_CU_ALLOCATION_PINNED,
                                          .location_type = WEFT_CU_LOCATION_DEVICE,
                                          .location = gpu->number};
    void *pool;
    result = driver->pool_create(&pool, &properties);
    if (result)
        return result;
    gpu->pool = pool;
    uint64_t kept = total / POOLED_SHARE;
    int may_wait_for_other_streams = 0;
    return driver->pool_set(pool, WEFT_CU_POOL_RELEASE_THRESHOLD, &kept)
               ?: driver->pool_set(pool, WEFT_CU_POOL_MAY_ADD_DEPENDENCIES,
                                   &may_wait_for_other_streams);
}

static int create_resources(weft_gpu *gpu)
{
    void *stream;
    int result = gpu->driver.stream_create(&stream, WEFT_CU_STREAM_NON_BLOCKING);
    if (result)
        return result;
    gpu->base.private_queue.stream = stream;
    return create_pool(gpu);
}

/* The driver puts off destroying the pool and the stream until their work is done. */
static int destroy_resources(weft_gpu *gpu)
{
    weft_cublas_finish(&gpu->cublas);
    if (gpu->pool)
        gpu->driver.pool_destroy(gpu->pool);
    void *stream = gpu->base.private_queue.stream;
    return stream ? gpu->driver.stream_destroy(stream) : 0;
}

static void close_gpu(weft_device *device)
{
    weft_gpu *gpu = (weft_gpu *)device;
    (void)WITHIN(gpu, destroy_resources(gpu));
    gpu->driver.primary_release(gpu->handle);
}

weft_status weft_gpu_start(weft_gpu *gpu, weft_failure *failure)
{
    static const weft_device_calls calls = {.close = close_gpu,
                                            .allocate = allocate,
                                            .free = free_memory,
                                            .borrow = borrow,
                                            .give_back = give_back,
                                            .check = check,
                                            .copy = copy,
                                            .load = load,
                                            .unload = unload,
                                            .launch = launch,
                                            .wait = wait_for,
                                            .load_library = load_library,
                                            .multiply = multiply,
                                            .call_host = call_host};
    gpu->cublas = (weft_cublas){.mutex = PTHREAD_MUTEX_INITIALIZER};
    int result = gpu->driver.primary_retain(&gpu->context, gpu->handle);
    if (!result) {
        gpu->base.calls = &calls;
        result = WITHIN(gpu, create_resources(gpu));
    }
    return weft_driver_check(&gpu->driver, result, "start the device", failure);
}
