/* Whole kernels of the kinds that users write, alone and inside programs. */
#include "kernel/support.h"

#include <weft/io.h>

#include "runtime/file.h"

enum { ITEMS = 32, BINS = 8 };

/* A kernel of `x` and `y`, both of int32, and the length `n` of `x`. */
static void start_on_line(const char *name, weft_access access, const char *shape)
{
    weft_interface *interface = weft_interface_new(context, name);
    weft_interface_add_scalar(interface, "n", WEFT_I32);
    weft_interface_add_buffer(interface, "x", WEFT_I32, WEFT_READ, "n");
    weft_interface_add_buffer(interface, "y", WEFT_I32, access, shape);
    use(weft_kernel_new(context, interface));
    weft_interface_release(interface);
    weft_kernel_set_group_size(k, ITEMS, 1, 1);
}

static symbol load_inside(symbol i)
{
    symbol inside = OP(OP(i, ">=", INT(0)), "&", OP(i, "<", ARGUMENT("n")));
    return weft_kernel_load_masked(k, ARGUMENT("x"), i, inside);
}

/* The second difference, from a tile with a halo. */
static void build_stencil(void)
{
    start_on_line("stencil", WEFT_WRITE, "n");
    weft_kernel_groups(k, WEFT_SYMBOLS(weft_kernel_ceil_divide(k, ARGUMENT("n"), ITEMS)));
    symbol tile = weft_kernel_local(k, "tile", WEFT_I32, ITEMS + 2);
    symbol j = weft_kernel_for(k, ITEM, INT(ITEMS + 2), INT(ITEMS));
    symbol from = place(k, weft_kernel_group_index(k, 0), INT(ITEMS), OP(j, "-", INT(1)));
    weft_kernel_store(k, tile, j, load_inside(from));
    weft_kernel_end(k);
    weft_kernel_barrier(k);
    symbol sum = INT(0), i = weft_kernel_global_index(k, 0);
    for (int step = 0; step < 3; step++)
        sum = place(k, weft_kernel_load(k, tile, OP(ITEM, "+", INT(step))), INT(step == 1 ? -2 : 1),
                    sum);
    weft_kernel_store_masked(k, ARGUMENT("y"), i, sum, OP(i, "<", ARGUMENT("n")));
}

/* One group goes along the line. Sub-groups scan by shuffles, and pass their totals on. */
static void build_scan(void)
{
    enum { MEMBERS = 16 };
    start_on_line("scan", WEFT_WRITE, "n");
    weft_kernel_set_option(k, WEFT_OPTION_SUBGROUP_SIZE, MEMBERS);
    symbol totals = weft_kernel_local(k, "totals", WEFT_I32, ITEMS / MEMBERS);
    symbol carry = weft_kernel_variable(k, "carry", WEFT_I32, 1, INT(0));
    symbol member = weft_kernel_member_index(k), subgroup = weft_kernel_subgroup_index(k);
    symbol i = OP(weft_kernel_for(k, INT(0), ARGUMENT("n"), INT(ITEMS)), "+", ITEM);
    symbol sum = load_inside(i);
    for (int step = 1; step < MEMBERS; step *= 2) {
        symbol more = OP(sum, "+", weft_kernel_shuffle(k, sum, OP(member, "-", INT(step))));
        sum = weft_kernel_call(k, "select", WEFT_SYMBOLS(OP(member, ">=", INT(step)), more, sum));
    }
    weft_kernel_store_masked(k, totals, subgroup, sum, OP(member, "==", INT(MEMBERS - 1)));
    weft_kernel_barrier(k);
    symbol each = weft_kernel_for(k, INT(0), INT(ITEMS / MEMBERS), INT(1));
    weft_kernel_store_masked(k, ARGUMENT("y"), i, OP(carry, "+", sum),
                             OP(OP(each, "==", subgroup), "&", OP(i, "<", ARGUMENT("n"))));
    weft_kernel_assign(k, carry, OP(carry, "+", weft_kernel_load(k, totals, each)));
    weft_kernel_end(k);
    weft_kernel_barrier(k);
    weft_kernel_end(k);
}

static const char *write_count(void *data, const weft_extension *node)
{
    (void)data;
    if (!strcmp(node->dialect, "c"))
        return "__atomic_fetch_add(a0 + a1, a2, __ATOMIC_RELAXED);";
    return strcmp(node->dialect, "cuda") ? "atomic_add(a0 + a1, a2);" : "atomicAdd(a0 + a1, a2);";
}

/* Each group counts in local memory, and then adds its counts to `y`. */
static void build_histogram(void)
{
    start_on_line("histogram", WEFT_READ_WRITE, "8");
    weft_kernel_set_handler(k, "count", write_count, NULL);
    weft_kernel_groups(k, WEFT_SYMBOLS(weft_kernel_ceil_divide(k, ARGUMENT("n"), ITEMS)));
    symbol bins = weft_kernel_local(k, "bins", WEFT_I32, BINS), has_bin = OP(ITEM, "<", INT(BINS));
    weft_kernel_store_masked(k, bins, ITEM, INT(0), has_bin);
    weft_kernel_barrier(k);
    symbol i = weft_kernel_global_index(k, 0);
    weft_kernel_if(k, OP(i, "<", ARGUMENT("n")));
    symbol one = weft_kernel_cast(k, INT(1), WEFT_I32);
    weft_kernel_extension(k, "count", WEFT_I32, 0,
                          WEFT_SYMBOLS(bins, OP(X(i), "%", INT(BINS)), one));
    weft_kernel_end(k);
    weft_kernel_barrier(k);
    weft_kernel_if(k, has_bin);
    weft_kernel_extension(k, "count", WEFT_I32, 0,
                          WEFT_SYMBOLS(ARGUMENT("y"), ITEM, weft_kernel_load(k, bins, ITEM)));
    weft_kernel_end(k);
}

static void register_all(void)
{
    void (*const builders[])(void) = {build_stencil, build_scan, build_histogram};
    for (int each = 0; each < LENGTH(builders); each++) {
        builders[each]();
        assert_ok(weft_kernel_register(k, NULL));
    }
}

static void kernels_agree_with_the_same_work_as_expressions(void **state)
{
    (void)state;
    register_all();
    if (!can_run())
        return;
    static const char program[] =
        "a = x[::-2]\n"
        "p = pad(a, 1)\n"
        "bins = zeros(8, dtype=int32)\n"
        "counts = (a[:, None] % 8 == arange(8)).sum(0)\n"
        "wrong = stack([(stencil(a) != p[2:] - 2 * a + p[:-2]).sum(),\n"
        "               (scan(stencil(scan(a)) + 1) != cumsum(stencil(cumsum(a).astype(int32)) + "
        "1)).sum(),\n"
        "               (histogram(a, histogram(a, bins)) != 2 * counts + bins).sum(),\n"
        "               scan(a[:0]).sum() + histogram(a[:0], bins).sum()])";
    int32_t x[301];
    for (int i = 0; i < LENGTH(x); i++)
        x[i] = i * i % 37 - 11;
    int64_t wrong[] = {-1, -1, -1, -1};
    assert_ok(weft_eval(
        context, program,
        WEFT_ARGS(WEFT_IN("x", TENSOR(x, WEFT_I32)), WEFT_OUT("wrong", TENSOR(wrong, WEFT_I64)))));
    assert_memory_equal(wrong, LIST(0, 0, 0, 0), sizeof wrong);
}

static void a_plan_is_exported_with_its_kernels(void **state)
{
    (void)state;
    if (!is_on_cpu() || getenv("WEFT_TEST_TARGET"))
        skip_because("only a CPU's plan is exported");
    register_all();
    int32_t x[40] = {0};
    weft_plan *plan = make_plan("histogram(scan(stencil(x)), x[:8])",
                                WEFT_ARGS(WEFT_IN("x", TENSOR(x, WEFT_I32))));
    char folder[PATH_MAX], path[PATH_MAX], command[2 * PATH_MAX];
    assert_true(weft_temporary_folder_make(folder) && weft_path_format(path, "%s/f.c", folder));
    assert_ok(weft_plan_export(plan, path));
    weft_plan_release(plan);
    FILE *file = fopen(path, "a");
    assert_non_null(file);
    fputs("int main(void)\n{\n"
          "    int32_t x[40] = {[0] = 100, [33] = 3}, y[8];\n"
          "    return f(x, y) || y[0] != 101 || y[1] != 1 || y[4] != 37 || y[7] != 1;\n}\n",
          file);
    fclose(file);
    snprintf(command, sizeof command, "cd '%s' && cc -Wno-psabi f.c -lm && ./a.out", folder);
    int status = system(command);
    weft_temporary_folder_remove(folder);
    assert_int_equal(status, 0);
}

/* A compiler that takes `y` to be this work-item's alone would keep the first value. */
static void a_barrier_shows_other_work_items_stores_to_a_buffer(void **state)
{
    (void)state;
    start(WEFT_I32, WEFT_I32);
    weft_kernel_set_group_size(k, 64, 1, 1);
    symbol before = Y(INT(64));
    weft_kernel_barrier(k);
    weft_kernel_store_masked(k, ARGUMENT("y"), INT(64), INT(7), OP(ITEM, "==", INT(40)));
    weft_kernel_barrier(k);
    SET_Y(ITEM, place(k, before, INT(10), Y(INT(64))));
    if (!can_run())
        return;
    int32_t x[1] = {0}, y[65] = {[64] = 3};
    RUN(0, x, WEFT_I32, y, WEFT_I32);
    for (int i = 0; i < 64; i++)
        assert_int_equal(y[i], 37);
}

static const char *write_mark(void *data, const weft_extension *node)
{
    (void)data, (void)node;
    return "result = 5; /* the mark */";
}

static void an_extension_runs_once_though_its_result_crosses_a_barrier(void **state)
{
    (void)state;
    start(WEFT_I32, WEFT_I32);
    weft_kernel_set_group_size(k, 4, 1, 1);
    weft_kernel_set_handler(k, "mark", write_mark, NULL);
    symbol mark = weft_kernel_extension(k, "mark", WEFT_I32, 1, NULL, 0);
    weft_kernel_barrier(k);
    SET_Y(ITEM, mark);
    assert_int_equal(occurrences(source(), "the mark"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        KERNEL_TEST(kernels_agree_with_the_same_work_as_expressions),
        KERNEL_TEST(a_plan_is_exported_with_its_kernels),
        KERNEL_TEST(a_barrier_shows_other_work_items_stores_to_a_buffer),
        KERNEL_TEST(an_extension_runs_once_though_its_result_crosses_a_barrier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
