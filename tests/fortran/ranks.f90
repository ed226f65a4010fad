! A lattice on two ranks, from Fortran's own communicator.
program ranks
    use mpi
    use weft
    implicit none
    type(weft_context) :: context
    integer :: moved(4), error

    call MPI_Init(error)
    call weft_open_ranks(context, weft_mpi_ranks(MPI_COMM_WORLD), grid=[1, 2])
    call weft_eval(context, "f = as_field(arange(8).reshape(4, 2), 2); " // &
                   "site_max(shift(f, 1), keep=1)", "", moved)
    if (any(moved /= [3, 5, 7, 1])) error stop "the shift across the ranks is wrong"
    call weft_release(context)
    call MPI_Finalize(error)
end program
