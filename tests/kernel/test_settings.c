/* Interfaces, and the effect that each option, assumption and source line has on generated code. */
#include "kernel/support.h"

static void an_interface_answers_questions(void **state)
{
    (void)state;
    const weft_interface *interface = weft_kernel_interface(use(start_axpy(context)));
    assert_string_equal(weft_interface_name(interface), "axpy");
    assert_int_equal(weft_interface_count(interface), 4);
    const weft_declaration *y = weft_interface_at(interface, 3);
    assert_ptr_equal(y, weft_interface_find(interface, "y", true));
    assert_true(y->is_buffer && y->type == WEFT_F32 && y->access == WEFT_READ_WRITE);
    assert_string_equal(y->shape, "n");
    assert_int_equal(weft_interface_position(interface, "a", true), 1);
    assert_null(weft_interface_find(interface, "z", false));
    assert_int_equal(weft_interface_position(interface, NULL, false), -1);
    assert_int_equal(weft_error_status(context), WEFT_OK);
    assert_none(weft_interface_find(interface, "xx", true), "there is no argument named 'xx'");
    assert_none(weft_interface_at(interface, 4), "no argument at position 4");
    use(build_axpy(weft_kernel_new(context, interface)));
    assert_contains(ir(),
                    "axpy(n: int64, a: float32, x: float32[n] read, y: float32[n] read-write)");
}

static void a_generated_kernels_interface_can_be_reused(void **state)
{
    (void)state;
    float x[] = {1, 2, 3}, y[3] = {0};
    weft_tensor *input = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(3), NULL));
    weft_tensor *output = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(3), NULL));
    weft_argument arguments[] = {WEFT_IN("x", input), WEFT_REAL("a", 2), WEFT_OUT("y", output)};
    weft_plan *plan = make_plan("y = a * x", arguments, 3);
    weft_interface *interface = weft_plan_interface(plan, arguments, 3, 0);
    assert_none(weft_plan_interface(plan, arguments, 3, 1),
                "the plan has 1 kernel, and no kernel 1");
    weft_plan_release(plan);
    use(weft_kernel_new(context, interface));
    weft_interface_release(interface);
    weft_kernel_set_group_size(k, 3, 1, 1);
    SET_Y(ITEM, OP(X(ITEM), "+", weft_kernel_cast(k, ARGUMENT("a"), WEFT_F32)));
    assert_contains(ir(), "x: float32[3] read");
    assert_ok(weft_tensor_copy(input, VECTOR(x)) ?: weft_kernel_run(k, arguments, 3) ?: weft_tensor_copy(VECTOR(y), output));
    assert_floats(y, 3, 4, 5);
}

/* ---- Assumptions */

static void a_multiple_removes_the_mask(void **state)
{
    (void)state;
    use(build_axpy(start_axpy(context)));
    assert_contains(ir(), "if v");
    use(start_axpy(context));
    weft_kernel_assume_multiple(k, "n", 64L * weft_kernel_lanes(k, WEFT_F32));
    build_axpy(k);
    assert_int_equal(occurrences(ir(), "if v"), 0);
    float *x = numbers(2048, 0), *y = numbers(2048, 0);
    assert_ok(
        weft_kernel_run(k, WEFT_ARGS(WEFT_INT("a", -1), WEFT_IN("x", floats(x, SHAPE(2048), NULL)),
                                     WEFT_OUT("y", floats(y, SHAPE(2048), NULL)))));
    for (int i = 0; i < 2048; i++)
        assert_true(y[i] == 0);
}

/* Vectors under a mask, and then vectors followed by a loop over the tail. */
static void build_loops(void)
{
    symbol n = ARGUMENT("n"), whole = OP(OP(n, "//", INT(4)), "*", INT(4));
    symbol i = weft_kernel_ramp(k, weft_kernel_for(k, INT(0), n, INT(4)), 4);
    weft_kernel_store_masked(k, ARGUMENT("y"), i, INT(1), OP(i, "<", n));
    weft_kernel_end(k);
    i = weft_kernel_ramp(k, weft_kernel_for(k, INT(0), whole, INT(4)), 4);
    SET_Y(i, X(i));
    weft_kernel_end(k);
    i = weft_kernel_for(k, whole, n, INT(1));
    SET_Y(i, X(i));
    weft_kernel_end(k);
}

static void a_multiple_removes_the_tail(void **state)
{
    (void)state;
    start(WEFT_F32, WEFT_F32);
    build_loops();
    int loops = occurrences(ir(), "for i");
    assert_contains(ir(), "if v");
    start(WEFT_F32, WEFT_F32);
    weft_kernel_assume_multiple(k, "n", 16);
    build_loops();
    assert_int_equal(occurrences(ir(), "for i"), loops - 1);
    assert_int_equal(occurrences(ir(), "if v"), 0);
}

static void a_range_removes_a_condition(void **state)
{
    (void)state;
    for (int assumes = 0; assumes < 2; assumes++) {
        start(WEFT_F32, WEFT_F32);
        weft_kernel_set_group_size(k, 8, 1, 1);
        if (assumes)
            weft_kernel_assume_range(k, "n", 8, 100);
        weft_kernel_store_masked(k, ARGUMENT("y"), ITEM, INT(1), OP(ITEM, "<", ARGUMENT("n")));
        assert_int_equal(occurrences(ir(), "if v"), !assumes);
    }
}

static void an_alignment_reaches_the_code(void **state)
{
    (void)state;
    for (int assumes = 0; assumes < 4; assumes++) {
        if (assumes % 2 == 0) {
            weft_context_release(context);
            context = assumes ? weft_open_target("opencl") : weft_open("cpu:jit");
        }
        start(WEFT_F32, WEFT_F32);
        if (assumes % 2)
            weft_kernel_assume_aligned(k, "x", 16);
        SET_Y(INT(0), weft_kernel_reduce(
                          k, "add", X(weft_kernel_ramp(k, OP(ARGUMENT("n"), "*", INT(4)), 4))));
        assert_int_equal(occurrences(source(), assumes < 2 ? "assume_aligned" : "const f32x4 *"),
                         assumes % 2);
    }
}

/* ---- Options */

static void the_vector_size_sets_the_lanes_and_splits_wider_moves(void **state)
{
    (void)state;
    if (weft_kernel_lanes(use(start_axpy(context)), WEFT_F32) < 4)
        skip_because("the device has no vectors");
    assert_ok(weft_kernel_set_option(k, WEFT_OPTION_VECTOR_BYTES, 8));
    assert_int_equal(weft_kernel_lanes(k, WEFT_F32), 2);
    build_axpy(k);
    assert_contains(ir(), "f32x2 = fma");
    start(WEFT_F32, WEFT_F32);
    weft_kernel_set_option(k, WEFT_OPTION_VECTOR_BYTES, 8);
    weft_kernel_assume_aligned(k, "x", 16);
    SET_Y(weft_kernel_ramp(k, INT(0), 4), X(weft_kernel_ramp(k, INT(0), 4)));
    assert_int_equal(occurrences(ir(), "f32x2 = x["), 2);
}

static void the_sub_group_size_sets_the_steps_of_a_reduction(void **state)
{
    (void)state;
    switch_target("sm_90");
    for (int steps = 3; steps <= 5; steps++) {
        start(WEFT_F32, WEFT_F32);
        weft_kernel_set_group_size(k, 64, 1, 1);
        assert_int_equal(weft_kernel_option(k, WEFT_OPTION_SUBGROUP_SIZE), 32);
        weft_kernel_set_option(k, WEFT_OPTION_SUBGROUP_SIZE, 1 << steps);
        SET_Y(ITEM, weft_kernel_subgroup_reduce(k, "add", X(ITEM)));
        assert_int_equal(occurrences(source(), "__shfl_sync"), steps);
    }
}

static long registers_with(weft_option option, int value)
{
    start(WEFT_F32, WEFT_F32);
    weft_kernel_set_option(k, option, value);
    symbol sums = weft_kernel_variable(k, "sums", WEFT_F32, 64, INT(0));
    symbol i = weft_kernel_ramp(k, weft_kernel_for(k, INT(0), ARGUMENT("n"), INT(64)), 64);
    weft_kernel_assign(k, sums, OP(sums, "+", X(i)));
    weft_kernel_end(k);
    SET_Y(weft_kernel_ramp(k, INT(0), 64), sums);
    return number_after(ir(), "compiled with ");
}

static void the_register_budget_and_count_bind_the_compiler(void **state)
{
    (void)state;
    switch_target("sm_90");
    assert_true(registers_with(WEFT_OPTION_REGISTER_BUDGET, 0) > 64);
    assert_true(registers_with(WEFT_OPTION_REGISTER_BUDGET, 40) <= 40);
    assert_true(registers_with(WEFT_OPTION_REGISTER_COUNT, 48) <= 48);
}

/* Each of two blocks in a loop reverses `y` through an array of its own, and adds to it. */
static void less_local_memory_makes_arrays_share_room(void **state)
{
    (void)state;
    for (int shares = 0; shares < 2; shares++) {
        start(WEFT_I32, WEFT_I32);
        weft_kernel_set_group_size(k, 16, 1, 1);
        weft_kernel_set_option(k, WEFT_OPTION_LOCAL_BYTES, shares ? 64 : 128);
        weft_kernel_for(k, INT(0), ARGUMENT("n"), INT(1));
        for (int phase = 0; phase < 2; phase++) {
            weft_kernel_if(k, OP(X(INT(0)), "==", INT(0)));
            symbol array = weft_kernel_local(k, phase ? "second" : "first", WEFT_I32, 16);
            weft_kernel_store(k, array, ITEM, Y(ITEM));
            weft_kernel_barrier(k);
            SET_Y(ITEM, OP(weft_kernel_load(k, array, OP(INT(15), "-", ITEM)), "+", INT(100)));
            weft_kernel_end(k);
        }
        weft_kernel_end(k);
        assert_int_equal(occurrences(source(), "second_") > 0, !shares);
        int32_t x[1] = {0}, y[16];
        for (int i = 0; i < 16; i++)
            y[i] = i;
        RUN(3, x, WEFT_I32, y, WEFT_I32);
        for (int i = 0; i < 16; i++)
            assert_int_equal(y[i], 600 + i);
    }
}

static void matrix_units_can_be_left_out(void **state)
{
    (void)state;
    switch_target("sm_90");
    for (int units = 0; units < 2; units++) {
        start(WEFT_BF16, WEFT_F32);
        weft_kernel_set_option(
            k, units ? WEFT_OPTION_REQUIRES_MATRIX_UNITS : WEFT_OPTION_MATRIX_UNITS, units);
        build_product(WEFT_BF16, 32, 16, 16, 32);
        assert_int_equal(occurrences(source(), "mma.sync") > 0, units);
        assert_int_equal(occurrences(source(), "fma_f32") > 0, !units);
    }
}

static void settings_read_back_and_print_as_one_line(void **state)
{
    (void)state;
    switch_target("sm_90");
    use(start_axpy(context));
    weft_kernel_set_option(k, WEFT_OPTION_LOCAL_BYTES, 1024);
    weft_kernel_set_option(k, WEFT_OPTION_REGISTER_BUDGET, 64);
    weft_kernel_assume_multiple(k, "n", 4);
    weft_kernel_assume_multiple(k, "n", 6);
    weft_kernel_assume_range(k, "n", 1, 4096);
    weft_kernel_assume_aligned(k, "x", 16);
    build_axpy(k);
    assert_int_equal(weft_kernel_option(k, WEFT_OPTION_REGISTER_BUDGET), 64);
    assert_int_equal(weft_kernel_option(k, (weft_option)99), -1);
    assert_memory_equal(weft_kernel_assumption(k, "n"), LIST(12, 1, 4096), sizeof(weft_assumption));
    assert_null(weft_kernel_assumption(k, "m"));
    assert_string_equal(
        weft_kernel_settings(k),
        "target=sm_90 group_size=64x1x1 vector_bytes=16 register_bytes=4 register_count=255 "
        "local_bytes=1024 matrix_units=1 subgroup_size=32 register_budget=64 "
        "requires_matrix_units=0; n % 12 == 0; 1 <= n <= 4096; x aligned to 16");
}

/* ---- Source lines */

static void check_lines(void)
{
    start(WEFT_F32, WEFT_F32);
    int line = __LINE__ + 1;
    symbol root = weft_kernel_unary(k, "sqrt", X(INT(0)));
    symbol y = ARGUMENT("y"), zero = INT(0);
    (weft_kernel_store)(weft_kernel_at(k, "a \"b\"\\\n?\?/ %s \xc3\xa9.c", 77), y, zero, root);
    char expected[512];
    snprintf(expected, sizeof expected, "#line %d \"", line);
    const char *at = strstr(source(), " = sqrt_f32x1(");
    while (at && *--at != '#')
        continue;
    assert_memory_equal(at, expected, strlen(expected));
    assert_contains(at, "test_settings.c\"\n");
    assert_contains(at, "#line 77 \"a _b___\\?\\?/ %s \xc3\xa9.c\"\n");
}

static void code_carries_the_line_of_each_call(void **state)
{
    (void)state;
    weft_context_release(context);
    context = weft_open("cpu:jit");
    check_lines();
    switch_target("sm_90");
    check_lines();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        KERNEL_TEST(an_interface_answers_questions),
        KERNEL_TEST(a_generated_kernels_interface_can_be_reused),
        KERNEL_TEST(a_multiple_removes_the_mask),
        KERNEL_TEST(a_multiple_removes_the_tail),
        KERNEL_TEST(a_range_removes_a_condition),
        KERNEL_TEST(an_alignment_reaches_the_code),
        KERNEL_TEST(the_vector_size_sets_the_lanes_and_splits_wider_moves),
        KERNEL_TEST(the_sub_group_size_sets_the_steps_of_a_reduction),
        KERNEL_TEST(the_register_budget_and_count_bind_the_compiler),
        KERNEL_TEST(less_local_memory_makes_arrays_share_room),
        KERNEL_TEST(matrix_units_can_be_left_out),
        KERNEL_TEST(settings_read_back_and_print_as_one_line),
        KERNEL_TEST(code_carries_the_line_of_each_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
