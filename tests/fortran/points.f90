! Point functions, from C's text and from a Fortran procedure.
module scaling
    use, intrinsic :: iso_c_binding
    implicit none

    type, bind(c) :: material
        real(c_double) :: density
        integer(c_int) :: power
    end type

contains

    integer(c_int) function weigh(context, q, in, out) bind(c)
        type(c_ptr), value :: context
        integer(c_int), value :: q
        type(c_ptr), intent(in) :: in(*), out(*)
        type(material), pointer :: m
        real(c_double), pointer :: u(:, :), v(:)
        call c_f_pointer(context, m)
        call c_f_pointer(in(1), u, [q, 2])
        call c_f_pointer(out(1), v, [q])
        v = m%density * (u(:, 1) + u(:, 2))**m%power
        weigh = 0
    end function
end module

program points
    use checks
    use scaling
    implicit none
    real(c_double) :: u(3, 2), v(3)

    u = reshape([1, 2, 3, 4, 5, 6], shape(u))
    call weft_open(context, "cpu")
    call weft_point_register(context, "f", "scaled", defines=["K=3"], &
                             text="double scaled(double x, double y) { return K * x + y; }")
    call weft_eval(context, "f(x, y)", "x, y", u(:, 1), u(:, 2), v)
    call check(all(abs(v - 3 * u(:, 1) - u(:, 2)) <= 0), "a scalar function")

    call weft_point_register(context, "weigh", compiled=weigh, inputs=[2], outputs=[1])
    call weft_eval(context, "weigh(u.T, context=c)[0]", "u, c", u, material(0.5, 2), v)
    call check(all(abs(v - 0.5 * sum(u, dim=2)**2) <= 0), "a Fortran procedure and its context")

    call weft_point_register(context, "fixed", compiled=weigh, inputs=[2], outputs=[1], &
                             constant_context=material(2, 1))
    call weft_eval(context, "fixed(u.T)[0]", "u", u, v)
    call check(all(abs(v - 2 * sum(u, dim=2)) <= 0), "a constant context")

    call weft_point_register(context, "g", stat=stat)
    call check_refused("needs a symbol")
    call weft_release(context)
end program
