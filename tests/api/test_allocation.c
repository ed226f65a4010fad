/* The library's allocations: none in a repeated run, and any one may fail.
 *
 * The linker sends the library's calls through the functions below. */
#include "tour.h"

#include <errno.h>
#include <stdatomic.h>

static atomic_long allocations;
static long doomed = -1; /* the number of the one that fails */

static bool is_granted(void)
{
    if (allocations++ != doomed)
        return true;
    errno = ENOMEM;
    return false;
}

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
char *__real_strdup(const char *text);
int __real_posix_memalign(void **memory, size_t alignment, size_t size);

void *__wrap_malloc(size_t size)
{
    return is_granted() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return is_granted() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *memory, size_t size)
{
    return is_granted() ? __real_realloc(memory, size) : NULL;
}

char *__wrap_strdup(const char *text)
{
    return is_granted() ? __real_strdup(text) : NULL;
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

/* A scene either gives its usual result or says that memory ran out. */
TEST(each_allocation_may_fail)
{
    EACH_SCENE(s)
    {
        doomed = -1;
        uint64_t digest = digest_of(s); /* fills the cache on disk */
        for (doomed = 0; doomed == 0 || doomed <= allocations; doomed++) {
            allocations = 0;
            visit v = play(s);
            if (v.status ? v.status != WEFT_ERROR_MEMORY || !strstr(v.message, "memory")
                         : v.digest != digest)
                fail_msg("%s, allocation %ld: %s", s->name, doomed, v.message);
        }
        assert_true(doomed > 10);
    }
    doomed = -1;
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(a_repeated_run_allocates_nothing),
                                       API_TEST(each_allocation_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
