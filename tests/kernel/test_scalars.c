/* Scalar arguments and literals, and integers at the ends of their ranges. */
#include "kernel/support.h"

#define REAL(value) weft_kernel_real(k, value)

/* A kernel of `n`, which has this type, and of four int64 in `y`. */
static void start_with(weft_type type)
{
    weft_interface *interface = weft_interface_new(context, "probe");
    weft_interface_add_scalar(interface, "n", type);
    weft_interface_add_buffer(interface, "y", WEFT_I64, WEFT_READ_WRITE, "4");
    use(weft_kernel_new(context, interface));
    weft_interface_release(interface);
}

static weft_status launch(int64_t n, int64_t y[4])
{
    weft_tensor *tensor = keep(weft_wrap(context, y, WEFT_I64, SHAPE(4), NULL));
    return weft_kernel_run(k, WEFT_ARGS(WEFT_INT("n", n), WEFT_OUT("y", tensor)));
}

static void check_launch(int64_t n, const int64_t *expected)
{
    int64_t y[4] = {0};
    assert_ok(launch(n, y));
    assert_memory_equal(y, expected, sizeof y);
}

TEST(a_loop_counts_its_turns_between_any_bounds)
{
    start_with(WEFT_I64);
    weft_kernel_for(k, Y(INT(0)), Y(INT(1)), Y(INT(2)));
    SET_Y(INT(3), OP(Y(INT(3)), "+", INT(1)));
    weft_kernel_end(k);
    if (!can_run())
        return;
    const int64_t most = INT64_MAX, least = INT64_MIN;
    const int64_t ranges[][4] = {{most, -most, 1, 0},     {-most, most, INT64_C(1) << 62, 4},
                                 {most, least, least, 2}, {least, most, -1, 0},
                                 {2, 10, most, 1},        {0, 5, 0, 0}};
    for (int r = 0; r < LENGTH(ranges); r++) {
        int64_t y[] = {ranges[r][0], ranges[r][1], ranges[r][2], 0};
        assert_ok(launch(0, y));
        assert_int_equal(y[3], ranges[r][3]);
    }
}

TEST(groups_are_counted_in_the_type_of_the_count)
{
    start_with(WEFT_U64);
    symbol n = ARGUMENT("n"), top = weft_kernel_unary(k, "abs", OP(n, ">>", INT(63)));
    weft_kernel_groups(k, WEFT_SYMBOLS(OP(OP(n, "min", INT(2)), "+", top), OP(n, "^", INT(-2))));
    SET_Y(weft_kernel_group_index(k, 0), INT(1));
    if (!can_run())
        return;
    check_launch(-1, LIST(1, 1, 1, 0));
    assert_refused(launch(1, (int64_t[4]){0}), "2^31 groups or more");
}

TEST(a_scalar_that_is_no_size_may_be_large)
{
    for (int is_signed = 0; is_signed < 2; is_signed++) {
        start_with(is_signed ? WEFT_I64 : WEFT_U64);
        symbol n = ARGUMENT("n"), narrow = weft_kernel_cast(k, Y(INT(0)), WEFT_U32);
        symbol word = weft_kernel_cast(k, narrow, weft_symbol_type(n));
        SET_Y(OP(n, "&", INT(3)), weft_kernel_ceil_divide(k, n, 8));
        SET_Y(OP(n, "%", INT(2)), weft_kernel_cast(k, OP(word, "<", n), WEFT_I64));
        SET_Y(INT(2), weft_kernel_cast(k, OP(OP(word, "+", INT(7)), "min", n), WEFT_I64));
        if (can_run())
            check_launch(is_signed ? INT64_MAX : -1, LIST(0, 1, 7, INT64_C(1) << (61 - is_signed)));
    }
}

TEST(a_loops_bound_changes_between_the_runs_of_a_plan)
{
    start_with(WEFT_U64);
    weft_kernel_for(k, INT(0), ARGUMENT("n"), INT(1));
    SET_Y(INT(0), OP(Y(INT(0)), "+", INT(1)));
    weft_kernel_end(k);
    assert_ok(weft_kernel_register(k, NULL));
    if (!can_run())
        return;
    int64_t y[4] = {0};
    assert_refused(launch(-1, y), "breaks the assumption");
    weft_argument arguments[] = {WEFT_INT("n", 3), WEFT_OUT(NULL, TENSOR(y, WEFT_I64))};
    weft_plan *plan = make_plan("probe(n, zeros(4, dtype=int64))", arguments, 2);
    arguments[0] = WEFT_INT("n", 4);
    assert_ok(weft_plan_run(plan, arguments, 2));
    assert_int_equal(y[0], 4);
    arguments[0] = WEFT_INT("n", INT64_MAX);
    assert_refused(weft_plan_run(plan, arguments, 2), "'n'");
    weft_plan_release(plan);
}

static symbol choose(symbol a, symbol b)
{
    return weft_kernel_call(k, "select", WEFT_SYMBOLS(OP(ARGUMENT("n"), ">", INT(0)), a, b));
}

TEST(what_is_made_of_literals_takes_the_type_that_it_meets)
{
    start(WEFT_U8, WEFT_U8);
    SET_Y(INT(0), choose(INT(256), INT(0)));
    assert_refused(weft_kernel_finish(k), "type mismatch");

    start(WEFT_U8, WEFT_F32);
    symbol byte = OP(OP(X(INT(0)), "+", choose(INT(2), INT(0))), "*", OP(INT(2), "*", INT(3)));
    SET_Y(INT(0), weft_kernel_cast(k, byte, WEFT_F32));
    SET_Y(INT(1), weft_kernel_unary(k, "neg", choose(REAL(1.5), INT(0))));
    SET_Y(weft_kernel_ramp(k, INT(2), 2), OP(weft_kernel_broadcast(k, REAL(0.5), 2), "*",
                                             weft_kernel_pack(k, WEFT_SYMBOLS(INT(1), INT(4)))));
    if (!can_run())
        return;
    uint8_t x[] = {255};
    float y[4] = {0};
    RUN(1, x, WEFT_U8, y, WEFT_F32);
    assert_floats(y, 6, -1.5f, 0.5f, 2);
}

TEST(a_kernel_may_have_no_arguments)
{
    weft_interface *interface = weft_interface_new(context, "idle");
    use(weft_kernel_new(context, interface));
    weft_interface_release(interface);
    if (can_run())
        assert_ok(weft_kernel_run(k, NULL, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        KERNEL_TEST(a_loop_counts_its_turns_between_any_bounds),
        KERNEL_TEST(groups_are_counted_in_the_type_of_the_count),
        KERNEL_TEST(a_scalar_that_is_no_size_may_be_large),
        KERNEL_TEST(a_loops_bound_changes_between_the_runs_of_a_plan),
        KERNEL_TEST(what_is_made_of_literals_takes_the_type_that_it_meets),
        KERNEL_TEST(a_kernel_may_have_no_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
