/* The calls that every device shares. */
#include "runtime/device.h"

#include <stdlib.h>
#include <string.h>

int weft_device_number(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && digits <= 6 && !text[digits] ? (int)strtol(text, NULL, 10) : -1;
}

void weft_device_close(weft_device *device)
{
    if (!device)
        return;
    if (device->calls)
        device->calls->close(device);
    if (device->compiler)
        device->compiler->release(device->compiler);
    free(device);
}

weft_status weft_device_wait(weft_device *device, const weft_queue *queue, weft_failure *failure)
{
    return device->calls->wait ? device->calls->wait(device, queue, failure) : WEFT_OK;
}

weft_status weft_device_require(const weft_device *device, weft_failure *failure)
{
    if (device->calls)
        return WEFT_OK;
    return weft_fail(failure, WEFT_ERROR_INPUT,
                     "this context compiles for %s and has no device, so it can explain a plan but "
                     "cannot run one; open \"%s\" to run",
                     device->target.name, device->name);
}
