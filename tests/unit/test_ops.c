/* What the op layer promises beyond values: a plan's assumptions about its scalars, the order of an
 * einsum, and a well-formed table. */
#include "api/support.h"

#include "api/plan.h"
#include "lang/lang.h"
#include "ops/builtin.h"
#include "ops/random.h"

typedef struct trial {
    weft_arena arena;
    weft_scope scope;
    const char *program;
    const weft_value *result;
} trial;

static trial current;

static int release_trial(__attribute__((unused)) void **state)
{
    weft_arena_release(&current.arena);
    return 0;
}

static void attempt(void (*body)(void *))
{
    weft_failure failure;
    release_trial(NULL);
    weft_scope_start(&current.scope, &current.arena);
    if (weft_try(&current.arena, &failure, body, NULL))
        fail_msg("%s", failure.message);
}

enum { N, S };

static void run_program(__attribute__((unused)) void *data)
{
    static const weft_input inputs[] = {
        [N] = {"n", WEFT_I64, true, .value = {{.integer = 3}}},
        [S] = {"s", WEFT_F64, true, .value = {{.real = 0}}},
        {"x", WEFT_F32, false, .shape = {1, {8}}},
        {"bytes", WEFT_U8, false, .shape = {1, {8}}},
        {"words", WEFT_I32, false, .shape = {1, {8}}},
        {"m", WEFT_F32, false, .shape = {2, {8, 8}}},
    };
    weft_named named[LENGTH(inputs)];
    for (int i = 0; i < LENGTH(inputs); i++)
        named[i] = (weft_named){inputs[i].name, weft_scope_add_input(&current.scope, &inputs[i])};
    current.result =
        weft_lang_run(&current.scope, current.program, LENGTH(inputs), named).result.value;
}

static const weft_input *assumptions(const char *program, int input)
{
    current.program = program;
    attempt(run_program);
    return &current.scope.inputs.items[input];
}

TEST(arithmetic_on_a_scalar_stays_weak_and_free)
{
    static const char *const programs[] = {"x * (1 / s)",
                                           "x + max(s, 0.5) ** 2 - abs(-s)",
                                           "x * (s > 0)",
                                           "x * float(n % 2)",
                                           "x * (1j * s).imag",
                                           "x * round(s)",
                                           "x * sum([s, n])",
                                           "x / float(sum(x))",
                                           "x * complex(s, n).real",
                                           "x * (2 * abs(int(s)) - 1)"};
    for (int i = 0; i < LENGTH(programs); i++) {
        assert_false(assumptions(programs[i], S)->is_pinned);
        assert_false(current.scope.inputs.items[N].is_pinned);
        assert_int_equal(current.result->node->type, WEFT_F32);
    }
}

TEST(a_scalar_is_pinned_where_its_value_is_needed)
{
    static const char *const programs[] = {
        "roll(x, n + 1)",      "x[n]",     "zeros(2 * n)", "2 ** n", "x if n > 2 else -x",
        "zeros(int(sqrt(n)))", "n * 2**70"};
    for (int i = 0; i < LENGTH(programs); i++) {
        assert_true(assumptions(programs[i], N)->is_pinned);
        assert_false(current.scope.inputs.items[S].is_pinned);
    }
}

TEST(an_integer_is_held_to_the_type_that_it_meets)
{
    const weft_input *n = assumptions("bytes + n", N);
    assert_true(!n->is_pinned && n->low == 0 && n->high == 255);
    n = assumptions("bytes < n", N);
    assert_true(!n->is_pinned && n->low == INT64_MIN && n->high == INT64_MAX);
    n = assumptions("words ** n", N);
    assert_true(!n->is_pinned && n->low == 0 && n->high == INT32_MAX);
    n = assumptions("words + n * n", N);
    assert_true(!n->is_pinned && n->high >= 1 << 15 && n->high * n->high <= INT32_MAX);
    assert_true(n->low == -n->high);
}

TEST(arithmetic_on_an_integer_cannot_overflow_in_any_run)
{
    const weft_input *n = assumptions("x * (n * n * n + 1)", N);
    assert_true(!n->is_pinned && n->high >= 1 << 20 && n->high < 1 << 21 && n->low == -n->high);
}

/* The most axes of any node of the result. */
static int widest_node(void)
{
    weft_nodes nodes = weft_nodes_in_order(&current.arena, 1, &current.result->node);
    int widest = 0;
    WEFT_EACH (node, nodes)
        widest = (int)weft_greatest(widest, (*node)->shape->rank);
    return widest;
}

TEST(einsum_multiplies_a_chain_from_its_vector)
{
    assumptions("einsum('ij,jk,kl,l', m, m, m, x)", N);
    assert_int_equal(widest_node(), 2);
    assumptions("einsum('ab,bc,cd,de,ef,fg,gh,hi,ij,jk,kl,lm,m', *[m] * 12, x)", N);
    assert_int_equal(widest_node(), 2);
}

static void find_every_name(__attribute__((unused)) void *data)
{
    for (int i = 0; weft_ops_name(i); i++) {
        const char *name = weft_ops_name(i);
        assert_non_null(weft_ops_find(&current.scope, name));
        for (int earlier = 0; earlier < i; earlier++)
            assert_string_not_equal(name, weft_ops_name(earlier));
    }
}

TEST(each_name_is_in_the_table_once)
{
    attempt(find_every_name);
}

/* The known answers that come with the Random123 library: counter, key and result. */
static const uint32_t philox_answers[][10] = {
    {0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
    {~0u, ~0u, ~0u, ~0u, ~0u, ~0u, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
    {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0xd16cfe09, 0x94fdcceb,
     0x5001e420, 0x24126ea1},
};

static void build_philox(__attribute__((unused)) void *data)
{
    weft_scope *scope = &current.scope;
    weft_input input = {"given", WEFT_U32, false, .shape = {2, {LENGTH(philox_answers), 10}}};
    const weft_node *given = weft_scope_add_input(scope, &input)->node, *words[6];
    for (int i = 0; i < 6; i++)
        words[i] = weft_array_slice(scope, given, 1, i, 1, 1);
    weft_philox(scope, words, words + 4);
    current.result = weft_value_array(scope, weft_array_concatenate(scope, 4, words, 1));
}

TEST(philox_gives_its_published_answers)
{
    enum { COUNT = LENGTH(philox_answers) };
    attempt(build_philox);
    weft_counted owner = {.holders = 1};
    weft_plan *plan =
        weft_plan_from_scope(context, &current.scope, &owner, 1,
                             &(weft_plan_output){"words", .node = current.result->node});
    uint32_t words[COUNT][4];
    weft_tensor *given =
        keep(weft_wrap(context, (void *)philox_answers, WEFT_U32, SHAPE(COUNT, 10), NULL));
    weft_tensor *output = keep(weft_wrap(context, words, WEFT_U32, SHAPE(COUNT, 4), NULL));
    assert_ok(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("given", given), WEFT_OUT("words", output))));
    weft_plan_release(plan);
    for (int i = 0; i < COUNT; i++)
        assert_memory_equal(words[i], philox_answers[i] + 6, sizeof words[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_on_a_scalar_stays_weak_and_free),
        cmocka_unit_test(a_scalar_is_pinned_where_its_value_is_needed),
        cmocka_unit_test(an_integer_is_held_to_the_type_that_it_meets),
        cmocka_unit_test(arithmetic_on_an_integer_cannot_overflow_in_any_run),
        cmocka_unit_test(einsum_multiplies_a_chain_from_its_vector),
        cmocka_unit_test(each_name_is_in_the_table_once),
        API_TEST(philox_gives_its_published_answers),
    };
    return cmocka_run_group_tests(tests, NULL, release_trial);
}
