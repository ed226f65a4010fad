/* The passes of lowering, in order. */
#include "lower/lower.h"

#include <math.h>

#include "kernel/survey.h"
#include "lower/passes.h"
#include "schedule/schedule.h"

typedef struct lowering {
    weft_builder builder;
    weft_buffers buffers;
    weft_nests nests;
    bool *is_diverted; /* for each output: it goes through a temporary, to spare an input */
} lowering;

static void add_nest(lowering *l, weft_nest nest)
{
    weft_simplify_loops(&l->builder, &nest);
    weft_cut_folds(&l->buffers, nest, &l->nests);
}

static void add_copy(lowering *l, weft_home from, weft_home to)
{
    const weft_layout *layout = to.layout;
    const weft_index *at[WEFT_MAX_AXES];
    double strides[WEFT_MAX_AXES];
    for (int axis = 0; axis < layout->shape.rank; axis++)
        strides[axis] = fabs((double)layout->strides[axis]);
    weft_nest nest = {.loops = weft_loops_over(l->builder.pool, &layout->shape, strides, at)};
    for (int part = 0; part <= weft_type_is(layout->type, WEFT_KIND_COMPLEX); part++) {
        from.part = to.part = part;
        const weft_ir *value = weft_home_load(&l->builder, from, at);
        WEFT_PUSH(l->builder.arena, nest.stores, weft_home_store(&l->builder, to, at, value));
    }
    add_nest(l, nest);
}

static void make_nests(lowering *l, const weft_request *request)
{
    weft_buffers_start(&l->buffers, &l->builder, request);
    l->nests = (weft_nests){0};
    weft_home *homes = WEFT_ALLOCATE(l->builder.arena, weft_home, request->output_count);
    for (int k = 0; k < request->output_count; k++) {
        weft_layout packed = weft_layout_packed(&request->outputs[k].layout);
        if (weft_shape_size(&packed.shape))
            homes[k] = l->is_diverted[k] ? weft_buffers_temporary(&l->buffers, &packed)
                                         : weft_buffers_output(&l->buffers, k);
    }
    weft_fusion fusion;
    weft_fuse(&fusion, &l->buffers, homes);
    weft_nests groups = weft_group_roots(&fusion);
    WEFT_EACH (nest, groups)
        add_nest(l, *nest);
    for (int k = 0; k < request->output_count; k++)
        if (l->is_diverted[k])
            add_copy(l, homes[k], weft_buffers_output(&l->buffers, k));
}

static bool divert_harmful_outputs(lowering *l, const weft_request *request)
{
    bool found = false;
    for (int k = 0; k < request->overlap_count; k++) {
        weft_overlap overlap = request->overlaps[k];
        if (!l->is_diverted[overlap.output] &&
            weft_overlap_is_harmful(l->builder.arena, l->nests,
                                    l->buffers.inputs[overlap.input].memory,
                                    l->buffers.outputs[overlap.output].memory, overlap.is_exact))
            found = l->is_diverted[overlap.output] = true;
    }
    return found;
}

static weft_step kernel_step(lowering *l, const weft_target *target, weft_nest *nest)
{
    weft_arena *arena = l->builder.arena;
    weft_order_folds(&l->builder, target->is_gpu, nest);
    weft_nest_verify(arena, nest);
    weft_step step = {WEFT_STEP_KERNEL, .kernel = weft_schedule(l->builder.pool, target, nest)};
    weft_kernel_verify(arena, step.kernel);
    WEFT_EACH (parameter, step.kernel->parameters)
        WEFT_PUSH(arena, step.uses, (weft_use){parameter->memory->slot, parameter->access});
    return step;
}

const weft_program *weft_lower(weft_arena *arena, const weft_request *request)
{
    weft_pool pool = {.arena = arena};
    lowering l = {{arena, .pool = &pool},
                  .is_diverted = WEFT_ALLOCATE(arena, bool, request->output_count)};
    do
        make_nests(&l, request);
    while (divert_harmful_outputs(&l, request));

    weft_program *program = l.buffers.program;
    WEFT_EACH (step, l.buffers.uploads)
        WEFT_PUSH(arena, program->steps, *step);
    WEFT_EACH (nest, l.nests)
        WEFT_PUSH(arena, program->steps, kernel_step(&l, request->target, nest));
    WEFT_EACH (step, l.buffers.downloads)
        WEFT_PUSH(arena, program->steps, *step);
    weft_program_place_temporaries(arena, program);
    weft_program_verify(arena, program);
    return program;
}
