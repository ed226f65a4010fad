/* Ranks over an MPI communicator: making them, their messages and their reductions. */
#include "ranks.h"

#include <stdio.h>
#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

const char *weft_mpi_check(weft_mpi *mpi, int result, const char *action)
{
    if (result == MPI_SUCCESS)
        return NULL;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length;
    MPI_Error_string(result, cause, &length);
    snprintf(mpi->reason, sizeof mpi->reason, "MPI could not %s: %s", action, cause);
    return mpi->reason;
}

/* ---- Messages */

static const char *reserve(weft_ranks *ranks, int messages)
{
    weft_mpi *mpi = (weft_mpi *)ranks;
    if (messages <= mpi->request_capacity)
        return NULL;
    free((void *)mpi->requests);
    mpi->requests = (MPI_Request *)calloc((size_t)messages, sizeof(MPI_Request));
    mpi->request_capacity = mpi->requests ? messages : 0;
    return mpi->requests ? NULL : "out of memory";
}

static const char *post(weft_ranks *ranks, bool is_sent, int peer, void *data, int bytes)
{
    weft_mpi *mpi = (weft_mpi *)ranks;
    MPI_Request *request = &mpi->requests[mpi->request_count];
    int result = is_sent ? MPI_Isend(data, bytes, MPI_BYTE, peer, 0, mpi->communicator, request)
                         : MPI_Irecv(data, bytes, MPI_BYTE, peer, 0, mpi->communicator, request);
    mpi->request_count += result == MPI_SUCCESS;
    return weft_mpi_check(mpi, result, "start a message");
}

static const char *wait_for_all(weft_ranks *ranks)
{
    weft_mpi *mpi = (weft_mpi *)ranks;
    int result = MPI_Waitall(mpi->request_count, mpi->requests, MPI_STATUSES_IGNORE);
    mpi->request_count = 0;
    return weft_mpi_check(mpi, result, "finish a message");
}

/* ---- Reductions */

/* MPI hands an operation no data of its own, but calls it on the thread that reduces. */
static _Thread_local weft_merge *present_merge;

// NOLINTNEXTLINE(readability-non-const-parameter): the type is MPI's
static void merge_records(void *from, void *into, int *count, MPI_Datatype *record)
{
    int bytes;
    MPI_Type_size(*record, &bytes);
    for (ptrdiff_t k = 0; k < *count; k++)
        present_merge((char *)into + k * bytes, (char *)from + k * bytes);
}

static int reduce_records(weft_mpi *mpi, void *records, int count, int record_bytes)
{
    MPI_Datatype record;
    int result = MPI_Type_contiguous(record_bytes, MPI_BYTE, &record);
    if (result)
        return result;
    result =
        MPI_Type_commit(&record)
            ?: MPI_Allreduce(MPI_IN_PLACE, records, count, record, mpi->merging, mpi->communicator);
    MPI_Type_free(&record);
    return result;
}

static const char *reduce(weft_ranks *ranks, void *records, int count, int record_bytes,
                          weft_merge *merge)
{
    weft_mpi *mpi = (weft_mpi *)ranks;
    present_merge = merge;
    int result = merge ? reduce_records(mpi, records, count, record_bytes)
                       : MPI_Allreduce(MPI_IN_PLACE, records, count * record_bytes, MPI_BYTE,
                                       MPI_BOR, mpi->communicator);
    return weft_mpi_check(mpi, result, "reduce over the ranks");
}

/* ---- Making and releasing */

static bool is_running(void)
{
    int has_started, has_ended;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    return has_started && !has_ended;
}

/* A garbage collector may release a context after MPI has ended. */
static void release(weft_ranks *ranks)
{
    weft_mpi *mpi = (weft_mpi *)ranks;
    if (mpi->merging != MPI_OP_NULL && is_running())
        MPI_Op_free(&mpi->merging);
    if (mpi->communicator != MPI_COMM_NULL && is_running())
        MPI_Comm_free(&mpi->communicator);
    free((void *)mpi->requests);
    free(mpi);
}

static int survey(weft_mpi *mpi)
{
    weft_ranks *ranks = &mpi->base;
    /* Before version 5, Open MPI says how it was built, and not what this job's transports take. */
#if defined(MPIX_CUDA_AWARE_SUPPORT) && OMPI_MAJOR_VERSION >= 5
    ranks->takes_cuda_memory = MPIX_Query_cuda_support();
#endif
    MPI_Comm_rank(mpi->communicator, &ranks->rank);
    MPI_Comm_size(mpi->communicator, &ranks->count);
    MPI_Comm machine;
    int result =
        MPI_Comm_split_type(mpi->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    if (result)
        return result;
    MPI_Comm_rank(machine, &ranks->local_rank);
    MPI_Comm_size(machine, &ranks->local_count);
    return MPI_Comm_free(&machine);
}

static weft_ranks not_running = {
    WEFT_RANKS_EDITION, .fault = "MPI is not running: call MPI_Init before making Weft's ranks"};

weft_ranks *weft_mpi_ranks(MPI_Comm communicator)
{
    static const weft_ranks_calls calls = {reserve,           post,   wait_for_all, reduce,
                                           weft_mpi_transfer, release};
    static weft_ranks unsuitable = {
        WEFT_RANKS_EDITION,
        .fault = "Weft needs a communicator of one group, not a null one or an intercommunicator"};
    static weft_ranks unavailable = {WEFT_RANKS_EDITION,
                                     .fault = "MPI could not duplicate the communicator"};
    if (!is_running())
        return &not_running;
    int is_between = 0;
    if (!communicator || communicator == MPI_COMM_NULL ||
        MPI_Comm_test_inter(communicator, &is_between) || is_between)
        return &unsuitable;
    weft_mpi *mpi = malloc(sizeof *mpi);
    if (!mpi)
        return &unavailable;
    *mpi = (weft_mpi){{WEFT_RANKS_EDITION, .calls = &calls}, MPI_COMM_NULL, .merging = MPI_OP_NULL};
    if (MPI_Comm_dup(communicator, &mpi->communicator) ||
        MPI_Comm_set_errhandler(mpi->communicator, MPI_ERRORS_RETURN) ||
        MPI_Op_create(merge_records, true, &mpi->merging) || survey(mpi)) {
        release(&mpi->base);
        return &unavailable;
    }
    return &mpi->base;
}

weft_ranks *weft_mpi_ranks_from_handle(int handle)
{
    return is_running() ? weft_mpi_ranks(MPI_Comm_f2c(handle)) : &not_running;
}

weft_ranks *weft_mpi_command_start(int *rank)
{
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    return weft_mpi_ranks(MPI_COMM_WORLD);
}

void weft_mpi_command_finish(void)
{
    MPI_Finalize();
}
