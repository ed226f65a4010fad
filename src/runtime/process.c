/* The library's lock, its fork handlers, and its view of the environment. */
#include "runtime/process.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

#include "runtime/float_mode.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t change = PTHREAD_COND_INITIALIZER;
static bool is_forked;

void weft_lock(void)
{
    pthread_mutex_lock(&lock);
}

void weft_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void weft_await(void)
{
    pthread_cond_wait(&change, &lock);
}

void weft_wake_all(void)
{
    pthread_cond_broadcast(&change);
}

static void start_child(void)
{
    is_forked = true;
    pthread_cond_init(&change, NULL); /* forgets the parent's waiters */
    weft_unlock();
}

/* This runs at load, since the host may use OpenMP and fork before it opens a context. */
__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(weft_lock, weft_unlock, start_child);
}

bool weft_process_is_forked(void)
{
    return is_forked;
}

const char *weft_setting(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

int64_t weft_setting_number(const char *name, int64_t fallback)
{
    const char *value = weft_setting(name);
    if (!value)
        return fallback;
    char *end;
    long long number = strtoll(value, &end, 10);
    return *end || number < 0 || number > INT32_MAX ? fallback : number;
}

weft_status weft_try_in_standard_mode(weft_arena *arena, weft_failure *failure,
                                      void (*body)(void *), void *data)
{
    locale_t standard = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!standard)
        return weft_fail(failure, WEFT_ERROR_MEMORY, "out of memory while planning");
    locale_t callers_locale = uselocale(standard);
    weft_float_mode callers_mode = weft_float_mode_enter();
    weft_status status = weft_try(arena, failure, body, data);
    weft_float_mode_leave(callers_mode);
    uselocale(callers_locale);
    freelocale(standard);
    return status;
}
