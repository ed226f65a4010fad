/* A function that changes its context: one task, or one work-item, takes the points in order. */
#include "graph/details.h"
#include "lower/bulk.h"
#include "lower/call.h"

/* The context must be aligned and in order. */
static bool accepts(const weft_job *job, int port, const weft_operand *place)
{
    const weft_points_details *details = job->details;
    const weft_home *home = &place->home;
    return port != job->node->count ||
           (!home->offset && home->memory->alignment >= weft_context_word(details->callee) &&
            (home->layout->strides[0] == 1 || home->layout->shape.extents[0] == 1));
}

static void use(weft_arena *arena, weft_kernel *kernel, const weft_memory *memory,
                weft_access access)
{
    WEFT_EACH (parameter, kernel->parameters)
        if (parameter->memory == memory)
            return;
    WEFT_PUSH(arena, kernel->parameters, (weft_parameter){memory, access});
}

static void call_at(weft_buffers *buffers, weft_builder *builder, weft_kernel *kernel,
                    const weft_job *job, const weft_index *point)
{
    const weft_callee *callee = ((const weft_points_details *)job->details)->callee;
    weft_arena *arena = builder->arena;
    const weft_ir **operands = WEFT_ALLOCATE(arena, const weft_ir *, callee->input_total + 2);
    const weft_index *at[] = {NULL, point};
    for (int field = 0, count = 0; field < callee->input_count; field++) {
        weft_home home = job->operands[1 + field].home;
        use(arena, kernel, home.memory, WEFT_READ);
        for (int k = 0; k < callee->input_sizes[field]; k++) {
            at[0] = weft_index_constant(builder->pool, k);
            operands[count++] = weft_home_load(builder, home, at);
        }
    }
    const weft_ir *call = weft_call_make(buffers, builder, callee, operands, job->results[0]);
    use(arena, kernel, job->results[0].memory, WEFT_READ_WRITE);
    use(arena, kernel, call->operands[call->count - 1]->memory, WEFT_READ);
    for (int field = 0, count = 0; field < callee->output_count; field++) {
        weft_home home = job->results[1 + field];
        use(arena, kernel, home.memory, WEFT_WRITE);
        for (int k = 0; k < callee->output_sizes[field]; k++) {
            at[0] = weft_index_constant(builder->pool, k);
            weft_build_statement(
                builder, (weft_statement){WEFT_STATEMENT_STORE,
                                          weft_ir_result(builder, call, count++), home.memory,
                                          weft_home_locate(builder->pool, home, at), .count = 1});
        }
    }
}

static void lower(weft_tasks *tasks, const weft_job *job)
{
    weft_arena *arena = tasks->buffers->builder->arena;
    weft_pool *pool = tasks->buffers->builder->pool;
    int64_t points = job->node->operands[1]->shape->extents[1];
    weft_block *body = WEFT_DUPLICATE(arena, weft_block, &(weft_block){.position = 1}, 1);
    weft_kernel *kernel = WEFT_ALLOCATE(arena, weft_kernel, 1);
    *kernel = (weft_kernel){.body = body, .launch = {.tasks = 1, .group_size = 1, .lanes = 1}};
    weft_builder builder = {arena, pool, .block = body};
    call_at(tasks->buffers, &builder, kernel, job,
            weft_build_loop(&builder, weft_index_constant(pool, 0),
                            weft_index_constant(pool, points), 0, points - 1));
    weft_build_end(&builder);
    weft_tasks_add_step(tasks, (weft_step){WEFT_STEP_KERNEL, .kernel = kernel}, kernel->parameters);
}

const weft_bulk_rule weft_points_rule = {lower, .accepts = accepts, .updates = true};
