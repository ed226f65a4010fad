/* Seeded random loops, conditions and masks on integers, against plain C. They try the index
 * algebra's folding and the proofs from facts. $WEFT_TEST_KERNELS sets how many kernels. */
#include "kernel/support.h"

#include "base/integer.h"

enum { TRIALS = 24, STEPS = 14, ITEMS = 4, LANES = 4 };
enum { N, GLOBAL, GROUP, DATA, TURN, GIVEN };

/* A value is a given one, or an op on an earlier value and either another or a constant. */
typedef struct step {
    const char *op;
    int a, b, constant;
} step;

typedef struct trial {
    step steps[STEPS]; /* the first two can bound the loop, and the last four are tests */
    int stride;
} trial;

static uint64_t seed;

static int pick(int count)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (int)(seed >> 33) % count;
}

static trial make_trial(void)
{
    static const char *const ops[] = {"+", "+", "-", "-", "*", "//", "%", "min", "max", "&", ">>"};
    static const char *const tests[] = {"<", "<", "<=", ">", ">=", "==", "!="};
    trial t = {.stride = (int[]){1, 2, 4, 8, -3}[pick(5)]};
    for (int s = 0; s < STEPS; s++) {
        int known = s < 2 ? TURN : (int)weft_least(GIVEN + s, GIVEN + STEPS - 4);
        bool is_test = s >= STEPS - 4;
        step *made = &t.steps[s];
        made->op = is_test ? tests[pick(LENGTH(tests))] : ops[pick(s < 2 ? 4 : LENGTH(ops))];
        made->a = pick(2) && s > 1 ? TURN : pick(known);
        made->b = pick(2) && made->op[1] != '>' ? pick(*made->op == '*' ? GIVEN : known) : -1;
        made->constant =
            (int[]){0, 1, 2, 3, 4, 7, 8, 16, -1, -4}[pick(made->op[1] == '>' ? 4 : 10)];
    }
    return t;
}

static int64_t apply(const char *op, int64_t a, int64_t b)
{
    int64_t quotient = !b ? 0 : b < 0 ? weft_floor_divide(-a, -b) : weft_floor_divide(a, b);
    const struct {
        const char *op;
        int64_t result;
    } results[] = {{"+", a + b},
                   {"-", a - b},
                   {"*", *op == '*' ? a * b : 0},
                   {"//", quotient},
                   {"%", b ? a - b * quotient : 0},
                   {"min", weft_least(a, b)},
                   {"max", weft_greatest(a, b)},
                   {"&", a & b},
                   {">>", a >> (b & 63)},
                   {"<", a < b},
                   {"<=", a <= b},
                   {">", a > b},
                   {">=", a >= b},
                   {"==", a == b},
                   {"!=", a != b}};
    int at = 0;
    while (strcmp(results[at].op, op) != 0)
        at++;
    return results[at].result;
}

static int64_t compute(const trial *t, int s, int64_t *values, int lane)
{
    step made = t->steps[s];
    return values[GIVEN + s] =
               apply(made.op, values[made.a] + lane, made.b < 0 ? made.constant : values[made.b]);
}

static void expect(const trial *t, int64_t *values, int64_t *sums)
{
    int64_t begin = compute(t, 0, values, 0), end = compute(t, 1, values, 0);
    for (values[TURN] = begin; t->stride > 0 ? values[TURN] < end : values[TURN] > end;
         values[TURN] += t->stride) {
        for (int s = 2; s < STEPS - 4; s++)
            compute(t, s, values, 0);
        bool is_taken = compute(t, STEPS - 4, values, 0) && compute(t, STEPS - 3, values, 0);
        for (int lane = 0; lane < LANES; lane++)
            if (is_taken && compute(t, STEPS - 2, values, lane))
                sums[lane] += values[GIVEN + STEPS - 5] + 1;
        if (!compute(t, STEPS - 4, values, 0))
            sums[0] += 1000 * compute(t, STEPS - 1, values, 0) + values[GIVEN + STEPS - 6];
    }
}

static symbol build_step(const trial *t, int s, symbol *values, int lanes)
{
    step made = t->steps[s];
    return values[GIVEN + s] = OP(weft_kernel_ramp(k, values[made.a], lanes), made.op,
                                  made.b < 0 ? INT(made.constant) : values[made.b]);
}

static void build(const trial *t, symbol *values, symbol first)
{
    symbol begin = build_step(t, 0, values, 1), end = build_step(t, 1, values, 1);
    values[TURN] = weft_kernel_for(k, begin, end, INT(t->stride));
    for (int s = 2; s < STEPS - 4; s++)
        build_step(t, s, values, 1);
    weft_kernel_if(k, build_step(t, STEPS - 4, values, 1));
    symbol is_taken = build_step(t, STEPS - 3, values, 1), at = weft_kernel_ramp(k, first, LANES);
    symbol mask = OP(is_taken, "&", build_step(t, STEPS - 2, values, LANES));
    symbol before = weft_kernel_load_masked(k, ARGUMENT("y"), at, mask);
    weft_kernel_store_masked(k, ARGUMENT("y"), at,
                             OP(before, "+", OP(values[GIVEN + STEPS - 5], "+", INT(1))), mask);
    weft_kernel_else(k);
    symbol truth = weft_kernel_cast(k, build_step(t, STEPS - 1, values, 1), WEFT_I64);
    SET_Y(first, OP(Y(first), "+", place(k, truth, INT(1000), values[GIVEN + STEPS - 6])));
    weft_kernel_end(k);
    weft_kernel_end(k);
}

static void check_launch(const trial *trials, int64_t n)
{
    enum { MOST_ITEMS = 32 };
    static int64_t y[MOST_ITEMS * TRIALS * LANES], expected[LENGTH(y)];
    int8_t x[] = {(int8_t)(pick(20) - 10)};
    memset(y, 0, sizeof y);
    memset(expected, 0, sizeof expected);
    RUN(n, x, WEFT_I8, y, WEFT_I64);
    for (int64_t item = 0; item < weft_round_up(n, ITEMS); item++)
        for (int t = 0; t < TRIALS; t++)
            expect(&trials[t], (int64_t[GIVEN + STEPS]){n, item, item / ITEMS, x[0]},
                   expected + (item * TRIALS + t) * LANES);
    for (int i = 0; i < LENGTH(y); i++)
        if (y[i] != expected[i])
            fail_msg("n = %d, trial %d: %lld, not %lld", (int)n, i / LANES % TRIALS,
                     (long long)y[i], (long long)expected[i]);
}

static void random_kernels_agree_with_c(void **state)
{
    (void)state;
    const char *setting = getenv("WEFT_TEST_KERNELS");
    for (long number = 0; number < (setting ? strtol(setting, NULL, 10) : 4); number++) {
        seed = (uint64_t)number;
        int multiple = number % 2 ? 8 : 1;
        start(WEFT_I8, WEFT_I64);
        weft_kernel_set_group_size(k, ITEMS, 1, 1);
        weft_kernel_assume_multiple(k, "n", multiple);
        if (number / 2 % 2)
            weft_kernel_assume_range(k, "n", 1, 32);
        weft_kernel_groups(k, WEFT_SYMBOLS(weft_kernel_ceil_divide(k, ARGUMENT("n"), ITEMS)));
        symbol values[GIVEN + STEPS] = {ARGUMENT("n"), weft_kernel_global_index(k, 0),
                                        weft_kernel_group_index(k, 0),
                                        weft_kernel_cast(k, X(INT(0)), WEFT_I64)};
        trial trials[TRIALS];
        for (int t = 0; t < TRIALS; t++) {
            trials[t] = make_trial();
            build(&trials[t], values,
                  OP(place(k, values[GLOBAL], INT(TRIALS), INT(t)), "*", INT(LANES)));
            if (t % 8 == 0)
                weft_kernel_barrier(k);
        }
        bool runs = can_run();
        for (int64_t n = multiple; runs && n <= 32; n += multiple == 1 ? 5 : multiple)
            check_launch(trials, n);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {KERNEL_TEST(random_kernels_agree_with_c)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
