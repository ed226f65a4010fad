/* A long life of changing programs keeps memory, descriptors and loaded code bounded.
 *
 * WEFT_TEST_RUNS sets the number of runs that the first test takes. */
#include "holdings.h"
#include "tour.h"

#include <malloc.h>
#include <pthread.h>

enum { USUAL_RUNS = 20000, KERNELS_REMEMBERED = 256 };
enum { LONGEST = 4096, SLACK_BYTES = 1 << 20, SLACK_MAPPINGS = 16 };

typedef struct holdings {
    size_t bytes;
    long descriptors, mappings;
} holdings;

static holdings take_stock(void)
{
#ifdef __SANITIZE_ADDRESS__
    skip_because("a sanitizer's allocator keeps what is freed, and is not counted");
#endif
    struct mallinfo2 heap = mallinfo2();
    return (holdings){heap.uordblks + heap.hblkhd, open_descriptors(), count_mappings("", "")};
}

static void open_device(const char *name)
{
    close_context(NULL);
    context = weft_open(name);
}

/* The text, the length and the stride all change with `run`, and one program in 16 is wrong. */
static void run_another_program(long run)
{
    static int64_t ones[3 * LONGEST];
    int64_t length = 1 + run * 61 % LONGEST, stride = 1 + run % 3, total = 0;
    for (int64_t k = 0; k < length; k++)
        ones[k * stride] = 1;
    char program[80];
    bool is_wrong = run % 16 == 15;
    snprintf(program, sizeof program, "sum(flip(materialize(%s * %ld)))", is_wrong ? "z" : "x",
             run);
    weft_tensor *x = weft_wrap(context, ones, WEFT_I64, SHAPE(length), &stride);
    weft_tensor *y = weft_wrap(context, &total, WEFT_I64, 0, NULL, NULL);
    weft_status status = weft_eval(context, program, WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT(NULL, y)));
    weft_tensor_release(x);
    weft_tensor_release(y);
    assert_int_equal(status, is_wrong ? WEFT_ERROR_INPUT : WEFT_OK);
    assert_int_equal(total, is_wrong ? 0 : run * length);
}

/* The first tenth of the runs fills whatever Weft remembers. */
static void assert_bounded(void (*step)(long run), long runs)
{
    long run = 0;
    while (run < runs / 10)
        step(run++);
    holdings settled = take_stock();
    while (run < runs)
        step(run++);
    holdings now = take_stock();
    assert_in_range(now.bytes, 0, settled.bytes + SLACK_BYTES);
    assert_int_equal(now.descriptors, settled.descriptors);
    assert_in_range(now.mappings, 0, settled.mappings + SLACK_MAPPINGS);
}

TEST(new_programs_take_the_room_of_old_ones)
{
    const char *setting = getenv("WEFT_TEST_RUNS");
    open_device("cpu");
    assert_bounded(run_another_program, setting ? strtol(setting, NULL, 10) : USUAL_RUNS);
}

TEST(new_kernels_take_the_room_of_old_ones)
{
    open_device("cpu:jit");
    for (int run = 0; run < KERNELS_REMEMBERED + 20; run++) {
        char program[32];
        float x[] = {1};
        snprintf(program, sizeof program, "x = x + %d", run);
        assert_ok(weft_eval(context, program,
                            WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_OUT("x", VECTOR(x)))));
        assert_floats(x, (float)(run + 1));
    }
    assert_int_equal(loaded_kernels(), KERNELS_REMEMBERED);
}

static weft_plan *pair_sum;
static float *ramp;

static void run_another_stride(long run)
{
    int64_t stride = run + 1;
    weft_tensor *x = weft_wrap(context, ramp, WEFT_F32, SHAPE(2), &stride), *sum = NULL;
    assert_ok(weft_plan_run(pair_sum, WEFT_ARGS(WEFT_IN("x", x), WEFT_NEW(NULL, &sum))));
    assert_floats(weft_tensor_data(sum), (float)stride);
    weft_tensor_release(sum);
    weft_tensor_release(x);
}

TEST(a_plans_new_variants_take_the_room_of_old_ones)
{
    open_device("cpu:native");
    ramp = new_floats(USUAL_RUNS + 1);
    for (int k = 0; k <= USUAL_RUNS; k++)
        ramp[k] = (float)k;
    pair_sum = make_plan("sum(x)", WEFT_ARGS(WEFT_IN("x", floats(ramp, SHAPE(2), NULL))));
    assert_bounded(run_another_stride, USUAL_RUNS);
    weft_plan_release(pair_sum);
}

static void *make_a_mistake(__attribute__((unused)) void *unused)
{
    return weft_plan_new(context, "unknown", NULL, 0);
}

static void run_another_thread(__attribute__((unused)) long run)
{
    pthread_t thread;
    void *plan = NULL;
    assert_int_equal(pthread_create(&thread, NULL, make_a_mistake, NULL), 0);
    assert_int_equal(pthread_join(thread, &plan), 0);
    assert_null(plan);
}

TEST(threads_that_end_leave_no_errors_behind)
{
    assert_bounded(run_another_thread, USUAL_RUNS / 10);
}

static void take_another_tour(__attribute__((unused)) long run)
{
    EACH_SCENE(s)
    assert_int_equal(play(s).status, WEFT_OK);
}

TEST(contexts_that_close_leave_nothing_behind)
{
    assert_bounded(take_another_tour, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(new_programs_take_the_room_of_old_ones),
                                       API_TEST(new_kernels_take_the_room_of_old_ones),
                                       API_TEST(a_plans_new_variants_take_the_room_of_old_ones),
                                       API_TEST(threads_that_end_leave_no_errors_behind),
                                       API_TEST(contexts_that_close_leave_nothing_behind)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
