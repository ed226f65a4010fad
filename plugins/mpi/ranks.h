/* The component's state, shared by its files. */
#ifndef WEFT_MPI_RANKS_H
#define WEFT_MPI_RANKS_H

#include <weft/mpi.h>

#include "ranks/table.h"

typedef struct weft_mpi {
    weft_ranks base;
    MPI_Comm communicator; /* a duplicate, whose errors are returned */
    MPI_Op merging;
    MPI_Request *requests;
    int request_count, request_capacity;
    char reason[MPI_MAX_ERROR_STRING + 64];
} weft_mpi;

/* NULL for success, and otherwise "MPI could not `action`" and the cause. */
const char *weft_mpi_check(weft_mpi *mpi, int result, const char *action);

const char *weft_mpi_transfer(weft_ranks *ranks, const char *path, bool is_write,
                              const weft_file_region *region, void *data);

/* For the weft command, which finds them by name, and alone has Weft start and end MPI. */
WEFT_API weft_ranks *weft_mpi_command_start(int *rank);
WEFT_API void weft_mpi_command_finish(void);

#endif
