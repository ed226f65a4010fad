/* The device `cpu`: when it runs tapes, when it compiles, and what it says of that. */
#define DEVICE "cpu"
#include "compiler_folder.h"

#include <math.h>
#include <pthread.h>

enum { SMALL = 1000, HEAVY = 1 << 16, MANY_RUNS = 1200 };

static const char light[] = "sum(exp(x) / 3) * x";
/* Hundreds of millions of ops, on little memory. */
static const char heavy[] = "sum(lgamma(x[:, None] + x[:512]), axis=1)";

typedef struct work {
    weft_plan *plan;
    weft_argument arguments[2];
    float *result;
    size_t bytes;
} work;

static work prepare(const char *program, int count)
{
    float *x = new_floats(count), *y = new_floats(count);
    for (int k = 0; k < count; k++)
        x[k] = 1 + sinf((float)k) / 2;
    work w = {.arguments = {WEFT_IN("x", floats(x, SHAPE(count), NULL)),
                            WEFT_OUT(NULL, floats(y, SHAPE(count), NULL))},
              y,
              count * sizeof *y};
    assert_ok(weft_context_set_threads(context, 2));
    w.plan = make_plan(program, w.arguments, 2);
    return w;
}

static void run(const work *w, int times)
{
    for (int k = 0; k < times; k++)
        assert_ok(weft_plan_run(w->plan, w->arguments, 2));
}

static void assert_path(const work *w, const char *path, const char *reason)
{
    char words[64];
    snprintf(words, sizeof words, "\"path\": \"%s\", \"reason\": \"", path);
    assert_contains(keep_text(weft_plan_explain(w->plan, w->arguments, 2, WEFT_EXPLAIN_JSON)),
                    words);
    assert_contains(kept_text, reason);
    snprintf(words, sizeof words, "\npath: %s, because ", path);
    assert_contains(keep_text(weft_plan_explain(w->plan, w->arguments, 2, WEFT_EXPLAIN_SOURCE)),
                    words);
    assert_contains(kept_text, reason);
    assert_contains(kept_text, "kernel(");
}

TEST(small_work_waits_for_no_compiler)
{
    work w = prepare(light, SMALL);
    assert_path(&w, "native", "put off until run");
    run(&w, 100);
    assert_int_equal(compilations(), 0);
    weft_plan_release(w.plan);
}

TEST(a_plan_that_runs_often_is_compiled_when_explain_says_and_keeps_its_bits)
{
    float first[SMALL];
    work w = prepare(light, SMALL);
    assert_path(&w, "native", "until run ");
    run(&w, (int)number_after(kept_text, "until run ") - 1);
    assert_int_equal(compilations(), 0);
    memcpy(first, w.result, w.bytes);
    memset(w.result, 0, w.bytes);
    run(&w, 1);
    assert_int_equal(compilations(), 1);
    assert_memory_equal(first, w.result, w.bytes);
    assert_path(&w, "compiled", "runs have repaid");
    weft_plan_release(w.plan);
}

TEST(heavy_work_is_compiled_at_once)
{
    work w = prepare(heavy, HEAVY);
    assert_path(&w, "compiled", "one run repays");
    assert_int_equal(compilations(), 0);
    run(&w, 1);
    assert_int_equal(compilations(), 1);
    weft_plan_release(w.plan);
}

static void ignore_step(void *data, const weft_step_time *step)
{
    (void)data, (void)step;
}

TEST(a_timed_run_is_compiled_and_its_kernel_serves_the_next_context)
{
    work w = prepare(light, SMALL);
    assert_ok(weft_plan_profile(w.plan, w.arguments, 2, ignore_step, NULL));
    assert_int_equal(compilations(), 1);
    weft_plan_release(w.plan);
    reopen();
    w = prepare(light, SMALL);
    assert_path(&w, "compiled", "cache");
    run(&w, MANY_RUNS);
    assert_int_equal(compilations(), 1);
    weft_plan_release(w.plan);
}

TEST(cached_kernels_run_beside_tapes)
{
    work w = prepare("flip(materialize(exp(x))) + 1", SMALL);
    run(&w, MANY_RUNS);
    float known = w.result[0];
    weft_plan_release(w.plan);
    w = prepare("flip(materialize(exp(x))) + 1 + 0 * x", SMALL);
    assert_path(&w, "mixed", "put off until run");
    run(&w, 1);
    assert_true(w.result[0] == known);
    assert_int_equal(compilations(), 2);
    weft_plan_release(w.plan);
}

TEST(everything_runs_with_no_compiler)
{
    setenv("WEFT_CC", "./no such compiler", 1);
    reopen();
    work w = prepare(light, SMALL);
    run(&w, MANY_RUNS);
    assert_ok(weft_plan_profile(w.plan, w.arguments, 2, ignore_step, NULL));
    assert_path(&w, "native", "there is no C compiler");
    weft_plan_release(w.plan);
}

TEST(a_broken_compiler_is_tried_once)
{
    write_compiler("echo 'out of order' >&2; exit 127");
    work often = prepare(light, SMALL), once = prepare(heavy, HEAVY);
    run(&often, 3 * MANY_RUNS);
    assert_path(&often, "native", "compiler failed");
    run(&once, 1);
    assert_true(once.result[HEAVY - 1] != 0);
    assert_path(&once, "native", "compiler failed");
    assert_int_equal(compilations(), 2);
    weft_plan_release(often.plan);
    weft_plan_release(once.plan);
}

static void *run_beside_others(void *data)
{
    const work *w = data;
    _Alignas(64) float y[SMALL];
    weft_tensor *own = weft_wrap(context, y, WEFT_F32, SHAPE(SMALL), NULL);
    bool is_right = true;
    for (int k = 0; k < MANY_RUNS; k++)
        is_right &= !weft_plan_run(w->plan, WEFT_ARGS(w->arguments[0], WEFT_OUT(NULL, own))) &&
                    !memcmp((void *)y, (void *)w->result, w->bytes);
    weft_tensor_release(own);
    return is_right ? data : NULL;
}

TEST(threads_share_a_plan_while_it_is_compiled)
{
    pthread_t threads[8];
    work w = prepare(light, SMALL);
    run(&w, 1);
    for (int k = 0; k < LENGTH(threads); k++)
        assert_int_equal(pthread_create(&threads[k], NULL, run_beside_others, &w), 0);
    for (int k = 0; k < LENGTH(threads); k++) {
        void *is_right = NULL;
        pthread_join(threads[k], &is_right);
        assert_non_null(is_right);
    }
    assert_int_equal(compilations(), 1);
    weft_plan_release(w.plan);
}

TEST(the_native_device_never_compiles)
{
    close_context(NULL);
    context = weft_open("cpu:native");
    work w = prepare(light, SMALL);
    run(&w, MANY_RUNS);
    assert_ok(weft_plan_profile(w.plan, w.arguments, 2, ignore_step, NULL));
    assert_int_equal(compilations(), 0);
    weft_plan_release(w.plan);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CACHE_TEST(small_work_waits_for_no_compiler),
        CACHE_TEST(a_plan_that_runs_often_is_compiled_when_explain_says_and_keeps_its_bits),
        CACHE_TEST(heavy_work_is_compiled_at_once),
        CACHE_TEST(a_timed_run_is_compiled_and_its_kernel_serves_the_next_context),
        CACHE_TEST(cached_kernels_run_beside_tapes),
        CACHE_TEST(everything_runs_with_no_compiler),
        CACHE_TEST(a_broken_compiler_is_tried_once),
        CACHE_TEST(threads_share_a_plan_while_it_is_compiled),
        CACHE_TEST(the_native_device_never_compiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
