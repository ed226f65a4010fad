/* Devices that lack something, and drivers that fail. lesser.c makes them of the real one. */
#include <weft/point.h>

#include "api/support.h"

static float x[] = {1, 2, 3}, y[3];

static void open_as(const char *words)
{
    setenv("LESSER_OPENCL", words, true);
    weft_context_release(context);
    context = weft_open("opencl");
}

static weft_status run(const char *program, double a)
{
    return weft_eval(
        context, program,
        WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_REAL("a", a), WEFT_OUT("y", VECTOR(y))));
}

TEST(a_missing_or_failing_driver_is_named_and_spares_the_cpu)
{
    static const char *const faults[][2] = {{"no-devices", "install a driver"},
                                            {"failing-driver", "could not list a driver's devices"},
                                            {"no-compiler", "has no compiler"},
                                            {"tiny-groups", "cannot run groups of 64"}};
    for (int k = 0; k < LENGTH(faults); k++) {
        open_as(faults[k][0]);
        assert_fails(weft_context_status(context), WEFT_ERROR_DEVICE, faults[k][1]);
        assert_contains(keep_text(weft_devices_describe()), faults[k][1]);
        weft_context_release(context);
        context = weft_open("cpu");
        assert_ok(run("y = x + a", k));
        assert_floats(y, 1 + k, 2 + k, 3 + k);
    }
}

TEST(a_device_goes_by_its_number)
{
    context = weft_open("opencl:999");
    assert_refused(weft_context_status(context), "there is no opencl:999");
    weft_context_release(context);
    context = weft_open("opencl:gpu");
    assert_refused(weft_context_status(context), "goes by its number");
}

TEST(the_list_gives_each_devices_limits)
{
    open_as("no-doubles small-groups small-buffers");
    const char *list = keep_text(weft_devices_describe());
    assert_contains(list, "buffers to 1 MiB, groups to 64,");
    assert_contains(list, "no float64");
}

TEST(a_build_failure_shows_the_log)
{
    open_as("failing-compiler");
    assert_fails(run("y = x * a - 12345", 1), WEFT_ERROR_COMPILER, "the compiler is out of order");
}

TEST(a_compiler_that_ignores_line_directives_still_names_the_users_line)
{
    open_as("physical-lines");
    weft_point *point = weft_point_from_text(
        context, "#line 40 \"mine.h\"\nfloat f(float x)\n{\n    return x + nowhere;\n}\n", "f");
    assert_ok(weft_point_register(point, "f"));
    weft_point_release(point);
    assert_contains(run("y = f(x)", 0) ? weft_error(context) : "", "mine.h:42:");
}

TEST(a_cached_binary_needs_no_compiling)
{
    open_as("");
    assert_ok(run("y = x + a", 1));
    open_as("failing-compiler");
    assert_ok(run("y = x + a", 2));
    assert_floats(y, 3, 4, 5);
}

TEST(the_context_outlives_a_failed_launch)
{
    open_as("failing-launch");
    assert_fails(run("y = x + a", 1), WEFT_ERROR_DEVICE, "could not launch a kernel");
    unsetenv("LESSER_OPENCL");
    assert_ok(run("y = x + a", 4));
    assert_floats(y, 5, 6, 7);
}

TEST(too_large_a_buffer_is_refused)
{
    open_as("small-buffers");
    assert_null(weft_tensor_new(context, WEFT_DEVICE, WEFT_U8, SHAPE(2000000), NULL));
    assert_fails(weft_error_status(context), WEFT_ERROR_MEMORY,
                 "2000000 bytes, since its largest buffer has 1048576");
}

TEST(a_device_without_doubles_refuses_them_by_name)
{
    open_as("no-doubles");
    double wide[3] = {0};
    weft_tensor *w = keep(weft_wrap(context, wide, WEFT_F64, SHAPE(3), NULL));
    assert_refused(
        weft_eval(context, "y = w + 1", WEFT_ARGS(WEFT_IN("w", w), WEFT_OUT("y", VECTOR(y)))),
        "this device has no float64, which 'w' needs");
    assert_refused(run("y = float32(sqrt(float64(x) + a))", 1), "this device has no float64");
}

/* In float32, a - 1 would be 0. */
TEST(bound_scalars_keep_their_precision_without_doubles)
{
    open_as("no-doubles");
    const char *program = "y = x * ((a - 1) * 2**40) + (a > 1) + float32(exp(a - a)) / 2";
    weft_plan *plan = make_plan(
        program, WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_REAL("a", 0), WEFT_OUT("y", VECTOR(y))));
    assert_ok(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_REAL("a", 1 + 0x1p-39),
                                            WEFT_OUT("y", VECTOR(y)))));
    assert_floats(y, 3.5F, 5.5F, 7.5F);
    assert_ok(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_REAL("a", 1 - 0x1p-40),
                                            WEFT_OUT("y", VECTOR(y)))));
    assert_floats(y, -0.5F, -1.5F, -2.5F);
    weft_plan_release(plan);
}

/* The plain target takes 1024 bytes of arguments. Each fold here has a state of two members. */
TEST(many_long_folds_fit_the_arguments)
{
    context = weft_open_target("opencl");
    const char *report = explain("y = sum(argmax(x + k) for k in range(60))",
                                 WEFT_ARGS(WEFT_IN("x", floats(NULL, SHAPE(1 << 22), NULL)),
                                           WEFT_OUT("y", floats(y, 0, NULL, NULL))),
                                 WEFT_EXPLAIN_SOURCE);
    assert_contains(report, ": 2 kernels");
    assert_int_equal(occurrences(report, "base, u64 "), (1 + 2) + (2 + 1));
}

TEST(the_target_shows_source_with_no_device)
{
    setenv("LESSER_OPENCL", "failing-driver", true);
    context = weft_open_target("opencl");
    assert_contains(explain("y = x + 1",
                            WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_OUT("y", VECTOR(y))),
                            WEFT_EXPLAIN_SOURCE),
                    "__kernel void");
    assert_refused(run("y = x + a", 1), "has no device");
}

#define FAULT_TEST(name) cmocka_unit_test_teardown(name, restore)

static int restore(void **state)
{
    unsetenv("LESSER_OPENCL");
    return close_context(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAULT_TEST(a_missing_or_failing_driver_is_named_and_spares_the_cpu),
        FAULT_TEST(a_device_goes_by_its_number),
        FAULT_TEST(the_list_gives_each_devices_limits),
        FAULT_TEST(a_build_failure_shows_the_log),
        FAULT_TEST(a_compiler_that_ignores_line_directives_still_names_the_users_line),
        FAULT_TEST(a_cached_binary_needs_no_compiling),
        FAULT_TEST(the_context_outlives_a_failed_launch),
        FAULT_TEST(too_large_a_buffer_is_refused),
        FAULT_TEST(a_device_without_doubles_refuses_them_by_name),
        FAULT_TEST(bound_scalars_keep_their_precision_without_doubles),
        FAULT_TEST(many_long_folds_fit_the_arguments),
        FAULT_TEST(the_target_shows_source_with_no_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
