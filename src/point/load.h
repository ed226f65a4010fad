/* Loading a function's source as one text, which is all that its kernels depend on. */
#ifndef WEFT_POINT_LOAD_H
#define WEFT_POINT_LOAD_H

#include "point/description.h"

/* A file as it was when it was read. */
typedef struct weft_stamp {
    const char *path;
    uint64_t hash;
} weft_stamp;

typedef struct weft_loaded {
    const char *name; /* of the main file, for messages */
    const char *text; /* with each #include replaced, and #line directives that undo that */
    weft_strings headers;
    WEFT_LIST(weft_stamp) stamps;
} weft_loaded;

/* An include that is missing becomes an #error, since it may stand where it is never reached. */
weft_loaded weft_point_load(weft_arena *arena, const weft_description *description);
bool weft_stamp_is_current(const weft_stamp *stamp);

#endif
