/* An interface: a kernel's name, and the declarations of its arguments. */
#ifndef WEFT_DRAFT_INTERFACE_H
#define WEFT_DRAFT_INTERFACE_H

#include "draft/draft.h"

/* One axis of a declared shape. */
typedef struct weft_extent {
    int scalar; /* the position of the argument that gives it, or -1 */
    int64_t number;
} weft_extent;

typedef struct weft_formal {
    weft_declaration declared;
    int rank; /* of the declared shape */
    weft_extent extents[WEFT_MAX_RANK];
} weft_formal;

struct weft_interface {
    weft_context *context; /* that hears of failures, if there is one */
    weft_failure failure;  /* its first mistake */
    const char *name;
    int count;
    weft_formal formals[WEFT_MAX_DECLARATIONS];
};

/* A copy of a user's name for `what`. It is refused unless it is letters, digits and underscores.
 */
const char *weft_identifier(weft_arena *arena, const char *what, const char *name);

/* The scalars in its shape, by position. */
uint64_t weft_formal_scalars(const weft_formal *formal);

/* Checks and copies the declaration. */
void weft_interface_declare(weft_arena *arena, weft_interface *interface,
                            weft_declaration declaration);
/* The position of the argument with this name, which may be NULL; or -1. */
int weft_interface_search(const weft_interface *interface, const char *name);
/* The same, but a missing argument is refused. */
int weft_interface_require(weft_arena *arena, const weft_interface *interface, const char *name);
/* As in "axpy(a: float32, y: float32[n] read-write)". */
void weft_interface_print(weft_text *text, const weft_interface *interface);

#endif
