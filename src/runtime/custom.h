/* Running a step that calls the host's own function. */
#ifndef WEFT_RUNTIME_CUSTOM_H
#define WEFT_RUNTIME_CUSTOM_H

#include "runtime/device.h"

/* The code by which one of Weft's own functions says that it has no memory. */
enum { WEFT_CUSTOM_OUT_OF_MEMORY = INT32_MIN };

/* What the function is told, but for the addresses. */
typedef struct weft_custom_call weft_custom_call;

const weft_custom_call *weft_custom_call_new(weft_arena *arena, const weft_step *step);
/* `addresses` holds one for each of the step's uses. */
weft_status weft_custom_call_run(const weft_custom_call *call, weft_device *device,
                                 const weft_queue *queue, void *const *addresses,
                                 weft_failure *failure);

#endif
