/* The words that runs report in. The queued runs of one plan on one stream share a word. */
#include "api/watch.h"

#include <stdlib.h>

#include "ops/checks.h"
#include "runtime/memory.h"
#include "runtime/process.h"

/* What a plan's messages are made from. Queued runs may outlive their plan. */
typedef struct weft_places {
    weft_counted counted;
    weft_arena arena;
    const char **items, **faults;
} places;

typedef struct words {
    int64_t check, status;
} words;

typedef struct weft_watch {
    struct weft_watch *next;
    void *stream, *word;
    places *places;
    int users; /* runs that are being queued now */
} watch;

/* ---- Planning */

typedef struct gathering {
    weft_plan *plan;
    weft_scope *scope;
    bool takes_all;
    weft_checks checks;
} gathering;

static void gather(void *data)
{
    gathering *g = data;
    int count = g->plan->output_count;
    const weft_node **outputs = WEFT_ALLOCATE(g->scope->arena, const weft_node *, count);
    for (int k = 0; k < count; k++)
        outputs[k] = g->plan->outputs[k].node;
    g->checks = weft_checks_gather(g->scope, count, g->takes_all ? NULL : outputs,
                                   g->plan->input_count + count);
}

static void copy_places(void *data)
{
    const gathering *g = data;
    places *made = g->plan->places;
    made->items = WEFT_ALLOCATE(&made->arena, const char *, g->checks.places.count);
    for (int k = 0; k < g->checks.places.count; k++)
        made->items[k] = weft_format(&made->arena, "%s", g->checks.places.items[k]);
    weft_strings faults = g->plan->points.faults;
    made->faults = WEFT_ALLOCATE(&made->arena, const char *, faults.count);
    for (int k = 0; k < faults.count; k++)
        made->faults[k] = faults.items[k] ? weft_format(&made->arena, "%s", faults.items[k]) : NULL;
}

static void destroy_places(void *object)
{
    weft_arena_release(&((places *)object)->arena);
    free(object);
}

static weft_status keep_checks(gathering *g, weft_failure *failure)
{
    weft_status status =
        g->scope->checks.count ? weft_try(g->scope->arena, failure, gather, g) : WEFT_OK;
    if (status || !(g->checks.word || g->plan->points.can_fail))
        return status;
    places *made = g->plan->places = malloc(sizeof *made);
    if (!made)
        return weft_out_of_memory(failure);
    *made = (places){.counted = {1, destroy_places}};
    g->plan->check = g->checks.word;
    return weft_try(&made->arena, failure, copy_places, g);
}

void weft_watch_add_checks(weft_plan *plan, weft_scope *scope, bool takes_all)
{
    weft_failure failure;
    if (keep_checks(&(gathering){plan, scope, .takes_all = takes_all}, &failure))
        weft_raise(&plan->arena, failure.status, "%s", failure.message);
}

/* ---- Running */

static weft_status judge(words found, const places *p, weft_failure *failure)
{
    if (found.check)
        return weft_checks_fail(found.check, p->items, failure);
    return found.status ? weft_faults_fail(found.status, p->faults, failure) : WEFT_OK;
}

static weft_status open_word(weft_device *device, const weft_queue *queue, void **word,
                             weft_failure *failure)
{
    static const words zero = {0};
    weft_status status = device->calls->borrow(device, queue, sizeof zero, word, failure);
    if (status)
        return status;
    status = device->calls->copy(device, queue, WEFT_TO_DEVICE, *word, &zero, sizeof zero, failure);
    if (status)
        device->calls->give_back(device, queue, *word, sizeof zero);
    return status;
}

/* Waits for the word and gives it back. A `status` that is a failure already is kept. */
static weft_status close_word(weft_device *device, const weft_queue *queue, const watch *w,
                              weft_status status, weft_failure *failure)
{
    words word = {0};
    if (!status)
        status =
            device->calls->copy(device, queue, WEFT_TO_HOST, &word, w->word, sizeof word, failure);
    device->calls->give_back(device, queue, w->word, sizeof word);
    if (!status)
        status = weft_device_wait(device, queue, failure);
    return status ? status : judge(word, w->places, failure);
}

static weft_status run_with(weft_frame *frame, const weft_executable *executable,
                            const weft_queue *queue, void *word, weft_failure *failure)
{
    frame->addresses[WEFT_FIRST_INPUT + frame->port_count] = word;
    frame->addresses[WEFT_FIRST_INPUT + frame->port_count + 2] =
        (char *)word + offsetof(words, status);
    return weft_executable_run(executable, queue, frame->addresses, failure);
}

/* The plan's watch on the stream, with one more user; or NULL, with a failure. */
static watch *join_watch(const weft_plan *plan, const weft_queue *queue, weft_failure *failure)
{
    weft_context *context = plan->context;
    weft_lock();
    watch *w = context->watches;
    while (w && (w->places != plan->places || w->stream != queue->stream))
        w = w->next;
    if (w)
        w->users++;
    weft_unlock();
    if (w)
        return w;
    w = calloc(1, sizeof *w);
    if (!w) {
        weft_out_of_memory(failure);
        return NULL;
    }
    if (open_word(context->device, queue, &w->word, failure)) {
        free(w);
        return NULL;
    }
    weft_lock();
    *w = (watch){context->watches, queue->stream, w->word, weft_retain(plan->places), 1};
    context->watches = w;
    weft_unlock();
    return w;
}

weft_status weft_watch_run(weft_frame *frame, const weft_executable *executable,
                           const weft_queue *queue, bool is_queued, weft_failure *failure)
{
    const weft_plan *plan = frame->plan;
    weft_device *device = plan->context->device;
    if (!device->has_own_memory) {
        words word = {0};
        weft_status status = run_with(frame, executable, queue, &word, failure);
        return status ? status : judge(word, plan->places, failure);
    }
    if (!is_queued) {
        watch own = {.places = plan->places};
        if (open_word(device, queue, &own.word, failure))
            return failure->status;
        weft_status status = run_with(frame, executable, queue, own.word, failure);
        return close_word(device, queue, &own, status, failure);
    }
    watch *w = join_watch(plan, queue, failure);
    if (!w)
        return failure->status;
    weft_status status = run_with(frame, executable, queue, w->word, failure);
    weft_lock();
    w->users--;
    weft_unlock();
    return status;
}

static watch *forget(watch *w)
{
    watch *next = w->next;
    weft_release(w->places);
    free(w);
    return next;
}

/* A watch that another thread is queueing a run for stays until the next wait. */
weft_status weft_watch_wait(weft_context *context, const weft_queue *queue, weft_failure *failure)
{
    watch *taken = NULL;
    weft_lock();
    for (watch **link = &context->watches, *w; (w = *link);) {
        if (w->stream != queue->stream || w->users) {
            link = &w->next;
            continue;
        }
        *link = w->next;
        w->next = taken;
        taken = w;
    }
    weft_unlock();
    weft_status status = weft_device_wait(context->device, queue, failure);
    for (; taken; taken = forget(taken))
        status = close_word(context->device, queue, taken, status, failure);
    return status;
}

/* Their streams may be gone. */
void weft_watch_finish(weft_context *context)
{
    for (watch *w = context->watches; w; w = forget(w))
        context->device->calls->free(context->device, w->word, sizeof(words));
}
