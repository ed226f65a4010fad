/* Custom operations: a function of whole tensors that the host provides, and reducers.
 *
 *     weft_custom_op op = {.size = sizeof op, .input_count = 1, .output_count = 1, .run = sort};
 *     weft_custom_register(context, "sort_rows", &op);
 *     weft_eval(context, "y = sort_rows(abs(x))[:, -3:]", ...);
 */
#ifndef WEFT_CUSTOM_H
#define WEFT_CUSTOM_H

#include <weft/builder.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WEFT_MAX_CUSTOM_INPUTS 32
#define WEFT_MAX_CUSTOM_OUTPUTS 8

/* One tensor of a call. A shape rule sees no memory: `data` is NULL and the strides are 0.
 * Callbacks index arrays of these, so it never gains a member. */
typedef struct weft_buffer {
    void *data; /* element (0, ..., 0), in the device's memory; any address if there are none */
    weft_type type;
    int rank;
    int64_t shape[WEFT_MAX_RANK];
    int64_t strides[WEFT_MAX_RANK]; /* in elements */
} weft_buffer;

enum {
    /* The function follows `strides`, so a strided tensor or view reaches it with no copy. Without
     * this, every tensor is in C order with no gaps. */
    WEFT_CUSTOM_ANY_STRIDES = 1
};

/* Several threads may be in `describe` and `run` at once. */
typedef struct weft_custom_op {
    size_t size; /* of this struct */
    int input_count, output_count;
    unsigned flags;
    void *data; /* passed to each callback */

    /* The shape rule, called when planning. Each output starts with the first input's type, rank
     * and shape, which NULL keeps. Returns NULL, or a message that refuses the call. */
    const char *(*describe)(void *data, const weft_buffer *inputs, weft_buffer *outputs);
    /* Writes every element of the outputs, from the inputs alone. No output overlaps another
     * tensor. On CUDA the device's context is current. There and on OpenCL the work must go on
     * `stream`; it need not have finished. Returns 0, or a code that stops the run with
     * WEFT_ERROR_FUNCTION. The run's message then ends with the last error that this call left on
     * the context, as by weft_error_set(). */
    int (*run)(void *data, const weft_buffer *inputs, const weft_buffer *outputs, void *stream);
    /* Called once the context and all that was made on it are gone, tensors and fields too. So
     * `data` must own none of those: make its scratch on another context. May be NULL. */
    void (*release)(void *data);
} weft_custom_op;

/* Copies `op`, and gives it a name in the programs and graphs that are made afterwards. The name
 * hides a built-in one, and can be registered only once. A failure calls no callback. */
WEFT_API weft_status weft_custom_register(weft_context *context, const char *name,
                                          const weft_custom_op *op);

/* Builds the expression that combines two partial results, which are scalars. */
typedef const weft_expr *weft_combine(void *data, const weft_expr *a, const weft_expr *b);

/* The language's reduce(). `arguments` are what follows the function there: the array, the
 * identity, and then `axis` and `keepdims`. `combine` is called before this returns. */
WEFT_API const weft_expr *weft_graph_reduce(weft_graph *graph, weft_combine *combine, void *data,
                                            const weft_expr *const *arguments, size_t count);

#ifdef __cplusplus
}
#endif
#endif
