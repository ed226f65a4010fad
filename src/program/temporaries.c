/* Placing a program's temporaries in one block of scratch memory. */
#include "program/program.h"

#include <string.h>

#include "base/integer.h"

typedef struct tenant {
    int64_t begin, end;
    int last_step;
} tenant;

/* The live temporaries, in the order of their offsets. */
typedef WEFT_LIST(tenant) tenants;

int64_t weft_slot_bytes(const weft_slot *slot)
{
    int64_t begin, end;
    weft_layout_span(&slot->layout, &begin, &end);
    return (end - begin) * weft_types[slot->layout.type].size;
}

/* Takes the first gap that is large enough, and returns its offset. */
static int64_t move_in(weft_arena *arena, tenants *live, int64_t bytes, int last_step)
{
    int64_t begin = 0;
    int at = 0;
    for (; at < live->count && live->items[at].begin - begin < bytes; at++)
        begin = weft_round_up(live->items[at].end, WEFT_BUFFER_ALIGNMENT);
    tenant added = {begin, weft_checked_add(arena, begin, bytes), last_step};
    WEFT_PUSH(arena, *live, added);
    memmove(live->items + at + 1, live->items + at, (size_t)(live->count - 1 - at) * sizeof added);
    live->items[at] = added;
    return begin;
}

static void move_out(tenants *live, int finished_step)
{
    int kept = 0;
    WEFT_EACH (item, *live)
        if (item->last_step > finished_step)
            live->items[kept++] = *item;
    live->count = kept;
}

void weft_program_place_temporaries(weft_arena *arena, weft_program *program)
{
    int *last_step = WEFT_ALLOCATE(arena, int, program->slots.count);
    bool *is_placed = WEFT_ALLOCATE(arena, bool, program->slots.count);
    for (int step = 0; step < program->steps.count; step++)
        WEFT_EACH (use, program->steps.items[step].uses)
            last_step[use->slot] = step;

    tenants live = {0};
    program->temporary_bytes = 0;
    for (int step = 0; step < program->steps.count; step++) {
        WEFT_EACH (use, program->steps.items[step].uses) {
            weft_slot *slot = &program->slots.items[use->slot];
            if (slot->kind != WEFT_SLOT_TEMPORARY || is_placed[use->slot])
                continue;
            is_placed[use->slot] = true;
            int64_t bytes = weft_slot_bytes(slot);
            slot->offset = move_in(arena, &live, bytes, last_step[use->slot]);
            program->temporary_bytes =
                weft_greatest(program->temporary_bytes, slot->offset + bytes);
        }
        move_out(&live, step);
    }
}
