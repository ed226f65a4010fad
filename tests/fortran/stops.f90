! With no stat, a failure stops the program, and shows its message.
program stops
    use weft
    implicit none
    type(weft_context) :: context
    real :: x

    call weft_open(context)
    call weft_eval(context, "sqr(2)", "", x)
    print *, "went on"
end program
