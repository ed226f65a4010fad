/* Running the steps that pass data between ranks. */
#ifndef WEFT_RUNTIME_TRAFFIC_H
#define WEFT_RUNTIME_TRAFFIC_H

#include "ranks/collective.h"
#include "runtime/device.h"

typedef struct weft_staging {
    char *memory;
    size_t bytes;
} weft_staging;

/* A device's way to the other ranks. One thread uses it at a time. A device with its own memory
 * copies each message to a staging block: on the host, or on the device if MPI can read that. The
 * run's own scratch memory would not do, since it comes from a pool that MPI cannot share. */
typedef struct weft_link {
    weft_ranks *ranks;
    bool is_direct; /* messages are staged on the device */
    weft_staging on_host, on_device;
} weft_link;

/* What all of a program's traffic needs. A zeroed one has none. */
typedef struct weft_traffic_needs {
    int steps, messages;
    int64_t staging_bytes;
    uint64_t topic;
} weft_traffic_needs;

/* A copy of a step's traffic, which is added to `needs`. */
const weft_traffic *weft_traffic_keep(weft_arena *arena, const weft_traffic *traffic,
                                      weft_traffic_needs *needs);
/* Collective: agrees that every rank can run its steps. After that each must run all of its
 * traffic, whatever else fails. */
weft_status weft_traffic_begin(weft_device *device, const weft_traffic_needs *needs,
                               weft_failure *failure);
/* `buffers` holds the address of each of the step's uses. */
weft_status weft_traffic_run(weft_device *device, const weft_queue *queue, weft_step_kind kind,
                             const weft_traffic *traffic, void *const *buffers,
                             weft_failure *failure);

/* Accepts a device with no link, and NULL. */
void weft_link_finish(weft_device *device);

#endif
