/* Changes to a text's tokens, which are gathered in any order for weft_c_rewrite(). */
#ifndef WEFT_POINT_CHANGES_H
#define WEFT_POINT_CHANGES_H

#include "point/token.h"

typedef struct weft_c_changes {
    weft_arena *arena;
    weft_map map;
} weft_c_changes;

static inline void weft_c_surround(weft_c_changes *changes, const weft_c_token *t,
                                   const char *before, const char *after)
{
    const char *own = weft_map_find(&changes->map, t->text);
    own = own ? own : weft_c_spell(changes->arena, t);
    weft_map_put(changes->arena, &changes->map, t->text,
                 weft_format(changes->arena, "%s%s%s", before, own, after));
}

static inline void weft_c_erase(weft_c_changes *changes, const weft_c_token *first,
                                const weft_c_token *last)
{
    for (; first <= last; first++)
        weft_map_put(changes->arena, &changes->map, first->text, "");
}

#endif
