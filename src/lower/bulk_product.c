/* A large contraction, as a step for the device's library or for Weft's own kernel. */
#include <limits.h>

#include "graph/details.h"
#include "lower/product.h"

enum { FIRST, SECOND, RESULT };

/* Some consecutive axes as one. */
typedef struct run {
    int64_t extent, stride;
    bool is_even; /* one stride does reach them all */
} run;

static run merge_axes(const weft_layout *layout, int begin, int end)
{
    run merged = {1, 0, true};
    for (int axis = end - 1; axis >= begin; axis--) {
        if (layout->shape.extents[axis] == 1)
            continue;
        if (merged.extent == 1)
            merged.stride = layout->strides[axis];
        merged.is_even &= layout->strides[axis] == merged.stride * merged.extent;
        merged.extent *= layout->shape.extents[axis];
    }
    return merged;
}

typedef struct matrices {
    run batch, rows, columns;
} matrices;

static matrices matrices_of(const weft_job *job, int port, const weft_layout *layout, bool swaps)
{
    const weft_product_details *details = job->details;
    int split = details->batch_axes + (port == SECOND ? details->inner_axes : details->row_axes);
    run rows = merge_axes(layout, details->batch_axes, split);
    run columns = merge_axes(layout, split, layout->shape.rank);
    return (matrices){merge_axes(layout, 0, details->batch_axes), swaps ? columns : rows,
                      swaps ? rows : columns};
}

weft_multiplication weft_product_extents(const weft_job *job)
{
    matrices a =
        matrices_of(job, FIRST, &(weft_layout){.shape = *job->node->operands[0]->shape}, 0);
    matrices c = matrices_of(job, RESULT, &(weft_layout){.shape = *job->node->bulk->shapes[0]}, 0);
    return (weft_multiplication){c.batch.extent, c.rows.extent, a.columns.extent,
                                 .columns = c.columns.extent};
}

weft_home weft_product_factor_home(weft_arena *arena, const weft_job *job, int port)
{
    weft_home home = job->operands[port].home;
    matrices m = matrices_of(job, port, home.layout, port == SECOND);
    weft_layout layout = {
        home.layout->type,
        {3, {m.batch.stride ? m.batch.extent : 1, m.rows.extent, m.columns.extent}},
        {m.batch.stride, m.rows.stride, m.columns.stride}};
    home.layout = WEFT_DUPLICATE(arena, weft_layout, &layout, 1);
    return home;
}

static bool uses_library(const weft_job *job)
{
    const weft_request *request = job->request;
    weft_type type = job->node->bulk->types[0];
    weft_multiplication work = weft_product_extents(job);
    return !weft_type_is(type, WEFT_KIND_BITS) && weft_types[type].computed == type &&
           (request->prefers_library ||
            !weft_product_beats_library(request->target, type, &work)) &&
           request->has_library && request->has_library(request->library_data);
}

static bool lies_by_rows(run rows, run columns)
{
    return columns.stride == 1 && rows.stride >= columns.extent && rows.stride <= INT_MAX;
}

/* A result that lies by columns is computed as its transpose: the factors change places too. */
static bool is_swapped(const weft_job *job, const weft_layout *result)
{
    matrices c = matrices_of(job, RESULT, result, false);
    return !lies_by_rows(c.rows, c.columns);
}

static bool accepts(const weft_job *job, int port, const weft_operand *operand)
{
    const weft_layout *layout = operand->home.layout;
    bool swaps = is_swapped(job, port == RESULT ? layout : job->results[0].layout);
    matrices m = matrices_of(job, port, layout, swaps);
    bool is_even = m.batch.is_even && m.rows.is_even && m.columns.is_even;
    if (!uses_library(job))
        return port == RESULT || (is_even && !operand->is_conjugate);
    return is_even && m.batch.stride >= 0 &&
           operand->home.memory->alignment >= weft_types[layout->type].size &&
           (lies_by_rows(m.columns, m.rows) ||
            (lies_by_rows(m.rows, m.columns) && !operand->is_conjugate));
}

static weft_matrix describe(matrices m, bool is_conjugate)
{
    if (lies_by_rows(m.rows, m.columns))
        return (weft_matrix){WEFT_AS_STORED, (int)m.rows.stride, m.batch.stride};
    return (weft_matrix){is_conjugate ? WEFT_ADJOINT : WEFT_TRANSPOSED, (int)m.columns.stride,
                         m.batch.stride};
}

static void call_library(weft_tasks *tasks, const weft_job *job)
{
    bool swaps = is_swapped(job, job->results[0].layout);
    const weft_operand *left = &job->operands[swaps], *right = &job->operands[!swaps];
    matrices a = matrices_of(job, swaps, left->home.layout, swaps);
    matrices b = matrices_of(job, !swaps, right->home.layout, swaps);
    matrices c = matrices_of(job, RESULT, job->results[0].layout, swaps);
    weft_product product = {.type = job->results[0].layout->type,
                            .batch = (int)c.batch.extent,
                            .rows = (int)c.rows.extent,
                            .columns = (int)c.columns.extent,
                            .inner = (int)a.columns.extent,
                            .a = describe(a, left->is_conjugate),
                            .b = describe(b, right->is_conjugate),
                            .c = describe(c, false)};
    weft_step step = {WEFT_STEP_LIBRARY, .product = WEFT_DUPLICATE(tasks->buffers->builder->arena,
                                                                   weft_product, &product, 1)};
    weft_tasks_add_call(tasks, step, 2, 1, (weft_home[]){left->home, right->home, job->results[0]});
}

/* A call that describes no product holds the place of Weft's own, until its readers are known. */
static void lower(weft_tasks *tasks, const weft_job *job)
{
    if (uses_library(job))
        call_library(tasks, job);
    else
        weft_tasks_add_call(
            tasks, (weft_step){.kind = WEFT_STEP_LIBRARY}, 2, 1,
            (weft_home[]){job->operands[FIRST].home, job->operands[SECOND].home, job->results[0]});
}

const weft_bulk_rule weft_product_rule = {lower, .accepts = accepts};
