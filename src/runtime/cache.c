/* Finding, compiling and loading kernels. */
#include "runtime/cache.h"

#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/integer.h"
#include "base/map.h"
#include "runtime/memory.h"
#include "runtime/process.h"

/* Plans keep their own kernels loaded, beyond those that the cache remembers. */
enum { REMEMBERED_CODES = 256, MOST_COMPILERS = 32 };

typedef struct key {
    uint64_t hash;
    const char *source; /* or NULL for any with that hash */
} key;

static bool has_source(const void *entry, const void *wanted)
{
    const weft_code *code = entry;
    const key *k = wanted;
    return code->hash == k->hash && (!k->source || !strcmp(code->source, k->source));
}

void weft_cache_start(weft_cache *cache, weft_device *device)
{
    cache->device = device;
    cache->codes = (weft_recent){.capacity = REMEMBERED_CODES, .matches = has_source};
    weft_disk_start(&cache->disk);
}

void weft_cache_finish(weft_cache *cache)
{
    weft_recent_clear(&cache->codes);
}

static void destroy_code(void *object)
{
    weft_code *code = object;
    weft_device *device = code->cache->device;
    if (code->module)
        device->calls->unload(device, code->module);
    free(code);
}

/* The source's record, which may not be ready. */
static weft_code *look_up(weft_cache *cache, const char *source)
{
    size_t size = strlen(source) + 1;
    key wanted = {weft_source_hash(source), source};
    weft_code *code = malloc(sizeof *code + size);
    if (!code)
        return NULL;
    *code = (weft_code){.entry.counted = {1, destroy_code}, .cache = cache, .hash = wanted.hash};
    memcpy(code->source, source, size);
    return weft_recent_add(&cache->codes, &wanted, code);
}

bool weft_cache_is_empty(weft_cache *cache)
{
    return !cache->has_loaded && weft_disk_is_empty(&cache->disk);
}

bool weft_cache_may_have(weft_cache *cache, const char *kernel)
{
    uint64_t hash = weft_hash(kernel, strlen(kernel));
    weft_code *code = weft_recent_find(&cache->codes, &(key){.hash = hash});
    weft_release(code);
    return code || weft_disk_may_have(&cache->disk, cache->device->compiler->identity, hash);
}

bool weft_cache_has(weft_cache *cache, const char *source)
{
    weft_code *code = weft_recent_find(&cache->codes, &(key){weft_source_hash(source), source});
    weft_lock();
    bool has = code && code->is_ready;
    weft_unlock();
    weft_release(code);
    weft_blob blob = {0};
    has = has || weft_disk_read(&cache->disk, cache->device->compiler->identity, source, &blob);
    free(blob.bytes);
    return has;
}

static weft_status load(weft_code *code, const weft_blob *blob, weft_failure *failure)
{
    weft_device *device = code->cache->device;
    code->usage = blob->usage;
    code->cache->has_loaded = true;
    return device->calls ? device->calls->load(device, blob, &code->module, failure) : WEFT_OK;
}

static weft_status build(weft_code *code, weft_failure *failure)
{
    const weft_disk *disk = &code->cache->disk;
    const weft_compiler *compiler = code->cache->device->compiler;
    weft_blob blob = {0};
    bool is_loaded = weft_disk_read(disk, compiler->identity, code->source, &blob) &&
                     !load(code, &blob, failure);
    free(blob.bytes);
    if (is_loaded)
        return WEFT_OK;

    blob = (weft_blob){0};
    weft_status status = compiler->compile(compiler, code->source, &blob, failure);
    if (!status)
        status = load(code, &blob, failure);
    if (!status)
        weft_disk_write(disk, compiler->identity, code->source, &blob);
    free(blob.bytes);
    return status;
}

/* Builds the code, or waits for the thread that is building it. A builder from before a fork will
 * never finish, and one that fails leaves the work to the next. */
static weft_status get_ready(weft_code *code, weft_failure *failure)
{
    pid_t process = getpid();
    weft_lock();
    while (!code->is_ready && code->builder == process)
        weft_await();
    bool is_ready = code->is_ready;
    if (!is_ready)
        code->builder = process;
    weft_unlock();
    if (is_ready)
        return WEFT_OK;

    weft_status status = build(code, failure);
    weft_lock();
    code->is_ready = !status;
    code->builder = 0;
    weft_wake_all();
    weft_unlock();
    return status;
}

typedef struct batch {
    int count;
    weft_code **codes;
    atomic_int next;
    atomic_bool has_failed;
    weft_failure *failure; /* the first one */
    locale_t locale; /* which new threads do not inherit, as they do the floating-point mode */
} batch;

static void *work_through(void *data)
{
    batch *b = data;
    uselocale(b->locale);
    weft_failure failure;
    for (int k; !b->has_failed && (k = atomic_fetch_add(&b->next, 1)) < b->count;)
        if (get_ready(b->codes[k], &failure) && !atomic_exchange(&b->has_failed, true))
            *b->failure = failure;
    return NULL;
}

static int usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? MOST_COMPILERS : CPU_COUNT(&cores);
}

/* Starts as many as it can, with signals blocked so that the host's handlers never run there. */
static int start_threads(batch *b, pthread_t *threads, int wanted)
{
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    int started = 0;
    while (started < wanted && !pthread_create(&threads[started], NULL, work_through, b))
        started++;
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return started;
}

weft_status weft_cache_get(weft_cache *cache, int count, const char *const *sources,
                           weft_code **codes, weft_failure *failure)
{
    int missing = 0;
    for (int k = 0; k < count; k++) {
        codes[k] = look_up(cache, sources[k]);
        if (!codes[k])
            return weft_out_of_memory(failure);
        weft_lock();
        missing += !codes[k]->is_ready;
        weft_unlock();
    }
    if (!missing)
        return WEFT_OK;

    batch b = {.count = count, .codes = codes, .failure = failure, .locale = uselocale(NULL)};
    pthread_t threads[MOST_COMPILERS];
    int wanted = (int)weft_least(weft_least(missing, usable_cores()), MOST_COMPILERS);
    int started = cache->device->compiler->is_serial ? 0 : start_threads(&b, threads, wanted - 1);
    work_through(&b);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return b.has_failed ? failure->status : WEFT_OK;
}
