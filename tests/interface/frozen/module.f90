! The Fortran module: evaluation on sections, plans, fields and errors.
program frozen
    use weft
    implicit none
    type(weft_context) :: context
    type(weft_plan) :: plan
    type(weft_lattice) :: lattice
    type(weft_field) :: f
    real :: u(4, 2), sums(2)
    integer :: values(3, 2), stat

    u = reshape([1, 2, 3, 4, 5, 6, 7, 8], [4, 2])
    call weft_open(context, "cpu", threads=1)
    call weft_eval(context, "sum(a * x, axis=0)", "a, x", 2.0, u(1:4:2, :), sums)
    if (any(nint(sums) /= [8, 24])) error stop "sums"

    call weft_plan_new(plan, context, "u = u[::-1] + k", "u, k -> u", u, 0, u)
    call weft_plan_run(plan, u, 10, u)
    if (any(nint(u(:, 1)) /= [14, 13, 12, 11])) error stop "plan"

    call weft_lattice_new(lattice, context, [3, 2])
    call weft_field_new(f, lattice, 0)
    call weft_write(f, reshape([1, 2, 3, 4, 5, 6], [3, 2]))
    call weft_eval(context, "shift(f, 1)", "f", f, f)
    call weft_read(f, values)
    if (any(values(:, 1) /= [4, 5, 6])) error stop "field"

    call weft_eval(context, "absent + u", "u", u, u, stat=stat)
    if (stat /= weft_error_input .or. index(weft_error(context), "absent") == 0) error stop "error"

    call weft_release(f)
    call weft_release(lattice)
    call weft_release(plan)
    call weft_release(context)
end program
