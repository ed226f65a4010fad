/* A point function in libCEED's convention, and a plain one. */
#include <weft/point.h>

#include <assert.h>

static const char scaled[] =
    "#include <ceed.h>\n"
    "CEED_QFUNCTION(scaled)(void *ctx, CeedInt Q, const CeedScalar *const *in,\n"
    "                       CeedScalar *const *out) {\n"
    "    for (CeedInt i = 0; i < Q; i++)\n"
    "        out[0][i] = *(CeedScalar *)ctx * in[0][i] + in[0][Q + i] + OFFSET;\n"
    "    return in[0][0] < 0 ? 7 : 0;\n"
    "}\n";

int main(void)
{
    weft_context *context = weft_open("cpu");
    const double factor = 10;
    weft_point *point = weft_point_from_text(context, scaled, "scaled");
    weft_point_add_define(point, "OFFSET=0.5");
    weft_point_add_input(point, "pair", 2);
    weft_point_add_output(point, "value", 1);
    weft_point_set_constant_context(point, &factor, sizeof factor);
    weft_status status = weft_point_register(point, "f");
    weft_point_release(point);
    assert(status == WEFT_OK);
    point = weft_point_from_text(context, "double twice(double x) { return 2 * x; }", "twice");
    status = weft_point_register(point, "twice");
    weft_point_release(point);
    assert(status == WEFT_OK);

    double values[] = {1, 2, 3, 4}, total = 0;
    const int64_t shape[] = {2, 2};
    weft_tensor *x = weft_wrap(context, values, WEFT_F64, 2, shape, NULL);
    weft_tensor *y = weft_wrap(context, &total, WEFT_F64, 0, NULL, NULL);
    weft_argument bound[] = {WEFT_IN("x", x), WEFT_OUT(NULL, y)};
    status = weft_eval(context, "sum(twice(f(x)))", bound, 2);
    assert(status == WEFT_OK && total == 76);
    values[1] = -1;
    status = weft_eval(context, "sum(twice(f(x)))", bound, 2);
    assert(status == WEFT_ERROR_FUNCTION && weft_error_code(context) == 7);

    weft_tensor_release(x);
    weft_tensor_release(y);
    weft_context_release(context);
}
