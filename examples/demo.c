/* Estimates a density from scattered points with one Weft program, and shows the picture, the plan,
 * and the time beside a plain C loop. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <weft/weft.h>

enum { ROWS = 240, COLUMNS = 432, POINTS = 256, TRIES = 5 };

/* NumPy would fill several arrays of ROWS x COLUMNS x POINTS for this. Weft never stores one. */
static const char PROGRAM[] = "d2 = (y[:, None, None] - py)**2 + (x[:, None] - px)**2\n"
                              "density = mean(exp(-sharpness * sqrt(d2)), axis=-1)";

static const float SHARPNESS = 7;

static float x[COLUMNS], y[ROWS], px[POINTS], py[POINTS];
static float by_weft[ROWS][COLUMNS], by_loop[ROWS][COLUMNS];

/* A grid over the plane, and points along a two-armed spiral. */
static void make_inputs(void)
{
    for (int column = 0; column < COLUMNS; column++)
        x[column] = 2.7f * (2.0f * (float)column / (COLUMNS - 1) - 1);
    for (int row = 0; row < ROWS; row++)
        y[row] = 1.9f * (2.0f * (float)row / (ROWS - 1) - 1);
    for (int point = 0; point < POINTS; point++) {
        float along = sqrtf((float)point / POINTS), arm = point % 2 ? 1 : -1;
        px[point] = arm * 2.2f * along * cosf(6 * along);
        py[point] = arm * 1.8f * along * sinf(6 * along);
    }
}

static void plain_loop(void)
{
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            float sum = 0;
            for (int point = 0; point < POINTS; point++) {
                float dy = y[row] - py[point], dx = x[column] - px[point];
                sum += expf(-SHARPNESS * sqrtf(dy * dy + dx * dx));
            }
            by_loop[row][column] = sum / POINTS;
        }
}

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static float peak_density(void)
{
    float peak = 0;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            peak = fmaxf(peak, by_loop[row][column]);
    return peak;
}

static bool results_agree(void)
{
    float tolerance = 1e-5f * peak_density();
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            if (!(fabsf(by_weft[row][column] - by_loop[row][column]) <= tolerance))
                return false;
    return true;
}

static void draw(void)
{
    static const char shades[] = " .:-=+*#%@";
    float scale = (sizeof shades - 2) / peak_density();
    for (int row = 5; row < ROWS; row += 10) {
        for (int column = 3; column < COLUMNS; column += 6)
            putchar(shades[lroundf(by_weft[row][column] * scale)]);
        putchar('\n');
    }
}

/* Plans the program, runs it beside the loop, and reports. Says why if it returns false. */
static bool compare(weft_context *context, const weft_argument *arguments, size_t count)
{
    double start = now_ms();
    weft_plan *plan = weft_plan_new(context, PROGRAM, arguments, count);
    bool ran = plan && weft_plan_run(plan, arguments, count) == WEFT_OK;
    double first_ms = now_ms() - start, weft_ms = INFINITY, loop_ms = INFINITY;
    for (int try = 0; ran && try < TRIES; try++) {
        start = now_ms();
        ran = weft_plan_run(plan, arguments, count) == WEFT_OK;
        weft_ms = fmin(weft_ms, now_ms() - start);
    }
    for (int try = 0; ran && try < TRIES; try++) {
        start = now_ms();
        plain_loop();
        loop_ms = fmin(loop_ms, now_ms() - start);
    }

    char *steps = ran ? weft_plan_explain(plan, arguments, count, 0) : NULL;
    bool right = steps && results_agree();
    if (right) {
        printf("The density of %d points on a %d x %d grid:\n\n%s\n\n", POINTS, ROWS, COLUMNS,
               PROGRAM);
        draw();
        printf("\nThe plan:\n\n%s\n", steps);
        printf("Weft's first call   %8.2f ms   planning and compiling included\n", first_ms);
        printf("Weft                %8.2f ms   %.1f times the loop's speed\n", weft_ms,
               loop_ms / weft_ms);
        printf("A plain C loop      %8.2f ms   -O3, one thread; the results agree\n", loop_ms);
    } else {
        fprintf(stderr, "demo: %s\n", steps ? "Weft and the loop disagree" : weft_error(context));
    }
    weft_text_release(steps);
    weft_plan_release(plan);
    return right;
}

static weft_tensor *wrap_vector(weft_context *context, float *data, int64_t length)
{
    return weft_wrap(context, data, WEFT_F32, 1, &length, NULL);
}

int main(void)
{
    make_inputs();
    weft_context *context = weft_open(NULL);
    weft_tensor *tensors[] = {
        wrap_vector(context, x, COLUMNS),
        wrap_vector(context, y, ROWS),
        wrap_vector(context, px, POINTS),
        wrap_vector(context, py, POINTS),
        weft_wrap(context, by_weft, WEFT_F32, 2, (int64_t[]){ROWS, COLUMNS}, NULL),
    };
    bool right = compare(context, WEFT_ARGS(WEFT_IN("x", tensors[0]), WEFT_IN("y", tensors[1]),
                                            WEFT_IN("px", tensors[2]), WEFT_IN("py", tensors[3]),
                                            WEFT_REAL("sharpness", SHARPNESS),
                                            WEFT_OUT("density", tensors[4])));
    for (size_t i = 0; i < sizeof tensors / sizeof *tensors; i++)
        weft_tensor_release(tensors[i]);
    weft_context_release(context);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
