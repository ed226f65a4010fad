/* What the tests of the public interface share. They run on the device in $WEFT_DEVICE. */
#ifndef WEFT_TESTS_API_SUPPORT_H
#define WEFT_TESTS_API_SUPPORT_H

#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <weft/weft.h>

/* Each test has a fresh context. Its tensors and text from the helpers below go when it ends. */
static weft_context *context;
static weft_tensor *kept_tensors[4096];
static int kept_count;
static char *kept_text;

static inline int open_context(__attribute__((unused)) void **state)
{
    context = weft_open(NULL);
    return 0;
}

static inline int close_context(__attribute__((unused)) void **state)
{
    while (kept_count)
        weft_tensor_release(kept_tensors[--kept_count]);
    weft_text_release(kept_text);
    weft_context_release(context);
    kept_text = NULL;
    context = NULL;
    return 0;
}

#define API_TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_context)

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define LIST(...) ((const int64_t[]){__VA_ARGS__})
/* Expands to a rank and a shape. */
#define SHAPE(...) LENGTH(LIST(__VA_ARGS__)), LIST(__VA_ARGS__)

#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)
#define assert_ok(call) check_status(call, WEFT_OK, NULL, __FILE__, __LINE__)
#define assert_fails(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
#define assert_refused(call, words) assert_fails(call, WEFT_ERROR_INPUT, words)
/* For the calls that return an object. */
#define assert_none(call, words)                                                                   \
    assert_refused((call) ? WEFT_OK : weft_error_status(context), words)
#define assert_floats(array, ...)                                                                  \
    assert_memory_equal(array, ((const float[]){__VA_ARGS__}), sizeof((const float[]){__VA_ARGS__}))

static inline void check_contains(const char *text, const char *words, const char *file, int line)
{
    if (!text || !strstr(text, words))
        fail_msg("%s:%d: \"%s\" is not in: %s", file, line, words, text ? text : "NULL");
}

static inline void check_status(weft_status status, weft_status expected, const char *words,
                                const char *file, int line)
{
    if (status != expected)
        fail_msg("%s:%d: status %d, not %d: %s", file, line, status, expected, weft_error(context));
    if (words)
        check_contains(weft_error(context), words, file, line);
}

static inline weft_tensor *keep(weft_tensor *tensor)
{
    if (!tensor || kept_count == LENGTH(kept_tensors))
        fail_msg("no tensor: %s", weft_error(context));
    return kept_tensors[kept_count++] = tensor;
}

/* A tensor over float32 in the host's memory. */
static inline weft_tensor *floats(float *data, int rank, const int64_t *shape,
                                  const int64_t *strides)
{
    return keep(weft_wrap(context, data, WEFT_F32, rank, shape, strides));
}

#define VECTOR(array) floats(array, SHAPE(LENGTH(array)), NULL)

/* Memory for the test's length. */
static inline float *new_floats(int64_t count)
{
    return weft_tensor_data(
        keep(weft_tensor_new(context, WEFT_HOST, WEFT_F32, SHAPE(count), NULL)));
}

/* The text lasts until the next call. */
static inline const char *keep_text(char *text)
{
    if (!text)
        fail_msg("no text: %s", weft_error(context));
    weft_text_release(kept_text);
    return kept_text = text;
}

static inline weft_plan *make_plan(const char *program, const weft_argument *arguments,
                                   size_t count)
{
    weft_plan *plan = weft_plan_new(context, program, arguments, count);
    if (!plan)
        fail_msg("no plan: %s", weft_error(context));
    return plan;
}

static inline const char *explain(const char *program, const weft_argument *arguments, size_t count,
                                  unsigned flags)
{
    weft_plan *plan = make_plan(program, arguments, count);
    char *text = weft_plan_explain(plan, arguments, count, flags);
    weft_plan_release(plan);
    return keep_text(text);
}

static inline int occurrences(const char *text, const char *words)
{
    int count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

/* The first number after `key`. */
static inline long number_after(const char *text, const char *key)
{
    assert_contains(text, key);
    const char *at = text ? strstr(text, key) : NULL;
    return at ? strtol(at + strlen(key), NULL, 10) : -1;
}

static inline bool is_on_cpu(void)
{
    const char *device = getenv("WEFT_DEVICE");
    return !device || !*device || !strncmp(device, "cpu", 3);
}

static inline bool runs_only_tapes(void)
{
    const char *device = getenv("WEFT_DEVICE");
    return device && strstr(device, ":native");
}

#define skip_because(reason)                                                                       \
    do {                                                                                           \
        print_message("skipped: %s\n", reason);                                                    \
        skip();                                                                                    \
    } while (0)

/* `make setup` installs OpenBLAS, and cuBLAS beside a driver, so only WEFT_BLAS excuses a test. */
static inline void require_library(void)
{
    const char *setting = getenv("WEFT_BLAS");
    if (setting && *setting)
        skip_because("WEFT_BLAS turns the library of matrix products off");
}

/* Runs a check in a child process, which an alarm ends if it hangs. */
static inline pid_t start_child(bool (*check)(void))
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        alarm(300);
        _exit(!check());
    }
    return child;
}

static inline bool child_passes(pid_t child)
{
    int result = -1;
    return waitpid(child, &result, 0) == child && result == 0;
}

#endif
