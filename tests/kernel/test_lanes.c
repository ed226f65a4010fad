/* Vectors of every width give what scalars give. $WEFT_TEST_TYPES, if set, tries every type. */
#include "kernel/support.h"

#include "base/type.h"

enum { WIDTHS = 7, COUNT = 64, VALID = 53, ROWS = 8 };

static symbol convert(symbol a, weft_type type)
{
    return weft_kernel_cast(k, a, type);
}

static symbol select_of(symbol condition, symbol a, symbol b)
{
    return weft_kernel_call(k, "select", WEFT_SYMBOLS(condition, a, b));
}

/* Each row but the last is lane by lane. The last holds a reduction of all the elements. */
static void build_rows(weft_type type, int lanes, int first_row)
{
    const char *combine = type == WEFT_BOOL ? "xor" : "max";
    symbol x = ARGUMENT("x"), n = ARGUMENT("n");
    symbol total = weft_kernel_variable(k, "total", type, lanes, INT(0));
    symbol own = weft_kernel_private(k, "own", type, COUNT);
    symbol i = weft_kernel_ramp(k, weft_kernel_for(k, INT(0), INT(COUNT), INT(lanes)), lanes);
    symbol inside = OP(i, "<", n), a = weft_kernel_load_masked(k, x, i, inside);
    symbol b = X(OP(INT(COUNT - 1), "-", i)), differ = OP(a, "!=", b);
    symbol is_odd =
        weft_kernel_variable(k, "is_odd", WEFT_BOOL, lanes, convert(OP(i, "&", INT(1)), WEFT_BOOL));
    weft_kernel_store(k, own, i, b);
    weft_kernel_barrier(k);
    symbol rows[ROWS - 1] = {
        OP(a, type == WEFT_BOOL ? "|" : "*", weft_kernel_load(k, own, i)),
        select_of(OP(differ, "^", is_odd), a, INT(1)),
        weft_kernel_load_masked(k, x, convert(i, WEFT_U8), OP(inside, "&", is_odd)),
        convert(OP(convert(a, WEFT_F32), "<", weft_kernel_real(k, 20.5)), type),
        convert(OP(convert(b, WEFT_I16), ">>", INT(1)), type),
        convert(convert(i, WEFT_BF16), type),
        weft_kernel_shuffle(k, a, INT(0))};
    for (int row = 0; row < LENGTH(rows); row++)
        weft_kernel_store_masked(k, ARGUMENT("y"), OP(i, "+", INT((first_row + row) * COUNT)),
                                 rows[row],
                                 row == 1 ? differ
                                 : row    ? INT(1)
                                          : inside);
    weft_kernel_assign(k, total, OP(total, combine, a));
    weft_kernel_end(k);
    SET_Y(INT((first_row + ROWS - 1) * COUNT), weft_kernel_reduce(k, combine, total));
}

static void check_type(weft_type type)
{
    start(type, type);
    for (int width = 0; width < WIDTHS; width++)
        build_rows(type, 1 << width, width * ROWS);
    if (!can_run())
        return;
    weft_tensor *x = keep(weft_tensor_new(context, WEFT_HOST, type, SHAPE(COUNT), NULL));
    weft_tensor *y =
        keep(weft_tensor_new(context, WEFT_HOST, type, SHAPE(WIDTHS, ROWS, COUNT), NULL));
    size_t bytes = (size_t)ROWS * COUNT * weft_type_size(type);
    char *rows = memset(weft_tensor_data(y), 0, WIDTHS * bytes);
    char program[128];
    snprintf(program, sizeof program, "i = arange(64)\nx = (i * 7 %% 47 * (i %% 3 > 0)).astype(%s)",
             weft_type_name(type));
    assert_ok(weft_eval(context, program, WEFT_ARGS(WEFT_OUT("x", x))));
    assert_ok(
        weft_kernel_run(k, WEFT_ARGS(WEFT_INT("n", VALID), WEFT_IN("x", x), WEFT_OUT("y", y))));
    for (int width = 1; width < WIDTHS; width++)
        for (size_t at = 0; at < bytes; at++)
            if (rows[width * bytes + at] != rows[at])
                fail_msg("%d lanes of %s differ in row %zu", 1 << width, weft_type_name(type),
                         at * ROWS / bytes);
}

static void vectors_agree_with_scalars(void **state)
{
    (void)state;
    for (weft_type type = 0; weft_type_name(type); type++)
        if (weft_type_is(type, WEFT_KIND_REAL) && (getenv("WEFT_TEST_TYPES") || type == WEFT_F16))
            check_type(type);
}

int main(void)
{
    const struct CMUnitTest tests[] = {KERNEL_TEST(vectors_agree_with_scalars)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
