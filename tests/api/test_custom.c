/* Custom ops and reducers, and evaluating a subexpression into a caller's buffer. */
#include "support.h"

#include <weft/custom.h>
#include <weft/opencl.h>
#include <weft/sycl.h>

#define UNUSED __attribute__((unused))

enum { LONGEST = 16 };

/* Moves a vector between the device and the host, so that the ops below run anywhere. */
static void transfer(const weft_buffer *buffer, float *host, bool is_to_host)
{
    weft_tensor *there = weft_wrap_device(context, buffer->data, buffer->type, buffer->rank,
                                          buffer->shape, buffer->strides);
    weft_tensor *here = weft_wrap(context, host, WEFT_F32, buffer->rank, buffer->shape, NULL);
    assert_ok(is_to_host ? weft_tensor_copy(here, there) : weft_tensor_copy(there, here));
    weft_tensor_release(there);
    weft_tensor_release(here);
}

static void fetch(const weft_buffer *buffer, float *host, void *stream)
{
    assert_ok(weft_context_wait(context, stream));
    transfer(buffer, host, true);
}

typedef struct record {
    int runs, releases, code;
    weft_buffer input;
    void *stream;
} record;

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static int run_sort(void *data, const weft_buffer *inputs, const weft_buffer *outputs, void *stream)
{
    record *r = data;
    r->runs++;
    r->input = inputs[0];
    r->stream = stream;
    float values[LONGEST];
    fetch(&inputs[0], values, stream);
    qsort(values, (size_t)inputs[0].shape[0], sizeof *values, compare_floats);
    transfer(&outputs[0], values, false);
    return r->code;
}

static void count_release(void *data)
{
    ((record *)data)->releases++;
}

static record sorting;

static void register_sort(const char *name, unsigned flags)
{
    sorting = (record){0};
    weft_custom_op op = {
        sizeof op, 1, 1, flags, &sorting, .run = run_sort, .release = count_release};
    assert_ok(weft_custom_register(context, name, &op));
}

/* Of two vectors: their elements in turn, and the total length as a scalar. */
static const char *describe_weave(UNUSED void *data, const weft_buffer *inputs,
                                  weft_buffer *outputs)
{
    if (inputs[0].rank != 1 || inputs[1].rank != 1 || inputs[0].shape[0] != inputs[1].shape[0])
        return "it needs two vectors of one length (100%s)";
    outputs[0].shape[0] *= 2;
    outputs[1].rank = 0;
    return NULL;
}

static int run_weave(UNUSED void *data, const weft_buffer *inputs, const weft_buffer *outputs,
                     void *stream)
{
    float halves[2][LONGEST], woven[LONGEST], length = (float)outputs[0].shape[0];
    fetch(&inputs[0], halves[0], stream);
    fetch(&inputs[1], halves[1], stream);
    for (int k = 0; k < outputs[0].shape[0]; k++)
        woven[k] = halves[k % 2][k / 2];
    transfer(&outputs[0], woven, false);
    transfer(&outputs[1], &length, false);
    return 0;
}

static const weft_custom_op weave = {sizeof weave, 2, 2, .describe = describe_weave,
                                     .run = run_weave};

static weft_status apply(const char *program, float *x, float *y)
{
    return weft_eval(context, program,
                     WEFT_ARGS(WEFT_IN("x", floats(x, SHAPE(4), NULL)),
                               WEFT_OUT(NULL, floats(y, SHAPE(4), NULL))));
}

TEST(an_op_composes_with_fused_work)
{
    float x[] = {3, -4, 1, -2}, y[4];
    register_sort("sort", 0);
    assert_ok(apply("sort(abs(x))[::-1] * 10 + sort(abs(x))", x, y));
    assert_floats(y, 41, 32, 23, 14);
    assert_int_equal(sorting.runs, 1);
    assert_ok(apply("sort(flip(x))", x, x));
    assert_floats(x, -4, -2, 1, 3);
    assert_int_equal(sorting.input.strides[0], 1);
}

TEST(an_op_may_follow_strides)
{
    float x[] = {3, -4, 1, -2}, y[4];
    register_sort("sort", WEFT_CUSTOM_ANY_STRIDES);
    assert_ok(apply("tile(sort(x[::-2]), 2)", x, y));
    assert_floats(y, -4, -2, -4, -2);
    assert_int_equal(sorting.input.strides[0], -2);
    assert_ok(apply("flip(sort(x))", x, y));
    assert_floats(y, 3, 1, -2, -4);
}

TEST(an_op_has_its_own_shapes)
{
    float x[] = {1, 2, 3, 4}, y[4];
    assert_ok(weft_custom_register(context, "weave", &weave));
    assert_ok(apply("woven, length = weave(x[:2], x[2:] * 10); woven + length", x, y));
    assert_floats(y, 5, 34, 6, 44);
    assert_ok(apply("x + weave(x[:0], x[:0])[1]", x, y));
    assert_floats(y, 1, 2, 3, 4);
    assert_refused(apply("weave(x, x[1:])", x, y),
                   "weave(): it needs two vectors of one length (100%s)");
    assert_contains(weft_error(context), "shape (4,) and a float32 array of shape (3,)");
    assert_refused(apply("weave(x)", x, y), "it takes 2 arguments, but got 1");
    assert_refused(apply("waeve(x, x)", x, y), "'weave'");
}

static const char *describe_badly(void *bad, UNUSED const weft_buffer *inputs, weft_buffer *outputs)
{
    outputs[0] = *(const weft_buffer *)bad;
    return NULL;
}

TEST(a_wrong_shape_rule_is_named)
{
    static weft_buffer bad;
    float x[4] = {0};
    weft_custom_op op = {sizeof op,      1, 1, .data = &bad, .describe = describe_badly,
                         .run = run_sort};
    assert_ok(weft_custom_register(context, "f", &op));
    bad = (weft_buffer){.rank = WEFT_MAX_RANK + 1};
    assert_refused(apply("f(x)", x, x), "gave output 0 the rank 17");
    bad = (weft_buffer){.rank = 1, .shape = {-1}};
    assert_refused(apply("f(x)", x, x), "the shape (-1,)");
    bad = (weft_buffer){.rank = 2, .shape = {INT64_MAX, 2}};
    assert_refused(apply("f(x)", x, x), "too");
    memset(&bad.type, 1, sizeof bad.type);
    assert_refused(apply("f(x)", x, x), "unknown type");
}

static const char *handled = "a failure that an op got over";

static int run_and_explain(void *data, const weft_buffer *inputs, const weft_buffer *outputs,
                           void *stream)
{
    (void)inputs, (void)outputs, (void)stream;
    const char *const *reason = data;
    if (*reason)
        weft_error_set(context, WEFT_ERROR_INPUT, *reason);
    return reason == &handled ? 0 : 3;
}

TEST(a_failure_may_give_its_reason)
{
    static const char *reason;
    float x[4] = {0}, y[4];
    weft_custom_op op = {sizeof op, 1, 1, .data = &reason, .run = run_and_explain};
    assert_ok(weft_custom_register(context, "solve", &op));
    reason = "it is singular";
    assert_fails(apply("solve(x)", x, y), WEFT_ERROR_FUNCTION, "with code 3: it is singular");
    assert_int_equal(weft_error_code(context), 3);
    reason = NULL;
    op.data = &handled;
    assert_ok(weft_custom_register(context, "cope", &op));
    assert_int_equal(apply("solve(cope(x))", x, y), WEFT_ERROR_FUNCTION);
    assert_string_equal(weft_error(context), "solve() failed with code 3");
}

TEST(a_failure_stops_the_run_with_its_code)
{
    float x[] = {4, 3, 2, 1}, y[] = {9, 9, 9, 9};
    register_sort("sort", 0);
    sorting.code = -42;
    assert_fails(apply("sort(-sort(x))", x, y), WEFT_ERROR_FUNCTION, "sort() failed with code -42");
    assert_int_equal(weft_error_code(context), -42);
    assert_int_equal(sorting.runs, 1);
    assert_floats(y, 9, 9, 9, 9);
    sorting.code = 0;
    assert_ok(apply("sort(-sort(x))", x, y));
    assert_floats(y, -4, -3, -2, -1);
    assert_refused(apply("(", x, y), "line 1");
    assert_int_equal(weft_error_code(context), 0);
}

TEST(a_registered_name_hides_a_built_in)
{
    float x[] = {-1, -3, 2, 0}, y[4];
    assert_ok(apply("abs(x)", x, y));
    register_sort("abs", 0);
    assert_ok(apply("abs(x)", x, y));
    assert_floats(y, -3, -1, 0, 2);
    assert_ok(apply("np.abs(x)", x, y));
    assert_floats(y, 1, 3, 2, 0);
}

TEST(a_wrong_registration_is_refused)
{
    register_sort("sort", 0);
    assert_refused(weft_custom_register(context, "sort", &weave), "already registered");
    assert_refused(weft_custom_register(context, "2x", &weave), "cannot name");
    assert_refused(weft_custom_register(context, "lambda", &weave), "keeps that word");
    assert_refused(weft_custom_register(context, "", &weave), "cannot name");
    assert_refused(weft_custom_register(context, NULL, &weave), "name is NULL");
    assert_refused(weft_custom_register(context, "f", NULL), "op is NULL");
    static const struct {
        weft_custom_op op;
        const char *words;
    } wrong[] = {{{.size = 0}, "sizeof(weft_custom_op)"},
                 {{sizeof weave, 0, 1, .run = run_sort}, "0 inputs"},
                 {{sizeof weave, 1, 9, .run = run_sort}, "9 outputs"},
                 {{sizeof weave, 1, 1, 6, .run = run_sort}, "unknown flags"},
                 {{sizeof weave, 1, 1, .run = NULL}, "no run function"}};
    for (int k = 0; k < LENGTH(wrong); k++)
        assert_refused(weft_custom_register(context, "f", &wrong[k].op), wrong[k].words);
    assert_int_equal(weft_custom_register(NULL, "f", &weave), WEFT_ERROR_MEMORY);
}

TEST(the_builder_calls_an_op_that_lasts_as_long_as_its_plan)
{
    float x[] = {2, 1, 4, 3};
    weft_tensor *t = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(4), NULL));
    weft_graph *graph = weft_graph_new(context);
    register_sort("sort", 0);
    const weft_expr *y = weft_unary("sort", weft_graph_input(graph, WEFT_IN("x", t)));
    weft_plan *plan = weft_graph_plan(graph, WEFT_EXPRS(y));
    weft_graph_release(graph);

    /* 2 is CUDA's name for the calling thread's own stream. A CPU passes any value on. */
    void *stream = (void *)weft_opencl_queue(context) ?: weft_sycl_queue(context) ?: (void *)2;
    assert_ok(weft_tensor_copy(t, VECTOR(x)));
    assert_ok(weft_plan_enqueue(plan, stream, WEFT_ARGS(WEFT_IN("x", t), WEFT_OUT(NULL, t))));
    assert_ok(weft_context_wait(context, stream));
    assert_ptr_equal(sorting.stream, stream);
    assert_ok(weft_tensor_copy(VECTOR(x), t));
    assert_floats(x, 1, 2, 3, 4);

    close_context(NULL);
    assert_int_equal(sorting.releases, 0);
    weft_plan_release(plan);
    assert_int_equal(sorting.releases, 1);
}

/* ---- Reducers */

static const weft_expr *last_argument;

static const weft_expr *call_by_name(void *name, const weft_expr *a, const weft_expr *b)
{
    return weft_binary(name, a, last_argument = b);
}

static const weft_expr *add_last_argument(__attribute__((unused)) void *data, const weft_expr *a,
                                          __attribute__((unused)) const weft_expr *b)
{
    return weft_add(a, last_argument);
}

TEST(the_builder_takes_a_reducer)
{
    float x[] = {3, 5, 4, 12}, y[2];
    weft_tensor *matrix = floats(x, SHAPE(2, 2), NULL);
    weft_graph *graph = weft_graph_new(context);
    const weft_expr *input = weft_graph_input(graph, WEFT_IN("x", matrix));
    const weft_expr *one = weft_graph_int(graph, 1);
    const weft_expr *products = weft_graph_reduce(
        graph, call_by_name, "*", WEFT_EXPRS(input, one, weft_keyword("axis", one)));
    weft_plan *plan = weft_graph_plan(graph, WEFT_EXPRS(products));
    assert_ok(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", matrix), WEFT_OUT(NULL, VECTOR(y)))));
    assert_floats(y, 15, 48);
    weft_plan_release(plan);

    plan = weft_graph_plan(graph, WEFT_EXPRS(weft_add(products, last_argument)));
    assert_refused(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", matrix), WEFT_OUT(NULL, VECTOR(y)))),
                   "is used outside it");
    weft_plan_release(plan);
    assert_contains(
        weft_expr_error(weft_graph_reduce(graph, add_last_argument, NULL, WEFT_EXPRS(input, one))),
        "only its two arguments");
    assert_contains(
        weft_expr_error(weft_graph_reduce(graph, call_by_name, "nothing", WEFT_EXPRS(input, one))),
        "no function 'nothing'");
    assert_contains(weft_expr_error(weft_graph_reduce(graph, NULL, NULL, WEFT_EXPRS(input, one))),
                    "NULL");
    weft_graph_release(graph);
}

/* ---- Subexpressions */

TEST(a_subexpression_goes_into_the_callers_buffer)
{
    float x[] = {1, 2, 3, 4}, squares[8] = {0}, y[4];
    weft_argument arguments[] = {WEFT_IN("x", VECTOR(x)), WEFT_OUT("y", VECTOR(y)),
                                 WEFT_OUT("squares", floats(squares, SHAPE(4), LIST(2)))};
    const char *program = "squares = materialize(x * x); y = flip(squares) - x";
    assert_ok(weft_eval(context, program, arguments, 3));
    assert_floats(squares, 1, 0, 4, 0, 9, 0, 16, 0);
    assert_floats(y, 15, 7, 1, -3);
    if (is_on_cpu())
        assert_contains(explain(program, arguments, 3, 0), "2 kernels, no temporaries");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(an_op_composes_with_fused_work),
        API_TEST(an_op_may_follow_strides),
        API_TEST(an_op_has_its_own_shapes),
        API_TEST(a_wrong_shape_rule_is_named),
        API_TEST(a_failure_may_give_its_reason),
        API_TEST(a_failure_stops_the_run_with_its_code),
        API_TEST(a_registered_name_hides_a_built_in),
        API_TEST(a_wrong_registration_is_refused),
        API_TEST(the_builder_calls_an_op_that_lasts_as_long_as_its_plan),
        API_TEST(the_builder_takes_a_reducer),
        API_TEST(a_subexpression_goes_into_the_callers_buffer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
