/* Halos and all-reduces at run time. A device that fails still has its messages passed, so that no
 * other rank is left waiting. */
#include "runtime/traffic.h"

#include "base/integer.h"
#include "runtime/memory.h"

const weft_traffic *weft_traffic_keep(weft_arena *arena, const weft_traffic *traffic,
                                      weft_traffic_needs *needs)
{
    weft_traffic *kept = WEFT_DUPLICATE(arena, weft_traffic, traffic, 1);
    kept->messages.items =
        WEFT_DUPLICATE(arena, weft_message, traffic->messages.items, traffic->messages.count);
    needs->steps++;
    needs->messages = (int)weft_greatest(needs->messages, traffic->messages.count);
    needs->staging_bytes = weft_greatest(needs->staging_bytes, traffic->staging_bytes);
    needs->topic += traffic->topic;
    return kept;
}

static void free_staging(weft_device *device, weft_staging *staging)
{
    if (staging->memory && staging == &device->link->on_host)
        weft_host_free(staging->memory, staging->bytes);
    else if (staging->memory)
        device->calls->free(device, staging->memory, staging->bytes);
    *staging = (weft_staging){0};
}

void weft_link_finish(weft_device *device)
{
    weft_link *link = device ? device->link : NULL;
    if (!link)
        return;
    free_staging(device, &link->on_host);
    free_staging(device, &link->on_device);
    link->ranks->calls->release(link->ranks);
}

static weft_status grow(weft_device *device, weft_staging *staging, size_t bytes,
                        weft_failure *failure)
{
    if (bytes <= staging->bytes)
        return WEFT_OK;
    free_staging(device, staging);
    void *memory;
    if (staging == &device->link->on_host
            ? weft_host_allocate(bytes, &memory, failure)
            : device->calls->allocate(device, bytes, &memory, failure))
        return failure->status;
    *staging = (weft_staging){memory, bytes};
    return WEFT_OK;
}

static weft_status reserve(weft_device *device, const weft_traffic_needs *needs,
                           weft_failure *failure)
{
    weft_link *link = device->link;
    size_t bytes = (size_t)needs->staging_bytes;
    if ((device->has_own_memory && grow(device, &link->on_host, bytes, failure)) ||
        (link->is_direct && grow(device, &link->on_device, bytes, failure)))
        return failure->status;
    return link->ranks->calls->reserve(link->ranks, needs->messages) ? weft_out_of_memory(failure)
                                                                     : WEFT_OK;
}

weft_status weft_traffic_begin(weft_device *device, const weft_traffic_needs *needs,
                               weft_failure *failure)
{
    return weft_ranks_agree(device->link->ranks, reserve(device, needs, failure), needs->topic,
                            failure);
}

/* ---- Steps */

typedef struct passage {
    weft_device *device;
    const weft_queue *queue;
    const weft_traffic *traffic;
    void *const *buffers;
    weft_failure *failure; /* the first */
    weft_status status;
} passage;

static void note(passage *p, const char *reason)
{
    if (!p->status)
        p->status = weft_ranks_check(reason, p->failure);
}

static void copy(passage *p, const weft_queue *queue, weft_direction direction, char *to,
                 const char *from, int64_t bytes)
{
    if (!p->status)
        p->status = p->device->calls->copy(p->device, queue, direction, to, from, (size_t)bytes,
                                           p->failure);
}

static void drain(passage *p, const weft_queue *queue)
{
    if (!p->status)
        p->status = weft_device_wait(p->device, queue, p->failure);
}

static char *place_of(const passage *p, const weft_message *message)
{
    return (char *)p->buffers[message->use] + message->offset;
}

static char *staged(const passage *p, const weft_message *message)
{
    const weft_link *link = p->device->link;
    if (!p->device->has_own_memory)
        return place_of(p, message);
    return (link->is_direct ? link->on_device : link->on_host).memory + message->staged_at;
}

static void stage_messages(passage *p, const weft_queue *queue, bool is_sent)
{
    weft_direction direction = p->device->link->is_direct ? WEFT_WITHIN_DEVICE
                               : is_sent                  ? WEFT_TO_HOST
                                                          : WEFT_TO_DEVICE;
    WEFT_EACH (message, p->traffic->messages) {
        char *own = place_of(p, message), *copied = staged(p, message);
        if (p->device->has_own_memory && message->is_sent == is_sent)
            copy(p, queue, direction, is_sent ? copied : own, is_sent ? own : copied,
                 message->bytes);
    }
    drain(p, queue);
}

static void post_messages(void *data)
{
    passage *p = data;
    weft_ranks *ranks = p->device->link->ranks;
    WEFT_EACH (message, p->traffic->messages)
        note(p, ranks->calls->post(ranks, message->is_sent, message->peer, staged(p, message),
                                   (int)message->bytes));
}

static void wait_for_messages(void *data)
{
    passage *p = data;
    weft_ranks *ranks = p->device->link->ranks;
    note(p, ranks->calls->wait(ranks));
}

/* A library that is handed the device's memory needs the device to be current. */
static void call_ranks(passage *p, void (*call)(void *data))
{
    weft_failure ignored;
    if (!p->device->link->is_direct || p->device->calls->call_host(p->device, call, p, &ignored))
        call(p);
}

static void all_reduce(passage *p)
{
    const weft_traffic *traffic = p->traffic;
    const weft_link *link = p->device->link;
    bool stages = p->device->has_own_memory;
    if (stages)
        copy(p, p->queue, WEFT_TO_HOST, link->on_host.memory, p->buffers[0],
             traffic->staging_bytes);
    drain(p, p->queue);
    weft_failure failure;
    if (weft_ranks_reduce(link->ranks, stages ? link->on_host.memory : p->buffers[0],
                          traffic->records, traffic->record_bytes, traffic->merge, &failure))
        note(p, failure.message);
    if (stages)
        copy(p, p->queue, WEFT_TO_DEVICE, p->buffers[0], link->on_host.memory,
             traffic->staging_bytes);
    drain(p, p->queue);
}

weft_status weft_traffic_run(weft_device *device, const weft_queue *queue, weft_step_kind kind,
                             const weft_traffic *traffic, void *const *buffers,
                             weft_failure *failure)
{
    passage p = {device, queue, traffic, buffers, failure, WEFT_OK};
    if (kind == WEFT_STEP_HALO) {
        stage_messages(&p, queue, true);
        call_ranks(&p, post_messages);
    } else if (kind == WEFT_STEP_WAIT) {
        call_ranks(&p, wait_for_messages);
        /* CUDA lets a second stream fill the halos while the first computes the interior. */
        bool is_cuda = device->target.dialect == WEFT_DIALECT_CUDA;
        stage_messages(&p, is_cuda ? &device->private_queue : queue, false);
    } else {
        all_reduce(&p);
    }
    return p.status;
}
