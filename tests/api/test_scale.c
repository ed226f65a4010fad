/* Programs that are deep, wide or oddly shaped. */
#include "support.h"

#include <pthread.h>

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

TEST(chained_normalisations_cost_in_proportion_to_their_number)
{
    const char *program = "for step in range(n):\n"
                          "    x = exp(x) / sum(exp(x), axis=1, keepdims=True)";
    weft_argument arguments[] = {WEFT_INT("n", 4),
                                 WEFT_IN("x", floats(NULL, SHAPE(1000, 256), NULL)),
                                 WEFT_OUT("x", floats(NULL, SHAPE(1000, 256), NULL))};
    const char *call = runs_only_tapes() ? "exp f32" : "exp_f32";
    int few = occurrences(explain(program, arguments, 3, WEFT_EXPLAIN_SOURCE), call);
    arguments[0] = WEFT_INT("n", 32);
    assert_in_range(occurrences(explain(program, arguments, 3, WEFT_EXPLAIN_SOURCE), call), 32,
                    12 * few);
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

TEST(thousands_of_stacked_rows_are_shared_among_kernels)
{
    enum { ROWS = 2000 };
    const char *program = "stack([x * row for row in range(2000)])";
    float x[] = {1, 2}, *y = new_floats(2 * ROWS);
    weft_argument arguments[] = {WEFT_IN("x", VECTOR(x)),
                                 WEFT_OUT(NULL, floats(y, SHAPE(ROWS, 2), NULL))};
    const char *plan = explain(program, arguments, 2, WEFT_EXPLAIN_JSON);
    assert_in_range(number_after(plan, "\"kernels\":"), 4, 16);
    assert_ok(weft_eval(context, program, arguments, 2));
    for (int64_t row = 0; row < ROWS; row++)
        assert_floats(y + 2 * row, (float)row, 2.0F * (float)row);
}

/* If each output were weighed against every full kernel, this would pass the limit on memory. */
TEST(thousands_of_outputs_are_planned)
{
    enum { OUTPUTS = 24000 };
    static weft_tensor *results[OUTPUTS];
    static weft_argument arguments[OUTPUTS + 1];
    if (!is_on_cpu())
        skip_because("another device compiles the hundreds of kernels that it explains");
    arguments[0] = WEFT_IN("x", floats(NULL, SHAPE(3), NULL));
    weft_plan *plan = make_plan("tuple(x * k for k in range(24000))", arguments, 1);
    for (int k = 0; k < OUTPUTS; k++)
        arguments[k + 1] = WEFT_NEW(weft_plan_output_name(plan, k), &results[k]);
    char *text = weft_plan_explain(plan, arguments, OUTPUTS + 1, WEFT_EXPLAIN_JSON);
    weft_plan_release(plan);
    assert_in_range(number_after(keep_text(text), "\"kernels\":"), OUTPUTS / 64, OUTPUTS / 60);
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

static void *run_deep_and_wide(void *arguments)
{
    const char *program = "y = sum(max(x[k:k + 20], axis=0) for k in range(40))\n"
                          "for step in range(400):\n    y = abs(y) + 1";
    return weft_eval(context, program, arguments, 2) ? NULL : arguments;
}

TEST(a_small_stack_is_enough)
{
    enum { ROWS = 60, COLUMNS = 2048 };
    static int64_t x[ROWS][COLUMNS], y[COLUMNS];
    for (int k = 0; k < COLUMNS; k++)
        x[20][k] = k;
    weft_argument arguments[] = {
        WEFT_IN("x", keep(weft_wrap(context, x, WEFT_I64, SHAPE(ROWS, COLUMNS), NULL))),
        WEFT_OUT("y", keep(weft_wrap(context, y, WEFT_I64, SHAPE(COLUMNS), NULL)))};
    if (!is_on_cpu())
        skip_because("another device's compiler needs a stack of its own choosing");
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_deep_and_wide, arguments), 0);
    assert_int_equal(pthread_join(thread, &result), 0);
    pthread_attr_destroy(&attributes);
    assert_non_null(result);
    for (int k = 0; k < COLUMNS; k++)
        assert_int_equal(y[k], 20 * k + 400);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(nested_stencils_cost_in_proportion_to_their_depth),
        API_TEST(chained_normalisations_cost_in_proportion_to_their_number),
        API_TEST(a_thousand_strided_arrays_are_summed),
        API_TEST(thousands_of_stacked_rows_are_shared_among_kernels),
        API_TEST(thousands_of_outputs_are_planned),
        API_TEST(long_axes_pass_no_grid_limit),
        API_TEST(counts_pass_32_bits),
        API_TEST(a_small_stack_is_enough)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
