/* Noticing a launcher, and loading the MPI component only then, so that the command runs where
 * there is no MPI. */
#include "launch.h"
#include "stop.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    void (*finish)(void); /* NULL unless MPI is running */
    int rank;
    weft_ranks *ranks;     /* until a context takes them over */
    weft_context *context; /* that has them */
} job;

static bool is_launched(void)
{
    const char *wanted = getenv("WEFT_MPI");
    if (wanted && *wanted)
        return strcmp(wanted, "0") != 0;
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMI_SIZE") || getenv("PMIX_RANK");
}

void weft_launch_notice(void)
{
    if (!is_launched())
        return;
    /* Open MPI's own plug-ins look for its symbols among the global ones. */
    void *component = dlopen(WEFT_MPI_COMPONENT, RTLD_NOW | RTLD_GLOBAL);
    weft_ranks *(*start)(int *rank) = component ? dlsym(component, "weft_mpi_command_start") : NULL;
    if (!start)
        weft_fail_with(
            "this process is part of an MPI job, but Weft's MPI component is missing (%s). "
            "Build Weft with MPI (libopenmpi-dev), or set WEFT_MPI=0 to run each process alone",
            dlerror());
    job.ranks = start(&job.rank);
    job.finish = dlsym(component, "weft_mpi_command_finish");
    if (job.rank && !freopen("/dev/null", "w", stdout))
        weft_stop_errno("silence the output");
}

weft_context *weft_launch_open(const char *device)
{
    if (!job.ranks)
        return weft_open(device);
    job.context = weft_open_ranks(device, job.ranks);
    job.ranks = NULL;
    return job.context;
}

bool weft_launch_is_first(void)
{
    return job.rank == 0;
}

weft_status weft_launch_agree(weft_status status, const char **message)
{
    if (!job.finish)
        return status;
    weft_context *context = job.ranks ? weft_launch_open("cpu") : job.context;
    /* A failure that the context holds already may be one that every rank has. */
    if (status && *message != weft_error(context))
        weft_error_set(context, status, *message);
    status = weft_context_agree(context, status);
    *message = weft_error(context);
    return status;
}

void weft_launch_end(void)
{
    if (job.finish)
        job.finish();
    job.finish = NULL;
}
