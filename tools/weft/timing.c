/* Timing a job's runs and its steps by the wall clock. */
#include "timing.h"
#include "peak.h"
#include "profile.h"
#include "save.h"
#include "stop.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/ranks.h>

/* With no --repeat, runs go on for this long, within these counts. */
enum { BUDGET_MS = 500, FEWEST_RUNS = 5, MOST_RUNS = 10000 };
enum { PROFILED_RUNS = 10 };
/* Ranks must all stop together, so they cannot go by their clocks. */
enum { RUNS_ON_RANKS = 20 };

typedef struct timing {
    double first, best, median; /* in milliseconds */
    int runs;
    weft_profile profile;
    weft_peak peak;
    weft_type real_type;
} timing;

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void time_runs(weft_job *job, timing *t)
{
    int repeat = job->options->repeat;
    if (!repeat && weft_context_rank_count(job->context) > 1)
        repeat = RUNS_ON_RANKS;
    int most = repeat ? repeat : MOST_RUNS, runs = 0;
    double *times = weft_need(calloc((size_t)most, sizeof *times));
    for (double spent = 0; runs < most && (repeat || runs < FEWEST_RUNS || spent < BUDGET_MS);) {
        double start = now_ms();
        weft_job_run(job);
        times[runs] = now_ms() - start;
        spent += times[runs++];
    }
    qsort(times, (size_t)runs, sizeof *times, compare_times);
    t->runs = runs;
    t->best = times[0];
    t->median = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
    free(times);
}

static bool is_wide(weft_type type)
{
    return type == WEFT_F64 || type == WEFT_C128;
}

/* The precision that the job's arithmetic most likely has. */
static weft_type real_type_of(const weft_job *job)
{
    for (const weft_binding *each = job->bindings; each < job->bindings + job->count; each++)
        if ((each->tensor && is_wide(weft_tensor_type(each->tensor))) ||
            (each->field && is_wide(weft_field_type(each->field))))
            return WEFT_F64;
    return WEFT_F32;
}

static void time_steps(weft_job *job, timing *t)
{
    int runs = t->runs < PROFILED_RUNS ? t->runs : PROFILED_RUNS;
    if (weft_profile_take(&t->profile, job->plan, job->arguments, job->count, runs))
        weft_stop(job->context);
    double bytes = 0;
    for (size_t i = 0; i < t->profile.count; i++)
        bytes = fmax(bytes, t->profile.steps[i].bytes);
    t->real_type = real_type_of(job);
    t->peak = weft_peak_measure(job->context, bytes, t->real_type);
}

static void print_json(const timing *t)
{
    printf("{\"first_ms\": %.6f, \"best_ms\": %.6f, \"median_ms\": %.6f, \"runs\": %d,\n", t->first,
           t->best, t->median, t->runs);
    printf(" \"limit_gb_s\": %.3f, \"limit_gflop_s\": %.3f,\n \"steps\": [",
           t->peak.bytes_a_second / 1e9, t->peak.flops_a_second / 1e9);
    for (size_t i = 0; i < t->profile.count; i++) {
        const weft_step_time *step = &t->profile.steps[i];
        printf("%s\n  {\"kind\": \"%s\", \"best_ms\": %.6f, \"gb_s\": %.3f, \"gflop_s\": %.3f}",
               i ? "," : "", step->kind, step->seconds * 1e3,
               weft_rate(step->bytes, step->seconds) / 1e9,
               weft_rate(step->flops, step->seconds) / 1e9);
    }
    puts("]}");
}

static void print_rate(double rate, double limit)
{
    printf(" %10.1f", rate / 1e9);
    if (limit > 0)
        printf(" %7.0f%%", 100 * rate / limit);
    else
        printf(" %8s", "-");
}

static void print_table(const timing *t)
{
    printf("first  %12.4f ms  planning, compiling and one run\n"
           "best   %12.4f ms  of %d run%s\n"
           "median %12.4f ms\n\n",
           t->first, t->best, t->runs, t->runs == 1 ? "" : "s", t->median);
    printf("%-16s %10s %10s %8s %10s %8s\n", "step", "best ms", "GB/s", "of limit", "GFLOP/s",
           "of limit");
    for (size_t i = 0; i < t->profile.count; i++) {
        const weft_step_time *step = &t->profile.steps[i];
        printf("%4zu %-11s %10.4f", i + 1, step->kind, step->seconds * 1e3);
        print_rate(weft_rate(step->bytes, step->seconds), t->peak.bytes_a_second);
        print_rate(weft_rate(step->flops, step->seconds), t->peak.flops_a_second);
        putchar('\n');
    }
    printf(
        "\nThe device's limits, as measured now: %.1f GB/s over %.0f MB, and %.1f GFLOP/s in %s\n",
        t->peak.bytes_a_second / 1e9, t->peak.bytes / 1e6, t->peak.flops_a_second / 1e9,
        weft_type_name(t->real_type));
}

void weft_time_job(weft_job *job)
{
    double start = now_ms();
    weft_job_plan(job);
    weft_destinations destinations = weft_save_prepare(job);
    weft_job_allocate_outputs(job);
    weft_job_run(job);
    timing t = {.first = now_ms() - start};
    time_runs(job, &t);
    time_steps(job, &t);
    weft_save_outputs(job, destinations);
    (job->options->json ? print_json : print_table)(&t);
    free(t.profile.steps);
}
