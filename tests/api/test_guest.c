/* Weft inside a host that has threads, forks, and settings of its own. */
#include "tour.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

enum { THREADS = 8, COUNT = 1 << 19 };

/* It has a temporary, and enough work for several threads. */
static const char scaled_sum[] = "sum(flip(materialize(x * s)))";

static weft_plan *plan;
static weft_tensor *views[THREADS]; /* of ones, at several alignments and strides */

static void plan_scaled_sum(void)
{
    float *ones = new_floats(2 * COUNT + THREADS);
    for (int k = 0; k < 2 * COUNT + THREADS; k++)
        ones[k] = 1;
    for (int k = 0; k < THREADS; k++)
        views[k] = floats(ones + k, SHAPE(COUNT), LIST(1 + k / 6));
    plan = make_plan(scaled_sum, WEFT_ARGS(WEFT_IN("x", views[0]), WEFT_INT("s", 1)));
}

/* An odd scale goes through weft_eval(), and an even one through the plan. */
static bool sums_rightly(int view, int scale)
{
    weft_tensor *sum = NULL;
    weft_argument arguments[] = {WEFT_IN("x", views[view]), WEFT_INT("s", scale),
                                 WEFT_NEW(NULL, &sum)};
    weft_status status = scale % 2 ? weft_eval(context, scaled_sum, arguments, 3)
                                   : weft_plan_run(plan, arguments, 3);
    bool is_right = !status && *(float *)weft_tensor_data(sum) == (float)(scale * COUNT);
    weft_tensor_release(sum);
    return is_right;
}

static atomic_int next_thread, wrong_sums;

static void *sum_repeatedly(__attribute__((unused)) void *unused)
{
    int own = next_thread++;
    for (int run = 0; run < 2 * THREADS; run++)
        wrong_sums += !sums_rightly((own + run / 2) % THREADS, own + run);
    return NULL;
}

TEST(threads_share_a_plan_and_a_context)
{
    plan_scaled_sum();
    pthread_t threads[THREADS];
    for (int k = 0; k < THREADS; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, sum_repeatedly, NULL), 0);
    for (int k = 0; k < THREADS; k++)
        pthread_join(threads[k], NULL);
    assert_int_equal(wrong_sums, 0);
    weft_plan_release(plan);
}

static bool sums_known_and_new_variants(void)
{
    return sums_rightly(0, 2) && sums_rightly(7, 3);
}

TEST(a_forked_child_can_run)
{
    if (!is_on_cpu())
        skip_because("a GPU's driver does not survive a fork");
    assert_ok(weft_context_set_threads(context, 4));
    plan_scaled_sum();
    assert_true(sums_rightly(0, 2));
    assert_true(child_passes(start_child(sums_known_and_new_variants)));
    assert_true(sums_rightly(0, 4));
    weft_plan_release(plan);
}

static uint64_t usual_digests[LENGTH(scenes)];

static void take_usual_digests(void)
{
    EACH_SCENE(s)
    usual_digests[s - scenes] = digest_of(s);
}

static bool tours_as_usual(void)
{
    bool is_usual = true;
    EACH_SCENE(s)
    {
        visit v = play(s);
        if (v.status || v.digest != usual_digests[s - scenes]) {
            fprintf(stderr, "%s: %s\n", s->name, v.status ? v.message : "another result");
            is_usual = false;
        }
    }
    return is_usual;
}

static void *tour_on_thread(void *is_usual)
{
    *(bool *)is_usual = tours_as_usual();
    return NULL;
}

TEST(threads_use_every_part_at_once)
{
    take_usual_digests();
    pthread_t threads[THREADS];
    bool is_usual[THREADS];
    for (int k = 0; k < THREADS; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, tour_on_thread, &is_usual[k]), 0);
    for (int k = 0; k < THREADS; k++)
        pthread_join(threads[k], NULL);
    for (int k = 0; k < THREADS; k++)
        assert_true(is_usual[k]);
}

static atomic_bool is_forking;

static bool loads_a_kernel(void)
{
    return !play(&(scene){.play = graphs}).status;
}

static void *load_kernels(__attribute__((unused)) void *unused)
{
    while (is_forking)
        loads_a_kernel();
    return NULL;
}

TEST(a_fork_may_come_while_another_thread_loads_kernels)
{
    if (!is_on_cpu())
        skip_because("a GPU's driver does not survive a fork");
#if defined(__SANITIZE_ADDRESS__) || defined(WEFT_SANITIZE_THREADS)
    skip_because("a sanitizer's allocator does not survive a fork while threads use it");
#endif
    assert_true(loads_a_kernel());
    pthread_t thread;
    is_forking = true;
    assert_int_equal(pthread_create(&thread, NULL, load_kernels, NULL), 0);
    int failures = 0;
    for (int k = 0; k < 200; k++)
        failures += !child_passes(start_child(loads_a_kernel));
    is_forking = false;
    pthread_join(thread, NULL);
    assert_int_equal(failures, 0);
}

TEST(results_do_not_depend_on_the_thread_count)
{
    static const int counts[] = {1, 2, 7};
    float *x = new_floats(COUNT + 3), sums[LENGTH(counts)];
    for (int k = 0; k < COUNT + 3; k++)
        x[k] = (float)(k * 37 % 1001) / 7 - 70;
    for (int k = 0; k < LENGTH(counts); k++) {
        assert_ok(weft_context_set_threads(context, counts[k]));
        assert_ok(weft_eval(context, "sum(sin(x))",
                            WEFT_ARGS(WEFT_IN("x", floats(x, SHAPE(COUNT + 3), NULL)),
                                      WEFT_OUT(NULL, floats(&sums[k], 0, NULL, NULL)))));
        assert_memory_equal(&sums[k], &sums[0], sizeof(float));
    }
}

/* Rounds upward, and flushes subnormals to zero where the test knows how. */
static void set_odd_mode(void)
{
    fesetround(FE_UPWARD);
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

static void set_usual_mode(void)
{
    fesetenv(FE_DFL_ENV);
}

/* LLVM's OpenMP puts the calling thread's mode back at the end of a region. */
static void on_each_thread(void (*set)(void))
{
#pragma omp parallel num_threads(2)
    set();
    set();
}

TEST(the_hosts_floating_point_mode_is_neither_used_nor_changed)
{
    float *x = new_floats(COUNT), *y = new_floats(COUNT);
    for (int k = 0; k < COUNT; k++)
        x[k] = 0x1p-140F;
    weft_argument arguments[] = {WEFT_IN("x", floats(x, SHAPE(COUNT), NULL)),
                                 WEFT_OUT(NULL, floats(y, SHAPE(COUNT), NULL))};
    assert_ok(weft_context_set_threads(context, 2));
    on_each_thread(set_odd_mode);
    weft_status status = weft_eval(context, "x / 5 * ((1 + 1e-30 - 1) * 1e30 + 1)", arguments, 2);
    volatile float one = 1, tiny = 0x1p-60F;
    volatile bool still_rounds_up = one + tiny > one;
    on_each_thread(set_usual_mode);
    assert_ok(status);
    assert_true(still_rounds_up);
    for (int k = 0; k < COUNT; k++)
        assert_true(y[k] == 102 * 0x1p-149F);
}

static femode_t mode_without_flags(void)
{
    femode_t mode = {0};
    fegetmode(&mode);
#ifdef __x86_64__
    mode.__mxcsr &= ~0x3fU;
#endif
    return mode;
}

/* Whether the tour is as usual in the present mode, and leaves that mode. */
static bool tours_and_keeps_mode(void)
{
    femode_t before = mode_without_flags();
    bool is_usual = tours_as_usual();
    femode_t after = mode_without_flags();
    set_usual_mode();
    return is_usual && !memcmp(&before, &after, sizeof before);
}

TEST(no_part_heeds_the_hosts_floating_point_mode)
{
    static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    take_usual_digests();
    for (int k = 0; k < LENGTH(roundings); k++) {
        set_usual_mode();
        set_odd_mode();
        fesetround(roundings[k]);
        assert_true(tours_and_keeps_mode());
    }
}

TEST(no_part_springs_the_hosts_traps)
{
    take_usual_digests();
    set_usual_mode();
    if (feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW) < 0)
        skip_because("this processor has no floating-point traps");
    assert_true(tours_and_keeps_mode());
}

TEST(a_decimal_comma_changes_nothing)
{
    take_usual_digests();
    setenv("LOCPATH", LOCALES, 1);
    bool is_set = setlocale(LC_NUMERIC, "comma");
    unsetenv("LOCPATH");
    if (!is_set)
        skip_because("localedef did not build the test's locale");
    bool is_usual = tours_as_usual();
    char point = *localeconv()->decimal_point;
    setlocale(LC_NUMERIC, "C");
    assert_true(is_usual);
    assert_int_equal(point, ',');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(threads_share_a_plan_and_a_context),
        API_TEST(threads_use_every_part_at_once),
        API_TEST(a_forked_child_can_run),
        API_TEST(a_fork_may_come_while_another_thread_loads_kernels),
        API_TEST(results_do_not_depend_on_the_thread_count),
        API_TEST(the_hosts_floating_point_mode_is_neither_used_nor_changed),
        API_TEST(no_part_heeds_the_hosts_floating_point_mode),
        API_TEST(no_part_springs_the_hosts_traps),
        API_TEST(a_decimal_comma_changes_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
