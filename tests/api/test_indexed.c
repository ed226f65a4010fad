/* Index arrays through the C interface: bad indices, queued runs, the builder, and generated code.
 */
#include "support.h"

#include <sys/mman.h>

#include <weft/builder.h>

static weft_tensor *integers(int64_t *data, int64_t count)
{
    return keep(weft_wrap(context, data, WEFT_I64, SHAPE(count), NULL));
}

static weft_tensor *on_device(weft_type type, int rank, const int64_t *shape,
                              const weft_tensor *from)
{
    weft_tensor *made = keep(weft_tensor_new(context, WEFT_DEVICE, type, rank, shape, NULL));
    if (from)
        assert_ok(weft_tensor_copy(made, from));
    return made;
}

TEST(a_bad_index_reaches_no_page_beside_the_array)
{
    static const char *const programs[] = {
        "x[:37] = x[i]",
        "x[:32] = x.reshape(-1, 32)[i].sum(0)",
        "x[i] = 1",
        "x = scatter_add(x, i, 1)",
        "y = x.reshape(-1, 32); y[i] = 2; x = y.ravel()",
    };
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    int64_t count = (int64_t)(page / sizeof(float)), indices[37] = {0};
    char *pages = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(pages != MAP_FAILED);
    assert_int_equal(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
    weft_tensor *x = floats((float *)(pages + page), SHAPE(count), NULL);
    weft_tensor *i = integers(indices, LENGTH(indices));
    const int64_t bad[] = {count, -count - 1, (int64_t)1 << 32, INT64_MAX, INT64_MIN};
    for (int p = 0; p < LENGTH(programs); p++) {
        for (int k = 0; k < LENGTH(bad); k++) {
            indices[3] = indices[36] = bad[k];
            assert_refused(weft_eval(context, programs[p],
                                     WEFT_ARGS(WEFT_IN("x", x), WEFT_IN("i", i), WEFT_OUT("x", x))),
                           "out of range for axis 0");
        }
    }
    munmap(pages, 3 * page);
}

TEST(a_computed_python_int_that_does_not_fit_fails_the_run)
{
    static const char *const cases[][2] = {
        {"ones(2, uint8) + int(i[0])", "out of bounds for uint8"},
        {"ones(2, uint64) + int(i[1])", "out of bounds for uint64"},
        {"int(i.astype(uint64)[1])", "too large for int64"},
        {"i * 2 ** int(i[1])", "2.0 ** k"},
        {"i * 2 ** int(i[0])", "2.0 ** k"}};
    weft_tensor *i = integers((int64_t[]){300, -1}, 2), *y = NULL;
    for (int k = 0; k < LENGTH(cases); k++)
        assert_refused(
            weft_eval(context, cases[k][0], WEFT_ARGS(WEFT_IN("i", i), WEFT_NEW(NULL, &y))),
            cases[k][1]);
}

TEST(a_failed_run_makes_no_new_output)
{
    float x[] = {1, 2, 3};
    weft_tensor *y = NULL;
    assert_refused(
        weft_eval(context, "x[i]",
                  WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_IN("i", integers((int64_t[]){0, -4}, 2)),
                            WEFT_NEW(NULL, &y))),
        "index -4 is out of range for axis 0 of shape (3,)");
    assert_null(y);
}

/* A CPU runs the plan at once, and any other device reports at the wait. */
TEST(a_queued_failure_outlasts_later_runs_and_its_plan)
{
    float values[] = {10, 20, 30}, picked[2];
    weft_tensor *x = on_device(WEFT_F32, SHAPE(3), VECTOR(values));
    weft_tensor *good = on_device(WEFT_I64, SHAPE(2), integers((int64_t[]){2, -3}, 2));
    weft_tensor *bad = on_device(WEFT_I64, SHAPE(2), integers((int64_t[]){1, 7}, 2));
    weft_tensor *y = on_device(WEFT_F32, SHAPE(2), NULL);
    weft_argument fine[] = {WEFT_IN("x", x), WEFT_IN("i", good), WEFT_OUT("y", y)};
    weft_argument wrong[] = {WEFT_IN("x", x), WEFT_IN("i", bad), WEFT_OUT("y", y)};
    weft_plan *plan = make_plan("y = x[i]", fine, 3);
    assert_ok(weft_plan_enqueue(plan, NULL, fine, 3));
    assert_ok(weft_context_wait(context, NULL));

    weft_status early = weft_plan_enqueue(plan, NULL, wrong, 3);
    assert_ok(weft_plan_enqueue(plan, NULL, fine, 3));
    assert_ok(weft_plan_run(plan, fine, 3));
    weft_plan_release(plan);
    weft_status late = weft_context_wait(context, NULL);
    assert_ok(is_on_cpu() ? late : early);
    assert_refused(is_on_cpu() ? early : late, "index 7 is out of range");
    assert_ok(weft_context_wait(context, NULL));
    assert_ok(weft_tensor_copy(VECTOR(picked), y));
    assert_floats(picked, 30, 10);

    /* The context frees what a run that nobody waits for leaves behind. */
    plan = make_plan("y = x[i]", fine, 3);
    assert_ok(weft_plan_enqueue(plan, NULL, fine, 3));
    weft_plan_release(plan);
}

TEST(a_built_plan_checks_only_the_indices_that_it_uses)
{
    float values[] = {1, 2, 4}, out[3];
    weft_argument arguments[] = {WEFT_IN("x", VECTOR(values)),
                                 WEFT_IN("i", integers((int64_t[]){2, 2, 0}, 3)),
                                 WEFT_OUT(NULL, VECTOR(out))};
    weft_graph *graph = weft_graph_new(context);
    const weft_expr *x = weft_graph_input(graph, arguments[0]);
    const weft_expr *i = weft_graph_input(graph, arguments[1]);
    const weft_expr *beyond = weft_get_item(x, weft_add(i, weft_graph_int(graph, 1)));
    const weft_expr *sums = weft_graph_call(graph, "scatter_add", WEFT_EXPRS(x, i, x));
    const weft_expr *y = weft_set_item(sums, i, weft_unary("cumsum", weft_get_item(sums, i)));
    weft_plan *fine = weft_graph_plan(graph, WEFT_EXPRS(y));
    weft_plan *wrong = weft_graph_plan(graph, WEFT_EXPRS(beyond));
    weft_graph_release(graph);
    assert_ok(weft_plan_run(fine, arguments, 3));
    assert_floats(out, 19, 2, 14);
    assert_refused(weft_plan_run(wrong, arguments, 3), "index 3 is out of range");
    weft_plan_release(fine);
    weft_plan_release(wrong);
}

static const char *source_of(const char *program, int rank, const int64_t *shape)
{
    return explain(program,
                   WEFT_ARGS(WEFT_IN("x", on_device(WEFT_F32, SHAPE(500, 128), NULL)),
                             WEFT_IN("i", on_device(WEFT_I32, SHAPE(300), NULL)),
                             WEFT_OUT("y", on_device(WEFT_F32, rank, shape, NULL))),
                   WEFT_EXPLAIN_SOURCE);
}

TEST(rows_of_a_table_are_whole_packets)
{
    const char *source = source_of("y = x[i] * 2", SHAPE(300, 128));
    assert_contains(source, "no temporaries");
    assert_null(strstr(source, "gather_"));
    assert_null(strstr(source, is_on_cpu() ? "load_f32x1(" : "*(const f32x1 *)"));
}

TEST(a_gather_has_no_streaming_store_beside_it)
{
    enum { COUNT = 1 << 28 };
    weft_tensor *x = keep(weft_wrap_device(context, NULL, WEFT_F32, SHAPE(COUNT), NULL));
    weft_tensor *i = keep(weft_wrap_device(context, NULL, WEFT_I32, SHAPE(COUNT), NULL));
    weft_tensor *y = keep(weft_wrap_device(context, NULL, WEFT_F32, SHAPE(COUNT), NULL));
    const char *source =
        explain("y = x[i]", WEFT_ARGS(WEFT_IN("x", x), WEFT_IN("i", i), WEFT_OUT("y", y)),
                WEFT_EXPLAIN_SOURCE);
    assert_null(strstr(source, "stream"));
}

TEST(indices_known_when_planning_need_no_check)
{
    assert_contains(source_of("y = x[[7, 3, 3, -1]]", SHAPE(4, 128)), "1 kernel, no temporaries");
    assert_null(strstr(kept_text, "table"));
    assert_contains(source_of("y = x[:, [k * k % 128 for k in range(128)]]", SHAPE(500, 128)),
                    "table");
    assert_null(strstr(kept_text, "%check"));
}

TEST(no_atomic_operation_is_on_floats)
{
    weft_context_release(context);
    context = weft_open_target("sm_90");
    if (weft_context_status(context))
        skip_because(weft_error(context));
    const char *source = source_of("y = scatter_add(x, i, x[:300])", SHAPE(500, 128));
    assert_int_equal(occurrences(source, "atomicMax((i32 *)"), 1);
    assert_int_equal(occurrences(source, "atomicAdd((u64 *)"), 1);
    assert_int_equal(occurrences(source, "atomic"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_bad_index_reaches_no_page_beside_the_array),
        API_TEST(a_computed_python_int_that_does_not_fit_fails_the_run),
        API_TEST(a_failed_run_makes_no_new_output),
        API_TEST(a_queued_failure_outlasts_later_runs_and_its_plan),
        API_TEST(a_built_plan_checks_only_the_indices_that_it_uses),
        API_TEST(rows_of_a_table_are_whole_packets),
        API_TEST(a_gather_has_no_streaming_store_beside_it),
        API_TEST(indices_known_when_planning_need_no_check),
        API_TEST(no_atomic_operation_is_on_floats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
