/* A large contraction, as a step for the device's library. */
#include <limits.h>

#include "graph/details.h"
#include "lower/bulk.h"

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
    return m.batch.is_even && m.rows.is_even && m.columns.is_even && m.batch.stride >= 0 &&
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

static void lower(weft_tasks *tasks, const weft_job *job)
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

static bool is_wanted(const weft_request *request, __attribute__((unused)) const weft_job *job)
{
    return request->has_library && request->has_library(request->library_data);
}

const weft_bulk_rule weft_product_rule = {lower, accepts, .is_wanted = is_wanted};
