/* The passes of lowering, in order. */
#include "lower/lower.h"

#include <stdlib.h>

#include "kernel/survey.h"
#include "lower/alias.h"
#include "lower/bulk.h"
#include "lower/passes.h"
#include "lower/product.h"
#include "lower/traffic.h"
#include "schedule/schedule.h"

/* Lowering first hopes that buffers can be shared, and starts again where that proves wrong. */
typedef struct lowering {
    weft_builder builder;
    weft_buffers buffers;
    weft_jobs jobs;
    weft_tasks tasks;
    bool *is_diverted; /* for each output: it goes through a temporary, to spare an input */
    weft_map copying;  /* the BULK nodes that must update a copy of their operand */
} lowering;

static int compare_jobs(const void *left, const void *right)
{
    const weft_job *a = *(weft_job *const *)left, *b = *(weft_job *const *)right;
    return a->stage != b->stage ? b->stage - a->stage : a->rank - b->rank;
}

static void add_stages(lowering *l, weft_staged_nests groups)
{
    if (l->jobs.count)
        qsort((void *)l->jobs.items, (size_t)l->jobs.count, sizeof(void *), compare_jobs);
    for (int job = 0, group = 0; job < l->jobs.count || group < groups.count;) {
        if (job < l->jobs.count &&
            (group == groups.count || l->jobs.items[job]->stage >= groups.items[group].stage))
            weft_job_lower(&l->tasks, l->jobs.items[job++]);
        else
            weft_tasks_add_fused(&l->tasks, groups.items[group++].nest);
    }
}

static void make_tasks(lowering *l, const weft_request *request)
{
    weft_buffers_start(&l->buffers, &l->builder, request);
    l->tasks = (weft_tasks){.buffers = &l->buffers};
    weft_home *homes = WEFT_ALLOCATE(l->builder.arena, weft_home, request->output_count);
    for (int k = 0; k < request->output_count; k++) {
        weft_layout packed = weft_layout_packed(&request->outputs[k].layout);
        if (weft_shape_size(&packed.shape))
            homes[k] = l->is_diverted[k] ? weft_buffers_temporary(&l->buffers, &packed)
                                         : weft_buffers_output(&l->buffers, k);
    }
    weft_jobs_plan(&l->jobs, &l->buffers, homes, &l->copying);
    weft_fusion fusion;
    weft_fuse(&fusion, &l->jobs);
    add_stages(l, weft_group_roots(&fusion));
    weft_expand_products(&l->tasks);
    for (int k = 0; k < request->output_count; k++)
        if (l->is_diverted[k])
            weft_tasks_add_copy(&l->tasks, homes[k], weft_buffers_output(&l->buffers, k));
}

static bool divert_harmful_outputs(lowering *l, const weft_request *request)
{
    bool found = false;
    for (int k = 0; k < request->overlap_count; k++) {
        weft_overlap overlap = request->overlaps[k];
        if (!l->is_diverted[overlap.output] &&
            weft_overlap_is_harmful(&l->tasks, l->buffers.inputs[overlap.input].memory,
                                    l->buffers.outputs[overlap.output].memory, overlap.is_exact))
            found = l->is_diverted[overlap.output] = true;
    }
    return found;
}

static weft_step make_step(lowering *l, const weft_target *target, const weft_task *task)
{
    weft_arena *arena = l->builder.arena;
    weft_step step = task->step;
    weft_parameters parameters = task->parameters;
    if (task->nest) {
        weft_order_folds(&l->builder, target, task->nest);
        weft_nest_verify(arena, task->nest);
        step.kernel = l->buffers.request->is_unscheduled
                          ? weft_kernel_of_nest(arena, task->nest)
                          : weft_schedule(l->builder.pool, target, task->nest);
    }
    if (task->product)
        step.kernel = l->buffers.request->is_unscheduled
                          ? weft_kernel_of_nest(arena, &task->product->nest)
                          : weft_product_kernel(l->builder.pool, target, task->product);
    if (step.kernel) {
        if (step.kernel->body)
            weft_kernel_verify(arena, step.kernel);
        if (target->lacks_doubles)
            weft_kernel_refuse_doubles(arena, step.kernel);
        if (!step.windows)
            parameters = step.kernel->parameters;
    }
    WEFT_EACH (parameter, parameters)
        WEFT_PUSH(arena, step.uses, (weft_use){parameter->memory->slot, parameter->access});
    return step;
}

const weft_program *weft_lower(weft_arena *arena, const weft_request *request)
{
    weft_pool pool = {.arena = arena};
    lowering l = {{arena, .pool = &pool},
                  .is_diverted = WEFT_ALLOCATE(arena, bool, request->output_count)};
    do
        make_tasks(&l, request);
    while (!weft_reorder_tasks(&l.tasks, &l.copying) || divert_harmful_outputs(&l, request));
    weft_overwrite_results(&l.tasks, &l.jobs);
    weft_traffic_overlap(&l.tasks);

    weft_program *program = l.buffers.program;
    WEFT_EACH (step, l.buffers.uploads)
        WEFT_PUSH(arena, program->steps, *step);
    WEFT_EACH (task, l.tasks)
        WEFT_PUSH(arena, program->steps, make_step(&l, request->target, task));
    WEFT_EACH (step, l.buffers.downloads)
        WEFT_PUSH(arena, program->steps, *step);
    weft_program_place_temporaries(arena, program);
    weft_program_verify(arena, program);
    return program;
}
