/* An expression made of calls, and poison. */
#include <weft/builder.h>

#include <assert.h>

int main(void)
{
    weft_context *context = weft_open("cpu");
    double values[] = {1, 2, 3, 4}, result[2];
    const int64_t shape[] = {2, 2};
    weft_tensor *in = weft_wrap(context, values, WEFT_F64, 2, shape, NULL);
    weft_tensor *out = weft_wrap(context, result, WEFT_F64, 1, shape, NULL);

    weft_graph *graph = weft_graph_new(context);
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", in));
    const weft_expr *flipped = weft_get_item(x, weft_graph_slice(graph, WEFT_OPEN, WEFT_OPEN, -1));
    const weft_expr *product = weft_add(weft_matmul(x, flipped), weft_graph_real(graph, 0.5));
    const weft_expr *axis = weft_keyword("axis", weft_graph_int(graph, 1));
    const weft_expr *y = weft_graph_call(graph, "sum", WEFT_EXPRS(product, axis));
    assert(!weft_expr_error(y) && weft_expr_rank(y) == 1 && weft_expr_type(y) == WEFT_F64);
    assert(weft_expr_error(weft_mul(weft_unary("no_such_function", x), y)));
    weft_plan *plan = weft_graph_plan(graph, WEFT_EXPRS(weft_keyword("y", y)));
    weft_graph_release(graph);

    weft_status status = weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", in), WEFT_OUT("y", out)));
    assert(status == WEFT_OK && result[0] == 14 && result[1] == 34);
    weft_plan_release(plan);
    weft_tensor_release(in);
    weft_tensor_release(out);
    weft_context_release(context);
}
