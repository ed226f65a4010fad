! Components of arrays of a derived type, in each form that a compiler describes differently.
program components
    use checks
    implicit none

    type :: particle
        integer :: x, mass
    end type

    type, extends(particle) :: ion
        integer :: charge
    end type

    type(particle), allocatable, target :: p(:)
    type(ion) :: ions(2) = [ion(1, 10, 0), ion(2, 20, 0)]

    call weft_open(context, "cpu")
    call of_an_allocatable()
    call through_other_names()
    call of_a_class(ions)
    call in_every_procedure()
    call as_a_point_functions_options()
    call beside_the_whole()
    call weft_release(context)
    deallocate (p)

contains

    subroutine reset()
        p = [particle(1, 10), particle(2, 20), particle(3, 30), particle(4, 40)]
    end subroutine

    subroutine check_masses(masses, what)
        integer, intent(in) :: masses(:)
        character(*), intent(in) :: what
        call check(all(p%x == [1, 2, 3, 4]) .and. all(p%mass == masses), what)
        call reset()
    end subroutine

    subroutine of_an_allocatable()
        integer :: total, k
        call reset()
        do k = 1, 2
            call weft_eval(context, "sum(m)", "m", p%mass, total)
            call check(total == 100, "an input, twice")
        end do
        call weft_eval(context, "m[::-1] + x", "m, x", p%mass, p%x, p%mass)
        call check_masses([41, 32, 23, 14], "an input and an output")
        call weft_eval(context, "-m", "m", p(:3)%mass, p(4:2:-1)%mass)
        call check_masses([10, -30, -20, -10], "sections that overlap")
        k = 0
        call weft_eval(context, "len(m)", "m", p(:k)%mass, total)
        call check(total == 0, "an empty section")
    end subroutine

    subroutine through_other_names()
        type(particle), pointer :: each(:)
        integer, pointer :: masses(:)
        each => p
        call weft_eval(context, "-m", "m", each%mass, each%mass)
        call check_masses([-10, -20, -30, -40], "of a pointer")
        masses => p%mass
        call weft_eval(context, "-m", "m", masses(2:3), masses(2:3))
        call check_masses([10, -20, -30, 40], "a section of a pointer")
        associate (m => p%mass)
            call weft_eval(context, "-m", "m", m(2:3), m(2:3))
        end associate
        call check_masses([10, -20, -30, 40], "a section of an associate name")
    end subroutine

    subroutine of_a_class(q)
        class(particle), intent(inout) :: q(:)
        call weft_eval(context, "m + x", "m, x", q%mass, q%x, q%mass)
        call check(all(q%mass == [11, 22]), "of a polymorphic array")
    end subroutine

    subroutine in_every_procedure()
        type(weft_plan) :: plan
        type(weft_tensor) :: held
        type(weft_lattice) :: lattice
        type(weft_field) :: f
        character(:), allocatable :: text
        call weft_explain(text, context, "-m", "m", p%mass, p%mass)
        call weft_plan_new(plan, context, "-m", "m", p%mass, p%mass)
        call weft_tensor_new(held, context, p%mass)
        call weft_plan_run(plan, held, p%mass)
        call check_masses([-10, -20, -30, -40], "a plan")
        p%mass = 5
        call weft_write(held, p%mass)
        call reset()
        call weft_read(held, p%mass)
        call check_masses([5, 5, 5, 5], "a tensor")

        p%mass = [2, 1, 3, 1]
        call weft_lattice_new(lattice, context, p%mass)
        call weft_field_new(f, lattice, p%mass)
        call check(all(weft_field_extents(f) == [2, 1, 3, 1]), "extents")
        call weft_eval(context, "site_sum(f)", "f", f, p%mass)
        call check_masses([12, 6, 18, 6], "a site")
        call weft_release(f)
        call weft_release(lattice)
        call weft_release(held)
        call weft_release(plan)
    end subroutine

    subroutine as_a_point_functions_options()
        type :: setting
            integer :: unused, size
            character(8) :: define
        end type
        type(setting), allocatable :: s(:)
        double precision :: v(1)
        allocate (s, source=[setting(0, 1, "A=2"), setting(0, 1, "B=3")])
        call weft_point_register(context, "f", "f", inputs=s%size, outputs=s(2:)%size, &
            defines=s%define, text="int f(void *c, int q, const double *const *in, " // &
            "double *const *out) { for (int i = 0; i < q; i++) " // &
            "out[0][i] = A * in[0][i] + B * in[1][i]; return 0; }")
        call weft_eval(context, "f(x, 10 * x)[0]", "x", reshape([1d0], [1, 1]), v)
        call check(abs(v(1) - 32) <= 0 .and. all(s%unused == 0), "sizes and defines")
    end subroutine

    ! In brackets, an input is not copied back over the output.
    subroutine beside_the_whole()
        complex, allocatable :: z(:)
        allocate (z, source=[(1, 2), (3, 4)])
        call weft_eval(context, "-y", "y", (z%im), z)
        call check(all(abs(z - [-2, -4]) <= 0), "a part in brackets")
    end subroutine
end program
