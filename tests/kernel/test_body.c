/* What a kernel's body can say: ops, vectors, masks, loops, meetings and tiles. */
#include "kernel/support.h"

#include "base/op.h"

/* The ops whose names in programs are not the table's. */
static const char *call_in_program(weft_op op)
{
    static const char *const calls[WEFT_OP_COUNT] = {
        [WEFT_OP_EQ] = "a == b",
        [WEFT_OP_NE] = "a != b",
        [WEFT_OP_LT] = "a < b",
        [WEFT_OP_LE] = "a <= b",
        [WEFT_OP_NOT] = "~a",
        [WEFT_OP_AND] = "a & b",
        [WEFT_OP_OR] = "a | b",
        [WEFT_OP_XOR] = "a ^ b",
        [WEFT_OP_SHL] = "a << b",
        [WEFT_OP_SHR] = "a >> b",
        [WEFT_OP_NEG] = "-a",
        [WEFT_OP_ADD] = "a + b",
        [WEFT_OP_SUB] = "a - b",
        [WEFT_OP_MUL] = "a * b",
        [WEFT_OP_DIV] = "a / b",
        [WEFT_OP_POW] = "a ** b",
        [WEFT_OP_MIN] = "minimum(a, b)",
        [WEFT_OP_MAX] = "maximum(a, b)",
        [WEFT_OP_ASIN] = "arcsin(a)",
        [WEFT_OP_ACOS] = "arccos(a)",
        [WEFT_OP_ATAN] = "arctan(a)",
        [WEFT_OP_ATAN2] = "arctan2(a, b)",
        [WEFT_OP_ASINH] = "arcsinh(a)",
        [WEFT_OP_ACOSH] = "arccosh(a)",
        [WEFT_OP_ATANH] = "arctanh(a)",
        [WEFT_OP_FMA] = "(a.astype(float64) * b + a).astype(float32)",
        [WEFT_OP_MUL_HIGH] = "(a.astype(uint64) * b) >> 32"};
    return calls[op];
}

/* Every op on one type, as one row of `y` each, against the same op in a program on the CPU. */
static void check_ops(weft_type type, void *x)
{
    enum { LANES = 4 };
    start(type, type);
    symbol a = X(weft_kernel_ramp(k, INT(0), LANES)), b = X(weft_kernel_ramp(k, INT(LANES), LANES));
    char program[8192] = "a, b = x[:4], x[4:]\ny = concatenate([", *end = strchr(program, 0);
    int64_t count = 0;
    for (weft_op op = WEFT_OP_EQ; op < WEFT_OP_COUNT; op++) {
        if (!(weft_types[type].kind & weft_ops[op].kinds))
            continue;
        symbol result =
            weft_kernel_call(k, weft_ops[op].name, (symbol[]){a, b, a}, (size_t)weft_ops[op].arity);
        SET_Y(weft_kernel_ramp(k, INT(count), LANES), weft_kernel_cast(k, result, type));
        count += LANES;
        if (call_in_program(op))
            end += sprintf(end, "(%s).astype(x.dtype), ", call_in_program(op));
        else
            end +=
                sprintf(end, "%s(%s), ", weft_ops[op].name, weft_ops[op].arity == 1 ? "a" : "a, b");
    }
    sprintf(end, "])");
    if (!can_run())
        return;
    uint32_t got[LANES * WEFT_OP_COUNT], expected[LANES * WEFT_OP_COUNT];
    weft_tensor *input = keep(weft_wrap(context, x, type, SHAPE(2L * LANES), NULL));
    assert_ok(weft_kernel_run(
        k, WEFT_ARGS(WEFT_INT("n", 0), WEFT_IN("x", input),
                     WEFT_OUT("y", keep(weft_wrap(context, got, type, SHAPE(count), NULL))))));
    assert_ok(weft_eval(
        context, program,
        WEFT_ARGS(WEFT_IN("x", input),
                  WEFT_OUT("y", keep(weft_wrap(context, expected, type, SHAPE(count), NULL))))));
    for (int i = 0; i < count; i++) {
        bool are_nan =
            type == WEFT_F32 && got[i] << 1 > 0xff000000 && expected[i] << 1 > 0xff000000;
        if (got[i] != expected[i] && !are_nan)
            fail_msg("row %d, lane %d: %#x, not %#x", i / LANES, i % LANES, got[i], expected[i]);
    }
}

static void every_op_has_the_bits_that_it_has_in_a_program(void **state)
{
    (void)state;
    check_ops(WEFT_F32, (float[]){0.3f, -2.5f, 7.25f, 0.75f, 1.5f, 2, -3, 0.75f});
    check_ops(WEFT_U32, (uint32_t[]){7, UINT32_MAX, 1000003, 5, 3, 40, 0, 5});
}

static void scalars_keep_their_whole_range(void **state)
{
    (void)state;
    start(WEFT_I64, WEFT_I64);
    symbol n = ARGUMENT("n"), narrow = weft_kernel_cast(k, n, WEFT_I8);
    symbol results[] = {OP(n, "+", INT(1)),
                        OP(n, "//", INT(INT64_C(1) << 50)),
                        OP(n, "<", INT(INT64_C(1) << 55)),
                        OP(n, "min", INT(INT64_C(1) << 56)),
                        OP(narrow, "-", INT(127)),
                        OP(OP(narrow, "*", narrow), "%", INT(5))};
    for (int i = 0; i < LENGTH(results); i++)
        SET_Y(INT(i), weft_kernel_cast(k, results[i], WEFT_I64));
    if (!can_run())
        return;
    int64_t x[1] = {0}, y[6] = {0};
    RUN(INT64_MAX - 20, x, WEFT_I64, y, WEFT_I64);
    assert_memory_equal(y, LIST(INT64_MAX - 19, 8191, 0, INT64_C(1) << 56, 108, 4), sizeof y);
}

static void halves_and_bools_are_stored_as_users_hold_them(void **state)
{
    (void)state;
    start(WEFT_BOOL, WEFT_BF16);
    symbol i = weft_kernel_ramp(k, INT(0), 4), sum = OP(Y(i), "+", weft_kernel_real(k, 0.5));
    SET_Y(i, weft_kernel_call(k, "select", WEFT_SYMBOLS(X(i), sum, INT(-2))));
    if (!can_run())
        return;
    uint8_t x[] = {1, 0, 2, 255};
    uint16_t y[] = {0x3f80, 0x3f80, 0x4000, 0x4380};
    RUN(0, x, WEFT_BOOL, y, WEFT_BF16);
    assert_memory_equal(y, ((uint16_t[]){0x3fc0, 0xc000, 0x4020, 0x4380}), sizeof y);
}

static void a_load_sees_the_store_before_it(void **state)
{
    (void)state;
    start(WEFT_I32, WEFT_I32);
    symbol before = Y(INT(0));
    SET_Y(ARGUMENT("n"), INT(5));
    SET_Y(INT(1), OP(OP(Y(INT(0)), "*", INT(10)), "+", before));
    if (!can_run())
        return;
    int32_t x[1] = {0}, y[] = {3, 0};
    RUN(0, x, WEFT_I32, y, WEFT_I32);
    assert_int_equal(y[1], 53);
}

static void vectors_gather_scatter_and_reduce_under_any_mask(void **state)
{
    (void)state;
    start(WEFT_I32, WEFT_I32);
    symbol where = X(weft_kernel_ramp(k, INT(0), 4)), is_valid = OP(where, ">=", INT(0));
    symbol gathered = weft_kernel_load_masked(k, ARGUMENT("x"), where, is_valid);
    weft_kernel_store_masked(k, ARGUMENT("y"), where, OP(gathered, "+", INT(100)), is_valid);
    SET_Y(INT(0), weft_kernel_reduce(k, "add", gathered));
    SET_Y(
        INT(1),
        weft_kernel_lane(
            k, weft_kernel_pack(k, WEFT_SYMBOLS(INT(4), weft_kernel_reduce(k, "min", where))), 1));
    symbol i = weft_kernel_ramp(k, INT(2), 2);
    weft_kernel_store_masked(k, ARGUMENT("y"), i, weft_kernel_cast(k, i, WEFT_I32),
                             OP(OP(i, "<", ARGUMENT("n")), "&", OP(X(INT(0)), "==", INT(6))));
    weft_kernel_prefetch(k, ARGUMENT("x"), INT(1 << 20));
    assert_contains(source(), "prefetch");
    if (!can_run())
        return;
    int32_t x[] = {6, -1000000, 4, -1, 20, 30, 40}, y[7] = {0};
    RUN(3, x, WEFT_I32, y, WEFT_I32);
    assert_memory_equal(y, ((int32_t[]){60, -1000000, 2, 0, 120, 0, 140}), sizeof y);
}

static void loops_run_over_pythons_ranges(void **state)
{
    (void)state;
    start(WEFT_I64, WEFT_I64);
    symbol n = ARGUMENT("n");
    symbol ranges[][3] = {{INT(0), n, INT(3)},
                          {n, INT(-2), INT(-4)},
                          {X(INT(0)), X(INT(1)), X(INT(2))},
                          {INT(1), INT(30), n},
                          {INT(5), INT(5), INT(1)},
                          {INT(7), INT(8), INT(1)},
                          {X(INT(1)), INT(0), OP(INT(0), "-", X(INT(2)))}};
    for (int r = 0; r < LENGTH(ranges); r++) {
        symbol i = weft_kernel_for(k, ranges[r][0], ranges[r][1], ranges[r][2]);
        weft_kernel_unroll(k, 2);
        SET_Y(INT(r), place(k, Y(INT(r)), INT(100), OP(i, "+", INT(2))));
        weft_kernel_end(k);
    }
    assert_contains(source(), "unroll 2");
    if (!can_run())
        return;
    int64_t x[] = {3, 14, 5}, y[LENGTH(ranges)] = {0};
    RUN(10, x, WEFT_I64, y, WEFT_I64);
    assert_memory_equal(y, LIST(2050811, 120804, 51015, 31323, 0, 9, 161106), sizeof y);
}

static void work_items_take_their_own_ways(void **state)
{
    (void)state;
    start(WEFT_I32, WEFT_I32);
    weft_kernel_set_group_size(k, 6, 1, 1);
    symbol value = weft_kernel_variable(k, "value", WEFT_I32, 1, X(ITEM));
    symbol goes_on = weft_kernel_variable(k, "goes_on", WEFT_BOOL, 1, OP(value, "!=", INT(1)));
    weft_kernel_while(k, goes_on);
    weft_kernel_if(k, OP(OP(value, "%", INT(2)), "==", INT(0)));
    weft_kernel_assign(k, value, OP(value, "//", INT(2)));
    weft_kernel_else(k);
    weft_kernel_assign(k, value, place(k, value, INT(3), INT(1)));
    weft_kernel_end(k);
    SET_Y(ITEM, OP(Y(ITEM), "+", INT(1)));
    weft_kernel_assign(k, goes_on, OP(value, "!=", INT(1)));
    weft_kernel_end(k);
    if (!can_run())
        return;
    int32_t x[] = {1, 2, 3, 6, 7, 27}, y[6] = {0};
    RUN(0, x, WEFT_I32, y, WEFT_I32);
    assert_memory_equal(y, ((int32_t[]){0, 1, 7, 8, 16, 111}), sizeof y);
}

static void indices_cover_three_axes(void **state)
{
    (void)state;
    start(WEFT_I32, WEFT_I32);
    weft_kernel_set_group_size(k, 2, 3, 2);
    symbol n = ARGUMENT("n");
    weft_kernel_groups(k, WEFT_SYMBOLS(n, INT(2), OP(OP(n, "*", n), "//", INT(4))));
    symbol at = place(k, weft_kernel_global_index(k, 2), INT(6), weft_kernel_global_index(k, 1));
    at = place(k, at, OP(n, "*", INT(2)), weft_kernel_global_index(k, 0));
    SET_Y(at, OP(Y(at), "+", weft_kernel_cast(k, at, WEFT_I32)));
    if (!can_run())
        return;
    int32_t x[1] = {0}, y[4 * 6 * 6] = {0};
    RUN(3, x, WEFT_I32, y, WEFT_I32);
    for (int i = 0; i < LENGTH(y); i++)
        assert_int_equal(y[i], i);
}

/* A scan by doubling, with values, variables and a private array that live across barriers. */
static void barriers_stand_in_loops_and_conditions(void **state)
{
    (void)state;
    start(WEFT_I32, WEFT_I32);
    weft_kernel_set_group_size(k, 24, 1, 1);
    symbol shared = weft_kernel_local(k, "shared", WEFT_I32, 24),
           own = weft_kernel_private(k, "own", WEFT_I32, 3);
    symbol first = X(ITEM),
           mirror = OP(INT(23), "-", weft_kernel_cast(k, OP(first, "%", INT(24)), WEFT_I64));
    weft_kernel_store(k, shared, ITEM, first);
    weft_kernel_store(k, own, OP(ITEM, "%", INT(3)), OP(first, "*", INT(1000)));
    symbol step = weft_kernel_variable(k, "step", WEFT_I64, 1, INT(1));
    symbol goes_on = weft_kernel_variable(k, "goes_on", WEFT_BOOL, 1, INT(1));
    weft_kernel_while(k, goes_on);
    weft_kernel_barrier(k);
    symbol earlier = weft_kernel_load_masked(k, shared, OP(ITEM, "-", step), OP(ITEM, ">=", step));
    weft_kernel_barrier(k);
    weft_kernel_store(k, shared, ITEM, OP(weft_kernel_load(k, shared, ITEM), "+", earlier));
    weft_kernel_assign(k, step, OP(step, "*", INT(2)));
    weft_kernel_assign(k, goes_on, OP(step, "<", INT(24)));
    weft_kernel_end(k);
    symbol turn = weft_kernel_for(k, INT(0), ARGUMENT("n"), INT(1));
    weft_kernel_if(k, OP(turn, "!=", INT(1)));
    weft_kernel_barrier(k);
    SET_Y(ITEM, OP(Y(ITEM), "+", weft_kernel_load(k, shared, mirror)));
    weft_kernel_end(k);
    weft_kernel_end(k);
    SET_Y(ITEM, OP(Y(ITEM), "+", weft_kernel_load(k, own, OP(ITEM, "%", INT(3)))));
    if (!can_run())
        return;
    int32_t x[24], y[24] = {0};
    for (int i = 0; i < 24; i++)
        x[i] = i;
    RUN(3, x, WEFT_I32, y, WEFT_I32);
    for (int i = 0; i < 24; i++)
        assert_int_equal(y[i], (23 - i) * (24 - i) + 1000 * i);
}

static void a_block_with_a_barrier_may_end_in_a_divergent_branch(void **state)
{
    (void)state;
    for (int is_loop = 0; is_loop < 2; is_loop++) {
        start(WEFT_I64, WEFT_I64);
        weft_kernel_set_group_size(k, 4, 1, 1);
        symbol n = ARGUMENT("n"), shared = weft_kernel_local(k, "shared", WEFT_I64, 4);
        symbol enters = weft_kernel_variable(k, "enters", WEFT_BOOL, 1, OP(n, ">", INT(0)));
        (is_loop ? weft_kernel_while : weft_kernel_if)(k, enters);
        weft_kernel_assign(k, enters, INT(0));
        weft_kernel_store(k, shared, ITEM, X(ITEM));
        weft_kernel_barrier(k);
        symbol mirrored = weft_kernel_load(k, shared, OP(INT(3), "-", ITEM));
        weft_kernel_store_masked(k, ARGUMENT("y"), ITEM, mirrored, OP(ITEM, "<", n));
        weft_kernel_end(k);
        weft_kernel_store_masked(k, ARGUMENT("y"), OP(ITEM, "+", INT(4)), ITEM, OP(ITEM, ">", n));
        if (!can_run())
            continue;
        int64_t x[] = {10, 11, 12, 13}, y[8] = {0};
        RUN(2, x, WEFT_I64, y, WEFT_I64);
        assert_memory_equal(y, LIST(13, 12, 0, 0, 0, 0, 0, 3), sizeof y);
    }
}

static void work_items_keep_their_own_turns_around_an_inner_loop(void **state)
{
    (void)state;
    start(WEFT_I64, WEFT_I64);
    weft_kernel_set_group_size(k, 4, 1, 1);
    weft_kernel_assume_range(k, "n", 1, 4);
    symbol shared = weft_kernel_local(k, "shared", WEFT_I64, 4);
    weft_kernel_store(k, shared, ITEM, X(ITEM));
    weft_kernel_barrier(k);
    weft_kernel_for(k, ITEM, INT(6), INT(4));
    symbol digit = weft_kernel_load(k, shared, weft_kernel_for(k, INT(0), ARGUMENT("n"), INT(1)));
    SET_Y(ITEM, place(k, Y(ITEM), INT(10), digit));
    weft_kernel_end(k);
    weft_kernel_end(k);
    if (!can_run())
        return;
    int64_t x[] = {1, 2, 3, 4}, y[4] = {0};
    RUN(3, x, WEFT_I64, y, WEFT_I64);
    assert_memory_equal(y, LIST(123123, 123123, 123, 123), sizeof y);
}

/* Each sub-group takes its own number of turns. */
static void sub_groups_shuffle_apart_from_each_other(void **state)
{
    (void)state;
    start(WEFT_I16, WEFT_F64);
    weft_kernel_set_group_size(k, 48, 1, 1);
    weft_kernel_set_option(k, WEFT_OPTION_SUBGROUP_SIZE, 16);
    symbol value = weft_kernel_variable(k, "value", WEFT_I16, 1, X(ITEM));
    weft_kernel_for(k, INT(0), weft_kernel_subgroup_index(k), INT(1));
    weft_kernel_assign(k, value,
                       weft_kernel_shuffle(k, value, OP(weft_kernel_member_index(k), "-", INT(1))));
    weft_kernel_end(k);
    symbol wide = weft_kernel_cast(k, value, WEFT_F64),
           most = weft_kernel_subgroup_reduce(k, "max", wide);
    SET_Y(ITEM, wide);
    weft_kernel_if(k, OP(most, ">", INT(0)));
    SET_Y(ITEM, place(k, weft_kernel_shuffle(k, wide, INT(2)), INT(1000), wide));
    weft_kernel_end(k);
    if (!can_run())
        return;
    int16_t x[48];
    double y[48] = {0};
    for (int i = 0; i < 48; i++)
        x[i] = (int16_t)(i - 20);
    RUN(0, x, WEFT_I16, y, WEFT_F64);
    for (int i = 0; i < 48; i++) {
        int group = i / 16, base = 16 * group;
        assert_true(y[i] ==
                    x[base + (i + 16 - group) % 16] + (group ? 1000 * x[base + 2 - group] : 0));
    }
}

static void convert(weft_tensor *to, const weft_tensor *from)
{
    assert_ok(weft_eval(context, "y = x.astype(like.dtype)",
                        WEFT_ARGS(WEFT_IN("x", from), WEFT_IN("like", to), WEFT_OUT("y", to))));
}

static void check_tile(weft_type type, int rows, int columns, int members)
{
    enum { SIDE = 32 };
    weft_type sums = weft_types[type].kind & WEFT_KIND_FLOAT ? WEFT_F32 : WEFT_I32;
    start(type, sums);
    build_product(type, SIDE, rows, columns, members);
    if (!can_run())
        return;
    float *x = numbers((int64_t)SIDE * SIDE, 1), y[SIDE * SIDE] = {0};
    weft_tensor *factors = keep(weft_tensor_new(context, WEFT_HOST, type, SHAPE(SIDE, SIDE), NULL));
    weft_tensor *result = keep(weft_tensor_new(context, WEFT_HOST, sums, SHAPE(LENGTH(y)), NULL));
    convert(factors, floats(x, SHAPE(SIDE, SIDE), NULL));
    assert_ok(weft_kernel_run(
        k, WEFT_ARGS(WEFT_INT("n", 0), WEFT_IN("x", factors), WEFT_OUT("y", result))));
    convert(VECTOR(y), result);
    for (int i = 0; i < SIDE * SIDE; i++) {
        float sum = 0;
        for (int inner = 0; inner < SIDE; inner++)
            sum += x[i / SIDE * SIDE + inner] * x[i % SIDE * SIDE + inner];
        assert_true(y[i] == sum);
    }
}

static void tiles_multiply(void **state)
{
    (void)state;
    check_tile(WEFT_BF16, 16, 32, 16);
    check_tile(WEFT_F16, 16, 16, 32);
    check_tile(WEFT_F32, 4, 8, 32);
    check_tile(WEFT_F32, 4, 16, 1);
    check_tile(WEFT_I16, 16, 16, 32);
}

static const char *write_swap(void *data, const weft_extension *node)
{
    (void)data, (void)node;
    return "int kept = a0[0]; a0[0] = a0[a1]; a0[a1] = kept;";
}

static void an_extension_may_have_effects_and_no_result(void **state)
{
    (void)state;
    start(WEFT_I32, WEFT_I32);
    weft_kernel_set_handler(k, "swap", write_swap, NULL);
    for (int turn = 0; turn < 3; turn++)
        weft_kernel_extension(k, "swap", WEFT_I32, 0,
                              WEFT_SYMBOLS(ARGUMENT("y"), INT(turn ? 2 : 1)));
    if (!can_run())
        return;
    int32_t x[1] = {0}, y[] = {1, 2, 3};
    RUN(0, x, WEFT_I32, y, WEFT_I32);
    assert_memory_equal(y, ((int32_t[]){2, 1, 3}), sizeof y);
}

static const char *write_bit(void *data, const weft_extension *node)
{
    (void)data, (void)node;
    return "result = a0 & 256;";
}

static void an_extension_gives_a_bool_that_is_0_or_1(void **state)
{
    (void)state;
    start(WEFT_U64, WEFT_U64);
    weft_kernel_set_handler(k, "bit", write_bit, NULL);
    symbol low = OP(X(INT(0)), "&", OP(OP(INT(1), "<<", INT(32)), "-", INT(1)));
    symbol bit = weft_kernel_extension(k, "bit", WEFT_BOOL, 1, WEFT_SYMBOLS(low));
    SET_Y(INT(0), OP(low, "+", weft_kernel_cast(k, bit, WEFT_U64)));
    if (!can_run())
        return;
    uint64_t x[] = {0x500000100}, y[1] = {0};
    RUN(0, x, WEFT_U64, y, WEFT_U64);
    assert_int_equal(y[0], 257);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        KERNEL_TEST(every_op_has_the_bits_that_it_has_in_a_program),
        KERNEL_TEST(scalars_keep_their_whole_range),
        KERNEL_TEST(halves_and_bools_are_stored_as_users_hold_them),
        KERNEL_TEST(a_load_sees_the_store_before_it),
        KERNEL_TEST(vectors_gather_scatter_and_reduce_under_any_mask),
        KERNEL_TEST(loops_run_over_pythons_ranges),
        KERNEL_TEST(work_items_take_their_own_ways),
        KERNEL_TEST(indices_cover_three_axes),
        KERNEL_TEST(barriers_stand_in_loops_and_conditions),
        KERNEL_TEST(a_block_with_a_barrier_may_end_in_a_divergent_branch),
        KERNEL_TEST(work_items_keep_their_own_turns_around_an_inner_loop),
        KERNEL_TEST(sub_groups_shuffle_apart_from_each_other),
        KERNEL_TEST(tiles_multiply),
        KERNEL_TEST(an_extension_may_have_effects_and_no_result),
        KERNEL_TEST(an_extension_gives_a_bool_that_is_0_or_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
