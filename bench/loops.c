/* The loop that Python is too slow for: a batch of a plan's runs. */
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
