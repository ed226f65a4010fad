/* Being a guest in the caller's process: its forks, its floating-point mode and its locale. */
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

/* Whether this process came from a fork, and so has lost its parent's threads. */
bool weft_process_is_forked(void);

/* An environment variable, or NULL if it is unset or empty, or the process has raised rights. */
const char *weft_setting(const char *name);
/* A variable that holds a whole number, or `fallback`. */
int64_t weft_setting_number(const char *name, int64_t fallback);

/* weft_try(), in the C locale and the standard floating-point mode. */
weft_status weft_try_in_standard_mode(weft_arena *arena, weft_failure *failure,
                                      void (*body)(void *), void *data);

#endif
