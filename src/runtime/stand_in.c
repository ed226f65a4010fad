/* The table of stand-ins. An address is a mark, a row's number and an offset. */
#include "runtime/stand_in.h"

#include <stdlib.h>

#include "runtime/memory.h"
#include "runtime/process.h"

_Static_assert(sizeof(uintptr_t) == 8, "stand-in addresses need 64 bits");

enum { OFFSET_BITS = 40, MARK_BIT = 62, MOST_ROWS = 1 << (MARK_BIT - OFFSET_BITS) };

typedef struct row {
    weft_stand_in memory;
    size_t holds;
} row;

/* Under weft_lock(). The table goes with its last hold. */
static row *rows;
static size_t row_count, all_holds;

static bool add_rows(void)
{
    size_t count = row_count ? 2 * row_count : 64;
    row *more = count <= MOST_ROWS ? realloc(rows, count * sizeof *rows) : NULL;
    if (!more)
        return false;
    for (rows = more; row_count < count; row_count++)
        rows[row_count] = (row){0};
    return true;
}

/* The handle's row, or else the first free one, or else the one past the end. */
static size_t row_for(const void *handle)
{
    size_t vacant = row_count;
    for (size_t k = row_count; k-- > 0;) {
        if (!rows[k].holds)
            vacant = k;
        else if (rows[k].memory.handle == handle)
            return k;
    }
    return vacant;
}

weft_status weft_stand_in_hold(void *handle, const void *owner, size_t bytes, void **address,
                               weft_failure *failure)
{
    if (bytes >> OFFSET_BITS)
        return weft_fail(failure, WEFT_ERROR_MEMORY,
                         "a buffer of %zu bytes is too large: it must be under 1 TiB", bytes);
    weft_lock();
    size_t number = row_for(handle);
    bool has_room = number < row_count || add_rows();
    if (has_room) {
        rows[number] = (row){{handle, owner, bytes, 0}, rows[number].holds + 1};
        all_holds++;
    }
    weft_unlock();
    if (!has_room)
        return weft_out_of_memory(failure);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): nothing is ever read through it */
    *address = (void *)((uintptr_t)1 << MARK_BIT | number << OFFSET_BITS);
    return WEFT_OK;
}

/* Past any table, if the address has no mark. */
static size_t row_of(const void *address)
{
    return ((uintptr_t)address ^ (uintptr_t)1 << MARK_BIT) >> OFFSET_BITS;
}

void *weft_stand_in_drop(const void *address)
{
    weft_lock();
    row *held = &rows[row_of(address)];
    void *handle = held->memory.handle;
    held->holds--;
    if (!--all_holds) {
        free(rows);
        rows = NULL;
        row_count = 0;
    }
    weft_unlock();
    return handle;
}

weft_stand_in weft_stand_in_find(const void *address)
{
    size_t number = row_of(address);
    weft_stand_in found = {0};
    weft_lock();
    if (number < row_count && rows[number].holds) {
        found = rows[number].memory;
        found.offset = (uintptr_t)address & (((uintptr_t)1 << OFFSET_BITS) - 1);
    }
    weft_unlock();
    return found;
}
