/* Loading the CUDA driver, and putting its errors into words. */
#include "backend/cuda/driver.h"

#include <dlfcn.h>

#include "base/integer.h"
#include "runtime/library.h"

static const weft_import symbols[] = {
#define SYMBOL(member, symbol, ...) {#symbol, offsetof(weft_driver, member)},
    WEFT_CUDA_FUNCTIONS(SYMBOL)};

weft_status weft_driver_start(weft_driver *driver, weft_failure *failure)
{
    void *library = weft_library_open("libcuda.so.1");
    if (!library)
        return weft_fail(failure, WEFT_ERROR_DEVICE,
                         "no NVIDIA driver (%s); install it, as with the nvidia-driver package",
                         dlerror());
    const char *missing = weft_library_bind(library, WEFT_LENGTH(symbols), symbols, driver);
    if (missing)
        return weft_fail(failure, WEFT_ERROR_DEVICE,
                         "the NVIDIA driver is too old: it has no %s; install one for CUDA 12 or "
                         "later",
                         missing);
    driver->count = 0;
    int result = driver->init(0);
    if (!result)
        result = driver->get_version(&driver->version);
    if (!result)
        result = driver->device_count(&driver->count);
    if (result == WEFT_CU_NO_DEVICE || (!result && !driver->count))
        return weft_fail(
            failure, WEFT_ERROR_DEVICE,
            "no NVIDIA GPU: the driver finds none, or CUDA_VISIBLE_DEVICES hides them");
    return weft_driver_check(driver, result, "start", failure);
}

weft_status weft_driver_check(const weft_driver *driver, int result, const char *action,
                              weft_failure *failure)
{
    if (!result)
        return WEFT_OK;
    const char *name = NULL, *text = NULL;
    driver->error_name(result, &name);
    driver->error_text(result, &text);
    return weft_fail(failure,
                     result == WEFT_CU_OUT_OF_MEMORY ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE,
                     "CUDA could not %s: %s (%s, error %d)", action,
                     text ? text : "no reason given", name ? name : "unknown", result);
}
