/* A second context on the first one's queue, which works in a part of its buffer. Where there is no
 * OpenCL device, only the refusals are tried. */
#include <weft/opencl.h>

#include <assert.h>
#include <stdio.h>

static void share(weft_context *first)
{
    weft_context *second = weft_opencl_open(weft_opencl_queue(first));
    float values[] = {1, 2, 3, 4};
    const int64_t whole[] = {4}, part[] = {2};
    weft_tensor *host = weft_wrap(first, values, WEFT_F32, 1, whole, NULL);
    weft_tensor *x = weft_tensor_new(first, WEFT_DEVICE, WEFT_F32, 1, whole, NULL);
    weft_status status = weft_tensor_copy(x, host);
    assert(status == WEFT_OK);

    size_t offset = 0;
    struct _cl_mem *buffer = weft_opencl_buffer(first, weft_tensor_data(x), &offset);
    weft_tensor *end = weft_opencl_wrap(second, buffer, offset + 8, WEFT_F32, 1, part, NULL);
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
    weft_context *cpu = weft_open("cpu"), *none = weft_opencl_open(NULL);
    assert(!weft_opencl_queue(cpu) && weft_context_status(none) != WEFT_OK);
    weft_context *context = weft_open("opencl");
    if (weft_context_status(context) == WEFT_OK)
        share(context);
    else
        printf("skipped: %s\n", weft_error(context));
    weft_context_release(context);
    weft_context_release(none);
    weft_context_release(cpu);
}
