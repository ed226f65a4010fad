/* The library's lock, its fork handlers, and its view of the environment. */
#include "runtime/process.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t change = PTHREAD_COND_INITIALIZER;
static bool is_forked;
static int fork_delays; /* under the lock */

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

void weft_forks_delay(void)
{
    weft_lock();
    fork_delays++;
    weft_unlock();
}

void weft_forks_allow(void)
{
    weft_lock();
    if (!--fork_delays)
        weft_wake_all();
    weft_unlock();
}

static void prepare_fork(void)
{
    weft_lock();
    while (fork_delays)
        weft_await();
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
    pthread_atfork(prepare_fork, weft_unlock, start_child);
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
