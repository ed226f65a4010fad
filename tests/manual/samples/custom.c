/* The samples of docs/custom.md, with checks. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <weft/custom.h>

static int compare(const void *a, const void *b)
{
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

static const char *describe(void *data, const weft_buffer *inputs, weft_buffer *outputs)
{
    return inputs[0].type == WEFT_F32 && inputs[0].rank == 1 ? NULL : "it needs a float32 vector";
}

static int run(void *data, const weft_buffer *inputs, const weft_buffer *outputs, void *stream)
{
    size_t count = inputs[0].shape[0];
    if (count) {
        memcpy(outputs[0].data, inputs[0].data, count * sizeof(float));
        qsort(outputs[0].data, count, sizeof(float), compare);
    }
    return 0;
}

static const weft_expr *combine(void *data, const weft_expr *a, const weft_expr *b)
{
    return weft_binary("hypot", a, b);
}

static float values[] = {2, -4, 1, 2}, result;

static void sort(weft_context *context, weft_tensor *x, weft_tensor *y)
{
    weft_custom_op op = {
        .size = sizeof op, .input_count = 1, .output_count = 1, .describe = describe, .run = run};
    weft_custom_register(context, "sort", &op);
    weft_eval(context, "sum(sort(abs(x))[-3:])", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT(NULL, y)));
    assert(result == 8);
}

static void reduce(weft_context *context, weft_tensor *input, weft_tensor *y)
{
    weft_graph *graph = weft_graph_new(context);
    const weft_expr *x = weft_graph_input(graph, WEFT_IN("x", input));
    const weft_expr *length =
        weft_graph_reduce(graph, combine, NULL, WEFT_EXPRS(x, weft_graph_int(graph, 0)));
    weft_plan *plan = weft_graph_plan(graph, WEFT_EXPRS(weft_keyword("y", length)));
    weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", input), WEFT_OUT("y", y)));
    assert(result > 4.9999 && result < 5.0001);
    weft_plan_release(plan);
    weft_graph_release(graph);
}

static void keep_a_temporary(weft_context *context, weft_tensor *x)
{
    float kept[4] = {0}, out[4] = {0};
    weft_tensor *squares = weft_wrap(context, kept, WEFT_F32, 1, (int64_t[]){4}, NULL);
    weft_tensor *y = weft_wrap(context, out, WEFT_F32, 1, (int64_t[]){4}, NULL);
    weft_eval(context, "squares = materialize(x * x); y = flip(squares) - x",
              WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("squares", squares), WEFT_OUT("y", y)));
    assert(kept[1] == 16 && out[2] == 15);
    weft_tensor_release(squares);
    weft_tensor_release(y);
}

int main(void)
{
    weft_context *context = weft_open("cpu");
    weft_tensor *x = weft_wrap(context, values, WEFT_F32, 1, (int64_t[]){4}, NULL);
    weft_tensor *y = weft_wrap(context, &result, WEFT_F32, 0, NULL, NULL);
    sort(context, x, y);
    reduce(context, x, y);
    keep_a_temporary(context, x);
    weft_tensor_release(x);
    weft_tensor_release(y);
    weft_context_release(context);
}
