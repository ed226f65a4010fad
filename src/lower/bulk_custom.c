/* A call of the host's own function, as a step. */
#include "graph/details.h"
#include "lower/bulk.h"

static bool accepts(const weft_job *job, __attribute__((unused)) int port,
                    const weft_operand *operand)
{
    const weft_custom_details *details = job->details;
    const weft_layout *layout = operand->home.layout;
    weft_layout usual = weft_layout_contiguous(layout->type, &layout->shape);
    return !operand->is_conjugate &&
           operand->home.memory->alignment >= weft_types[layout->type].size &&
           (details->op->flags & WEFT_CUSTOM_ANY_STRIDES || weft_layout_equal(layout, &usual));
}

static void lower(weft_tasks *tasks, const weft_job *job)
{
    const weft_custom_op *op = ((const weft_custom_details *)job->details)->op;
    weft_home homes[WEFT_MAX_CUSTOM_INPUTS + WEFT_MAX_CUSTOM_OUTPUTS];
    for (int k = 0; k < op->input_count; k++)
        homes[k] = job->operands[k].home;
    for (int k = 0; k < op->output_count; k++)
        homes[op->input_count + k] = job->results[k];
    weft_step step = {WEFT_STEP_CUSTOM, .custom = op, .name = job->node->bulk->name};
    weft_tasks_add_call(tasks, step, op->input_count, op->output_count, homes);
}

const weft_bulk_rule weft_custom_rule = {lower, .accepts = accepts};
