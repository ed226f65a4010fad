/* Holds each math function to its bound against MPFR, and prints the worst error that it finds.
 *
 * WEFT_MATH_SAMPLES sets the number of samples for each function and type. WEFT_MATH_REACH=N adds
 * every f32 whose exponent is within N of zero, for functions of one operand; 128 reaches them all.
 * An argument such as "exp* f32" picks tests by name. */
#include "base/text.h"
#include "math/evaluator.h"
#include "testing.h"

#include <math.h>
#include <stdlib.h>

enum { BATCH = 1 << 20, USUAL_SAMPLES = 1 << 15 };

typedef struct subject {
    const math_function *f;
    weft_type type;
} subject;

typedef struct finding {
    double error, x, y, result;
} finding;

static const evaluator host = {"accuracy", NULL, -1, "cc", ""};
static weft_arena arena;

static int release_arena(__attribute__((unused)) void **state)
{
    weft_arena_release(&arena);
    arena = (weft_arena){0};
    return 0;
}

static int build(void **state)
{
    const char *lack = build_evaluator(&arena, &host);
    if (lack)
        fail_msg("needs %s", lack);
    return release_arena(state);
}

static void measure(const math_function *f, arguments a, finding *worst)
{
    const double *results = evaluate(&arena, &host, f->op, a);
    for (int i = 0; i < a.count; i++) {
        if (!may_exceed(f, a.type, a.x[i], results[i], worst->error))
            continue;
        double error = error_of(f, a.type, a.x[i], a.y[i], results[i]);
        if (error > worst->error)
            *worst = (finding){error, a.x[i], a.y[i], results[i]};
    }
    release_arena(NULL);
}

static void is_within_its_bound(void **state)
{
    const subject *s = *state;
    const char *setting = getenv("WEFT_MATH_SAMPLES"), *reach = getenv("WEFT_MATH_REACH");
    int64_t samples = setting ? (int64_t)strtod(setting, NULL) : USUAL_SAMPLES;
    if (samples <= 0)
        fail_msg("WEFT_MATH_SAMPLES is \"%s\", and not a positive number", setting);

    finding worst = {0};
    measure(s->f, edge_arguments(&arena, s->f, s->type), &worst);
    if (reach && s->type == WEFT_F32 && weft_ops[s->f->op].arity == 1)
        measure(s->f, suspects_among_f32(&arena, &host, s->f->op, atoi(reach)), &worst);
    for (int64_t done = 0; done < samples; done += BATCH) {
        int count = samples - done < BATCH ? (int)(samples - done) : BATCH;
        measure(s->f, sampled_arguments(&arena, s->f, s->type, count, (uint64_t)done), &worst);
    }
    print_message("%s %s: %.3f ULP, where x = %a, y = %a gives %a\n", weft_ops[s->f->op].name,
                  weft_types[s->type].tag, worst.error, worst.x, worst.y, worst.result);
    assert_true(worst.error <= s->f->bound);
}

static void expect(weft_op op, weft_type type, double x, double y, double expected)
{
    double result = *evaluate(&arena, &host, op, (arguments){type, 1, &x, &y});
    if (result != expected)
        fail_msg("%s(%a, %a) in %s is %a, and not %a", weft_ops[op].name, x, y,
                 weft_types[type].tag, result, expected);
}

/* The bound alone would allow each of these to be a little off. */
TEST(round_results_are_exact)
{
    static const struct {
        weft_op op;
        double x, y, expected;
    } cases[] = {
        {WEFT_OP_EXP, 0, 0, 1},        {WEFT_OP_EXP2, -140, 0, 0x1p-140},
        {WEFT_OP_EXP2, 10, 0, 1024},   {WEFT_OP_LOG2, 0x1p-140, 0, -140},
        {WEFT_OP_COS, 0, 0, 1},        {WEFT_OP_COS, M_PI, 0, -1},
        {WEFT_OP_SIN, M_PI_2, 0, 1},   {WEFT_OP_COSH, 0, 0, 1},
        {WEFT_OP_TANH, 50, 0, 1},      {WEFT_OP_TANH, -1e4, 0, -1},
        {WEFT_OP_SIGMOID, 0, 0, 0.5},  {WEFT_OP_SIGMOID, 50, 0, 1},
        {WEFT_OP_HYPOT, 3, -4, 5},     {WEFT_OP_POW, 49, 0.5, 7},
        {WEFT_OP_POW, -3, 5, -243},    {WEFT_OP_POW, 2, -140, 0x1p-140},
        {WEFT_OP_ACOS, -1, 0, M_PI},   {WEFT_OP_ASIN, 1, 0, M_PI_2},
        {WEFT_OP_ATAN, 1, 0, M_PI_4},  {WEFT_OP_ATAN, INFINITY, 0, M_PI_2},
        {WEFT_OP_ATAN2, 0, -1, M_PI},  {WEFT_OP_ATAN2, INFINITY, INFINITY, M_PI_4},
        {WEFT_OP_ATAN2, 1, 0, M_PI_2}, {WEFT_OP_ATAN2, INFINITY, -INFINITY, 3 * M_PI_4},
    };
    for (weft_type type = WEFT_F32; type <= WEFT_F64; type++) {
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
            expect(cases[i].op, type, cases[i].x, cases[i].y, in_type(cases[i].expected, type));
        for (int n = 0; n <= (type == WEFT_F32 ? 10 : 22); n++) {
            expect(WEFT_OP_LOG10, type, pow(10, n), 0, n);
            expect(WEFT_OP_POW, type, 10, n, pow(10, n));
            expect(WEFT_OP_CBRT, type, -n * n * n, 0, -n);
        }
    }
    expect(WEFT_OP_SINH, WEFT_F32, 89, 0, 2.2448064e38F);
    expect(WEFT_OP_SIN, WEFT_F64, 1e22, 0, -0.8522008497671888);
}

int main(int count, char **words)
{
    static subject subjects[2 * WEFT_OP_COUNT];
    struct CMUnitTest tests[2 * WEFT_OP_COUNT] = {
        cmocka_unit_test_teardown(round_results_are_exact, release_arena)};
    weft_arena names = {0};
    size_t used = 1;
    EACH_FUNCTION (f)
        for (weft_type type = WEFT_F32; type <= WEFT_F64; type++, used++) {
            subjects[used] = (subject){f, type};
            tests[used] = (struct CMUnitTest){
                .name = weft_format(&names, "%s %s", weft_ops[f->op].name, weft_types[type].tag),
                .test_func = is_within_its_bound,
                .initial_state = &subjects[used]};
        }
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    int failures = cmocka_run_group_tests(tests, build, NULL);
    weft_arena_release(&names);
    mpfr_free_cache();
    return failures;
}
