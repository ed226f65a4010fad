/* Giving Weft a fuzzer's input, and judging what comes back. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <weft/lattice.h>

enum { MOST_ARGUMENTS = 96, MOST_TASKS = 256, MOST_WORK = 1 << 20 };

void fuzz_stop(const char *reason)
{
    fprintf(stderr, "broken promise: %s\n", reason);
    abort();
}

weft_context *fuzz_context(void)
{
    static weft_context *context;
    if (!context) {
        setenv("WEFT_CC", "/no/compiler", 1);
        setenv("WEFT_BLAS", "none", 1);
        context = weft_open("cpu");
        REQUIRE(!weft_context_set_threads(context, 1));
    }
    return context;
}

void fuzz_require_refusal(void)
{
    weft_status status = weft_error_status(fuzz_context());
    const char *message = weft_error(fuzz_context());
    if ((status != WEFT_ERROR_INPUT && status != WEFT_ERROR_MEMORY) || !*message)
        fuzz_stop(message);
}

static double total_of(const char *json, const char *key)
{
    double total = 0;
    while ((json = strstr(json, key)))
        total += strtod(json += strlen(key), NULL);
    return total;
}

static void explain_and_run(weft_plan *plan, const weft_argument *arguments, size_t count)
{
    char *json = weft_plan_explain(plan, arguments, count, WEFT_EXPLAIN_JSON | WEFT_EXPLAIN_SOURCE);
    /* Work on integers that are never stored shows only in the number of tasks. */
    bool is_cheap = json && total_of(json, "\"tasks\":") < MOST_TASKS &&
                    total_of(json, "\"flops\":") + total_of(json, "\"bytes\":") < MOST_WORK;
    if (!json || (is_cheap && weft_plan_run(plan, arguments, count)))
        fuzz_require_refusal();
    weft_text_release(json);
}

void fuzz_program(const char *program, const weft_argument *inputs, size_t count)
{
    weft_plan *plan = weft_plan_new(fuzz_context(), program, inputs, count);
    if (!plan) {
        fuzz_require_refusal();
        return;
    }
    weft_argument arguments[MOST_ARGUMENTS];
    weft_tensor *outputs[MOST_ARGUMENTS] = {0};
    memcpy(arguments, inputs, count * sizeof *inputs);
    int made = 0;
    for (; made < weft_plan_output_count(plan) && count < MOST_ARGUMENTS; made++)
        arguments[count++] = WEFT_NEW(weft_plan_output_name(plan, made), &outputs[made]);
    explain_and_run(plan, arguments, count);
    while (made)
        weft_tensor_release(outputs[--made]);
    weft_plan_release(plan);
}

weft_tensor *fuzz_tensor(weft_type type, int rank, const int64_t *shape)
{
    weft_tensor *tensor = weft_tensor_new(fuzz_context(), WEFT_HOST, type, rank, shape, NULL);
    REQUIRE(tensor);
    char program[128];
    snprintf(program, sizeof program, "(arange(t.size) %% 7 - 2).reshape(t.shape).astype(%s)",
             weft_type_name(type));
    REQUIRE(!weft_eval(fuzz_context(), program,
                       WEFT_ARGS(WEFT_IN("t", tensor), WEFT_OUT(NULL, tensor))));
    return tensor;
}

const char *fuzz_file(const uint8_t *data, size_t size)
{
    static char path[32];
    static int file;
    if (!*path) {
        file = memfd_create("input", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    REQUIRE(!ftruncate(file, 0) && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}
