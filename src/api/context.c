/* Contexts: opening one, its options, its errors and its cache. */
#include "api/context.h"

#include <stdlib.h>
#include <string.h>

#include "api/backends.h"
#include "api/custom.h"
#include "api/eval.h"
#include "api/kernel.h"
#include "api/watch.h"
#include "runtime/memory.h"
#include "runtime/process.h"

/* OpenMP ends the process if it cannot start a thread, so a wild count is refused. */
enum { REMEMBERED_PLANS = 64, MOST_THREADS = 1024 };

const char *weft_version(void)
{
    return WEFT_VERSION;
}

static void destroy(void *object)
{
    weft_context *context = object;
    weft_recent_clear(&context->plans);
    weft_watch_finish(context);
    weft_cache_finish(&context->cache);
    weft_customs_release(context->customs);
    weft_handlers_release(context->handlers);
    weft_link_finish(context->device);
    weft_device_close(context->device);
    weft_errors_finish(&context->errors);
    free(context);
}

static weft_status read_blas_setting(weft_context *context, weft_failure *failure)
{
    const char *setting = weft_setting("WEFT_BLAS");
    context->prefers_blas = setting && !strcmp(setting, "always");
    context->may_use_blas = !setting || context->prefers_blas;
    if (!context->may_use_blas && strcmp(setting, "none") != 0)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "WEFT_BLAS is \"%s\"; it can be none, always, or unset", setting);
    return WEFT_OK;
}

void weft_context_spoil(weft_context *context, const weft_failure *failure)
{
    context->opening = *failure;
    weft_device_close(context->device);
    context->device = context->cache.device = NULL;
}

weft_context *weft_context_open(weft_opener *open, void *data)
{
    weft_context *context = malloc(sizeof *context);
    if (!context)
        return NULL;
    *context = (weft_context){.counted = {1, destroy},
                              .plans = {.capacity = REMEMBERED_PLANS, .matches = weft_eval_fits},
                              .grid.count = 1,
                              .vectorize = true};
    weft_failure failure;
    bool has_failed =
        read_blas_setting(context, &failure) || open(data, &context->device, &failure);
    weft_cache_start(&context->cache, has_failed ? NULL : context->device);
    if (has_failed)
        weft_context_spoil(context, &failure);
    else
        context->grid.is_gpu = context->device->target.is_gpu;
    return context;
}

static weft_status open_device(void *name, weft_device **device, weft_failure *failure)
{
    return weft_backends_open(name, device, failure);
}

static weft_status open_target(void *name, weft_device **device, weft_failure *failure)
{
    return weft_backends_open_target(name, device, failure);
}

weft_context *weft_open(const char *device)
{
    return weft_context_open(open_device, (void *)device);
}

weft_context *weft_open_target(const char *target)
{
    return weft_context_open(open_target, (void *)target);
}

weft_context *weft_context_retain(weft_context *context)
{
    return context ? weft_retain(context) : NULL;
}

void weft_context_release(weft_context *context)
{
    weft_release(context);
}

weft_status weft_context_status(weft_context *context)
{
    if (!context)
        return WEFT_ERROR_MEMORY;
    return context->device ? WEFT_OK : weft_context_fail(context, &context->opening);
}

weft_status weft_context_set_threads(weft_context *context, int threads)
{
    weft_status status = weft_context_status(context);
    if (status)
        return status;
    if (threads < 0 || threads > MOST_THREADS) {
        weft_failure failure;
        weft_fail(&failure, WEFT_ERROR_INPUT, "the number of threads is from 0 to %d, not %d",
                  MOST_THREADS, threads);
        return weft_context_fail(context, &failure);
    }
    context->threads = threads ? threads : context->usual_threads;
    return WEFT_OK;
}

weft_status weft_context_set_vectorize(weft_context *context, bool vectorize)
{
    weft_status status = weft_context_status(context);
    if (!status)
        context->vectorize = vectorize;
    return status;
}

weft_status weft_context_wait(weft_context *context, void *stream)
{
    weft_status status = weft_context_status(context);
    if (status)
        return status;
    weft_failure failure;
    weft_queue queue = {.stream = weft_device_stream(context->device, stream)};
    if (weft_device_require(context->device, &failure) ||
        weft_watch_wait(context, &queue, &failure))
        return weft_context_fail(context, &failure);
    return WEFT_OK;
}

/* ---- Errors */

weft_status weft_context_fail(weft_context *context, const weft_failure *failure)
{
    weft_errors_record(&context->errors, failure, false);
    return failure->status;
}

weft_status weft_context_refuse_null(weft_context *context, const char *message)
{
    weft_failure failure;
    weft_fail(&failure, WEFT_ERROR_INPUT, "%s", message);
    weft_errors_explain_null(&context->errors, &failure);
    return weft_context_fail(context, &failure);
}

static const weft_failure *latest_failure(weft_context *context)
{
    static const weft_failure no_context = {WEFT_ERROR_MEMORY, .message = "out of memory"};
    if (!context)
        return &no_context;
    const weft_latest *latest = weft_errors_latest(&context->errors);
    return latest ? &latest->failure : &context->opening;
}

const char *weft_error(weft_context *context)
{
    return latest_failure(context)->message;
}

weft_status weft_error_status(weft_context *context)
{
    return latest_failure(context)->status;
}

int weft_error_code(weft_context *context)
{
    return latest_failure(context)->code;
}

weft_status weft_error_set(weft_context *context, weft_status status, const char *message)
{
    weft_failure failure;
    weft_fail(&failure, status, "%s", message ? message : "");
    if (context)
        weft_errors_record(&context->errors, &failure, true); /* as a load that gives NULL does */
    return status;
}

/* ---- Text */

typedef struct composition {
    weft_text text;
    void (*write)(weft_text *text, void *data);
    void *data;
} composition;

static void compose(void *data)
{
    composition *c = data;
    c->write(&c->text, c->data);
}

char *weft_text_compose(void (*write)(weft_text *text, void *data), void *data,
                        weft_failure *failure)
{
    weft_arena arena = {0};
    composition c = {{.arena = &arena}, write, data};
    char *copy = NULL;
    if (!weft_try(&arena, failure, compose, &c)) {
        copy = strdup(weft_text_string(&c.text));
        if (!copy)
            weft_out_of_memory(failure);
    }
    weft_arena_release(&arena);
    return copy;
}

void weft_text_release(char *text)
{
    free(text);
}

static void describe_devices(weft_text *text, __attribute__((unused)) void *data)
{
    weft_backends_describe(text);
}

char *weft_devices_describe(void)
{
    weft_failure failure;
    return weft_text_compose(describe_devices, NULL, &failure);
}

/* ---- The cache on disk needs no device. */

static void describe_disk(weft_text *text, void *disk)
{
    weft_disk_describe(text, disk);
}

char *weft_cache_describe(weft_context *context)
{
    if (!context)
        return NULL;
    weft_failure failure;
    char *text = weft_text_compose(describe_disk, &context->cache.disk, &failure);
    if (!text)
        weft_context_fail(context, &failure);
    return text;
}

weft_status weft_cache_clear(weft_context *context)
{
    if (!context)
        return WEFT_ERROR_MEMORY;
    weft_failure failure;
    if (weft_disk_clear(&context->cache.disk, &failure))
        return weft_context_fail(context, &failure);
    return WEFT_OK;
}
