! What the tests of the Fortran module share.
module checks
    use weft
    implicit none
    type(weft_context) :: context
    integer :: stat

contains

    subroutine check(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what
        if (.not. holds) error stop what
    end subroutine

    ! The latest call, which was given `stat`, must have been refused with these words.
    subroutine check_refused(words)
        character(*), intent(in) :: words
        call check(stat == weft_error_input, "not refused: " // words)
        call check(index(weft_error(context), words) > 0, words // " /= " // weft_error(context))
    end subroutine
end module
