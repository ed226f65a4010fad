/* Timing a job's runs by the wall clock. */
#include "timing.h"
#include "save.h"
#include "stop.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* With no --repeat, runs go on for this long, within these counts. */
enum { BUDGET_MS = 500, FEWEST_RUNS = 5, MOST_RUNS = 10000 };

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

static void time_runs(weft_job *job, int *count, double *best, double *median)
{
    int repeat = job->options->repeat, most = repeat ? repeat : MOST_RUNS, runs = 0;
    double *times = weft_need(calloc((size_t)most, sizeof *times));
    for (double spent = 0; runs < most && (repeat || runs < FEWEST_RUNS || spent < BUDGET_MS);) {
        double start = now_ms();
        weft_job_run(job);
        times[runs] = now_ms() - start;
        spent += times[runs++];
    }
    qsort(times, (size_t)runs, sizeof *times, compare_times);
    *count = runs;
    *best = times[0];
    *median = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
    free(times);
}

void weft_time_job(weft_job *job)
{
    double start = now_ms();
    weft_job_plan(job);
    weft_save_check(job);
    weft_job_allocate_outputs(job);
    weft_job_run(job);
    double first = now_ms() - start, best, median;
    int runs;
    time_runs(job, &runs, &best, &median);
    if (job->options->outputs.count)
        weft_job_fetch_fields(job);
    weft_save_outputs(job);
    if (job->options->json)
        printf("{\"first_ms\": %.6f, \"best_ms\": %.6f, \"median_ms\": %.6f, \"runs\": %d}\n",
               first, best, median, runs);
    else
        printf("first  %12.4f ms  planning, compiling and one run\n"
               "best   %12.4f ms  of %d run%s\n"
               "median %12.4f ms\n",
               first, best, runs, runs == 1 ? "" : "s", median);
}
