! Fields and gauge files.
program fields
    use, intrinsic :: iso_c_binding
    use checks
    implicit none

    call weft_open(context)
    call shifts()
    call gauge_files()
    call weft_release(context)

contains

    subroutine shifts()
        type(weft_lattice) :: lattice
        type(weft_field) :: f, half
        integer :: values(2, 3, 4, 6), moved(2, 3, 4, 6), x(2, 6), total(2, 3), natural(6, 4), k
        values = reshape([(k, k=1, size(values))], shape(values))
        call weft_lattice_new(lattice, context, [4, 6])
        call weft_field_new(f, lattice, values(:, :, 1, 1))
        call weft_eval(context, "site_sum(f)", "f", f, total)
        call check(all(total == 24 * values(:, :, 1, 1)), "every site starts the same")

        call weft_write(f, int(values, selected_int_kind(4)))
        call weft_eval(context, "f = shift(f, 0)", "f -> f", f, f)
        call weft_read(f, moved)
        call check(all(moved == cshift(values, 1, dim=3)), "direction 0 is the first site axis")
        call weft_read(f, x, stat)
        call check_refused("shape (2, 6), but the field needs (2, 3, 4, 6)")
        call weft_write(f, values(:, :, :, :5), stat)
        call check_refused("shape (2, 3, 4, 5), but the field needs (2, 3, 4, 6)")
        call weft_eval(context, "f[0, 0]", "f", f, natural)
        call check(all(natural == transpose(moved(1, 1, :, :))), "a result is in natural order")

        call weft_field_new(half, lattice, 0, weft_odd_sites)
        call weft_eval(context, "coordinate(0)", "lattice", lattice, half)
        call weft_read(half, x)
        call check(all(x(:, 1) == [1, 3]) .and. all(x(:, 2) == [0, 2]), "a half field")
        call weft_release(lattice)
        call weft_release(half)
        call weft_release(f)
        call weft_lattice_new(lattice, context, [(2, k=1, 6)], stat)
        call check_refused("6")
    end subroutine

    subroutine gauge_files()
        character(*), parameter :: path = "fortran-links.nersc"
        type(weft_lattice) :: lattice
        type(weft_field) :: u
        complex(c_double_complex) :: links(4, 3, 3), trace
        integer :: k
        links = 0
        do k = 1, 3
            links(:, k, k) = 1
        end do
        call weft_lattice_new(lattice, context, [4, 2, 2, 2])
        call weft_field_new(u, lattice, links)
        call weft_field_save(u, path)
        call weft_release(u)
        call weft_field_load(u, context, path)
        call check(all(weft_field_extents(u) == [4, 2, 2, 2]), "a loaded lattice")
        call check(all(weft_field_shape(u) == [4, 3, 3]), "a loaded local shape")
        call weft_eval(context, "site_mean(trace(U[0] @ shift(U[1], 0)))", "U", u, trace)
        call check(abs(trace - 3) <= 0, "loaded links")
        call weft_release(u)
        call weft_release(lattice)
        call weft_field_load(u, context, "absent.nersc", stat=stat)
        call check_refused("absent.nersc")
    end subroutine
end program
