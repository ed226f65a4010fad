/* The device calls, each of which puts addresses into the plug-in's terms and hands on. */
#include "backend/sycl/device.h"

#include <stdlib.h>

#include "backend/opencl/program.h"
#include "base/integer.h"
#include "runtime/memory.h"
#include "runtime/stand_in.h"

/* Work-items in a tape's machine, and machines for each compute unit. A CPU's work-items take
 * turns, so more than one would only add barriers. */
enum { GPU_ITEMS = 64, MACHINES_PER_UNIT = 4 };

static weft_sycl_device *own(weft_device *device)
{
    return (weft_sycl_device *)device;
}

/* Calls the plug-in on the device, or on one of its queues. */
#define ON_DEVICE(device, call, ...)                                                               \
    own(device)->plugin->call(own(device)->opened.link, __VA_ARGS__)
#define ON_QUEUE(device, queue, call, ...)                                                         \
    ON_DEVICE(device, call, weft_device_stream(device, (queue)->stream), __VA_ARGS__)

/* ---- Memory */

/* A sycl::buffer belongs to no context, so all have this owner. */
static const char buffer_owner = 0;

weft_sycl_place weft_sycl_place_of(const void *address)
{
    weft_stand_in found = weft_stand_in_find(address);
    if (found.owner == &buffer_owner)
        return (weft_sycl_place){NULL, found.handle, found.offset};
    return (weft_sycl_place){(void *)address, NULL, 0};
}

weft_status weft_sycl_hold(weft_device *device, void *buffer, void **memory, size_t *bytes,
                           weft_failure *failure)
{
    void *handle;
    if (!buffer)
        return weft_fail(failure, WEFT_ERROR_INPUT, "the sycl::buffer is NULL");
    if (own(device)->plugin->hold_buffer(buffer, &handle, bytes, failure))
        return failure->status;
    weft_status status = weft_stand_in_hold(handle, &buffer_owner, *bytes, memory, failure);
    if (status)
        own(device)->plugin->drop_buffer(handle);
    return status;
}

static weft_status allocate(weft_device *device, size_t bytes, void **memory, weft_failure *failure)
{
    return ON_DEVICE(device, allocate, bytes, memory, failure);
}

static void free_memory(weft_device *device, void *memory, __attribute__((unused)) size_t bytes)
{
    if (weft_sycl_place_of(memory).buffer)
        own(device)->plugin->drop_buffer(weft_stand_in_drop(memory));
    else
        ON_DEVICE(device, free, memory);
}

static weft_status borrow(weft_device *device, const weft_queue *queue, size_t bytes, void **memory,
                          weft_failure *failure)
{
    return ON_QUEUE(device, queue, borrow, bytes, memory, failure);
}

static void give_back(weft_device *device, const weft_queue *queue, void *memory,
                      __attribute__((unused)) size_t bytes)
{
    ON_QUEUE(device, queue, give_back, memory);
}

static weft_status check(weft_device *device, const void *memory, size_t bytes,
                         weft_failure *failure)
{
    weft_stand_in found = weft_stand_in_find(memory);
    if (found.owner != &buffer_owner)
        return ON_DEVICE(device, check, memory, bytes, failure);
    if (found.offset + bytes > found.bytes)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the tensor spans %zu bytes from byte %zu of a buffer of %zu", bytes,
                         found.offset, found.bytes);
    return WEFT_OK;
}

static weft_status copy(weft_device *device, const weft_queue *queue,
                        __attribute__((unused)) weft_direction direction, void *to,
                        const void *from, size_t bytes, weft_failure *failure)
{
    return ON_QUEUE(device, queue, copy, weft_sycl_place_of(to), weft_sycl_place_of(from), bytes,
                    failure);
}

static weft_status wait_for(weft_device *device, const weft_queue *queue, weft_failure *failure)
{
    return ON_QUEUE(device, queue, wait, failure);
}

static weft_status fence(weft_device *device, const weft_queue *queue, weft_failure *failure)
{
    return ON_QUEUE(device, queue, fence, failure);
}

static void bind_arguments(const weft_call *call, void *const *addresses,
                           weft_sycl_argument *arguments)
{
    for (int k = 0; k < call->argument_count; k++)
        arguments[k] =
            (weft_sycl_argument){weft_sycl_place_of(addresses[k]), call->is_scalar[k],
                                 call->access[k] & WEFT_READ, call->access[k] & WEFT_WRITE};
}

/* ---- Generated kernels */

static weft_status load_kernel(weft_device *device, const weft_blob *blob, void **module,
                               weft_failure *failure)
{
    void *kernel, *program; /* SYCL cannot take a kernel whose program has been released */
    if (weft_cl_kernel_load(device->compiler, blob, &kernel, &program, failure))
        return failure->status;
    weft_status status = ON_DEVICE(device, hold_kernel, kernel, module, failure);
    own(device)->cl.kernel_release(kernel);
    own(device)->cl.program_release(program);
    return status;
}

static void unload_kernel(weft_device *device, void *module)
{
    own(device)->plugin->drop_kernel(module);
}

static weft_status launch_kernel(weft_device *device, const weft_queue *queue,
                                 const weft_call *call, void *const *addresses,
                                 weft_failure *failure)
{
    weft_sycl_argument arguments[WEFT_MAX_KERNEL_ARGUMENTS];
    bind_arguments(call, addresses, arguments);
    weft_sycl_launch launch = {call->launch.tasks, call->launch.group_size, call->argument_count,
                               arguments};
    return ON_QUEUE(device, queue, run_kernel, call->module, &launch, failure);
}

/* ---- Tapes */

static void unload_tape(weft_device *device, void *module)
{
    weft_sycl_tape *loaded = module;
    if (loaded->on_device)
        ON_DEVICE(device, free, loaded->on_device);
    free(loaded);
}

static weft_status load_tape(weft_device *device, const weft_tape *tape, void **module,
                             weft_failure *failure)
{
    weft_sycl_tape *loaded = malloc(sizeof *loaded);
    if (!loaded)
        return weft_out_of_memory(failure);
    *loaded = (weft_sycl_tape){NULL, tape->scratch_bytes, tape->types >> WEFT_F64 & 1};
    const weft_queue *queue = &device->private_queue;
    if (allocate(device, (size_t)tape->size, &loaded->on_device, failure) ||
        copy(device, queue, WEFT_TO_DEVICE, loaded->on_device, tape, (size_t)tape->size, failure) ||
        wait_for(device, queue, failure)) {
        unload_tape(device, loaded);
        return failure->status;
    }
    *module = loaded;
    return WEFT_OK;
}

static weft_status launch_tape(weft_device *device, const weft_queue *queue, const weft_call *call,
                               void *const *addresses, weft_failure *failure)
{
    const weft_sycl_traits *traits = &own(device)->opened.traits;
    weft_sycl_argument arguments[WEFT_MAX_KERNEL_ARGUMENTS];
    bind_arguments(call, addresses, arguments);
    weft_sycl_launch launch = {
        weft_least(call->launch.tasks, traits->compute_units * MACHINES_PER_UNIT),
        traits->is_cpu ? 1 : (int)weft_least(GPU_ITEMS, traits->max_group_size),
        call->argument_count, arguments};
    return ON_QUEUE(device, queue, run_tape, call->module, &launch, failure);
}

/* ---- The tables */

static void close_device(weft_device *device)
{
    own(device)->plugin->close(own(device)->opened.link);
}

#define SHARED_CALLS                                                                               \
    .close = close_device, .allocate = allocate, .free = free_memory, .borrow = borrow,            \
    .give_back = give_back, .check = check, .copy = copy, .wait = wait_for, .fence = fence

const weft_device_calls weft_sycl_generated_calls = {
    SHARED_CALLS, .load = load_kernel, .unload = unload_kernel, .launch = launch_kernel};
const weft_device_calls weft_sycl_native_calls = {SHARED_CALLS, .load_tape = load_tape,
                                                  .unload = unload_tape, .launch = launch_tape};

bool weft_device_is_sycl(const weft_device *device)
{
    return device->calls == &weft_sycl_generated_calls || device->calls == &weft_sycl_native_calls;
}
