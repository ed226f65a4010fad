/* Lattices, fields, sites and ranges. */
#include "support.h"

#include <weft/builder.h>
#include <weft/io.h>

enum { X = 6, Y = 4 };

static weft_field *kept_fields[32];
static int field_count;

static int close_fields(void **state)
{
    close_context(state); /* before the fields, since objects may be released in any order */
    while (field_count)
        weft_field_release(kept_fields[--field_count]);
    return 0;
}

#define FIELD_TEST(name) cmocka_unit_test_setup_teardown(name, open_context, close_fields)

static weft_field *keep_field(weft_field *field)
{
    if (!field || field_count == LENGTH(kept_fields))
        fail_msg("no field: %s", weft_error(context));
    return kept_fields[field_count++] = field;
}

static weft_field *new_field(weft_subset subset, weft_type type, int rank, const int64_t *shape)
{
    weft_lattice *lattice = weft_lattice_new(context, SHAPE(X, Y));
    weft_field *field = weft_field_new(lattice, subset, type, rank, shape);
    weft_lattice_release(lattice);
    return keep_field(field);
}

/* A float32 field that holds 10 y + x. */
static weft_field *numbered(weft_subset subset)
{
    weft_field *field = new_field(subset, WEFT_F32, 0, NULL);
    assert_ok(weft_eval(context, "10 * coordinate(1) + coordinate(0)",
                        WEFT_ARGS(WEFT_LATTICE("lattice", weft_field_lattice(field)),
                                  WEFT_FIELD_OUT(NULL, field))));
    return field;
}

static const float *values_of(const weft_field *field)
{
    return weft_tensor_data(keep(weft_field_to_tensor(field)));
}

TEST(a_field_reports_what_it_was_given)
{
    weft_field *field = new_field(WEFT_ODD_SITES, WEFT_C64, SHAPE(2, 3));
    assert_int_equal(weft_field_subset(field), WEFT_ODD_SITES);
    assert_int_equal(weft_field_type(field), WEFT_C64);
    assert_int_equal(weft_field_rank(field), 2);
    assert_memory_equal(weft_field_shape(field), LIST(2, 3), sizeof LIST(2, 3));
    const weft_lattice *lattice = weft_field_lattice(field);
    assert_ptr_equal(weft_lattice_context(lattice), context);
    assert_int_equal(weft_lattice_dimensions(lattice), 2);
    assert_memory_equal(weft_lattice_extents(lattice), LIST(X, Y), sizeof LIST(X, Y));
}

TEST(sites_lie_in_natural_order)
{
    float all[Y][X][2][2], site[2][2], back[Y][X][2][2];
    for (int k = 0; k < Y * X * 4; k++)
        ((float *)all)[k] = (float)k;
    weft_field *field = keep_field(weft_field_from_tensor(
        context, keep(weft_wrap(context, all, WEFT_C64, SHAPE(Y, X, 2), NULL)), 2));
    assert_ok(weft_field_read_site(field, LIST(5, 2), site));
    assert_memory_equal(site, all[2][5], sizeof site);
    assert_ok(weft_field_write_site(field, LIST(1, 3), site));
    memcpy(all[3][1], site, sizeof site);
    assert_ok(
        weft_field_read(field, keep(weft_wrap(context, back, WEFT_C64, SHAPE(Y, X, 2), NULL))));
    assert_memory_equal(back, all, sizeof all);
}

TEST(a_half_holds_its_own_sites)
{
    weft_field *odd = numbered(WEFT_ODD_SITES);
    float value = -1;
    assert_ok(weft_field_write_site(odd, LIST(2, 1), &value));
    assert_ok(weft_field_read_site(odd, LIST(5, 2), &value));
    assert_true(value == 25);
    assert_floats(values_of(odd), 1, 3, 5, 10, -1, 14, 21, 23, 25, 30, 32, 34);
}

TEST(a_range_writes_its_own_sites)
{
    weft_field *f = numbered(WEFT_ALL_SITES);
    weft_field *first = keep_field(weft_field_range(f, LIST(0, 1), LIST(2, 3)));
    weft_field *second = keep_field(weft_field_range(f, LIST(4, 0), LIST(6, 2)));
    weft_field *none = keep_field(weft_field_range(f, LIST(X, 0), LIST(X, Y)));
    weft_field *ranges[] = {first, second, none};
    for (int k = 0; k < LENGTH(ranges); k++)
        assert_ok(weft_eval(context, "-shift(f, 0, -1)",
                            WEFT_ARGS(WEFT_FIELD_IN("f", f), WEFT_FIELD_OUT(NULL, ranges[k]))));
    assert_floats(values_of(f), 0, 1, 2, 3, -3, -4, -15, -10, 12, 13, -13, -14, -25, -20, 22, 23,
                  24, 25, 30, 31, 32, 33, 34, 35);
    assert_floats(values_of(keep_field(weft_field_range(first, LIST(1, 1), LIST(2, 3)))), -10, -20);

    weft_field *even = numbered(WEFT_EVEN_SITES);
    weft_field *part = keep_field(weft_field_range(even, LIST(2, 1), LIST(6, 3)));
    assert_ok(weft_eval(context, "f + 100",
                        WEFT_ARGS(WEFT_FIELD_IN("f", even), WEFT_FIELD_OUT(NULL, part))));
    assert_floats(values_of(even), 0, 2, 4, 11, 113, 115, 20, 122, 124, 31, 33, 35);
}

TEST(an_output_is_cast_and_may_go_to_a_tensor)
{
    weft_field *f = numbered(WEFT_EVEN_SITES), *z = new_field(WEFT_EVEN_SITES, WEFT_C128, 0, NULL);
    float natural[Y * X / 2];
    double site[2];
    assert_ok(weft_eval(context, "z = f; t = f + 1",
                        WEFT_ARGS(WEFT_FIELD_IN("f", f), WEFT_FIELD_OUT("z", z),
                                  WEFT_OUT("t", floats(natural, SHAPE(Y, X / 2), NULL)))));
    assert_floats(natural, 1, 3, 5, 12, 14, 16, 21, 23, 25, 32, 34, 36);
    assert_ok(weft_field_read_site(z, LIST(3, 1), site));
    assert_true(site[0] == 13 && site[1] == 0);
}

TEST(the_builder_has_the_functions_on_fields)
{
    weft_field *f = numbered(WEFT_ALL_SITES);
    weft_graph *graph = weft_graph_new(context);
    const weft_expr *half = weft_unary("odd", weft_graph_input(graph, WEFT_FIELD_IN("f", f)));
    const weft_expr *moved = weft_binary("shift", half, weft_graph_int(graph, 1));
    assert_int_equal(weft_expr_rank(moved), 0);
    assert_contains(weft_expr_error(weft_add(half, moved)), "cannot meet");
    weft_plan *plan =
        weft_graph_plan(graph, WEFT_EXPRS(weft_keyword("g", moved),
                                          weft_keyword("s", weft_unary("site_max", moved))));
    weft_graph_release(graph);
    weft_field *g = keep_field(weft_field_for_output(plan, 0));
    assert_none(weft_field_for_output(plan, 1), "not a field");
    float largest;
    assert_ok(weft_plan_run(plan, WEFT_ARGS(WEFT_FIELD_IN("f", f), WEFT_FIELD_OUT("g", g),
                                            WEFT_OUT("s", floats(&largest, 0, NULL, NULL)))));
    weft_plan_release(plan);
    assert_floats(values_of(g), 10, 12, 14, 21, 23, 25, 30, 32, 34, 1, 3, 5);
    assert_true(largest == 34);
}

TEST(a_long_chain_needs_no_deep_stack)
{
    weft_graph *graph = weft_graph_new(context);
    const weft_expr *one = weft_graph_int(graph, 1);
    const weft_expr *f = weft_graph_input(graph, WEFT_FIELD_IN("f", numbered(WEFT_ALL_SITES)));
    for (int k = 0; k < 100000; k++)
        f = weft_add(f, one);
    assert_int_equal(weft_expr_rank(weft_unary("as_tensor", f)), 2);
    weft_graph_release(graph);
}

TEST(a_field_goes_through_a_file)
{
    char path[] = "/tmp/weft-field-XXXXXX.npy";
    close(mkstemps(path, 4));
    assert_ok(weft_field_save(context, path, numbered(WEFT_EVEN_SITES), 0));
    assert_false(weft_file_is_gauge(path));
    assert_floats(values_of(keep_field(weft_field_load(context, path, 1, 0))), 0, 2, 4, 11, 13, 15);
    assert_none(weft_field_load(context, path, 4, 0), "(4, 3)");
    unlink(path);
}

TEST(a_plan_takes_only_the_fields_that_it_was_made_for)
{
    weft_field *even = numbered(WEFT_EVEN_SITES), *odd = numbered(WEFT_ODD_SITES);
    weft_plan *plan = make_plan("2 * f", WEFT_ARGS(WEFT_FIELD_IN("f", even)));
#define RUN(input, output) weft_plan_run(plan, WEFT_ARGS(input, WEFT_FIELD_OUT(NULL, output)))
    assert_ok(RUN(WEFT_FIELD_IN("f", even), even));
    assert_refused(RUN(WEFT_FIELD_IN("f", odd), odd), "odd sites of the lattice 6x4, but the plan");
    assert_refused(RUN(WEFT_FIELD_IN("f", even), odd), "its field is on the odd sites");
    assert_refused(RUN(WEFT_FIELD_IN("f", even), numbered(WEFT_ALL_SITES)),
                   "is on the lattice 6x4");
    assert_refused(RUN(WEFT_IN("f", keep(weft_field_to_tensor(even))), even), "made with a field");
    assert_refused(RUN(WEFT_FIELD_IN("f", even), new_field(WEFT_EVEN_SITES, WEFT_F32, SHAPE(1))),
                   "local shape (1,)");
    assert_refused(RUN(WEFT_FIELD_IN("f", even), new_field(WEFT_EVEN_SITES, WEFT_I32, 0, NULL)),
                   "field's int32");
    weft_field *range = keep_field(weft_field_range(even, LIST(0, 0), LIST(2, 2)));
    assert_refused(RUN(WEFT_FIELD_IN("f", range), even), "only be an output");
    assert_refused(RUN(WEFT_FIELD_IN("f", NULL), even), "is NULL");
    weft_plan_release(plan);
    assert_floats(values_of(odd), 1, 3, 5, 10, 12, 14);
}

TEST(wrong_lattices_and_fields_are_refused)
{
    assert_none(weft_lattice_new(context, 0, LIST(1)), "1 to 5 dimensions");
    assert_none(weft_lattice_new(context, 2, NULL), "NULL");
    assert_none(weft_lattice_new(context, SHAPE(4, -1)), "direction 1 has -1");
    assert_none(weft_lattice_new(context, SHAPE(INT64_MAX, 2)), "too large");
    weft_lattice *lattice = weft_lattice_new(context, SHAPE(4, 3));
    assert_none(weft_field_new(lattice, WEFT_EVEN_SITES, WEFT_F32, 0, NULL), "odd extent 3");
    assert_none(weft_field_new(lattice, 3, WEFT_F32, 0, NULL), "not a weft_subset");
    assert_none(weft_field_new(lattice, WEFT_ALL_SITES, 99, 0, NULL), "not a weft_type");
    assert_none(weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F32, 14, NULL), "0 to 13 local axes");
    assert_none(weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F32, 1, NULL), "NULL");
    assert_none(weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F32, SHAPE(-2)), "negative extent");
    assert_none(weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F32, SHAPE(INT64_MAX)), "too large");
    weft_lattice_release(lattice);
    assert_null(weft_field_new(NULL, WEFT_ALL_SITES, WEFT_F32, 0, NULL));
    assert_null(weft_field_to_tensor(NULL));
    weft_field_release(NULL);
    weft_lattice_release(NULL);
}

TEST(wrong_sites_ranges_and_copies_are_refused)
{
    weft_field *even = new_field(WEFT_EVEN_SITES, WEFT_F32, 0, NULL);
    float values[Y * X];
    assert_refused(weft_field_read_site(even, LIST(X, 0), values), "(6, 0) is outside");
    assert_refused(weft_field_read_site(even, LIST(1, 2), values), "not one of the even sites");
    assert_refused(weft_field_write_site(even, LIST(0, 0), NULL), "NULL");
    assert_none(weft_field_range(even, LIST(0, 2), LIST(2, 1)), "from 2 to 1 in direction 1");
    assert_none(weft_field_range(even, LIST(0, 0), LIST(8, 1)), "from 0 to 8 in direction 0");
    assert_none(weft_field_range(even, LIST(1, 0), LIST(4, 1)), "even ends");
    assert_refused(weft_field_write(even, floats(values, SHAPE(Y, X), NULL)),
                   "float32 (4, 3), not one of float32 (4, 6)");
    assert_refused(weft_field_read(even, NULL), "NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIELD_TEST(a_field_reports_what_it_was_given),
        FIELD_TEST(sites_lie_in_natural_order),
        FIELD_TEST(a_half_holds_its_own_sites),
        FIELD_TEST(a_range_writes_its_own_sites),
        FIELD_TEST(an_output_is_cast_and_may_go_to_a_tensor),
        FIELD_TEST(the_builder_has_the_functions_on_fields),
        FIELD_TEST(a_long_chain_needs_no_deep_stack),
        FIELD_TEST(a_field_goes_through_a_file),
        FIELD_TEST(a_plan_takes_only_the_fields_that_it_was_made_for),
        FIELD_TEST(wrong_lattices_and_fields_are_refused),
        FIELD_TEST(wrong_sites_ranges_and_copies_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
