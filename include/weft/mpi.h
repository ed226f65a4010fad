/* Weft over MPI. Link with -lweft_mpi -lweft.
 *
 *     MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
 *     weft_context *context = weft_open_ranks("cuda", weft_mpi_ranks(MPI_COMM_WORLD));
 *     weft_field *links = weft_field_load(context, "links.nersc", 4, 0);
 *
 * The caller starts MPI, and ends it after releasing all that the context made. Weft calls MPI only
 * on the thread that calls Weft, and only on its own duplicate of the communicator. */
#ifndef WEFT_MPI_H
#define WEFT_MPI_H

#include <mpi.h>
#include <weft/ranks.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. Hand the result to weft_open_ranks(), which reports any failure. */
WEFT_API weft_ranks *weft_mpi_ranks(MPI_Comm communicator);
/* The same for Fortran's integer handle, which mpi4py gives as `comm.py2f()`. */
WEFT_API weft_ranks *weft_mpi_ranks_from_handle(int handle);

#ifdef __cplusplus
}
#endif
#endif
