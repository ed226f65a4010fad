/* The kernel cache: from source text to loaded code, by way of memory, the disk or the compiler. */
#ifndef WEFT_RUNTIME_CACHE_H
#define WEFT_RUNTIME_CACHE_H

#include <sys/types.h>

#include "runtime/disk.h"
#include "runtime/recent.h"

typedef struct weft_cache {
    weft_device *device;
    weft_disk disk;
    weft_recent codes;
    atomic_bool has_loaded; /* any code */
} weft_cache;

/* One source's code. It is counted, and must be released before its device closes. */
typedef struct weft_code {
    weft_entry entry;
    weft_cache *cache;
    uint64_t hash;
    bool is_ready;
    pid_t builder; /* the process in which a thread is getting it ready, or 0 */
    void *module;  /* NULL where there is no device */
    weft_usage usage;
    char source[];
} weft_code;

void weft_cache_start(weft_cache *cache, weft_device *device);
void weft_cache_finish(weft_cache *cache);

/* Three questions, each surer and slower than the last. `kernel` is a source's own text. */
bool weft_cache_is_empty(weft_cache *cache);
bool weft_cache_may_have(weft_cache *cache, const char *kernel);
bool weft_cache_has(weft_cache *cache, const char *source);

/* Gets the code for each source ready, compiling several at once. However many threads ask for a
 * source, one compiles it. The caller releases `codes`, which start as NULL, even on failure. */
weft_status weft_cache_get(weft_cache *cache, int count, const char *const *sources,
                           weft_code **codes, weft_failure *failure);

#endif
