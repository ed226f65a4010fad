/* Finding OpenCL, and putting its errors into words. */
#include "backend/opencl/loader.h"

#include <dlfcn.h>

#include "base/integer.h"
#include "runtime/library.h"

static const weft_import symbols[] = {
#define SYMBOL(member, symbol, ...) {#symbol, offsetof(weft_cl, member)},
    WEFT_CL_FUNCTIONS(SYMBOL)};

weft_status weft_cl_bind(weft_cl *cl, void *library, weft_failure *failure)
{
    const char *missing = weft_library_bind(library, WEFT_LENGTH(symbols), symbols, cl);
    if (missing)
        return weft_fail(failure, WEFT_ERROR_DEVICE,
                         "the OpenCL library has no %s; install one for OpenCL 1.2 or later",
                         missing);
    return WEFT_OK;
}

/* The process's own comes first: a caller's handles belong to it, and a tool such as Oclgrind puts
 * itself there. */
weft_status weft_cl_load(weft_cl *cl, weft_failure *failure)
{
    if (!weft_library_bind(RTLD_DEFAULT, WEFT_LENGTH(symbols), symbols, cl))
        return WEFT_OK;
    void *library = weft_library_open("libOpenCL.so.1");
    if (!library)
        return weft_fail(failure, WEFT_ERROR_DEVICE,
                         "no OpenCL loader (%s); install ocl-icd-libopencl1, and a driver such as "
                         "pocl-opencl-icd",
                         dlerror());
    return weft_cl_bind(cl, library, failure);
}

weft_status weft_cl_check(int result, const char *action, weft_failure *failure)
{
    static const char *const causes[] = {[2] = "the device is not available",
                                         [3] = "the driver has no compiler",
                                         [4] = "the device is out of memory",
                                         [5] = "the device is out of resources, or a kernel failed",
                                         [6] = "the host is out of memory",
                                         [11] = "the build failed",
                                         [14] = "an earlier command failed",
                                         [30] = "a value is not valid",
                                         [33] = "the device is not valid",
                                         [34] = "the context is not valid",
                                         [36] = "the queue is not valid",
                                         [38] = "the buffer is not valid",
                                         [42] = "the binary is not valid",
                                         [43] = "the build options are not valid",
                                         [54] = "the device cannot run so large a group",
                                         [59] = "the operation is not allowed",
                                         [61] = "the buffer's size is not valid",
                                         [63] = "the launch is too large"};
    if (!result)
        return WEFT_OK;
    const char *cause = result < 0 && result > -WEFT_LENGTH(causes) ? causes[-result] : NULL;
    bool is_full = result == WEFT_CL_ALLOCATION_FAILURE || result == WEFT_CL_OUT_OF_HOST_MEMORY;
    return weft_fail(failure, is_full ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE,
                     "OpenCL could not %s: %s (error %d)", action,
                     cause ? cause : "the driver refused", result);
}
