/* The samples on plans, streams, files and lattices, with checks. */
#include <assert.h>
#include <stdio.h>
#include <weft/io.h>

static void run_a_plan(weft_context *context, weft_tensor *x, weft_tensor *y)
{
    const double dt[] = {0.5, 2};
    int steps = 2;
    weft_plan *axpy = weft_plan_new(context, "y = a * x + y",
                                    WEFT_ARGS(WEFT_REAL("a", 0), WEFT_IN("x", x), WEFT_IN("y", y)));
    for (int step = 0; step < steps; step++)
        if (weft_plan_run(axpy, WEFT_ARGS(WEFT_REAL("a", dt[step]), WEFT_IN("x", x),
                                          WEFT_IN("y", y), WEFT_OUT("y", y))))
            break;
    weft_plan_release(axpy);
}

static void enqueue(weft_context *context, weft_tensor *u, int steps, void *stream)
{
    weft_plan *plan = weft_plan_new(context, "u = 2 * u", WEFT_ARGS(WEFT_IN("u", u)));
    weft_status status = WEFT_OK;
    for (int step = 0; step < steps && !status; step++)
        status = weft_plan_enqueue(plan, stream, WEFT_ARGS(WEFT_IN("u", u), WEFT_OUT("u", u)));
    if (status || weft_context_wait(context, stream))
        fprintf(stderr, "%s\n", weft_error(context));
    weft_plan_release(plan);
}

static void copy_a_file(weft_context *context, const weft_tensor *tensor)
{
    weft_file_save(context, "x.npy", tensor, 0);
    weft_archive_save(context, "model.npz", (const char *[]){"weights"}, &tensor, 1, 0);
    weft_tensor *x = weft_file_load(context, "x.npy", 0);
    weft_tensor *w = weft_archive_load(context, "model.npz", "weights");
    if (!x || !w || weft_file_save(context, "copy.npy", x, 0))
        fprintf(stderr, "%s\n", weft_error(context));
    weft_tensor_release(x);
    weft_tensor_release(w);
    assert(remove("copy.npy") == 0);
}

static void spread_heat(weft_context *context)
{
    weft_lattice *lattice = weft_lattice_new(context, 2, (int64_t[]){64, 64});
    weft_field *u = weft_field_new(lattice, WEFT_ALL_SITES, WEFT_F64, 0, NULL);
    weft_eval(context, "0", WEFT_ARGS(WEFT_FIELD_OUT(NULL, u)));
    weft_field_write_site(u, (int64_t[]){32, 32}, &(double){1});
    for (int step = 0; step < 100; step++)
        weft_eval(context,
                  "u += 0.1 * sum(shift(u, mu) + shift(u, mu, -1) - 2 * u for mu in range(2))",
                  WEFT_ARGS(WEFT_FIELD_IN("u", u), WEFT_FIELD_OUT("u", u)));
    weft_tensor *heat = weft_field_to_tensor(u);
    double peak = ((const double *)weft_tensor_data(heat))[32 * 64 + 32];
    assert(peak > 0.0079 && peak < 0.0081); /* 1 / (4 pi t) at t = 10 */
    weft_tensor_release(heat);
    weft_field_release(u);
    weft_lattice_release(lattice);
}

int main(void)
{
    double in = 4, out = 1;
    weft_context *context = weft_open("cpu");
    weft_tensor *x = weft_wrap(context, &in, WEFT_F64, 0, NULL, NULL);
    weft_tensor *y = weft_wrap(context, &out, WEFT_F64, 0, NULL, NULL);
    run_a_plan(context, x, y);
    assert(out == 11);
    enqueue(context, y, 3, NULL);
    assert(out == 88);
    copy_a_file(context, x);
    spread_heat(context);
    weft_tensor_release(x);
    weft_tensor_release(y);
    weft_context_release(context);
}
