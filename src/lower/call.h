/* Calls of a user's function, from the axes that share one to a value of kernel IR. */
#ifndef WEFT_LOWER_CALL_H
#define WEFT_LOWER_CALL_H

#include "lower/buffers.h"
#include "lower/estimate.h"

/* The positions along some axes, which have a bit each. */
int64_t weft_axes_size(const weft_shape *shape, uint32_t axes);
/* Completes a node's estimate, whose `strides` these are, with what it has to do with calls. */
void weft_call_estimate(const weft_node *node, const weft_estimate *const *operands,
                        double *strides, weft_estimate *estimate);

/* The node whose memory a CALL node reads as its context: the tensor itself if its bytes lie in
 * order, and otherwise its stored copy. In the first case `home` is where they lie. */
const weft_node *weft_call_context(weft_buffers *buffers, const weft_node *call, weft_home *home);
/* `operands` holds the inputs' components, and has room for two more. */
const weft_ir *weft_call_make(weft_buffers *buffers, weft_builder *builder,
                              const weft_callee *callee, const weft_ir **operands,
                              weft_home context);
/* The result that `component` picks. */
const weft_ir *weft_call_pick(weft_builder *builder, const weft_ir *call,
                              const weft_index *component);

#endif
