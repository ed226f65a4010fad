/* Long programs plan, and those past a limit are refused by its name, all on a small stack. */
#include <pthread.h>
#include <stdlib.h>

#include "lang/source.h"
#include "lang_testing.h"

/* The program is `head`, `count` of `opening`, `middle`, and `count` of `closing`. */
typedef struct pattern {
    const char *head, *opening, *middle, *closing;
    int count;
    const char *expected;
} pattern;

static char *expand(const pattern *pattern)
{
    size_t repeated = strlen(pattern->opening) + strlen(pattern->closing);
    char *program = malloc(strlen(pattern->head) + strlen(pattern->middle) +
                           (size_t)pattern->count * repeated + 1);
    assert_non_null(program);
    char *end = stpcpy(program, pattern->head);
    for (int time = 0; time < pattern->count; time++)
        end = stpcpy(end, pattern->opening);
    end = stpcpy(end, pattern->middle);
    for (int time = 0; time < pattern->count; time++)
        end = stpcpy(end, pattern->closing);
    return program;
}

static void check_patterns(const pattern *patterns, int count, weft_status status)
{
    pthread_attr_t attributes;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
    int failures = 0;
    for (int row = 0; row < count; row++) {
        char *program = expand(&patterns[row]);
        trial trial = {.program = program};
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, &attributes, run_trial, &trial), 0);
        assert_int_equal(pthread_join(thread, NULL), 0);
        failures += !came_out(&trial, status, patterns[row].expected);
        free(program);
    }
    pthread_attr_destroy(&attributes);
    assert_int_equal(failures, 0);
}

TEST(long_programs_plan)
{
    static const pattern patterns[] = {
        {"", "x + ", "x", "", 100000, "a float32 array of shape (2, 3)"},
        {"", "2 * 3 - ", "0", "", 100000, "-599988"},
        {"", "1 <= ", "1", "", 100000, "True"},
        {"", "0 or ", "7", "", 100000, "7"},
        {"x", ".T", "", "", 100001, "a float32 array of shape (3, 2)"},
        {"a = 0\n", "a += 1\n", "", "", 100000, "a = 100000"},
        {"if 0: 0\n", "elif 0: 0\n", "else: 1", "", 100000, "1"},
        {"[1 ", "for i in [0] ", "]", "", 100000, "[1]"},
        {"a = []\nfor i in range(100000): a.append(i); a += [i]\nlen(a)", "", "", "", 0, "200000"},
        {"a = [0] * 100000\nfor i in range(100000): a[i] = a[i - 1] + 2\na[-1]", "", "", "", 0,
         "200000"},
        {"", "(", "1", ")", WEFT_MAX_NESTING - 1, "1"},
        {"", "abs(", "x", ")", WEFT_MAX_NESTING - 1, "a float32 array of shape (2, 3)"},
        {"def f(k):\n if k:\n  return 1 + f(k - 1)\n return 0\nf(199)", "", "", "", 0, "199"},
    };
    check_patterns(patterns, WEFT_LENGTH(patterns), WEFT_OK);
}

TEST(limits_are_named)
{
    static const char nesting[] = "nesting is deeper than the limit of 200";
    static const char depth[] = "together nest deeper than the limit of 1200";
    static const char steps[] = "limit of 5000000 steps";
    static const pattern patterns[] = {
        {"", " ", "1", "", WEFT_MAX_PROGRAM_BYTES, "limit of 16 MiB"},
        {"", "(", "1", ")", 100000, nesting},
        {"", "1 | 1 ^ 1 & 1 << 1 + 1 * x[", "1", "]", 100000, nesting},
        {"", "-", "1", "", 100000, nesting},
        {"", "not ", "1", "", 100000, nesting},
        {"", "1 ** ", "1", "", 100000, nesting},
        {"", "1 if 0 else ", "1", "", 100000, nesting},
        {"", "lambda a=", "1", ": 1", 100000, nesting},
        {"", "[1 for i in ", "x", "]", 100000, nesting},
        {"def f(): return f()\nf()", "", "", "", 0, "calls nest deeper than the limit of 200"},
        {"def f(): return ", "-", "f()\nf()", "", 100, depth},
        {"def f(): return abs(abs(abs(abs(abs(abs(f()))))))\nf()", "", "", "", 0, depth},
        {"def f(): return sum(sum(sum(f() for i in x) for j in x) for k in x)\nf()", "", "", "", 0,
         depth},
        {"g = [1]\nfor i in range(5000): g = (v for v in g)\nlist(g)", "", "", "", 0, depth},
        {"for i in range(10 ** 18): pass", "", "", "", 0, steps},
        {"[*arange(10 ** 9)]", "", "", "", 0, steps},
        {"r = range(1000)\nfor i in r:\n for j in r:\n  for k in r: pass", "", "", "", 0, steps},
        {"", "x + ", "missing", " + x", 1000, "x + x ...\n"},
    };
    check_patterns(patterns, WEFT_LENGTH(patterns), WEFT_ERROR_INPUT);
}

static void take_eight_gigabytes(void *arena)
{
    weft_allocate(arena, 8, 1 << 30);
}

TEST(memory_for_planning_has_a_limit)
{
    weft_arena arena = {0};
    weft_failure failure;
    assert_int_equal(weft_try(&arena, &failure, take_eight_gigabytes, &arena), WEFT_ERROR_INPUT);
    assert_non_null(strstr(failure.message, "the limit of 8 GiB"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_programs_plan),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(memory_for_planning_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
