/* The steps that each kind of node becomes, with the buffers and access modes that explain gives.
 */
#include "support.h"

#include <weft/custom.h>

typedef struct row {
    const char *program;
    const char
        *steps; /* each as kind(reads > writes); what a step reads and writes is on both sides */
} row;

static void append_field(char *summary, size_t size, const char *from, const char *key)
{
    const char *value = strstr(from, key) + strlen(key);
    size_t length = strlen(summary);
    snprintf(summary + length, size - length, "%.*s", (int)strcspn(value, "\""), value);
}

static void append(char *summary, size_t size, const char *text)
{
    append_field(summary, size, text, "");
}

static void append_buffers(char *summary, size_t size, const char *step, const char *skipped_access)
{
    const char *end = strstr(step, "}]");
    for (const char *at = step; (at = strstr(at + 1, "{\"name\": ")) && at < end;) {
        if (!strncmp(strstr(at, "\"access\""), skipped_access, strlen(skipped_access)))
            continue;
        append(summary, size, summary[strlen(summary) - 1] == '(' ? "" : " ");
        append_field(summary, size, at, "\"name\": \"");
    }
}

static const char *summarize(const char *json)
{
    static char summary[1024];
    summary[0] = 0;
    for (const char *step = json; (step = strstr(step + 1, "{\"kind\": "));) {
        append(summary, sizeof summary, *summary ? " " : "");
        append_field(summary, sizeof summary, step, "\"kind\": \"");
        append(summary, sizeof summary, "(");
        append_buffers(summary, sizeof summary, step, "\"access\": \"write\"");
        append(summary, sizeof summary, " >");
        append_buffers(summary, sizeof summary, step, "\"access\": \"read\"");
        append(summary, sizeof summary, ")");
    }
    return summary;
}

static weft_tensor *square(weft_type type)
{
    return keep(weft_tensor_new(context, WEFT_DEVICE, type, SHAPE(64, 64), NULL));
}

/* The output y is in memory of its own, or in that of x. */
static void check_rows(const row *rows, int count, bool is_in_place)
{
    weft_tensor *x = square(WEFT_F32);
    weft_argument arguments[] = {WEFT_IN("x", x), WEFT_IN("w", square(WEFT_F32)),
                                 WEFT_IN("z", square(WEFT_C64)), WEFT_REAL("s", 2),
                                 WEFT_OUT("y", is_in_place ? x : square(WEFT_F32))};
    int wrong = 0;
    for (const row *r = rows; r < rows + count; r++) {
        const char *steps =
            summarize(explain(r->program, arguments, LENGTH(arguments), WEFT_EXPLAIN_JSON));
        if (strcmp(steps, r->steps) != 0) {
            print_error("%s\n    gives %s\n    not   %s\n", r->program, steps, r->steps);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

TEST(fused_nodes_name_only_their_leaves)
{
    static const row rows[] = {
        {"y = x", "kernel(x > y)"},
        {"y = x * s", "kernel(x s > y)"},
        {"y = ones((64, 64))", "kernel( > y)"},
        {"y = x + array([k * k % 7 for k in range(64)], float32)", "kernel(x table > y)"},
        {"y = eye(64)", "kernel( > y)"},
        {"y = exp(x) + w", "kernel(x w > y)"},
        {"y = pad(x.T[1:], ((1, 0), (0, 0)))", "kernel(x > y)"},
        {"y = x - sum(w, axis=1, keepdims=True)", "kernel(x w > y)"},
        {"y = x - reduce(maximum, w, -inf, 1, True)", "kernel(x w > y)"},
        {"y = (z * z).real", "kernel(z > y)"},
        {"y = materialize(x + 1).T", "kernel(x > %0) kernel(%0 > y)"},
        {"y = x[:, :3] @ w[:3]", "kernel(x w > y)"},
        {"y = x; y[3] = w[0]", "kernel(x w > y)"},
    };
    check_rows(rows, LENGTH(rows), false);
}

TEST(a_library_reads_views_and_writes_outputs)
{
    static const row rows[] = {
        {"y = x @ w", "library(x w > y)"},
        {"y = (x.T @ w).T", "library(w x > y)"},
        {"y = x[:, 8:] @ w[:, :-8].T", "library(x w > y)"},
        {"y = x @ w @ x", "library(x w > %0) library(%0 x > y)"},
        {"y = maximum(x @ w + x[0], 0)", "library(x w > y) kernel(y x > y)"},
        {"y = flip(x @ w)", "library(x w > %0) kernel(%0 > y)"},
        {"y = (x + 1).T @ (x + 1)", "kernel(x > %0) library(%0 %0 > y)"},
        {"y = flip(x) @ w", "kernel(x > %0) library(%0 w > y)"},
        {"y = abs(conj(z).T @ z)", "library(z z > %0) kernel(%0 > y)"},
    };
    static const row in_place[] = {
        {"y = w @ w", "library(w w > y)"},
        {"y = x @ w", "library(x w > %0) kernel(%0 > y)"},
        {"y = x + x @ w", "library(x w > %0) kernel(x %0 > y)"},
    };
    require_library();
    check_rows(rows, LENGTH(rows), false);
    check_rows(in_place, LENGTH(in_place), true);
}

TEST(an_update_in_place_touches_its_slice_alone)
{
    static const row rows[] = {
        {"x[3] = w[0]; y = x", "kernel(w > y)"},
        {"x[3] = w[0]; x[:, 5] = w[1]; y = x", "kernel(w > y) kernel(w > y)"},
        {"x[1:9] = x[:8]; y = x", "kernel(x > %0) kernel(%0 > y)"},
        {"x[0] += 1; x[1] += x[0]; y = x",
         "kernel(x > %0) kernel(%0 > y) kernel(y > %1) kernel(%1 > y)"},
        {"old = x[0]; x[0] = w[0]; x[1] = old; y = x",
         "kernel(x > %0) kernel(w > y) kernel(%0 > y)"},
    };
    check_rows(rows, LENGTH(rows), true);

    weft_tensor *x = keep(weft_tensor_new(context, WEFT_DEVICE, WEFT_F32, SHAPE(1 << 20), NULL));
    const char *json = explain("x[10:20] = x[:10] * 2; x[-1] = 0",
                               WEFT_ARGS(WEFT_IN("x", x), WEFT_OUT("x", x)), WEFT_EXPLAIN_JSON);
    assert_in_range(number_after(json, "\"bytes\":"), 1, 200);
    assert_in_range(number_after(json, "\"temporary_bytes\":"), 1, 512);
}

#define INDEX "i = w[0].astype(int32); "
#define CHECK "kernel(%check w > %check)"

TEST(gathers_fuse_and_scans_work_in_memory)
{
    static const row rows[] = {
        {INDEX "y = x[i] * s", CHECK " kernel(w x s > y)"},
        {INDEX "y = exp(x).T[i]", "kernel(x > %0) " CHECK " kernel(w %0 > y)"},
        {"y = cumsum(x, 1)", "kernel(x > y)"},
        {"y = cumprod(x.T, 0) + w", "kernel(x > y) kernel(y w > y)"},
    };
    static const row in_place[] = {
        {INDEX "y = x[i]", CHECK " kernel(w x > %0) kernel(%0 > y)"},
        {"y = cumsum(x, 1)", "kernel(x > %0) kernel(%0 > y)"},
    };
    check_rows(rows, LENGTH(rows), false);
    check_rows(in_place, LENGTH(in_place), true);
}

TEST(a_scatter_on_a_cpu_is_one_pass_over_its_values)
{
    static const row rows[] = {
        {INDEX "x[i] = w; y = x", "kernel(w > %0) kernel(w %0 > y) " CHECK},
        {INDEX "y = scatter_add(x, i, w)", "kernel(w > %0) kernel(w %0 y > y) " CHECK},
    };
    if (!is_on_cpu())
        skip_because("the device is not a CPU");
    check_rows(rows, LENGTH(rows), true);
}

TEST(a_scatter_on_a_gpu_meets_in_temporaries)
{
    static const row rows[] = {
        {INDEX "x[i] = w; y = x", "kernel(x > y) kernel(w > %0) kernel(%0 > %1) kernel(%0 %1 > %1) "
                                  "kernel(%0 %1 w > y) " CHECK},
        {INDEX "x[i] = s; y = x",
         "kernel(x > y) kernel(s > %0) kernel(w > %1) kernel(%0 %1 > y) " CHECK},
        {INDEX "y = scatter_add(x, i, w)",
         "kernel(x > y) kernel(w > %0) kernel( > %1 %2) kernel(w %0 %1 > %1) "
         "kernel(%0 %1 w %2 > %2) kernel(%1 %2 y > y) " CHECK},
    };
    weft_context_release(context);
    context = weft_open_target("sm_90");
    if (weft_context_status(context))
        skip_because(weft_error(context));
    check_rows(rows, LENGTH(rows), false);
}

static int never_run(__attribute__((unused)) void *data,
                     __attribute__((unused)) const weft_buffer *inputs,
                     __attribute__((unused)) const weft_buffer *outputs,
                     __attribute__((unused)) void *stream)
{
    return 1;
}

TEST(a_custom_op_gets_copies_only_of_what_it_cannot_follow)
{
    static const row rows[] = {
        {"y = dense(x, w)[0]", "custom(x w > y %0)"},
        {"y = dense(x.T, w + 1)[1]", "kernel(x w > %1 %2) custom(%1 %2 > %0 y)"},
        {"y = strided(flip(x).T).T", "custom(x > y)"},
        {"y = strided(strided(x)) * 2", "custom(x > %1) custom(%1 > y) kernel(y > y)"},
        {"unused = strided(x); y = w", "kernel(w > y)"},
    };
    static const row in_place[] = {{"y = strided(x)", "custom(x > %0) kernel(%0 > y)"}};
    weft_custom_op dense = {sizeof dense, 2, 2, .run = never_run};
    weft_custom_op strided = {sizeof strided, 1, 1, WEFT_CUSTOM_ANY_STRIDES, .run = never_run};
    assert_ok(weft_custom_register(context, "dense", &dense));
    assert_ok(weft_custom_register(context, "strided", &strided));
    check_rows(rows, LENGTH(rows), false);
    check_rows(in_place, LENGTH(in_place), true);
}

/* Each layer's state is stored once, and its memory is used again. */
TEST(a_long_chain_takes_steps_in_proportion)
{
    enum { LAYERS = 300 };
    require_library();
    weft_tensor *x = square(WEFT_F32);
    weft_argument arguments[] = {WEFT_IN("x", x), WEFT_IN("w", square(WEFT_F32)), WEFT_OUT("x", x),
                                 WEFT_INT("n", LAYERS)};
    const char *json = explain("for _ in range(n):\n    x = x + maximum((x * 2) @ w, 0)", arguments,
                               4, WEFT_EXPLAIN_JSON);
    assert_int_equal(occurrences(json, "{\"kind\": \"library\""), LAYERS);
    assert_in_range(number_after(json, "\"kernels\":"), LAYERS, 2 * LAYERS);
    assert_in_range(occurrences(json, "\"access\""), 1, 20 * LAYERS);
    assert_in_range(number_after(json, "\"temporary_bytes\":"), 1, 24 * sizeof(float[64][64]));
}

/* One kernel adds up to 64 terms, and runs as soon as they are there. */
TEST(a_running_sum_keeps_few_terms_alive)
{
    require_library();
    weft_argument arguments[] = {WEFT_IN("x", square(WEFT_F32)), WEFT_OUT("y", square(WEFT_F32))};
    const char *json = explain("y = p = x\nfor _ in range(600):\n    p = p @ x; y = y + p",
                               arguments, 2, WEFT_EXPLAIN_JSON);
    assert_in_range(number_after(json, "\"temporary_bytes\":"), 1, 70 * sizeof(float[64][64]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        API_TEST(fused_nodes_name_only_their_leaves),
        API_TEST(a_library_reads_views_and_writes_outputs),
        API_TEST(an_update_in_place_touches_its_slice_alone),
        API_TEST(gathers_fuse_and_scans_work_in_memory),
        API_TEST(a_scatter_on_a_cpu_is_one_pass_over_its_values),
        API_TEST(a_scatter_on_a_gpu_meets_in_temporaries),
        API_TEST(a_custom_op_gets_copies_only_of_what_it_cannot_follow),
        API_TEST(a_long_chain_takes_steps_in_proportion),
        API_TEST(a_running_sum_keeps_few_terms_alive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
