/* Opening a SYCL device on one of the two paths, and listing them. */
#include "backend/sycl/sycl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/opencl/program.h"
#include "backend/sycl/device.h"
#include "backend/sycl/loader.h"
#include "runtime/memory.h"

static const weft_tape_limits tape_limits = {.lanes = 1024, .scratch_bytes = 64 << 10};

static weft_status count_devices(const weft_sycl_plugin *plugin, int *count, weft_failure *failure)
{
    if (plugin->count(count, failure))
        return failure->status;
    if (!*count)
        return weft_fail(
            failure, WEFT_ERROR_DEVICE,
            "no SYCL device; install a GPU's driver, or the intel-opencl-rt that "
            "`make sycl` brings, and check ONEAPI_DEVICE_SELECTOR and OCL_ICD_VENDORS");
    return WEFT_OK;
}

static weft_status check_traits(const weft_sycl_traits *traits, weft_failure *failure)
{
    if (!traits->has_usm)
        return weft_fail(failure, WEFT_ERROR_DEVICE, "%s has no USM, which Weft needs of SYCL",
                         traits->name);
    return WEFT_OK;
}

/* Whether generated kernels can run on a cl_device_id, which may be NULL. */
static bool suits_kernels(const weft_sycl_library *library, void *id, weft_cl *cl,
                          weft_cl_hardware *hardware)
{
    weft_failure reason;
    return id && !weft_cl_bind(cl, library->handle, &reason) &&
           !weft_cl_examine(cl, id, hardware, &reason);
}

static weft_status choose_path(weft_sycl_device *d, const weft_sycl_library *library,
                               bool is_native, weft_failure *failure)
{
    weft_device *base = &d->base;
    const weft_sycl_opened *opened = &d->opened;
    weft_cl_hardware hardware;
    is_native = is_native || !suits_kernels(library, opened->traits.cl_device, &d->cl, &hardware);
    const char *path = is_native ? "sycl:native" : "sycl";
    /* Devices of one name share memory, so one in a caller's own context is named after that. */
    if (opened->number >= 0)
        snprintf(base->name, sizeof base->name, "%s:%d", path, opened->number);
    else
        snprintf(base->name, sizeof base->name, "%s@%zx", path, opened->identity);
    if (is_native) {
        base->target = (weft_target){.name = "sycl", .lacks_doubles = !opened->traits.has_doubles};
        base->tape_limits = tape_limits;
        return WEFT_OK;
    }
    base->calls = &weft_sycl_generated_calls;
    base->target = hardware.target;
    return weft_cl_compiler_new(&d->cl, opened->cl_context, &hardware, &base->compiler, failure);
}

weft_status weft_sycl_start(const weft_sycl_request *request, weft_device **device,
                            weft_failure *failure)
{
    weft_sycl_library library;
    int count = 0;
    if (weft_sycl_load(&library, failure) ||
        (!request->queue && count_devices(library.calls, &count, failure)))
        return failure->status;
    if (!request->queue && request->number >= count)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "there is no sycl:%d: this machine has %d SYCL device%s, numbered from 0",
                         request->number, count, count == 1 ? "" : "s");
    weft_sycl_device *d = calloc(1, sizeof *d);
    if (!d)
        return weft_out_of_memory(failure);
    *device = &d->base;
    d->plugin = library.calls;
    if (d->plugin->open(request->number, request->queue, &d->opened, failure))
        return failure->status;
    d->base.calls = &weft_sycl_native_calls;
    d->base.has_own_memory = true;
    d->base.default_stream = d->opened.queue;
    d->base.private_queue.stream = d->opened.private_queue;
    if (check_traits(&d->opened.traits, failure))
        return failure->status;
    return choose_path(d, &library, request->is_native, failure);
}

static weft_status open_device(const char *detail, weft_device **device, weft_failure *failure)
{
    static const char native[] = "native";
    const char *number = detail;
    size_t length = detail ? strcspn(detail, ":") : 0;
    bool is_native = length == strlen(native) && !strncmp(detail, native, length);
    if (is_native)
        number = detail[length] ? detail + length + 1 : NULL;
    weft_sycl_request request = {NULL, number ? weft_device_number(number) : 0, is_native};
    if (request.number < 0)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "unknown device \"sycl:%s\"; SYCL's are sycl[:N] and sycl:native[:N]",
                         detail);
    return weft_sycl_start(&request, device, failure);
}

/* Makes no context, which would take memory on a GPU. */
static void describe_device(weft_text *text, const weft_sycl_library *library, int number)
{
    weft_sycl_traits traits;
    weft_failure failure;
    weft_text_print(text, "sycl:%-3d ", number);
    if (library->calls->examine(number, &traits, &failure) || check_traits(&traits, &failure)) {
        weft_text_print(text, "unavailable: %s\n", failure.message);
        return;
    }
    weft_cl cl;
    weft_cl_hardware hardware;
    bool has_kernels = suits_kernels(library, traits.cl_device, &cl, &hardware);
    weft_text_print(text,
                    "%s, through %s\n"
                    "         %d compute units, %zu MiB, buffers to %zu MiB, groups to %d, "
                    "%sfloat64\n"
                    "         %s sycl:native:%d\n",
                    traits.name, traits.backend, traits.compute_units, traits.memory_bytes >> 20,
                    traits.max_allocation_bytes >> 20, traits.max_group_size,
                    traits.has_doubles ? "" : "no ",
                    has_kernels ? "runs generated kernels, or the plug-in's own as"
                                : "takes no generated kernels, and so runs as",
                    number);
}

static void describe(weft_text *text)
{
    weft_sycl_library library;
    weft_failure failure;
    int count = 0;
    if (weft_sycl_load(&library, &failure) || count_devices(library.calls, &count, &failure)) {
        weft_text_print(text, "sycl     unavailable: %s\n", failure.message);
        return;
    }
    for (int number = 0; number < count; number++)
        describe_device(text, &library, number);
}

const weft_backend weft_sycl_backend = {.name = "sycl", .open = open_device, .describe = describe};
