/* Holds the special functions to their bounds on Boost.Math's tables, in $WEFT_TEST_DATA. */
#include "base/text.h"
#include "math/evaluator.h"
#include "testing.h"

#include <float.h>
#include <stdlib.h>
#include <weft/io.h>

typedef struct table {
    const char *member;
    weft_op op;
    int column; /* of the results; the arguments come first */
} table;

static const table tables[] = {
    {"erf_data_ipp-erf_data", WEFT_OP_ERF, 1},
    {"erf_small_data_ipp-erf_small_data", WEFT_OP_ERF, 1},
    {"erf_large_data_ipp-erf_large_data", WEFT_OP_ERF, 1},
    {"erf_data_ipp-erf_data", WEFT_OP_ERFC, 2},
    {"erf_small_data_ipp-erf_small_data", WEFT_OP_ERFC, 2},
    {"erf_large_data_ipp-erf_large_data", WEFT_OP_ERFC, 2},
    {"erfc_inv_data_ipp-erfc_inv_data", WEFT_OP_NDTRI, 1},
    {"erfc_inv_big_data_ipp-erfc_inv_big_data", WEFT_OP_NDTRI, 1},
    {"test_gamma_data_ipp-factorials", WEFT_OP_LGAMMA, 2},
    {"test_gamma_data_ipp-near_0", WEFT_OP_LGAMMA, 2},
    {"test_gamma_data_ipp-near_1", WEFT_OP_LGAMMA, 2},
    {"test_gamma_data_ipp-near_2", WEFT_OP_LGAMMA, 2},
    {"test_gamma_data_ipp-near_m10", WEFT_OP_LGAMMA, 2},
    {"test_gamma_data_ipp-near_m55", WEFT_OP_LGAMMA, 2},
    {"digamma_data_ipp-digamma_data", WEFT_OP_DIGAMMA, 1},
    {"digamma_neg_data_ipp-digamma_neg_data", WEFT_OP_DIGAMMA, 1},
    {"digamma_root_data_ipp-digamma_root_data", WEFT_OP_DIGAMMA, 1},
    {"digamma_small_data_ipp-digamma_small_data", WEFT_OP_DIGAMMA, 1},
};

static const evaluator host = {"tables", NULL, -1, "cc", ""};
static weft_arena arena;

/* Most arguments are f32. The rest were rounded from a wider type after their results were found,
 * which is harmless only far out in a tail, and short of underflow. */
static bool is_faithful(double x, double result)
{
    return x == 0 ? fabs(result) <= 1 : (float)x == x || (x >= DBL_MIN && x < 1e-3);
}

/* The rows whose arguments the type holds, with the table's results as y. ndtri(p) is -sqrt(2)
 * times the inverse of erfc at 2p. */
static arguments usable_rows(const table *t, const weft_tensor *rows, weft_type type)
{
    const int64_t *strides = weft_tensor_strides(rows), count = weft_tensor_shape(rows)[0];
    arguments a = new_arguments(&arena, type, (int)count);
    a.count = 0;
    for (int64_t i = 0; i < count; i++) {
        const double *row = (const double *)weft_tensor_data(rows) + i * strides[0];
        double x = t->op == WEFT_OP_NDTRI ? row[0] / 2 : row[0];
        if (in_type(x, type) != x || !is_faithful(row[0], row[t->column * strides[1]]))
            continue;
        a.x[a.count] = x;
        a.y[a.count++] = row[t->column * strides[1]];
    }
    assert_true(a.count > 0 || type == WEFT_F32);
    return a;
}

static void check(const table *t, arguments a)
{
    const math_function *f = math_functions;
    while (f->op != t->op)
        f++;
    const double *results = evaluate(&arena, &host, t->op, a);
    for (int i = 0; i < a.count; i++) {
        MPFR_DECL_INIT(truth, 2 * DBL_MANT_DIG);
        mpfr_set_ld(truth, t->op == WEFT_OP_NDTRI ? -M_SQRT2l * a.y[i] : a.y[i], MPFR_RNDN);
        double error = error_from(f, a.type, a.x[i], truth, results[i]);
        if (error > f->bound)
            fail_msg("%s(%a) in %s is %g ULP from %s", weft_ops[t->op].name, a.x[i],
                     weft_types[a.type].tag, error, t->member);
    }
}

TEST(special_functions_agree_with_the_tables)
{
    const char *folder = getenv("WEFT_TEST_DATA");
    if (!folder) {
        print_message("skipped: WEFT_TEST_DATA does not name the folder that holds boost.npz\n");
        skip();
    }
    assert_null(build_evaluator(&arena, &host));
    weft_context *context = weft_open("cpu");
    const char *path = weft_format(&arena, "%s/boost.npz", folder);
    for (const table *t = tables; t < tables + sizeof tables / sizeof *tables; t++) {
        weft_tensor *rows = weft_archive_load(context, path, t->member);
        if (!rows)
            fail_msg("%s", weft_error(context));
        for (weft_type type = WEFT_F32; type <= WEFT_F64; type++)
            check(t, usable_rows(t, rows, type));
        weft_tensor_release(rows);
    }
    weft_context_release(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(special_functions_agree_with_the_tables)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    weft_arena_release(&arena);
    return failures;
}
