/* A bounded cache of counted objects, which forgets the one used longest ago. Thread-safe. */
#ifndef WEFT_RUNTIME_RECENT_H
#define WEFT_RUNTIME_RECENT_H

#include <stdbool.h>

#include "runtime/counted.h"

/* The first member of an object that a cache can hold. */
typedef struct weft_entry {
    weft_counted counted;
    struct weft_entry *older;
} weft_entry;

typedef struct weft_recent {
    int capacity;
    /* Called under the library's lock. */
    bool (*matches)(const void *entry, const void *key);
    weft_entry *newest;
} weft_recent;

/* The entry that matches, retained for the caller, or NULL. */
void *weft_recent_find(weft_recent *recent, const void *key);
/* Adds `entry` and returns it. If one matches already, it releases `entry` and returns that one,
 * retained. Either way the caller still holds one object. */
void *weft_recent_add(weft_recent *recent, const void *key, void *entry);
void weft_recent_clear(weft_recent *recent);

#endif
