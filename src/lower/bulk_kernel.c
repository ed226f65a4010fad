/* A hand-built kernel that a program calls, as a step. */
#include "draft/binding.h"
#include "graph/details.h"
#include "lower/bulk.h"

/* The position of the argument behind an operand, or a result. */
static int position_of(const weft_job *job, int port)
{
    const weft_kernel_details *details = job->details;
    const weft_interface *interface = &weft_draft_of(details->kernel)->interface;
    for (weft_access access = WEFT_READ; access <= WEFT_WRITE; access++)
        for (int k = 0; k < interface->count; k++)
            if (interface->formals[k].declared.access & access && !(details->known & weft_bit(k)) &&
                !port--)
                return k;
    return -1;
}

static bool accepts(const weft_job *job, int port, const weft_operand *operand)
{
    const weft_draft *d = weft_draft_of(((const weft_kernel_details *)job->details)->kernel);
    int position = position_of(job, port);
    if (port < job->node->count && d->interface.formals[position].declared.access & WEFT_WRITE)
        return true;
    const weft_layout *layout = operand->home.layout;
    weft_layout usual = weft_layout_contiguous(layout->type, &layout->shape);
    int64_t size = weft_types[layout->type].size;
    int64_t needed = d->interface.formals[position].declared.is_buffer
                         ? d->assumptions[position].multiple
                         : size;
    return weft_layout_equal(layout, &usual) && operand->home.memory->alignment >= needed &&
           !operand->home.offset;
}

/* A buffer that is both read and written starts as a copy of its operand. */
static void lower(weft_tasks *tasks, const weft_job *job)
{
    const weft_kernel_details *details = job->details;
    weft_builder *builder = tasks->buffers->builder;
    weft_bound bound = {builder->arena, weft_draft_of(details->kernel), .known = details->known};
    const weft_interface *interface = &bound.draft->interface;
    weft_window *windows = WEFT_ALLOCATE(builder->arena, weft_window, interface->count);
    weft_parameters parameters = {0};
    const weft_operand *operand = job->operands;
    const weft_home *result = job->results;
    double bytes = 0;
    for (int k = 0; k < interface->count; k++) {
        bound.scalars[k] = details->scalars[k];
        if (details->known & weft_bit(k))
            continue;
        weft_access access = interface->formals[k].declared.access;
        weft_home home = access & WEFT_WRITE ? *result++ : operand->home;
        int64_t size = weft_shape_size(&home.layout->shape);
        if (access == WEFT_READ_WRITE && size)
            weft_tasks_add_copy(tasks, operand->home, home);
        operand += access != WEFT_WRITE;
        if (access == WEFT_READ_WRITE && !size)
            access = WEFT_WRITE;
        bytes += (double)size * weft_types[home.layout->type].size * __builtin_popcount(access);
        windows[parameters.count] = (weft_window){*home.layout, home.offset};
        WEFT_PUSH(builder->arena, parameters, (weft_parameter){home.memory, access});
    }
    weft_kernel *kernel = weft_bound_kernel(&bound, builder->pool);
    kernel->launch.bytes = bytes;
    weft_tasks_add_step(tasks, (weft_step){WEFT_STEP_KERNEL, .kernel = kernel, .windows = windows},
                        parameters);
}

const weft_bulk_rule weft_kernel_rule = {lower, .accepts = accepts};
