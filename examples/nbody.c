/* Follows a cluster of stars under their own gravity, and prints its energies as it collapses. */
#include <stdio.h>

#include <weft/weft.h>

enum { STARS = 1024, STEPS = 100, STEPS_A_LINE = 20 };

/* Positions and velocities have shape (3, stars). The masses are equal, and add up to 1. Forces are
 * softened, so a star does not act on itself. No array of stars by stars is ever stored. */
#define PAIRS                                                                                      \
    "def pairs(x):\n"                                                                              \
    "    d = x[:, None, :] - x[:, :, None]\n"                                                      \
    "    return d, rsqrt(sum(d * d, axis=0) + 0.01)\n"

static const char START[] = "x = random_normal(1, 0, (3, n))\n"
                            "v = 0.1 * random_normal(1, 1, (3, n))";

static const char LEAPFROG[] = PAIRS "x = x + dt / 2 * v\n"
                                     "d, inverse = pairs(x)\n"
                                     "v = v + dt * mean(d * inverse * inverse * inverse, axis=2)\n"
                                     "x = x + dt / 2 * v";

static const char ENERGIES[] = PAIRS "d, inverse = pairs(x)\n"
                                     "stack([mean(sum(v * v, axis=0)), -mean(inverse)]) / 2";

int main(void)
{
    double energies[2] = {0};
    const int64_t shape[] = {3, STARS};
    weft_context *context = weft_open(NULL);
    weft_tensor *x = weft_tensor_new(context, WEFT_DEVICE, WEFT_F64, 2, shape, NULL);
    weft_tensor *v = weft_tensor_new(context, WEFT_DEVICE, WEFT_F64, 2, shape, NULL);
    weft_tensor *both = weft_wrap(context, energies, WEFT_F64, 1, (int64_t[]){2}, NULL);

    weft_status status = weft_eval(
        context, START, WEFT_ARGS(WEFT_INT("n", STARS), WEFT_OUT("x", x), WEFT_OUT("v", v)));
    puts("step      kinetic    potential        total");
    for (int step = 1; step <= STEPS && !status; step++) {
        status = weft_eval(context, LEAPFROG,
                           WEFT_ARGS(WEFT_IN("x", x), WEFT_IN("v", v), WEFT_REAL("dt", 0.02),
                                     WEFT_OUT("x", x), WEFT_OUT("v", v)));
        if (status || step % STEPS_A_LINE)
            continue;
        status = weft_eval(context, ENERGIES,
                           WEFT_ARGS(WEFT_IN("x", x), WEFT_IN("v", v), WEFT_OUT(NULL, both)));
        if (!status)
            printf("%4d %12.8f %12.8f %12.8f\n", step, energies[0], energies[1],
                   energies[0] + energies[1]);
    }
    if (status)
        fprintf(stderr, "nbody: %s\n", weft_error(context));

    weft_tensor_release(x);
    weft_tensor_release(v);
    weft_tensor_release(both);
    weft_context_release(context);
    return status != WEFT_OK;
}
