/* The loops that Python is too slow for: batches of a plan's runs, and a copy on every core. */
#include <omp.h>
#include <string.h>

#include <weft/weft.h>

/* Queues the runs on the default stream, as PyTorch does, and then waits once. */
weft_status bench_run(weft_context *context, weft_plan *plan, const weft_argument *arguments,
                      size_t count, int times)
{
    weft_status status = WEFT_OK;
    for (int i = 0; i < times && status == WEFT_OK; i++)
        status = weft_plan_enqueue(plan, NULL, arguments, count);
    return status == WEFT_OK ? weft_context_wait(context, NULL) : status;
}

void bench_copy(char *to, const char *from, size_t bytes)
{
#pragma omp parallel
    {
        size_t thread = (size_t)omp_get_thread_num(), threads = (size_t)omp_get_num_threads();
        size_t start = bytes * thread / threads, end = bytes * (thread + 1) / threads;
        memcpy(to + start, from + start, end - start);
    }
}
