/* Appending tasks. */
#include "lower/tasks.h"

#include <math.h>

#include "kernel/survey.h"
#include "lower/passes.h"
#include "lower/places.h"

void weft_tasks_add_step(weft_tasks *tasks, weft_step step, weft_parameters parameters)
{
    WEFT_PUSH(tasks->buffers->builder->arena, *tasks,
              (weft_task){.step = step, .parameters = parameters});
}

void weft_tasks_add_call(weft_tasks *tasks, weft_step step, int reads, int writes,
                         const weft_home *homes)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    weft_window *windows = WEFT_ALLOCATE(arena, weft_window, reads + writes);
    weft_parameters parameters = {0};
    for (int k = 0; k < reads + writes; k++) {
        windows[k] = (weft_window){*homes[k].layout, homes[k].offset};
        WEFT_PUSH(arena, parameters,
                  (weft_parameter){homes[k].memory, k < reads ? WEFT_READ : WEFT_WRITE});
    }
    step.windows = windows;
    weft_tasks_add_step(tasks, step, parameters);
}

void weft_tasks_add_nest(weft_tasks *tasks, weft_nest nest)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    weft_tasks_add_step(tasks, (weft_step){.kind = WEFT_STEP_KERNEL},
                        weft_nest_parameters(arena, &nest));
    tasks->items[tasks->count - 1].nest = WEFT_DUPLICATE(arena, weft_nest, &nest, 1);
}

void weft_tasks_add_fused(weft_tasks *tasks, weft_nest nest)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    weft_nest *source = WEFT_DUPLICATE(arena, weft_nest, &nest, 1);
    source->stores.items = WEFT_DUPLICATE(arena, weft_store, nest.stores.items, nest.stores.count);
    weft_nests nests = {0};
    weft_simplify_loops(tasks->buffers->builder, tasks->buffers->request->target->is_gpu, &nest);
    weft_cut_folds(tasks->buffers, nest, &nests);
    WEFT_EACH (piece, nests) {
        weft_tasks_add_nest(tasks, *piece);
        tasks->items[tasks->count - 1].is_fused = true;
        tasks->items[tasks->count - 1].source = source;
    }
}

void weft_tasks_add_copy(weft_tasks *tasks, weft_home from, weft_home to)
{
    weft_builder *builder = tasks->buffers->builder;
    const weft_layout *layout = to.layout;
    const weft_index *at[WEFT_MAX_AXES];
    double strides[WEFT_MAX_AXES];
    for (int axis = 0; axis < layout->shape.rank; axis++)
        strides[axis] = fabs((double)layout->strides[axis]);
    weft_nest nest = {.loops =
                          weft_loops_over(builder->pool, &layout->shape, strides, UINT32_MAX, at)};
    for (int part = 0; part <= weft_type_is(layout->type, WEFT_KIND_COMPLEX); part++) {
        from.part = to.part = part;
        const weft_ir *value = weft_home_load(builder, from, at);
        WEFT_PUSH(builder->arena, nest.stores, weft_home_store(builder, to, at, value));
    }
    weft_tasks_add_fused(tasks, nest);
}
