/* Point functions in cache and on one thread: Weft beside the same header, compiled here with
 * -O3 -march=native and called directly. Each time is the best of many batches, taken in turn. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/point.h>

#include "euler.h"
#include "mass.h"
#include "poisson.h"
#include "solid.h"
#include "wave.h"

enum { BATCHES = 200, RUNS = 5, MOST = 2 };

/* Rows that lie a power of two apart fight for the same lines of the cache, and others do not. */
static const int sizes[] = {4096, 4104};

typedef int function(void *, CeedInt, const CeedScalar *const *, CeedScalar *const *);

typedef struct row {
    const char *header, *symbol;
    function *direct;
    int inputs[MOST], outputs[MOST];
    void *context;
    size_t bytes;
    bool is_constant;
} row;

static Gas gas = {1.4, 0.1, 0.76, {0, 0, -9.8}, VISCOSITY_POWER_LAW, true};
static struct Lame_ lame = {0.7, 1.3};

static const row rows[] = {
    {"mass.h", "apply_mass", apply_mass, {1, 1}, .outputs = {1}},
    {"poisson.h", "set_up_poisson", set_up_poisson, {9, 1}, .outputs = {6}},
    {"poisson.h", "apply_poisson", apply_poisson, {3, 6}, .outputs = {3}},
    {"solid.h", "neo_hookean", neo_hookean, {9}, {9, 1}, &lame, sizeof lame, false},
    {"solid.h", "neo_hookean", neo_hookean, {9}, {9, 1}, &lame, sizeof lame, true},
    {"euler.h", "euler_flux", euler_flux, {5}, {15, 3}, &gas, sizeof gas, false},
    {"euler.h", "euler_flux", euler_flux, {5}, {15, 3}, &gas, sizeof gas, true},
    {"wave.h", "wave", wave, {3}, .outputs = {2}}};

typedef struct trial {
    const row *row;
    int points;
    weft_tensor *tensors[3 * MOST + 1];
    weft_argument arguments[2 * MOST + 1];
    size_t tensor_count, count;
    const double *in[MOST];
    double *out[MOST], *expected[MOST];
} trial;

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static weft_tensor *add_field(weft_context *context, trial *t, int size)
{
    weft_tensor *field =
        weft_tensor_new(context, WEFT_HOST, WEFT_F64, 2, (int64_t[]){size, t->points}, NULL);
    if (!field)
        abort();
    return t->tensors[t->tensor_count++] = field;
}

/* Matrices are near the identity, and a gas has energy to spare. */
static const double *fill(weft_tensor *field, int size, int points)
{
    double *values = weft_tensor_data(field);
    for (int k = 0; k < size * points; k++) {
        double random = 0.1 + 0.8 * drand48();
        int component = k / points;
        values[k] = size == 9 ? random / 4 + (component % 4 == 0) : random + 20 * (component == 4);
    }
    return values;
}

static weft_plan *plan(weft_context *context, trial *t)
{
    static const char *const names[] = {"a", "b", "u", "v"};
    const row *r = t->row;
    char text[512];
    snprintf(text, sizeof text, "%s/%s", FUNCTIONS, r->header);
    weft_point *point = weft_point_from_file(context, text, r->symbol);
    for (int k = 0; k < MOST && r->inputs[k]; k++) {
        weft_point_add_input(point, names[k], r->inputs[k]);
        weft_tensor *field = add_field(context, t, r->inputs[k]);
        t->in[k] = fill(field, r->inputs[k], t->points);
        t->arguments[t->count++] = WEFT_IN(names[k], field);
    }
    for (int k = 0; k < MOST && r->outputs[k]; k++) {
        weft_point_add_output(point, names[MOST + k], r->outputs[k]);
        t->expected[k] = weft_tensor_data(add_field(context, t, r->outputs[k]));
        weft_tensor *field = add_field(context, t, r->outputs[k]);
        t->out[k] = weft_tensor_data(field);
        t->arguments[t->count++] = WEFT_OUT(names[MOST + k], field);
    }
    bool is_bound = r->context && !r->is_constant;
    if (is_bound) {
        t->tensors[t->tensor_count] =
            weft_wrap(context, r->context, WEFT_U8, 1, (int64_t[]){(int64_t)r->bytes}, NULL);
        t->arguments[t->count++] = WEFT_IN("c", t->tensors[t->tensor_count++]);
    } else {
        weft_point_set_constant_context(point, r->context, r->bytes);
    }
    weft_status status = weft_point_register(point, "f");
    weft_point_release(point);
    snprintf(text, sizeof text, "u%s = f(a%s%s)", r->outputs[1] ? ", v" : "",
             r->inputs[1] ? ", b" : "", is_bound ? ", context=c" : "");
    return status ? NULL : weft_plan_new(context, text, t->arguments, t->count);
}

static bool agrees(const trial *t)
{
    bool is_close = !t->row->direct(t->row->context, t->points, t->in, t->expected);
    for (int f = 0; f < MOST && t->out[f]; f++)
        for (int k = 0; k < t->row->outputs[f] * t->points; k++)
            is_close &= fabs(t->out[f][k] - t->expected[f][k]) <= 1e-12 * (1 + fabs(t->out[f][k]));
    return is_close;
}

static void race(const trial *t, weft_plan *made)
{
    const row *r = t->row;
    function *volatile direct = r->direct;
    double best[2] = {INFINITY, INFINITY};
    for (int batch = 0; batch < 2 * BATCHES; batch++) {
        double start = seconds();
        for (int run = 0; run < RUNS; run++)
            (void)(batch % 2 ? (int)weft_plan_run(made, t->arguments, t->count)
                             : direct(r->context, t->points, t->in, t->out));
        best[batch % 2] = fmin(best[batch % 2], (seconds() - start) * 1e9 / (RUNS * t->points));
    }
    printf("%-16s %6d %-10s %9.2f %9.2f %7.2f\n", r->symbol, t->points,
           !r->context      ? "none"
           : r->is_constant ? "constant"
                            : "variable",
           best[0], best[1], best[0] / best[1]);
}

static bool measure(const row *r, int points)
{
    weft_context *context = weft_open("cpu:jit");
    weft_context_set_threads(context, 1);
    trial t = {.row = r, .points = points};
    weft_plan *made = plan(context, &t);
    bool has_run = made && !weft_plan_run(made, t.arguments, t.count);
    bool is_right = has_run && agrees(&t);
    if (is_right)
        race(&t, made);
    else
        fprintf(stderr, "%s: %s\n", r->symbol, has_run ? "wrong results" : weft_error(context));
    weft_plan_release(made);
    while (t.tensor_count)
        weft_tensor_release(t.tensors[--t.tensor_count]);
    weft_context_release(context);
    return is_right;
}

int main(void)
{
    printf("%-16s %6s %-10s %9s %9s %7s\n", "ns a point", "Q", "context", "header", "Weft",
           "ratio");
    bool is_right = true;
    for (size_t k = 0; k < sizeof rows / sizeof *rows; k++)
        for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++)
            is_right &= measure(&rows[k], sizes[size]);
    return !is_right;
}
