/* Opens a context for an example: on all ranks if mpirun started it, and otherwise alone. The rest
 * of the program is the same either way. */
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

#ifdef WITH_MPI
#include <weft/mpi.h>

static void end_mpi(void)
{
    MPI_Finalize();
}
#endif

static weft_context *open_as_launched(void)
{
#ifdef WITH_MPI
    if (getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMI_SIZE") || getenv("PMIX_RANK")) {
        int level;
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level);
        atexit(end_mpi);
        weft_context *context = weft_open_ranks(NULL, weft_mpi_ranks(MPI_COMM_WORLD));
        /* Every rank gets the same results and the same errors, so one prints them. */
        if (weft_context_rank(context) > 0 &&
            !(freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr)))
            exit(1);
        return context;
    }
#endif
    return weft_open(NULL);
}
