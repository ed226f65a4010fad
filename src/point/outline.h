/* An outline of C source: what stands at file scope, as far as tokens tell without preprocessing.
 */
#ifndef WEFT_POINT_OUTLINE_H
#define WEFT_POINT_OUTLINE_H

#include "base/callee.h"
#include "point/token.h"

/* A declaration or a function. Each member points into the outline's tokens. */
typedef struct weft_c_item {
    const weft_c_token *first, *last;
    const weft_c_token *name;       /* the first that it declares, or NULL */
    const weft_c_token *parameters; /* the opening parenthesis, or NULL */
    const weft_c_token *body;       /* a function's opening brace, or NULL */
    const weft_c_token *equals;     /* before its first initialiser, or NULL */
    const char *file;               /* in quotes */
} weft_c_item;

typedef struct weft_outline {
    const char *text;
    WEFT_LIST(weft_c_token) tokens; /* with no directives, and with ENDs before and after them */
    WEFT_LIST(weft_c_item) items;
    weft_map words, macros; /* from a name, to anything but NULL */
    weft_map functions;     /* from a name to its last item with a body */
    weft_strings macro_names;
    weft_strings names; /* that it defines at file scope, and that are not macros */
    weft_map bare_tags; /* of structs and enums that it names as C++ does, with no keyword */
    bool is_cxx;        /* in more than that */
    bool pastes_tokens, has_labels_in_macros;
} weft_outline;

weft_outline weft_outline_of(weft_arena *arena, const char *text);
/* The bracket that closes the one at `open`, or else the last token. */
const weft_c_token *weft_c_closing(const weft_c_token *open);
/* The name of a function's parameter, or NULL. `count` gets how many it has. */
const weft_c_token *weft_c_parameter(const weft_c_item *function, int number, int *count);
/* Whether the first parameter is a pointer to void, as a context is. */
bool weft_c_takes_context(const weft_c_item *function);

static inline void *weft_c_find(const weft_map *map, const weft_c_token *token)
{
    return weft_map_get(map, token->text, (size_t)token->length);
}

#endif
