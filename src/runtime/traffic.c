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

static void free_staging(weft_link *link)
{
    if (link->staging)
        weft_host_free(link->staging, link->staging_bytes);
    link->staging = NULL;
    link->staging_bytes = 0;
}

void weft_link_finish(weft_link *link)
{
    free_staging(link);
    if (link->ranks)
        link->ranks->calls->release(link->ranks);
}

static weft_status reserve(weft_link *link, const weft_traffic_needs *needs, weft_failure *failure)
{
    size_t bytes = (size_t)needs->staging_bytes;
    if (bytes > link->staging_bytes) {
        free_staging(link);
        void *memory;
        if (weft_host_allocate(bytes, &memory, failure))
            return failure->status;
        link->staging = memory;
        link->staging_bytes = bytes;
    }
    if (link->ranks->calls->reserve(link->ranks, needs->messages))
        return weft_out_of_memory(failure);
    return WEFT_OK;
}

weft_status weft_traffic_begin(weft_device *device, const weft_traffic_needs *needs,
                               weft_failure *failure)
{
    weft_traffic_needs own = *needs;
    own.staging_bytes *= device->has_own_memory;
    weft_status status = reserve(device->link, &own, failure);
    return weft_ranks_agree(device->link->ranks, status, needs->topic, failure);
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

static void copy(passage *p, const weft_queue *queue, weft_direction direction, char *on_device,
                 char *on_host, int64_t bytes)
{
    bool is_upload = direction == WEFT_TO_DEVICE;
    if (!p->status)
        p->status =
            p->device->calls->copy(p->device, queue, direction, is_upload ? on_device : on_host,
                                   is_upload ? on_host : on_device, (size_t)bytes, p->failure);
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

static void stage_messages(passage *p, const weft_queue *queue, weft_direction direction)
{
    const weft_link *link = p->device->link;
    WEFT_EACH (message, p->traffic->messages)
        if (link->stages && message->is_sent == (direction == WEFT_TO_HOST))
            copy(p, queue, direction, place_of(p, message), link->staging + message->staged_at,
                 message->bytes);
    drain(p, queue);
}

static void post_messages(void *data)
{
    passage *p = data;
    const weft_link *link = p->device->link;
    WEFT_EACH (message, p->traffic->messages)
        note(p, link->ranks->calls->post(link->ranks, message->is_sent, message->peer,
                                         link->stages ? link->staging + message->staged_at
                                                      : place_of(p, message),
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
    const weft_device_calls *calls = p->device->calls;
    if (p->device->link->stages || !calls->call_host ||
        calls->call_host(p->device, call, p, &ignored))
        call(p);
}

static void all_reduce(passage *p)
{
    const weft_traffic *traffic = p->traffic;
    const weft_link *link = p->device->link;
    bool stages = p->device->has_own_memory;
    if (stages)
        copy(p, p->queue, WEFT_TO_HOST, p->buffers[0], link->staging, traffic->staging_bytes);
    drain(p, p->queue);
    weft_failure failure;
    if (weft_ranks_reduce(link->ranks, stages ? link->staging : p->buffers[0], traffic->records,
                          traffic->record_bytes, traffic->merge, &failure))
        note(p, failure.message);
    if (stages)
        copy(p, p->queue, WEFT_TO_DEVICE, p->buffers[0], link->staging, traffic->staging_bytes);
    drain(p, p->queue);
}

weft_status weft_traffic_run(weft_device *device, const weft_queue *queue, weft_step_kind kind,
                             const weft_traffic *traffic, void *const *buffers,
                             weft_failure *failure)
{
    passage p = {device, queue, traffic, buffers, failure, WEFT_OK};
    if (kind == WEFT_STEP_HALO) {
        stage_messages(&p, queue, WEFT_TO_HOST);
        call_ranks(&p, post_messages);
    } else if (kind == WEFT_STEP_WAIT) {
        call_ranks(&p, wait_for_messages);
        /* CUDA lets a second stream fill the halos while the first computes the interior. */
        bool is_cuda = device->target.dialect == WEFT_DIALECT_CUDA;
        stage_messages(&p, is_cuda ? &device->private_queue : queue, WEFT_TO_DEVICE);
    } else {
        all_reduce(&p);
    }
    return p.status;
}
