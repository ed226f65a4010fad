/* Outputs that are larger than the cache, whose stores go past it, directly or through a stage. */
#include "support.h"

#include <weft/lattice.h>

enum { ELEMENTS = 1 << 23, LINE = 16 };

/* A machine with more cores counts on a cache that would hold these. */
static bool streams(void)
{
#ifdef __x86_64__
    return is_on_cpu() && !runs_only_tapes() && sysconf(_SC_NPROCESSORS_ONLN) <= 16;
#else
    return false;
#endif
}

/* The output starts `offset` floats after a line does. */
static void check_rows(int64_t columns, int offset, const char *expected)
{
    static const char program[] = "x + x[:, :1]";
    int64_t rows = ELEMENTS / columns + 1, count = rows * columns;
    float *x = new_floats(count), *room = new_floats(count + 2 * LINE + 1);
    float *y = room + LINE + offset;
    for (int64_t k = -1; k <= count; k++)
        y[k] = -1;
    for (int64_t k = 0; k < count; k++)
        x[k] = (float)(k % 1009);
    weft_argument arguments[] = {WEFT_IN("x", floats(x, SHAPE(rows, columns), NULL)),
                                 WEFT_OUT(NULL, floats(y, SHAPE(rows, columns), NULL))};
    assert_ok(weft_eval(context, program, arguments, 2));
    int64_t wrong = y[-1] != -1 || y[count] != -1;
    for (int64_t k = 0; k < count; k++)
        wrong += y[k] != x[k] + x[k - k % columns];
    assert_int_equal(wrong, 0);
    if (streams())
        assert_contains(explain(program, arguments, 2, WEFT_EXPLAIN_SOURCE), expected);
}

TEST(aligned_rows_stream_as_they_are)
{
    check_rows(1024, 0, "stream_f32");
}

TEST(other_rows_are_staged)
{
    check_rows(1024, 4, "stream_bytes(");
    check_rows(1031, 1, "stream_bytes(");
    check_rows(100003, 15, "stream_bytes(");
}

TEST(a_field_of_matrices_is_prefetched_and_streamed_by_rows)
{
    static const char program[] = "B = A @ shift(A, 1)";
    for (int64_t width = 12; width <= 16; width += 4) {
        weft_lattice *lattice = weft_lattice_new(context, 2, LIST(width, 1 << 15));
        weft_field *a = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F64, SHAPE(4, 4));
        weft_field *b = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F64, SHAPE(4, 4));
        weft_argument arguments[] = {WEFT_FIELD_IN("A", a), WEFT_FIELD_OUT("B", b)};
        assert_ok(weft_eval(context,
                            "(arange(16).reshape(4, 4) + coordinate(0) * coordinate(1) % 7) * 1.0",
                            WEFT_ARGS(WEFT_FIELD_IN("A", a), WEFT_FIELD_OUT(NULL, a))));
        assert_ok(weft_eval(context, program, arguments, 2));
        float wrong[] = {1};
        assert_ok(weft_eval(
            context, "float32(site_sum(sum(B != A @ shift(A, 1))))[None]",
            WEFT_ARGS(arguments[0], WEFT_FIELD_IN("B", b), WEFT_OUT(NULL, VECTOR(wrong)))));
        assert_floats(wrong, 0);
        if (streams()) {
            const char *source = explain(program, arguments, 2, WEFT_EXPLAIN_SOURCE);
            assert_contains(source, "stream_");
            assert_true(occurrences(source, "distant(A") + occurrences(source, "AFTER(A") >= 8);
        }
        weft_field_release(a);
        weft_field_release(b);
        weft_lattice_release(lattice);
    }
}

TEST(stepped_and_reversed_loads_are_prefetched)
{
    if (!is_on_cpu() || runs_only_tapes())
        skip_because("only a CPU's compiled kernels prefetch");
    const char *const programs[] = {"sum(x[::2])", "sum(x[::-1] * arange(len(x)))"};
    weft_argument arguments[] = {WEFT_IN("x", floats(NULL, SHAPE(ELEMENTS), NULL)),
                                 WEFT_OUT(NULL, floats(NULL, 0, NULL, NULL))};
    for (int k = 0; k < LENGTH(programs); k++)
        assert_contains(explain(programs[k], arguments, 2, WEFT_EXPLAIN_SOURCE), "distant(x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(aligned_rows_stream_as_they_are), API_TEST(other_rows_are_staged),
        API_TEST(stepped_and_reversed_loads_are_prefetched),
        API_TEST(a_field_of_matrices_is_prefetched_and_streamed_by_rows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
