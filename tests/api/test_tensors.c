/* Contexts, their errors, and tensors. */
#include "support.h"

#include <pthread.h>

TEST(an_unknown_device_fails_every_call_with_the_reason)
{
    static const char *const names[] = {"tpu", "cpu:fast", "cuda:first", "cuda:-1", "cpus", ""};
    for (int k = 0; k < LENGTH(names); k++) {
        weft_context_release(context);
        context = weft_open(names[k]);
        assert_contains(weft_error(context), "unknown device");
        assert_refused(weft_context_status(context), names[k]);
        assert_none(weft_wrap(context, NULL, WEFT_F32, 0, NULL, NULL), "unknown device");
        assert_refused(weft_eval(context, "1", NULL, 0), "unknown device");
        assert_contains(keep_text(weft_cache_describe(context)), "folder:");
    }
}

TEST(null_objects_are_accepted)
{
    weft_context_release(NULL);
    weft_tensor_release(NULL);
    weft_plan_release(NULL);
    weft_text_release(NULL);
    assert_int_equal(weft_context_status(NULL), WEFT_ERROR_MEMORY);
    assert_int_equal(weft_eval(NULL, "1", NULL, 0), WEFT_ERROR_MEMORY);
    assert_string_equal(weft_error(NULL), "out of memory");
    assert_null(weft_wrap(NULL, NULL, WEFT_F32, 0, NULL, NULL));
    assert_null(weft_plan_new(NULL, "1", NULL, 0));
    assert_int_equal(weft_plan_run(NULL, NULL, 0), WEFT_ERROR_INPUT);
    assert_null(weft_plan_explain(NULL, NULL, 0, 0));
    assert_int_equal(weft_tensor_copy(NULL, NULL), WEFT_ERROR_INPUT);
}

TEST(devices_are_listed)
{
    const char *text = keep_text(weft_devices_describe());
    assert_contains(text, "cpu:jit");
    assert_contains(text, "cuda");
}

static void *fail_on_this_thread(void *was_clear)
{
    *(bool *)was_clear = weft_error_status(context) == WEFT_OK && !*weft_error(context);
    weft_error_set(context, WEFT_ERROR_SYSTEM, "another thread's");
    return NULL;
}

TEST(errors_belong_to_a_thread_and_a_context)
{
    weft_error_set(context, WEFT_ERROR_INPUT, "100%s mine");
    for (int k = 0; k < 3; k++) {
        pthread_t thread;
        bool was_clear = false;
        assert_int_equal(pthread_create(&thread, NULL, fail_on_this_thread, &was_clear), 0);
        pthread_join(thread, NULL);
        assert_true(was_clear);
    }
    weft_context *other = weft_open("cpu");
    assert_string_equal(weft_error(other), "");
    weft_context_release(other);
    assert_string_equal(weft_error(context), "100%s mine");
    assert_refused(weft_context_set_threads(context, -1), "not -1");
}

TEST(a_long_message_is_cut_between_characters)
{
    char text[4096] = "";
    for (int at = 0; at + 3 < LENGTH(text); at += 3)
        memcpy(text + at, "\u20ac", 4);
    for (int spaces = 0; spaces < 3; spaces++) {
        memset(text, ' ', 3);
        weft_error_set(context, WEFT_ERROR_INPUT, text + spaces);
        assert_contains(weft_error(context), "\u20ac...");
    }
}

TEST(wrong_tensors_are_refused)
{
    float x[1];
    const int64_t big = (int64_t)1 << 40;
    assert_none(weft_wrap(context, x, (weft_type)99, 0, NULL, NULL), "99 is not a weft_type");
    assert_none(weft_wrap(context, x, WEFT_F32, 17, LIST(1), NULL), "not 17");
    assert_none(weft_wrap(context, x, WEFT_F32, -1, LIST(1), NULL), "not -1");
    assert_none(weft_wrap(context, x, WEFT_F32, 1, NULL, NULL), "needs a shape");
    assert_none(weft_wrap(context, x, WEFT_F32, SHAPE(2, -3), NULL), "negative extent -3");
    assert_none(weft_wrap(context, x, WEFT_F32, SHAPE(big, big), LIST(0, 0)), "too large");
    assert_none(weft_wrap(context, x, WEFT_F32, SHAPE(2), LIST(INT64_MIN)), "too large");
    assert_none(weft_wrap(context, x, WEFT_F32, SHAPE(big), LIST(big)), "too large");
    assert_none(weft_tensor_new(context, (weft_place)2, WEFT_F32, 0, NULL, NULL), "weft_place");
    for (int place = WEFT_HOST; place <= WEFT_DEVICE; place++) {
        assert_null(weft_tensor_new(context, (weft_place)place, WEFT_U8, SHAPE(big << 16), NULL));
        assert_fails(weft_error_status(context), WEFT_ERROR_MEMORY, "72057594037927936 bytes");
    }
}

TEST(a_tensor_reports_what_it_was_given)
{
    weft_tensor *t = keep(weft_tensor_new(context, WEFT_HOST, WEFT_C64, SHAPE(2, 1, 3), NULL));
    assert_ptr_equal(weft_tensor_context(t), context);
    assert_int_equal(weft_tensor_place(t), WEFT_HOST);
    assert_int_equal(weft_tensor_type(t), WEFT_C64);
    assert_int_equal(weft_tensor_rank(t), 3);
    assert_memory_equal(weft_tensor_shape(t), LIST(2, 1, 3), 3 * sizeof(int64_t));
    assert_memory_equal(weft_tensor_strides(t), LIST(3, 3, 1), 3 * sizeof(int64_t));
    assert_int_equal((uintptr_t)weft_tensor_data(t) % 64, 0);
}

TEST(copies_go_through_any_strides_and_places)
{
    const int64_t *const strides[] = {LIST(3, 1), LIST(1, 2), LIST(-3, -1), LIST(16, -2)};
    float x[] = {1, 2, 3, 4, 5, 6};
    for (int k = 0; k < 16; k++) {
        weft_tensor *first =
            keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(2, 3), strides[k / 4]));
        weft_tensor *second =
            keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(2, 3), strides[k % 4]));
        float y[] = {9, 9, 9, 9, 9, 9, 9, 9};
        assert_ok(weft_tensor_copy(first, floats(x, SHAPE(2, 3), NULL)));
        assert_ok(weft_tensor_copy(second, first));
        assert_ok(weft_tensor_copy(floats(y, SHAPE(2, 3), LIST(1, 3)), second));
        assert_floats(y, 1, 4, 9, 2, 5, 9, 3, 6);
    }
    assert_ok(weft_tensor_copy(VECTOR(x), floats(x + 5, SHAPE(6), LIST(-1))));
    assert_floats(x, 6, 5, 4, 3, 2, 1);
}

TEST(wrong_copies_are_refused)
{
    float x[4] = {0}, y[3] = {0};
    assert_refused(weft_tensor_copy(VECTOR(x), VECTOR(y)), "float32 (3,) to float32 (4,)");
    assert_refused(weft_tensor_copy(VECTOR(x), NULL), "NULL");
    assert_refused(weft_tensor_copy(floats(y, SHAPE(4), LIST(0)), VECTOR(x)), "overlap");
    assert_refused(weft_tensor_copy(floats(NULL, SHAPE(4), NULL), VECTOR(x)), "no memory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(an_unknown_device_fails_every_call_with_the_reason),
                                       API_TEST(null_objects_are_accepted),
                                       API_TEST(devices_are_listed),
                                       API_TEST(errors_belong_to_a_thread_and_a_context),
                                       API_TEST(a_long_message_is_cut_between_characters),
                                       API_TEST(wrong_tensors_are_refused),
                                       API_TEST(a_tensor_reports_what_it_was_given),
                                       API_TEST(copies_go_through_any_strides_and_places),
                                       API_TEST(wrong_copies_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
