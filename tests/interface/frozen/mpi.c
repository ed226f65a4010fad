/* A shift and a sum on two ranks. */
#include <weft/mpi.h>

#include <assert.h>

int main(int argc, char **argv)
{
    int level, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    weft_context *context = weft_open_ranks("cpu", weft_mpi_ranks(MPI_COMM_WORLD));
    assert(weft_context_rank(context) == rank && weft_context_rank_count(context) == 2);
    const int grid[] = {1, 2};
    weft_status status = weft_context_set_grid(context, 2, grid);
    assert(status == WEFT_OK);

    const int64_t extents[] = {2, 4};
    int64_t begin[2], end[2], total = 0;
    weft_lattice *lattice = weft_lattice_new(context, 2, extents);
    weft_lattice_local_box(lattice, begin, end);
    assert(begin[1] == 2 * rank && end[1] == 2 * rank + 2);
    weft_tensor *sum = weft_wrap(context, &total, WEFT_I64, 0, NULL, NULL);
    status = weft_eval(context, "y = materialize(coordinate(1)); site_sum(y * shift(y, 1))",
                       WEFT_ARGS(WEFT_LATTICE("on", lattice), WEFT_OUT(NULL, sum)));
    assert(status == WEFT_OK && total == 16);

    weft_tensor_release(sum);
    weft_lattice_release(lattice);
    weft_context_release(context);
    MPI_Finalize();
}
