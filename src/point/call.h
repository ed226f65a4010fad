/* The op that calls a point function. */
#ifndef WEFT_POINT_CALL_H
#define WEFT_POINT_CALL_H

#include "ops/builtin.h"
#include "point/description.h"

#define WEFT_POINT_SIGNATURE "*fields, outputs=None, context=None, check=False"

/* A registered function. It is the `data` of its weft_custom's op, whose `run` calls a pointer. */
typedef struct weft_registered {
    weft_arena arena;
    weft_description description;
} weft_registered;

/* The `data` of the op for one call of a pointer. The context, if any, is the first input, and its
 * changed copy, if any, is the first output. */
typedef struct weft_pointer_call {
    const weft_description *description;
    int input_count, output_count;
    bool has_context;
} weft_pointer_call;

const weft_value *weft_point_call(const weft_op_call *call);

#endif
