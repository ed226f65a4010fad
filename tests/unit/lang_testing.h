/* Runs a program with no device, and gives its result or its error as text. */
#ifndef WEFT_TESTS_LANG_TESTING_H
#define WEFT_TESTS_LANG_TESTING_H

#include <stdio.h>
#include <string.h>

#include "base/integer.h"
#include "base/text.h"
#include "lang/lang.h"
#include "testing.h"

typedef struct trial {
    const char *program;
    weft_arena arena;
    weft_status status;
    weft_failure output; /* its message is the error, or the result as "name = value" */
} trial;

typedef struct example {
    const char *program, *expected;
} example;

static inline void print_value(weft_scope *scope, weft_text *text, const weft_value *value)
{
    bool is_list = value->kind == WEFT_VALUE_LIST;
    if (is_list || value->kind == WEFT_VALUE_TUPLE) {
        weft_text_add(text, is_list ? "[" : "(");
        for (int item = 0; item < value->count; item++) {
            weft_text_add(text, item ? ", " : "");
            print_value(scope, text, value->items[item]);
        }
        weft_text_add(text, is_list ? "]" : ")");
    } else if (value->kind == WEFT_VALUE_BOOL) {
        weft_text_add(text, value->integer ? "True" : "False");
    } else if (value->kind == WEFT_VALUE_INT) {
        weft_text_print(text, "%lld", (long long)value->integer);
    } else if (value->kind == WEFT_VALUE_FLOAT) {
        weft_text_print(text, "%.17gf", value->real);
    } else if (value->kind == WEFT_VALUE_COMPLEX) {
        weft_text_print(text, "%g%+gj", value->real, value->imaginary);
    } else if (value->kind == WEFT_VALUE_STRING) {
        weft_text_print(text, "'%s'", value->string);
    } else {
        weft_text_add(text, weft_value_describe(scope, value));
    }
}

/* Every program may use `x`, a float32 array of shape (2, 3), and `n`, a bound scalar that is 4. */
static inline void run_trial_body(void *data)
{
    static const weft_input x = {.name = "x", .type = WEFT_F32, .shape = {2, {2, 3}}};
    static const weft_input n = {.name = "n", .is_scalar = true, .type = WEFT_I64, .value = {{4}}};
    trial *trial = data;
    weft_scope scope;
    weft_scope_start(&scope, &trial->arena);
    weft_named inputs[2] = {{x.name, weft_scope_add_input(&scope, &x)}};
    inputs[1] = (weft_named){n.name, weft_scope_add_input(&scope, &n)};
    weft_named result = weft_lang_run(&scope, trial->program, 2, inputs).result;

    weft_text text = {.arena = &trial->arena};
    if (result.name)
        weft_text_print(&text, "%s = ", result.name);
    if (result.value)
        print_value(&scope, &text, result.value);
    weft_fail(&trial->output, WEFT_OK, "%s", weft_text_string(&text));
}

/* Has the signature of a thread's body. */
static inline void *run_trial(void *data)
{
    trial *trial = data;
    trial->status = weft_try(&trial->arena, &trial->output, run_trial_body, trial);
    weft_arena_release(&trial->arena);
    return NULL;
}

/* A result must be `expected`, and an error must contain it. */
static inline bool came_out(const trial *trial, weft_status status, const char *expected)
{
    const char *got = trial->output.message;
    if (trial->status == status && (status ? !!strstr(got, expected) : !strcmp(got, expected)))
        return true;
    print_error("program:\n%.300s\nexpected:\n%s\ngot:\n%s\n\n", trial->program, expected, got);
    return false;
}

static inline void check_examples(const example *examples, int count, weft_status status)
{
    int failures = 0;
    for (int row = 0; row < count; row++) {
        trial trial = {.program = examples[row].program};
        run_trial(&trial);
        failures += !came_out(&trial, status, examples[row].expected);
    }
    assert_int_equal(failures, 0);
}

#define ASSERT_RESULTS(examples) check_examples(examples, WEFT_LENGTH(examples), WEFT_OK)
#define ASSERT_ERRORS(examples) check_examples(examples, WEFT_LENGTH(examples), WEFT_ERROR_INPUT)

#endif
