/* Every compiler, instruction set and lane count gives each math function the same bits. */
#include "backend/cuda/nvrtc.h"
#include "math/evaluator.h"
#include "testing.h"

#include <stdlib.h>

enum { SAMPLES = 1 << 13 };

static const evaluator one_lane = {"one_lane", NULL, 0, "cc", ""};

static const evaluator targets[] = {
#if defined(__x86_64__)
    {"gcc_avx512", "avx512", 64, "gcc", ""},
    {"gcc_avx2", "avx2", 32, "gcc", ""},
    {"clang_avx2_two_registers", "avx2", 64, "clang", ""},
    {"gcc_sse2_without_fma", "sse2", 16, "gcc", ""},
    {"gcc_neon", "neon", 16, "aarch64-linux-gnu-gcc -static", "qemu-aarch64"},
#else
    {"gcc_one_register", NULL, 16, "gcc", ""},
    {"clang_two_registers", NULL, 32, "clang", ""},
#endif
};
enum { TARGET_COUNT = sizeof targets / sizeof *targets };

static weft_arena arena;

static int build_one_lane(__attribute__((unused)) void **state)
{
    return build_evaluator(&arena, &one_lane) != NULL;
}

static void compare(const evaluator *target, weft_op op, arguments a)
{
    const double *expected = evaluate(&arena, &one_lane, op, a);
    const double *results = evaluate(&arena, target, op, a);
    for (int i = 0; i < a.count; i++)
        if (!is_same(results[i], expected[i]))
            fail_msg("%s(%a, %a) in %s is %a, but %a in one lane", weft_ops[op].name, a.x[i],
                     a.y[i], weft_types[a.type].tag, results[i], expected[i]);
}

static void agrees_with_one_lane(void **state)
{
    const evaluator *target = *state;
    const char *lack = build_evaluator(&arena, target);
    if (lack) {
        print_message("skipped: needs %s\n", lack);
        skip();
    }
    EACH_FUNCTION (f)
        for (weft_type type = WEFT_F32; type <= WEFT_F64; type++) {
            compare(target, f->op, edge_arguments(&arena, f, type));
            compare(target, f->op, sampled_arguments(&arena, f, type, SAMPLES, 0));
        }
}

TEST(one_lane_compiles_under_nvrtc)
{
    weft_compiler *nvrtc;
    weft_failure failure = {0};
    if (weft_nvrtc_new(90, 0, &nvrtc, &failure)) {
        print_message("skipped: %s\n", failure.message);
        skip();
    }
    weft_blob blob = {0};
    const char *source = math_source(&arena, 0, "extern \"C\" __global__");
    weft_status status = nvrtc->compile(nvrtc, source, &blob, &failure);
    nvrtc->release(nvrtc);
    free(blob.bytes);
    if (status)
        fail_msg("%s", failure.message);
    assert_true(blob.size > 0);
}

int main(int count, char **words)
{
    struct CMUnitTest tests[TARGET_COUNT + 1] = {cmocka_unit_test(one_lane_compiles_under_nvrtc)};
    for (int i = 0; i < TARGET_COUNT; i++)
        tests[i + 1] = (struct CMUnitTest){.name = targets[i].name,
                                           .test_func = agrees_with_one_lane,
                                           .initial_state = (void *)&targets[i]};
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    int failures = cmocka_run_group_tests(tests, build_one_lane, NULL);
    weft_arena_release(&arena);
    return failures;
}
