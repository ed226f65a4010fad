/* Point functions through the C interface: declared fields, contexts, pointers and files. */
#include "support.h"

#include <weft/builder.h>
#include <weft/point.h>

enum { Q = 301 };

#define FORM "(void *ctx, int Q, const float *const *in, float *const *out)"
#define FUNCTION(body)                                                                             \
    "int f" FORM "{ float *c = ctx; for (int i = 0; i < Q; i++) { " body " } return 0; }"

static const char scale[] = FUNCTION("if (in[0][i] < 0) return 5;"
                                     "out[0][i] = c[0] * in[0][i] + c[1] * in[0][Q + i];");
/* The order of the points shows in the result. */
static const char running[] = FUNCTION("out[0][i] = c[0]; c[0] = in[0][i]; c[1] += 1;");

static int compiled_scale(void *ctx, int count, const float *const *in, float *const *out)
{
    const float *c = ctx;
    for (int i = 0; i < count; i++) {
        if (in[0][i] < 0)
            return 5;
        out[0][i] = c[0] * in[0][i] + c[1] * in[0][count + i];
    }
    return 0;
}

static int compiled_running(void *ctx, int count, const float *const *in, float *const *out)
{
    float *c = ctx;
    for (int i = 0; i < count; i++) {
        out[0][i] = c[0];
        c[0] = in[0][i];
        c[1] += 1;
    }
    return 0;
}

static float x[2][Q], y[Q];
static weft_tensor *xs, *ys;

/* Declares the fields, registers the function as f, and releases its description. */
static weft_status add(weft_point *point)
{
    for (int i = 0; i < Q; i++) {
        x[0][i] = (float)i;
        x[1][i] = 1;
    }
    xs = floats(*x, SHAPE(2, Q), NULL);
    ys = floats(y, SHAPE(1, Q), NULL);
    weft_point_set_type(point, WEFT_F32);
    weft_point_add_input(point, "pair", 2);
    weft_point_add_output(point, "total", 1);
    weft_status status = weft_point_register(point, "f");
    weft_point_release(point);
    return status;
}

static weft_point *from_text(const char *text)
{
    return weft_point_from_text(context, text, "f");
}

static void assert_line(float slope, float start)
{
    for (int i = 0; i < Q; i++)
        assert_true(y[i] == slope * (float)i + start);
}

static void reopen(const char *device)
{
    weft_context_release(context);
    context = weft_open(device);
}

static void check_scale(void)
{
    float c[] = {2, 3};
    weft_argument arguments[] = {WEFT_IN("x", xs), WEFT_IN("c", VECTOR(c)), WEFT_OUT(NULL, ys)};
    weft_plan *plan = make_plan("f(x, context=c)", arguments, 3);
    assert_ok(weft_plan_run(plan, arguments, 3));
    assert_line(2, 3);
    c[0] = 4;
    assert_ok(weft_plan_run(plan, arguments, 3));
    assert_line(4, 3);
    x[0][Q - 1] = -1;
    assert_fails(weft_plan_run(plan, arguments, 3), WEFT_ERROR_FUNCTION, "f() failed with code 5");
    assert_int_equal(weft_error_code(context), 5);
    x[0][Q - 1] = Q - 1;
    assert_ok(weft_plan_run(plan, arguments, 3));
    weft_plan_release(plan);
}

static void check_running(void)
{
    float c[] = {-1, 0};
    weft_tensor *cs = VECTOR(c);
    for (int run = 0; run < 2; run++) {
        c[0] = -1;
        assert_ok(weft_eval(
            context, "y, c = f(x, context=c)",
            WEFT_ARGS(WEFT_IN("x", xs), WEFT_IN("c", cs), WEFT_OUT("y", ys), WEFT_OUT("c", cs))));
        assert_line(1, -1);
    }
    assert_floats(c, Q - 1, 2 * Q);
    assert_ok(weft_eval(context, "f(x, context=c)[0]",
                        WEFT_ARGS(WEFT_IN("x", xs), WEFT_IN("c", cs), WEFT_OUT(NULL, ys))));
    assert_floats(c, Q - 1, 2 * Q);
}

TEST(a_context_changes_between_runs_and_a_code_fails_one)
{
    assert_ok(add(from_text(scale)));
    check_scale();
}

TEST(a_writable_context_meets_each_point_once_and_in_order)
{
    weft_point *point = from_text(running);
    weft_point_set_writable_context(point, true);
    assert_ok(add(point));
    check_running();
}

TEST(points_that_run_one_at_a_time_may_write_a_static)
{
    reopen("cpu");
    weft_point *point = from_text(
        FUNCTION("static float kept; kept = c[0]; c[0] = in[0][i]; c[1] += 1; out[0][i] = kept;"));
    weft_point_set_writable_context(point, true);
    assert_ok(add(point));
    check_running();
}

static void check_constant(size_t count)
{
    float *c = new_floats((int64_t)count);
    for (size_t k = 0; k < count; k++)
        c[k] = (float)(k + 2);
    weft_point *point = from_text(scale);
    weft_point_set_constant_context(point, c, count * sizeof *c);
    c[0] = 0;
    assert_ok(add(point));
    assert_ok(weft_eval(context, "f(x)", WEFT_ARGS(WEFT_IN("x", xs), WEFT_OUT(NULL, ys))));
    assert_line(2, 3);
    assert_refused(
        weft_eval(context, "f(x, context=x)", WEFT_ARGS(WEFT_IN("x", xs), WEFT_OUT(NULL, ys))),
        "registered as constant");
}

TEST(a_constant_context_is_copied)
{
    check_constant(3);
}

TEST(a_constant_context_may_be_large)
{
    check_constant(50001);
}

TEST(a_pointer_runs_with_no_compiler)
{
    if (!is_on_cpu()) {
        assert_none(weft_point_from_pointer(context, (void (*)(void))compiled_scale),
                    "give its source");
        return;
    }
    reopen("cpu:native");
    assert_ok(add(weft_point_from_pointer(context, (void (*)(void))compiled_scale)));
    check_scale();
    reopen("cpu:native");
    weft_point *point = weft_point_from_pointer(context, (void (*)(void))compiled_running);
    weft_point_set_writable_context(point, true);
    assert_ok(add(point));
    check_running();
}

TEST(a_device_with_no_compiler_refuses_source_by_name)
{
    reopen("cpu:native");
    assert_ok(add(from_text(scale)));
    assert_refused(
        weft_eval(context, "f(x, context=x[0])", WEFT_ARGS(WEFT_IN("x", xs), WEFT_OUT(NULL, ys))),
        "the source of f()");
}

TEST(the_builder_calls_a_function)
{
    assert_ok(add(from_text(scale)));
    weft_graph *graph = weft_graph_new(context);
    const weft_expr *input = weft_graph_input(graph, WEFT_IN("x", xs));
    const weft_expr *c = weft_get_item(input, weft_graph_int(graph, 1));
    weft_plan *plan = weft_graph_plan(
        graph,
        WEFT_EXPRS(weft_graph_call(graph, "f", WEFT_EXPRS(input, weft_keyword("context", c)))));
    weft_graph_release(graph);
    assert_ok(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", xs), WEFT_OUT(NULL, ys))));
    weft_plan_release(plan);
    assert_line(1, 1);
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(text, file) >= 0 && !fclose(file));
}

TEST(a_change_to_an_included_file_reaches_the_next_evaluation)
{
    char folder[] = "/tmp/weft-point-XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    snprintf(path, sizeof path, "%s/slope.h", folder);
    write_file(path, "#define SLOPE 2");
    weft_point *point = from_text(
        "#include <slope.h>\n" FUNCTION("(void)c; out[0][i] = SLOPE * in[0][i] + START;"));
    weft_point_add_include(point, folder);
    weft_point_add_define(point, "START=7");
    assert_ok(add(point));
    for (int slope = 2; slope <= 3; slope++) {
        assert_ok(
            weft_eval(context, "f(x, context=0)", WEFT_ARGS(WEFT_IN("x", xs), WEFT_OUT(NULL, ys))));
        assert_line((float)slope, 7);
        write_file(path, "#define SLOPE 3");
    }
    assert_false(remove(path) || remove(folder));
}

TEST(sub_groups_of_another_size_give_the_same_sum)
{
    weft_point *point = from_text(scale);
    weft_point_set_subgroup_size(point, 8);
    assert_ok(add(point));
    float total[1];
    weft_argument arguments[] = {WEFT_IN("x", xs), WEFT_OUT(NULL, VECTOR(total))};
    const char *program = "sum(f(x, context=x[1]), axis=1)";
    assert_ok(weft_eval(context, program, arguments, 2));
    assert_floats(total, Q * (Q + 1) / 2.0F);
    const char *source = explain(program, arguments, 2, WEFT_EXPLAIN_SOURCE);
    assert_int_equal(occurrences(source, "sub_group_size("), occurrences(source, "group_size(8)"));
}

TEST(fields_are_named_in_failures)
{
    weft_point *point = from_text(FUNCTION("if (in[0][i] != c[0]) out[0][i] = 1;"));
    weft_point_set_checking(point, true);
    assert_ok(add(point));
    weft_argument arguments[] = {WEFT_IN("x", xs), WEFT_OUT(NULL, ys)};
    assert_refused(weft_eval(context, "f(x, x)", arguments, 2), "takes 1 input, but got 2");
    assert_refused(weft_eval(context, "f(x[:1])", arguments, 2), "input 'pair' has 2 components");
    assert_refused(weft_eval(context, "f(x, outputs=[2])", arguments, 2), "output 'total' has 1");
    assert_refused(weft_eval(context, "f(x, context=x[1])", arguments, 2),
                   "does not write all of output 'total'");
}

TEST(a_description_keeps_its_first_mistake)
{
    assert_none(weft_point_from_text(context, scale, "f(); g"), "not the name of a function");
    assert_refused(add(NULL), "not the name of a function");
    weft_point *point = from_text(scale);
    assert_refused(weft_point_add_define(point, "A=1\n#error"), "on one line");
    assert_refused(add(point), "on one line");
    point = from_text(scale);
    assert_refused(weft_point_add_output(point, "none", 0), "output 'none' has the size 0");
    weft_point_release(point);
    point = from_text(scale);
    for (char name[] = "a"; *name <= 'p'; name[0]++)
        assert_ok(weft_point_add_input(point, name, 1));
    assert_refused(add(point), "input 'pair' is one too many");
    assert_refused(add(from_text("void f(double *x) {}")), "<text>:1: 'f' must take and return");
    assert_ok(add(from_text(scale)));
    assert_refused(add(from_text(scale)), "already registered");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(a_context_changes_between_runs_and_a_code_fails_one),
        API_TEST(a_writable_context_meets_each_point_once_and_in_order),
        API_TEST(points_that_run_one_at_a_time_may_write_a_static),
        API_TEST(a_constant_context_is_copied),
        API_TEST(a_constant_context_may_be_large),
        API_TEST(a_pointer_runs_with_no_compiler),
        API_TEST(a_device_with_no_compiler_refuses_source_by_name),
        API_TEST(the_builder_calls_a_function),
        API_TEST(a_change_to_an_included_file_reaches_the_next_evaluation),
        API_TEST(sub_groups_of_another_size_give_the_same_sum),
        API_TEST(fields_are_named_in_failures),
        API_TEST(a_description_keeps_its_first_mistake)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
