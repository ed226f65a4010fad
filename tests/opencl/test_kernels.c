/* A kernel of each schedule gives the CPU's answer, with every tensor in a buffer of its exact
 * size, so that Oclgrind sees any stray access. The numbers are small and whole, so every sum is
 * exact.
 *
 * An argument is a word that the list of devices must hold. */
#include "api/support.h"

#include <weft/lattice.h>

typedef struct example {
    const char *name, *program;
    int64_t rows, columns; /* of `x`, which is float32 */
} example;

static const example examples[] = {
    {"packets and a tail", "y = x.ravel() * a + (x.ravel() > 2)", 7, 143},
    {"reversed, wrapped and padded", "y = pad(roll(x[::-1, 1::2], 3, 1), 2)", 9, 37},
    {"16-bit floats", "y = (x.astype(float16) * 3).astype(bfloat16)", 5, 52},
    {"a transpose", "y = x.T + 1", 68, 76},
    {"a ragged transpose", "y = x.T + 1", 67, 35},
    {"short rows", "y = sum(x, axis=1)", 37, 21},
    {"long rows", "y = x - max(x, axis=1, keepdims=True)", 3, 4100},
    {"rows within rows", "y = sum(max(x.reshape(5, 7, 33), axis=2), axis=1)", 35, 33},
    {"columns", "y = sum(x, axis=0)", 45, 18},
    {"a fold in pieces", "y = argmax(x)", 3, 11003},
    {"a product", "y = x @ x.T", 5, 19},
    {"a scan along rows", "y = cumsum(x, axis=1)", 11, 301},
    {"a scan down columns", "y = cumsum(x, axis=0)", 19, 44},
    {"a gather", "y = x[int32(abs(x[:, 0]))]", 13, 12},
    {"an assignment", "y = x + 0\ny[int32(abs(x[:, 0]))] = x", 23, 6},
    {"sums of floats by index", "y = scatter_add(x, int32(abs(x[:, 0])), x)", 23, 6},
    {"sums of integers by index", "y = scatter_add(zeros(9, int64), int32(abs(x[0])), int64(x[1]))",
     2, 300},
};

static weft_context *cpu;

static float *whole_numbers(int64_t count)
{
    float *numbers = new_floats(count);
    for (int64_t k = 0; k < count; k++)
        numbers[k] = (float)(k * k % 1009 % 17 - 8);
    return numbers;
}

static weft_tensor *like(const weft_tensor *model, weft_place place)
{
    return keep(weft_tensor_new(context, place, weft_tensor_type(model), weft_tensor_rank(model),
                                weft_tensor_shape(model), NULL));
}

static void assert_same(const weft_tensor *a, const weft_tensor *b)
{
    size_t bytes = weft_type_size(weft_tensor_type(a));
    for (int axis = 0; axis < weft_tensor_rank(a); axis++)
        bytes *= (size_t)weft_tensor_shape(a)[axis];
    assert_memory_equal(weft_tensor_data(a), weft_tensor_data(b), bytes);
}

static void agrees_with_the_cpu(void **state)
{
    const example *e = *state;
    weft_tensor *x = floats(whole_numbers(e->rows * e->columns), SHAPE(e->rows, e->columns), NULL);
    weft_tensor *expected = NULL, *on_device = like(x, WEFT_DEVICE);
    assert_int_equal(
        weft_eval(cpu, e->program,
                  WEFT_ARGS(WEFT_IN("x", x), WEFT_REAL("a", 0.3), WEFT_NEW("y", &expected))),
        WEFT_OK);
    weft_tensor *y = like(keep(expected), WEFT_DEVICE), *result = like(y, WEFT_HOST);
    assert_ok(weft_tensor_copy(on_device, x));
    assert_ok(weft_eval(context, e->program,
                        WEFT_ARGS(WEFT_IN("x", on_device), WEFT_REAL("a", 0.3), WEFT_OUT("y", y))));
    assert_ok(weft_tensor_copy(result, y));
    assert_same(result, expected);
}

static weft_tensor *hop(weft_context *on, const weft_tensor *links)
{
    weft_field *u = weft_field_from_tensor(on, links, 2);
    weft_tensor *y = NULL;
    weft_eval(on, "y = u @ shift(u, 0) + shift(adj(u), 1, -1)",
              WEFT_ARGS(WEFT_FIELD_IN("u", u), WEFT_NEW("y", &y)));
    weft_field_release(u);
    return keep(y);
}

TEST(a_stencil)
{
    weft_tensor *links = floats(whole_numbers(240), SHAPE(6, 10, 2, 2), NULL);
    assert_same(hop(context, links), hop(cpu, links));
}

int main(int count, char **words)
{
    char *devices = weft_devices_describe();
    bool is_there = count < 2 || strstr(devices, words[1]);
    weft_text_release(devices);
    if (!is_there) {
        fprintf(stderr, "no device is %s's\n", words[1]);
        return 1;
    }
    setenv("WEFT_DEVICE", "opencl", true);
    cpu = weft_open("cpu");
    struct CMUnitTest tests[LENGTH(examples) + 1] = {API_TEST(a_stencil)};
    for (int k = 0; k < LENGTH(examples); k++)
        tests[k + 1] = (struct CMUnitTest){examples[k].name, agrees_with_the_cpu, open_context,
                                           close_context, (void *)&examples[k]};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    weft_context_release(cpu);
    return failures;
}
