/* The table of operations on whole tensors. */
#include "lower/bulk.h"

static const weft_bulk_rule *const rules[WEFT_BULK_KIND_COUNT] = {
    [WEFT_BULK_UPDATE] = &weft_update_rule, [WEFT_BULK_PRODUCT] = &weft_product_rule,
    [WEFT_BULK_CUSTOM] = &weft_custom_rule, [WEFT_BULK_SCAN] = &weft_scan_rule,
    [WEFT_BULK_KERNEL] = &weft_kernel_rule, [WEFT_BULK_SCATTER] = &weft_scatter_rule,
    [WEFT_BULK_JOIN] = &weft_join_rule,     [WEFT_BULK_POINTS] = &weft_points_rule,
    [WEFT_BULK_HALO] = &weft_halo_rule,     [WEFT_BULK_ALL_REDUCE] = &weft_all_reduce_rule,
};

const weft_bulk_rule *weft_job_rule(const weft_job *job)
{
    return rules[job->node->bulk->kind];
}

bool weft_job_accepts(const weft_job *job, int port, const weft_operand *place)
{
    const weft_bulk_rule *rule = weft_job_rule(job);
    return rule->accepts ? rule->accepts(job, port, place) : !place->is_conjugate;
}

void weft_job_lower(weft_tasks *tasks, const weft_job *job)
{
    int first = tasks->count;
    if (weft_job_rule(job)->lower)
        weft_job_rule(job)->lower(tasks, job);
    for (int k = first; k < tasks->count; k++)
        tasks->items[k].job = job;
}
