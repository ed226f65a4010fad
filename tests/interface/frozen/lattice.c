/* Fields, shifts, halves and sums over sites. */
#include <weft/lattice.h>

#include <assert.h>

int main(void)
{
    weft_context *context = weft_open("cpu");
    const int64_t extents[] = {4, 2}, site[] = {3, 1};
    weft_lattice *lattice = weft_lattice_new(context, 2, extents);
    weft_field *f = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F64, 0, NULL);
    weft_field *odd = weft_field_new(lattice, WEFT_ODD_SITES, WEFT_F64, 0, NULL);
    weft_status status = weft_eval(context, "f = coordinate(0) + 10 * coordinate(1)",
                                   WEFT_ARGS(WEFT_LATTICE("on", lattice), WEFT_FIELD_OUT("f", f)));
    assert(status == WEFT_OK);

    double value = 100, total = 0;
    status = weft_field_write_site(f, site, &value);
    assert(status == WEFT_OK);
    weft_tensor *sum = weft_wrap(context, &total, WEFT_F64, 0, NULL, NULL);
    status = weft_eval(
        context, "half = shift(f, 0); sum = site_sum(f)",
        WEFT_ARGS(WEFT_FIELD_IN("f", f), WEFT_FIELD_OUT("half", odd), WEFT_OUT("sum", sum)));
    assert(status == WEFT_OK && total == 139);

    /* The odd sites are (1, 0), (3, 0), (0, 1) and (2, 1). */
    weft_tensor *natural = weft_field_to_tensor(odd);
    const double *values = (const double *)weft_tensor_data(natural);
    assert(weft_tensor_shape(natural)[0] == 2 && weft_tensor_shape(natural)[1] == 2);
    assert(values[0] == 2 && values[1] == 0 && values[2] == 11 && values[3] == 100);

    weft_tensor_release(natural);
    weft_tensor_release(sum);
    weft_field_release(odd);
    weft_field_release(f);
    weft_lattice_release(lattice);
    weft_context_release(context);
}
