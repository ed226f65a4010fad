/* The shape of generated code: how many kernels, what they keep, and what their loops hold. These
 * plans are only explained, so their tensors are large and have no memory. */
#include "api/support.h"

static const char *source_of(const char *program, const weft_argument *arguments, size_t count)
{
    weft_plan *plan = make_plan(program, arguments, count);
    weft_argument all[8];
    memcpy(all, arguments, count * sizeof *all);
    for (int k = 0; k < weft_plan_output_count(plan); k++) {
        weft_tensor *output =
            weft_wrap_device(context, NULL, weft_plan_output_type(plan, k),
                             weft_plan_output_rank(plan, k), weft_plan_output_shape(plan, k), NULL);
        all[count++] = WEFT_OUT(weft_plan_output_name(plan, k), keep(output));
    }
    char *text = weft_plan_explain(plan, all, count, WEFT_EXPLAIN_SOURCE);
    weft_plan_release(plan);
    return keep_text(text);
}

static weft_argument input(const char *name, int rank, const int64_t *shape)
{
    return WEFT_IN(name, keep(weft_wrap_device(context, NULL, WEFT_F32, rank, shape, NULL)));
}

#define ROWS input("x", SHAPE(32768, 1024))
#define SOFTMAX "e = exp(x - max(x, 1, keepdims=True)); e / sum(e, 1, keepdims=True)"

TEST(row_programs_are_one_kernel)
{
    const char *programs[] = {
        SOFTMAX,
        "(x - mean(x, 1, keepdims=True)) / sqrt(var(x, 1, keepdims=True) + 1e-5)",
        "argmax(x, 1), max(x, 1), x * 2",
        "argmin(sum((x.reshape(-1, 1, 8) - x[:64, :8])**2, -1), 1)",
        "pad(x, 2)[1:] + concatenate([x, x[:3]]).sum(1, keepdims=True)",
    };
    for (int k = 0; k < LENGTH(programs); k++)
        assert_contains(source_of(programs[k], WEFT_ARGS(ROWS)), "1 kernel, no temporaries");
}

TEST(a_softmax_computes_each_exponential_once)
{
    /* Five flops an element: the maximum, the difference, exp, the sum and the quotient. */
    assert_contains(source_of(SOFTMAX, WEFT_ARGS(ROWS)), "168 Mflop");
    if (is_on_cpu())
        assert_int_equal(occurrences(kept_text, "exp_f32"), 1);
}

TEST(an_update_and_its_norm_are_one_pass)
{
    const char *text =
        source_of("r = x - 2 * y; r, sum(r * r)", WEFT_ARGS(ROWS, input("y", SHAPE(32768, 1024))));
    assert_contains(text, "2 kernels");
    assert_int_equal(occurrences(text, "(32768, 1024), input"), 2);
}

TEST(reshapes_of_contiguous_memory_need_no_division)
{
    const char *text =
        source_of("x.reshape(8, 64, -1) + x.ravel()[::-1].reshape(8, 64, -1)", WEFT_ARGS(ROWS));
    assert_int_equal(
        occurrences(text, " / ") + occurrences(text, " % ") + occurrences(text, "gather"), 0);
}

TEST(wrapped_and_interleaved_loads_are_not_gathered)
{
    const char *text = source_of(
        "roll(x, 1, 1)[:, ::2] + x[:, ::-2] + pad(x, ((0, 0), (3, 0)))[:, :512]", WEFT_ARGS(ROWS));
    assert_int_equal(occurrences(text, "gather") + occurrences(text, "remainder_"), 0);
    assert_int_equal(
        occurrences(source_of("x + x.T", WEFT_ARGS(input("x", SHAPE(999, 999)))), "gather"), 0);
}

TEST(the_columns_of_short_rows_are_not_gathered)
{
    const char *text = source_of("sum(x, 1)", WEFT_ARGS(input("x", SHAPE(99999, 8))));
    assert_int_equal(occurrences(text, "gather"), 0);
}

TEST(the_columns_of_short_rows_share_their_shuffles)
{
    const char *text = source_of("sum(x, 1)", WEFT_ARGS(input("x", SHAPE(65536, 8))));
    assert_in_range(occurrences(text, "shuffle_"), 0, 8 * 3);
}

TEST(rows_of_complex_numbers_are_looked_up_whole)
{
    weft_argument x =
        WEFT_IN("x", keep(weft_wrap_device(context, NULL, WEFT_C64, SHAPE(99, 1024), NULL)));
    assert_int_equal(occurrences(source_of("x[arange(99) ** 2 % 99]", WEFT_ARGS(x)), "gather"), 0);
}

TEST(many_scattered_stores_take_few_lanes)
{
    const char *text =
        source_of("s = sign(x.astype(uint8)); b = x.astype(uint8) < s\n"
                  "p = patches(b, (3, 3), (1, 0), stride=2, inflation=2, padding='valid')\n"
                  "d = s[:3, :3] != p\n"
                  "stack([d == b[:3, :3], d @ swapaxes(d, -1, -2), p], 1)",
                  WEFT_ARGS(input("x", SHAPE(67, 17))));
    assert_in_range(occurrences(text, "store_"), 1, 2 * 256);
}

TEST(nested_stencils_cost_no_more_than_their_steps)
{
    const char *text = source_of("for k in range(30): x = (roll(x, 1, 1) + roll(x, -1, 1)) / 2\nx",
                                 WEFT_ARGS(ROWS));
    assert_in_range(occurrences(text, ": kernel"), 2, 30);
    assert_contains(text, "268 MB of temporaries");
}

TEST(sums_that_differ_in_sign_are_computed_once)
{
    /* One subtraction, and a product for each of two results. */
    const char *text = source_of("(array([[1, -1], [-1, 1]], float32) @ x) * x",
                                 WEFT_ARGS(input("x", SHAPE(2, 1000))));
    assert_contains(text, " 3 kflop");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(row_programs_are_one_kernel),
        API_TEST(a_softmax_computes_each_exponential_once),
        API_TEST(an_update_and_its_norm_are_one_pass),
        API_TEST(reshapes_of_contiguous_memory_need_no_division),
        API_TEST(wrapped_and_interleaved_loads_are_not_gathered),
        API_TEST(the_columns_of_short_rows_are_not_gathered),
        API_TEST(the_columns_of_short_rows_share_their_shuffles),
        API_TEST(rows_of_complex_numbers_are_looked_up_whole),
        API_TEST(many_scattered_stores_take_few_lanes),
        API_TEST(nested_stencils_cost_no_more_than_their_steps),
        API_TEST(sums_that_differ_in_sign_are_computed_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
