/* The buffers of a program being lowered: each is a slot for the executor, and memory for kernels.
 */
#ifndef WEFT_LOWER_BUFFERS_H
#define WEFT_LOWER_BUFFERS_H

#include "kernel/build.h"
#include "lower/lower.h"

/* Where the elements of one real value lie. */
typedef struct weft_home {
    const weft_memory *memory;
    const weft_layout *layout; /* which may be complex, and may be a view of the buffer's own */
    int part;
    int64_t offset; /* of that view, in its elements */
} weft_home;

typedef struct weft_buffers {
    weft_builder *builder;
    const weft_request *request;
    weft_program *program;
    weft_home *inputs, *outputs; /* as kernels see them; no memory until one is first wanted */
    weft_map leaves;             /* the homes of scalars, tables and outcomes */
    WEFT_LIST(weft_step) uploads;
    WEFT_LIST(weft_step) downloads;
    int temporaries;
    bool takes_every_outcome; /* when it resolves EITHER nodes, as if every job were wanted */
} weft_buffers;

void weft_buffers_start(weft_buffers *buffers, weft_builder *builder, const weft_request *request);
/* The node itself, or the form of an EITHER node that lowering picked. */
const weft_node *weft_buffers_resolve(const weft_buffers *buffers, const weft_node *node);
/* The home of an INPUT, SCALAR, TABLE or OUTCOME node. */
weft_home weft_buffers_leaf(weft_buffers *buffers, const weft_node *node);
weft_home weft_buffers_output(weft_buffers *buffers, int output);
weft_home weft_buffers_temporary(weft_buffers *buffers, const weft_layout *layout);

/* The index in its memory of the element at `at`. */
const weft_index *weft_home_locate(weft_pool *pool, weft_home home, const weft_index *const *at);
/* The element at `at`, in the type that it is computed in. */
const weft_ir *weft_home_load(weft_builder *builder, weft_home home, const weft_index *const *at);
/* A store of `value`, cast to the home's type, with no loops of its own. */
weft_store weft_home_store(weft_builder *builder, weft_home home, const weft_index *const *at,
                           const weft_ir *value);
/* `value` as `type` holds it, in the type that it is then computed in. */
const weft_ir *weft_convert(weft_builder *builder, const weft_ir *value, weft_type type);

#endif
