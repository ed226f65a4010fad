/* What lowering needs from each kind of operation on whole tensors. A kind is a file that defines
 * one rule, and a row in the table in bulk.c. */
#ifndef WEFT_LOWER_BULK_H
#define WEFT_LOWER_BULK_H

#include "lower/jobs.h"
#include "lower/tasks.h"

typedef struct weft_bulk_rule {
    /* Appends the job's tasks, if it has any. Its operands and results have their homes. */
    void (*lower)(weft_tasks *tasks, const weft_job *job);
    /* Whether a tensor may stay where it lies. Ports count the operands, and then the results. What
     * is refused goes through a temporary in C order. NULL accepts any strides, but no conjugate.
     */
    bool (*accepts)(const weft_job *job, int port, const weft_operand *place);
    /* Whether to run the job rather than the fused form in its EITHER nodes. NULL if it has none.
     */
    bool (*is_wanted)(const weft_request *request, const weft_job *job);
    /* The first result holds the first operand when the job starts, and the job changes it there.
     */
    bool updates;
    /* If not NULL, gives the part of the first result in which an operand is to be stored. */
    weft_home (*part_for)(weft_arena *arena, const weft_job *job, int port);
} weft_bulk_rule;

extern const weft_bulk_rule weft_update_rule, weft_join_rule, weft_product_rule, weft_custom_rule,
    weft_kernel_rule, weft_points_rule, weft_scan_rule, weft_scatter_rule, weft_halo_rule,
    weft_all_reduce_rule;

const weft_bulk_rule *weft_job_rule(const weft_job *job);
bool weft_job_accepts(const weft_job *job, int port, const weft_operand *place);
void weft_job_lower(weft_tasks *tasks, const weft_job *job);

#endif
