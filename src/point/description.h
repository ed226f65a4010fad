/* What a caller has said about a point function. */
#ifndef WEFT_POINT_DESCRIPTION_H
#define WEFT_POINT_DESCRIPTION_H

#include <weft/custom.h>

#include "base/callee.h"

typedef struct weft_point_fields {
    int count;
    const char *names[WEFT_MAX_POINT_FIELDS];
    int sizes[WEFT_MAX_POINT_FIELDS];
} weft_point_fields;

typedef struct weft_description {
    const char *path, *text, *symbol; /* source has a symbol, and one of the others */
    const char *folder;               /* where relative paths start */
    weft_strings includes, defines;
    void (*pointer)(void);
    weft_context *context; /* whose threads run the pointer */

    weft_point_fields inputs, outputs;
    weft_type type; /* WEFT_BOOL until it is set */
    const uint8_t *constant;
    size_t constant_bytes;
    bool writes_context, is_checking;
    int subgroup_size;
} weft_description;

#endif
