/* What weft/io.h promises beyond what the command shows: strides, places and misuse. */
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weft/io.h>

static weft_context *context;
static char folder[] = "/tmp/weft-io-XXXXXX";
static int32_t numbers[] = {0, 1, 2, 3, 4, 5};
static const int64_t shape[] = {2, 3};

static int enter_folder(void **state)
{
    (void)state;
    context = weft_open("cpu");
    return !mkdtemp(folder) || chdir(folder);
}

/* Fails if a test has left a file behind. */
static int leave_folder(void **state)
{
    (void)state;
    weft_context_release(context);
    return rmdir(folder);
}

/* Releases `tensor`, and returns what its file loads as. */
static weft_tensor *through_file(weft_tensor *tensor, const char *path)
{
    assert_int_equal(weft_file_save(context, path, tensor, 0), WEFT_OK);
    weft_tensor_release(tensor);
    weft_tensor *loaded = weft_file_load(context, path, 0);
    assert_non_null(loaded);
    assert_int_equal(remove(path), 0);
    return loaded;
}

static void assert_holds(weft_tensor *tensor, const int64_t *strides, const int32_t *memory)
{
    assert_memory_equal(weft_tensor_shape(tensor), shape, sizeof shape);
    assert_memory_equal(weft_tensor_strides(tensor), strides, sizeof shape);
    assert_memory_equal(weft_tensor_data(tensor), memory, sizeof numbers);
    weft_tensor_release(tensor);
}

TEST(fortran_order_is_kept_as_strides)
{
    const int64_t strides[] = {1, 2};
    weft_tensor *columns = weft_wrap(context, numbers, WEFT_I32, 2, shape, strides);
    assert_holds(through_file(columns, "x.npy"), strides, numbers);
}

TEST(other_strides_and_places_are_saved_in_c_order)
{
    const int64_t c_order[] = {3, 1};
    weft_tensor *view = weft_wrap(context, numbers + 5, WEFT_I32, 2, shape, (int64_t[]){0, -2});
    assert_holds(through_file(view, "x.npy"), c_order, (int32_t[]){5, 3, 1, 5, 3, 1});
    weft_tensor *on_device = weft_wrap_device(context, numbers, WEFT_I32, 2, shape, NULL);
    assert_holds(through_file(on_device, "x.npy"), c_order, numbers);
}

TEST(gauge_links_in_fortran_order_are_saved_in_natural_order)
{
    double links[8][2] = {{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}};
    const double natural[8][2] = {{0}, {2}, {4}, {6}, {1}, {3}, {5}, {7}};
    weft_tensor *view = weft_wrap(context, links, WEFT_C128, 7, (int64_t[]){1, 1, 1, 2, 4, 1, 1},
                                  (int64_t[]){1, 1, 1, 1, 2, 8, 8});
    weft_tensor *loaded = through_file(view, "u.nersc");
    assert_memory_equal(weft_tensor_data(loaded), natural, sizeof natural);
    weft_tensor_release(loaded);
}

static void assert_refused(weft_status status, const char *cause)
{
    assert_int_equal(status, WEFT_ERROR_INPUT);
    assert_non_null(strstr(weft_error(context), cause));
}

TEST(archives_name_their_members_or_the_missing_package)
{
    weft_tensor *x = weft_wrap(context, numbers, WEFT_I32, 2, shape, NULL);
    weft_status status = weft_file_save(context, "x.npz", x, WEFT_FILE_COMPRESS);
    if (status) {
        assert_non_null(strstr(weft_error(context), "libzip-dev"));
    } else {
        assert_refused(weft_archive_save(context, "x.npz", (const char *[]){"a", "a"},
                                         (const weft_tensor *[]){x, x}, 2, 0),
                       "two members have the name 'a'");
        assert_holds(weft_archive_load(context, "x.npz", "arr_0"), (int64_t[]){3, 1}, numbers);
        assert_int_equal(remove("x.npz"), 0);
    }
    weft_tensor_release(x);
}

TEST(misuse_is_refused)
{
    weft_tensor *hollow = weft_wrap(context, NULL, WEFT_I32, 2, shape, NULL);
    assert_refused(weft_file_save(context, "x.npy", hollow, 0), "no memory");
    assert_refused(weft_file_save(context, "x.npy", hollow, 64), "unknown flags");
    assert_refused(weft_file_save(context, NULL, hollow, 0), "name is empty");
    assert_refused(weft_file_save(context, "x.npy", NULL, 0), "NULL tensor");
    assert_refused(weft_archive_save(context, "x.npz", NULL, NULL, 0, 0), "nothing to save");
    assert_null(weft_file_describe(context, "gone.npy", 0));
    assert_refused(weft_error_status(context), "gone.npy: cannot open it");
    weft_argument missing = WEFT_IN("x", weft_file_load(context, "missing.npy", 0));
    assert_refused(weft_eval(context, "x", WEFT_ARGS(missing, WEFT_OUT(NULL, hollow))),
                   "missing.npy");
    assert_refused(weft_tensor_copy(hollow, weft_file_load(context, "a.npy", 0)), "a.npy");
    assert_refused(weft_file_save(context, "x.npy", weft_file_load(context, "b.npy", 0), 0),
                   "b.npy");
    assert_null(weft_field_from_tensor(context, weft_file_load(context, "c.npy", 0), 1));
    assert_refused(weft_error_status(context), "c.npy");
    assert_null(weft_file_load(NULL, "x.npy", 0));
    weft_tensor_release(hollow);
}

TEST(a_save_is_checked_with_no_file_made)
{
    const int64_t links[] = {2, 2, 2, 2, 4, 3, 3};
    assert_int_equal(weft_file_check_save(context, "x.npy", WEFT_I32, 2, shape), WEFT_OK);
    assert_int_equal(weft_file_check_save(context, "x.nersc", WEFT_C64, 7, links), WEFT_OK);
    assert_refused(weft_file_check_save(context, "x.nersc", WEFT_C64, 2, shape), "(2, 3)");
    assert_refused(weft_file_check_save(context, "x.txt", WEFT_I32, 2, shape), "extension");
    assert_refused(weft_file_check_save(context, "none/x.npy", WEFT_I32, 2, shape), "none/x.npy");
    assert_refused(weft_file_check_save(context, "x.npy", WEFT_I32, 99, shape), "99");
    assert_int_equal(access("x.npy", F_OK), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fortran_order_is_kept_as_strides),
        cmocka_unit_test(other_strides_and_places_are_saved_in_c_order),
        cmocka_unit_test(gauge_links_in_fortran_order_are_saved_in_natural_order),
        cmocka_unit_test(archives_name_their_members_or_the_missing_package),
        cmocka_unit_test(a_save_is_checked_with_no_file_made),
        cmocka_unit_test(misuse_is_refused)};
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
