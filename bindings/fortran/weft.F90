! Weft for Fortran 2018. docs/fortran.md is its manual, and weft_fortran.c its other half.
!
!     call weft_eval(context, "y = a * x + y", "a, x, y -> y", 2.0, x(1:n:2), y, y)
!
! Values are arguments of the very call that uses them, and go to C as the compiler describes them.
! So none needs the target attribute, and an expression's temporary lasts for the whole run.
! A call that fails sets `stat` if it is given, and otherwise stops the program with the message.

! gfortran calls C through the procedures of gfortran.fh, so for it C's own are named c_weft_eval
! and so on. Version 12 can hand an optional string on to C only as an assumed type.
#ifdef __GFORTRAN__
#define IN_C(name) c_/**/name
#define STRING type(*), dimension(..)
#define STRINGS type(*), dimension(..)
#else
#define IN_C(name) name
#define STRING character(*, c_char)
#define STRINGS character(*, c_char), dimension(:)
#endif

module weft
    use, intrinsic :: iso_c_binding
    implicit none
    private

    public :: weft_open, weft_error, weft_release, weft_eval, weft_explain
    public :: weft_open_ranks, weft_mpi_ranks
    public :: weft_plan_new, weft_plan_run, weft_tensor_new, weft_read, weft_write
    public :: weft_lattice_new, weft_field_new, weft_field_load, weft_field_save
    public :: weft_field_extents, weft_field_shape, weft_point_register

    integer(c_int), parameter, public :: weft_ok = 0, weft_error_input = 1, weft_error_memory = 2
    integer(c_int), parameter, public :: weft_error_device = 3, weft_error_compiler = 4
    integer(c_int), parameter, public :: weft_error_system = 5, weft_error_internal = 6
    integer(c_int), parameter, public :: weft_error_function = 7
    integer(c_int), parameter, public :: weft_all_sites = 0, weft_even_sites = 1, weft_odd_sites = 2
    integer(c_int), parameter, public :: weft_explain_json = 1, weft_explain_source = 2
    integer(c_int), parameter, public :: weft_explain_ir = 4, weft_explain_dot = 8

    ! An assumed type arrives nameless, so each handle starts with a tag that says what it is.
    integer(c_int64_t), parameter :: tags = int(z'5745465448444C00', c_int64_t)

    type, bind(c), public :: weft_context
        private
        integer(c_int64_t) :: tag = tags + 0
        type(c_ptr) :: object = c_null_ptr
    end type

    type, bind(c), public :: weft_plan
        private
        integer(c_int64_t) :: tag = tags + 1
        type(c_ptr) :: object = c_null_ptr
    end type

    type, bind(c), public :: weft_tensor
        private
        integer(c_int64_t) :: tag = tags + 2
        type(c_ptr) :: object = c_null_ptr
    end type

    type, bind(c), public :: weft_lattice
        private
        integer(c_int64_t) :: tag = tags + 3
        type(c_ptr) :: object = c_null_ptr
    end type

    type, bind(c), public :: weft_field
        private
        integer(c_int64_t) :: tag = tags + 4
        type(c_ptr) :: object = c_null_ptr
    end type

    abstract interface
        ! libCEED's convention. Each field is an array (q, components), and 0 means success.
        integer(c_int) function point_function(context, q, in, out) bind(c)
            import
            type(c_ptr), value :: context
            integer(c_int), value :: q
            type(c_ptr), intent(in) :: in(*), out(*)
        end function
    end interface

    interface
        ! `device` is "cpu", "cuda:1" or the like, and if absent or blank $WEFT_DEVICE or "cpu".
        subroutine IN_C(weft_open)(context, device, threads, stat) bind(c, name="weft_fortran_open")
            import
            type(weft_context), intent(out) :: context
            STRING, intent(in), optional :: device
            integer(c_int), intent(in), optional :: threads
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! The same on the ranks of an MPI job. `grid` gives their number along each direction.
        subroutine IN_C(weft_open_ranks)(context, ranks, device, grid, stat) &
                bind(c, name="weft_fortran_open_ranks")
            import
            type(weft_context), intent(out) :: context
            type(c_ptr), value :: ranks
            STRING, intent(in), optional :: device
            integer(c_int), intent(in), optional, contiguous :: grid(:)
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! A program that calls it links the MPI component too.
        function weft_mpi_ranks(communicator) bind(c, name="weft_mpi_ranks_from_handle")
            import
            integer(c_int), value :: communicator
            type(c_ptr) :: weft_mpi_ranks
        end function

        ! Takes any of the handles above, in any order, and leaves it empty.
        subroutine weft_release(handle) bind(c, name="weft_fortran_release")
            type(*), dimension(..), intent(inout) :: handle
        end subroutine

        ! `names` lists the inputs, and after "->" the outputs; the values follow in that order.
        ! With no output named, one more value takes the program's result.
        subroutine IN_C(weft_eval)(context, program, names, &
                v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, &
                v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24, stat) &
                bind(c, name="weft_fortran_eval")
            import
            type(weft_context), intent(in) :: context
            character(*, c_char), intent(in) :: program, names
            type(*), dimension(..), optional :: v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12
            type(*), dimension(..), optional :: v13, v14, v15, v16, v17, v18
            type(*), dimension(..), optional :: v19, v20, v21, v22, v23, v24
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! The steps that weft_eval would take. `flags` is a sum of the weft_explain_ constants.
        subroutine IN_C(weft_explain)(text, context, program, names, &
                v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, &
                v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24, flags, stat) &
                bind(c, name="weft_fortran_explain")
            import
            character(:, c_char), allocatable, intent(out) :: text
            type(weft_context), intent(in) :: context
            character(*, c_char), intent(in) :: program, names
            type(*), dimension(..), intent(in), optional :: v1, v2, v3, v4, v5, v6, v7, v8
            type(*), dimension(..), intent(in), optional :: v9, v10, v11, v12, v13, v14, v15, v16
            type(*), dimension(..), intent(in), optional :: v17, v18, v19, v20, v21, v22, v23, v24
            integer(c_int), intent(in), optional :: flags
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! The values give types and shapes. Their memory is not touched.
        subroutine IN_C(weft_plan_new)(plan, context, program, names, &
                v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, &
                v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24, stat) &
                bind(c, name="weft_fortran_plan_new")
            import
            type(weft_plan), intent(out) :: plan
            type(weft_context), intent(in) :: context
            character(*, c_char), intent(in) :: program, names
            type(*), dimension(..), intent(in), optional :: v1, v2, v3, v4, v5, v6, v7, v8
            type(*), dimension(..), intent(in), optional :: v9, v10, v11, v12, v13, v14, v15, v16
            type(*), dimension(..), intent(in), optional :: v17, v18, v19, v20, v21, v22, v23, v24
            integer(c_int), intent(out), optional :: stat
        end subroutine

        subroutine IN_C(weft_plan_run)(plan, &
                v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, &
                v13, v14, v15, v16, v17, v18, v19, v20, v21, v22, v23, v24, stat) &
                bind(c, name="weft_fortran_plan_run")
            import
            type(weft_plan), intent(in) :: plan
            type(*), dimension(..), optional :: v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12
            type(*), dimension(..), optional :: v13, v14, v15, v16, v17, v18
            type(*), dimension(..), optional :: v19, v20, v21, v22, v23, v24
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! A copy of an array, which stays on the device between runs.
        subroutine IN_C(weft_tensor_new)(tensor, context, array, stat) &
                bind(c, name="weft_fortran_tensor_new")
            import
            type(weft_tensor), intent(out) :: tensor
            type(weft_context), intent(in) :: context
            type(*), dimension(..), intent(in) :: array
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! These copy from and to a tensor or a field. A field's array has its local axes first, and
        ! then the sites, x first.
        subroutine IN_C(weft_read)(handle, array, stat) bind(c, name="weft_fortran_read")
            import
            type(*), dimension(..), intent(in) :: handle
            type(*), dimension(..), intent(inout) :: array
            integer(c_int), intent(out), optional :: stat
        end subroutine

        subroutine IN_C(weft_write)(handle, array, stat) bind(c, name="weft_fortran_write")
            import
            type(*), dimension(..), intent(in) :: handle, array
            integer(c_int), intent(out), optional :: stat
        end subroutine

        subroutine IN_C(weft_lattice_new)(lattice, context, extents, stat) &
                bind(c, name="weft_fortran_lattice_new")
            import
            type(weft_lattice), intent(out) :: lattice
            type(weft_context), intent(in) :: context
            integer(c_int), intent(in) :: extents(:)
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! Every site starts as `site`, which also gives the type and the local shape.
        subroutine IN_C(weft_field_new)(field, lattice, site, subset, stat) &
                bind(c, name="weft_fortran_field_new")
            import
            type(weft_field), intent(out) :: field
            type(weft_lattice), intent(in) :: lattice
            type(*), dimension(..), intent(in) :: site
            integer(c_int), intent(in), optional :: subset
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! A gauge file, or a .npy file with `dimensions` site axes, which are 4 by default.
        subroutine weft_field_load(field, context, path, dimensions, stat) &
                bind(c, name="weft_fortran_field_load")
            import
            type(weft_field), intent(out) :: field
            type(weft_context), intent(in) :: context
            character(*, c_char), intent(in) :: path
            integer(c_int), intent(in), optional :: dimensions
            integer(c_int), intent(out), optional :: stat
        end subroutine

        subroutine weft_field_save(field, path, stat) bind(c, name="weft_fortran_field_save")
            import
            type(weft_field), intent(in) :: field
            character(*, c_char), intent(in) :: path
            integer(c_int), intent(out), optional :: stat
        end subroutine

        ! Gives `name` to the C function `symbol` in a `file` or a `text`, or to a function that is
        ! `compiled` already. `inputs` and `outputs` are the sizes of its fields.
        subroutine IN_C(weft_point_register)(context, name, symbol, file, text, compiled, &
                inputs, outputs, includes, defines, constant_context, stat) &
                bind(c, name="weft_fortran_point_register")
            import
            type(weft_context), intent(in) :: context
            character(*, c_char), intent(in) :: name
            STRING, intent(in), optional :: symbol, file, text
            procedure(point_function), optional :: compiled
            integer(c_int), intent(in), optional :: inputs(:), outputs(:)
            STRINGS, intent(in), optional :: includes, defines
            type(*), dimension(..), intent(in), optional :: constant_context
            integer(c_int), intent(out), optional :: stat
        end subroutine

        subroutine copy_error(context, text) bind(c, name="weft_fortran_error")
            import
            type(weft_context), intent(in) :: context
            character(:, c_char), allocatable, intent(out) :: text
        end subroutine

        integer(c_int) function copy_extents(field, of_sites, extents) &
                bind(c, name="weft_fortran_field_extents")
            import
            type(weft_field), intent(in) :: field
            logical(c_bool), value :: of_sites
            integer(c_int), intent(out) :: extents(16)
        end function

        integer(c_int) function type_code(value) bind(c, name="weft_fortran_type_code")
            import
            type(*), dimension(..), intent(in) :: value
        end function
    end interface

contains

    ! The message of this thread's latest failure on the context.
    function weft_error(context) result(message)
        type(weft_context), intent(in) :: context
        character(:), allocatable :: message
        call copy_error(context, message)
    end function

    ! The extents of a field's lattice, x first.
    function weft_field_extents(field) result(extents)
        type(weft_field), intent(in) :: field
        integer(c_int), allocatable :: extents(:)
        extents = extents_of(field, .true._c_bool)
    end function

    ! The shape of the array at each site.
    function weft_field_shape(field) result(extents)
        type(weft_field), intent(in) :: field
        integer(c_int), allocatable :: extents(:)
        extents = extents_of(field, .false._c_bool)
    end function

    function extents_of(field, of_sites) result(extents)
        type(weft_field), intent(in) :: field
        logical(c_bool), intent(in) :: of_sites
        integer(c_int), allocatable :: extents(:)
        integer(c_int) :: room(16), used
        used = copy_extents(field, of_sites, room)
        extents = room(:used)
    end function

    ! C has no name for the default kind of logical, so it asks for this compiler's code.
    subroutine get_logical_code(code) bind(c, name="weft_fortran_logical_code")
        integer(c_int), intent(out) :: code
        code = type_code(.true.)
    end subroutine

    subroutine stop_with(message, length) bind(c, name="weft_fortran_stop")
        integer(c_size_t), value :: length
        character(1, c_char), intent(in) :: message(length)
        character(:), allocatable :: text
        text = "weft: " // transfer(message, repeat(" ", length))
        error stop text
    end subroutine

#ifdef __GFORTRAN__
#include "gfortran.fh"
#endif
end module
