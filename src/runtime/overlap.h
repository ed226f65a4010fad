/* Whether strided tensors share memory.
 *
 * Interleaved views, such as two columns of a matrix, are told apart. The question is NP-complete
 * in general, so the search is bounded, and answers "they may" when it runs out. */
#ifndef WEFT_RUNTIME_OVERLAP_H
#define WEFT_RUNTIME_OVERLAP_H

#include "runtime/copy.h"

bool weft_may_share_memory(weft_region a, weft_region b);
/* Whether two of the layout's own elements may have one address. */
bool weft_may_overlap_itself(const weft_layout *layout);

#endif
