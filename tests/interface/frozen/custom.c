/* A custom operation with a shape rule, and its failure. */
#include <weft/custom.h>

#include <assert.h>

static const char *describe(void *data, const weft_buffer *inputs, weft_buffer *outputs)
{
    (void)data;
    outputs[0].rank = 0;
    return inputs[0].type == WEFT_I32 && inputs[0].rank == 1 ? NULL : "it takes a vector of int32";
}

static int take_last(void *data, const weft_buffer *inputs, const weft_buffer *outputs,
                     void *stream)
{
    (void)stream;
    const int32_t *values = (const int32_t *)inputs[0].data;
    *(int32_t *)outputs[0].data = values[(inputs[0].shape[0] - 1) * inputs[0].strides[0]];
    return *(int *)data;
}

static void release(void *data)
{
    *(int *)data = -1;
}

int main(void)
{
    weft_context *context = weft_open("cpu");
    int code = 0;
    weft_custom_op op = {sizeof op, 1,        1,         WEFT_CUSTOM_ANY_STRIDES,
                         &code,     describe, take_last, release};
    weft_status status = weft_custom_register(context, "last", &op);
    assert(status == WEFT_OK);

    int32_t values[] = {3, 5, 8}, result = 0;
    const int64_t shape[] = {3};
    weft_tensor *x = weft_wrap(context, values, WEFT_I32, 1, shape, NULL);
    weft_tensor *y = weft_wrap(context, &result, WEFT_I32, 0, NULL, NULL);
    const weft_argument bound[] = {WEFT_IN("x", x), WEFT_OUT(NULL, y)};
    status = weft_eval(context, "last(x[::-1]) + last(2 * x)", bound, 2);
    assert(status == WEFT_OK && result == 19);
    assert(weft_eval(context, "last(x / 2)", bound, 2) == WEFT_ERROR_INPUT);
    code = 42;
    status = weft_eval(context, "last(x)", bound, 2);
    assert(status == WEFT_ERROR_FUNCTION && weft_error_code(context) == 42);

    weft_tensor_release(x);
    weft_tensor_release(y);
    weft_context_release(context);
    assert(code == -1);
}
