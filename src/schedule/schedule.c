/* Starting a schedule, and handing it to the class of device. */
#include "schedule/schedule.h"

#include "schedule/sweep.h"

weft_kernel *weft_kernel_of_nest(weft_arena *arena, const weft_nest *nest)
{
    weft_kernel *kernel = WEFT_ALLOCATE(arena, weft_kernel, 1);
    *kernel = (weft_kernel){weft_nest_parameters(arena, nest), nest, .launch.lanes = 1};
    weft_nest_measure(arena, nest, &kernel->launch);
    return kernel;
}

const weft_kernel *weft_schedule(weft_pool *pool, const weft_target *target, const weft_nest *nest)
{
    weft_arena *arena = pool->arena;
    weft_kernel *kernel = weft_kernel_of_nest(arena, nest);
    weft_block *body = WEFT_ALLOCATE(arena, weft_block, 1);
    body->position = 1;
    kernel->body = body;
    weft_scheduler s = {
        {arena, pool, .block = body}, arena,      pool, target, nest, &kernel->launch,
        .lane_position = -1,          .copies = 1};
    (nest->sweep      ? weft_schedule_sweep
     : target->is_gpu ? weft_schedule_gpu
                      : weft_schedule_cpu)(&s);
    kernel->launch.lanes = s.lanes;
    kernel->launch.work /= s.lanes;
    return kernel;
}
