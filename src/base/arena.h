/* Arenas hold all of the compiler's memory, and carry its errors.
 *
 * Code that works in an arena checks no results. It runs under weft_try(), and weft_raise() or a
 * failed allocation jumps straight back there. Nothing leaks, because the arena owns everything. */
#ifndef WEFT_BASE_ARENA_H
#define WEFT_BASE_ARENA_H

#include "base/failure.h"

/* A zeroed arena is empty and ready. One thread uses it at a time. */
typedef struct weft_arena {
    struct weft_arena_block *blocks;
    char *next;
    size_t room, total;
    struct weft_arena_trap *trap;
} weft_arena;

void weft_arena_release(weft_arena *arena);

/* Zeroed memory for `count` items, aligned for any scalar. */
__attribute__((returns_nonnull)) void *weft_allocate(weft_arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) void *weft_duplicate(weft_arena *arena, const void *items,
                                                      size_t count, size_t size);
#define WEFT_ALLOCATE(arena, type, count) ((type *)weft_allocate(arena, count, sizeof(type)))
#define WEFT_DUPLICATE(arena, type, items, count)                                                  \
    ((type *)weft_duplicate(arena, items, count, sizeof(type)))

/* Calls `body` in the C locale and the standard floating-point mode, whatever the host has set, and
 * returns the status of what it raised, if anything. Calls may nest. */
weft_status weft_try(weft_arena *arena, weft_failure *failure, void (*body)(void *), void *data);
WEFT_PRINTF(3)
_Noreturn void weft_raise(weft_arena *arena, weft_status status, const char *format, ...);

/* Raises a user's mistake. */
#define WEFT_REFUSE(arena, ...) weft_raise(arena, WEFT_ERROR_INPUT, __VA_ARGS__)
/* Raises a fault of Weft's own unless `condition` holds. */
#define WEFT_CHECK(arena, condition)                                                               \
    ((condition) ? (void)0                                                                         \
                 : weft_raise(arena, WEFT_ERROR_INTERNAL, "internal error: %s fails in %s",        \
                              #condition, __func__))

/* Arithmetic on sizes, which refuses a result past 64 bits. */
int64_t weft_checked_add(weft_arena *arena, int64_t a, int64_t b);
int64_t weft_checked_multiply(weft_arena *arena, int64_t a, int64_t b);

/* A growing array in an arena. A zeroed one is empty. */
#define WEFT_LIST(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        int count, capacity;                                                                       \
    }
#define WEFT_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        __typeof__(*(list).items) pushed_ = __VA_ARGS__;                                           \
        (list).items =                                                                             \
            weft_list_grow(arena, (list).items, (list).count, &(list).capacity, sizeof pushed_);   \
        (list).items[(list).count++] = pushed_;                                                    \
    } while (0)
/* Loops with `item` pointing at each member of a list, which must not grow meanwhile. */
#define WEFT_EACH(item, list)                                                                      \
    for (__typeof__(*(list).items) *item = (list).items;                                           \
         (list).count && item < (list).items + (list).count; item++)

void *weft_list_grow(weft_arena *arena, void *items, int count, int *capacity, size_t size);

#endif
