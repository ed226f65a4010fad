/* Evaluation and plans: names, scalars, outputs, and what a run refuses. */
#include "support.h"

TEST(eval_binds_names_in_each_direction)
{
    float x[] = {1, 2, 3}, y[3], z[3];
    assert_ok(weft_eval(context, "x = x * s\nz = x + 1",
                        WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_REAL("s", 2),
                                  WEFT_OUT("x", VECTOR(y)), WEFT_OUT(NULL, VECTOR(z)))));
    assert_floats(x, 1, 2, 3);
    assert_floats(y, 2, 4, 6);
    assert_floats(z, 3, 5, 7);
}

TEST(each_kind_of_scalar_changes_between_runs)
{
    const char *program = "where(f, x * n + r, x * c.imag - c.real)";
    float x[] = {1, 2}, y[2];
    weft_argument arguments[] = {WEFT_IN("x", VECTOR(x)), WEFT_FLAG("f", true),
                                 WEFT_INT("n", 3),        WEFT_REAL("r", 0.5),
                                 WEFT_COMPLEX("c", 0, 0), WEFT_OUT(NULL, VECTOR(y))};
    weft_plan *plan = make_plan(program, arguments, 6);
    arguments[2] = WEFT_INT("n", -4);
    assert_ok(weft_plan_run(plan, arguments, 6));
    assert_floats(y, -3.5F, -7.5F);
    arguments[1] = WEFT_FLAG("f", false);
    arguments[4] = WEFT_COMPLEX("c", 1, 10);
    assert_ok(weft_plan_run(plan, arguments, 6));
    assert_floats(y, 9, 19);
    arguments[2] = WEFT_REAL("n", 2.5);
    assert_refused(weft_plan_run(plan, arguments, 6),
                   "float 2.5, but the plan was made with the int 3");
    weft_plan_release(plan);
}

TEST(a_scalar_that_shaped_the_plan_is_pinned)
{
    float x[] = {1, 2, 3, 4}, y[4];
    weft_argument arguments[] = {WEFT_INT("n", 1), WEFT_IN("x", VECTOR(x)),
                                 WEFT_OUT(NULL, VECTOR(y))};
    weft_plan *plan = make_plan("roll(x, n)", arguments, 3);
    for (int run = 0; run < 6; run++) {
        arguments[0] = WEFT_INT("n", run % 3);
        assert_ok(weft_eval(context, "roll(x, n)", arguments, 3));
        assert_true(y[run % 3] == 1);
    }
    assert_refused(weft_plan_run(plan, arguments, 3),
                   "is the int 2, but the plan holds only for the int 1");
    assert_floats(y, 3, 4, 1, 2);
    weft_plan_release(plan);
}

TEST(a_plan_says_which_inputs_it_accepts)
{
    float x[] = {1, 2, 3, 4}, y[3];
    weft_argument n = WEFT_INT("n", 1), in = WEFT_IN("x", VECTOR(x));
    weft_plan *plan = make_plan("roll(x, n),", WEFT_ARGS(n, in));
    assert_true(weft_plan_result_is_tuple(plan));
    assert_true(weft_plan_accepts(plan, WEFT_ARGS(in, WEFT_OUT(NULL, VECTOR(y)), n)));
    assert_false(weft_plan_accepts(plan, WEFT_ARGS(in)));
    assert_false(weft_plan_accepts(plan, WEFT_ARGS(in, in)));
    assert_null(weft_plan_explain(plan, WEFT_ARGS(in, n, WEFT_OUT(NULL, VECTOR(y))), 0x100));
    assert_non_null(strstr(weft_error(context), "0x100"));
    assert_false(weft_plan_accepts(plan, WEFT_ARGS(in, WEFT_INT("n", 2))));
    assert_false(weft_plan_accepts(plan, WEFT_ARGS(in, WEFT_INT("m", 1))));
    assert_false(weft_plan_accepts(plan, WEFT_ARGS(n, WEFT_IN("x", VECTOR(y)))));
    assert_false(weft_plan_accepts(plan, WEFT_ARGS(n, WEFT_IN("x", NULL))));
    weft_plan_release(plan);
    plan = make_plan("roll(x, n)", WEFT_ARGS(n, in));
    assert_false(weft_plan_result_is_tuple(plan));
    weft_plan_release(plan);
}

TEST(a_scalar_must_fit_the_type_that_it_meets)
{
    int8_t x[] = {1, 2};
    weft_tensor *t = keep(weft_wrap(context, x, WEFT_I8, SHAPE(2), NULL));
    weft_argument arguments[] = {WEFT_INT("n", 5), WEFT_IN("x", t), WEFT_OUT(NULL, t)};
    weft_plan *plan = make_plan("x + n", arguments, 3);
    assert_ok(weft_eval(context, "x + n", arguments, 3));
    arguments[0] = WEFT_INT("n", -128);
    assert_ok(weft_plan_run(plan, arguments, 3));
    arguments[0] = WEFT_INT("n", 128);
    assert_refused(weft_plan_run(plan, arguments, 3), "from -128 to 127");
    assert_refused(weft_eval(context, "x + n", arguments, 3), "128");
    assert_int_equal(x[1], 2 + 5 - 128);
    weft_plan_release(plan);
}

TEST(a_plan_with_no_outputs_named_has_its_result)
{
    float x[] = {1, 5, 3, 2, 4, 9};
    weft_argument input = WEFT_IN("x", floats(x, SHAPE(2, 3), NULL));
    weft_plan *plan = make_plan("top = max(x, axis=0)\ntop, argmax(x)", &input, 1);
    assert_int_equal(weft_plan_output_count(plan), 2);
    assert_string_equal(weft_plan_output_name(plan, 0), "top");
    assert_string_equal(weft_plan_output_name(plan, 1), "result[1]");
    assert_null(weft_plan_output_name(plan, 2));
    assert_int_equal(weft_plan_output_rank(plan, 0), 1);
    assert_int_equal(weft_plan_output_shape(plan, 0)[0], 3);
    assert_int_equal(weft_plan_output_type(plan, 1), WEFT_I64);

    weft_tensor *top = NULL, *where = NULL;
    assert_refused(weft_plan_run(plan, WEFT_ARGS(input, WEFT_NEW(NULL, &top))), "needs its name");
    assert_null(top);
    assert_ok(weft_plan_run(
        plan, WEFT_ARGS(WEFT_NEW("result[1]", &where), input, WEFT_NEW("top", &top))));
    assert_floats(weft_tensor_data(keep(top)), 2, 5, 9);
    assert_int_equal(*(int64_t *)weft_tensor_data(keep(where)), 5);
    weft_plan_release(plan);
}

TEST(an_output_takes_a_same_kind_cast)
{
    float x[] = {1.5F, 2.5F};
    double wide[2];
    int32_t whole[2];
    weft_argument input = WEFT_IN("x", VECTOR(x));
    weft_argument to_wide = WEFT_OUT("y", keep(weft_wrap(context, wide, WEFT_F64, SHAPE(2), NULL)));
    weft_argument to_whole =
        WEFT_OUT("y", keep(weft_wrap(context, whole, WEFT_I32, SHAPE(2), NULL)));
    assert_none(weft_plan_new(context, "y = -x", WEFT_ARGS(input, to_whole)), "same_kind");
    assert_ok(weft_eval(context, "y = -x", WEFT_ARGS(input, to_wide)));
    assert_true(wide[0] == -1.5 && wide[1] == -2.5);
    assert_refused(weft_eval(context, "y = -x", WEFT_ARGS(input, to_whole)), "same_kind");
}

TEST(wrong_arguments_leave_the_outputs_untouched)
{
    float x[] = {1, 2, 3}, y[3], longer[4] = {0};
    weft_argument in = WEFT_IN("x", VECTOR(x)), out = WEFT_OUT("y", VECTOR(y));
    weft_plan *plan = make_plan("y = x + 1", WEFT_ARGS(in, out));
    assert_ok(weft_plan_run(plan, WEFT_ARGS(out, in)));
    x[0] = 100;
    assert_refused(weft_plan_run(plan, WEFT_ARGS(out)), "input 'x' is not bound");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(in)), "output 'y' is not bound");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(in, in, out)), "input 'x' is bound twice");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(in, out, WEFT_INT("n", 1))),
                   "no input 'n'; it has x");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(WEFT_REAL("x", 1), out)), "is the float 1, but");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", VECTOR(longer)), out)), "shape (4,)");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(in, WEFT_OUT("y", VECTOR(longer)))), "shape (4,)");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", NULL), out)), "input 'x' is NULL");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(WEFT_IN(NULL, VECTOR(x)), out)), "no name");
    assert_refused(weft_plan_run(plan, WEFT_ARGS({0}, out)), "argument 0 was not made by");
    assert_refused(weft_plan_run(plan, NULL, 2), "NULL");
    assert_refused(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", floats(NULL, SHAPE(3), NULL)), out)),
                   "'x' has no memory");
    assert_floats(y, 2, 3, 4);
    weft_plan_release(plan);
}

TEST(wrong_programs_and_names_are_refused)
{
    float x[] = {1, 2, 3};
    weft_argument in = WEFT_IN("x", VECTOR(x)), out = WEFT_OUT("y", VECTOR(x));
    assert_refused(weft_eval(context, NULL, WEFT_ARGS(in, out)), "program is NULL");
    assert_refused(weft_eval(context, "y = x +", WEFT_ARGS(in, out)), "^");
    assert_refused(weft_eval(context, "z = x", WEFT_ARGS(in, out)),
                   "'y' is not a name in the program");
    assert_refused(weft_eval(context, "y = None", WEFT_ARGS(in, out)), "output 'y'");
    assert_refused(weft_eval(context, "y = x", WEFT_ARGS(in)), "no argument is an output");
    assert_refused(weft_eval(context, "y = x", WEFT_ARGS(in, in, out)), "'x' is bound twice");
    assert_refused(weft_eval(context, "y = x", WEFT_ARGS(in, out, out)), "'y' is bound twice");
    assert_none(weft_plan_new(context, "# nothing", NULL, 0), "no result");
    weft_tensor *failed = weft_wrap(context, x, WEFT_F32, SHAPE(-1), NULL);
    assert_refused(weft_eval(context, "y = x", WEFT_ARGS(WEFT_IN("x", failed), out)),
                   "negative extent");
    assert_ok(weft_eval(context, "y = x * 2", WEFT_ARGS(in, out)));
    assert_floats(x, 2, 4, 6);
}

TEST(objects_are_released_in_any_order)
{
    float x[] = {1, 2};
    weft_context *own = weft_open(NULL);
    weft_tensor *t = weft_wrap(own, x, WEFT_F32, SHAPE(2), NULL);
    char program[] = "x * 3", name[] = "x";
    weft_plan *plan = weft_plan_new(own, program, WEFT_ARGS(WEFT_IN(name, t)));
    program[0] = name[0] = '?';
    weft_context_release(own);
    assert_int_equal(weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", t), WEFT_OUT(NULL, t))), WEFT_OK);
    weft_tensor_release(t);
    assert_int_equal(weft_plan_enqueue(plan, NULL, NULL, 0), WEFT_ERROR_INPUT);
    assert_int_equal(
        weft_plan_run(plan, WEFT_ARGS(WEFT_IN("x", VECTOR(x)), WEFT_OUT(NULL, VECTOR(x)))),
        WEFT_OK);
    weft_plan_release(plan);
    assert_floats(x, 9, 18);
}

TEST(a_queued_run_has_finished_after_the_wait)
{
    float x[] = {1, 2, 3};
    weft_tensor *t = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(3), NULL));
    assert_ok(weft_tensor_copy(t, VECTOR(x)));
    weft_plan *plan = make_plan("x + n", WEFT_ARGS(WEFT_IN("x", t), WEFT_INT("n", 0)));
    for (int n = 1; n <= 10; n++)
        assert_ok(weft_plan_enqueue(
            plan, NULL, WEFT_ARGS(WEFT_IN("x", t), WEFT_INT("n", n), WEFT_OUT(NULL, t))));
    weft_plan_release(plan);
    assert_ok(weft_context_wait(context, NULL));
    assert_ok(weft_tensor_copy(VECTOR(x), t));
    assert_floats(x, 56, 57, 58);
}

TEST(empty_tensors_need_no_memory)
{
    float y[] = {7, 7, 7};
    assert_ok(
        weft_eval(context, "y = sum(x, axis=0); z = x + 1",
                  WEFT_ARGS(WEFT_IN("x", floats(NULL, SHAPE(0, 3), NULL)), WEFT_OUT("y", VECTOR(y)),
                            WEFT_OUT("z", floats(NULL, SHAPE(0, 3), NULL)))));
    assert_floats(y, 0, 0, 0);
}

TEST(options_hold_for_later_plans)
{
    if (runs_only_tapes())
        skip_because("turning vectors off changes only generated code, and a tape has none");
    weft_tensor *x = floats(NULL, SHAPE(4096), NULL);
    weft_argument arguments[] = {WEFT_IN("x", x), WEFT_OUT(NULL, x)};
    weft_plan *before = make_plan("x + 1", arguments, 2);
    long lanes = number_after(explain("x + 1", arguments, 2, WEFT_EXPLAIN_JSON), "\"lanes\":");
    assert_ok(weft_context_set_vectorize(context, false));
    assert_int_equal(number_after(explain("x + 1", arguments, 2, WEFT_EXPLAIN_JSON), "\"lanes\":"),
                     1);
    const char *text = keep_text(weft_plan_explain(before, arguments, 2, WEFT_EXPLAIN_JSON));
    assert_int_equal(number_after(text, "\"lanes\":"), lanes);
    weft_plan_release(before);
}

TEST(names_stay_text)
{
    float x[] = {1, 2}, y[2];
    const char *odd = "*/ \"q\"\\\n\xc3\xa9\xff";
    weft_argument arguments[] = {WEFT_IN("int", VECTOR(x)), WEFT_REAL("__global__", 3),
                                 WEFT_IN(odd, VECTOR(x)), WEFT_OUT("kernel", VECTOR(y))};
    assert_ok(weft_eval(context, "kernel = int * __global__", arguments, 4));
    assert_floats(y, 3, 6);
    weft_argument passed[] = {WEFT_IN(odd, VECTOR(x)), WEFT_OUT(odd, VECTOR(y))};
    assert_ok(weft_eval(context, "", passed, 2));
    assert_floats(y, 1, 2);
    assert_contains(explain("", passed, 2, WEFT_EXPLAIN_JSON),
                    "\"*/ \\\"q\\\"\\\\\\n\xc3\xa9\\ufffd\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {API_TEST(eval_binds_names_in_each_direction),
                                       API_TEST(each_kind_of_scalar_changes_between_runs),
                                       API_TEST(a_scalar_that_shaped_the_plan_is_pinned),
                                       API_TEST(a_plan_says_which_inputs_it_accepts),
                                       API_TEST(a_scalar_must_fit_the_type_that_it_meets),
                                       API_TEST(a_plan_with_no_outputs_named_has_its_result),
                                       API_TEST(an_output_takes_a_same_kind_cast),
                                       API_TEST(wrong_arguments_leave_the_outputs_untouched),
                                       API_TEST(wrong_programs_and_names_are_refused),
                                       API_TEST(objects_are_released_in_any_order),
                                       API_TEST(a_queued_run_has_finished_after_the_wait),
                                       API_TEST(empty_tensors_need_no_memory),
                                       API_TEST(options_hold_for_later_plans),
                                       API_TEST(names_stay_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
