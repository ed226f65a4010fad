/* The expression builder: values, poison, lifetimes and scale. */
#include "support.h"

#include <weft/builder.h>

static weft_graph *graph;

static int open_graph(void **state)
{
    open_context(state);
    graph = weft_graph_new(context);
    return 0;
}

static int close_graph(void **state)
{
    weft_graph_release(graph);
    return close_context(state);
}

#define GRAPH_TEST(name) cmocka_unit_test_setup_teardown(name, open_graph, close_graph)
#define CALL(function, ...) weft_graph_call(graph, function, WEFT_EXPRS(__VA_ARGS__))
#define INT(value) weft_graph_int(graph, value)
#define assert_poison(expr, words) assert_contains(weft_expr_error(expr), words)

static weft_plan *plan_of(const weft_expr *const *outputs, size_t count)
{
    weft_plan *plan = weft_graph_plan(graph, outputs, count);
    if (!plan)
        fail_msg("no plan: %s", weft_error(context));
    return plan;
}

static void run_once(const weft_expr *output, const weft_argument *arguments, size_t count)
{
    weft_plan *plan = plan_of(&output, 1);
    assert_ok(weft_plan_run(plan, arguments, count));
    weft_plan_release(plan);
}

TEST(nested_calls_compute_and_scalars_change_between_runs)
{
    float a[] = {1, 2, 3}, b[] = {10, 20, 30}, y[3];
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("a", VECTOR(a)));
    const weft_expr *z = weft_graph_input(graph, WEFT_IN("b", VECTOR(b)));
    const weft_expr *s = weft_graph_input(graph, WEFT_REAL("s", 0));
    const weft_expr *factor = weft_div(weft_graph_real(graph, 1), s);
    weft_plan *plan = plan_of(WEFT_EXPRS(weft_sub(weft_add(weft_mul(factor, x), z), INT(1))));
    assert_int_equal(weft_plan_output_type(plan, 0), WEFT_F32);
    for (int i = 1; i <= 2; i++) {
        assert_ok(
            weft_plan_run(plan, WEFT_ARGS(WEFT_IN("a", VECTOR(a)), WEFT_IN("b", VECTOR(b)),
                                          WEFT_REAL("s", 1.0 / i), WEFT_OUT(NULL, VECTOR(y)))));
        assert_floats(y, 9 + i, 19 + 2 * i, 29 + 3 * i);
    }
    weft_plan_release(plan);
}

TEST(calls_take_keywords_and_outputs_take_names)
{
    float a[] = {1, 2, 3, 4, 5, 6}, sums[2], padded[4];
    weft_tensor *matrix = floats(a, SHAPE(2, 3), NULL);
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", matrix));
    const weft_expr *sum = CALL("sum", x, weft_keyword("axis", INT(-1)));
    const weft_expr *pad = CALL("pad", sum, weft_graph_ints(graph, LIST(0, 2), 2),
                                weft_keyword("mode", weft_graph_string(graph, "edge")));
    weft_plan *plan = plan_of(WEFT_EXPRS(weft_keyword("sums", sum), weft_keyword("padded", pad)));
    assert_ok(
        weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", matrix), WEFT_OUT("padded", VECTOR(padded)),
                                      WEFT_OUT("sums", VECTOR(sums)))));
    assert_floats(sums, 6, 15);
    assert_floats(padded, 6, 15, 15, 15);
    weft_plan_release(plan);
}

TEST(subscripts_read_and_assign)
{
    float a[] = {1, 2, 3, 4, 5, 6}, y[2];
    weft_tensor *matrix = floats(a, SHAPE(2, 3), NULL);
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", matrix));
    const weft_expr *backwards = weft_graph_slice(graph, WEFT_OPEN, WEFT_OPEN, -1);
    x = weft_set_item(x, INT(0), weft_get_item(weft_get_item(x, INT(1)), backwards));
    x = weft_set_item(x, weft_binary("==", x, INT(5)), INT(0));
    const weft_expr *key = weft_graph_tuple(
        graph, WEFT_EXPRS(weft_graph_ellipsis(graph), weft_graph_slice(graph, 1, WEFT_OPEN, 1)));
    const weft_expr *weights = weft_graph_ints(graph, LIST(1, 10), 2);
    const weft_expr *product = weft_matmul(weft_get_item(x, key), weft_unary("float32", weights));
    run_once(weft_unary("-", product), WEFT_ARGS(WEFT_IN("x", matrix), WEFT_OUT(NULL, VECTOR(y))));
    assert_floats(y, -40, -60);
}

TEST(an_expression_tells_its_type_and_shape)
{
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", floats(NULL, SHAPE(2, 3), NULL)));
    const weft_expr *y =
        CALL("max", weft_mul(x, weft_graph_complex(graph, 0, 1)), weft_graph_none(graph),
             weft_keyword("keepdims", weft_graph_bool(graph, true)));
    assert_null(weft_expr_error(y));
    assert_int_equal(weft_expr_type(y), WEFT_C64);
    assert_int_equal(weft_expr_rank(y), 2);
    assert_memory_equal(weft_expr_shape(y), LIST(1, 1), 2 * sizeof(int64_t));
    assert_int_equal(weft_expr_type(CALL("astype", x, weft_graph_type(graph, WEFT_U8))), WEFT_U8);
    assert_int_equal(weft_expr_rank(INT(3)), 0);
    assert_int_equal(weft_expr_rank(weft_graph_none(graph)), -1);
}

TEST(poison_carries_the_first_message_and_the_graph_stays_usable)
{
    float a[] = {1, 4, 9}, y[3];
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", VECTOR(a)));
    const weft_expr *first = weft_add(x, CALL("zeros", INT(4)));
    const weft_expr *later = weft_unary("no_such_function", weft_keyword("x", weft_mul(x, first)));
    assert_ptr_equal(later, first);
    assert_poison(later, "(3,) and (4,)");
    assert_int_equal(weft_expr_rank(later), -1);
    assert_none(weft_graph_plan(graph, WEFT_EXPRS(later)), "(3,) and (4,)");
    run_once(weft_unary("sqrt", x), WEFT_ARGS(WEFT_IN("x", VECTOR(a)), WEFT_OUT(NULL, VECTOR(y))));
    assert_floats(y, 1, 2, 3);
}

TEST(wrong_calls_name_their_cause)
{
    float a[3];
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", VECTOR(a)));
    const weft_expr *axis = weft_keyword("axis", INT(0));
    assert_poison(weft_unary("sqrtt", x), "did you mean 'sqrt'");
    assert_poison(weft_unary("pi", x), "cannot be called");
    assert_poison(weft_binary("<>", x, x), "no operator '<>'");
    assert_poison(CALL("+", x, x, x), "one or two operands");
    assert_poison(weft_add(x, axis), "no keywords");
    assert_poison(CALL("sum", axis, x), "follows the keyword 'axis'");
    assert_poison(weft_get_item(x, axis), "the keyword 'axis'");
    assert_poison(weft_graph_type(graph, (weft_type)99), "99");
    assert_poison(weft_graph_input(graph, WEFT_REAL("x", 1)), "'x' already");
    assert_poison(weft_graph_input(graph, WEFT_OUT("y", VECTOR(a))), "WEFT_IN");
    assert_none(weft_graph_plan(graph, WEFT_EXPRS(x, x)), "no name");
    assert_none(weft_graph_plan(graph, WEFT_EXPRS(axis, axis)), "same name");
    assert_none(weft_graph_plan(graph, WEFT_EXPRS(weft_graph_none(graph))), "None");
    assert_none(weft_graph_plan(graph, NULL, 0), "at least one");

    weft_graph *other = weft_graph_new(context);
    assert_poison(weft_add(x, weft_graph_int(other, 1)), "another graph");
    weft_graph_release(other);
}

TEST(null_is_poison_everywhere)
{
    const weft_expr *one = INT(1);
    assert_poison(weft_add(NULL, one), "NULL");
    assert_poison(weft_add(NULL, NULL), "NULL");
    assert_poison(weft_unary(NULL, one), "NULL");
    assert_poison(weft_keyword(NULL, one), "NULL");
    assert_poison(weft_graph_string(graph, NULL), "NULL");
    assert_poison(weft_graph_ints(graph, NULL, 2), "NULL");
    assert_poison(weft_graph_tuple(graph, NULL, 2), "NULL");
    assert_poison(weft_graph_input(graph, WEFT_IN("x", NULL)), "NULL");
    assert_null(weft_graph_new(NULL));
    assert_null(weft_graph_slice(NULL, 0, 1, 1));
    assert_null(weft_graph_plan(NULL, WEFT_EXPRS(one)));
    weft_graph_release(NULL);
}

TEST(a_plan_outlives_its_graph_its_context_and_the_callers_text)
{
    float a[] = {1, 2}, y[2];
    char name[] = "x";
    weft_context *own = weft_open(NULL);
    weft_graph *brief = weft_graph_new(own);
    weft_context_release(own);
    const weft_expr *x = weft_graph_input(brief, WEFT_IN(name, VECTOR(a)));
    name[0] = 'y';
    const weft_expr *output = weft_keyword(name, weft_mul(x, x));
    name[0] = '?';
    weft_plan *plan = weft_graph_plan(brief, WEFT_EXPRS(output));
    assert_null(weft_expr_error(weft_graph_input(brief, WEFT_INT("later", 1))));
    weft_graph_release(brief);
    assert_ok(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", VECTOR(a)), WEFT_OUT("y", VECTOR(y)))));
    assert_floats(y, 1, 4);
    weft_plan_release(plan);
}

static const weft_expr *add_one_many_times(weft_tensor *start)
{
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", start)), *one = INT(1);
    for (int i = 0; i < 300000; i++)
        x = weft_add(x, one);
    return x;
}

TEST(a_long_chain_is_freed_unevaluated)
{
    assert_null(weft_expr_error(add_one_many_times(floats(NULL, SHAPE(2), NULL))));
}

TEST(a_long_chain_is_evaluated)
{
    float a[] = {0, 1}, y[2];
    run_once(add_one_many_times(VECTOR(a)),
             WEFT_ARGS(WEFT_IN("x", VECTOR(a)), WEFT_OUT(NULL, VECTOR(y))));
    assert_floats(y, 300000, 300001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(nested_calls_compute_and_scalars_change_between_runs),
        GRAPH_TEST(calls_take_keywords_and_outputs_take_names),
        GRAPH_TEST(subscripts_read_and_assign),
        GRAPH_TEST(an_expression_tells_its_type_and_shape),
        GRAPH_TEST(poison_carries_the_first_message_and_the_graph_stays_usable),
        GRAPH_TEST(wrong_calls_name_their_cause),
        GRAPH_TEST(null_is_poison_everywhere),
        GRAPH_TEST(a_plan_outlives_its_graph_its_context_and_the_callers_text),
        GRAPH_TEST(a_long_chain_is_freed_unevaluated),
        GRAPH_TEST(a_long_chain_is_evaluated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
