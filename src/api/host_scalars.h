/* Bound scalars are doubles, as Python's numbers are. Where the device has none, the host works out
 * all that depends on scalars alone, and kernels take the results in narrower types. */
#ifndef WEFT_API_HOST_SCALARS_H
#define WEFT_API_HOST_SCALARS_H

#include "api/frame.h"

/* Rewrites the plan's graph, if its target needs that. The results become the parts of a scalar
 * whose number follows the hidden port's. */
void weft_host_scalars_plan(weft_plan *plan, weft_scope *scope);
/* Computes them for one run of a plan that has some. They last as long as the frame. */
weft_status weft_host_scalars_compute(weft_frame *frame, weft_failure *failure);

#endif
