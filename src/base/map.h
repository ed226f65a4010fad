/* A hash map from byte strings to pointers, in an arena. It also serves for interning.
 *
 * It cannot be iterated, so no result can depend on the addresses inside its keys. */
#ifndef WEFT_BASE_MAP_H
#define WEFT_BASE_MAP_H

#include "base/arena.h"

/* A zeroed map is empty. */
typedef struct weft_map {
    struct weft_map_entry **entries;
    size_t count, capacity;
} weft_map;

/* The value under a key, or NULL. A key must hold no padding. */
void *weft_map_get(const weft_map *map, const void *key, size_t size);
/* Where the value under a key is kept, NULL at first. The place stays valid as the map grows. */
void **weft_map_at(weft_arena *arena, weft_map *map, const void *key, size_t size);

/* The same, with an address as the key. */
void *weft_map_find(const weft_map *map, const void *address);
void weft_map_put(weft_arena *arena, weft_map *map, const void *address, const void *value);

uint64_t weft_hash(const void *bytes, size_t size);

#endif
