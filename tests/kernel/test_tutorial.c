/* The manual's kernels, launched directly and called in programs. */
#include "kernel/support.h"

#include <pthread.h>

static void axpy_handles_every_tail(void **state)
{
    (void)state;
    use(build_axpy(start_axpy(context)));
    if (!can_run())
        return;
    static const int64_t sizes[] = {0, 1, 3, 8, 255, 1024, 70001};
    for (int s = 0; s < LENGTH(sizes); s++) {
        int64_t n = sizes[s];
        float *x = numbers(n, 1), *y = numbers(n, 2), *before = numbers(n, 2);
        assert_ok(weft_kernel_run(k, WEFT_ARGS(WEFT_OUT("y", floats(y, SHAPE(n), NULL)),
                                               WEFT_REAL("a", 0.5),
                                               WEFT_IN("x", floats(x, SHAPE(n), NULL)))));
        for (int64_t i = 0; i <= n; i++)
            assert_true(y[i] == (i < n ? 0.5f * x[i] + before[i] : before[i]));
    }
}

static const int64_t matrices[][2] = {{1, 1}, {32, 64}, {33, 31}, {5, 1000}, {130, 67}, {3, 0}};

static void the_transpose_handles_every_edge(void **state)
{
    (void)state;
    use(build_transpose(start_on_matrix(context, "turn", "columns, rows")));
    if (!can_run())
        return;
    for (int s = 0; s < LENGTH(matrices); s++) {
        int64_t rows = matrices[s][0], columns = matrices[s][1];
        float *x = numbers(rows * columns, 3), *y = numbers(rows * columns, 4),
              last = y[rows * columns];
        assert_ok(
            weft_kernel_run(k, WEFT_ARGS(WEFT_IN("x", floats(x, SHAPE(rows, columns), NULL)),
                                         WEFT_OUT("y", floats(y, SHAPE(columns, rows), NULL)))));
        for (int64_t i = 0; i < rows * columns; i++)
            assert_true(y[i % columns * rows + i / columns] == x[i]);
        assert_true(y[rows * columns] == last);
    }
}

static void the_reduction_sums_each_row(void **state)
{
    (void)state;
    use(build_row_sums(start_on_matrix(context, "row_sums", "rows")));
    if (!can_run())
        return;
    for (int s = 0; s < LENGTH(matrices); s++) {
        int64_t rows = matrices[s][0], columns = matrices[s][1];
        float *x = numbers(rows * columns, 5);
        weft_tensor *y = NULL;
        assert_ok(weft_kernel_run(
            k, WEFT_ARGS(WEFT_IN("x", floats(x, SHAPE(rows, columns), NULL)), WEFT_NEW("y", &y))));
        const float *sums = weft_tensor_data(keep(y));
        for (int64_t row = 0; row < rows; row++) {
            float sum = 0;
            for (int64_t column = 0; column < columns; column++)
                sum += x[row * columns + column];
            assert_true(sums[row] == sum);
        }
    }
}

static const char *write_seven(void *data, const weft_extension *node)
{
    return node->count == 1 && weft_symbol_type(node->operands[0]) == WEFT_U32 ? data : NULL;
}

static void check_widths(const uint32_t *expected)
{
    uint32_t x[] = {0, 1, 255, 256, UINT32_MAX};
    if (!can_run())
        return;
    assert_ok(weft_kernel_run(k, WEFT_ARGS(WEFT_OUT("x", TENSOR(x, WEFT_U32)))));
    assert_memory_equal(x, expected, sizeof x);
}

static void an_extension_takes_the_kernels_handler_and_then_the_contexts(void **state)
{
    (void)state;
    static const uint32_t widths[] = {0, 1, 8, 9, 32}, sevens[] = {7, 7, 7, 7, 7};
    use(build_widths(start_widths(context)));
    weft_kernel_set_handler(k, "bit_width", write_width, NULL);
    check_widths(widths);
    assert_contains(ir(), "extension bit_width");

    assert_ok(weft_context_set_handler(context, "bit_width", write_width, NULL));
    use(build_widths(start_widths(context)));
    check_widths(widths);
    use(build_widths(start_widths(context)));
    weft_kernel_set_handler(k, "bit_width", write_seven, "result = 7; // to the end of the line");
    check_widths(sevens);
    use(build_widths(start_widths(context)));
    weft_kernel_set_handler(k, "bit_width", write_seven, NULL);
    check_widths(widths);
}

static void register_tutorial(void)
{
    assert_ok(weft_kernel_register(use(build_axpy(start_axpy(context))), NULL));
    assert_ok(weft_kernel_register(
        use(build_transpose(start_on_matrix(context, "turn", "columns, rows"))), NULL));
    assert_ok(weft_kernel_register(use(build_row_sums(start_on_matrix(context, "sums", "rows"))),
                                   "row_sums"));
}

static void registered_kernels_are_ops(void **state)
{
    (void)state;
    register_tutorial();
    bool runs = can_run();
    use(NULL);
    float *x = numbers(40L * 7, 6), got[7], expected[7];
    const char *program = "y = axpy(a, row_sums(turn(abs(x))), x[3, ::-1]) + axpy(2, x[1], x[2])";
    weft_argument arguments[] = {WEFT_IN("x", floats(x, SHAPE(40, 7), NULL)), WEFT_REAL("a", 0),
                                 WEFT_OUT("y", VECTOR(got))};
    assert_contains(explain(program, arguments, 3, WEFT_EXPLAIN_IR), "shared tile");
    weft_plan *plan = make_plan(program, arguments, 3);
    for (int a = 1; runs && a < 3; a++) {
        arguments[1] = WEFT_REAL("a", a);
        assert_ok(weft_plan_run(plan, arguments, 3));
        assert_ok(
            weft_eval(context, "y = a * sum(abs(x), axis=0) + x[3, ::-1] + 2 * x[1] + x[2]",
                      WEFT_ARGS(arguments[0], arguments[1], WEFT_OUT("y", VECTOR(expected)))));
        assert_memory_equal(got, expected, sizeof got);
    }
    weft_plan_release(plan);
    if (!runs)
        return;
    float square[] = {1, 2, 3, 4};
    weft_tensor *both = floats(square, SHAPE(2, 2), NULL);
    assert_ok(
        weft_eval(context, "x = turn(x)", WEFT_ARGS(WEFT_IN("x", both), WEFT_OUT("x", both))));
    assert_floats(square, 1, 3, 2, 4);
    float line[] = {1, 2, 3};
    assert_ok(weft_eval(context, "x = axpy(2, x[::-1], axpy(1, x, x))",
                        WEFT_ARGS(WEFT_IN("x", VECTOR(line)), WEFT_OUT("x", VECTOR(line)))));
    assert_floats(line, 8, 8, 8);
    assert_ok(weft_eval(
        context,
        "y = row_sums(x[:, :0]) + axpy(max(x), x[0], x[1]) + sum(axpy(1, x[0, :0], x[1, :0]))",
        WEFT_ARGS(WEFT_IN("x", both), WEFT_OUT("y", floats(got, SHAPE(2), NULL)))));
    assert_floats(got, 6, 16);
}

static void an_op_may_have_no_operand_several_results_or_no_groups(void **state)
{
    (void)state;
    for (int turn = 0; turn < 2; turn++) {
        weft_interface *interface = weft_interface_new(context, turn ? "bump" : "count");
        weft_interface_add_scalar(interface, "n", WEFT_I32);
        weft_interface_add_scalar(interface, "base", WEFT_I16);
        weft_interface_add_buffer(interface, "y", WEFT_I64, turn ? WEFT_READ_WRITE : WEFT_WRITE,
                                  turn ? NULL : "n");
        weft_interface_add_buffer(interface, "odd", WEFT_BOOL, WEFT_WRITE, "n");
        use(weft_kernel_new(context, interface));
        weft_interface_release(interface);
        weft_kernel_groups(k, WEFT_SYMBOLS(ARGUMENT("n")));
        symbol i = weft_kernel_group_index(k, 0);
        SET_Y(i, OP(turn ? Y(i) : i, "+", ARGUMENT("base")));
        weft_kernel_store(k, ARGUMENT("odd"), i,
                          weft_kernel_cast(k, OP(i, "&", INT(1)), WEFT_BOOL));
        assert_ok(weft_kernel_register(k, NULL));
    }
    if (!can_run())
        return;
    int64_t y[3];
    assert_ok(weft_eval(
        context,
        "a, odd = count(3, 10)\ny = bump(2, base, bump(0, 1, a)[0])[0] * where(odd, -1, 1)",
        WEFT_ARGS(WEFT_INT("base", 100), WEFT_OUT("y", TENSOR(y, WEFT_I64)))));
    assert_memory_equal(y, LIST(110, -111, 12), sizeof y);
}

static void a_plan_keeps_to_an_alignment_by_itself(void **state)
{
    (void)state;
    use(start_axpy(context));
    weft_kernel_assume_aligned(k, "x", 256);
    weft_kernel_assume_aligned(k, "y", 256);
    assert_ok(weft_kernel_register(build_axpy(k), NULL));
    if (!can_run())
        return;
    float *x = numbers(100, 1), *y = numbers(100, 2);
    for (int negates = 0; negates < 2; negates++) {
        assert_ok(weft_eval(context, negates ? "y = -axpy(2, x, x)" : "y = axpy(2, x, x)",
                            WEFT_ARGS(WEFT_IN("x", floats(x + 1, SHAPE(99), NULL)),
                                      WEFT_OUT("y", floats(y + 1, SHAPE(99), NULL)))));
        for (int i = 1; i < 100; i++)
            assert_true(y[i] == (negates ? -3 : 3) * x[i]);
    }
}

static void wrong_calls_in_programs_are_refused(void **state)
{
    (void)state;
    register_tutorial();
    assert_refused(weft_kernel_register(k, "axpy"), "'axpy' is already registered");
    assert_refused(weft_kernel_register(k, "a b"), "\"a b\" cannot name");
    float x[6];
    static const char *const cases[][2] = {
        {"axpy(x, x)", "axpy(): it takes (a, x, y), but got 2 arguments"},
        {"axpy(1, x, x[1:])", "'y' has shape (5,), but is declared as [n], and 'n' is 6"},
        {"axpy(x, x, x)", "'a' is a scalar of type float32, but is given"},
        {"axpy(1, x.astype(float64), x)", "'x' is declared as float32, but is given float64"},
        {"turn(x)", "'x' has shape (6,), but is declared as [rows, columns]"}};
    for (int c = 0; c < LENGTH(cases); c++)
        assert_none(weft_plan_new(context, cases[c][0], WEFT_ARGS(WEFT_IN("x", VECTOR(x)))),
                    cases[c][1]);
}

static void a_launch_takes_any_strides_and_overlap(void **state)
{
    (void)state;
    use(build_axpy(start_axpy(context)));
    if (!can_run())
        return;
    float x[] = {1, 2, 3, 4, 5, 6}, y[3];
    assert_ok(weft_kernel_run(k, WEFT_ARGS(WEFT_INT("a", 10),
                                           WEFT_IN("x", floats(x + 4, SHAPE(3), LIST(-2))),
                                           WEFT_OUT("y", floats(x + 1, SHAPE(3), LIST(2))))));
    assert_floats(x, 1, 52, 3, 34, 5, 16);
    assert_ok(
        weft_kernel_run(k, WEFT_ARGS(WEFT_INT("a", 1), WEFT_IN("x", floats(x, SHAPE(5), NULL)),
                                     WEFT_OUT("y", floats(x + 1, SHAPE(5), NULL)))));
    assert_floats(x, 1, 53, 55, 37, 39, 21);
    weft_tensor *head = floats(x, SHAPE(3), NULL);
    assert_ok(weft_kernel_run(k, WEFT_ARGS(WEFT_INT("a", 1), WEFT_IN("x", head), WEFT_IN("y", head),
                                           WEFT_OUT("y", VECTOR(y)))));
    assert_floats(y, 2, 106, 110);
    assert_floats(x, 1, 53, 55);
}

static void a_launch_can_be_enqueued(void **state)
{
    (void)state;
    use(build_axpy(start_axpy(context)));
    if (!can_run())
        return;
    float host[] = {1, 2, 3};
    weft_tensor *x = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(3), NULL));
    weft_tensor *y = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(3), NULL));
    assert_ok(weft_tensor_copy(x, VECTOR(host)) ?: weft_tensor_copy(y, x));
    for (int a = 1; a <= 3; a++)
        assert_ok(weft_kernel_enqueue(
            k, NULL, WEFT_ARGS(WEFT_INT("a", a), WEFT_IN("x", x), WEFT_OUT("y", y))));
    assert_ok(weft_context_wait(context, NULL) ?: weft_tensor_copy(VECTOR(host), y));
    assert_floats(host, 7, 14, 21);
    if (!is_on_cpu())
        assert_refused(
            weft_kernel_enqueue(
                k, NULL, WEFT_ARGS(WEFT_INT("a", 1), WEFT_IN("x", VECTOR(host)), WEFT_OUT("y", y))),
            "'x' is in host memory");
}

static void *add_often(void *y)
{
    float x[] = {1, 2, 3};
    weft_tensor *input = weft_wrap(context, x, WEFT_F32, SHAPE(3), NULL);
    for (int turn = 0; turn < 20; turn++)
        weft_kernel_run(k, WEFT_ARGS(WEFT_INT("a", 1), WEFT_IN("x", input), WEFT_OUT("y", y)));
    weft_tensor_release(input);
    return NULL;
}

static void threads_share_a_finished_kernel(void **state)
{
    (void)state;
    use(build_axpy(start_axpy(context)));
    if (!can_run())
        return;
    float y[4][3] = {{0}};
    pthread_t threads[LENGTH(y)];
    for (int t = 0; t < LENGTH(y); t++)
        assert_int_equal(pthread_create(&threads[t], NULL, add_often, VECTOR(y[t])), 0);
    for (int t = 0; t < LENGTH(y); t++)
        pthread_join(threads[t], NULL);
    for (int t = 0; t < LENGTH(y); t++)
        assert_floats(y[t], 20, 40, 60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        KERNEL_TEST(axpy_handles_every_tail),
        KERNEL_TEST(the_transpose_handles_every_edge),
        KERNEL_TEST(the_reduction_sums_each_row),
        KERNEL_TEST(an_extension_takes_the_kernels_handler_and_then_the_contexts),
        KERNEL_TEST(registered_kernels_are_ops),
        KERNEL_TEST(an_op_may_have_no_operand_several_results_or_no_groups),
        KERNEL_TEST(a_plan_keeps_to_an_alignment_by_itself),
        KERNEL_TEST(wrong_calls_in_programs_are_refused),
        KERNEL_TEST(a_launch_takes_any_strides_and_overlap),
        KERNEL_TEST(a_launch_can_be_enqueued),
        KERNEL_TEST(threads_share_a_finished_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
