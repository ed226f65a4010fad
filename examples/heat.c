/* Lets a square plate cool with its edges held at zero, and compares it with the exact solution. */
#include <stdio.h>

#include <weft/weft.h>

enum { CELLS = 128, STEPS = 2000 };

/* The time step, in squares of the grid's spacing. Above 1/4 the scheme is unstable. */
static const double RATE = 0.2;

static const char START[] = "wave = sin(pi * arange(1, n + 1) / (n + 1))\n"
                            "u = outer(wave, wave)";

static const char STEP[] = "p = pad(u, 1)\n"
                           "around = p[2:, 1:-1] + p[:-2, 1:-1] + p[1:-1, 2:] + p[1:-1, :-2]\n"
                           "u = u + rate * (around - 4 * u)";

static const char COMPARE[] = "time = steps * rate / (len(u) + 1)**2\n"
                              "peak = max(u)\n"
                              "error = max(abs(u - start * exp(-2 * pi**2 * time)))";

int main(void)
{
    double peak = 0, error = 0;
    const int64_t shape[] = {CELLS, CELLS};
    weft_context *context = weft_open(NULL);
    weft_tensor *start = weft_tensor_new(context, WEFT_DEVICE, WEFT_F64, 2, shape, NULL);
    weft_tensor *u = weft_tensor_new(context, WEFT_DEVICE, WEFT_F64, 2, shape, NULL);
    weft_tensor *next = weft_tensor_new(context, WEFT_DEVICE, WEFT_F64, 2, shape, NULL);
    weft_tensor *peak_out = weft_wrap(context, &peak, WEFT_F64, 0, NULL, NULL);
    weft_tensor *error_out = weft_wrap(context, &error, WEFT_F64, 0, NULL, NULL);

    bool has_failed =
        weft_eval(context, START, WEFT_ARGS(WEFT_INT("n", CELLS), WEFT_OUT("u", start))) ||
        weft_tensor_copy(u, start);
    for (int step = 0; step < STEPS && !has_failed; step++) {
        has_failed =
            weft_eval(context, STEP,
                      WEFT_ARGS(WEFT_IN("u", u), WEFT_REAL("rate", RATE), WEFT_OUT("u", next)));
        weft_tensor *spare = u;
        u = next;
        next = spare;
    }
    has_failed = has_failed ||
                 weft_eval(context, COMPARE,
                           WEFT_ARGS(WEFT_IN("u", u), WEFT_IN("start", start),
                                     WEFT_INT("steps", STEPS), WEFT_REAL("rate", RATE),
                                     WEFT_OUT("peak", peak_out), WEFT_OUT("error", error_out)));
    if (has_failed)
        fprintf(stderr, "heat: %s\n", weft_error(context));
    else
        printf("peak   %.12f\nerror  %.3e\n", peak, error);

    weft_tensor_release(start);
    weft_tensor_release(u);
    weft_tensor_release(next);
    weft_tensor_release(peak_out);
    weft_tensor_release(error_out);
    weft_context_release(context);
    return has_failed;
}
