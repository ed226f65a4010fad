/* Tapes: what they hold, and that neither the length of a block nor the instruction set changes a
 * bit. The oracle holds their values against NumPy's and against compiled code's. */
#include "support.h"

#include "api/context.h"
#include "base/map.h"

enum { ROWS = 37, COLUMNS = 531, COUNT = ROWS * COLUMNS };

static const char *tape_of(const char *program, int rank, const int64_t *shape)
{
    weft_tensor *x = floats(NULL, rank, shape, NULL), *y = floats(NULL, rank, shape, NULL);
    return explain(program, WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT(NULL, y)), WEFT_EXPLAIN_SOURCE);
}

TEST(contiguous_work_copies_nothing)
{
    const char *text = tape_of("sqrt(x * x + 2.5)", SHAPE(1000, 1001));
    assert_int_equal(occurrences(text, " op "), 3);
    assert_int_equal(occurrences(text, " copy "), 0);
    assert_contains(text, "sqrt f32 arg1[");
}

TEST(a_long_chain_reuses_its_scratch_memory)
{
    long brief = number_after(tape_of("sin(x) * x + x", SHAPE(100000)), "lanes and ");
    const char *text = tape_of("for k in range(30): x = sin(x) * x + x\nx", SHAPE(100000));
    assert_int_equal(occurrences(text, " sin "), 30);
    assert_in_range(number_after(text, "lanes and "), brief, 2 * brief);
}

TEST(short_rows_run_side_by_side)
{
    const char *softmax = "e = exp(x - max(x, 1, keepdims=True)); e / sum(e, 1, keepdims=True)";
    const char *text = tape_of(softmax, SHAPE(64000, 16));
    assert_contains(text, "tape of 1000 tasks");
    assert_int_equal(occurrences(text, " exp "), 1);
}

/* Each gives ROWS by COLUMNS floats from x, which has as many. */
static const char *const programs[] = {
    "tanh(x) + exp(x) * sin(9 * x) - log(abs(x) + 1) ** 1.5 + erf(x) + arctan2(x, 0.3)",
    "d = x.astype(float64); (cos(1e6 * d) + lgamma(d + 3) + cbrt(d) + d % 0.37).astype(float32)",
    "i = (x * 9000).astype(int16); where(i > 7, i // 7, i.astype(uint8) << 2) + x.astype(float16)",
    "x + sum(x) + x @ x[0, :, None] + x[:, 0] @ x + max(x, 0) + argmin(x, 1, keepdims=True)",
    "x - sum(x.reshape(-1, 9), 1).mean() + var(x[:, :50], 1, keepdims=True) + argmax(x)",
    "(x @ x.T) @ x + x[:, :29].astype(float64) @ sin(x[:29])",
    "cumsum(x, 1) + cumsum(x, 0) + cumprod(1 + 1j * x / 64, 1).imag",
    "roll(x, 3, 1) + pad(x, 2)[1:-3, 4:] + x.reshape(531, 37).T + x[::-1, ::-1]",
    "i = (abs(x[0]) * 500).astype(int32); y = x[:, i]; y[:, i] = x; y",
};

/* A hash of all the results. */
static uint64_t digest(int lanes)
{
    static float x[COUNT], y[COUNT];
    for (uint32_t k = 0; k < COUNT; k++)
        x[k] = (float)(k * 2654435761U >> 8) * 0x1p-23F - 1;
    context->device->tape_limits.lanes = lanes;
    weft_argument arguments[] = {WEFT_IN("x", floats(x, SHAPE(ROWS, COLUMNS), NULL)),
                                 WEFT_OUT(NULL, floats(y, SHAPE(ROWS, COLUMNS), NULL))};
    uint64_t hash = 0;
    for (int k = 0; k < LENGTH(programs); k++) {
        weft_plan *plan = make_plan(programs[k], arguments, 2);
        assert_ok(weft_plan_run(plan, arguments, 2));
        weft_plan_release(plan);
        hash = 31 * hash + weft_hash(y, sizeof y);
    }
    return hash;
}

TEST(bits_do_not_depend_on_the_block)
{
    uint64_t expected = digest(1024);
    for (int lanes = 32; lanes <= 8192; lanes *= 4)
        assert_int_equal(digest(lanes), expected);
    /* scripts/emulate.sh compares this between processors. */
    print_message("digest %016llx\n", (unsigned long long)expected);
}

TEST(bits_do_not_depend_on_the_instruction_set)
{
    uint64_t expected = digest(1024);
    weft_target *target = &context->device->target;
    while ((target->vector_bytes /= 2) >= 16)
        assert_int_equal(digest(1024), expected);
    target->vector_bytes = 0;
    assert_int_equal(digest(1024), expected);
}

int main(void)
{
    setenv("WEFT_DEVICE", "cpu:native", 1);
    setenv("WEFT_BLAS", "none", 1);
    const struct CMUnitTest tests[] = {
        API_TEST(contiguous_work_copies_nothing),
        API_TEST(a_long_chain_reuses_its_scratch_memory),
        API_TEST(short_rows_run_side_by_side),
        API_TEST(bits_do_not_depend_on_the_block),
        API_TEST(bits_do_not_depend_on_the_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
