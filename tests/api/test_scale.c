/* Programs that are deep, wide or oddly shaped. */
#include "support.h"

TEST(nested_stencils_cost_in_proportion_to_their_depth)
{
    const char *program = "for step in range(n):\n    u = (roll(u, 1) + roll(u, -1)) / 2";
    float u[] = {1, 0, 0, 0};
    weft_argument arguments[] = {WEFT_INT("n", 30), WEFT_IN("u", VECTOR(u)),
                                 WEFT_OUT("u", VECTOR(u))};
    assert_ok(weft_eval(context, program, arguments, 3));
    assert_floats(u, 0.5F, 0, 0.5F, 0);

    weft_tensor *large = floats(NULL, SHAPE(100000), NULL);
    arguments[1] = WEFT_IN("u", large);
    arguments[2] = WEFT_OUT("u", large);
    long flops = number_after(explain(program, arguments, 3, WEFT_EXPLAIN_JSON), "\"flops\":");
    arguments[0] = WEFT_INT("n", 120);
    assert_in_range(number_after(explain(program, arguments, 3, WEFT_EXPLAIN_JSON), "\"flops\":"),
                    flops, 6 * flops);
}

TEST(a_thousand_strided_arrays_are_summed)
{
    enum { ARRAYS = 1000, COUNT = 5, SPAN = 2 * COUNT };
    static char names[ARRAYS][16], program[ARRAYS * 16];
    static weft_argument arguments[ARRAYS + 1];
    float *memory = new_floats(ARRAYS * SPAN), total[COUNT];
    for (int k = 0; k < ARRAYS * SPAN; k++)
        memory[k] = (float)(k % SPAN);
    char *end = stpcpy(program, "y = 0\n");
    for (int k = 0; k < ARRAYS; k++) {
        snprintf(names[k], sizeof *names, "x%d", k);
        end += sprintf(end, "y = y + %s\n", names[k]);
        arguments[k] = WEFT_IN(names[k], floats(memory + k * SPAN, SHAPE(COUNT), LIST(2)));
    }
    arguments[ARRAYS] = WEFT_OUT("y", VECTOR(total));
    assert_ok(weft_eval(context, program, arguments, ARRAYS + 1));
    assert_floats(total, 0, 2000, 4000, 6000, 8000);
}

TEST(long_axes_pass_no_grid_limit)
{
    enum { LONG = 70000, COUNT = 2 * LONG };
    const int64_t *const shapes[] = {LIST(LONG, 1, 2), LIST(2, LONG, 1)};
    float *x = new_floats(COUNT), *y = new_floats(COUNT);
    for (int k = 0; k < COUNT; k++)
        x[k] = (float)k;
    for (int which = 0; which < LENGTH(shapes); which++) {
        memset(y, 0, COUNT * sizeof *y);
        assert_ok(weft_eval(context, "x + sum(x, axis=2, keepdims=True)",
                            WEFT_ARGS(WEFT_IN("x", floats(x, 3, shapes[which], NULL)),
                                      WEFT_OUT(NULL, floats(y, 3, shapes[which], NULL)))));
        for (int k = 0; k < COUNT; k++)
            assert_true(y[k] == (float)(2 * k + (which ? 0 : k ^ 1)));
    }
}

TEST(counts_pass_32_bits)
{
    int64_t one = 1, total = 0;
    weft_tensor *ones = keep(weft_wrap(context, &one, WEFT_I64, SHAPE(65537, 65537), LIST(0, 0)));
    weft_tensor *sum = keep(weft_wrap(context, &total, WEFT_I64, 0, NULL, NULL));
    assert_ok(weft_eval(context, "sum(x)", WEFT_ARGS(WEFT_IN("x", ones), WEFT_OUT(NULL, sum))));
    assert_int_equal(total, 4295098369);
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(nested_stencils_cost_in_proportion_to_their_depth),
                                       API_TEST(a_thousand_strided_arrays_are_summed),
                                       API_TEST(long_axes_pass_no_grid_limit),
                                       API_TEST(counts_pass_32_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
