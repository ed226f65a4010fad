! Arrays, sections, scalars, plans and errors.
program arrays
    use, intrinsic :: iso_c_binding
    use checks
    implicit none

    call weft_open(context, threads=2)
    call shapes_and_indices()
    call sections()
    call expressions_and_components()
    call empty_values()
    call kinds()
    call scalars()
    call plans_and_tensors()
    call errors()
    call weft_release(context)
    call weft_release(context)

contains

    subroutine shapes_and_indices()
        integer :: a(-1:1, 5:8), facts(3), rows(3), k
        integer(c_int8_t) :: deep(2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3), flat(6)
        a = reshape([(k, k=1, 12)], shape(a))
        call weft_eval(context, "array([*a.shape, 0]) + array([0, 0, 1]) * a[2, 1]", "a", a, facts)
        call check(all(facts == [3, 4, a(1, 6)]), "a(3, 4) has shape (3, 4), indexed from 0")
        call weft_eval(context, "sum(a, axis=1)", "a ->", a, rows)
        call check(all(rows == sum(a, dim=2)), "axis 1 is dimension 2")
        deep = reshape([(int(k, c_int8_t), k=1, 6)], shape(deep))
        call weft_eval(context, "ravel(a)", "a", deep, flat)
        call check(all(flat == [1, 3, 5, 2, 4, 6]), "rank 15")
    end subroutine

    subroutine sections()
        real :: a(6, 4), b(6, 4), expected(6, 4), total
        real, allocatable :: empty(:)
        character(:), allocatable :: text
        integer :: k
        a = reshape([(real(k), k=1, 24)], shape(a))
        b = 0
        expected = 0
        expected(2:6:2, 4:3:-1) = 2 * a(5:1:-2, 1:4:3)
        call weft_eval(context, "y = 2 * x", "x -> y", a(5:1:-2, 1:4:3), b(2:6:2, 4:3:-1))
        call check(all(abs(b - expected) <= 0), "strided and reversed sections")

        expected = a
        expected(2, :) = a(2, 4:1:-1)
        call weft_eval(context, "x", "x", a(2, 4:1:-1), a(2, :))
        call check(all(abs(a - expected) <= 0), "an output over its input")
        ! Copies would not overlap.
        call weft_explain(text, context, "p = x; q = -x", "x -> p, q", b(1, :), a(1, :), &
                          a(1, 4:1:-1), stat=stat)
        call check_refused("overlap in memory")

        allocate (empty(0))
        k = 3
        call weft_eval(context, "1 + sum(x) + sum(y)", "x, y", empty, a(k + 2:k, :), total)
        call check(abs(total - 1) <= 0, "empty arrays")
        call weft_eval(context, "2 + sum(x) + sum(y)", "x, y", a(k + 3:1, 1), a(:, k:k - 1), total)
        call check(abs(total - 2) <= 0, "empty sections")
        call assumed_size(a)
    end subroutine

    subroutine assumed_size(a)
        real, intent(in) :: a(6, *)
        real :: total
        call weft_eval(context, "sum(x)", "x", a(:, 1:2), total)
        call check(abs(total - sum(a(:, 1:2))) <= 0, "a section of an assumed size")
        call weft_eval(context, "sum(x)", "x", a, total, stat=stat)
        call check_refused("assumed size")
    end subroutine

    subroutine expressions_and_components()
        type :: particle
            real(c_double) :: mass
            integer :: charge
        end type
        type(particle) :: p(3)
        integer, allocatable :: a(:)
        integer :: b(3)
        p = [particle(0.5, 1), particle(1.5, 2), particle(2.5, 3)]
        allocate (a, source=[10, 20, 30])
        call weft_eval(context, "x + y + z", "x y z", 2 * a, (a([3, 1, 2])), [1, 2, 3], b)
        call check(all(b == [51, 52, 83]), "expressions")
        call weft_eval(context, "x", "x", a([3, 1, 2]), b)
        call check(all(b == [30, 10, 20]), "a vector subscript")
        call weft_eval(context, "q * int32(2 * m)", "q, m", p%charge, p%mass, p%charge)
        call check(all(p%charge == [1, 6, 15]), "components")
    end subroutine

    subroutine empty_values()
        type(weft_tensor) :: held
        real, allocatable :: a(:)
        integer :: length, k
        allocate (a(0))
        call weft_eval(context, "1 + len(x) + len(y) + len(z)", "x, y, z", 2 * a, pack(a, a > 0), &
                       [(k, k=1, size(a))], length)
        call check(length == 1, "empty expressions")
        call weft_tensor_new(held, context, [real ::])
        call weft_eval(context, "len(x)", "x", held, length)
        call check(length == 0, "a tensor from an empty constructor")
        call weft_release(held)

        length = 1
        call weft_eval(context, "len(x)", "x", [real ::], length, stat=stat)
        if (is_present([real ::])) then
            call check(stat == weft_ok .and. length == 0, "an empty constructor")
        else
            call check_refused("value 1 is absent")
        end if
        deallocate (a)
        call weft_eval(context, "len(x)", "x", a, length, stat=stat)
        call check_refused("is not allocated")
        call weft_eval(context, "1", "", a, stat=stat)
        call check_refused("is not allocated")
    end subroutine

    ! gfortran 12 and 13 take an empty constant for an absent argument.
    logical function is_present(a)
        real, intent(in), optional :: a(:)
        is_present = present(a)
    end function

    subroutine kinds()
        integer(c_int16_t) :: short(2)
        integer(c_int64_t) :: long(2)
        complex(c_float_complex) :: single(2)
        complex(c_double_complex) :: double(2)
        logical(c_bool) :: small(2)
        logical :: mask(2)
        logical, pointer :: unset(:)
        integer, target :: bits(2)
        type(weft_plan) :: never_made
        short = [1_c_int16_t, -2_c_int16_t]
        long = [2_c_int64_t**40, 3_c_int64_t]
        single = [(1, 2), (3, -4)]
        mask = [.true., .false.]
        call weft_eval(context, "l = l * s; d = conj(c); b = ~m; m = s < 0", &
                       "s, l, c, m -> l, d, b, m", short, long, single, mask, long, double, small, &
                       mask)
        call check(all(long == [2_c_int64_t**40, -6_c_int64_t]), "integers")
        call check(all(abs(double - conjg(single)) <= 0), "complex numbers")
        call check(all((small .eqv. [.false., .true.]) .and. (mask .eqv. small)), "logicals")
        bits = -1
        call c_f_pointer(c_loc(bits), unset, [2])
        call weft_eval(context, "s > 0", "s", short, unset)
        call check(all(bits == [1, 0]), "a logical is written whole")
        call weft_eval(context, "s", "s", short, mask, stat=stat)
        call check_refused("bool")
        call weft_plan_run(never_made, stat=stat)
        call check_refused("a handle is empty")
    end subroutine

    subroutine scalars()
        real :: x(2), y(2)
        complex(c_double_complex) :: z
        integer :: n
        x = [1, 2]
        do n = 1, 2
            call weft_eval(context, "y = roll(x, n) * a if f else x", &
                           "x, n, a, f -> y", x, n, 0.1d0, .true., y)
            call check(all(abs(y - cshift(x, n) * 0.1) <= 0), "scalars are weak")
        end do
        call weft_eval(context, "c * d + k", "c, d, k", (0.0, 1.0), (2d0, 3d0), 1_c_int8_t, z)
        call check(abs(z - (-2, 2)) <= 0, "complex scalars")
        call weft_eval(context, "a if f else 0", "a, f", 2 * x(2), n > 1, z)
        call check(abs(z - 4) <= 0, "scalar expressions")
    end subroutine

    subroutine plans_and_tensors()
        type(weft_plan) :: axpy
        type(weft_tensor) :: held
        real(c_double) :: x(2, 3), y(2, 3)
        character(:), allocatable :: text
        character(80) :: padded
        integer :: k
        x = reshape([(k, k=1, 6)], shape(x))
        y = 0
        padded = "y = a * x + y"
        call weft_tensor_new(held, context, y)
        call weft_plan_new(axpy, context, padded, "a, x, y -> y", 1d0, x, y, y)
        do k = 1, 3
            call weft_plan_run(axpy, real(k, c_double), x, held, held)
        end do
        call weft_read(held, y)
        call check(all(abs(y - 6 * x) <= 0), "a plan on a tensor")
        call weft_write(held, -x)
        call weft_plan_run(axpy, 1d0, x, held, y)
        call check(all(abs(y) <= 0), "writing a tensor")
        call weft_plan_run(axpy, 1d0, x(:, :2), y, y, stat=stat)
        call check_refused("but the plan was made with")

        call weft_explain(text, context, "sum(x * x)", "x", held, y(1, 1), flags=weft_explain_json)
        call check(index(text, '"kernels"') > 0, "explain")
        call weft_release(held)
        call weft_plan_run(axpy, 1d0, x, held, y, stat=stat)
        call check_refused("'y' is empty")
        call weft_release(axpy)
        call weft_plan_run(axpy, 1d0, x, y, y, stat=stat)
        call check(stat == weft_error_input, "a released plan")
    end subroutine

    subroutine errors()
        use, intrinsic :: iso_fortran_env, only: compiler_version
        type(weft_context) :: missing
        character(4) :: text = "text"
        real :: x(2)
        real, allocatable :: unallocated(:)
        x = 1
        allocate (unallocated(2))
        deallocate (unallocated)
        call weft_eval(context, "y = 1" // new_line("a") // "sqr(x)", "x", x, x, stat=stat)
        call check_refused("line 2: the name 'sqr' is not defined")
        call weft_eval(context, "x", "x -> x", x, stat=stat)
        call check_refused("ask for 2 values, 1 in and 1 out, but the call gives 1")
        call weft_eval(context, "x", "x", unallocated, x, stat=stat)
        call check_refused("is not allocated")
        call weft_eval(context, "x", "x", text, x, stat=stat)
        call check_refused("'x' has a type")
        ! These describe a string constant as an integer of one byte.
        if (all(index(compiler_version(), "GCC version " // ["12", "13", "14"]) == 0)) then
            call weft_eval(context, "x", "x", "text", x, stat=stat)
            call check_refused("'x' has a type")
        else
            print "(a)", "skipped: this compiler passes a string constant as an integer"
        end if
        call weft_eval(context, "x", "x", context, x, stat=stat)
        call check_refused("'x' must be an array")
        call weft_eval(context, "x", repeat("x ", 40), x, stat=stat)
        call check_refused("at most 24")
        call weft_open(missing, "abacus", stat=stat)
        call check(stat == weft_error_input, "a wrong device")
        call check(index(weft_error(missing), "abacus") > 0, "its message")
        call weft_release(missing)
        call weft_open(missing, "  ", stat=stat)
        call check(stat == weft_ok, "a blank device is the default")
        call weft_release(missing)
    end subroutine
end program
