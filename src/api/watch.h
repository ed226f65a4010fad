/* Watching runs for a failure in a kernel. A plan with checks has a hidden last port: one word on
 * the device, which each run reads and writes, and which stays 0 while all is well. The word
 * after it is a hidden input, which a point function sets when it fails. */
#ifndef WEFT_API_WATCH_H
#define WEFT_API_WATCH_H

#include "api/frame.h"

/* Gives the plan its checks, once it has its ports: all of the scope's, or those that its outputs
 * depend on. */
void weft_watch_add_checks(weft_plan *plan, weft_scope *scope, bool takes_all);

/* Runs a plan that has checks. A queued run's failure shows in weft_watch_wait(), unless the device
 * works in the host's memory and so has finished already. */
weft_status weft_watch_run(weft_frame *frame, const weft_executable *executable,
                           const weft_queue *queue, bool is_queued, weft_failure *failure);
/* Waits for the queue, and reports a failure among its runs since the last such wait. */
weft_status weft_watch_wait(weft_context *context, const weft_queue *queue, weft_failure *failure);
/* Forgets the runs that nobody waited for. */
void weft_watch_finish(weft_context *context);

#endif
