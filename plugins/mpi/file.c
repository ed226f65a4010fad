/* Regions of files, through MPI-IO's collective calls. */
#include "ranks.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The region's elements: as they lie in the file, or else side by side. */
static int describe(const weft_file_region *region, bool in_file, MPI_Datatype *type)
{
    int result = MPI_Type_contiguous(region->element_bytes, MPI_BYTE, type);
    MPI_Aint size = region->element_bytes;
    for (int axis = region->rank - 1; axis >= 0 && !result; axis--) {
        MPI_Datatype inner = *type;
        if (region->counts[axis] > INT_MAX)
            return MPI_ERR_COUNT;
        int count = (int)region->counts[axis];
        result = in_file && region->strides[axis] != size
                     ? MPI_Type_create_hvector(count, 1, region->strides[axis], inner, type)
                     : MPI_Type_contiguous(count, inner, type);
        size = in_file && region->strides[axis] != size ? -1 : size * count;
        MPI_Type_free(&inner);
    }
    return result ?: MPI_Type_commit(type);
}

/* A full disk, or a file that has shrunk, may show only as a short count. */
static int move_all(MPI_File file, bool is_write, void *data, MPI_Datatype type)
{
    MPI_Status status;
    int moved = 0;
    int result = (is_write ? MPI_File_write_all(file, data, 1, type, &status)
                           : MPI_File_read_all(file, data, 1, type, &status))
                     ?: MPI_Get_count(&status, type, &moved);
    int flushed = is_write ? MPI_File_sync(file) : MPI_SUCCESS;
    return result ?: moved == 1 ? flushed : MPI_ERR_IO;
}

/* Whether any rank has failed, so that none goes on alone into a collective call. */
static int first_failure(const weft_mpi *mpi, int result)
{
    int worst = MPI_SUCCESS;
    return MPI_Allreduce(&result, &worst, 1, MPI_INT, MPI_MAX, mpi->communicator) ?: worst;
}

/* ROMIO takes what comes before a colon for a kind of file system, unless one is named first. Open
 * MPI's own I/O knows no such names. */
static int open_file(const weft_mpi *mpi, const char *path, bool is_write, MPI_File *file)
{
    int mode = is_write ? MPI_MODE_WRONLY : MPI_MODE_RDONLY;
    char named[sizeof "ufs:" + PATH_MAX];
    snprintf(named, sizeof named, "ufs:%s", path);
    if (strchr(path, ':') &&
        !first_failure(mpi, MPI_File_open(mpi->communicator, named, mode, MPI_INFO_NULL, file)))
        return MPI_SUCCESS;
    return first_failure(mpi, MPI_File_open(mpi->communicator, path, mode, MPI_INFO_NULL, file));
}

const char *weft_mpi_transfer(weft_ranks *ranks, const char *path, bool is_write,
                              const weft_file_region *region, void *data)
{
    weft_mpi *mpi = (weft_mpi *)ranks;
    /* Open MPI would wait for ever. */
    if (first_failure(mpi, access(path, F_OK) ? MPI_ERR_NO_SUCH_FILE : MPI_SUCCESS))
        return "not every rank can see it; use a folder that all of them share";
    MPI_Datatype stored = MPI_DATATYPE_NULL, packed = MPI_DATATYPE_NULL;
    MPI_File file = MPI_FILE_NULL;
    int result =
        first_failure(mpi, describe(region, true, &stored) ?: describe(region, false, &packed))
            ?: open_file(mpi, path, is_write, &file);
    if (!result) {
        MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
        result = first_failure(mpi, MPI_File_set_view(file, region->offset, MPI_BYTE, stored,
                                                      "native", MPI_INFO_NULL));
        result = result ?: move_all(file, is_write, data, packed);
        int closed = MPI_File_close(&file);
        result = result ?: closed;
    }
    if (stored != MPI_DATATYPE_NULL)
        MPI_Type_free(&stored);
    if (packed != MPI_DATATYPE_NULL)
        MPI_Type_free(&packed);
    return weft_mpi_check(mpi, result, is_write ? "write it" : "read it");
}
