/* Tensors, one-call evaluation, plans and errors. */
#include <weft/weft.h>

#include <assert.h>
#include <string.h>

static void count_step(void *data, const weft_step_time *step)
{
    *(int *)data += step->kind && step->seconds >= 0;
}

static void plan_and_run(weft_context *context, weft_tensor *x)
{
    weft_plan *plan = weft_plan_new(context, "sum(x, axis=1) + k, max(x)",
                                    WEFT_ARGS(WEFT_IN("x", x), WEFT_INT("k", 0)));
    assert(weft_plan_output_count(plan) == 2 && weft_plan_result_is_tuple(plan));
    assert(strcmp(weft_plan_output_name(plan, 1), "result[1]") == 0);
    assert(weft_plan_output_type(plan, 0) == WEFT_F32 && weft_plan_output_rank(plan, 1) == 0);
    assert(weft_plan_output_shape(plan, 0)[0] == 2);

    float largest = 0;
    weft_tensor *sums = NULL, *top = weft_wrap(context, &largest, WEFT_F32, 0, NULL, NULL);
    weft_argument bound[] = {WEFT_IN("x", x), WEFT_INT("k", 100), WEFT_NEW("result[0]", &sums),
                             WEFT_OUT("result[1]", top)};
    assert(weft_plan_accepts(plan, bound, 4));
    int steps = 0;
    weft_status status = weft_plan_profile(plan, bound, 4, count_step, &steps);
    assert(status == WEFT_OK && steps > 0 && largest == 6);
    assert(((float *)weft_tensor_data(sums))[1] == 115);

    bound[1] = WEFT_INT("k", -6);
    bound[2] = WEFT_OUT("result[0]", sums);
    status = weft_plan_run(plan, bound, 4);
    assert(status == WEFT_OK && ((float *)weft_tensor_data(sums))[0] == 0);
    char *text = weft_plan_explain(plan, bound, 4, WEFT_EXPLAIN_JSON);
    assert(text[0] == '{' && strstr(text, "\"kernels\"") && strstr(text, "\"temporary_bytes\""));
    weft_text_release(text);
    weft_tensor_release(sums);
    weft_tensor_release(top);
    weft_plan_release(plan);
}

int main(void)
{
    weft_context *context = weft_open("cpu");
    assert(weft_context_status(context) == WEFT_OK && strchr(weft_version(), '.'));
    assert(weft_type_size(WEFT_C64) == 8 && strcmp(weft_type_name(WEFT_BF16), "bfloat16") == 0);

    float values[] = {1, 2, 3, 4, 5, 6}, by_columns[6];
    const int64_t shape[] = {2, 3}, strides[] = {1, 2};
    weft_tensor *x = weft_wrap(context, values, WEFT_F32, 2, shape, NULL);
    weft_tensor *y = weft_wrap(context, by_columns, WEFT_F32, 2, shape, strides);
    weft_status status = weft_eval(
        context, "y = x * a", WEFT_ARGS(WEFT_IN("x", x), WEFT_REAL("a", 0.5), WEFT_OUT("y", y)));
    assert(status == WEFT_OK && by_columns[1] == 2 && by_columns[2] == 1);
    status = weft_tensor_copy(y, x);
    assert(status == WEFT_OK && by_columns[1] == 4);
    plan_and_run(context, x);

    status = weft_eval(context, "y = x + x.T", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("y", y)));
    assert(status == WEFT_ERROR_INPUT && weft_error_status(context) == status);
    assert(strstr(weft_error(context), "(2, 3)") && by_columns[1] == 4);

    weft_context_release(context);
    weft_tensor_release(x);
    weft_tensor_release(y);
}
