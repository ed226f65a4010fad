/* The C interface on four ranks. Every rank runs each test, and a failure ends the job. */
#include "api/support.h"

#include <weft/custom.h>
#include <weft/mpi.h>

enum { RANKS = 4, WIDTH = 6, HEIGHT = 9 };

static int rank;
static weft_lattice *lattice;
static weft_field *field;
static int64_t values[HEIGHT][WIDTH];

static int open_ranks(__attribute__((unused)) void **state)
{
    context = weft_open_ranks(NULL, weft_mpi_ranks(MPI_COMM_WORLD));
    assert_ok(weft_context_set_grid(context, 2, (int[]){2, 2}));
    lattice = weft_lattice_new(context, SHAPE(WIDTH, HEIGHT));
    field = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_I64, 0, NULL);
    assert_ok(weft_eval(context, "coordinate(0) + 10 * coordinate(1)",
                        WEFT_ARGS(WEFT_LATTICE("lattice", lattice), WEFT_FIELD_OUT(NULL, field))));
    return 0;
}

static int close_ranks(void **state)
{
    weft_field_release(field);
    weft_lattice_release(lattice);
    return close_context(state);
}

static weft_tensor *over(void *data, int64_t rows, int64_t columns)
{
    return kept_tensors[kept_count++] =
               weft_wrap(context, data, WEFT_I64, SHAPE(rows, columns), NULL);
}

static void read_values(void)
{
    assert_ok(weft_field_read(field, over(values, HEIGHT, WIDTH)));
}

TEST(each_rank_holds_its_own_box)
{
    assert_int_equal(weft_context_rank(context), rank);
    assert_int_equal(weft_context_rank_count(context), RANKS);
    int64_t begin[2], end[2], own[HEIGHT * WIDTH];
    weft_lattice_local_box(lattice, begin, end);
    assert_memory_equal(begin, LIST(rank % 2 ? 4 : 0, rank / 2 ? 5 : 0), sizeof begin);
    assert_memory_equal(end, LIST(rank % 2 ? 6 : 4, rank / 2 ? 9 : 5), sizeof end);
    weft_tensor *box = over(own, end[1] - begin[1], end[0] - begin[0]);
    assert_ok(weft_field_read_local(field, box));
    assert_int_equal(own[1], begin[0] + 1 + 10 * begin[1]);
    own[0] = -rank;
    assert_ok(weft_field_write_local(field, box));
    read_values();
    assert_memory_equal(values[5], LIST(-2, 51, 52, 53, -3, 55), sizeof *values);
    assert_refused(weft_context_set_grid(context, 2, (int[]){1, 4}), "cannot change");
}

TEST(a_site_is_read_and_written_by_all)
{
    int64_t value = -1;
    assert_ok(weft_field_read_site(field, LIST(5, 2), &value));
    assert_int_equal(value, 25);
    assert_ok(weft_field_write_site(field, LIST(1, 7), &value));
    read_values();
    assert_memory_equal(values[7], LIST(70, 25, 72, 73, 74, 75), sizeof *values);
    assert_refused(weft_field_read_site(field, LIST(6, 0), &value), "outside");
}

/* The ranks of the lower boxes hold none of the range, but all of its source. */
TEST(a_range_may_leave_ranks_out)
{
    weft_field *range = weft_field_range(field, LIST(3, 5), LIST(5, 7));
    assert_ok(weft_eval(context, "-shift(f, 1, -2)",
                        WEFT_ARGS(WEFT_FIELD_IN("f", field), WEFT_FIELD_OUT(NULL, range))));
    int64_t part[4];
    assert_ok(weft_field_read(range, over(part, 2, 2)));
    assert_memory_equal(part, LIST(-33, -34, -43, -44), sizeof part);
    weft_field_release(range);
    read_values();
    assert_memory_equal(values[6], LIST(60, 61, 62, -43, -44, 65), sizeof *values);
    assert_int_equal(values[7][3], 73);
}

TEST(a_field_goes_to_a_tensor_on_every_rank)
{
    assert_ok(weft_eval(
        context, "shift(f, 0)",
        WEFT_ARGS(WEFT_FIELD_IN("f", field), WEFT_OUT(NULL, over(values, HEIGHT, WIDTH)))));
    assert_memory_equal(values[8], LIST(81, 82, 83, 84, 85, 80), sizeof *values);
}

static int fail_on_one_rank(__attribute__((unused)) void *data,
                            __attribute__((unused)) const weft_buffer *inputs,
                            __attribute__((unused)) const weft_buffer *outputs,
                            __attribute__((unused)) void *stream)
{
    return rank == 2 ? 7 : 0;
}

TEST(a_failure_on_one_rank_reaches_all_and_leaves_them_usable)
{
    weft_custom_op op = {sizeof op, 1, 1, .run = fail_on_one_rank};
    assert_ok(weft_custom_register(context, "fragile", &op));
    assert_fails(weft_eval(context, "shift(f + fragile(site_sum(f)), 1)",
                           WEFT_ARGS(WEFT_FIELD_IN("f", field), WEFT_FIELD_OUT(NULL, field))),
                 WEFT_ERROR_FUNCTION, "on rank 2: fragile() failed");
    assert_int_equal(weft_error_code(context), 7);
    assert_refused(weft_eval(context, rank == 3 ? "shift(f" : "shift(f, 0)",
                             WEFT_ARGS(WEFT_FIELD_IN("f", field), WEFT_FIELD_OUT(NULL, field))),
                   "on rank 3: ");
    assert_null(
        weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F64, SHAPE(rank == 1 ? 1LL << 50 : 1)));
    assert_fails(weft_error_status(context), WEFT_ERROR_MEMORY, "on rank 1: out of ");
    assert_none(weft_lattice_new(context, SHAPE(8, 8 + rank)), "out of step");

    weft_status own = rank ? weft_error_set(context, WEFT_ERROR_SYSTEM, "no disk") : WEFT_OK;
    assert_fails(weft_context_agree(context, own), WEFT_ERROR_SYSTEM, "on rank 1: no disk");
    assert_ok(weft_context_agree(context, WEFT_OK));
    int64_t count = 0;
    assert_ok(weft_eval(context, "site_sum(ones((1, 1), int64))",
                        WEFT_ARGS(WEFT_FIELD_IN("f", field), WEFT_OUT(NULL, over(&count, 1, 1)))));
    assert_int_equal(count, WIDTH * HEIGHT);
}

TEST(plain_tensors_need_no_other_rank)
{
    int64_t square = rank;
    for (int turn = 0; turn < rank; turn++)
        assert_ok(weft_eval(context, "[[n * n]]",
                            WEFT_ARGS(WEFT_INT("n", rank), WEFT_OUT(NULL, over(&square, 1, 1)))));
    assert_int_equal(square, rank * rank);
}

TEST(a_communicator_may_hold_some_ranks_and_be_freed)
{
    MPI_Comm pair;
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &pair);
    weft_context *own = weft_open_ranks(NULL, weft_mpi_ranks_from_handle(MPI_Comm_c2f(pair)));
    MPI_Comm_free(&pair);
    int64_t sum = 0;
    weft_tensor *into = weft_wrap(own, &sum, WEFT_I64, 0, NULL, NULL);
    assert_int_equal(weft_eval(own, "site_sum(as_field(arange(n), 1))",
                               WEFT_ARGS(WEFT_INT("n", 10 + rank / 2), WEFT_OUT(NULL, into))),
                     WEFT_OK);
    assert_int_equal(sum, rank / 2 ? 55 : 45);
    assert_int_equal(
        weft_eval(own, "site_sum(f)", WEFT_ARGS(WEFT_FIELD_IN("f", field), WEFT_OUT(NULL, into))),
        WEFT_ERROR_INPUT);
    assert_contains(weft_error(own), "other ranks");
    weft_tensor_release(into);
    weft_context_release(own);
}

static void assert_cannot_open(const char *device, weft_ranks *ranks, const char *words)
{
    weft_context *failed = weft_open_ranks(device, ranks);
    assert_int_equal(weft_context_status(failed), WEFT_ERROR_INPUT);
    assert_contains(weft_error(failed), words);
    weft_context_release(failed);
}

TEST(opening_fails_on_all_ranks_or_on_none)
{
    assert_cannot_open(rank == 1 ? "abacus" : "cpu", weft_mpi_ranks(MPI_COMM_WORLD),
                       "on rank 1: unknown device");
    assert_cannot_open("cpu", weft_mpi_ranks(MPI_COMM_NULL), "null");
    assert_cannot_open("cpu", NULL, "NULL");
}

TEST(weft_chooses_a_grid_and_leaves_a_tiny_lattice_whole)
{
    int grid[5];
    weft_lattice *small = weft_lattice_new(context, SHAPE(3));
    weft_lattice_grid(small, grid);
    assert_int_equal(grid[0], 1);
    weft_lattice_release(small);
    weft_lattice *large = weft_lattice_new(context, SHAPE(32, 32, 32, 64));
    weft_lattice_grid(large, grid);
    assert_memory_equal(grid, ((int[]){1, 1, 1, 4}), 4 * sizeof *grid);
    weft_lattice_release(large);
}

#define RANKS_TEST(name) cmocka_unit_test_setup_teardown(name, open_ranks, close_ranks)

int main(void)
{
    setenv("CMOCKA_TEST_ABORT", "1", true);
    assert_cannot_open("cpu", weft_mpi_ranks_from_handle(0), "MPI_Init");
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const struct CMUnitTest tests[] = {
        RANKS_TEST(each_rank_holds_its_own_box),
        RANKS_TEST(a_site_is_read_and_written_by_all),
        RANKS_TEST(a_range_may_leave_ranks_out),
        RANKS_TEST(a_field_goes_to_a_tensor_on_every_rank),
        RANKS_TEST(a_failure_on_one_rank_reaches_all_and_leaves_them_usable),
        RANKS_TEST(plain_tensors_need_no_other_rank),
        RANKS_TEST(a_communicator_may_hold_some_ranks_and_be_freed),
        RANKS_TEST(opening_fails_on_all_ranks_or_on_none),
        RANKS_TEST(weft_chooses_a_grid_and_leaves_a_tiny_lattice_whole),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failed;
}
