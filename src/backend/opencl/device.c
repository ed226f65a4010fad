/* The device calls that put work on a queue. */
#include "backend/opencl/device.h"

#include <pthread.h>
#include <stdlib.h>

#include "backend/opencl/memory.h"
#include "backend/opencl/program.h"
#include "runtime/memory.h"
#include "runtime/stand_in.h"

/* A kernel holds its arguments, so one thread at a time sets them and launches it. */
typedef struct module {
    void *kernel;
    pthread_mutex_t mutex;
} module;

/* ---- Queues */

/* One command's place on a queue. Barriers around it keep an out-of-order queue in order. */
typedef struct turn {
    const weft_cl *cl;
    void *queue;
    uint64_t properties;
} turn;

static int keep_order(const turn *t)
{
    return t->properties & WEFT_CL_OUT_OF_ORDER ? t->cl->barrier(t->queue, 0, NULL, NULL) : 0;
}

static weft_status begin(weft_device *device, const weft_queue *queue, turn *t,
                         weft_failure *failure)
{
    const weft_cl_device *d = (weft_cl_device *)device;
    *t = (turn){&d->cl, weft_device_stream(device, queue->stream), 0};
    void *context = NULL, *id = NULL;
    int result = d->cl.queue_info(t->queue, WEFT_CL_QUEUE_CONTEXT, sizeof context, (void *)&context, NULL)
        ?: d->cl.queue_info(t->queue, WEFT_CL_QUEUE_DEVICE, sizeof id, (void *)&id, NULL)
        ?: d->cl.queue_info(t->queue, WEFT_CL_QUEUE_PROPERTIES, sizeof t->properties, &t->properties, NULL);
    if (!result && (context != d->context || id != d->hardware.id))
        return weft_fail(failure, WEFT_ERROR_INPUT, "the queue belongs to another %s than %s",
                         id == d->hardware.id ? "cl_context" : "device", device->name);
    return weft_cl_check(result ?: keep_order(t), "use a queue", failure);
}

static weft_status end(const turn *t, int result, const char *action, weft_failure *failure)
{
    return weft_cl_check(result ?: keep_order(t), action, failure);
}

static weft_status fence(weft_device *device, const weft_queue *queue, weft_failure *failure)
{
    return begin(device, queue, &(turn){0}, failure);
}

static weft_status wait_for(weft_device *device, const weft_queue *queue, weft_failure *failure)
{
    int result = ((weft_cl_device *)device)->cl.finish(weft_device_stream(device, queue->stream));
    return weft_cl_check(result, "finish the queue's work", failure);
}

/* A read blocks, so that no failure can leave one writing to memory that is gone. */
static weft_status copy(weft_device *device, const weft_queue *queue, weft_direction direction,
                        void *to, const void *from, size_t bytes, weft_failure *failure)
{
    turn t;
    if (begin(device, queue, &t, failure))
        return failure->status;
    weft_stand_in target = weft_stand_in_find(to), source = weft_stand_in_find(from);
    int result;
    if (direction == WEFT_TO_DEVICE)
        result =
            t.cl->write(t.queue, target.handle, false, target.offset, bytes, from, 0, NULL, NULL);
    else if (direction == WEFT_TO_HOST)
        result = t.cl->read(t.queue, source.handle, true, source.offset, bytes, to, 0, NULL, NULL);
    else
        result = t.cl->copy(t.queue, source.handle, target.handle, source.offset, target.offset,
                            bytes, 0, NULL, NULL);
    return end(&t, result, "copy a tensor", failure);
}

/* ---- Kernels */

static weft_status load(weft_device *device, const weft_blob *blob, void **code,
                        weft_failure *failure)
{
    module *loaded = malloc(sizeof *loaded);
    if (!loaded)
        return weft_out_of_memory(failure);
    *loaded = (module){.mutex = PTHREAD_MUTEX_INITIALIZER};
    weft_status status =
        weft_cl_kernel_load(device->compiler, blob, &loaded->kernel, NULL, failure);
    if (status)
        free(loaded);
    else
        *code = loaded;
    return status;
}

static void unload(weft_device *device, void *code)
{
    ((weft_cl_device *)device)->cl.kernel_release(((module *)code)->kernel);
    free(code);
}

/* In the form that emit/emit.h describes. */
static int set_arguments(const weft_cl *cl, void *kernel, const weft_call *call,
                         void *const *arguments)
{
    int result = 0;
    unsigned number = 0;
    for (int k = 0; !result && k < call->argument_count; k++) {
        const void *word = arguments[k];
        weft_stand_in buffer;
        if (!call->is_scalar[k]) {
            buffer = weft_stand_in_find(arguments[k]);
            result =
                cl->set_argument(kernel, number++, sizeof buffer.handle, (void *)&buffer.handle);
            word = &buffer.offset;
        }
        result = result ?: cl->set_argument(kernel, number++, sizeof(uint64_t), word);
    }
    return result;
}

static weft_status launch(weft_device *device, const weft_queue *queue, const weft_call *call,
                          void *const *arguments, weft_failure *failure)
{
    module *loaded = call->module;
    size_t group = (size_t)call->launch.group_size, items = (size_t)call->launch.tasks * group;
    turn t;
    if (begin(device, queue, &t, failure))
        return failure->status;
    pthread_mutex_lock(&loaded->mutex);
    int result =
        set_arguments(t.cl, loaded->kernel, call, arguments)
            ?: t.cl->launch(t.queue, loaded->kernel, 1, NULL, &items, &group, 0, NULL, NULL);
    pthread_mutex_unlock(&loaded->mutex);
    return end(&t, result, "launch a kernel", failure);
}

/* ---- Starting and closing */

static void close_device(weft_device *device)
{
    weft_cl_device *d = (weft_cl_device *)device;
    weft_cl_empty_pool(d);
    if (device->default_stream)
        d->cl.queue_release(device->default_stream);
    if (device->private_queue.stream)
        d->cl.queue_release(device->private_queue.stream);
}

static const weft_device_calls calls = {.close = close_device,
                                        .allocate = weft_cl_allocate,
                                        .free = weft_cl_free,
                                        .borrow = weft_cl_borrow,
                                        .give_back = weft_cl_give_back,
                                        .check = weft_cl_check_memory,
                                        .copy = copy,
                                        .load = load,
                                        .unload = unload,
                                        .launch = launch,
                                        .wait = wait_for,
                                        .fence = fence};

weft_status weft_cl_device_start(weft_cl_device *d, void *queue, weft_failure *failure)
{
    weft_device *base = &d->base;
    base->calls = &calls;
    base->target = d->hardware.target;
    base->has_own_memory = true;
    int result = 0;
    if (queue && !(result = d->cl.queue_retain(queue)))
        base->default_stream = queue;
    else if (!queue)
        base->default_stream = d->cl.queue_new(d->context, d->hardware.id, 0, &result);
    if (!result)
        base->private_queue.stream = d->cl.queue_new(d->context, d->hardware.id, 0, &result);
    if (weft_cl_check(result, "make a queue", failure))
        return failure->status;
    return weft_cl_compiler_new(&d->cl, d->context, &d->hardware, &base->compiler, failure);
}

weft_cl_device *weft_cl_device_of(weft_device *device)
{
    return device->calls == &calls ? (weft_cl_device *)device : NULL;
}
