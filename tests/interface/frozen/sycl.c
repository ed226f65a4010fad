/* A second context on the first one's queue, which works in its USM. Where there is no SYCL device,
 * only the refusals are tried. */
#include <weft/sycl.h>

#include <assert.h>
#include <stdio.h>

static void share(weft_context *first)
{
    weft_context *second = weft_sycl_open(weft_sycl_queue(first), WEFT_SYCL_NATIVE);
    float values[] = {1, 2, 3, 4};
    const int64_t whole[] = {4}, part[] = {2};
    weft_tensor *host = weft_wrap(first, values, WEFT_F32, 1, whole, NULL);
    weft_tensor *x = weft_tensor_new(first, WEFT_DEVICE, WEFT_F32, 1, whole, NULL);
    weft_status status = weft_tensor_copy(x, host);
    size_t offset = 0;
    assert(status == WEFT_OK && !weft_sycl_buffer(weft_tensor_data(x), &offset));

    float *usm = (float *)weft_tensor_data(x);
    weft_tensor *end = weft_wrap_device(second, usm + 2, WEFT_F32, 1, part, NULL);
    status = weft_eval(second, "x = -x", WEFT_ARGS(WEFT_IN("x", end), WEFT_OUT("x", end)));
    assert(status == WEFT_OK);
    status = weft_tensor_copy(host, x);
    assert(status == WEFT_OK && values[1] == 2 && values[2] == -3);

    weft_tensor_release(end);
    weft_tensor_release(x);
    weft_tensor_release(host);
    weft_context_release(second);
}

int main(void)
{
    weft_context *cpu = weft_open("cpu"), *none = weft_sycl_open(NULL, WEFT_SYCL_GENERATED);
    assert(!weft_sycl_queue(cpu) && weft_context_status(none) != WEFT_OK);
    weft_context *context = weft_open("sycl");
    if (weft_context_status(context) == WEFT_OK)
        share(context);
    else
        printf("skipped: %s\n", weft_error(context));
    weft_context_release(context);
    weft_context_release(none);
    weft_context_release(cpu);
}
