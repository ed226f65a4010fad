/* Measuring a device's limits with two small programs. */
#include "peak.h"
#include "profile.h"

#include <stdlib.h>

enum { FEWEST_BYTES = 8 << 20, MOST_BYTES = 1 << 29, RUNS = 5 };
enum { FEW_ELEMENTS = 1 << 16, MANY_ELEMENTS = 1 << 22 };

static const char streaming[] = "y = x + s";
/* Enough independent chains to keep every unit busy, and few enough to stay in registers. */
static const char arithmetic[] = "chains = [x + k for k in range(12)]\n"
                                 "for turn in range(32):\n"
                                 "    chains = [fma(c, s, x) for c in chains]\n"
                                 "y = sum(c for c in chains)";

/* The program's one step, or zeros. */
static weft_step_time measure(weft_context *context, const char *program, weft_type type,
                              int64_t length)
{
    weft_tensor *x = weft_tensor_new(context, WEFT_DEVICE, type, 1, &length, NULL);
    weft_tensor *y = weft_tensor_new(context, WEFT_DEVICE, type, 1, &length, NULL);
    const weft_argument arguments[] = {WEFT_IN("x", x), WEFT_REAL("s", 0.5), WEFT_OUT("y", y)};
    size_t count = sizeof arguments / sizeof *arguments;
    weft_plan *plan = weft_plan_new(context, program, arguments, count);
    weft_profile profile = {0};
    bool has_run = plan &&
                   !weft_eval(context, "x = arange(n, dtype=float32) + 1",
                              WEFT_ARGS(WEFT_INT("n", length), WEFT_OUT("x", x))) &&
                   !weft_profile_take(&profile, plan, arguments, count, RUNS);
    weft_step_time step = has_run ? profile.steps[0] : (weft_step_time){0};
    free(profile.steps);
    weft_plan_release(plan);
    weft_tensor_release(x);
    weft_tensor_release(y);
    return step;
}

weft_peak weft_peak_measure(weft_context *context, double bytes, weft_type real_type)
{
    int64_t moved = FEWEST_BYTES;
    while (moved < MOST_BYTES && 2 * (double)moved <= bytes)
        moved *= 2;
    weft_step_time memory = measure(context, streaming, WEFT_F32, moved / 2 / (int)sizeof(float));
    weft_step_time units = measure(context, arithmetic, real_type, FEW_ELEMENTS);
    if (units.seconds < 1e-4) /* mostly the cost of a launch */
        units = measure(context, arithmetic, real_type, MANY_ELEMENTS);
    return (weft_peak){(double)moved, weft_rate(memory.bytes, memory.seconds),
                       weft_rate(units.flops, units.seconds)};
}
