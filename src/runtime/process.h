/* Being a guest in the caller's process: its threads, its forks and its environment. */
#ifndef WEFT_RUNTIME_PROCESS_H
#define WEFT_RUNTIME_PROCESS_H

#include "base/arena.h"

/* One lock guards all of the library's shared lists. Being the only one, it can be held across a
 * fork, so that a child never finds it taken. Nothing slow is done under it. */
void weft_lock(void);
void weft_unlock(void);
/* Gives the lock up until some thread calls weft_wake_all(), or for no reason. */
void weft_await(void);
void weft_wake_all(void);

/* A fork on another thread waits between these two. They go around a call of the dynamic loader,
 * whose lists a child would otherwise find half changed. */
void weft_forks_delay(void);
void weft_forks_allow(void);

/* Whether this process came from a fork, and so has lost its parent's threads. */
bool weft_process_is_forked(void);

/* An environment variable, or NULL if it is unset or empty, or the process has raised rights. */
const char *weft_setting(const char *name);
/* A variable that holds a whole number, or `fallback`. */
int64_t weft_setting_number(const char *name, int64_t fallback);

#endif
