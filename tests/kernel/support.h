/* What the kernel builder's tests share. They run on the device in $WEFT_DEVICE. If
 * $WEFT_TEST_TARGET names a target instead, each stops once its kernel has compiled. */
#ifndef WEFT_TESTS_KERNEL_SUPPORT_H
#define WEFT_TESTS_KERNEL_SUPPORT_H

#include "api/support.h"
#include "kernel/tutorial.h"

/* The test's present kernel, which goes when the next is made. */
static weft_kernel *k;

static inline weft_kernel *use(weft_kernel *kernel)
{
    weft_kernel_release(k);
    return k = kernel;
}

static inline int open_for_kernels(__attribute__((unused)) void **state)
{
    const char *target = getenv("WEFT_TEST_TARGET");
    context = target ? weft_open_target(target) : weft_open(NULL);
    return 0;
}

static inline int close_for_kernels(void **state)
{
    use(NULL);
    return close_context(state);
}

#define KERNEL_TEST(name) cmocka_unit_test_setup_teardown(name, open_for_kernels, close_for_kernels)

static inline void switch_target(const char *target)
{
    weft_context_release(context);
    context = weft_open_target(target);
    if (weft_context_status(context))
        skip_because(weft_error(context));
}

/* Compiles the kernel, and says whether there is a device to run it on. */
static inline bool can_run(void)
{
    assert_ok(weft_kernel_finish(k));
    if (getenv("WEFT_TEST_TARGET"))
        print_message("compiled, but not run\n");
    return !getenv("WEFT_TEST_TARGET");
}

static inline const char *source(void)
{
    return keep_text(weft_kernel_explain(k, WEFT_EXPLAIN_SOURCE));
}

static inline const char *ir(void)
{
    return keep_text(weft_kernel_explain(k, WEFT_EXPLAIN_IR));
}

/* A kernel of an int64 `n`, and of `x` and `y`, which have any shape. */
static inline void start(weft_type from, weft_type to)
{
    weft_interface *interface = weft_interface_new(context, "probe");
    weft_interface_add_scalar(interface, "n", WEFT_I64);
    weft_interface_add_buffer(interface, "x", from, WEFT_READ, NULL);
    weft_interface_add_buffer(interface, "y", to, WEFT_READ_WRITE, NULL);
    use(weft_kernel_new(context, interface));
    weft_interface_release(interface);
}

#define ARGUMENT(name) weft_kernel_argument(k, name)
#define INT(value) weft_kernel_int(k, value)
#define OP(a, function, b) weft_kernel_binary(k, function, a, b)
#define ITEM weft_kernel_item_index(k, 0)
#define X(index) weft_kernel_load(k, ARGUMENT("x"), index)
#define Y(index) weft_kernel_load(k, ARGUMENT("y"), index)
#define SET_Y(index, value) weft_kernel_store(k, ARGUMENT("y"), index, value)

#define TENSOR(array, type) keep(weft_wrap(context, array, type, SHAPE(LENGTH(array)), NULL))
#define RUN(n, x, from, y, to)                                                                     \
    assert_ok(weft_kernel_run(k, WEFT_ARGS(WEFT_INT("n", n), WEFT_IN("x", TENSOR(x, from)),        \
                                           WEFT_OUT("y", TENSOR(y, to)))))

/* Small whole numbers, so that sums are exact in any order. */
static inline float *numbers(int64_t count, int seed)
{
    float *data = new_floats(count + 1);
    for (int64_t i = 0; i <= count; i++)
        data[i] = (float)((i * 7 + i / 13 + seed) % 17 - 8);
    return data;
}

/* y = x @ x.T for a square x of `side`, by one sub-group for each tile. */
static inline void build_product(weft_type type, int side, int rows, int columns, int members)
{
    weft_kernel_set_group_size(k, members, 1, 1);
    if (members > 1)
        weft_kernel_set_option(k, WEFT_OPTION_SUBGROUP_SIZE, members);
    weft_kernel_groups(k, WEFT_SYMBOLS(INT(side / columns), INT(side / rows)));
    symbol left = OP(weft_kernel_group_index(k, 0), "*", INT(columns));
    symbol top = OP(weft_kernel_group_index(k, 1), "*", INT(rows));
    symbol tile = weft_kernel_tile(k, type, rows, columns, 16);
    symbol inner = weft_kernel_for(k, INT(0), INT(side), INT(16));
    weft_tile_view a = {ARGUMENT("x"), place(k, top, INT(side), inner), INT(side), INT(1)};
    weft_tile_view b = {ARGUMENT("x"), place(k, left, INT(side), inner), INT(1), INT(side)};
    weft_kernel_tile_multiply(k, tile, &a, &b);
    weft_kernel_end(k);
    for (int piece = 0; piece < weft_kernel_tile_pieces(k, tile); piece++) {
        symbol row, column, sums = weft_kernel_tile_piece(k, tile, piece, &row, &column);
        SET_Y(place(k, OP(top, "+", row), INT(side), OP(left, "+", column)), sums);
    }
}

#endif
