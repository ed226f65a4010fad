program main
    use weft
    implicit none
    type(weft_context) :: context
    real :: total

    call weft_open(context, "cpu:jit")
    call weft_eval(context, "sum(x * x)", "x", [1.0, 2.0, 3.0], total)
    print "(i0)", nint(total)
    call weft_release(context)
end program
