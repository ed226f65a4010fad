/* Concatenation of many pieces, each of which is stored straight into its part of the result. */
#include "graph/details.h"
#include "lower/bulk.h"

static weft_home part_for(weft_arena *arena, const weft_job *job, int port)
{
    const weft_join_details *details = job->details;
    weft_home part = job->results[0];
    weft_layout *layout = WEFT_DUPLICATE(arena, weft_layout, part.layout, 1);
    layout->shape = *job->node->operands[port]->shape;
    part.offset += layout->strides[details->axis] * details->starts[port];
    part.layout = layout;
    return part;
}

const weft_bulk_rule weft_join_rule = {.part_for = part_for};
