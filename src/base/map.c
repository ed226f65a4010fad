/* Open addressing over entries that never move. */
#include "base/map.h"

#include <string.h>

struct weft_map_entry {
    void *value;
    uint64_t hash;
    size_t size;
    char key[];
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

uint64_t weft_hash(const void *bytes, size_t size)
{
    const char *next = bytes;
    uint64_t hash = size, word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | (unsigned char)*next++;
    return mix(hash, word);
}

/* The place that holds a key, or the empty one where it belongs. */
static struct weft_map_entry **probe(const weft_map *map, uint64_t hash, const void *key,
                                     size_t size)
{
    for (size_t at = hash;; at++) {
        struct weft_map_entry **place = &map->entries[at & (map->capacity - 1)], *entry = *place;
        if (!entry ||
            (entry->hash == hash && entry->size == size && !memcmp(entry->key, key, size)))
            return place;
    }
}

static void grow(weft_arena *arena, weft_map *map)
{
    weft_map grown = {.count = map->count, .capacity = map->capacity ? 4 * map->capacity : 16};
    grown.entries = WEFT_ALLOCATE(arena, struct weft_map_entry *, grown.capacity);
    for (size_t at = 0; at < map->capacity; at++) {
        struct weft_map_entry *entry = map->entries[at];
        if (entry)
            *probe(&grown, entry->hash, entry->key, entry->size) = entry;
    }
    *map = grown;
}

void *weft_map_get(const weft_map *map, const void *key, size_t size)
{
    struct weft_map_entry *entry = map->count ? *probe(map, weft_hash(key, size), key, size) : NULL;
    return entry ? entry->value : NULL;
}

void **weft_map_at(weft_arena *arena, weft_map *map, const void *key, size_t size)
{
    if (2 * map->count >= map->capacity)
        grow(arena, map);
    uint64_t hash = weft_hash(key, size);
    struct weft_map_entry **place = probe(map, hash, key, size);
    if (!*place) {
        struct weft_map_entry *entry = weft_allocate(arena, 1, sizeof *entry + size);
        entry->hash = hash;
        entry->size = size;
        memcpy(entry->key, key, size);
        *place = entry;
        map->count++;
    }
    return &(*place)->value;
}

void *weft_map_find(const weft_map *map, const void *address)
{
    return weft_map_get(map, &address, sizeof address);
}

void weft_map_put(weft_arena *arena, weft_map *map, const void *address, const void *value)
{
    *weft_map_at(arena, map, &address, sizeof address) = (void *)value;
}
