/* The bounded cache behind kernels, variants and plans. */
#include "testing.h"

#include "runtime/recent.h"

typedef struct item {
    weft_entry entry;
    int key;
    bool is_destroyed;
} item;

static void destroy(void *object)
{
    ((item *)object)->is_destroyed = true;
}

static bool has_key(const void *entry, const void *key)
{
    return ((const item *)entry)->key == *(const int *)key;
}

static item *add(weft_recent *recent, item *added, int key)
{
    *added = (item){.entry.counted = {1, destroy}, .key = key};
    return weft_recent_add(recent, &key, added);
}

TEST(the_entry_used_longest_ago_goes_first)
{
    weft_recent recent = {.capacity = 2, .matches = has_key};
    item items[3];
    weft_release(add(&recent, &items[0], 0));
    weft_release(add(&recent, &items[1], 1));
    weft_release(weft_recent_find(&recent, &(int){0}));
    weft_release(add(&recent, &items[2], 2));
    assert_true(!items[0].is_destroyed && items[1].is_destroyed && !items[2].is_destroyed);
    assert_null(weft_recent_find(&recent, &(int){1}));
    weft_recent_clear(&recent);
    assert_true(items[0].is_destroyed && items[2].is_destroyed);
}

TEST(a_forgotten_entry_lives_while_it_is_held)
{
    weft_recent recent = {.capacity = 1, .matches = has_key};
    item held, next;
    add(&recent, &held, 0);
    weft_release(add(&recent, &next, 1));
    assert_null(weft_recent_find(&recent, &(int){0}));
    assert_false(held.is_destroyed);
    weft_release(&held);
    assert_true(held.is_destroyed);
    weft_recent_clear(&recent);
}

TEST(the_first_of_two_equal_entries_stays)
{
    weft_recent recent = {.capacity = 2, .matches = has_key};
    item first, second;
    weft_release(add(&recent, &first, 5));
    assert_ptr_equal(add(&recent, &second, 5), &first);
    assert_true(second.is_destroyed);
    weft_recent_clear(&recent);
    assert_false(first.is_destroyed);
    weft_release(&first);
    assert_true(first.is_destroyed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_entry_used_longest_ago_goes_first),
                                       cmocka_unit_test(a_forgotten_entry_lives_while_it_is_held),
                                       cmocka_unit_test(the_first_of_two_equal_entries_stays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
