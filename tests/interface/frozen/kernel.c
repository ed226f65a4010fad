/* A hand-built kernel with a loop and a variable, run alone and inside a program. */
#include <weft/kernel.h>

#include <assert.h>

static weft_kernel *build_row_sums(weft_context *context)
{
    weft_interface *declared = weft_interface_new(context, "row_sums");
    weft_interface_add_scalar(declared, "m", WEFT_I64);
    weft_interface_add_scalar(declared, "n", WEFT_I64);
    weft_interface_add_buffer(declared, "x", WEFT_F32, WEFT_READ, "m, n");
    weft_interface_add_buffer(declared, "y", WEFT_F32, WEFT_WRITE, "m");
    assert(weft_interface_count(declared) == 4 && weft_interface_at(declared, 2)->is_buffer);
    weft_kernel *k = weft_kernel_new(context, declared);
    weft_interface_release(declared);

    const weft_symbol *m = weft_kernel_argument(k, "m"), *n = weft_kernel_argument(k, "n");
    weft_kernel_groups(k, WEFT_SYMBOLS(m));
    const weft_symbol *row = weft_kernel_group_index(k, 0);
    const weft_symbol *sum = weft_kernel_variable(k, "sum", WEFT_F32, 1, weft_kernel_real(k, 0));
    const weft_symbol *column = weft_kernel_for(k, weft_kernel_int(k, 0), n, weft_kernel_int(k, 1));
    const weft_symbol *at = weft_kernel_add(k, weft_kernel_mul(k, row, n), column);
    const weft_symbol *value = weft_kernel_load(k, weft_kernel_argument(k, "x"), at);
    weft_kernel_assign(k, sum, weft_kernel_add(k, sum, weft_kernel_unary(k, "sqrt", value)));
    weft_kernel_end(k);

    /* The sum again, by way of a vector of two. */
    const weft_symbol *pair = weft_kernel_broadcast(k, sum, 2);
    pair = weft_kernel_bitcast(k, weft_kernel_bitcast(k, pair, WEFT_U32), WEFT_F32);
    assert(weft_symbol_lanes(pair) == 2 && weft_symbol_type(pair) == WEFT_F32);
    sum = weft_kernel_sub(k, weft_kernel_reduce(k, "add", pair), weft_kernel_lane(k, pair, 1));
    weft_kernel_store(k, weft_kernel_argument(k, "y"), row, sum);
    return k;
}

int main(void)
{
    weft_context *context = weft_open("cpu");
    weft_kernel *kernel = build_row_sums(context);
    weft_status status = weft_kernel_finish(kernel);
    assert(status == WEFT_OK && !weft_kernel_error(kernel));

    float values[] = {1, 4, 9, 16, 25, 36}, sums[2];
    const int64_t shape[] = {2, 3};
    weft_tensor *x = weft_wrap(context, values, WEFT_F32, 2, shape, NULL);
    weft_tensor *y = weft_wrap(context, sums, WEFT_F32, 1, shape, NULL);
    const weft_argument bound[] = {WEFT_IN("x", x), WEFT_OUT("y", y)};
    status = weft_kernel_run(kernel, bound, 2);
    assert(status == WEFT_OK && sums[0] == 6 && sums[1] == 15);

    status = weft_kernel_register(kernel, NULL);
    weft_kernel_release(kernel);
    assert(status == WEFT_OK);
    status = weft_eval(context, "y = row_sums(4 * x) + 1", bound, 2);
    assert(status == WEFT_OK && sums[0] == 13 && sums[1] == 31);

    weft_tensor_release(x);
    weft_tensor_release(y);
    weft_context_release(context);
}
