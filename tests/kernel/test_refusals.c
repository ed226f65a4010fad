/* Each mistake is refused by name, before anything runs. */
#include "kernel/support.h"

/* Starts a kernel, makes the calls, and expects finishing to fail. */
#define REFUSES(words, ...)                                                                        \
    do {                                                                                           \
        start(WEFT_F32, WEFT_F32);                                                                 \
        __VA_ARGS__;                                                                               \
        assert_refused(weft_kernel_finish(k), words);                                              \
    } while (0)

static void refuse_buffer(const char *name, weft_type type, const char *shape, const char *words)
{
    weft_interface *interface = weft_interface_new(context, "wrong");
    weft_interface_add_scalar(interface, "a", WEFT_F32);
    assert_refused(weft_interface_add_buffer(interface, name, type, WEFT_READ, shape), words);
    use(weft_kernel_new(context, interface));
    weft_interface_release(interface);
    assert_refused(weft_kernel_finish(k), words);
}

static void wrong_interfaces(void **state)
{
    (void)state;
    refuse_buffer("a", WEFT_F32, NULL, "kernel 'wrong': there is already an argument named 'a'");
    refuse_buffer("x); y", WEFT_F32, NULL, "\"x); y\" cannot name an argument");
    refuse_buffer(NULL, WEFT_F32, NULL, "the name of an argument is NULL");
    refuse_buffer("x", WEFT_C64, NULL, "'x' is complex64");
    refuse_buffer("x", (weft_type)77, NULL, "'x' has the unknown type 77");
    refuse_buffer("x", WEFT_F32, "a", "the shape of 'x' has 'a', which is neither");
    refuse_buffer("x", WEFT_F32, "2 * 3", "the shape of 'x' is \"2 * 3\"");
    refuse_buffer("x", WEFT_F32, "99999999999999999999", "which is neither a size");
    assert_refused(weft_kernel_finish(use(weft_kernel_new(context, NULL))), "interface is NULL");
}

static void wrong_values(void **state)
{
    (void)state;
    REFUSES("there is no argument named 'z'", ARGUMENT("z"));
    REFUSES("type mismatch: 'add' is given 'n' (int64) and a value of type float32",
            weft_kernel_add(k, X(INT(0)), ARGUMENT("n")));
    REFUSES("type mismatch: '*' is given 'n' (int64) and a real literal",
            OP(ARGUMENT("n"), "*", weft_kernel_real(k, 2)));
    REFUSES("type mismatch: this store to 'y' takes float32, not 'n' (int64)",
            SET_Y(INT(0), ARGUMENT("n")));
    REFUSES("type mismatch: variable 'v' takes uint8, not 256",
            weft_kernel_variable(k, "v", WEFT_U8, 1, INT(256)));
    REFUSES("type mismatch: 'exp' does not take 'n'", weft_kernel_unary(k, "exp", ARGUMENT("n")));
    REFUSES("an index into 'x' must be an integer", X(X(INT(0))));
    REFUSES("'if' takes bool, not 'n'", weft_kernel_if(k, ARGUMENT("n")));
    REFUSES("cannot store to 'x', which is read-only",
            weft_kernel_store(k, ARGUMENT("x"), INT(0), INT(0)));
    REFUSES("cannot load from 'n' (int64)", weft_kernel_load(k, ARGUMENT("n"), INT(0)));
    REFUSES("'x' (an array of float32) stands where a value is needed",
            OP(ARGUMENT("x"), "+", INT(1)));
    REFUSES("no function named 'sqrrt'; did you mean 'sqrt'?",
            weft_kernel_unary(k, "sqrrt", INT(1)));
    REFUSES("'fma' takes 3 operands, not 2", OP(INT(1), "fma", INT(1)));
    REFUSES("vectors of 2 and 4 lanes",
            OP(weft_kernel_ramp(k, INT(0), 2), "+", weft_kernel_ramp(k, INT(0), 4)));
    REFUSES("cannot have 3 lanes", weft_kernel_ramp(k, INT(0), 3));
    REFUSES("an operand is NULL", X(NULL));
    REFUSES("'n' (int64) is not a variable", weft_kernel_assign(k, ARGUMENT("n"), INT(1)));
    REFUSES("extension 'mystery' has no handler",
            weft_kernel_extension(k, "mystery", WEFT_F32, 1, NULL, 0));
    REFUSES("a 16-bit float", weft_kernel_extension(k, "half", WEFT_F16, 1, NULL, 0));
    REFUSES(
        "a vector of bools",
        weft_kernel_extension(k, "mask", WEFT_F32, 1,
                              WEFT_SYMBOLS(OP(X(weft_kernel_ramp(k, INT(0), 4)), "<", INT(0)))));
    REFUSES("an operand is NULL", X(weft_kernel_extension(k, "effect", WEFT_I32, 0, NULL, 0)));
    REFUSES("plain arithmetic on integer arguments",
            weft_kernel_groups(k, WEFT_SYMBOLS(weft_kernel_cast(k, X(INT(0)), WEFT_I32))));
    REFUSES("this tile multiplies arrays of bfloat16, not 'x'",
            build_product(WEFT_BF16, 32, 16, 16, 16));
}

static void wrong_blocks(void **state)
{
    (void)state;
    REFUSES("this 'for' has no weft_kernel_end()", weft_kernel_for(k, INT(0), INT(4), INT(1)));
    REFUSES("has no block to end", weft_kernel_end(k));
    REFUSES("follows no 'if'", weft_kernel_else(k));
    REFUSES("step of a loop cannot be 0", weft_kernel_for(k, INT(0), INT(4), INT(0)));
    REFUSES("nest at most 48 deep",
            for (int depth = 0; depth < 100; depth++) weft_kernel_for(k, INT(0), INT(4), INT(1)));
    REFUSES("after the end of the block that made it",
            symbol i = weft_kernel_for(k, INT(0), INT(4), INT(1));
            weft_kernel_end(k); X(i));
}

static void the_first_mistake_is_kept_with_its_line(void **state)
{
    (void)state;
    start(WEFT_F32, WEFT_F32);
    assert_null(weft_kernel_error(k));
    char place[64];
    snprintf(place, sizeof place, "test_refusals.c:%d: kernel 'probe': there is no", __LINE__ + 1);
    symbol poison = ARGUMENT("z");
    poison = weft_kernel_unary(k, "nothing", OP(poison, "+", INT(1)));
    assert_contains(weft_symbol_error(poison), place);
    assert_contains(weft_kernel_error(k), "named 'z'");
    assert_refused(weft_kernel_run(k, NULL, 0), "named 'z'");
    assert_non_null(weft_symbol_error(weft_kernel_int(NULL, 1)));

    start(WEFT_F32, WEFT_F32);
    assert_ok(weft_kernel_finish(k));
    assert_contains(weft_symbol_error(INT(1)), "finished");
    assert_refused(weft_kernel_set_group_size(k, 2, 1, 1),
                   "a finished kernel can no longer change");
    assert_ok(weft_kernel_finish(k));
}

static void meet_if(symbol condition, bool is_barrier)
{
    weft_kernel_if(k, condition);
    if (is_barrier)
        weft_kernel_barrier(k);
    else
        SET_Y(ITEM, weft_kernel_shuffle(k, X(ITEM), INT(0)));
    weft_kernel_end(k);
}

static void divergent_meetings(void **state)
{
    (void)state;
#define DIVERGES(words, ...)                                                                       \
    REFUSES(words " is under a divergent condition", weft_kernel_set_group_size(k, 64, 1, 1);      \
            __VA_ARGS__)
    DIVERGES("a barrier", meet_if(OP(ITEM, "<", INT(32)), true));
    DIVERGES("a barrier", meet_if(OP(X(ITEM), ">", INT(0)), true));
    DIVERGES("a shuffle", meet_if(OP(ITEM, "<", INT(5)), false));
    DIVERGES("a barrier", weft_kernel_for(k, ITEM, ARGUMENT("n"), INT(64)); weft_kernel_barrier(k);
             weft_kernel_end(k));
    /* The variable diverges only after the barrier, in the turn before. */
    DIVERGES("a barrier", symbol flag = weft_kernel_variable(k, "flag", WEFT_BOOL, 1, INT(1));
             weft_kernel_while(k, flag); weft_kernel_barrier(k);
             weft_kernel_if(k, OP(ITEM, "==", INT(3))); weft_kernel_assign(k, flag, INT(0));
             weft_kernel_end(k); weft_kernel_end(k));
#undef DIVERGES
    start(WEFT_F32, WEFT_F32);
    weft_kernel_set_group_size(k, 64, 1, 1);
    weft_kernel_groups(k, WEFT_SYMBOLS(INT(4)));
    meet_if(OP(X(weft_kernel_group_index(k, 0)), ">", INT(0)), true);
    meet_if(OP(weft_kernel_global_index(k, 0), "<", INT(128)), true);
    meet_if(OP(ITEM, "<", INT(32)), false);
    assert_ok(weft_kernel_finish(k));
    start(WEFT_F32, WEFT_F32);
    weft_kernel_set_group_size(k, 32, 1, 1);
    weft_kernel_set_option(k, WEFT_OPTION_SUBGROUP_SIZE, 32);
    meet_if(OP(weft_kernel_subgroup_reduce(k, "max", X(ITEM)), ">", INT(0)), true);
    assert_ok(weft_kernel_finish(k));
}

#define SET(option, value) weft_kernel_set_option(k, WEFT_OPTION_##option, value)

static void impossible_options(void **state)
{
    (void)state;
    weft_context_release(context);
    context = weft_open("cpu:jit");
    start(WEFT_F32, WEFT_F32);
    assert_refused(SET(VECTOR_BYTES, 128), "vector_bytes=128 is impossible");
    REFUSES("register_bytes=3 is impossible", SET(REGISTER_BYTES, 3));
    REFUSES("register_count=3 is impossible", SET(REGISTER_COUNT, 3));
    REFUSES("register_budget=8 is impossible", SET(REGISTER_BUDGET, 8));
    REFUSES("local_bytes=-1 is impossible", SET(LOCAL_BYTES, -1));
    REFUSES("matrix_units=1 is impossible", SET(MATRIX_UNITS, 1));
    REFUSES("requires_matrix_units=1 is impossible", SET(REQUIRES_MATRIX_UNITS, 1));
    REFUSES("subgroup_size=12 is impossible", SET(SUBGROUP_SIZE, 12));
    REFUSES("subgroup_size=8 does not divide the group size, 1", SET(SUBGROUP_SIZE, 8));
    REFUSES("99 is not an option", weft_kernel_set_option(k, (weft_option)99, 0));
    REFUSES("cannot be 64x64x1", weft_kernel_set_group_size(k, 64, 64, 1));
    REFUSES("local array 'tile' brings local memory to 1028 bytes, past local_bytes=1024",
            SET(LOCAL_BYTES, 1024);
            weft_kernel_local(k, "tile", WEFT_F32, 257));
    REFUSES("'big' brings private memory", weft_kernel_private(k, "big", WEFT_F32, 1 << 20));
    REFUSES("subgroup_size must come before the body", INT(0); SET(SUBGROUP_SIZE, 1));
    REFUSES("no value of 'n' meets", weft_kernel_assume_multiple(k, "n", 16);
            weft_kernel_assume_range(k, "n", 1, 15));
    REFUSES("'x' is not an integer scalar", weft_kernel_assume_multiple(k, "x", 16));
    REFUSES("'x' cannot be aligned to 24 bytes", weft_kernel_assume_aligned(k, "x", 24));

    switch_target("sm_90");
    REFUSES("subgroup_size=64 is impossible on sm_90", SET(SUBGROUP_SIZE, 64));
    REFUSES("register_budget=256 is impossible on sm_90", SET(REGISTER_BUDGET, 256));
    REFUSES("register_budget=128 is impossible for 1024 work-items", SET(REGISTER_BUDGET, 128);
            weft_kernel_set_group_size(k, 1024, 1, 1));
    REFUSES("requires_matrix_units=1, but those of sm_90 have no 16x16x16 tile of float32",
            SET(REQUIRES_MATRIX_UNITS, 1);
            build_product(WEFT_F32, 32, 16, 16, 32));
}

static void wrong_launches(void **state)
{
    (void)state;
    use(start_axpy(context));
    weft_kernel_assume_multiple(k, "n", 4);
    weft_kernel_assume_range(k, "n", 0, 8);
    weft_kernel_assume_aligned(k, "x", 16);
    build_axpy(k);
    _Alignas(16) float data[16] = {1, 2, 3, 4}, sums[16] = {0};
    weft_argument a = WEFT_REAL("a", 1), x = WEFT_IN("x", floats(data, SHAPE(4), NULL));
    weft_argument y = WEFT_OUT("y", floats(sums, SHAPE(4), NULL));
#define REFUSES_LAUNCH(words, ...) assert_refused(weft_kernel_run(k, WEFT_ARGS(__VA_ARGS__)), words)
    REFUSES_LAUNCH("kernel 'axpy': there is no argument named 'b'", a, x, y, WEFT_INT("b", 0));
    REFUSES_LAUNCH("'a' is given twice", a, x, y, a);
    REFUSES_LAUNCH("'a' is not given", x, y);
    REFUSES_LAUNCH("'x' is not given", a, y);
    REFUSES_LAUNCH("'y' is written, and needs a WEFT_OUT", a, x, WEFT_IN("y", VECTOR(sums)));
    REFUSES_LAUNCH("'x' is read-only", a, y, WEFT_OUT("x", VECTOR(data)));
    REFUSES_LAUNCH("'n' is int64, and cannot hold a float", a, x, y, WEFT_REAL("n", 4));
    REFUSES_LAUNCH("'x' is a buffer, but is given a scalar", a, y, WEFT_REAL("x", 4));
    REFUSES_LAUNCH("'x' is declared as float32, but is given int32", a, y,
                   WEFT_IN("x", TENSOR(data, WEFT_I32)));
    REFUSES_LAUNCH("'x' has shape (4,), but is declared as [n], and 'n' is 8", a, x, y,
                   WEFT_INT("n", 8));
    REFUSES_LAUNCH("'n' is 3, which breaks the assumption n % 4 == 0", a, x, y, WEFT_INT("n", 3));
    REFUSES_LAUNCH("'n' is 16, from the shape of 'x', which breaks the assumption 0 <= n <= 8", a,
                   y, WEFT_IN("x", VECTOR(data)));
    REFUSES_LAUNCH("'x' breaks the assumption that it is aligned to 16 bytes", a, y,
                   WEFT_IN("x", floats(data + 1, SHAPE(4), NULL)));
    assert_floats(sums, 0, 0, 0, 0);
    assert_ok(weft_kernel_run(k, WEFT_ARGS(a, x, y)));
    assert_floats(sums, 1, 2, 3, 4);

    assert_ok(weft_kernel_register(k, NULL));
    assert_refused(weft_eval(context, "y = axpy(1, x[1:], x[1:])", WEFT_ARGS(x, y)),
                   "breaks the assumption n % 4 == 0");

    start(WEFT_F32, WEFT_F32);
    weft_kernel_groups(k, WEFT_SYMBOLS(ARGUMENT("n")));
    REFUSES_LAUNCH("2^31 groups or more", x, y, WEFT_INT("n", INT64_C(1) << 31));
    REFUSES_LAUNCH("'n' is 9223372036854775807, which breaks the assumption", x, y,
                   WEFT_INT("n", INT64_MAX));
#undef REFUSES_LAUNCH
}

static void a_device_with_no_compiler_says_so(void **state)
{
    (void)state;
    weft_context_release(context);
    context = weft_open("cpu:native");
    REFUSES("cpu:native cannot run kernel 'probe', which needs a compiler", SET_Y(INT(0), INT(0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        KERNEL_TEST(wrong_interfaces),   KERNEL_TEST(wrong_values),
        KERNEL_TEST(wrong_blocks),       KERNEL_TEST(the_first_mistake_is_kept_with_its_line),
        KERNEL_TEST(divergent_meetings), KERNEL_TEST(impossible_options),
        KERNEL_TEST(wrong_launches),     KERNEL_TEST(a_device_with_no_compiler_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
