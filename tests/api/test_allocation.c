/* The library's allocations: none in a repeated run, and any one may fail.
 *
 * The linker sends the library's calls through the functions below. */
#include "support.h"

#include <errno.h>
#include <stdatomic.h>

static atomic_long allocations;
static long doomed = -1; /* the number of the one that fails */

static bool is_granted(void)
{
    return allocations++ != doomed;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);

void *__wrap_malloc(size_t size)
{
    return is_granted() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_granted() ? __real_calloc(count, size) : NULL;
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size)
{
    return is_granted() ? __real_posix_memalign(memory, alignment, size) : ENOMEM;
}

static const char program[] = "flip(materialize(x * s)) + array([1, 5, 2], dtype=float32)";

TEST(a_repeated_run_allocates_nothing)
{
    weft_tensor *x = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(3), NULL));
    weft_argument arguments[] = {WEFT_IN("x", x), WEFT_REAL("s", 0), WEFT_OUT(NULL, x)};
    weft_plan *plan = make_plan(program, arguments, 3);
    for (int run = 0; run < 3; run++) {
        allocations = 0;
        assert_ok(weft_plan_run(plan, arguments, 3));
        assert_ok(weft_eval(context, program, arguments, 3));
        assert_int_equal(allocations == 0, run > 0);
    }
    weft_plan_release(plan);
}

/* Uses a context from start to finish, which either works or says that memory ran out. */
static void use_a_context(void)
{
    float data[] = {1, 2, 3};
    weft_context *own = weft_open(NULL);
    weft_tensor *x = weft_wrap(own, data, WEFT_F32, SHAPE(3), NULL), *y = NULL;
    weft_status status =
        weft_eval(own, program, WEFT_ARGS(WEFT_IN("x", x), WEFT_REAL("s", 2), WEFT_NEW(NULL, &y)));
    if (status) {
        assert_contains(weft_error(own), "memory");
        assert_null(y);
    } else {
        assert_floats(weft_tensor_data(y), 7, 9, 4);
    }
    weft_tensor_release(x);
    weft_tensor_release(y);
    weft_context_release(own);
}

TEST(each_allocation_may_fail)
{
    use_a_context(); /* fills the cache on disk */
    for (doomed = 0; doomed == 0 || doomed <= allocations; doomed++) {
        allocations = 0;
        use_a_context();
    }
    assert_true(doomed > 10);
    doomed = -1;
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(a_repeated_run_allocates_nothing),
                                       API_TEST(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
