/* Matrix products through a library: its threads, forks, its absence, and the host's own use of it.
 */
#include "support.h"

#include <dlfcn.h>
#include <pthread.h>

/* Enough for several tiles. */
enum { ROWS = 530, INNER = 24, COLUMNS = 520, THREADS = 6 };

static float a[ROWS][INNER], b[INNER][COLUMNS], expected[ROWS][COLUMNS];

/* Small integers, so that every order of summing gives the same bits. */
static int fill_factors(__attribute__((unused)) void **state)
{
    for (int k = 0; k < INNER; k++) {
        for (int i = 0; i < ROWS; i++) {
            for (int j = 0; j < COLUMNS; j++) {
                a[i][k] = (float)((i + 3 * k) % 11 - 5);
                b[k][j] = (float)((5 * j + k * k) % 13 - 6);
                expected[i][j] += a[i][k] * b[k][j];
            }
        }
    }
    return 0;
}

static bool multiplies(void)
{
    weft_tensor *left = weft_wrap(context, a, WEFT_F32, SHAPE(ROWS, INNER), NULL);
    weft_tensor *right = weft_wrap(context, b, WEFT_F32, SHAPE(INNER, COLUMNS), NULL), *y = NULL;
    bool is_right = !weft_eval(
        context, "a @ b", WEFT_ARGS(WEFT_IN("a", left), WEFT_IN("b", right), WEFT_NEW(NULL, &y)));
    const float *found = weft_tensor_data(y);
    for (int k = 0; is_right && k < ROWS * COLUMNS; k++)
        is_right = found[k] == expected[k / COLUMNS][k % COLUMNS];
    weft_tensor_release(left);
    weft_tensor_release(right);
    weft_tensor_release(y);
    return is_right;
}

static int library_steps(int64_t rows, int64_t inner, int64_t columns)
{
    const char *json = explain("a @ b",
                               WEFT_ARGS(WEFT_IN("a", floats(NULL, SHAPE(rows, inner), NULL)),
                                         WEFT_IN("b", floats(NULL, SHAPE(inner, columns), NULL)),
                                         WEFT_OUT(NULL, floats(NULL, SHAPE(rows, columns), NULL))),
                               WEFT_EXPLAIN_JSON);
    return occurrences(json, "\"kind\": \"library\"");
}

/* Opens the context again with WEFT_BLAS set. */
static void reopen(const char *setting)
{
    require_library();
    setenv("WEFT_BLAS", setting, 1);
    weft_context_release(context);
    context = weft_open(NULL);
    unsetenv("WEFT_BLAS");
}

TEST(shapes_alone_choose_the_library)
{
    require_library();
    assert_int_equal(library_steps(32, 32, 32), 1);
    assert_int_equal(library_steps(8, 512, 8), 1);
    assert_int_equal(library_steps(31, 32, 32), 0);
    assert_int_equal(library_steps(7, 512, 512), 0);
    assert_int_equal(library_steps(512, 15, 512), 0);
    assert_int_equal(library_steps(512, 512, 1), 0);
}

TEST(a_table_prefers_the_own_kernel_unless_the_setting_does_not)
{
    require_library();
    bool wins = false;
#ifdef __x86_64__
    wins = is_on_cpu() && __builtin_cpu_supports("avx2");
#endif
    assert_int_equal(library_steps(1024, 1024, 1024), !wins);
    reopen("always");
    assert_int_equal(library_steps(1024, 1024, 1024), 1);
}

TEST(counts_past_32_bits_never_reach_the_library)
{
    const int64_t huge = INT64_C(1) << 31;
    reopen("always");
    assert_int_equal(library_steps(huge - 1, 16, 8), 1);
    assert_int_equal(library_steps(huge, 16, 8), 0);
    if (!is_on_cpu())
        return;
    const char *json = explain("a @ a",
                               WEFT_ARGS(WEFT_IN("a", floats(NULL, SHAPE(32, 32), LIST(huge, 1))),
                                         WEFT_OUT(NULL, floats(NULL, SHAPE(32, 32), NULL))),
                               WEFT_EXPLAIN_JSON);
    assert_contains(json, "\"kernels\": 1, \"copies\": 0, \"temporary_bytes\": 4096");
}

TEST(products_run_without_a_library)
{
    reopen("none");
    assert_int_equal(library_steps(ROWS, INNER, COLUMNS), 0);
    assert_true(multiplies());
    reopen("off");
    assert_refused(weft_context_status(context), "WEFT_BLAS is \"off\"");
}

static void *multiply_often(void *is_right)
{
    for (int turn = 0; turn < 3; turn++)
        *(bool *)is_right = multiplies() && (!turn || *(bool *)is_right);
    return NULL;
}

TEST(threads_share_the_library)
{
    pthread_t threads[THREADS];
    bool is_right[THREADS];
    for (int k = 0; k < THREADS; k++)
        assert_int_equal(pthread_create(&threads[k], NULL, multiply_often, &is_right[k]), 0);
    for (int k = 0; k < THREADS; k++) {
        assert_int_equal(pthread_join(threads[k], NULL), 0);
        assert_true(is_right[k]);
    }
}

TEST(a_forked_child_multiplies)
{
    if (!is_on_cpu())
        skip_because("a GPU's context does not survive a fork");
    assert_true(multiplies());
    assert_true(child_passes(start_child(multiplies)));
    assert_true(multiplies());
}

TEST(the_hosts_own_openblas_keeps_its_threads)
{
    void *library = is_on_cpu() ? dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NODELETE) : NULL;
    if (!library)
        skip_because("this device does not use OpenBLAS");
    void (*set_threads)(int) = (void (*)(int))dlsym(library, "openblas_set_num_threads");
    int (*get_threads)(void) = (int (*)(void))dlsym(library, "openblas_get_num_threads");
    set_threads(3);
    int before = get_threads();
    assert_true(multiplies());
    assert_int_equal(get_threads(), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(shapes_alone_choose_the_library),
        API_TEST(a_table_prefers_the_own_kernel_unless_the_setting_does_not),
        API_TEST(counts_past_32_bits_never_reach_the_library),
        API_TEST(products_run_without_a_library),
        API_TEST(threads_share_the_library),
        API_TEST(a_forked_child_multiplies),
        API_TEST(the_hosts_own_openblas_keeps_its_threads)};
    return cmocka_run_group_tests(tests, fill_factors, NULL);
}
