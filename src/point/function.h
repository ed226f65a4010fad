/* A function's source, loaded, with what its tokens tell about it. */
#ifndef WEFT_POINT_FUNCTION_H
#define WEFT_POINT_FUNCTION_H

#include "point/load.h"
#include "point/signature.h"

typedef enum weft_form {
    WEFT_FORM_UNKNOWN, /* a macro makes its definition */
    WEFT_FORM_PLAIN,
    WEFT_FORM_FIELDS /* libCEED's */
} weft_form;

typedef struct weft_function {
    weft_loaded loaded;
    weft_unit unit;
    weft_form form;
    WEFT_LIST(weft_c_signature) overloads; /* of a plain one, from its last definition back */
    int field_type;                        /* a weft_type, or WEFT_UNTYPED */
    bool needs_context;
    int cost;
} weft_function;

/* Refuses a symbol that the source cannot define. */
const weft_function *weft_function_load(weft_arena *arena, const weft_description *description);

#endif
