/* An outline of C source: what stands at file scope, as far as tokens tell without preprocessing.
 */
#ifndef WEFT_POINT_OUTLINE_H
#define WEFT_POINT_OUTLINE_H

#include "base/callee.h"
#include "point/token.h"

/* A declaration or a function, which points into the outline's tokens; or a macro, which has its
 * own between ENDs. */
typedef struct weft_c_item {
    const weft_c_token *first, *last;
    const weft_c_token *name;          /* the first that it declares, or NULL */
    const weft_c_token *parameters;    /* the opening parenthesis, or NULL */
    const weft_c_token *body;          /* a function's brace, a macro's replacement, or NULL */
    const weft_c_token *equals;        /* before its first initialiser, or NULL */
    const char *file;                  /* in quotes */
    const struct weft_c_item *earlier; /* the definition of the same name before it, or NULL */
} weft_c_item;

typedef struct weft_outline {
    const char *text;
    WEFT_LIST(weft_c_token) tokens; /* with no directives, and with ENDs before and after them */
    WEFT_LIST(weft_c_item) items;
    WEFT_LIST(const weft_c_item *) definitions; /* of macros */
    weft_map words, named; /* from each identifier, and each of `names`, to anything but NULL */
    weft_map macros, functions, types; /* from a name or a tag to its last definition */
    weft_strings macro_names;
    weft_strings names; /* that it defines at file scope, and that are not macros */
    weft_map bare_tags; /* of structs and enums that it names as C++ does, with no keyword */
    bool is_cxx;        /* in more than that */
    bool pastes_tokens, has_labels_in_macros;
} weft_outline;

weft_outline weft_outline_of(weft_arena *arena, const char *text);
/* The bracket that closes the one at `open`, or else the last token. */
const weft_c_token *weft_c_closing(const weft_c_token *open);
/* The innermost bracket that is open before a token, or else an END. */
const weft_c_token *weft_c_enclosing(const weft_c_token *t);
/* The name of an item's file, for a message. */
const char *weft_c_file(weft_arena *arena, const weft_c_item *item);
/* The name of a function's parameter, or NULL. `count` gets how many it has. */
const weft_c_token *weft_c_parameter(const weft_c_item *function, int number, int *count);
/* Whether the first parameter is a pointer to void, as a context is. */
bool weft_c_takes_context(const weft_c_item *function);

static inline void *weft_c_find(const weft_map *map, const weft_c_token *token)
{
    return weft_map_get(map, token->text, (size_t)token->length);
}

#endif
