/* The passes that let two values share memory. */
#ifndef WEFT_LOWER_ALIAS_H
#define WEFT_LOWER_ALIAS_H

#include "lower/jobs.h"
#include "lower/tasks.h"

/* Runs whatever reads a value before the job that updates it in place, and whatever frees memory as
 * soon as it can. Where no order allows an update, it adds that node to `copying` and returns
 * false. */
bool weft_reorder_tasks(weft_tasks *tasks, weft_map *copying);
/* Whether the tasks might overwrite part of `input` through `output` before they have read it. */
bool weft_overlap_is_harmful(const weft_tasks *tasks, const weft_memory *input,
                             const weft_memory *output, bool is_exact);
/* Where a kernel turns a job's result into another value element by element, and nothing wants the
 * result afterwards, has the job write into that value's buffer. */
void weft_overwrite_results(const weft_tasks *tasks, const weft_jobs *jobs);

#endif
