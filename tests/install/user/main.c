#include <stdio.h>
#include <weft/weft.h>

int main(void)
{
    float x[] = {1, 2, 3}, total = 0;
    int64_t shape[] = {3};
    weft_context *context = weft_open("cpu:jit");
    weft_tensor *in = weft_wrap(context, x, WEFT_F32, 1, shape, NULL);
    weft_tensor *out = weft_wrap(context, &total, WEFT_F32, 0, NULL, NULL);
    weft_status status =
        weft_eval(context, "sum(x * x)", WEFT_ARGS(WEFT_IN("x", in), WEFT_OUT(NULL, out)));
    if (status)
        fprintf(stderr, "%s\n", weft_error(context));
    else
        printf("%g\n", total);
    weft_tensor_release(in);
    weft_tensor_release(out);
    weft_context_release(context);
    return status;
}
