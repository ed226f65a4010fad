/* The index algebra, by brute force: random expressions against plain integer arithmetic. */
#include "base/integer.h"
#include "index/layout.h"
#include "testing.h"

enum { VARIABLES = 3, MOST_POINTS = 8 * 8 * 8 };

typedef struct trial {
    weft_pool pool;
    uint64_t random;
    int64_t extents[VARIABLES];
} trial;

/* An index, and the value that it should have at each point. */
typedef struct sample {
    const weft_index *index;
    int64_t values[MOST_POINTS];
} sample;

static int64_t draw(trial *t, int64_t low, int64_t high)
{
    t->random = t->random * 6364136223846793005U + 1442695040888963407U;
    return low + (int64_t)(t->random >> 33) % (high - low + 1);
}

static void locate(const trial *t, int point, int64_t *at)
{
    for (int k = 0; k < VARIABLES; k++, point /= 8)
        at[k] = point % 8 % t->extents[k];
}

static void grow(trial *t, int depth, sample *out)
{
    int64_t choice = depth ? draw(t, 0, 5) : 6, k = draw(t, -8, 8), c = draw(t, 1, 12);
    sample a = {0}, b = {0};
    if (depth)
        grow(t, depth - 1, &a);
    if (choice < 2)
        grow(t, (int)draw(t, 0, depth - 1), &b);
    weft_pool *pool = &t->pool;
    int position = (int)(c % VARIABLES);
    out->index = choice < 2    ? weft_index_add_scaled(pool, a.index, k, b.index)
                 : choice == 2 ? weft_index_affine(pool, a.index, k, c)
                 : choice == 3 ? weft_index_divide(pool, a.index, c)
                 : choice == 4 ? weft_index_modulo(pool, a.index, c)
                 : choice == 5 ? weft_index_clamp(pool, a.index, k, k + c)
                               : weft_index_axis(pool, position, t->extents[position]);
    for (int point = 0; point < MOST_POINTS; point++) {
        int64_t at[VARIABLES];
        locate(t, point, at);
        out->values[point] = choice < 2    ? a.values[point] + k * b.values[point]
                             : choice == 2 ? k * a.values[point] + c
                             : choice == 3 ? weft_floor_divide(a.values[point], c)
                             : choice == 4 ? weft_modulo(a.values[point], c)
                             : choice == 5 ? weft_clamp(a.values[point], k, k + c)
                                           : at[position];
    }
}

static void check_random_expressions(void *arena)
{
    trial t = {.pool = {.arena = arena}, .random = 1};
    for (int round = 0; round < 20000; round++) {
        for (int k = 0; k < VARIABLES; k++)
            t.extents[k] = draw(&t, 1, 8);
        sample s;
        grow(&t, 1 + round % 5, &s);
        weft_index_verify(arena, s.index);
        int64_t multiple = weft_index_multiple(s.index);
        for (int point = 0; point < MOST_POINTS; point++) {
            int64_t at[VARIABLES], value = s.values[point];
            locate(&t, point, at);
            assert_int_equal(weft_index_evaluate(s.index, at), value);
            assert_true(s.index->low <= value && value <= s.index->high);
            assert_true(multiple ? value % multiple == 0 : value == 0);
        }
    }
}

static void assert_prints(weft_arena *arena, const weft_index *index, const char *expected)
{
    weft_text text = {.arena = arena};
    weft_index_print(&text, index);
    assert_string_equal(text.bytes, expected);
}

static void check_simplifications(void *arena)
{
    weft_pool *pool = &(weft_pool){.arena = arena};
    const weft_index *i = weft_index_axis(pool, 0, 120), *j = weft_index_axis(pool, 1, 8);

    const weft_index *at[] = {weft_index_divide(pool, i, 30),
                              weft_index_modulo(pool, weft_index_divide(pool, i, 6), 5),
                              weft_index_modulo(pool, i, 6)};
    weft_layout layout = weft_layout_contiguous(WEFT_F32, &(weft_shape){3, {4, 5, 6}});
    assert_ptr_equal(weft_layout_offset(pool, &layout, at), i);

    const weft_index *flat = weft_index_add_scaled(pool, j, 8, i);
    assert_ptr_equal(weft_index_divide(pool, flat, 8), i);
    assert_prints(arena, weft_index_modulo(pool, flat, 32), "i1 + 8*(i0 % 4)");

    const weft_index *rolled = weft_index_modulo(pool, weft_index_affine(pool, i, 1, 1), 120);
    assert_ptr_equal(weft_index_modulo(pool, weft_index_affine(pool, rolled, 1, -1), 120), i);
    const weft_index *inside = weft_index_variable(pool, 0, 0, 118);
    assert_prints(arena, weft_index_substitute(pool, rolled, &inside), "i0 + 1");
}

static void run(void (*body)(void *))
{
    weft_arena arena = {0};
    weft_failure failure;
    weft_status status = weft_try(&arena, &failure, body, &arena);
    weft_arena_release(&arena);
    if (status)
        fail_msg("%s", failure.message);
}

TEST(random_expressions_keep_their_values_and_ranges)
{
    run(check_random_expressions);
}

TEST(reshapes_and_rolls_lose_their_divisions)
{
    run(check_simplifications);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_expressions_keep_their_values_and_ranges),
        cmocka_unit_test(reshapes_and_rolls_lose_their_divisions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
