/* Access modes and shared memory: what a run reads, writes, copies and refuses. */
#include "support.h"

#include <sys/mman.h>

TEST(explain_gives_each_buffer_its_access)
{
    weft_tensor *x = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(1000), NULL));
    weft_tensor *y = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(1000), NULL));
    weft_argument arguments[] = {WEFT_IN("x", x), WEFT_REAL("a", 2), WEFT_OUT("y", y)};
    const char *json = explain("y = a * x + 1", arguments, 3, WEFT_EXPLAIN_JSON);
    assert_contains(json, "\"kernels\": 1, \"copies\": 0, \"temporary_bytes\": 0");
    assert_contains(json, "\"flops\": 2000, \"bytes\": 8000");
    assert_contains(json, "{\"name\": \"x\", \"access\": \"read\", \"kind\": \"input\"");
    assert_contains(json, "{\"name\": \"y\", \"access\": \"write\", \"kind\": \"output\"");
    assert_null(strstr(json, "\"source\""));

    const char *text =
        explain("y = a * x + 1", arguments, 3, WEFT_EXPLAIN_SOURCE | WEFT_EXPLAIN_IR);
    assert_contains(text, "1 kernel, no temporaries");
    assert_contains(text, "write       y  float32 (1000,), output");
    assert_contains(text, runs_only_tapes() ? "tape of 1 tasks" : "kernel(");

    json = explain("y = flip(materialize(a * x))", arguments, 3, WEFT_EXPLAIN_JSON);
    assert_contains(json, "\"kernels\": 2, \"copies\": 0, \"temporary_bytes\": 4000");
    assert_int_equal(occurrences(json, "\"kind\": \"temporary\""), 2);
}

TEST(an_input_may_be_read_only_memory)
{
    enum { BYTES = 1 << 16, COUNT = BYTES / sizeof(float) };
    float *x = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(x != MAP_FAILED);
    x[COUNT - 1] = 4;
    assert_int_equal(mprotect(x, BYTES, PROT_READ), 0);
    float total;
    assert_ok(weft_eval(context, "x += 1; sum(x)",
                        WEFT_ARGS(WEFT_IN("x", floats(x, SHAPE(COUNT), NULL)),
                                  WEFT_OUT(NULL, floats(&total, 0, NULL, NULL)))));
    assert_true(total == COUNT + 4);
    munmap(x, BYTES);
}

TEST(an_exact_overlap_needs_no_temporary)
{
    weft_tensor *x = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(1000), NULL));
    const char *json =
        explain("x = x * x", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("x", x)), WEFT_EXPLAIN_JSON);
    assert_contains(json, "\"kernels\": 1, \"copies\": 0, \"temporary_bytes\": 0");
}

TEST(inputs_are_read_as_they_were_before_the_run)
{
    static const int64_t lengths[] = {5, 100000};
    for (int which = 0; which < LENGTH(lengths); which++) {
        int64_t n = lengths[which];
        float *x = new_floats(n);
        weft_tensor *whole = floats(x, SHAPE(n), NULL);
        for (int64_t k = 0; k < n; k++)
            x[k] = (float)(k + 1);
        assert_ok(weft_eval(
            context, "x[1:] + x[:-1]",
            WEFT_ARGS(WEFT_IN("x", whole), WEFT_OUT(NULL, floats(x + 1, SHAPE(n - 1), NULL)))));
        assert_ok(weft_eval(context, "x = x[::-1]",
                            WEFT_ARGS(WEFT_IN("x", whole), WEFT_OUT("x", whole))));
        for (int64_t k = 0; k < n; k++)
            assert_true(x[n - 1 - k] == (float)(2 * k + 1));
    }
}

TEST(two_buffers_can_swap)
{
    float a[] = {1, 2, 3}, b[] = {4, 5, 6};
    weft_tensor *ta = VECTOR(a), *tb = VECTOR(b);
    assert_ok(weft_eval(
        context, "a, b = b, a",
        WEFT_ARGS(WEFT_IN("a", ta), WEFT_IN("b", tb), WEFT_OUT("a", ta), WEFT_OUT("b", tb))));
    assert_floats(a, 4, 5, 6);
    assert_floats(b, 1, 2, 3);
}

/* Twice through more layouts than a plan remembers, apart, shifted and in place. */
TEST(one_plan_follows_strides_and_overlaps)
{
    enum { COUNT = 6, SIZE = 160, VARIANTS = 96 };
    static const int steps[] = {1, -1, 2};
    float *memory = new_floats(SIZE), expected[SIZE];
    weft_plan *plan =
        make_plan("x + 100", WEFT_ARGS(WEFT_IN("x", floats(NULL, SHAPE(COUNT), NULL))));
    for (int run = 0; run < 2 * VARIANTS; run++) {
        int v = run % VARIANTS, step = steps[v % 3], from = 20 + v / 3 % 4;
        int to = (v / 12 < 4 ? 20 : 100) + v / 12 % 4;
        for (int k = 0; k < SIZE; k++)
            memory[k] = expected[k] = (float)k;
        for (int k = 0; k < COUNT; k++)
            expected[to + k] = (float)(from + k * step + 100);
        assert_ok(weft_plan_run(
            plan, WEFT_ARGS(WEFT_IN("x", floats(memory + from, SHAPE(COUNT), LIST(step))),
                            WEFT_OUT(NULL, floats(memory + to, SHAPE(COUNT), NULL)))));
        assert_memory_equal(memory, expected, sizeof expected);
    }
    weft_plan_release(plan);
}

static weft_status write_two(weft_tensor *a, weft_tensor *b)
{
    return weft_eval(context, "a = arange(3.0); b = a + 5",
                     WEFT_ARGS(WEFT_OUT("a", a), WEFT_OUT("b", b)));
}

TEST(outputs_may_interleave_but_not_overlap)
{
    float m[] = {9, 9, 9, 9, 9, 9, 9, 9, 9};
    weft_tensor *first_column = floats(m, SHAPE(3), LIST(3));
    assert_refused(write_two(first_column, first_column), "outputs 'a' and 'b' overlap");
    assert_refused(write_two(first_column, floats(m + 4, SHAPE(3), NULL)), "overlap");
    assert_refused(write_two(first_column, floats(m + 1, SHAPE(3), LIST(0))),
                   "'b' overlaps itself");
    assert_floats(m, 9, 9, 9, 9, 9, 9, 9, 9, 9);
    assert_ok(write_two(first_column, floats(m + 8, SHAPE(3), LIST(-3))));
    assert_floats(m, 0, 9, 7, 1, 9, 6, 2, 9, 5);
}

TEST(host_memory_may_have_any_alignment)
{
    enum { COUNT = 100 };
    char *bytes = (char *)new_floats(2 * COUNT + 2);
    char *x = bytes + 1, *y = bytes + COUNT * sizeof(float) + 3;
    for (int k = 0; k < COUNT; k++)
        memcpy(x + k * sizeof(float), &(float){(float)k}, sizeof(float));
    assert_ok(weft_eval(
        context, "x * 2",
        WEFT_ARGS(WEFT_IN("x", keep(weft_wrap(context, x, WEFT_F32, SHAPE(COUNT), NULL))),
                  WEFT_OUT(NULL, keep(weft_wrap(context, y, WEFT_F32, SHAPE(COUNT), NULL))))));
    for (int k = 0; k < COUNT; k++)
        assert_floats(y + k * sizeof(float), (float)(2 * k));
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(explain_gives_each_buffer_its_access),
                                       API_TEST(an_input_may_be_read_only_memory),
                                       API_TEST(an_exact_overlap_needs_no_temporary),
                                       API_TEST(inputs_are_read_as_they_were_before_the_run),
                                       API_TEST(two_buffers_can_swap),
                                       API_TEST(one_plan_follows_strides_and_overlaps),
                                       API_TEST(outputs_may_interleave_but_not_overlap),
                                       API_TEST(host_memory_may_have_any_alignment)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
