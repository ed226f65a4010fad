/* Numbering the OpenCL devices, opening one or adopting a caller's, and listing them. */
#include "backend/opencl/opencl.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/device.h"
#include "base/integer.h"
#include "runtime/memory.h"

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64 };

typedef struct roster {
    void *ids[MOST_DEVICES];
    int count;
    int fault; /* of a platform that could not list its devices, or 0 */
} roster;

/* Weft's own cl_context on each device lasts as long as the process. All who open the device share
 * it, and so can share tensors. */
static void *_Atomic own_contexts[MOST_DEVICES];

/* GPUs come first, so that plain "opencl" is one if there is one. */
static weft_status find_devices(weft_cl *cl, roster *r, weft_failure *failure)
{
    static const uint64_t types[] = {WEFT_CL_TYPE_GPU, WEFT_CL_TYPE_ACCELERATOR, WEFT_CL_TYPE_CPU};
    void *platforms[MOST_PLATFORMS] = {0};
    *r = (roster){0};
    if (weft_cl_load(cl, failure))
        return failure->status;
    int result = cl->platforms(MOST_PLATFORMS, platforms, NULL);
    r->fault = result == WEFT_CL_PLATFORM_NOT_FOUND ? 0 : result;
    for (int type = 0; type < WEFT_LENGTH(types); type++) {
        for (int p = 0; p < MOST_PLATFORMS && platforms[p]; p++) {
            void *ids[MOST_DEVICES] = {0};
            result = cl->devices(platforms[p], types[type], MOST_DEVICES, ids, NULL);
            if (result && result != WEFT_CL_DEVICE_NOT_FOUND)
                r->fault = result;
            for (int k = 0; !result && k < MOST_DEVICES && ids[k]; k++) {
                int at = 0;
                while (at < r->count && r->ids[at] != ids[k]) /* one may be of several types */
                    at++;
                if (at == r->count && at < MOST_DEVICES)
                    r->ids[r->count++] = ids[k];
            }
        }
    }
    if (r->count)
        return WEFT_OK;
    if (r->fault)
        return weft_cl_check(r->fault, "list a driver's devices", failure);
    return weft_fail(failure, WEFT_ERROR_DEVICE,
                     "no OpenCL device; install a driver: intel-opencl-icd, nvidia-opencl-icd or "
                     "mesa-opencl-icd for a GPU, or pocl-opencl-icd for the CPU");
}

static weft_status join_own_context(weft_cl_device *d, int number, weft_failure *failure)
{
    if ((d->context = own_contexts[number]))
        return WEFT_OK;
    int result = 0;
    void *made = d->cl.context_new(NULL, 1, &d->hardware.id, NULL, NULL, &result);
    if (weft_cl_check(result, "start the device", failure))
        return failure->status;
    if (atomic_compare_exchange_strong(&own_contexts[number], &d->context, made))
        d->context = made;
    else
        d->cl.context_release(made);
    return WEFT_OK;
}

static weft_status open_device(const char *detail, weft_device **device, weft_failure *failure)
{
    int number = detail ? weft_device_number(detail) : 0;
    if (number < 0)
        return weft_fail(
            failure, WEFT_ERROR_INPUT,
            "unknown device \"opencl:%s\"; an OpenCL device goes by its number, as in opencl:0",
            detail);
    weft_cl_device *d = calloc(1, sizeof *d);
    if (!d)
        return weft_out_of_memory(failure);
    *device = &d->base;
    snprintf(d->base.name, sizeof d->base.name, "opencl:%d", number);
    roster r;
    if (find_devices(&d->cl, &r, failure))
        return failure->status;
    if (number >= r.count)
        return weft_fail(
            failure, WEFT_ERROR_INPUT,
            "there is no opencl:%d: this machine has %d OpenCL device%s, numbered from 0", number,
            r.count, r.count == 1 ? "" : "s");
    if (weft_cl_examine(&d->cl, r.ids[number], &d->hardware, failure) ||
        join_own_context(d, number, failure))
        return failure->status;
    return weft_cl_device_start(d, NULL, failure);
}

/* Devices of one name share memory, so it is named after its cl_context. */
weft_status weft_cl_adopt(void *queue, weft_device **device, weft_failure *failure)
{
    weft_cl_device *d = calloc(1, sizeof *d);
    if (!d)
        return weft_out_of_memory(failure);
    *device = &d->base;
    if (weft_cl_load(&d->cl, failure))
        return failure->status;
    void *id = NULL;
    if (!queue || d->cl.queue_info(queue, WEFT_CL_QUEUE_DEVICE, sizeof id, (void *)&id, NULL) ||
        d->cl.queue_info(queue, WEFT_CL_QUEUE_CONTEXT, sizeof d->context, (void *)&d->context,
                         NULL))
        return weft_fail(failure, WEFT_ERROR_INPUT, "the cl_command_queue is %s",
                         queue ? "not valid" : "NULL");
    snprintf(d->base.name, sizeof d->base.name, "opencl@%p", d->context);
    for (int number = 0; number < MOST_DEVICES; number++)
        if (own_contexts[number] == d->context)
            snprintf(d->base.name, sizeof d->base.name, "opencl:%d", number);
    if (weft_cl_examine(&d->cl, id, &d->hardware, failure))
        return failure->status;
    return weft_cl_device_start(d, queue, failure);
}

/* It has no compiler: its kernels are source alone. */
static weft_status open_target(const char *target, weft_device **device, weft_failure *failure)
{
    if (strcmp(target, weft_cl_plain_target.name) != 0)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "unknown target \"%s\"; the target for any OpenCL device is opencl",
                         target);
    *device = malloc(sizeof **device);
    if (!*device)
        return weft_out_of_memory(failure);
    **device =
        (weft_device){.name = "opencl", .target = weft_cl_plain_target, .has_own_memory = true};
    return WEFT_OK;
}

/* Makes no context, which would take memory on a GPU. */
static void describe(weft_text *text)
{
    weft_cl cl;
    roster r;
    weft_failure failure;
    if (find_devices(&cl, &r, &failure) ||
        weft_cl_check(r.fault, "list a driver's devices", &failure))
        weft_text_print(text, "opencl   unavailable: %s\n", failure.message);
    for (int number = 0; number < r.count; number++) {
        weft_cl_hardware hardware;
        weft_text_print(text, "opencl:%d ", number);
        if (weft_cl_examine(&cl, r.ids[number], &hardware, &failure))
            weft_text_print(text, "unavailable: %s\n", failure.message);
        else
            weft_cl_hardware_describe(text, &hardware);
    }
}

const weft_backend weft_opencl_backend = {.name = "opencl",
                                          .open = open_device,
                                          .target_prefix = "opencl",
                                          .open_target = open_target,
                                          .describe = describe};
