/* Turning a template into the C of one instance. packet/instance.h describes the notation. */
#ifndef WEFT_PACKET_TEMPLATE_H
#define WEFT_PACKET_TEMPLATE_H

#include "base/text.h"
#include "base/type.h"

typedef struct weft_instance {
    weft_type type;
    int lanes;
    weft_type from; /* the second type of a conversion or a gather */
} weft_instance;

/* Appends an embedded file with its includes expanded, its words replaced and its comment lines
 * dropped. Conditionals stay only where they depend on the target. A blank line is left only
 * between one definition and the next. */
void weft_template_expand(weft_text *text, const char *path, weft_instance instance);

/* The length of the identifier or number that starts at `text`; 0 if none does. */
static inline size_t weft_word_length(const char *text)
{
    const char *end = text;
    while ((unsigned)((*end | 32) - 'a') < 26 || (unsigned)(*end - '0') < 10 || *end == '_')
        end++;
    return (size_t)(end - text);
}

#endif
