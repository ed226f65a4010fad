/* The table of the names that a scope binds. */
#include "lang/syntax.h"

#include <string.h>

int weft_locals_find(const weft_locals *locals, const char *name)
{
    const int *slot = weft_map_get(&locals->slots, name, strlen(name));
    return slot ? *slot : -1;
}

void weft_locals_add(weft_arena *arena, weft_locals *locals, const char *name)
{
    void **slot = weft_map_at(arena, &locals->slots, name, strlen(name));
    if (*slot)
        return;
    *slot = WEFT_DUPLICATE(arena, int, &locals->names.count, 1);
    WEFT_PUSH(arena, locals->names, name);
}
