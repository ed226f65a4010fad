/* Contexts on several ranks: opening one, its grid, and agreeing on failures. */
#include "api/ranks.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "api/backends.h"
#include "backend/cpu/threads.h"
#include "backend/cuda/cuda.h"
#include "base/integer.h"
#include "runtime/process.h"

enum { MOST_RANKS = 1 << 24 };

weft_ranks *weft_context_ranks(const weft_context *context)
{
    return context ? context->link.ranks : NULL;
}

/* ---- Opening */

typedef struct opening {
    const char *device;
    weft_ranks *ranks;
} opening;

static weft_status check_ranks(const weft_ranks *ranks, weft_failure *failure)
{
    if (!ranks)
        return weft_fail(failure, WEFT_ERROR_INPUT, "the ranks are NULL");
    if (ranks->edition != WEFT_RANKS_EDITION)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the MPI component is from another version of Weft");
    return ranks->fault ? weft_fail(failure, WEFT_ERROR_INPUT, "%s", ranks->fault) : WEFT_OK;
}

static weft_status open_own_device(void *data, weft_device **device, weft_failure *failure)
{
    const opening *o = data;
    if (check_ranks(o->ranks, failure))
        return failure->status;
    const char *name = o->device ? o->device : weft_setting("WEFT_DEVICE");
    int count = name && !strcmp(name, "cuda") ? weft_cuda_count() : 0;
    if (!count)
        return weft_backends_open(o->device, device, failure);
    char own[sizeof "cuda:-2147483648"];
    snprintf(own, sizeof own, "cuda:%d", o->ranks->local_rank % count);
    return weft_backends_open(own, device, failure);
}

/* Ranks that the launcher has not bound to cores would each start a thread on all of them. */
static int share_of_threads(const weft_ranks *ranks)
{
    if (weft_setting("OMP_NUM_THREADS"))
        return 0;
    return (int)weft_clamp(sysconf(_SC_NPROCESSORS_ONLN) / ranks->local_count, 1,
                           weft_threads_allowed(0));
}

static void join(weft_context *context, weft_ranks *ranks)
{
    weft_device *device = context->device;
    const char *wanted = weft_setting("WEFT_MPI_CUDA");
    bool is_aware = wanted ? strcmp(wanted, "0") != 0 : ranks->takes_cuda_memory;
    context->link =
        (weft_link){ranks, .is_direct = is_aware && device->target.dialect == WEFT_DIALECT_CUDA};
    device->link = &context->link;
    if (!device->has_own_memory)
        device->target.cache_bytes /= ranks->local_count;
    context->threads = context->usual_threads = share_of_threads(ranks);
}

weft_context *weft_open_ranks(const char *device, weft_ranks *ranks)
{
    weft_context *context = weft_context_open(open_own_device, &(opening){device, ranks});
    weft_failure failure;
    if (check_ranks(ranks, &failure))
        return context;
    weft_fail(&failure, weft_error_status(context), "%s", weft_error(context));
    weft_status status = weft_ranks_agree(ranks, failure.status, 0, &failure);
    if (context) {
        context->grid.rank = ranks->rank;
        context->grid.count = ranks->count;
    }
    if (context && status)
        weft_context_spoil(context, &failure);
    if (context && !status && ranks->count > 1)
        join(context, ranks);
    else
        ranks->calls->release(ranks);
    return context;
}

int weft_context_rank(const weft_context *context)
{
    return context ? context->grid.rank : 0;
}

int weft_context_rank_count(const weft_context *context)
{
    return context ? context->grid.count : 1;
}

/* ---- The grid */

static weft_status set_grid(weft_context *context, int dimensions, const int *parts,
                            weft_failure *failure)
{
    weft_grid *grid = &context->grid;
    if (dimensions < 1 || dimensions > WEFT_MAX_DIMENSIONS || !parts)
        return weft_fail(failure, WEFT_ERROR_INPUT, "a grid needs 1 to %d numbers of ranks",
                         WEFT_MAX_DIMENSIONS);
    int64_t count = 1;
    for (int direction = 0; direction < dimensions; direction++) {
        count *= parts[direction];
        if (count < 1 || count > MOST_RANKS)
            return weft_fail(
                failure, WEFT_ERROR_INPUT,
                "a grid has at least 1 rank along each direction, and at most %d in all",
                MOST_RANKS);
    }
    if (grid->is_used)
        return weft_fail(failure, WEFT_ERROR_INPUT,
                         "the grid cannot change once the context has had a lattice");
    grid->dimensions = dimensions;
    memset(grid->parts, 0, sizeof grid->parts);
    memcpy(grid->parts, parts, (size_t)dimensions * sizeof *parts);
    if (!context->device->calls)
        grid->count = (int)count;
    return WEFT_OK;
}

weft_status weft_context_set_grid(weft_context *context, int dimensions, const int *grid)
{
    weft_status status = weft_context_status(context);
    weft_failure failure;
    if (!status && set_grid(context, dimensions, grid, &failure))
        return weft_context_fail(context, &failure);
    return status;
}

/* ---- Agreeing */

weft_status weft_context_agree_on(weft_context *context, weft_status status, uint64_t topic)
{
    if (!weft_context_ranks(context))
        return status;
    weft_failure failure;
    if (status) {
        const weft_latest *latest = weft_errors_latest(&context->errors);
        if (latest && latest->failure.status == status)
            failure = latest->failure;
        else
            weft_fail(&failure, status, "the caller's own work failed");
    }
    if (!weft_ranks_agree(context->link.ranks, status, topic, &failure))
        return WEFT_OK;
    weft_errors_record(&context->errors, &failure, true);
    return failure.status;
}

weft_status weft_context_agree(weft_context *context, weft_status status)
{
    return weft_context_status(context) ?: weft_context_agree_on(context, status, 0);
}

void *weft_on_every_rank(weft_context *context, void *made, uint64_t topic)
{
    if (!weft_context_agree_on(context, made ? WEFT_OK : weft_error_status(context), topic))
        return made;
    weft_release(made);
    return NULL;
}

bool weft_call_is_collective(const weft_context *context, const weft_argument *arguments,
                             size_t count)
{
    for (size_t k = 0; weft_context_ranks(context) && arguments && k < count; k++)
        if (weft_argument_field(&arguments[k]))
            return true;
    return false;
}
