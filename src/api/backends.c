/* The table of back ends. A new device is a folder in backend/ and a row here. */
#include "api/backends.h"

#include <string.h>

#include "backend/cpu/cpu.h"
#include "backend/cuda/cuda.h"
#include "backend/opencl/intel.h"
#include "backend/opencl/opencl.h"
#include "backend/sycl/sycl.h"
#include "base/integer.h"
#include "runtime/process.h"

static const weft_backend *const backends[] = {&weft_cpu_backend, &weft_cuda_backend,
                                               &weft_opencl_backend, &weft_sycl_backend};
static const char device_names[] =
    "cpu, cpu:jit, cpu:native, cuda[:N], opencl[:N], sycl[:N] and sycl:native[:N]";

weft_status weft_backends_open(const char *name, weft_device **device, weft_failure *failure)
{
    const char *given = name ? name : weft_setting("WEFT_DEVICE");
    const char *chosen = given ? given : "cpu";
    size_t length = strcspn(chosen, ":");
    for (int k = 0; k < WEFT_LENGTH(backends); k++)
        if (strlen(backends[k]->name) == length && !strncmp(chosen, backends[k]->name, length))
            return backends[k]->open(chosen[length] ? chosen + length + 1 : NULL, device, failure);
    return weft_fail(failure, WEFT_ERROR_INPUT, "unknown device \"%s\"%s; the devices are %s",
                     chosen, name ? "" : " in WEFT_DEVICE", device_names);
}

weft_status weft_backends_open_target(const char *name, weft_device **device, weft_failure *failure)
{
    for (int k = 0; name && k < WEFT_LENGTH(backends); k++) {
        const char *prefix = backends[k]->target_prefix;
        if (prefix && !strncmp(name, prefix, strlen(prefix)))
            return backends[k]->open_target(name, device, failure);
    }
    if (name && !strcmp(name, "pvc"))
        return weft_intel_open_target(device, failure);
    return weft_fail(
        failure, WEFT_ERROR_INPUT,
        "unknown target \"%s\"; a target is opencl, or a GPU architecture such as sm_90 or pvc",
        name ? name : "");
}

void weft_backends_describe(weft_text *text)
{
    for (int k = 0; k < WEFT_LENGTH(backends); k++)
        backends[k]->describe(text);
}
