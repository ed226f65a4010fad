/* Assignment to a slice, as a copy into that slice alone. */
#include "graph/details.h"
#include "lower/bulk.h"

/* From this many updates on, one copy of the array costs less than a test for each at every
 * element. */
enum { LONG_CHAIN = 8 };

static bool is_wanted(const weft_request *request, const weft_job *job)
{
    return job->is_continued || job->links >= LONG_CHAIN || weft_job_is_in_place(request, job);
}

static void lower(weft_tasks *tasks, const weft_job *job)
{
    const weft_update_details *details = job->details;
    weft_home from = job->operands[1].home, to = job->results[0];
    weft_layout slice = *from.layout;
    for (int axis = 0; axis < slice.shape.rank; axis++) {
        slice.strides[axis] = to.layout->strides[axis] * details->steps[axis];
        to.offset += to.layout->strides[axis] * details->starts[axis];
    }
    to.layout = &slice;
    weft_tasks_add_copy(tasks, from, to);
}

const weft_bulk_rule weft_update_rule = {lower, .is_wanted = is_wanted, .updates = true};
