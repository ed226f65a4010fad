/* The back ends that this build has, by name. */
#ifndef WEFT_API_BACKENDS_H
#define WEFT_API_BACKENDS_H

#include "runtime/device.h"

/* As a back end's own calls of these names. A NULL device name means $WEFT_DEVICE, or "cpu". */
weft_status weft_backends_open(const char *name, weft_device **device, weft_failure *failure);
weft_status weft_backends_open_target(const char *name, weft_device **device,
                                      weft_failure *failure);
void weft_backends_describe(weft_text *text);

#endif
