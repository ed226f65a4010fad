/* The CUDA device: its memory, streams and errors, and compiling for it with no GPU.
 *
 * A test skips, with the reason, where it has no GPU or no NVRTC. WEFT_DEVICE=cuda forbids that. */
#include "support.h"

#include <dlfcn.h>
#include <semaphore.h>

/* The calls that a user of the driver would make. */
static struct {
    int (*retain)(void **context, int device);
    int (*release)(int device);
    int (*set_current)(void *context);
    int (*get_current)(void **context);
    int (*allocate)(void **memory, size_t bytes);
    int (*free)(void *memory);
    int (*fill)(void *memory, unsigned char byte, size_t bytes);
    int (*stream_create)(void **stream, unsigned flags);
    int (*stream_destroy)(void *stream);
    int (*stream_query)(void *stream);
    int (*host_function)(void *stream, void (*function)(void *), void *data);
} cu;

enum { NON_BLOCKING = 1, NOT_READY = 600 };

static void require(weft_context *opened)
{
    weft_context_release(context);
    context = opened;
    if (weft_context_status(context) && is_on_cpu())
        skip_because(weft_error(context));
    assert_ok(weft_context_status(context));
}

/* Makes the primary context current, as the runtime API would, until finish_driver(). */
static void start_driver(void)
{
    static const char *const names[] = {"cuDevicePrimaryCtxRetain",
                                        "cuDevicePrimaryCtxRelease_v2",
                                        "cuCtxSetCurrent",
                                        "cuCtxGetCurrent",
                                        "cuMemAlloc_v2",
                                        "cuMemFree_v2",
                                        "cuMemsetD8_v2",
                                        "cuStreamCreate",
                                        "cuStreamDestroy_v2",
                                        "cuStreamQuery",
                                        "cuLaunchHostFunc"};
    require(weft_open("cuda"));
    void *library = dlopen("libcuda.so.1", RTLD_LAZY), *functions[LENGTH(names)], *primary;
    for (int k = 0; k < LENGTH(names); k++)
        assert_non_null(functions[k] = dlsym(library, names[k]));
    memcpy(&cu, functions, sizeof cu);
    assert_int_equal(cu.retain(&primary, 0), 0);
    assert_int_equal(cu.set_current(primary), 0);
}

static void finish_driver(void)
{
    assert_int_equal(cu.set_current(NULL), 0);
    assert_int_equal(cu.release(0), 0);
}

static weft_tensor *on_device(weft_type type, int64_t count)
{
    return keep(weft_tensor_new(context, WEFT_DEVICE, type, SHAPE(count), NULL));
}

static int64_t integer_of(const char *program, const weft_tensor *x)
{
    int64_t result = -1;
    weft_tensor *y = keep(weft_wrap(context, &result, WEFT_I64, 0, NULL, NULL));
    assert_ok(weft_eval(context, program, WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT(NULL, y))));
    return result;
}

/* ---- With no GPU */

TEST(a_target_reports_registers_and_cannot_run)
{
    require(weft_open_target("sm_90"));
    weft_argument arguments[] = {WEFT_IN("x", on_device(WEFT_F32, 1 << 20)),
                                 WEFT_OUT(NULL, on_device(WEFT_F32, 1 << 20))};
    for (int run = 0; run < 2; run++) { /* the second finds the figures on disk */
        const char *json = explain("exp(x)", arguments, 2, WEFT_EXPLAIN_JSON);
        assert_contains(json, "\"target\": \"sm_90\", \"kernels\": 1, \"copies\": 0");
        assert_in_range(number_after(json, "\"registers\":"), 4, 255);
        assert_contains(json, "\"spill_bytes\": 0");
        require(weft_open_target("sm_90"));
    }
    assert_refused(weft_eval(context, "exp(x)", arguments, 2), "cannot run");
}

TEST(host_tensors_move_only_as_their_access_needs)
{
    require(weft_open_target("sm_90"));
    weft_tensor *host = floats(NULL, SHAPE(1000), NULL);
    const char *json =
        explain("y = x + d",
                WEFT_ARGS(WEFT_IN("x", host), WEFT_IN("unused", host),
                          WEFT_IN("d", on_device(WEFT_F32, 1000)), WEFT_OUT("y", host)),
                WEFT_EXPLAIN_JSON);
    assert_int_equal(occurrences(json, "\"to\": \"device\", \"flops\": 0, \"bytes\": 4000"), 1);
    assert_int_equal(occurrences(json, "\"to\": \"host\", \"flops\": 0, \"bytes\": 4000"), 1);
    assert_contains(json, "\"kernels\": 1, \"copies\": 2");
}

TEST(wrong_targets_are_named)
{
    static const char *const names[] = {"gfx90a", "sm_", "sm_ninety"};
    for (int k = 0; k < LENGTH(names); k++) {
        weft_context_release(context);
        context = weft_open_target(names[k]);
        assert_refused(weft_context_status(context), "such as sm_90");
    }
    require(weft_open_target("sm_90"));
    weft_context_release(context);
    context = weft_open_target("sm_10");
    assert_fails(weft_context_status(context), WEFT_ERROR_COMPILER, "does not compile for sm_10");
}

static bool names_the_missing_compiler(void)
{
    setenv("WEFT_NVRTC", "no-such-library.so", 1);
    weft_context *target = weft_open_target("sm_90");
    return weft_context_status(target) == WEFT_ERROR_COMPILER &&
           strstr(weft_error(target), "no NVRTC");
}

TEST(a_missing_nvrtc_is_named)
{
    assert_true(child_passes(start_child(names_the_missing_compiler)));
}

TEST(a_missing_gpu_is_named_and_nothing_falls_back)
{
    weft_context_release(context);
    context = weft_open("cuda:999");
    assert_contains(weft_error(context), "NVIDIA");
    weft_tensor *y = NULL;
    assert_int_not_equal(weft_eval(context, "1 + 1", WEFT_ARGS(WEFT_NEW(NULL, &y))), WEFT_OK);
    assert_null(y);
}

/* ---- With a GPU */

TEST(a_callers_memory_is_shared)
{
    start_driver();
    void *memory;
    assert_int_equal(cu.allocate(&memory, 4096), 0);
    assert_int_equal(cu.fill(memory, 3, 4096), 0);
    weft_tensor *x =
        keep(weft_wrap_device(context, (char *)memory + 4095, WEFT_U8, SHAPE(2048), LIST(-2)));
    assert_ok(weft_eval(context, "x = x + 1", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("x", x))));
    weft_tensor *whole = keep(weft_wrap_device(context, memory, WEFT_U8, SHAPE(4096), NULL));
    assert_int_equal(integer_of("sum(x)", whole), 2048 * (3 + 4));

    /* Weft needs no current context, and leaves none. */
    void *primary, *current = memory;
    assert_int_equal(cu.get_current(&primary), 0);
    assert_int_equal(cu.set_current(NULL), 0);
    assert_int_equal(integer_of("max(x)", whole), 4);
    assert_int_equal(cu.get_current(&current), 0);
    assert_null(current);
    assert_int_equal(cu.set_current(primary), 0);
    assert_int_equal(cu.free(memory), 0);
    finish_driver();
}

TEST(bad_memory_is_refused_and_the_context_lives_on)
{
    require(weft_open("cuda"));
    float host[4] = {1, 2, 3, 4};
    weft_tensor *x = on_device(WEFT_F32, 4);
    char *data = weft_tensor_data(x);
    assert_none(weft_wrap_device(context, host, WEFT_F32, SHAPE(4), NULL), "not device memory");
    assert_none(weft_wrap_device(context, data + 1, WEFT_F32, SHAPE(1), NULL), "not aligned");
    assert_none(weft_wrap_device(context, data, WEFT_F32, SHAPE(1 << 30), NULL), "allocation ends");
    assert_null(weft_tensor_new(context, WEFT_DEVICE, WEFT_U8, SHAPE((int64_t)1 << 42), NULL));
    assert_fails(weft_error_status(context), WEFT_ERROR_MEMORY, "out of memory on cuda:0");
    weft_argument arguments[] = {WEFT_IN("x", x), WEFT_OUT(NULL, x)};
    assert_fails(weft_eval(context, "x + max(materialize(arange(2**39) * x[0]))", arguments, 2),
                 WEFT_ERROR_MEMORY, "out of memory on cuda:0");

    weft_context *cpu = weft_open("cpu");
    assert_int_equal(weft_eval(cpu, "x + 1", arguments, 2), WEFT_ERROR_INPUT);
    assert_contains(weft_error(cpu), "is on cuda:0");
    weft_context_release(cpu);

    assert_ok(weft_tensor_copy(x, VECTOR(host)));
    assert_int_equal(integer_of("argmax(x)", x), 3);
}

static void hold_stream(void *gate)
{
    sem_wait(gate);
}

/* The stream is held shut, so a run that waited for it would never return. */
TEST(enqueueing_does_not_wait)
{
    start_driver();
    void *stream;
    assert_int_equal(cu.stream_create(&stream, NON_BLOCKING), 0);
    float host[] = {1, 2, 3};
    weft_tensor *x = on_device(WEFT_F32, 3);
    assert_ok(weft_tensor_copy(x, VECTOR(host)));
    weft_argument arguments[] = {WEFT_REAL("s", 1), WEFT_IN("x", x), WEFT_OUT(NULL, x)};
    weft_plan *plan = make_plan("flip(materialize(x * s))", arguments, 3);
    assert_ok(weft_plan_enqueue(plan, stream, arguments, 3));

    sem_t gate;
    sem_init(&gate, 0, 0);
    alarm(60);
    assert_int_equal(cu.host_function(stream, hold_stream, &gate), 0);
    weft_status status = WEFT_OK;
    for (int s = 2; s <= 5 && !status; s++) {
        arguments[0] = WEFT_REAL("s", s);
        status = weft_plan_enqueue(plan, stream, arguments, 3);
    }
    int progress = cu.stream_query(stream);
    sem_post(&gate);
    assert_ok(weft_context_wait(context, stream));
    alarm(0);
    assert_ok(status);
    assert_int_equal(progress, NOT_READY);
    assert_ok(weft_tensor_copy(VECTOR(host), x));
    assert_floats(host, 360, 240, 120);

    arguments[1] = WEFT_IN("x", VECTOR(host));
    assert_refused(weft_plan_enqueue(plan, stream, arguments, 3), "'x' is in host memory");
    weft_plan_release(plan);
    assert_int_equal(cu.stream_destroy(stream), 0);
    finish_driver();
}

TEST(a_tensor_may_pass_32_bits)
{
    require(weft_open("cuda"));
    static const int64_t counts[] = {((int64_t)1 << 31) + 8, ((int64_t)1 << 32) + 8};
    for (int k = 0; k < LENGTH(counts); k++) {
        int64_t n = counts[k];
        weft_tensor *owner = on_device(WEFT_U8, n);
        weft_tensor *x =
            keep(weft_wrap_device(context, weft_tensor_data(owner), WEFT_U8, SHAPE(n), NULL));
        assert_ok(weft_eval(context, "arange(n) == n - 1",
                            WEFT_ARGS(WEFT_INT("n", n), WEFT_OUT(NULL, x))));
        assert_ok(weft_eval(context, "x + 1", WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT(NULL, x))));
        assert_int_equal(integer_of("argmax(x)", x), n - 1);
        assert_int_equal(integer_of("sum(x)", x), n + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(a_target_reports_registers_and_cannot_run),
                                       API_TEST(host_tensors_move_only_as_their_access_needs),
                                       API_TEST(wrong_targets_are_named),
                                       API_TEST(a_missing_nvrtc_is_named),
                                       API_TEST(a_missing_gpu_is_named_and_nothing_falls_back),
                                       API_TEST(a_callers_memory_is_shared),
                                       API_TEST(bad_memory_is_refused_and_the_context_lives_on),
                                       API_TEST(enqueueing_does_not_wait),
                                       API_TEST(a_tensor_may_pass_32_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
