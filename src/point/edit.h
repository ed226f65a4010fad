/* Editing a text from its start to its end, by its tokens. What lies between edits is copied. */
#ifndef WEFT_POINT_EDIT_H
#define WEFT_POINT_EDIT_H

#include "point/token.h"

/* Start one as `weft_edit edit = {{.arena = arena}, text}`. */
typedef struct weft_edit {
    weft_text text;
    const char *copied; /* the old text is done up to here */
} weft_edit;

/* Malformed code can make edits overlap. Its compiler will refuse it, whatever comes of them. */
static inline void weft_edit_insert(weft_edit *edit, const char *at, const char *text)
{
    at = at < edit->copied ? edit->copied : at;
    weft_text_append(&edit->text, edit->copied, (size_t)(at - edit->copied));
    weft_text_add(&edit->text, text);
    edit->copied = at;
}

static inline void weft_edit_replace(weft_edit *edit, const weft_c_token *token, const char *text)
{
    weft_edit_insert(edit, token->text, text);
    if (edit->copied == token->text)
        edit->copied += token->length;
}

static inline const char *weft_edit_finish(weft_edit *edit)
{
    weft_text_add(&edit->text, edit->copied);
    return weft_text_string(&edit->text);
}

#endif
