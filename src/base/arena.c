/* Bump allocation, and the jump that carries an error out of it. */
#include "base/arena.h"

#include <limits.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integer.h"
#include "base/standard_mode.h"

enum { SMALLEST_BLOCK = 8 << 10, LARGEST_BLOCK = 1 << 20, MOST_GIGABYTES = 8 };

struct weft_arena_block {
    struct weft_arena_block *previous;
    max_align_t memory[];
};

struct weft_arena_trap {
    jmp_buf landing;
    weft_failure *failure;
};

void weft_arena_release(weft_arena *arena)
{
    while (arena->blocks) {
        struct weft_arena_block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    *arena = (weft_arena){0};
}

static void add_block(weft_arena *arena, size_t bytes)
{
    size_t usual = (size_t)weft_clamp((int64_t)arena->total, SMALLEST_BLOCK, LARGEST_BLOCK);
    size_t room = bytes > usual ? bytes : usual;
    if ((arena->total + room) >> 30 >= MOST_GIGABYTES)
        WEFT_REFUSE(arena, "planning needs more than the limit of %d GiB; divide the program",
                    MOST_GIGABYTES);
    struct weft_arena_block *block = malloc(sizeof *block + room);
    if (!block)
        weft_raise(arena, WEFT_ERROR_MEMORY, "out of memory while planning");
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->next = (char *)block->memory;
    arena->room = room;
    arena->total += room;
}

void *weft_allocate(weft_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        weft_raise(arena, WEFT_ERROR_MEMORY, "out of memory while planning");
    bytes = (size_t)weft_round_up((int64_t)bytes, alignof(max_align_t));
    if (!arena->next || bytes > arena->room)
        add_block(arena, bytes);
    char *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memset(memory, 0, bytes);
}

void *weft_duplicate(weft_arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = weft_allocate(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *weft_list_grow(weft_arena *arena, void *items, int count, int *capacity, size_t size)
{
    if (count < *capacity)
        return items;
    if (count > INT_MAX / 2)
        weft_raise(arena, WEFT_ERROR_MEMORY, "out of memory while planning");
    int larger = count ? 2 * count : 4;
    void *grown = weft_allocate(arena, (size_t)larger, size);
    *capacity = larger;
    return count ? memcpy(grown, items, (size_t)count * size) : grown;
}

static weft_status run_trapped(weft_arena *arena, weft_failure *failure, void (*body)(void *),
                               void *data)
{
    struct weft_arena_trap trap = {.failure = failure};
    struct weft_arena_trap *outer = arena->trap;
    arena->trap = &trap;
    if (setjmp(trap.landing)) {
        arena->trap = outer;
        return failure->status;
    }
    body(data);
    arena->trap = outer;
    return WEFT_OK;
}

weft_status weft_try(weft_arena *arena, weft_failure *failure, void (*body)(void *), void *data)
{
    weft_host_mode mode = weft_standard_mode_enter();
    weft_status status = run_trapped(arena, failure, body, data);
    weft_standard_mode_leave(mode);
    return status;
}

void weft_raise(weft_arena *arena, weft_status status, const char *format, ...)
{
    weft_failure raised = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raised.message, sizeof raised.message, format, arguments);
    va_end(arguments);
    *arena->trap->failure = raised;
    longjmp(arena->trap->landing, 1);
}

int64_t weft_checked_add(weft_arena *arena, int64_t a, int64_t b)
{
    int64_t sum;
    if (__builtin_add_overflow(a, b, &sum))
        WEFT_REFUSE(arena, "a size or an offset is too large: it does not fit in 64 bits");
    return sum;
}

int64_t weft_checked_multiply(weft_arena *arena, int64_t a, int64_t b)
{
    int64_t product;
    if (__builtin_mul_overflow(a, b, &product))
        WEFT_REFUSE(arena, "a size or an offset is too large: it does not fit in 64 bits");
    return product;
}
